//! The `features` and `discretize` stages.

use medphrase_features::{Bins, Scan, Table, paper_features};
use serde_json::json;

use super::{Job, tag};
use crate::Unit;
use crate::error::Result;
use crate::observer::counted;
use crate::ranking::layout;
use crate::work::Product;

pub(super) fn features(job: &Job) -> Result<Product> {
    let (blocks, index, selection) =
        (job.corpus()?.blocks(), job.products.index()?, job.products.selection()?);
    let tags = tag::tag_files(job, &blocks, &selection)?;
    let advance = job.begin(blocks.iter().map(|block| u64::from(block.summary.tokens)).sum(), Unit::Tokens);
    let scan =
        Scan { blocks: &blocks, rule: job.rule, index: &index, seed: job.settings().seed, advance: &advance };
    paper_features(scan, &selection, &tags, job.budget(), &job.path())?;
    let columns = Table::open(&job.path())?.columns().len() as u64;
    Ok(job.product(format!("{} of evidence", counted(columns, "column")), json!({"columns": columns})))
}

pub(super) fn discretize(job: &Job) -> Result<Product> {
    let table = job.products.table()?;
    let advance = job.begin(table.known() + table.unlabelled(), Unit::Rows);
    medphrase_features::discretize(&table, job.settings().bins, &job.path(), &advance)?;
    let features = layout(&Bins::open(&job.path())?).features() as u64;
    Ok(job.product(counted(features, "binary feature"), json!({"binary_features": features})))
}
