use medphrase_ingest::{Annotation, distinct_annotations};
use medphrase_lexicon::{Builder, Reading, Summary, UmlsFilter, read_terms};
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::Unit;
use crate::error::Result;
use crate::observer::{counted, thousands};
use crate::work::Product;

pub(super) fn lexicon(job: &Job) -> Result<Product> {
    let (builder, snapshot) = (Builder::new(job.rule, job.budget())?, job.products.snapshot);
    let (files, reading) = (&snapshot.lexicons, &job.settings().reading);
    let advance = job.begin((files.len() + snapshot.exclusions.len()) as u64 + 1, Unit::Steps);
    // The filters choose a branch to learn from. All the rest of the vocabulary is what people exclude.
    let umls = UmlsFilter { languages: reading.umls.languages.clone(), ..UmlsFilter::default() };
    let whole = Reading { umls, ..reading.clone() };
    for (files, reading, are_excluded) in [(files, reading, false), (&snapshot.exclusions, &whole, true)] {
        for file in files {
            read_terms(&file.path, reading)?.par_bridge().try_for_each(|terms| -> Result<()> {
                let mut terms = terms?;
                terms.iter_mut().for_each(|term| term.is_excluded |= are_excluded);
                Ok(builder.add(&terms)?)
            })?;
            advance(1);
        }
    }
    if files.is_empty() {
        let terms =
            distinct_annotations(&job.corpus()?.blocks(), &[Annotation::Heading, Annotation::Chemical])?;
        builder.add(&Vec::from_iter(terms.iter().map(|term| term.as_str().into())))?;
    }
    let summary @ Summary { read, single_words, inadmissible, phrases, excluded } =
        builder.finish(&job.path())?;
    let source = if files.is_empty() {
        "the records' headings and chemicals".into()
    } else {
        counted(files.len() as u64, "file")
    };
    let mut line = format!(
        "{} read from {source}; dropped {} of one word and {} with punctuation or stop words; {} kept",
        counted(read, "term"),
        thousands(single_words),
        thousands(inadmissible),
        counted(phrases, "phrase"),
    );
    if excluded > 0 {
        line += &format!("; {} excluded", counted(excluded, "term"));
    }
    Ok(job.product(line, json!(summary)))
}
