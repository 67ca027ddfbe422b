//! Input that expands enormously is read cheaply or refused, and a hostile environment causes no crash.

#![cfg(target_os = "linux")]

mod animations;
mod layers;
mod links;
mod metadata;
mod streams;

use std::{io::Write, process::Command};

use flate2::{Compression, write::ZlibEncoder};

use crate::support::*;

/// Each command that decodes images, with `FILE` for the only file in `art`.
const COMMANDS: [&str; 9] = [
    "build art -o out --target desktop",
    "build art -o out --target desktop --role sprite",
    "pack art -o sheets/sheet",
    "convert FILE -o converted.png",
    "info FILE",
    "tilemap FILE -o firmware --format rgb565",
    "preview FILE -o preview.png",
    "recolour FILE -o recoloured",
    "team FILE -o teams --team red=red,white",
];

/// Runs texfit with 1 GiB of address space.
fn run_with_memory_cap(project: &Project, arguments: &str) -> Ran {
    let texfit = project.command(&format!("{arguments} -j 2"));
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -v 1048576 && exec \"$@\"", "sh"]);
    command.arg(texfit.get_program()).args(texfit.get_args());
    Ran::of(command.current_dir(project.path("")).env("TEXFIT_CACHE", project.path(".cache")))
}

fn run_every_command(name: &str, bytes: &[u8]) -> impl Iterator<Item = Ran> {
    let project = Project::new();
    let path = format!("art/{name}");
    project.write(&path, bytes);
    COMMANDS.into_iter().map(move |command| run_with_memory_cap(&project, &command.replace("FILE", &path)))
}

#[track_caller]
fn assert_every_command_refuses(name: &str, bytes: &[u8], cause: &str) {
    for output in run_every_command(name, bytes) {
        output.fails(1, &[name, cause]);
    }
}

/// Only the commands that make sheets decode every frame of an Aseprite file.
#[track_caller]
fn assert_sheet_commands_refuse(name: &str, bytes: &[u8], cause: &str) {
    let project = Project::new();
    project.write(&format!("art/{name}"), bytes);
    for command in ["build art -o out --target desktop --role sprite", "pack art -o sheets"] {
        run_with_memory_cap(&project, command).fails(1, &[name, cause]);
    }
}

#[track_caller]
fn assert_every_command_reads(name: &str, bytes: &[u8]) {
    for output in run_every_command(name, bytes) {
        output.succeeds();
    }
}

/// A zlib stream of 1 GiB of `byte`. One compressed mebibyte is repeated, which is quicker than compressing all.
fn compress_gibibyte(byte: u8) -> Vec<u8> {
    const MODULUS: u128 = 65_521;
    const LENGTH: u128 = 1 << 30;
    const FINAL_EMPTY_BLOCK: [u8; 2] = [3, 0];
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&vec![byte; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let (header, blocks) = encoder.get_ref().split_at(2);
    let adler_low = (1 + LENGTH * u128::from(byte)) % MODULUS;
    let adler_high = (LENGTH + LENGTH * (LENGTH + 1) / 2 * u128::from(byte)) % MODULUS;
    let checksum = (adler_high << 16 | adler_low) as u32;
    [header, &blocks.repeat(1024), &FINAL_EMPTY_BLOCK, &checksum.to_be_bytes()].concat()
}

fn create_riff_chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [&name[..], &(data.len() as u32).to_le_bytes(), data, &vec![0; data.len() % 2]].concat()
}

/// An extended WebP with a square canvas. `create_chunks` is given the bitstream chunk of a 1x1 image.
fn create_webp(side: u32, flags: u8, create_chunks: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let still = encoded(&noisy(1, 1, 1), image::ImageFormat::WebP);
    let side_field = &(side - 1).to_le_bytes()[..3];
    let header = create_riff_chunk(b"VP8X", &[&[flags, 0, 0, 0], side_field, side_field].concat());
    create_riff_chunk(b"RIFF", &[&b"WEBP"[..], &header, &create_chunks(&still[12..])].concat())
}
