//! One variant of a target, and what each step of building it shares.

use texfit_codec::Effort;

use super::{
    BuildError, Event, Listener, Request,
    lock::{self, Lock, LockedTarget},
    outcome::Outcome,
    output::Context,
    publish::Staging,
    scratch::Scratch,
};
use crate::{
    AssetKey, Platform,
    cache::Cache,
    optimiser::{SearchOptions, SearchPhase},
    project::{Project, Settings, Target},
    source::{self, ArtFile, Problem, Scan},
};

pub struct TargetBuild<'a> {
    pub request: &'a Request,
    pub project: &'a Project,
    pub cache: &'a Cache,
    /// The lock that it follows, if any.
    pub lock: Option<&'a Lock>,
    /// A check has none.
    pub staging: Option<&'a Staging>,
    pub name: &'a str,
    /// The variant's folder, with a `/`, if the target has several.
    pub folder: &'a str,
    pub target: &'a Target,
    pub listener: Listener<'a>,
}

impl<'a> TargetBuild<'a> {
    pub(super) fn check_has_art(&self, scan: &Scan) -> Result<(), BuildError> {
        let mut keys =
            scan.files.iter().map(|file| &file.key).chain(scan.problems.iter().map(|problem| &problem.key));
        match keys.any(|key| self.settings(key).is_some()) {
            true => Ok(()),
            // It lists its own files, of more kinds.
            false if self.target.is_unity_import() => Ok(()),
            false if scan.files.is_empty() => Err(BuildError::NoArt(self.request.art.clone())),
            false => Err(BuildError::AllExcluded(self.request.art.clone())),
        }
    }

    pub(super) fn stage_variant(&self, scan: &'a Scan) -> Result<Outcome, BuildError> {
        if self.target.is_unity_import() {
            return self.stage_choices(&self.context());
        }
        let files: Vec<(&ArtFile, Settings)> =
            scan.files.iter().filter_map(|file| Some((file, self.settings(&file.key)?))).collect();
        let problems: Vec<Problem> =
            scan.problems.iter().filter(|problem| self.settings(&problem.key).is_some()).cloned().collect();
        let is_mcu = self.target.platform() == Platform::Mcu;
        let stills =
            files.iter().filter(|(_, settings)| is_mcu || !settings.is_sprite()).map(|(file, _)| *file);
        if let Some(warning) = source::first_frame_warning(stills) {
            (self.listener)(Event::Warning(&warning));
        }
        let context = self.context();
        let finished = match is_mcu {
            true => self.stage_firmware(&context, files, problems)?,
            false => self.stage_textures(&context, files, problems, &scan.files)?,
        };
        self.conclude(&context, finished)
    }

    fn context(&self) -> Context<'a> {
        Context {
            scratch: Scratch::default(),
            cache: self.cache,
            staging: self.staging,
            has_report: self.request.report && !self.target.is_unity_import(),
            folder: self.folder,
            loader: self.target.loader(),
            effort: self.request.effort,
            zstd: self.target.zstd,
            listener: self.listener,
            downloads: self.target.is_web_variant.then(Default::default),
        }
    }

    pub(super) fn settings(&self, key: &AssetKey) -> Option<Settings<'a>> {
        let mut settings = self.project.settings(key, self.name, self.target)?;
        let wishes = &mut settings.wishes;
        wishes.mips = wishes.mips.or(self.request.no_mips.then_some(false));
        wishes.role = wishes.role.or(self.request.role);
        Some(settings)
    }

    /// Its part of the lock, unless the budget or the target has changed since.
    pub(super) fn locked(&self) -> Option<&'a LockedTarget> {
        self.lock?
            .targets
            .get(&self.label())
            .filter(|locked| locked.fitted_for == lock::fitted_for(self.target))
    }

    pub(super) fn get_search_options(&self) -> SearchOptions {
        match self.request.effort {
            Effort::Draft => SearchOptions {
                probe_round_count: 1,
                initial_estimate_penalty: 1.0,
                exploration_threshold: 0.02,
            },
            Effort::Normal => SearchOptions {
                probe_round_count: 1,
                initial_estimate_penalty: 0.2,
                exploration_threshold: 0.01,
            },
            Effort::Best => SearchOptions {
                probe_round_count: 4,
                initial_estimate_penalty: 0.03,
                exploration_threshold: 0.005,
            },
        }
    }

    /// Stages the file `name`, from the target's own folder.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), BuildError> {
        self.staging.map_or(Ok(()), |staging| staging.write(name, bytes))
    }

    /// The target's name, with the variant's if it has several.
    pub(super) fn label(&self) -> String {
        format!("{}/{}", self.name, self.folder).trim_end_matches('/').to_owned()
    }

    pub(super) fn announce(&self, doing: &'static str, work: u64) {
        (self.listener)(Event::Stage { target: &self.label(), doing, work });
    }

    /// Announces each pass of the optimiser. `work` has the progress weight of each unit.
    pub(super) fn create_phase_callback(&self, work: Vec<u64>) -> impl Fn(SearchPhase, &[usize]) {
        move |phase, indices| {
            let doing = match phase {
                SearchPhase::MinQuality => "meeting floors",
                SearchPhase::Probe => "probing",
                SearchPhase::Encode => "encoding",
                SearchPhase::Reencode => "correcting",
            };
            self.announce(doing, indices.iter().map(|&index| work[index]).sum());
        }
    }

    pub(super) fn advance(&self, work: u64) {
        (self.listener)(Event::Advance(work));
    }

    pub(super) fn warn(&self, key: &AssetKey, warning: &str) {
        (self.listener)(Event::Warning(&Problem::new(key, warning).to_string()));
    }
}
