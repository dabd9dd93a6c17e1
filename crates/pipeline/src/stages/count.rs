//! The `count` stage: brings the sorted runs of n-gram counts up to date with the corpus.

use medphrase_ngram::{Counts, SortedRun, Step as Phase};
use medphrase_results::summaries::{CountSummary, Summary};
use medphrase_store::{Fingerprint, Share};
use medphrase_work::names::segment_name;
use medphrase_work::{DiskUse, Extent, Product, Profile, Result, Snapshot, Stage, Unit};

use super::definition::{Definition, Step, with_word_rule};
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 2,
    // A later format that adds up with this one is no reason to count again.
    format: medphrase_ngram::OLDEST_FORMAT,
    needs: |_| &[Stage::Ingest],
    reads: |recipe, snapshot| {
        with_word_rule(recipe, snapshot).setting("max_words", &snapshot.settings.max_words)
    },
    disk: |profile| match profile {
        Profile::Default => DiskUse::new(Extent::UncountedWords, 3.5, 4.3),
        Profile::Paper => DiskUse::new(Extent::UncountedWords, 1.4, 1.4),
    },
    steps: |_| const { &[Step::shared("", count_share)] },
    run,
};

/// Stands for all that decides the counts of a record. Sorted runs with the same id add up, whatever their corpus was.
pub(super) fn rule_id(snapshot: &Snapshot) -> Fingerprint {
    DEFINITION.own_recipe(snapshot).fingerprint()
}

fn run(job: &Job) -> Result<Product> {
    let edition = job.products.snapshot.word_rule_edition;
    let is_outdated = job
        .previous
        .is_some_and(|previous| previous.snapshot.word_rule_edition != edition);
    if is_outdated && job.settings().profile.folds_variants() {
        job.observer.note(
            "counting all the text again, since this version of MedPhrase has new word rules",
        );
    }
    let updated = with_counts(job, |counts| counts.update())?;
    let files = updated
        .runs
        .iter()
        .map(|run| job.name_of(run.path()))
        .chain(updated.departed.into_iter().map(segment_name));
    let summary = CountSummary {
        words: updated.runs.iter().map(SortedRun::words).sum::<i64>() as u64,
        runs: updated.runs.len() as u64,
        runs_before_merging: updated.runs_before_merging as u64,
        tokens_counted: updated.tokens_counted,
    };
    Ok(summary.product(files.collect()))
}

fn count_share(job: &Job, share: Share) -> Result<()> {
    let part = job.products.corpus()?.part(|place| share.has(place));
    with_counts(job, |counts| counts.count_part(&part))
}

fn with_counts<T>(
    job: &Job,
    work_on: impl FnOnce(Counts) -> medphrase_store::Result<T>,
) -> Result<T> {
    let work = job.products.work;
    Ok(work_on(Counts {
        corpus: job.corpus()?,
        rule: job.rule,
        max_words: job.settings().max_words,
        rule_id: rule_id(job.products.snapshot),
        folder: &work.path(Stage::Count.name()),
        segment_path: &|id| work.path(&segment_name(id)),
        budget: job.budget(),
        threads: job.settings().threads,
        begin: &|step| match step {
            Phase::Counting { tokens } => {
                job.observer.started(job.stage.name(), tokens, Unit::Tokens)
            }
            Phase::Merging { bytes } => job.observer.started(job.stage.name(), bytes, Unit::Bytes),
        },
        advance: &|amount| job.observer.advanced(amount),
    })?)
}
