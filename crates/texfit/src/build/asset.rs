//! One file as a unit of the fit. Its pixels are read again for each pass, and its texture goes straight to
//! disk, so memory follows the assets in flight and not the size of the project.

use texfit_runtime::manifest::TextureEntry;

use super::{
    BuildError, Event,
    account::{Account, AssetAccount},
    finished::Finished,
    lock::{self, LockedTarget},
    output::Context,
    pictured::Pictured,
};
use crate::{
    AssetKey, Digest,
    cache::Cache,
    optimiser::LockMatch,
    project::Settings,
    roles::{Choice, Plan, Realised, Subject, WholeTexture, Wishes},
    source::{ArtFile, Problem},
};

pub struct Asset<'a> {
    context: &'a Context<'a>,
    file: &'a ArtFile,
    digest: Digest,
    wishes: Wishes,
    /// As the lock has them.
    rules: String,
    output_name: &'a str,
    role: WholeTexture,
    staged: Option<Staged>,
}

/// The texture that is on disk.
struct Staged {
    choice: Choice,
    texture: TextureEntry,
}

/// Why an asset stopped the fit.
pub enum Fault {
    Source(Problem),
    Floor(Problem),
    Output(BuildError),
}

impl Fault {
    /// Blames `file` for an error.
    pub fn about<Cause: ToString>(file: &ArtFile) -> impl Fn(Cause) -> Self {
        |cause| Self::Source(Problem::new(&file.key, cause))
    }

    pub fn into_build_error(faults: Vec<Self>) -> BuildError {
        let (mut sources, mut floors) = (Vec::new(), Vec::new());
        for fault in faults {
            match fault {
                Self::Source(problem) => sources.push(problem),
                Self::Floor(problem) => floors.push(problem),
                Self::Output(error) => return error,
            }
        }
        sources.sort();
        if sources.is_empty() { BuildError::Floors(floors) } else { BuildError::Assets(sources) }
    }
}

/// The picture in `file`, whose content `digest` names.
pub fn subject<'s>(cache: &'s Cache, file: &'s ArtFile, digest: Digest) -> Subject<'s, Fault> {
    Subject::new(cache, digest, move || file.read_art().map_err(Fault::about(file)))
}

impl<'a> Asset<'a> {
    pub fn survey(
        context: &'a Context<'a>,
        file: &'a ArtFile,
        settings: &Settings,
        output_name: &'a str,
    ) -> Result<Self, Fault> {
        let (digest, wishes) = (file.digest().map_err(Fault::about(file))?, settings.wishes);
        let subject = subject(context.cache, file, digest);
        let plan =
            Plan::new(&subject.traits(&file.key, wishes.platform)?, &wishes).map_err(Fault::about(file))?;
        let role = WholeTexture::survey(plan, &subject, context.effort)?;
        (context.listener)(Event::Advance(file.length));
        Ok(Self {
            context,
            file,
            digest,
            wishes,
            rules: lock::rules(settings),
            output_name,
            role,
            staged: None,
        })
    }

    pub fn key(&self) -> &'a AssetKey {
        &self.file.key
    }

    pub fn plan(&self) -> &Plan {
        self.role.plan()
    }

    /// How long a pass over it takes, against other assets.
    pub fn work(&self) -> u64 {
        self.plan().source.area() as u64
    }

    pub fn adopt(&mut self, locked: &LockedTarget) -> Result<LockMatch, Fault> {
        self.adopt_whole(locked.asset(self.key(), &self.rules))
    }

    pub fn finish(&self) -> Result<Finished, Fault> {
        let Staged { choice, texture } =
            self.staged.as_ref().expect("a finished fit has realised every unit");
        let (plan, key, distortion) = (self.plan(), self.key(), self.role.distortion(*choice));
        let mut finished = Finished::default();
        finished.add_whole(
            key,
            plan.role.clone(),
            plan.source,
            texture.clone(),
            distortion,
            plan.restraint().reason(),
        );
        finished.guessed.extend((plan.guessed && !plan.is_set()).then(|| key.clone()));
        let asset = AssetAccount {
            key: key.clone(),
            files: [key.clone()].into(),
            bytes: texture.bytes,
            locked: self.locked(*choice, &self.rules),
            sources: self
                .context
                .sources(|gallery| [gallery.show_file(self.file, plan.source, plan.is_colour())])?,
        };
        let outlook = self.role.outlook(*choice);
        finished.accounts.push(Account::alone(asset, outlook, self.wishes, plan.restraint()));
        Ok(finished)
    }
}

impl Pictured for Asset<'_> {
    fn key(&self) -> &AssetKey {
        Asset::key(self)
    }

    fn role(&self) -> &WholeTexture {
        &self.role
    }

    fn role_mut(&mut self) -> &mut WholeTexture {
        &mut self.role
    }

    fn subject<'s>(&self) -> Subject<'s, Fault>
    where
        Self: 's,
    {
        subject(self.context.cache, self.file, self.digest)
    }

    fn keep(&mut self, subject: &Subject<Fault>, choice: Choice, top_level: Vec<u8>) -> Result<(), Fault> {
        let Realised { texture, losses } = self.role.finish(subject, choice, top_level)?;
        let texture =
            self.context.stage(self.output_name, &texture)?.with_losses(&losses, self.plan().weight);
        let earlier = self.staged.replace(Staged { choice, texture: texture.clone() });
        // In another format it may have had another extension.
        match earlier.filter(|earlier| earlier.texture.file != texture.file) {
            Some(earlier) => self.context.remove(&earlier.texture.file),
            None => Ok(()),
        }
    }

    fn kept(&self) -> Option<Choice> {
        self.staged.as_ref().map(|staged| staged.choice)
    }

    fn advance(&self) {
        (self.context.listener)(Event::Advance(self.work()));
    }
}
