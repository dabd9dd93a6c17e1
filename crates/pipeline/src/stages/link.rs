//! The `link` stage: says of the list's first rows what is new, what is a synonym, and where each belongs.

use medphrase_link::{LinkInputs, Linking, link_nothing, with_linking};
use medphrase_results::judgements_by_row;
use medphrase_results::summaries::LinkSummary;
use medphrase_work::{DiskUse, Extent, Product, Result, Stage};

use super::definition::{Definition, Step};
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 1,
    format: medphrase_link::FORMAT,
    needs: |_| &[Stage::Rank],
    reads: |recipe, snapshot| {
        let recipe = recipe.input(
            "the chosen concepts and parents",
            snapshot.judged.placements,
        );
        match snapshot.settings.link_rows {
            u64::MAX => recipe.setting("link_rows", &"all"),
            rows => recipe.setting("link_rows", &rows),
        }
    },
    disk: |_| DiskUse::new(Extent::Words, 0.0, 3.0),
    steps: |settings| if settings.link_rows == 0 { &[] } else { STEPS },
    run,
};

/// Each job that places rows first indexes the whole lexicon, so more of them would mostly repeat that.
const MOST_PLACING: usize = 8;

const STEPS: &[Step] = &[
    Step::shared("scan", |job, share| {
        link_with(job, |linking| linking.scan(share))
    }),
    Step::single("train", |job, _| link_with(job, |linking| linking.train())),
    Step {
        name: "place",
        most_shares: MOST_PLACING,
        run: |job, share| link_with(job, |linking| linking.place(share)),
    },
];

fn link_with<T>(
    job: &Job,
    work_on: impl FnOnce(&Linking) -> medphrase_store::Result<T>,
) -> Result<T> {
    let products = job.products;
    let concepts = products.lexicon()?.concepts()?;
    job.with_scan(|scan| {
        let inputs = LinkInputs {
            scan,
            records: job.corpus()?.records(),
            concepts: &concepts,
            table: &products.table()?,
            ranking: &products.ranking()?,
            judgements: &judgements_by_row(scan.index, &concepts, products.snapshot, job.decisions),
            rows: job.settings().link_rows,
            budget: job.budget(),
        };
        Ok(with_linking(
            inputs,
            &job.path(),
            &|workload| job.announce(workload),
            work_on,
        )?)
    })
}

fn run(job: &Job) -> Result<Product> {
    let summary = match job.settings().link_rows {
        0 => link_nothing(&job.path())?,
        _ => link_with(job, |linking| linking.finish())?,
    };
    Ok(job.product(&LinkSummary(summary)))
}
