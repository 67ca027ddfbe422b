//! A pack file for Phaser, with a multi-atlas for each sheet, and its animations.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use texfit_runtime::{Family, manifest::Manifest};

use super::{Files, Loadable, Variant, loadables, renamed};
use crate::export::sheet::{PageData, json};

pub fn files(variants: &[Variant]) -> Files {
    let (mut files, mut choices) = (Files::new(), BTreeMap::<&str, Vec<(&str, Value)>>::new());
    for &Variant { folder, manifest } in variants {
        let all_pages = PageData::of_manifest(manifest);
        for (name, loadable) in loadables(manifest) {
            let (first, urls) = match loadable {
                Loadable::Texture(index) => {
                    (index, json!({ "textureURL": format!("{folder}{}", manifest.textures[index].file) }))
                }
                Loadable::Sheet(indices) => {
                    let pages = indices.iter().map(|index| {
                        all_pages[*index].with_image(&format!("{folder}{}", all_pages[*index].image))
                    });
                    let atlas = format!("{folder}{}", renamed(&all_pages[indices[0]].image, "json"));
                    files.push((atlas.clone(), json::write_multi_atlas(&pages.collect::<Vec<_>>())));
                    (indices[0], json!({ "type": "KTX", "multiAtlasURL": atlas }))
                }
            };
            let extension = match manifest.textures[first].format.gpu().map(|format| format.family()) {
                Some(Family::Astc) => "ASTC",
                Some(Family::Bc) => "BPTC",
                Some(Family::Etc) => "ETC",
                _ => "IMG",
            };
            let choices = choices.entry(name).or_default();
            if choices.iter().all(|(earlier, _)| *earlier != extension) {
                choices.push((extension, urls));
            }
        }
    }
    // Phaser takes the first that the GPU has. Keys are written in the order of the alphabet, which is the right one.
    let texture = |(name, choices): (&str, Vec<(&str, Value)>)| {
        let urls = Value::from_iter(choices);
        json!({ "type": "texture", "key": name, "url": urls })
    };
    let mut entries: Vec<Value> = choices.into_iter().map(texture).collect();
    entries
        .push(json!({ "type": "animation", "key": "texfit-animations", "url": "textures.animations.json" }));
    files.push(("textures.animations.json".to_owned(), format!("{:#}\n", animations(variants[0].manifest))));
    files.push(("textures.json".to_owned(), format!("{:#}\n", json!({ "texfit": { "files": entries } }))));
    files
}

fn animations(manifest: &Manifest) -> Value {
    let animations = manifest.animations.iter().map(|(name, animation)| {
        let frames = animation.frames.iter().zip(&animation.durations).map(|(frame, duration)| {
            json!({ "key": manifest.textures[manifest.assets[frame].texture].sheet, "frame": frame, "duration": duration })
        });
        let repeat = animation.repeats.map_or(-1, |plays| i64::from(plays) - 1);
        json!({ "key": name, "type": "frame", "frames": Value::from_iter(frames), "repeat": repeat })
    });
    json!({ "anims": Value::from_iter(animations) })
}
