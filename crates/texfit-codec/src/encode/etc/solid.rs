//! The nearest that ETC2 comes to one colour.

use std::sync::LazyLock;

use super::layout::{self, Codes, DISTANCES, MODIFIERS, same_indices};
use crate::Pixel;

/// One way to give every texel the same colour: a code for each channel, plus one amount for all.
struct Recipe {
    /// For each channel and 8-bit value, the best code and how far it misses.
    nearest: [&'static [(u8, u8); 256]; 3],
    is_individual: bool,
    pack: Box<dyn Fn(Codes) -> u64 + Send + Sync>,
}

pub fn block(colour: Pixel, has_individual_mode: bool) -> u64 {
    static RECIPES: LazyLock<Vec<Recipe>> = LazyLock::new(recipes);
    let look_up =
        |recipe: &Recipe| [0, 1, 2].map(|channel| recipe.nearest[channel][usize::from(colour[channel])]);
    let error =
        |recipe: &Recipe| look_up(recipe).iter().map(|&(_, miss)| u32::from(miss).pow(2)).sum::<u32>();
    let allowed = RECIPES.iter().filter(|recipe| has_individual_mode || !recipe.is_individual);
    let (mut best, mut least) = (&RECIPES[0], u32::MAX);
    for recipe in allowed {
        let error = error(recipe);
        if error < least {
            (best, least) = (recipe, error);
        }
        if least == 0 {
            break;
        }
    }
    let [red, green, blue] = look_up(best).map(|(code, _)| code);
    (best.pack)(u32::from_le_bytes([red, green, blue, 0]))
}

fn recipes() -> Vec<Recipe> {
    let (six_bits, seven_bits) = (nearest_codes(6, 0.0), nearest_codes(7, 0.0));
    let planar = Box::new(|codes| layout::planar([codes; 3]));
    let mut recipes =
        vec![Recipe { nearest: [six_bits, seven_bits, six_bits], is_individual: false, pack: planar }];
    for (number, ([small, large], distance)) in (0..).zip(MODIFIERS.into_iter().zip(DISTANCES)) {
        for (index, amount) in (0..).zip([small, large, -small, -large]) {
            for (is_individual, bits) in [(false, 5), (true, 4)] {
                let pack = Box::new(move |codes| {
                    layout::halves(is_individual, [codes; 2], [number; 2], false, same_indices(index))
                });
                recipes.push(Recipe { nearest: [nearest_codes(bits, amount); 3], is_individual, pack });
            }
        }
        for (index, amount) in [(1, distance), (2, 0.0), (3, -distance)] {
            let pack = Box::new(move |codes| layout::t_mode([codes; 2], number, same_indices(index)));
            recipes.push(Recipe { nearest: [nearest_codes(4, amount); 3], is_individual: false, pack });
        }
    }
    recipes
}

fn nearest_codes(bits: u32, amount: f32) -> &'static [(u8, u8); 256] {
    let decoded =
        |code: u32| ((code << (8 - bits) | code >> (2 * bits - 8)) as f32 + amount).clamp(0.0, 255.0) as u8;
    // Decoded values rise with the code, so the best code does too.
    let mut code = 0;
    Box::leak(Box::new(std::array::from_fn(|value| {
        let miss = |code: u32| decoded(code).abs_diff(value as u8);
        while code + 1 < 1 << bits && miss(code + 1) <= miss(code) {
            code += 1;
        }
        (code as u8, miss(code))
    })))
}
