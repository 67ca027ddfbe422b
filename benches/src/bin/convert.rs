//! `texfit convert` and `texfit info` as whole processes: beside bc7f on a large TGA, and beside `cp`.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use clap::Parser;
use texfit_benches::timed;

#[derive(Parser)]
struct Arguments {
    /// The texfit command
    texfit: PathBuf,
    /// A large TGA whose sides are whole blocks
    tga: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { texfit, tga } = Arguments::parse();
    let (texfit, scratch) = (texfit.canonicalize()?, tempfile::tempdir()?);
    let folder = scratch.path();
    fs::create_dir(folder.join("art"))?;
    fs::copy(tga, folder.join("art/in.tga"))?;
    let peer = env::current_exe()?.with_file_name("peer");

    println!("| Command | ms |\n|---|--:|");
    let print = |name: &str, program: &dyn AsRef<OsStr>, arguments: &str| -> Result<()> {
        println!("| {name} | {:.1} |", 1000.0 * fastest_run(program.as_ref(), arguments, folder)?);
        Ok(())
    };
    print("bc7f default, TGA to blocks", &peer, "art . bc7")?;
    print("texfit, TGA to BC7 DDS", &texfit, "convert -j 1 art/in.tga -o out.dds --format bc7")?;
    for (format, name) in [("bc1", "bc1.dds"), ("rgba8", "rgba8.dds")] {
        timed(Command::new(&texfit).current_dir(folder).args([
            "convert",
            "art/in.tga",
            "--mips",
            "--format",
            format,
            "-o",
            name,
        ]))?;
        let mebibytes = fs::metadata(folder.join(name))?.len() >> 20;
        print(&format!("cp, {mebibytes} MiB"), &"cp", &format!("{name} out.dds"))?;
        print(
            &format!("texfit, {mebibytes} MiB of {format}, DDS to KTX 1"),
            &texfit,
            &format!("convert {name} -o out.ktx"),
        )?;
        print(
            &format!("texfit, {mebibytes} MiB of {format}, DDS to KTX2"),
            &texfit,
            &format!("convert {name} -o out.ktx2"),
        )?;
        print(&format!("texfit info, {mebibytes} MiB"), &texfit, &format!("info {name}"))?;
    }
    Ok(())
}

/// Wall seconds. Outputs are removed between runs, so that none pays for freeing the last one's.
fn fastest_run(program: &OsStr, arguments: &str, folder: &Path) -> Result<f64> {
    let mut least = f64::INFINITY;
    for _ in 0..7 {
        least = least
            .min(timed(Command::new(program).current_dir(folder).args(arguments.split(' ')))?.wall_seconds);
        for output in ["0", "out.dds", "out.ktx", "out.ktx2"]
            .map(|name| folder.join(name))
            .iter()
            .filter(|path| path.exists())
        {
            fs::remove_file(output)?;
        }
    }
    Ok(least)
}
