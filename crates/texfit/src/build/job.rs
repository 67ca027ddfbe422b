//! One run over all the targets of a request: what they share, and the order in which things reach the disk.

use std::{
    collections::BTreeSet,
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};
use texfit_runtime::manifest::Manifest;

use super::{
    BuildError, Built, Event, Listener, Request,
    inputs::{files_in_use, select_targets, unity_listing},
    lock::{self, Lock},
    publish::Staging,
    reports::{add_report_files, open_preview_store},
    target::TargetBuild,
    variants::StagedTarget,
};
use crate::{
    AssetKey, Digest,
    cache::Cache,
    commands::pack::is_page,
    export::report::PreviewStore,
    output::{OutputIndex, OutputPolicy, OutputSet, publish_directories},
    parallel,
    project::{self, Project, Target},
    source::{self, Builds, Scan},
    unity::Listing,
};

pub struct Job<'a> {
    request: &'a Request,
    listener: Listener<'a>,
    scan: Scan,
    /// Empty, unless a target is for Unity's importer.
    imported: Listing,
    project: Project,
    targets: Vec<(String, Target)>,
    /// As it was found.
    lock: Lock,
    cache: Cache,
}

/// A whole target as it was last built. If nothing has changed since, that is all there is to do.
#[derive(Serialize, Deserialize)]
struct Receipt {
    built: Built,
    lock: Lock,
    warnings: Vec<String>,
    files: OutputIndex,
    /// The names of its report's pictures.
    pictures: BTreeSet<String>,
}

/// A target that is ready to be published.
struct PendingTarget<'a> {
    name: &'a str,
    sources: Option<Digest>,
    receipt: Receipt,
    staging: Staging,
    /// If true, its directory already has these outputs, and nothing was staged.
    is_up_to_date: bool,
}

impl Receipt {
    fn is_published(&self, staging: &Staging) -> bool {
        let is_stored = |name: &String| staging.pictures.as_ref().is_some_and(|store| store.contains(name));
        staging.directory.is_published(&self.files) && self.pictures.iter().all(is_stored)
    }
}

impl PendingTarget<'_> {
    fn stage_manifest(&self) -> Result<(), BuildError> {
        self.staging.write(Manifest::FILE_NAME, self.receipt.built.manifest.to_json().as_bytes())
    }
}

impl<'a> Job<'a> {
    pub fn open(request: &'a Request, listener: Listener<'a>) -> Result<Self, BuildError> {
        let warn = |warning: String| listener(Event::Warning(&warning));
        let mut scan = source::scan(&request.art, Builds::Skip)?;
        let page = scan.files.extract_if(.., |file| is_page(&file.path)).last();
        let project = Project::open(&request.art)?;
        let targets = select_targets(request, &project)?;
        let imported = unity_listing(request, &targets);
        let keys =
            scan.files.iter().map(|file| &file.key).chain(scan.problems.iter().map(|problem| &problem.key));
        let keys: Vec<&AssetKey> = keys.chain(imported.files.iter().map(|file| &file.key)).collect();
        project.idle_rules(&keys).iter().map(ToString::to_string).for_each(warn);
        // What Unity imports is never passed over.
        if !targets.iter().all(|(_, target)| target.is_unity_import()) {
            let pages = page
                .map(|page| format!("passed over the pages that `texfit pack` wrote, such as {}", page.key));
            pages.into_iter().chain(scan.passed_over_warning()).for_each(warn);
        }

        let lock = match project.text().map(|_| Lock::read(&request.lock_path())) {
            Some(Err(lock::LockError::Conflict(_) | lock::LockError::Mistake(_))) if request.refit => {
                Lock::default()
            }
            lock => lock.transpose()?.unwrap_or_default(),
        };
        Ok(Self {
            request,
            listener,
            scan,
            imported,
            project,
            targets,
            lock,
            cache: Cache::open(request.cache.clone()),
        })
    }

