//! The cache, the lock, the report, and the options that serve a team's day.

mod cache;
mod check;
mod lock;
mod make;
mod ninja;
mod report;
mod watch;

use std::{collections::BTreeMap, fs, path::PathBuf, time::SystemTime};

use fleet::Kind;

use crate::{sheets::sprite, support::*};

const BUDGET: u64 = 30_000;

fn rules(budget: u64, more: &str) -> String {
    format!(
        "[target.mobile]\nplatform = 'mobile'\nbudget = {budget}\n[[rule]]\nfiles = 'ui'\nrole = 'sprite'\n{more}"
    )
}

/// Eight textures and twelve sprites, which fill their budget.
fn game() -> Project {
    let project = Project::new();
    for seed in 0..8 {
        project.add(&format!("t{seed}.png"), &noisy(48 + 8 * seed, 64, seed.into()));
    }
    for seed in 0..12 {
        project.add(&format!("ui/s{seed}.png"), &sprite(seed, 50));
    }
    project.toml(&rules(BUDGET, ""));
    project
}

/// Art in each role that a GPU has.
fn every_role() -> Project {
    let project = crate::recolour::role::hero(20);
    project.add("rock.png", &noisy(96, 80, 1)).add("rock_normal.png", &ripples(64));
    project
        .add("rock_ao.png", &grey(64))
        .add("coin.png", &pixel_art(16))
        .add("moss.png", &noisy(120, 120, 2));
    project.add("ui/a.png", &sprite(1, 40)).add("ui/b.png", &sprite(2, 40));
    project.write("art/ship.psd", fleet::ship(Kind::Union, [96, 64], 2).write());
    let more = "[[rule]]\nfiles = 'moss.png'\nrole = 'wang'\n[[rule]]\nfiles = 'ship.psd'\nrole = 'team'\n\
        [team.red]\nbase = 'red'\nstripe = 'white'\n[team.blue]\nbase = 'blue'\nstripe = 'gold'\n";
    project.toml(&(project.text("art/texfit.toml") + &rules(BUDGET, more)));
    project
}

impl Project {
    fn lock(&self) -> String {
        self.text("art/texfit.lock")
    }

    fn remove(&self, name: &str) -> &Self {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    fn times(&self, folder: &str) -> BTreeMap<PathBuf, SystemTime> {
        let with_time = |path: PathBuf| (path.clone(), path.metadata().unwrap().modified().unwrap());
        files_under(&self.path(folder)).into_iter().map(with_time).collect()
    }

    /// The files of `mobile` that a build with no report adds or changes after `edit`, but for the manifest.
    fn changed_by(&self, edit: impl FnOnce(&Self) -> &Self) -> Vec<String> {
        self.build("--no-report");
        let before = self.snapshot("out/mobile");
        edit(self).build("--no-report");
        let changed =
            self.snapshot("out/mobile").into_iter().filter(|(name, bytes)| before.get(name) != Some(bytes));
        changed.map(|(name, _)| name.display().to_string()).filter(|name| name != "manifest.json").collect()
    }
}
