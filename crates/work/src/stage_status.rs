//! Whether the result that a work folder has for a stage is up to date, and if not, why.

use serde::Serialize;
use serde_json::Value;

use crate::error::Error;
use crate::folder::WorkFolder;
use crate::folder::names::belongs_to;
use crate::manifest::{Manifest, StageRecord};
use crate::recipe::Recipe;
use crate::stage::Stage;

/// Whether a stage's result is up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// The latest command, given again, would not run it.
    Done,
    /// It has a result, but what it reads has changed.
    Stale,
    /// It has no result.
    Pending,
}

/// One stage of a work folder.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct StageStatus {
    /// The stage.
    pub stage: Stage,
    /// Whether it is up to date.
    pub state: State,
    /// Why it is stale.
    pub reason: Option<String>,
    /// How long it took when it last ran.
    pub seconds: Option<f64>,
    /// The most anonymous memory that the process held meanwhile, in bytes.
    pub peak_memory: Option<u64>,
    /// The size of its files.
    pub bytes: u64,
    /// What it made, in one line.
    pub summary: Option<String>,
    /// The same as figures.
    pub figures: Value,
}

/// `today` is the recipe that the latest command would follow now, or why it would fail.
pub fn status_of(
    stage: Stage,
    today: Option<Result<Recipe, &Error>>,
    work: &WorkFolder,
    manifest: &Manifest,
) -> StageStatus {
    let described = |state, reason, record: Option<&StageRecord>| StageStatus {
        stage,
        state,
        reason,
        seconds: record.map(|record| record.seconds),
        peak_memory: record.and_then(|record| record.peak_memory),
        bytes: record.map_or(0, |record| bytes_of(stage, record, work)),
        summary: record.map(|record| record.product.summary.clone()),
        figures: record
            .map(|record| record.product.figures.clone())
            .unwrap_or_default(),
    };
    let last = manifest.snapshots().find_map(|run| run.stages.get(&stage));
    let Some((today, last)) = today.zip(last) else {
        return described(State::Pending, None, None);
    };
    let stale = |reason: String| described(State::Stale, Some(reason), Some(last));
    let recipe = match today {
        Ok(recipe) => recipe,
        Err(error) => return stale(error.to_string()),
    };
    match work.record_of(stage, &recipe, manifest.snapshots()) {
        Some(current) => described(State::Done, None, Some(current)),
        None if recipe == last.recipe => stale("its files were removed or changed".into()),
        None => {
            let changes = recipe.changes_since(&last.recipe);
            stale(Vec::from_iter(changes.iter().map(ToString::to_string)).join("; "))
        }
    }
}

/// The size of a stage's own files, without those of other stages that it keeps alive.
fn bytes_of(stage: Stage, record: &StageRecord, work: &WorkFolder) -> u64 {
    let own = record
        .product
        .files
        .iter()
        .filter(|name| belongs_to(stage, name));
    let sizes = own.filter_map(|name| Some(work.path(name).metadata().ok()?.len()));
    sizes.sum::<u64>() + record.product.list.map_or(0, |list| list.bytes)
}
