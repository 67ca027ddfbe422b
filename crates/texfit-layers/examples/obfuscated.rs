//! Ships a PSD that Photoshop will not open, and composites it in a player's colours as the game loads.
//!
//! `cargo run -p texfit-layers --example obfuscated -- ship.psd`

use texfit_layers::{Document, Error, Image};

/// This only deters the curious. It undoes itself.
fn scramble(bytes: &mut [u8]) {
    bytes.iter_mut().zip(b"all hands on deck".iter().cycle()).for_each(|(byte, key)| *byte ^= key);
}

fn load(mut shipped: Vec<u8>, base: [u8; 3]) -> Result<Image, Error> {
    scramble(&mut shipped);
    let mut stack = Document::read(&shipped)?.stack(0)?;
    stack.layer_mut("COL1")?.set_colour(base);
    stack.composite()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut shipped = std::fs::read(std::env::args_os().nth(1).ok_or("name a PSD with a layer COL1")?)?;
    scramble(&mut shipped);
    let start = std::time::Instant::now();
    let image = load(shipped, [200, 30, 30])?;
    println!("composited {} in {:?}", image.size(), start.elapsed());
    Ok(())
}

#[test]
fn only_the_game_can_read_what_is_shipped() {
    let paint = psd_writer::Layer::filled("COL1", [1, 1], [0, 0, 255, 255]);
    let mut shipped = psd_writer::File::new([1, 1], vec![paint]).write();
    scramble(&mut shipped);
    assert_eq!(Document::read(&shipped).err(), Some(Error::UnknownType));
    assert_eq!(load(shipped, [9, 8, 7]).unwrap().pixels(), [[9, 8, 7, 255]]);
}
