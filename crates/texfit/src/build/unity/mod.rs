//! Fits a Unity project in place: each texture and atlas gets an override, and Unity does the encoding.

mod census;
mod draft;
mod imported;
mod left;
mod picture;
mod wishes;

use std::cmp::Reverse;

use census::Census;
pub use imported::Imported;

use super::{
    BuildError, Demand, Event, asset::Fault, finished::Finished, fitting::Fitting, outcome::Outcome,
    output::Context, part::Part, pictured::Pictured, target::TargetBuild,
};
use crate::{
    AssetKey,
    optimiser::LayoutPolicy,
    parallel,
    unity::{self, Choices, LeftEntry, Listing},
};

/// What a first look makes of a texture or an atlas.
enum Surveyed<'a> {
    Unit(Box<Imported<'a>>),
    Left(LeftEntry),
    /// An atlas with no sprites.
    Empty,
}

impl TargetBuild<'_> {
    pub(super) fn stage_choices(&self, context: &Context) -> Result<Outcome, BuildError> {
        let listing = Listing::of(&self.request.art);
        let census = Census::take(self, &listing)?;
        let (mut units, left) = self.survey_project(context, &census)?;

        let demand = |entry: &LeftEntry| {
            Some(Demand { key: entry.path.clone(), bytes: entry.bytes?, reason: "left as Unity imports it" })
        };
        let fixed_demands: Vec<Demand> = left.iter().filter_map(demand).collect();
        let fixed_bytes = fixed_demands.iter().map(|demand| demand.bytes).sum();
        let parts = units.iter_mut().map(Part::Imported).collect();
        let mut fitting = Fitting { build: self, parts, fixed_bytes, fixed_demands, fixed_patches: &[] };
        let layout_policy = fitting.run()?;
        let mut finished = Finished::default();
        finished.follows_lock = layout_policy != LayoutPolicy::Fresh;

        units.sort_unstable_by(|one, other| one.key().cmp(other.key()));
        let choices = Choices {
            version: Choices::VERSION,
            target: self.name,
            platforms: self.unity_platforms(),
            choices: units.iter().map(|unit| unit.finish(&mut finished)).collect(),
            bytes: finished.bytes() + fixed_bytes,
            left: &left,
        };
        self.write(Choices::FILE_NAME, choices.to_json().as_bytes())?;
        let mut outcome = self.conclude(context, finished)?;
        // The manifest's textures are the user's own files, which no later build may take for its outputs.
        let manifest = &mut outcome.built.manifest;
        manifest.files = vec![Choices::FILE_NAME.to_owned()];
        (manifest.bytes, manifest.estimated) = (choices.bytes, true);
        Ok(outcome)
    }

    /// The units from the largest down, and all that gets no choice.
    fn survey_project<'c>(
        &self,
        context: &'c Context,
        census: &'c Census,
    ) -> Result<(Vec<Imported<'c>>, Vec<LeftEntry>), BuildError> {
        self.announce("reading", census.entries.len() as u64);
        let surveyed = parallel::try_map(&census.entries, |entry| {
            self.advance(1);
            Imported::survey(context, census, entry)
        });
        let (mut units, mut left) = (Vec::new(), census.elsewhere());
        for surveyed in surveyed.map_err(Fault::into_build_error)? {
            match surveyed {
                Surveyed::Unit(unit) => units.push(*unit),
                Surveyed::Left(entry) => left.push(entry),
                Surveyed::Empty => {}
            }
        }
        left.sort_by(|one, other| one.path.cmp(&other.path));
        left::warnings(&left).for_each(|warning| (self.listener)(Event::Warning(&warning)));
        for has_mips in [true, false] {
            let stuck = units.iter().filter(|unit| unit.is_incompressible() && unit.has_mips() == has_mips);
            let requirement = unity::size_requirement(has_mips);
            self.warn_of_all(
                stuck.map(Pictured::key),
                &format!("Unity cannot compress it at full size: {requirement}"),
            );
        }
        units.sort_by_key(|unit| Reverse(unit.work()));
        Ok((units, left))
    }

    fn unity_platforms(&self) -> &'static [&'static str] {
        unity::platform_names(self.target.platform())
    }

    fn warn_of_all<'k>(&self, keys: impl Iterator<Item = &'k AssetKey>, warning: &str) {
        if let Some(keys) = first_and_count(keys) {
            (self.listener)(Event::Warning(&format!("{keys}: {warning}")));
        }
    }
}

/// Such as `a.png and 3 more`.
fn first_and_count<'k>(mut keys: impl Iterator<Item = &'k AssetKey>) -> Option<String> {
    let first = keys.next()?;
    Some(match keys.count() {
        0 => first.to_string(),
        others => format!("{first} and {others} more"),
    })
}
