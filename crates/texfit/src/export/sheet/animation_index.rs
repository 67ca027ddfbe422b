//! Finds animations by their frames, so that describing a page takes time in proportion to that page alone.

use std::collections::BTreeMap;

use foldhash::HashMap;
use texfit_runtime::manifest::AnimationEntry;

/// Animations, indexed by the keys of their frames.
#[derive(Debug)]
pub struct AnimationIndex<'a>(HashMap<&'a str, Vec<FrameUse<'a>>>);

/// One occurrence of a sprite in an animation.
#[derive(Debug)]
struct FrameUse<'a> {
    name: &'a str,
    animation: &'a AnimationEntry,
    frame_index: usize,
}

impl<'a> AnimationIndex<'a> {
    /// Indexes `animations`, which are keyed by name.
    pub fn new(animations: &'a BTreeMap<String, AnimationEntry>) -> Self {
        let mut uses: HashMap<&str, Vec<FrameUse>> = HashMap::default();
        for (name, animation) in animations {
            for (frame_index, key) in animation.frames.iter().enumerate() {
                uses.entry(key).or_default().push(FrameUse { name, animation, frame_index });
            }
        }
        Self(uses)
    }

    /// Returns the animations that use any of the sprites `keys`, by name.
    pub(crate) fn find_using<'k>(
        &self,
        keys: impl Iterator<Item = &'k str>,
    ) -> BTreeMap<&'a str, &'a AnimationEntry> {
        keys.flat_map(|key| self.get_uses(key)).map(|frame| (frame.name, frame.animation)).collect()
    }

    /// Returns the animations whose first frame is the sprite `key`, with their names.
    pub(super) fn find_starting_with(
        &self,
        key: &str,
    ) -> impl Iterator<Item = (&'a str, &'a AnimationEntry)> {
        let first_frames = self.get_uses(key).iter().filter(|frame| frame.frame_index == 0);
        first_frames.map(|frame| (frame.name, frame.animation))
    }

    /// Returns how long the sprite `key` shows in the last animation that uses it, in milliseconds.
    pub(super) fn get_duration(&self, key: &str) -> Option<u32> {
        let frame = self.get_uses(key).last()?;
        frame.animation.durations.get(frame.frame_index).copied()
    }

    fn get_uses(&self, key: &str) -> &[FrameUse<'a>] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}
