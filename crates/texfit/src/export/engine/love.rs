//! A Lua table of the pages and sprites, in the units that LÖVE's quads take.

use texfit_runtime::manifest::Manifest;

use super::Files;

/// Lua 5.1 has only decimal escapes.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| {
        if letter.is_ascii_control() || "\"\\".contains(letter) {
            format!("\\{:03}", letter as u8)
        } else {
            letter.into()
        }
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("{{ {} }}", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

pub fn files(manifest: &Manifest) -> Files {
    let mut lua = "-- Written by texfit.\nreturn {\n  pages = {\n".to_owned();
    manifest.textures.iter().for_each(|texture| lua += &format!("    {},\n", quoted(&texture.file)));
    lua += "  },\n  sprites = {\n";
    for (key, asset) in &manifest.assets {
        let page = &manifest.textures[asset.texture];
        let ([x, y, width, height], scale) = (asset.rect, page.scale.unwrap_or(1.0));
        let quad =
            list([x, y, width, height, page.width, page.height].map(|texels| f64::from(texels) / scale));
        let mut fields = vec![
            format!("page = {}, quad = {quad}, rotated = {}", asset.texture + 1, asset.rotated),
            format!("offset = {}, size = {}", list(&asset.trim[..2]), list(asset.size)),
        ];
        fields.extend(asset.pivot.map(|pivot| format!("pivot = {}", list(pivot))));
        fields.extend(asset.borders.map(|borders| format!("borders = {}", list(borders))));
        lua += &format!("    [{}] = {},\n", quoted(key), list(fields));
    }
    lua += "  },\n  animations = {\n";
    for (name, animation) in &manifest.animations {
        let (frames, durations) =
            (list(animation.frames.iter().map(|frame| quoted(frame))), list(&animation.durations));
        let repeats = animation.repeats.map_or("nil".to_owned(), |repeats| repeats.to_string());
        lua += &format!(
            "    [{}] = {{ frames = {frames}, durations = {durations}, repeats = {repeats} }},\n",
            quoted(name)
        );
    }
    vec![("textures.lua".to_owned(), lua + "  },\n}\n")]
}
