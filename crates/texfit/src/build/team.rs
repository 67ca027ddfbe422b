//! Reads the files whose role is `team`, with the project's teams and badges.

use foldhash::HashMap;
use texfit_codec::Image;

use super::{Event, lock, target::TargetBuild};
use crate::{
    AssetKey, Digest,
    key::file_name_part,
    output::naming::numbered,
    parallel,
    project::Settings,
    roles::{Role, SkinPlan},
    source::{self, ArtFile, Problem},
    team::{self, Group, Input, Skin, SkinOptions, Team},
};

/// A target's team textures.
#[derive(Default)]
pub struct Fleet {
    pub teams: Vec<Team>,
    pub badges: Vec<Option<Image>>,
    /// The key of each team's badge, for the teams whose badge is built as a decal.
    pub decals: Vec<(String, String)>,
    pub groups: Vec<Group>,
    pub plans: HashMap<AssetKey, SkinPlan>,
    /// Of each texture, as the lock has them.
    pub rules: HashMap<AssetKey, String>,
    /// Names the teams' colours and badges.
    pub livery: Option<Digest>,
}

impl<'a> TargetBuild<'a> {
    /// Takes the `team` files out of `files`, and reads them. A badge stays there if any texture needs it as a decal.
    pub(super) fn take_fleet(
        &self,
        files: &mut Vec<(&'a ArtFile, Settings<'a>)>,
        all: &[ArtFile],
        problems: &mut Vec<Problem>,
    ) -> Fleet {
        let is_team = |settings: &Settings| settings.wishes.role == Some(Role::Team);
        for (file, _) in
            files.iter().filter(|(_, settings)| !is_team(settings) && settings.teaming.is_asked_for())
        {
            problems.push(Problem::new(
                &file.key,
                "`race`, `badge-at`, `bake-badges` and `reuse-outline` need `role = \"team\"`",
            ));
        }
        let Some((first, _)) = files.iter().find(|(_, settings)| is_team(settings)) else {
            return Fleet::default();
        };
        let (teams, badge_names): (Vec<Team>, Vec<Option<&str>>) = self.project.teams().into_iter().unzip();
        if teams.is_empty() || teams.len() > files[0].1.wishes.target_max_size as usize {
            let message = "the `team` role needs a table such as [team.red], with a `base` and a `stripe`, for each team, \
                           and no more teams than the target's `max-size`";
            problems.push(Problem::new(&first.key, message));
            files.retain(|(_, settings)| !is_team(settings));
            return Fleet::default();
        }
        let badge_files = badge_names.iter().map(|name| name.map(|name| find_badge(name, all)).transpose());
        let badge_files: Vec<Option<&ArtFile>> =
            badge_files.map(|found| found.map_err(|problem| problems.push(problem)).ok().flatten()).collect();
        let is_badge = |file: &ArtFile| badge_files.iter().flatten().any(|badge| badge.key == file.key);
        let mut read = |file: &ArtFile| {
            file.read_art()
                .map(|art| art.image)
                .map_err(|error| problems.push(Problem::new(&file.key, error)))
                .ok()
        };
        let badges = badge_files.iter().map(|file| file.and_then(&mut read)).collect();
        let digests: Vec<_> =
            badge_files.iter().map(|file| file.and_then(|file| file.digest().ok())).collect();
        let mut fleet =
            Fleet { livery: Some(Digest::of((&teams, digests))), teams, badges, ..Fleet::default() };

        let layered: Vec<_> =
            files.extract_if(.., |(file, settings)| is_team(settings) && !is_badge(file)).collect();
        let skins = self.survey_skins(&layered, &mut fleet, problems);
        if fleet.badges.iter().any(Option::is_some)
            && skins.iter().all(|skin| skin.options.badge_at.is_none())
        {
            (self.listener)(Event::Warning(
                "teams have badges, but no rule has a `badge-at` to say where they go",
            ));
        }
        let has_decals = skins.iter().any(|skin| !skin.options.bake_badges);
        files.retain(|(file, _)| has_decals || !is_badge(file));
        for (team, badge) in fleet.teams.iter().zip(&badge_files) {
            if let Some((file, settings)) =
                files.iter_mut().find(|(file, _)| badge.is_some_and(|badge| badge.key == file.key))
            {
                settings.wishes.role =
                    settings.wishes.role.filter(|role| *role != Role::Team).or(Some(Role::Texture));
                fleet.decals.push((team.name.clone(), file.key.as_str().to_owned()));
            }
        }
        fleet.groups = team::groups(skins, |skin| fleet.plans[&skin.key].largest);
        fleet
    }

