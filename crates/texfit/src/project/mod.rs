//! texfit.toml: targets, teams and rules.

mod mistake;
mod pattern;
mod pattern_index;
mod rule;
mod sheeting;
mod starter;
mod values;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

pub use mistake::Mistake;
use mistake::SourceText;
pub(crate) use pattern::pattern_for;
use pattern_index::PatternIndex;
use rule::Rule;
pub(crate) use rule::{Recolouring, Settings};
use serde::Deserialize;
pub(crate) use sheeting::Sheeting;
pub use sheeting::{borders, pivot};
pub use starter::{InitError, init};
use strum::VariantArray;
use toml::Spanned;
pub use values::Reserve;

use crate::{
    AssetKey, ByteSize, Engine, Platform, Size, UnknownWord,
    engine::Loader,
    export::firmware::{Emit, Endian, Firmware},
    source,
    team::{Colours, Team},
    tilemap::Dither,
};

/// The project file's name, in the art folder.
pub const FILE_NAME: &str = "texfit.toml";

const DEFAULT_MAX_SIZE: u32 = 4096;

/// Why texfit.toml could not be used.
#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    /// The system could not give its bytes.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// There is a file with nearly its name, whose budget and rules would be ignored.
    #[error("rename {} to {FILE_NAME}", .0.display())]
    Misnamed(PathBuf),
    /// Something in it is wrong.
    #[error(transparent)]
    Mistake(#[from] Mistake),
}

/// One build for one kind of device.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table such as [target.phone]")]
pub struct Target {
    /// It may be left out if the target is named for a platform.
    #[serde(default, deserialize_with = "values::word")]
    platform: Option<Platform>,
    /// The engine whose own loader must draw it.
    #[serde(default, deserialize_with = "values::word")]
    pub engine: Option<Engine>,
    /// Whether it is one of the variants that a `web` target is built as.
    #[serde(skip)]
    pub is_web_variant: bool,
    /// The GPU or flash bytes that its textures may take.
    #[serde(default, deserialize_with = "values::size")]
    pub budget: Option<ByteSize>,
    /// The part of the budget that is kept free.
    #[serde(default)]
    pub reserve: Reserve,
    #[serde(default, deserialize_with = "values::side")]
    max_size: Option<u32>,
    /// Whether each side of every texture is a power of two.
    #[serde(default)]
    pub power_of_two: bool,
    /// Whether KTX2 files are supercompressed.
    #[serde(default)]
    pub zstd: bool,
    #[serde(default, deserialize_with = "values::word")]
    emit: Option<Emit>,
    #[serde(default, deserialize_with = "values::word")]
    endian: Option<Endian>,
    #[serde(default)]
    bgr: bool,
    #[serde(default, deserialize_with = "values::word")]
    dither: Option<Dither>,
    #[serde(default)]
    progmem: bool,
}

impl Target {
    fn ready_made(platform: Platform) -> Self {
        Self { platform: Some(platform), ..Self::default() }
    }

    /// What it asks of its images, if its platform is `mcu`.
    pub fn firmware(&self) -> Firmware {
        let Self { emit, endian, bgr, dither, progmem, .. } = *self;
        Firmware {
            emit: emit.unwrap_or_default(),
            endian,
            bgr,
            rounding: dither.map(Into::into).unwrap_or_default(),
            progmem,
        }
    }

