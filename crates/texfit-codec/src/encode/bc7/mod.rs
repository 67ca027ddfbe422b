//! BC7. Every block gets the cheapest mode that suits it, and only those that still have much error go on to
//! the next, so the time goes where it buys most.

mod layout;
mod modes;
mod partitions;
mod rank;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use modes::{Blocks, Planes, best_rotation, one_line, partitioned, rotate, two_planes};

use super::{
    band::{Band, Lists, Place},
    lanes::{Colour, Float, array, splat_int},
    line::Texels,
    output::{Output, put_solid},
};
use crate::{Effort, weights::ALPHA_WEIGHT};

#[inline(always)]
pub fn encode<S: Simd>(simd: S, band: &Band, lists: &Lists, mut output: Output<16>) {
    put_solid(lists, &mut output, layout::solid_block);
    let output = &mut output;
    opaque_one_line(simd, band, &lists.opaque, output);
    alpha_one_subset(simd, band, &lists.with_alpha, Pass::First, output);
    // The least error, in squared levels over the block, at which each further search is tried.
    let [two_subsets, two_planes, three_subsets, alpha_modes, alpha_subsets] = match band.effort {
        Effort::Draft => return,
        Effort::Normal => [60.0, 400.0, 1000.0, 40.0, 500.0],
        Effort::Best => [12.0, 80.0, 200.0, 0.0, 20.0],
    };
    opaque_two_subsets(simd, band, &output.worse_than(&lists.opaque, two_subsets), output);
    opaque_two_planes(simd, band, &output.worse_than(&lists.opaque, two_planes), output);
    opaque_three_subsets(simd, band, &output.worse_than(&lists.opaque, three_subsets), output);
    alpha_one_subset(simd, band, &output.worse_than(&lists.with_alpha, alpha_modes), Pass::Second, output);
    alpha_two_subsets(simd, band, &output.worse_than(&lists.with_alpha, alpha_subsets), output);
}

#[simd]
fn opaque_one_line<S: Simd>(simd: S, band: &Band, places: &[Place], output: &mut Output<16>) {
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels::<3>(0);
        let blocks = Blocks { batch: &batch, texels: Texels::new(&colours, None) };
        if band.effort == Effort::Draft {
            // Nothing will be compared with it, so the compiler can drop the sums of its error.
            output.put_all(&batch, one_line(simd, &blocks).1);
        } else {
            let (error, pack) = one_line(simd, &blocks);
            output.keep_better(&batch, error, pack);
        }
    }
}

#[simd]
fn opaque_two_subsets<S: Simd>(simd: S, band: &Band, places: &[Place], output: &mut Output<16>) {
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels::<3>(0);
        let blocks = Blocks { batch: &batch, texels: Texels::new(&colours, None) };
        if band.effort == Effort::Best {
            let ranking = rank::by_lines::<S, 2, 2>(simd, &colours, 0.02).all;
            for rank in 0..2 {
                partitioned::<S, 1, 3>(simd, &blocks, ranking.number(rank), output);
                partitioned::<S, 3, 3>(simd, &blocks, ranking.number(rank), output);
            }
        } else {
            let ranking = rank::by_means::<S, 2, 3, 1>(simd, &colours, 0.85).all;
            partitioned::<S, 1, 3>(simd, &blocks, ranking.number(0), output);
        }
    }
}

#[simd]
fn opaque_two_planes<S: Simd>(simd: S, band: &Band, places: &[Place], output: &mut Output<16>) {
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels::<3>(0);
        let rotation = best_rotation(simd, &colours);
        let (three, lone) = rotate(simd, &colours, rotation);
        let three = Blocks { batch: &batch, texels: Texels::new(&three, None) };
        let planes = Planes { three, lone: Texels::new(&lone, None), lone_weight: 1.0, rotation };
        two_planes::<S, 4, false, false>(simd, &planes, output);
        two_planes::<S, 4, true, false>(simd, &planes, output);
        if band.effort == Effort::Best {
            two_planes::<S, 5, false, false>(simd, &planes, output);
        }
    }
}

#[simd]
fn opaque_three_subsets<S: Simd>(simd: S, band: &Band, places: &[Place], output: &mut Output<16>) {
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let colours = batch.channels::<3>(0);
        let blocks = Blocks { batch: &batch, texels: Texels::new(&colours, None) };
        if band.effort == Effort::Best {
            let rankings = rank::by_lines::<S, 3, 1>(simd, &colours, 0.04);
            partitioned::<S, 2, 3>(simd, &blocks, rankings.all.number(0), output);
            partitioned::<S, 0, 3>(simd, &blocks, rankings.first_16.number(0), output);
        } else {
            let ranking = rank::by_means::<S, 3, 3, 1>(simd, &colours, 0.6).all;
            partitioned::<S, 2, 3>(simd, &blocks, ranking.number(0), output);
        }
    }
}

#[inline(always)]
fn with_alpha<'a, S: Simd>(
    band: &Band,
    colours: &'a [Colour<S, 4>; 16],
    weights: &'a [Float<S>; 16],
) -> Texels<'a, S, 4> {
    Texels {
        colours,
        weights: Some(weights),
        alpha_weight: alpha_weight(band),
        keeps_extremes: band.has_coverage,
    }
}

fn alpha_weight(band: &Band) -> f32 {
    if band.has_coverage { ALPHA_WEIGHT } else { 1.0 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Mode 4 with the finer steps for alpha, which serves most edges.
    First,
    /// The other modes with one subset.
    Second,
}

#[simd]
fn alpha_one_subset<S: Simd>(simd: S, band: &Band, places: &[Place], pass: Pass, output: &mut Output<16>) {
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let (colours, alphas, weights) =
            (batch.channels(0), batch.channels(3), band.colour_weights(simd, &batch));
        let planes = Planes {
            three: Blocks { batch: &batch, texels: Texels::new(&colours, Some(&weights)) },
            lone: Texels { keeps_extremes: band.has_coverage, ..Texels::new(&alphas, None) },
            lone_weight: alpha_weight(band),
            rotation: splat_int(simd, 0),
        };
        if pass == Pass::First {
            two_planes::<S, 4, false, true>(simd, &planes, output);
            continue;
        }
        two_planes::<S, 4, true, true>(simd, &planes, output);
        let all = batch.channels(0);
        let (error, pack) =
            one_line(simd, &Blocks { batch: &batch, texels: with_alpha(band, &all, &weights) });
        output.keep_better(&batch, error, pack);
        if band.effort == Effort::Best {
            two_planes::<S, 5, false, true>(simd, &planes, output);
        }
    }
}

#[simd]
fn alpha_two_subsets<S: Simd>(simd: S, band: &Band, places: &[Place], output: &mut Output<16>) {
    const TRIED_AT_BEST: usize = 8;
    for places in places.chunks(Float::<S>::LEN) {
        let batch = band.load(simd, places);
        let (colours, weights) = (batch.channels::<4>(0), band.colour_weights(simd, &batch));
        let blocks = Blocks { batch: &batch, texels: with_alpha(band, &colours, &weights) };
        let shown = array![for texel in 16 => {
            let mut shown = colours[texel].scale(weights[texel].sqrt());
            shown.0[3] = colours[texel].0[3];
            shown
        }];
        let ranking = rank::by_means::<S, 2, 4, TRIED_AT_BEST>(simd, &shown, 0.3).all;
        for rank in 0..if band.effort == Effort::Best { TRIED_AT_BEST } else { 1 } {
            partitioned::<S, 7, 4>(simd, &blocks, ranking.number(rank), output);
        }
    }
}
