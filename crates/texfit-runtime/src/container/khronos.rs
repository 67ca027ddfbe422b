//! The list of keys and values that both versions of KTX have.

use super::{Container, Description, fields::Order};
use crate::{Orientation, Swizzle, Texture};

/// Real files have a handful. The limit keeps parsing quick whatever a file holds.
const MOST_KEYS: usize = 256;

/// Fills in the orientation and the swizzle. A damaged list is read as far as it goes.
pub fn read_keys(mut list: &[u8], order: Order, description: &mut Description) {
    for _ in 0..MOST_KEYS {
        let Ok([length]) = order.words(list, 0) else { return };
        let Some(entry) = list[4..].get(..length as usize) else { return };
        list = list.get(4 + entry.len().next_multiple_of(4)..).unwrap_or_default();

        let text = String::from_utf8_lossy(&entry[..entry.len().min(64)]);
        let mut parts = text.split('\0');
        let (key, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        // An early edition of the specification spelt it `KTXOrientation`.
        if key.eq_ignore_ascii_case("KTXorientation") {
            // Version 1 writes `S=r,T=d` where version 2 writes `rd`.
            description.mirrored = value.contains('l');
            description.orientation = match (value.contains('d'), value.contains('u')) {
                (true, false) => Some(Orientation::TopDown),
                (false, true) => Some(Orientation::BottomUp),
                _ => None,
            };
        } else if key == "KTXswizzle" {
            description.swizzle = Swizzle::parse(value).unwrap_or(description.swizzle);
        }
    }
}

/// The list for `texture`, sorted by key. `swizzle` is what the format's own name does not say.
pub fn write_keys(texture: &Texture, swizzle: Swizzle, container: Container, order: Order) -> Vec<u8> {
    let across = if texture.mirrored { 'l' } else { 'r' };
    let down = if texture.orientation == Some(Orientation::BottomUp) { 'u' } else { 'd' };
    let orientation =
        if container == Container::Ktx { format!("S={across},T={down}") } else { format!("{across}{down}") };
    let entries = [
        (texture.orientation.is_some() || texture.mirrored)
            .then(|| format!("KTXorientation\0{orientation}\0")),
        (swizzle != Swizzle::IDENTITY).then(|| format!("KTXswizzle\0{swizzle}\0")),
        (container == Container::Ktx2).then(|| "KTXwriter\0texfit\0".to_owned()),
    ];
    let mut list = Vec::new();
    for entry in entries.into_iter().flatten() {
        list.extend(order.bytes(&[entry.len() as u32]));
        list.extend(entry.bytes());
        list.resize(list.len().next_multiple_of(4), 0);
    }
    list
}
