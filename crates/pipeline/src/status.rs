//! Says which stages are up to date, and why the others are not, without running any.

use std::path::Path;

use medphrase_results::summaries::add_figures_of_select;
use medphrase_work::{Result, Stage, StageStatus, WorkFolder, snapshot_of_today, status_of};

use crate::stages::recipe;

/// Each stage, held against the latest command, today's settings file and today's input files.
pub fn status(work: &Path) -> Result<Vec<StageStatus>> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let today = manifest
        .latest()
        .map(|latest| snapshot_of_today(&work, latest, &manifest));
    let mut stages = Stage::ALL.map(|stage| {
        let recipe = today
            .as_ref()
            .map(|today| today.as_ref().map(|today| recipe(stage, today)));
        status_of(stage, recipe, &work, &manifest)
    });
    let select = stages[Stage::Select as usize].figures.clone();
    add_figures_of_select(&mut stages[Stage::Tag as usize].figures, &select);
    Ok(stages.into())
}
