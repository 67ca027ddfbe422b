//! texfit's BC and ETC2 encoders beside their peers, on one thread.

mod peers;
mod plot;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use texfit::{
    Effort, Format, Image, Size,
    raster::{Content, Distortion, Edge, Surface, pixel_error},
    source,
};
use texfit_benches::fastest;
use texfit_codec::{Channels, Options};

#[derive(Parser)]
struct Arguments {
    /// Holds the folders photos, sprites, ui and normals
    art: PathBuf,
    /// Only these formats
    #[arg(long, value_delimiter = ',')]
    formats: Vec<Format>,
    /// Only the encoders whose names hold one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Where to write an SVG of speed against PSNR
    #[arg(long)]
    plot: Option<PathBuf>,
}

const KINDS: [&str; 4] = ["photos", "sprites", "ui", "normals"];

/// Each format, with the kinds of art that it suits. Where it has no alpha, the UI is laid over grey.
const CASES: [(Format, &[&str]); 8] = [
    (Format::Bc7, &KINDS),
    (Format::Bc1, &["photos", "ui"]),
    (Format::Bc3, &["sprites", "ui"]),
    (Format::Bc4, &["photos", "ui"]),
    (Format::Bc5, &["normals"]),
    (Format::Etc2Rgb, &["photos", "ui"]),
    (Format::Etc2Rgba8, &["sprites", "ui"]),
    (Format::EacRg11, &["normals"]),
];

/// One encoder on one kind of art.
pub struct Score {
    pub encoder: String,
    pub megapixels_a_second: f64,
    pub psnr: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut charts = Vec::new();
    println!(
        "| Format | Encoder | Photos | Sprites | Text and UI | Normal maps |\n|---|---|--:|--:|--:|--:|"
    );
    for (format, kinds) in CASES
        .into_iter()
        .filter(|(format, _)| arguments.formats.is_empty() || arguments.formats.contains(format))
    {
        let first_chart = charts.len();
        for &kind in kinds {
            let (images, content) = load(&arguments.art.join(kind), kind, format)?;
            charts.push((
                format,
                kind,
                pool.install(|| score_all(&images, content, format, &arguments.only)),
            ));
        }
        for (row, Score { encoder, .. }) in charts[first_chart].2.iter().enumerate() {
            let cell = |kind| {
                let score =
                    charts[first_chart..].iter().find(|chart| chart.1 == kind).map(|chart| &chart.2[row]);
                score.map_or(String::new(), |score| {
                    format!(
                        "{:.*} @ {:.2}",
                        usize::from(score.megapixels_a_second < 20.0),
                        score.megapixels_a_second,
                        score.psnr
                    )
                })
            };
            println!("| {format} | {encoder} | {} |", KINDS.map(cell).join(" | "));
        }
    }
    arguments.plot.map_or(Ok(()), |path| plot::draw(&path, &charts))
}

/// The images as a build would hand them to an encoder, cropped to whole blocks.
fn load(folder: &Path, kind: &str, format: Format) -> Result<(Vec<Image>, Content)> {
    let content = match format.info().channels {
        1 => Content::Mask,
        2 => Content::NormalXy,
        _ if kind == "normals" => Content::Normal,
        _ => Content::Colour,
    };
    let keeps_alpha = content == Content::Colour && ![Format::Bc1, Format::Etc2Rgb].contains(&format);
    let mut images = Vec::new();
    for file in source::scan(folder, source::Builds::Skip)?.files {
        let whole = source::read(&file.path)?;
        let size = Size::new(whole.size().width / 4 * 4, whole.size().height / 4 * 4);
        let image = Image::from_fn(size, |x, y| {
            let pixel @ [red, green, blue, alpha] = whole.row(y as usize)[x as usize];
            let over_grey =
                |value: u8| ((u32::from(value) * u32::from(alpha) + 90 * u32::from(255 - alpha)) / 255) as u8;
            if keeps_alpha { pixel } else { [over_grey(red), over_grey(green), over_grey(blue), 255] }
        });
        images.push(Surface { content, edge: Edge::Clamp, alpha_test: None }.top_level(&image, size));
    }
    Ok((images, content))
}

fn score_all(images: &[Image], content: Content, format: Format, only: &[String]) -> Vec<Score> {
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    let pixels: usize = images.iter().map(|image| image.size().area()).sum();
    let score = |encoder: String, (seconds, encoded): (f64, Vec<Vec<u8>>)| {
        let error = |(image, blocks): (&Image, &Vec<u8>)| {
            let decoded = texfit_codec::decode(blocks, format, image.size(), content.colour_space())
                .expect("the size is right");
            pixel_error(image.pixels(), decoded.pixels(), content)
        };
        let distortion = Distortion {
            error: images.iter().zip(&encoded).map(error).sum(),
            values: pixels as u64 * content.values_per_pixel(),
        };
        Score {
            encoder,
            megapixels_a_second: pixels as f64 / seconds / 1e6,
            psnr: distortion.psnr().unwrap_or(f64::INFINITY),
        }
    };

    let mut scores = Vec::new();
    for (effort, name) in
        [(Effort::Draft, "texfit draft"), (Effort::Normal, "texfit normal"), (Effort::Best, "texfit best")]
    {
        let channels = if content == Content::Colour { Channels::Colour } else { Channels::Independent };
        let options = Options { effort, channels, colour_space: content.colour_space() };
        let encode = |image| texfit_codec::encode(image, format, options).expect("it has an encoder");
        if is_wanted(name) {
            scores.push(score(name.to_owned(), fastest(|| images.iter().map(encode).collect())));
        }
    }
    for peer in peers::peers(format).into_iter().filter(|peer| is_wanted(peer.name)) {
        let inputs: Vec<(Vec<u8>, Size)> =
            images.iter().map(|image| ((peer.prepare)(image), image.size())).collect();
        let encode = |(pixels, size): &(Vec<u8>, Size)| (peer.encode)(pixels, size.width, size.height);
        scores.push(score(peer.name.to_owned(), fastest(|| inputs.iter().map(encode).collect())));
    }
    scores
}
