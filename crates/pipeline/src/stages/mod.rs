//! The table of stages. Each file here defines one: what it reads, and which crate it calls.

mod count;
mod definition;
mod discretize;
mod export;
mod features;
mod index;
mod ingest;
mod lexicon;
mod link;
mod rank;
mod select;
mod tag;

use medphrase_work::{Forecast, Manifest, Recipe, Snapshot, Stage, WorkFolder};

pub(crate) use self::definition::{Definition, Step};

pub(crate) fn definition(stage: Stage) -> &'static Definition {
    match stage {
        Stage::Ingest => &ingest::DEFINITION,
        Stage::Lexicon => &lexicon::DEFINITION,
        Stage::Count => &count::DEFINITION,
        Stage::Index => &index::DEFINITION,
        Stage::Select => &select::DEFINITION,
        Stage::Tag => &tag::DEFINITION,
        Stage::Features => &features::DEFINITION,
        Stage::Discretize => &discretize::DEFINITION,
        Stage::Rank => &rank::DEFINITION,
        Stage::Link => &link::DEFINITION,
        Stage::Export => &export::DEFINITION,
    }
}

/// All that a stage reads in one run. It covers the recipes of the earlier stages, and so theirs in turn.
pub(crate) fn recipe(stage: Stage, snapshot: &Snapshot) -> Recipe {
    let definition = definition(stage);
    let add = |own: Recipe, &earlier: &Stage| {
        own.input(
            &format!("the {earlier} stage"),
            recipe(earlier, snapshot).fingerprint(),
        )
    };
    (definition.needs)(snapshot)
        .iter()
        .fold(definition.own_recipe(snapshot), add)
}

/// Whether no remembered run has a stage's result for this snapshot.
pub(crate) fn is_due(
    stage: Stage,
    snapshot: &Snapshot,
    work: &WorkFolder,
    manifest: &Manifest,
) -> bool {
    work.record_of(stage, &recipe(stage, snapshot), manifest.snapshots())
        .is_none()
}

/// What the stages through `until` have yet to write.
pub(crate) fn forecast(
    until: Stage,
    snapshot: &Snapshot,
    work: &WorkFolder,
    manifest: &Manifest,
) -> Forecast {
    let due = Stage::ALL
        .into_iter()
        .filter(|&stage| stage <= until && is_due(stage, snapshot, work, manifest));
    let due = due.map(|stage| (stage, (definition(stage).disk)(snapshot.settings.profile)));
    let has_counts = manifest.snapshots().any(|run| {
        run.stages.contains_key(&Stage::Count) && count::rule_id(run) == count::rule_id(snapshot)
    });
    Forecast::new(work, snapshot, due.collect(), has_counts)
}
