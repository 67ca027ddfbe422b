//! Speed against PSNR, in one small chart for each format and kind of art.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use texfit::Format;

use crate::Score;

const COLUMNS: usize = 4;
const OURS: RGBColor = RGBColor(20, 100, 200);
const THEIRS: RGBColor = RGBColor(200, 80, 20);

pub fn draw(path: &Path, charts: &[(Format, &str, Vec<Score>)]) -> Result<()> {
    let rows = charts.len().div_ceil(COLUMNS);
    let page = SVGBackend::new(path, (300 * COLUMNS as u32, 230 * rows as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for ((format, kind, scores), area) in charts.iter().zip(page.split_evenly((rows, COLUMNS))) {
        let point = |score: &Score| (score.megapixels_a_second, score.psnr);
        let lowest = scores.iter().map(|score| score.psnr).fold(f64::INFINITY, f64::min);
        let highest = scores.iter().map(|score| score.psnr).fold(0.0, f64::max);
        let margin = (highest - lowest) * 0.2;
        let mut chart = ChartBuilder::on(&area)
            .caption(format!("{format}, {kind}"), ("sans-serif", 17))
            .margin(8)
            .x_label_area_size(32)
            .y_label_area_size(48)
            .build_cartesian_2d((1.0..30_000.0).log_scale(), lowest - margin..highest + margin)?;
        let whole = |speed: &f64| format!("{speed:.0}");
        chart
            .configure_mesh()
            .max_light_lines(0)
            .y_labels(5)
            .x_label_formatter(&whole)
            .x_desc("Mpixel/s")
            .y_desc("dB")
            .draw()?;

        let is_ours = |score: &&Score| score.encoder.starts_with("texfit");
        chart.draw_series(LineSeries::new(scores.iter().filter(is_ours).map(point), OURS))?;
        chart.draw_series(scores.iter().map(|score| {
            let (colour, offset) = if is_ours(&score) { (OURS, (5, -12)) } else { (THEIRS, (-12, 6)) };
            let label = score.encoder.trim_start_matches("texfit ").to_owned();
            EmptyElement::at(point(score))
                + Circle::new((0, 0), 3, colour.filled())
                + Text::new(label, offset, ("sans-serif", 13).into_font().color(&colour))
        }))?;
    }
    Ok(page.present()?)
}
