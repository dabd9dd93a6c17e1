//! The `rank` stage: trains on the known terms and the decisions, and scores every candidate.

use medphrase_features::{FOLDS, RowGroups};
use medphrase_learn::Learner;
use medphrase_learn::binned::Training;
use medphrase_rank::{RANKING_TOLERANCE, RankInputs, Ranker};
use medphrase_results::verdicts_by_row;
use medphrase_work::{DiskUse, Product, Result, Settings, Stage};

use super::definition::{Definition, Step};
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 4,
    format: medphrase_rank::FORMAT,
    needs: |_| &[Stage::Discretize],
    reads: |recipe, snapshot| {
        let settings = &snapshot.settings;
        recipe
            .input("the decisions", snapshot.judged.fingerprint)
            .setting("ranker", &settings.ranker)
            .setting("positive_weight", &settings.positive_weight)
            .number("penalty", settings.penalty)
            .setting("trees", &settings.trees)
            .setting("epochs", &settings.epochs)
    },
    disk: |_| DiskUse::NONE,
    steps: |_| STEPS,
    run,
};

const STEPS: &[Step] = &[
    Step {
        name: "train",
        most_shares: FOLDS,
        run: |job, share| with_ranker(job, |ranker| ranker.train(share)),
    },
    Step::shared("score", |job, share| {
        with_ranker(job, |ranker| ranker.score(share))
    }),
];

fn training(settings: &Settings) -> Training {
    let mut learner = Learner::new(settings.ranker).with_penalty(settings.penalty);
    learner.positive_weight = settings.positive_weight;
    learner.tolerance = RANKING_TOLERANCE;
    Training {
        learner,
        trees: settings.trees,
        epochs: settings.epochs,
        seed: settings.seed,
    }
}

fn with_ranker<T>(
    job: &Job,
    work_on: impl FnOnce(Ranker) -> medphrase_store::Result<T>,
) -> Result<T> {
    let index = job.products.index()?;
    Ok(work_on(Ranker {
        inputs: RankInputs {
            table: &job.products.table()?,
            row_groups: RowGroups::of(index.rows()),
            bins: &job.products.bins()?,
            verdicts: &verdicts_by_row(&index, job.products.snapshot, job.decisions),
            listed_excluded: &job.products.selection()?.listed_excluded,
        },
        training: training(job.settings()),
        path: &job.path(),
        begin: &|workload| job.announce(workload),
        advance: &|amount| job.observer.advanced(amount),
    })?)
}

fn run(job: &Job) -> Result<Product> {
    let (summary, unconverged) = with_ranker(job, |ranker| ranker.finish())?;
    for fold in unconverged {
        job.observer.warn(&format!(
            "the model of fold {} did not converge; a larger penalty would help",
            fold + 1
        ));
    }
    Ok(job.product(&summary))
}
