//! The names of outputs, which must not clash on any file system.

use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
    hash::Hash,
};

use crate::{AssetKey, key::fold};

/// For each key, that key with `extension` in place of its own. Where that would clash with another name or
/// a folder, on any file system, the key keeps its own extension too. If even that clashes, it gets a number.
pub fn output_names(keys: &[&AssetKey], extension: &str) -> Vec<String> {
    let long_name = |key: &AssetKey| format!("{}.{extension}", key.as_str());
    let mut names: Vec<String> =
        keys.iter().map(|key| format!("{}.{extension}", key.without_extension())).collect();
    // A long name can clash with a further short one: `a.png` and `a.jpg` with `a.png.tga`.
    loop {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for name in list_directories(keys).chain(names.iter().map(String::as_str)) {
            *uses.entry(fold(name)).or_default() += 1;
        }
        let mut settled = true;
        for (name, key) in names.iter_mut().zip(keys) {
            if uses[&fold(name)] > 1 && *name != long_name(key) {
                *name = long_name(key);
                settled = false;
            }
        }
        if settled {
            break;
        }
    }
    number_remaining_collisions(keys, &mut names, extension);
    names
}

fn list_directories<'k>(keys: &[&'k AssetKey]) -> impl Iterator<Item = &'k str> {
    keys.iter().flat_map(|key| key.as_str().match_indices('/').map(|(end, _)| &key.as_str()[..end]))
}

/// Linux can hold both `A.png` and `a.png`, and a player's disk may not. Of the keys whose `names` collide, the
/// least keeps its name, and each other gets the next number that collides with nothing.
fn number_remaining_collisions(keys: &[&AssetKey], names: &mut [String], extension: &str) {
    let directories: HashSet<String> = list_directories(keys).map(fold).collect();
    let mut taken: HashSet<String> = names.iter().map(|name| fold(name)).chain(directories.clone()).collect();
    // By folded name. The number 1 stands for the name itself.
    let mut last_numbers: HashMap<String, usize> = directories.into_iter().map(|name| (name, 1)).collect();
    let mut assigned_names: HashMap<&AssetKey, String> = HashMap::new();
    let mut by_key: Vec<_> = keys.iter().zip(names).collect();
    by_key.sort_by_key(|(key, _)| **key);
    for (key, name) in by_key {
        let assign_name = || {
            let number = last_numbers.entry(fold(name)).or_default();
            *number += 1;
            if *number == 1 {
                return name.clone();
            }
            loop {
                let numbered_name = format!("{}~{number}.{extension}", key.as_str());
                if taken.insert(fold(&numbered_name)) {
                    return numbered_name;
                }
                *number += 1;
            }
        };
        *name = assigned_names.entry(key).or_insert_with(assign_name).clone();
    }
}

/// `count` names such as `palette-0.ktx2`, for textures that serve several assets. Numbers that would clash with
/// `taken` are left out.
pub fn numbered(stem: &str, count: usize, taken: &[String]) -> Vec<String> {
    (0..).filter(is_free(stem, taken)).take(count).map(|number| format!("{stem}-{number}.ktx2")).collect()
}

/// Tells whether `stem` with a number clashes with none of `taken`.
pub fn is_free(stem: &str, taken: &[String]) -> impl Fn(&u32) -> bool {
    let top_level = |name: &String| fold(name.split('/').next().unwrap_or_default());
    let taken: HashSet<String> = taken.iter().map(top_level).collect();
    move |number| !taken.contains(&format!("{stem}-{number}.ktx2"))
}

/// For each list of names, the first other list that has one of them in the same place, and that name.
pub fn clashes<Place: Hash + Eq>(claims: &[Vec<(Place, String)>]) -> Vec<Option<(usize, String)>> {
    let mut claimants: HashMap<(&Place, String), Vec<usize>> = HashMap::new();
    for (number, names) in claims.iter().enumerate() {
        names.iter().for_each(|(place, name)| claimants.entry((place, fold(name))).or_default().push(number));
    }
    let clash = |(number, names): (usize, &Vec<(Place, String)>)| {
        names.iter().find_map(|(place, name)| {
            Some((*claimants[&(place, fold(name))].iter().find(|&&other| other != number)?, name.clone()))
        })
    };
    claims.iter().enumerate().map(clash).collect()
}

pub fn clash_message(name: &str, other: impl Display) -> String {
    format!("it needs the name `{name}`, and so does {other}; rename one")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clashing_sources_keep_their_extensions() {
        let keys = ["a.png", "A.jpg", "a.png.tga", "b.v2.png", "c.png", "c.ktx2/d.png"].map(AssetKey::from);
        assert_eq!(
            output_names(&keys.each_ref(), "ktx2"),
            ["a.png.ktx2", "A.jpg.ktx2", "a.png.tga.ktx2", "b.v2.ktx2", "c.png.ktx2", "c.ktx2/d.ktx2"]
        );
    }

    #[test]
    fn no_name_collides_with_another_name_or_a_directory() {
        let stems = [
            "a",
            "A",
            "a.png",
            "a.png~2",
            "A.png~2",
            "a.png~3",
            "a.ktx2/b",
            "a.png.ktx2/b",
            "a.png~2.ktx2/b",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let paths = stems.iter().flat_map(|stem| [format!("{stem}.png"), format!("{stem}.jpg")]);
            let keys: Vec<AssetKey> = paths.filter(|_| random.bool()).map(|path| path[..].into()).collect();
            let keys: Vec<&AssetKey> = keys.iter().collect();
            let mut taken: HashSet<String> = list_directories(&keys).map(fold).collect();
            for name in output_names(&keys, "ktx2") {
                assert!(taken.insert(fold(&name)), "{name} collides for {keys:?}");
            }
        }
    }

    #[test]
    fn sources_that_differ_only_in_case_get_names_that_differ_on_any_disk() {
        let keys = ["ui/a.png", "UI/a.png", "ui/A.png", "ui/b.png"].map(AssetKey::from);
        assert_eq!(
            output_names(&keys.each_ref(), "ktx2"),
            ["ui/a.png~3.ktx2", "UI/a.png.ktx2", "ui/A.png~2.ktx2", "ui/b.ktx2"]
        );
    }
}
