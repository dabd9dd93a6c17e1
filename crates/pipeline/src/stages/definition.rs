//! The one description of a stage, which `run`, `status` and `plan` all read.

use medphrase_store::{Fingerprint, Format, Share};
use medphrase_work::{
    DiskUse, InputFile, Product, Profile, Recipe, Result, Settings, Snapshot, Stage,
};

use crate::job::Job;

pub(crate) struct Definition {
    /// Raise it when the same settings and files would give another result, so that the change reaches the work
    /// folders that exist. Later stages follow by themselves.
    pub code_version: u32,
    /// The format of its files.
    pub format: Format,
    /// The earlier stages whose results it reads.
    pub needs: fn(&Snapshot) -> &'static [Stage],
    /// Adds the settings and the files that it reads to a recipe.
    pub reads: fn(Recipe, &Snapshot) -> Recipe,
    pub disk: fn(Profile) -> DiskUse,
    /// In the order in which they run.
    pub steps: fn(&Settings) -> &'static [Step],
    pub run: fn(&Job) -> Result<Product>,
}

/// Some of a stage's work that the jobs of a cluster can do ahead. It only leaves files, which `run` then finds.
pub(crate) struct Step {
    /// It is empty for a stage's only step.
    pub name: &'static str,
    pub most_shares: usize,
    pub run: fn(&Job, Share) -> Result<()>,
}

impl Step {
    /// A step that any number of jobs do side by side.
    pub const fn shared(name: &'static str, run: fn(&Job, Share) -> Result<()>) -> Self {
        Self {
            name,
            most_shares: usize::MAX,
            run,
        }
    }

    /// A step for one job.
    pub const fn single(name: &'static str, run: fn(&Job, Share) -> Result<()>) -> Self {
        Self {
            most_shares: 1,
            ..Self::shared(name, run)
        }
    }
}

impl Definition {
    /// Its recipe without the earlier stages.
    pub fn own_recipe(&self, snapshot: &Snapshot) -> Recipe {
        let code = format!("{}.{}", self.code_version, self.format.version);
        (self.reads)(
            Recipe::default().input("the code of this stage", code),
            snapshot,
        )
    }
}

/// Stands for the content of some files in a recipe.
pub(super) fn checksum_of(files: &[InputFile]) -> Fingerprint {
    Fingerprint::of(files.iter().map(|file| file.checksum))
}

/// Adds what decides how text is read as words.
pub(super) fn with_word_rule(recipe: Recipe, snapshot: &Snapshot) -> Recipe {
    let recipe = if snapshot.settings.profile.folds_variants() {
        recipe.input("the word rules", snapshot.word_rule_edition)
    } else {
        recipe
    };
    recipe.setting("profile", &snapshot.settings.profile).input(
        "the stop words",
        Fingerprint::of(snapshot.stop_words.split(' ')),
    )
}
