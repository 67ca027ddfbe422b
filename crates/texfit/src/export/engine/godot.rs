//! An `AtlasTexture` for each sprite, and `SpriteFrames` for each animated file or run of numbered files.

use std::collections::{BTreeMap, BTreeSet};

use texfit_runtime::manifest::{AnimationEntry, AssetEntry, Manifest};

use super::Files;
use crate::key::url_safe;

/// Godot's frames last a multiple of this.
const MILLISECONDS_PER_FRAME: f64 = 100.0;

/// Godot's strings take JSON's escapes.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The name of a sprite's or an animation's resource, without `.tres`. A part's name never makes a folder.
fn stem(key: &str) -> String {
    match key.rsplit_once('#').filter(|(file, _)| file.contains('.')) {
        Some((file, part)) => format!("{}.{}", url_safe(file), url_safe(part).replace('/', "~2f")),
        None => url_safe(key),
    }
}

/// Paths are from the resource's own folder, so that the build can lie anywhere in a project.
fn external(from: &str, path: &str, id: usize) -> String {
    let path = quoted(&("../".repeat(from.matches('/').count()) + path));
    format!("[ext_resource type=\"Texture2D\" path={path} id=\"{id}\"]\n")
}

pub fn files(manifest: &Manifest) -> Files {
    let sprites =
        manifest.assets.iter().filter(|(_, asset)| manifest.textures[asset.texture].sheet.is_some());
    let mut files: Files = sprites.map(|(key, asset)| atlas_texture(key, asset, manifest)).collect();
    let mut by_file: BTreeMap<&str, Vec<(&str, &AnimationEntry)>> = BTreeMap::new();
    for (name, animation) in &manifest.animations {
        let tag = name.rsplit_once('#').filter(|(file, _)| manifest.animations.contains_key(*file));
        let (file, tag) = tag.unwrap_or((name, "default"));
        by_file.entry(file).or_default().push((tag, animation));
    }
    files.extend(by_file.into_iter().map(|(file, animations)| sprite_frames(file, &animations)));
    files
}

fn atlas_texture(key: &str, asset: &AssetEntry, manifest: &Manifest) -> (String, String) {
    let name = format!("{}.tres", stem(key));
    let ([x, y, width, height], [left, top, ..]) = (asset.rect, asset.trim);
    // A margin's size is what was trimmed from both sides together.
    let (across, down) = (asset.size[0] - width, asset.size[1] - height);
    let text = format!(
        "[gd_resource type=\"AtlasTexture\" load_steps=2 format=3]\n\n{}\n[resource]\natlas = ExtResource(\"1\")\n\
         region = Rect2({x}, {y}, {width}, {height})\nmargin = Rect2({left}, {top}, {across}, {down})\n",
        external(&name, &manifest.textures[asset.texture].file, 1)
    );
    (name, text)
}

fn sprite_frames(file: &str, animations: &[(&str, &AnimationEntry)]) -> (String, String) {
    let name = format!("{}.frames.tres", stem(file));
    let keys: BTreeSet<&String> = animations.iter().flat_map(|(_, animation)| &animation.frames).collect();
    let ids: BTreeMap<&String, usize> = keys.into_iter().zip(1..).collect();
    let animations = animations.iter().map(|(tag, animation)| {
        let frames = animation.frames.iter().zip(&animation.durations).map(|(key, milliseconds)| {
            let duration = f64::from(*milliseconds) / MILLISECONDS_PER_FRAME;
            format!("{{\"duration\": {duration:?}, \"texture\": ExtResource(\"{}\")}}", ids[key])
        });
        let (frames, loops) = (frames.collect::<Vec<_>>().join(", "), animation.repeats.is_none());
        let speed = 1000.0 / MILLISECONDS_PER_FRAME;
        format!(
            "{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &{},\n\"speed\": {speed:?}\n}}",
            quoted(tag)
        )
    });
    let text = format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n{}\n[resource]\nanimations = [{}]\n",
        ids.len() + 1,
        ids.iter().map(|(key, id)| external(&name, &format!("{}.tres", stem(key)), *id)).collect::<String>(),
        animations.collect::<Vec<_>>().join(", ")
    );
    (name, text)
}