    /// What is wrong with its keys together, if anything.
    pub fn contradiction(&self) -> Option<&'static str> {
        match self.platform() {
            Platform::Mcu if self.engine.is_some() => Some("the mcu platform has no `engine`"),
            Platform::Web
                if !matches!(self.engine, None | Some(Engine::Pixi | Engine::Phaser | Engine::Three)) =>
            {
                Some(
                    "the web platform's engines are pixi, phaser and three; give this engine a target for each other platform",
                )
            }
            _ if self.power_of_two && self.is_unity_import() => {
                Some("Unity's importer has its own setting for powers of two, so this has no `power-of-two`")
            }
            _ if self.zstd && !self.loader().reads_zstd => {
                Some("this engine loads no KTX2, so it has no `zstd`")
            }
            Platform::Mcu if self.zstd => Some("the mcu platform writes no KTX2, so it has no `zstd`"),
            Platform::Mcu if self.power_of_two => {
                Some("the mcu platform has no textures, so it has no `power-of-two`")
            }
            Platform::Mcu => self.firmware().contradiction(),
            _ => (self.firmware() != Firmware::default())
                .then_some("`emit`, `endian`, `bgr`, `dither` and `progmem` are only for the mcu platform"),
        }
    }

    /// Whether it writes choices for Unity's importer, and no textures.
    pub fn is_unity_import(&self) -> bool {
        self.engine == Some(Engine::UnityImport)
    }

    /// This web target for one kind of GPU. `Platform::Web` gives the fallback, which has no budget.
    pub fn web_variant(&self, platform: Platform) -> Self {
        let budget = self.budget.filter(|_| platform != Platform::Web);
        Self { platform: Some(platform), budget, is_web_variant: true, ..self.clone() }
    }

    /// Its budget, less the reserve.
    pub fn usable_budget(&self) -> Option<u64> {
        self.budget.map(|budget| self.reserve.usable(budget.0))
    }

    /// What its files must be like.
    pub fn loader(&self) -> Loader {
        Loader::on(self.platform(), self.engine)
    }

    /// The longest side of any texture.
    pub fn max_size(&self) -> u32 {
        self.max_size.unwrap_or(if self.platform() == Platform::Mcu {
            Size::MAX_SIDE
        } else {
            DEFAULT_MAX_SIZE
        })
    }

    /// The kind of device.
    pub fn platform(&self) -> Platform {
        self.platform.expect("it is filled in when the project is read")
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [team.red]")]
struct TeamTable {
    #[serde(deserialize_with = "values::colour")]
    base: [u8; 3],
    #[serde(deserialize_with = "values::colour")]
    stripe: [u8; 3],
    badge: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    target: BTreeMap<Spanned<String>, Target>,
    #[serde(default)]
    team: BTreeMap<Spanned<String>, TeamTable>,
    #[serde(default, deserialize_with = "values::rules")]
    rule: Vec<Rule>,
}

/// A folder's targets and rules. A folder without a texfit.toml has none.
#[derive(Debug, Default)]
pub struct Project {
    path: PathBuf,
    text: String,
    document: Document,
    /// Over the patterns of all rules, in their order.
    pattern_index: PatternIndex,
    /// For each of those patterns, the index of its rule.
    rule_indices: Vec<usize>,
}

impl Project {
    /// Reads the texfit.toml in `folder`, if there is one.
    pub fn open(folder: &Path) -> Result<Self, ProjectError> {
        let path = folder.join(FILE_NAME);
        match fs::read(&path) {
            Ok(bytes) => Ok(Self::parse(path, source::text(&bytes))?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => match misnamed_in(folder) {
                Some(misnamed) => Err(ProjectError::Misnamed(misnamed)),
                None => Ok(Self::default()),
            },
            Err(cause) => Err(ProjectError::Io { path, cause }),
        }
    }

    /// Parses `text`. `path` is for messages.
    pub fn parse(path: PathBuf, text: String) -> Result<Self, Mistake> {
        let mut document: Document =
            toml::from_str(&text).map_err(|error| Mistake::from_toml(&path, &text, &error))?;
        for (name, target) in &mut document.target {
            let mistake = |message: &str| Mistake::new(&path, &text, name.span(), message);
            if !is_folder_name(name.as_ref()) {
                return Err(mistake(
                    "a target's name becomes a folder; use letters, digits, `-`, `_`, `.` and spaces",
                ));
            }
            target.platform = target.platform.or_else(|| platform_named(name.as_ref()));
            if target.platform.is_none() {
                return Err(mistake(&format!(
                    "this target needs a `platform`: {}",
                    platform_names().join(", ")
                )));
            }
            if let Some(contradiction) = target.contradiction() {
                return Err(mistake(contradiction));
            }
        }
        let mut patterns = Vec::new();
        let mut rule_indices = Vec::new();
        for (rule_index, rule) in document.rule.iter().enumerate() {
            patterns.extend(&rule.files.as_ref().0);
            rule_indices.resize(patterns.len(), rule_index);
        }
        let pattern_index = PatternIndex::new(&patterns);
        let project = Self { path, text, document, pattern_index, rule_indices };
        for name in project.document.rule.iter().flat_map(|rule| rule.targets.iter().flatten()) {
            project.target(name.as_ref()).map_err(|unknown| project.mistake(name, unknown))?;
        }
        Ok(project)
    }

    /// The file's text, or `None` if the folder has no texfit.toml.
    pub fn text(&self) -> Option<&str> {
        (self.path != Path::new("")).then_some(&self.text)
    }

    /// Whether a file that the rules exclude may still be read, as a variant or a badge.
    pub fn may_read_excluded(&self) -> bool {
        self.document.rule.iter().any(|rule| rule.variants.is_some())
            || self.document.team.values().any(|team| team.badge.is_some())
    }

    /// The names of the targets in the file.
    pub fn target_names(&self) -> Vec<String> {
        self.document.target.keys().map(|name| name.as_ref().clone()).collect()
    }

    /// The teams in the order that they are written, each with the path of its badge.
    pub fn teams(&self) -> Vec<(Team, Option<&str>)> {
        let mut tables: Vec<_> = self.document.team.iter().collect();
        tables.sort_by_key(|(name, _)| name.span().start);
        let teams = tables.into_iter().map(|(name, &TeamTable { base, stripe, ref badge })| {
            (Team { name: name.as_ref().clone(), colours: Colours { base, stripe } }, badge.as_deref())
        });
        teams.collect()
    }

    /// The file's target of that name, or else the ready-made one.
    pub fn target(&self, name: &str) -> Result<Target, UnknownWord> {
        let found =
            self.document.target.get(name).cloned().or_else(|| platform_named(name).map(Target::ready_made));
        found.ok_or_else(|| {
            UnknownWord::new("target", name, self.target_names().into_iter().chain(platform_names()))
        })
    }

    /// What the target called `name` and the rules ask of one asset, or `None` if it is excluded.
    pub fn settings(&self, key: &AssetKey, name: &str, target: &Target) -> Option<Settings<'_>> {
        let matches = self.pattern_index.find_matches(key).into_iter();
        let mut rules: Vec<(usize, &Rule)> = matches
            .map(|pattern_index| self.rule_indices[pattern_index])
            .map(|rule_index| (rule_index, &self.document.rule[rule_index]))
            .filter(|(_, rule)| rule.applies_to_target(name))
            .collect();
        rules.dedup_by_key(|(rule_index, _)| *rule_index);
        Settings::new(&rules, target)
    }

    /// What the rules that are for all targets ask of a file in `texfit pack`, or `None` if they exclude it.
    pub fn sheeting(&self, key: &AssetKey) -> Option<Sheeting<'_>> {
        self.settings(key, "", &Target::ready_made(Platform::Desktop)).map(|settings| settings.sheeting)
    }

    /// A warning for each pattern that matches none of `keys`.
    pub fn idle_rules(&self, keys: &[&AssetKey]) -> Vec<Mistake> {
        let mut is_matched = vec![false; self.rule_indices.len()];
        for pattern_index in keys.iter().flat_map(|key| self.pattern_index.find_matches(key)) {
            is_matched[pattern_index] = true;
        }
        let source = SourceText::new(&self.path, &self.text);
        let mut is_matched = is_matched.into_iter();
        let mut warnings = Vec::new();
        for Rule { files, .. } in &self.document.rule {
            for (pattern, _) in
                files.as_ref().0.iter().zip(&mut is_matched).filter(|(_, is_matched)| !is_matched)
            {
                let message = format!("`{}` matches no file", pattern.text.escape_debug());
                warnings.push(source.create_mistake(files.span(), &message));
            }
        }
        warnings
    }

    fn mistake<T>(&self, value: &Spanned<T>, message: impl ToString) -> Mistake {
        Mistake::new(&self.path, &self.text, value.span(), &message.to_string())
    }
}

/// The platforms, each of which is a ready-made target.
pub fn platform_names() -> Vec<String> {
    Platform::VARIANTS.iter().map(Platform::to_string).collect()
}

fn platform_named(name: &str) -> Option<Platform> {
    Platform::VARIANTS.iter().copied().find(|platform| platform.to_string() == name)
}

/// Notepad adds `.txt`, and a capital works on Windows and then fails elsewhere.
fn misnamed_in(folder: &Path) -> Option<PathBuf> {
    let is_near = |entry: &fs::DirEntry| {
        entry.file_name().to_string_lossy().to_lowercase().trim_end_matches(".txt") == FILE_NAME
    };
    fs::read_dir(folder).ok()?.flatten().find(is_near).map(|entry| entry.path())
}

fn is_folder_name(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
    name.chars().all(is_plain) && !name.is_empty() && name.trim_matches(['.', ' ']) == name
}