    pub fn build(&self) -> Result<Vec<Built>, BuildError> {
        for (name, target) in &self.targets {
            self.target_build(name, target, None).check_has_art(&self.scan)?;
        }
        let policy = Arc::new(OutputPolicy::new("build", self.list_input_paths(), self.request.force));
        let store = open_preview_store(self.request, &self.targets, &policy, self.listener)?;
        let mut pending_targets = Vec::new();
        for (name, target) in &self.targets {
            let pictures = store.clone().filter(|_| !target.is_unity_import());
            pending_targets.push(self.prepare_target(name, target, &policy, pictures)?);
        }
        self.publish(&mut pending_targets, &policy)?;
        if store.is_none() {
            PreviewStore::clean(&self.request.art, &self.request.out, &policy);
        }
        Ok(pending_targets.into_iter().map(|pending| pending.receipt.built).collect())
    }

    fn list_input_paths(&self) -> impl Iterator<Item = PathBuf> {
        let settings = [self.request.art.join(project::FILE_NAME), self.request.lock_path()];
        self.scan.files.iter().map(|file| file.path.clone()).chain(self.imported.inputs()).chain(settings)
    }

    /// Stages the target `name`, unless its directory is up to date.
    fn prepare_target<'b>(
        &self,
        name: &'b str,
        target: &Target,
        policy: &Arc<OutputPolicy>,
        pictures: Option<Arc<PreviewStore>>,
    ) -> Result<PendingTarget<'b>, BuildError> {
        let warn = |warning: &str| (self.listener)(Event::Warning(warning));
        let on_wait = || warn("waiting for another build of this target to finish");
        let mut staging = Staging::open(self.request, name, Arc::clone(policy), on_wait)?;
        staging.pictures = pictures;
        let sources = self.digest_of_sources(name, target);
        let earlier = self.cache.get::<Receipt>((sources, self.lock_of(name)));
        if let Some(receipt) = earlier.filter(|receipt| receipt.is_published(&staging)) {
            receipt.warnings.iter().for_each(|warning| warn(warning));
            return Ok(PendingTarget { name, sources, receipt, staging, is_up_to_date: true });
        }
        let receipt = self.stage(name, target, Some(&staging))?;
        let pending = PendingTarget { name, sources, receipt, staging, is_up_to_date: false };
        pending.stage_manifest()?;
        pending.staging.directory.check_conflicts()?;
        Ok(pending)
    }

    /// Saves the lock, and publishes every target or none. All conflicts are found before anything changes.
    fn publish(&self, targets: &mut [PendingTarget], policy: &OutputPolicy) -> Result<(), BuildError> {
        let mut report_files = OutputSet::new(policy);
        for PendingTarget { name, staging, receipt, .. } in targets.iter() {
            add_report_files(&mut report_files, self.request, name, staging, &receipt.pictures)?;
        }
        let report_files = report_files.stage()?;
        self.save_lock(targets.iter().map(|target| &target.receipt.lock));
        let mut directories = Vec::new();
        for target in targets.iter_mut().filter(|target| !target.is_up_to_date) {
            // It is written again after the lock, so that a build system does not find the lock newer than it.
            target.stage_manifest()?;
            target.receipt.files = target.staging.directory.get_index();
            // Following its own lock, the build would come out the same.
            let next_lock =
                if self.follows_lock() { target.receipt.lock.clone() } else { self.lock_of(target.name) };
            self.cache.put((&target.sources, next_lock), &target.receipt);
            directories.push(&target.staging.directory);
        }
        publish_directories(&directories)?;
        Ok(report_files.publish()?)
    }

    pub fn check(&self) -> Result<Vec<Built>, BuildError> {
        let stage = |(name, target): &(String, Target)| {
            self.target_build(name, target, None).check_has_art(&self.scan)?;
            self.stage(name, target, None)
        };
        let receipts: Vec<Receipt> = self.targets.iter().map(stage).collect::<Result<_, _>>()?;
        let changes = self.lock_changes(receipts.iter().map(|receipt| &receipt.lock));
        match changes.is_empty() {
            true => Ok(receipts.into_iter().map(|receipt| receipt.built).collect()),
            false => Err(BuildError::StaleLock { path: self.request.lock_path(), changes }),
        }
    }

    fn target_build<'b>(
        &'b self,
        name: &'b str,
        target: &'b Target,
        staging: Option<&'b Staging>,
    ) -> TargetBuild<'b> {
        let Self { request, project, cache, listener, .. } = self;
        let lock = self.follows_lock().then_some(&self.lock);
        TargetBuild { request, project, cache, lock, staging, name, folder: "", target, listener: *listener }
    }

    fn stage(&self, name: &str, target: &Target, staging: Option<&Staging>) -> Result<Receipt, BuildError> {
        let warnings = Mutex::new(Vec::new());
        let listener = |event: Event| {
            if let Event::Warning(warning) = event {
                warnings.lock().expect("nothing panics under this lock").push(warning.to_owned());
            }
            (self.listener)(event);
        };
        let StagedTarget { built, lock, pictures } =
            TargetBuild { listener: &listener, ..self.target_build(name, target, staging) }
                .stage(&self.scan)?;
        let warnings = warnings.into_inner().expect("nothing panics under this lock");
        Ok(Receipt { built, lock, warnings, files: OutputIndex::default(), pictures })
    }

    /// All that a target's outputs depend on, but the lock.
    fn digest_of_sources(&self, name: &str, target: &Target) -> Option<Digest> {
        self.request.cache.as_ref()?;
        let files = match target.is_unity_import() {
            true => Digest::of((
                parallel::map(self.imported.inputs(), |path| {
                    (fs::read(&path).ok().map(|bytes| Digest::of_bytes(&bytes)), path)
                }),
                &self.imported.problems,
            )),
            false => {
                let in_use = files_in_use(&self.scan, &self.project, &[(name, target)]);
                Digest::of(parallel::map(in_use, |file| (&file.key, file.digest().ok())))
            }
        };
        let Request { art, out, role, no_mips, animations, effort, refit, report, .. } = self.request;
        let asked = (source::folder_name(art), out, role, no_mips, animations, effort, refit, report);
        Some(Digest::of((asked, name, target, self.project.text(), files, &self.scan.problems)))
    }

    fn follows_lock(&self) -> bool {
        self.project.text().is_some() && !self.request.refit
    }

    /// What the target `name` follows.
    fn lock_of(&self, name: &str) -> Lock {
        let own =
            self.lock.targets.iter().filter(|(label, _)| self.follows_lock() && target_of(label) == name);
        Lock { targets: own.map(|(label, locked)| (label.clone(), locked.clone())).collect() }
    }

    /// Puts `parts` in place of what `lock` says of their targets, and drops the targets that no longer exist.
    fn amend_lock<'p>(&self, lock: &mut Lock, parts: impl Iterator<Item = &'p Lock>) {
        let is_built = |name: &str| self.targets.iter().any(|(built, _)| built == name);
        lock.targets
            .retain(|label, _| !is_built(target_of(label)) && self.project.target(target_of(label)).is_ok());
        lock.targets.extend(parts.flat_map(|part| part.targets.clone()));
    }

    fn lock_changes<'p>(&self, parts: impl Iterator<Item = &'p Lock>) -> Vec<String> {
        let mut amended = self.lock.clone();
        self.amend_lock(&mut amended, parts);
        self.project.text().map_or(Vec::new(), |_| self.lock.changes(&amended))
    }

    /// A build system may keep its sources read-only, which is no reason to fail.
    fn save_lock<'p>(&self, parts: impl Iterator<Item = &'p Lock> + Clone) {
        if !self.lock_changes(parts.clone()).is_empty()
            && let Err(error) = Lock::update(&self.request.lock_path(), |lock| self.amend_lock(lock, parts))
        {
            (self.listener)(Event::Warning(&format!("{error}; the next build may choose otherwise")));
        }
    }
}

impl Request {
    /// Where texfit.lock is, if the art has a texfit.toml.
    pub fn lock_path(&self) -> PathBuf {
        self.art.join(lock::FILE_NAME)
    }
}

fn target_of(label: &str) -> &str {
    label.split('/').next().unwrap_or_default()
}