    fn survey_skins(
        &self,
        files: &[(&ArtFile, Settings)],
        fleet: &mut Fleet,
        problems: &mut Vec<Problem>,
    ) -> Vec<Skin> {
        let settings: HashMap<&AssetKey, &Settings> =
            files.iter().map(|(file, settings)| (&file.key, settings)).collect();
        let inputs =
            Input::gather(files.iter().map(|(file, _)| *file), &source::folder_name(&self.request.art));
        self.announce("reading layers", inputs.len() as u64);
        let surveyed = parallel::map(&inputs, |input| {
            let Settings { wishes, teaming, recolouring, .. } = settings[&input.files[0].key];
            let problem = |message: &dyn ToString| Problem::new(&input.key, message.to_string());
            if settings[&input.files[0].key].sheeting.is_asked_for() {
                return Err(problem(
                    &"a team texture cannot go on a sheet; take `sheet` and the like off its rule",
                ));
            } else if teaming.bake_badges
                && (teaming.badge_at.is_none() || fleet.badges.iter().all(Option::is_none))
            {
                return Err(problem(&"`bake-badges` needs `badge-at`, and a `badge` in a team's table"));
            }
            let options = SkinOptions {
                edge: wishes.edge,
                alpha_test: wishes.alpha_test,
                mips: wishes.has_mips(true).map_err(|message| problem(&message))?,
                badge_at: teaming.badge_at,
                bake_badges: teaming.bake_badges,
                reuse_outline: teaming.reuse_outline,
                is_pinned: wishes.scale.is_some() || wishes.max_size < wishes.target_max_size,
                race: teaming.race.map(str::to_owned),
            };
            let plan = |look: &Image, surface| SkinPlan::new(look, surface, wishes, recolouring.max_colours);
            let skins =
                Skin::survey(input, &options, &fleet.badges, plan).map_err(|error| problem(&error))?;
            (self.listener)(Event::Advance(1));
            skins
                .into_iter()
                .map(|(skin, plan)| Ok((skin, plan.map_err(|message| problem(&message))?)))
                .collect::<Result<Vec<_>, _>>()
        });
        let mut skins = Vec::new();
        for (skin, plan) in surveyed
            .into_iter()
            .flat_map(|outcome| outcome.map_err(|problem| problems.push(problem)).unwrap_or_default())
        {
            skin.warnings.iter().for_each(|warning| self.warn(&skin.key, warning));
            fleet.rules.insert(skin.key.clone(), lock::rules(settings[&skin.input.files[0].key]));
            fleet.plans.insert(skin.key.clone(), plan);
            skins.push(skin);
        }
        skins
    }
}

fn find_badge<'f>(name: &str, all: &'f [ArtFile]) -> Result<&'f ArtFile, Problem> {
    let wanted = crate::key::fold(name.replace('\\', "/").trim_start_matches("./"));
    let found = all.iter().find(|file| crate::key::fold(file.key.as_str()) == wanted);
    found.ok_or_else(|| {
        Problem::new(&name.into(), "a team names it as its `badge`, and the art folder has no such picture")
    })
}

impl Fleet {
    /// A key for each index map, from which its file is named.
    pub fn map_keys(&self) -> Vec<AssetKey> {
        let keys = self.groups.iter().flat_map(|group| &group.maps).flat_map(|map| {
            let host = map.host();
            let extension = if host.input.is_folder {
                ".layers"
            } else {
                &host.input.key.as_str()[host.input.key.without_extension().len()..]
            };
            self.teams[..map.copies(self.teams.len())].iter().map(move |team| {
                let team = if host.options.bake_badges {
                    format!("_{}", file_name_part(&team.name))
                } else {
                    String::new()
                };
                format!("{}{team}{extension}", host.output_stem())[..].into()
            })
        });
        keys.collect()
    }

    /// The names of each group's palettes and function, which are none of `taken`.
    pub fn shared_names(&self, taken: &[String]) -> Vec<String> {
        ["teams", "team-function"]
            .into_iter()
            .flat_map(|stem| numbered(stem, self.groups.len(), taken))
            .collect()
    }
}
