//! An asset manifest for PixiJS's resolver, and a spritesheet for each page.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use texfit_runtime::Family;

use super::{Files, Loadable, Variant, loadables, renamed};
use crate::export::sheet::{PageData, json};

pub fn files(variants: &[Variant]) -> Files {
    let (mut files, mut sources) = (Files::new(), BTreeMap::<&str, Vec<Value>>::new());
    for &Variant { folder, manifest } in variants {
        let families = manifest.textures.iter().filter_map(|texture| Some(texture.format.gpu()?.family()));
        // The resolver takes the source whose format comes first among those that the GPU has.
        let format = match families.max_by_key(|family| *family != Family::Uncompressed) {
            Some(Family::Astc) => "astc",
            Some(Family::Bc) => "bc7",
            Some(Family::Etc) => "etc2",
            _ => "png",
        };
        let all_pages = PageData::of_manifest(manifest);
        for (name, loadable) in loadables(manifest) {
            let file = match loadable {
                Loadable::Texture(index) => manifest.textures[index].file.clone(),
                Loadable::Sheet(indices) => {
                    // A sheet names its picture from its own folder.
                    let in_folder = |index: &usize| {
                        let page = &all_pages[*index];
                        page.with_image(page.image.rsplit('/').next().unwrap_or_default())
                    };
                    let pages: Vec<PageData> = indices.iter().map(in_folder).collect();
                    for (index, page) in indices.iter().zip(&pages) {
                        files.push((
                            format!("{folder}{}", renamed(&all_pages[*index].image, "json")),
                            json::write(page, &pages, false),
                        ));
                    }
                    renamed(&all_pages[indices[0]].image, "json")
                }
            };
            sources
                .entry(name)
                .or_default()
                .push(json!({ "src": format!("{folder}{file}"), "format": format }));
        }
    }
    let mut assets: Vec<Value> =
        sources.into_iter().map(|(name, sources)| json!({ "alias": name, "src": sources })).collect();
    assets.push(json!({ "alias": "texfit-animations", "src": "textures.animations.json" }));
    files.push((
        "textures.animations.json".to_owned(),
        format!("{:#}\n", json!({ "animations": variants[0].manifest.animations })),
    ));
    files.push((
        "textures.json".to_owned(),
        format!("{:#}\n", json!({ "bundles": [{ "name": "texfit", "assets": assets }] })),
    ));
    files
}
