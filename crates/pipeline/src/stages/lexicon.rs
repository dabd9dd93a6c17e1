//! The `lexicon` stage: reads the known and the excluded terms. Without a file of known terms, the records give them.

use medphrase_ingest::{Annotation, distinct_annotations};
use medphrase_io::inert_cell;
use medphrase_lexicon::{Builder, is_later_part};
use medphrase_results::summaries::LexiconSummary;
use medphrase_work::{DiskUse, Extent, Product, Result, Stage, Unit, counted};

use super::definition::{Definition, checksum_of, with_word_rule};
use crate::job::Job;

const TERMS_OF_RECORDS: [Annotation; 3] = [
    Annotation::Heading,
    Annotation::Chemical,
    Annotation::SupplementaryName,
];

pub(super) const DEFINITION: Definition = Definition {
    code_version: 4,
    format: medphrase_lexicon::FORMAT,
    needs: |snapshot| {
        if snapshot.lexicons.is_empty() {
            &[Stage::Ingest]
        } else {
            &[]
        }
    },
    reads: |recipe, snapshot| {
        let reading = &snapshot.settings.reading;
        with_word_rule(recipe, snapshot)
            .input("the lexicon files", checksum_of(&snapshot.lexicons))
            .input("the excluded files", checksum_of(&snapshot.exclusions))
            .input("the semantic types", checksum_of(&snapshot.semantic_types))
            .input("the UMLS relations", checksum_of(&snapshot.relations))
            .input("the UMLS filters", serde_json::json!(reading.umls))
            .setting("encoding", &reading.encoding)
            .setting("term_column", &reading.column)
    },
    disk: |_| DiskUse::new(Extent::LexiconBytes, 2.5, 1.5),
    steps: |_| &[],
    run,
};

fn run(job: &Job) -> Result<Product> {
    let snapshot = job.products.snapshot;
    let reading = &job.settings().reading;
    let builder = Builder::new(job.rule, job.budget())?;
    let files = snapshot.lexicons.iter().chain(&snapshot.exclusions);
    let advance = job.begin(files.clone().count() as u64 + 1, Unit::Steps);
    for (place, file) in files.enumerate() {
        // The later parts of a UMLS table are read with the first.
        if !is_later_part(&file.path) {
            let found = if place < snapshot.lexicons.len() {
                builder.add_known_file(&file.path, reading)?
            } else {
                builder.add_excluded_file(&file.path, reading)?
            };
            job.observer.note(&format!(
                "{} has {}, from `{:.60}` on",
                file.path.file_name().unwrap_or_default().display(),
                counted(found.terms, "term"),
                inert_cell(&found.first.unwrap_or_default())
            ));
            for (table, lines) in found.bad_lines {
                job.observer.warn(&format!(
                    "passed over {} of {} with the wrong number of fields, so concepts may lack parents or types; was the file cut short?",
                    counted(lines, "line"),
                    table.display()
                ));
            }
        }
        advance(1);
    }
    if snapshot.lexicons.is_empty() {
        let terms = distinct_annotations(&job.corpus()?.blocks(), &TERMS_OF_RECORDS)?;
        builder.add(&Vec::from_iter(
            terms.iter().map(|term| term.as_str().into()),
        ))?;
    }
    Ok(job.product(&LexiconSummary {
        terms: builder.finish(&job.path())?,
        files: snapshot.lexicons.len() as u64,
        keeps_every_term: job.settings().profile.folds_variants(),
    }))
}
