//! Animations: those of numbered files, and which sprites they tie together.

use std::collections::BTreeMap;

use foldhash::HashMap;
use texfit_runtime::manifest::AnimationEntry;

use crate::{AssetKey, source::Problem};

/// Files such as `hero/walk_9.png` and `hero/walk_10.png` become `hero/walk`, in the order of their numbers.
/// Each comes with how long it shows. One file alone is no animation.
pub fn numbered_animations<'k>(
    files: impl IntoIterator<Item = (&'k AssetKey, u32)>,
) -> Vec<(String, AnimationEntry)> {
    let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (key, milliseconds) in files {
        let stem = key.without_extension().trim_end_matches(')');
        let name = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = stem[name.len()..].parse::<u64>() {
            by_name.entry(name.trim_end_matches(['_', '-', '.', ' ', '(', '/'])).or_default().push((
                number,
                key,
                milliseconds,
            ));
        }
    }
    let animations = by_name.into_iter().filter(|(_, frames)| frames.len() > 1).map(|(name, mut frames)| {
        frames.sort_unstable();
        let mut animation = AnimationEntry::default();
        frames.into_iter().for_each(|(_, key, milliseconds)| animation.push(key.as_str(), milliseconds));
        (if name.is_empty() { "animation" } else { name }.to_owned(), animation)
    });
    animations.collect()
}

/// The animations by name, if no two of them and no two sprites share one.
pub fn distinct<'k>(
    keys: impl Iterator<Item = &'k AssetKey>,
    animations: impl Iterator<Item = (String, AnimationEntry)>,
) -> Result<BTreeMap<String, AnimationEntry>, Vec<Problem>> {
    let (mut seen, mut by_name) = (foldhash::HashSet::default(), BTreeMap::new());
    let repeated = keys.filter(|key| !seen.insert(*key));
    let mut problems: Vec<_> = repeated
        .map(|key| {
            Problem::new(key, "two sprites have this key; rename one, or name a folder that holds both")
        })
        .collect();
    for (name, animation) in animations {
        if by_name.insert(name.clone(), animation).is_some() {
            problems.push(Problem::new(
                &name[..].into(),
                "two animations have this name; rename a tag or a file",
            ));
        }
    }
    if problems.is_empty() { Ok(by_name) } else { Err(problems) }
}

/// For each of `count` items, a number that it shares with all that are in an animation with it.
/// `keys` gives each sprite's item.
pub fn bundles<'k>(
    keys: &[(&str, usize)],
    count: usize,
    animations: impl Iterator<Item = &'k AnimationEntry>,
) -> Vec<usize> {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            (parents[item], item) = (parents[parents[item]], parents[item]);
        }
        item
    }
    let (items, mut parents): (HashMap<&str, usize>, Vec<usize>) =
        (keys.iter().copied().collect(), (0..count).collect());
    for pair in animations.flat_map(|animation| animation.frames.windows(2)) {
        if let (Some(&one), Some(&other)) = (items.get(&pair[0][..]), items.get(&pair[1][..])) {
            let (one, other) = (root(&mut parents, one), root(&mut parents, other));
            parents[one.max(other)] = one.min(other);
        }
    }
    (0..count).map(|item| root(&mut parents, item)).collect()
}
