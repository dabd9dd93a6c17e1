//! The `ingest` stage: parses each input that has no segment yet.

use std::cmp::Reverse;

use medphrase_results::summaries::{IngestSummary, Summary};
use medphrase_store::Share;
use medphrase_work::names::segment_name;
use medphrase_work::{
    DiskUse, Error, Extent, InputFile, Product, Result, Unit, counted, note_reparsing,
    warn_of_records,
};
use rayon::prelude::*;

use super::definition::{Definition, Step, checksum_of};
use crate::job::Job;

/// More threads than this cannot keep busy on one file.
const MOST_HELPERS: usize = 4;

pub(super) const DEFINITION: Definition = Definition {
    // It is also in the names of the segments, which outlast a recipe.
    code_version: medphrase_ingest::READER_VERSION,
    format: medphrase_ingest::FORMAT,
    needs: |_| &[],
    reads: |recipe, snapshot| {
        let scope = &snapshot.settings.scope;
        recipe
            .input("the input files", checksum_of(&snapshot.inputs))
            .setting("encoding", &snapshot.settings.reading.encoding)
            .setting("drop_duplicates", &scope.drop_duplicates)
            .setting("skip_retracted", &scope.skip_retracted)
            .setting("from_year", &scope.from_year)
            .setting("to_year", &scope.to_year)
    },
    disk: |_| DiskUse::new(Extent::UnreadWords, 2.8, 0.0),
    steps: |_| const { &[Step::shared("", parse_share)] },
    run,
};

fn run(job: &Job) -> Result<Product> {
    let inputs = job.products.snapshot.distinct_inputs();
    let unread = unread(job, Share::WHOLE);
    if let Some(previous) = job.previous {
        note_reparsing(&unread, previous.snapshot, job.observer);
    }
    parse(job, &unread, false)?;

    let summary = IngestSummary::of(
        job.corpus()?,
        unread.len(),
        job.settings().scope.drop_duplicates,
    )?;
    if summary.records == 0 && summary.left_out > 0 {
        return Err(Error::AllLeftOut(summary.left_out));
    }
    let paths = Vec::from_iter(inputs.iter().map(|input| input.path.as_path()));
    warn_of_records(&paths, job.corpus()?, summary.superseded > 0, job.observer)?;
    if summary.duplicates > 0 && !summary.duplicates_dropped {
        job.observer.warn(&format!(
            "the text of {} is repeated by another record, which inflates the counts of its phrases; \
             --drop-duplicates counts each text once",
            counted(summary.duplicates, "record")
        ));
    }
    let segments = inputs.iter().map(|input| segment_name(input.segment()));
    Ok(summary.product(segments.collect()))
}

/// A bad file that may be skipped is left for the run that follows, which keeps the record of it.
fn parse_share(job: &Job, share: Share) -> Result<()> {
    parse(job, &unread(job, share), job.settings().skip_bad_files)
}

/// The inputs without a segment. The largest come first, so that none is left to run alone at the end.
fn unread<'a>(job: &Job<'a>, share: Share) -> Vec<&'a InputFile> {
    let is_parsed = |input: &InputFile| {
        job.products
            .work
            .path(&segment_name(input.segment()))
            .exists()
    };
    let inputs = job
        .products
        .snapshot
        .distinct_inputs()
        .into_iter()
        .enumerate();
    let unread = inputs.filter(|&(place, input)| share.has(place) && !is_parsed(input));
    let mut unread = Vec::from_iter(unread.map(|(_, input)| input));
    unread.sort_by_key(|input| Reverse(input.stamp.bytes));
    unread
}

fn parse(job: &Job, inputs: &[&InputFile], passes_over_bad_files: bool) -> Result<()> {
    let advance = job.begin(
        inputs.iter().map(|input| input.stamp.bytes).sum(),
        Unit::Bytes,
    );
    let helpers = match job.settings().threads {
        1 => 0,
        threads => (threads / inputs.len().max(1)).clamp(1, MOST_HELPERS),
    };
    inputs.iter().par_bridge().try_for_each(|input| {
        let file = input.text_file(job.settings());
        let segment = job.products.work.path(&segment_name(input.segment()));
        match medphrase_ingest::ingest(file, &segment, input.segment(), helpers, &advance) {
            Err(medphrase_ingest::Error::Store(ours)) => Err(ours.into()),
            Err(cause) if !passes_over_bad_files => Err(Error::BadInput {
                path: input.path.clone(),
                cause: cause.into(),
            }),
            _ => Ok(()),
        }
    })
}
