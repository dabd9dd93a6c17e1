use medphrase_ingest::{Annotation, distinct_annotations};
use medphrase_lexicon::{Builder, Summary, read_terms};
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::Unit;
use crate::error::Result;
use crate::observer::{counted, thousands};
use crate::work::Product;

pub(super) fn lexicon(job: &Job) -> Result<Product> {
    let (builder, files) = (Builder::new(job.rule, job.budget())?, &job.products.snapshot.lexicons);
    let advance = job.begin(files.len() as u64 + 1, Unit::Steps);
    for file in files {
        read_terms(&file.path)?
            .par_bridge()
            .try_for_each(|terms| -> Result<()> { Ok(builder.add(&terms?)?) })?;
        advance(1);
    }
    if files.is_empty() {
        let terms =
            distinct_annotations(&job.corpus()?.blocks(), &[Annotation::Heading, Annotation::Chemical])?;
        builder.add(&Vec::from_iter(terms.iter().map(|term| term.as_str().into())))?;
    }
    let summary @ Summary { read, single_words, inadmissible, phrases } = builder.finish(&job.path())?;
    let source = if files.is_empty() {
        "the records' headings and chemicals".into()
    } else {
        counted(files.len() as u64, "file")
    };
    let line = format!(
        "{} read from {source}; dropped {} of one word and {} with punctuation or stop words; {} kept",
        counted(read, "term"),
        thousands(single_words),
        thousands(inadmissible),
        counted(phrases, "phrase"),
    );
    Ok(job.product(line, json!(summary)))
}
