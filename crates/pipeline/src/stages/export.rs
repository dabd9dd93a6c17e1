//! The `export` stage: writes the list and the report, and swaps them in as `out/` all at once.

use medphrase_report::{ReportInputs, write_beside_list};
use medphrase_results::summaries::SelectSummary;
use medphrase_results::{CATALOGUE_FORMAT, ListInputs, write_list};
use medphrase_store::{Fingerprint, replace_folder};
use medphrase_work::names::OUT;
use medphrase_work::{DiskUse, Extent, Meter, Product, Profile, Result, Stage, Unit};

use super::definition::Definition;
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 6,
    format: CATALOGUE_FORMAT,
    needs: |_| &[Stage::Link],
    reads: |recipe, snapshot| {
        let reasons = snapshot.skipped.iter().map(|skipped| &skipped.reason);
        recipe.input("the skipped files", Fingerprint::of(reasons))
    },
    disk: |profile| match profile {
        Profile::Default => DiskUse::new(Extent::Words, 3.1, 1.0),
        Profile::Paper => DiskUse::new(Extent::Words, 0.4, 0.4),
    },
    steps: |_| &[],
    run,
};

fn run(job: &Job) -> Result<Product> {
    let work = job.products.work;
    let meter = Meter::start();
    let candidates = job.products.summary::<SelectSummary>()?.candidates;
    let inputs = ListInputs {
        products: job.products,
        previous: job.previous,
        corpus: job.corpus()?,
        decisions: job.decisions,
        budget: job.budget(),
        advance: &job.begin(candidates, Unit::Rows),
    };
    let mut product = Product::default();
    replace_folder(&work.path(OUT), |folder| {
        let export = write_list(inputs, folder, &job.path())?;
        product = job.product(&export);
        let report = ReportInputs {
            products: job.products,
            export: &export,
            corpus: inputs.corpus,
            usage: meter.read(),
            decisions: job.decisions,
        };
        write_beside_list(report, folder, job.observer)
    })?;
    Ok(Product {
        list: work.list_stamp(),
        ..product
    })
}
