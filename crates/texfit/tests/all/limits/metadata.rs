use png::chunk::{self, ChunkType};

use super::*;

fn create_png_with_chunk(kind: ChunkType, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 16, 16).write_header().unwrap();
    writer.write_chunk(kind, data).unwrap();
    writer.write_image_data(&[128; 256]).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn png_chunk_that_inflates_to_one_gibibyte_is_skipped() {
    let compressed = compress_gibibyte(b'a');
    let prefixes: [(_, &[u8]); 3] =
        [(chunk::iCCP, b"profile\0\0"), (chunk::zTXt, b"texfit\0\0"), (chunk::iTXt, b"texfit\0\x01\0\0\0")];
    for (kind, prefix) in prefixes {
        assert_every_command_reads("a.png", &create_png_with_chunk(kind, &[prefix, &compressed].concat()));
    }
}

#[test]
fn png_with_large_uncompressed_metadata_is_read() {
    let xmp = [&b"XML:com.adobe.xmp\0\0\0\0\0"[..], &vec![b' '; 40 << 20]].concat();
    assert!(texfit::source::open(&create_png_with_chunk(chunk::iTXt, &xmp)).is_ok());
}

#[test]
fn webp_exif_chunk_longer_than_the_file_is_refused() {
    const HAS_EXIF: u8 = 0x08;
    let webp = create_webp(1, HAS_EXIF, |bitstream| {
        [bitstream, b"EXIF", &(1_u32 << 31).to_le_bytes(), b"II*\0"].concat()
    });
    assert_every_command_refuses("a.webp", &webp, "EXIF chunk");
}
