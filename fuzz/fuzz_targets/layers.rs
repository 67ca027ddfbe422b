//! Any bytes must be read or refused, with no panic and no large allocation.

#![no_main]

use texfit_layers::Document;

/// A larger canvas is valid, and only slows the search.
const MOST_PIXELS: usize = 512 * 512;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(document) = Document::read(bytes)
        && document.size().area() <= MOST_PIXELS
    {
        for frame in [0, document.frames() - 1] {
            let pictures =
                [document.picture(frame), document.stack(frame).and_then(|stack| stack.composite())];
            assert!(pictures.iter().flatten().all(|picture| picture.size() == document.size()));
        }
    }
});
