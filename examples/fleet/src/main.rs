//! Draws the fleet into the folder that is given, or else beside its texfit.toml.

fn main() -> std::io::Result<()> {
    fleet::draw_all(std::env::args_os().nth(1).unwrap_or(env!("CARGO_MANIFEST_DIR").into()).as_ref())
}
