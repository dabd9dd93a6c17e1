//! The `discretize` stage: finds the edges of the bins of each column of evidence.

use medphrase_discretize::BINS_FORMAT;
use medphrase_features::discretize;
use medphrase_results::summaries::DiscretizeSummary;
use medphrase_work::{DiskUse, Product, Result, Stage, Unit};

use super::definition::Definition;
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 2,
    format: BINS_FORMAT,
    needs: |_| &[Stage::Features],
    reads: |recipe, snapshot| {
        recipe
            .setting("evidence", &snapshot.settings.evidence)
            .setting("bins", &snapshot.settings.bins)
    },
    disk: |_| DiskUse::NONE,
    steps: |_| &[],
    run,
};

fn run(job: &Job) -> Result<Product> {
    let table = job.products.table()?;
    let advance = job.begin(table.known() + table.unlabelled(), Unit::Rows);
    let bins = discretize(
        &table,
        &job.settings().evidence,
        job.settings().bins,
        &advance,
    )?;
    bins.write(&job.path())?;
    Ok(job.product(&DiscretizeSummary {
        binary_features: medphrase_rank::layout(&bins).features() as u64,
    }))
}
