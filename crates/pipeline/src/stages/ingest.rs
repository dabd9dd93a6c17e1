use std::cmp::Reverse;

use medphrase_text::extension_of;
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::Unit;
use crate::cluster::Share;
use crate::error::{Error, Result};
use crate::observer::{counted, thousands};
use crate::sources::Source;
use crate::work::{Product, segment_name};

pub(super) fn ingest(job: &Job) -> Result<Product> {
    let (inputs, unread) = (job.products.snapshot.distinct_inputs(), unread(job, Share::WHOLE));
    parse(job, &unread, Err)?;

    let corpus = job.corpus()?;
    let read: u64 = corpus.members().iter().map(|member| u64::from(member.segment.records())).sum();
    let (live, left_out) = (corpus.records(), corpus.left_out());
    let superseded = read - live - left_out;
    if live == 0 && left_out > 0 {
        return Err(Error::AllLeftOut(left_out));
    }
    if superseded > 0 {
        warn_of_bare_titles(job, &inputs[1..])?;
    }
    let mut summary = format!("{} from {}", counted(live, "record"), counted(inputs.len() as u64, "file"));
    if superseded > 0 {
        summary += &format!(", and {} revised or deleted", thousands(superseded));
    }
    if left_out > 0 {
        summary += &format!("; {} left out for their year or as retracted", thousands(left_out));
    }
    Ok(Product {
        files: inputs.iter().map(|input| segment_name(input.checksum)).collect(),
        summary,
        figures: json!({"files": inputs.len(), "files_parsed": unread.len(), "records": live, "superseded": superseded, "left_out": left_out}),
        list: None,
    })
}

/// A bad file that may be skipped is left for the run that follows, which keeps the record of it.
pub(super) fn share(job: &Job, share: Share) -> Result<()> {
    parse(job, &unread(job, share), |fault| if job.settings().skip_bad_files { Ok(()) } else { Err(fault) })
}

/// The inputs without a segment. The largest come first, so that none is left to run alone at the end.
fn unread<'a>(job: &Job<'a>, share: Share) -> Vec<&'a Source> {
    let inputs = job.products.snapshot.distinct_inputs().into_iter().enumerate();
    let mut unread = Vec::from_iter(inputs.filter(|&(place, _)| share.has(place)).map(|(_, input)| input));
    unread.retain(|input| !job.products.work.path(&segment_name(input.checksum)).exists());
    unread.sort_by_key(|input| Reverse(input.stamp.bytes));
    unread
}

fn parse(job: &Job, inputs: &[&Source], on_bad_input: impl Fn(Error) -> Result<()> + Sync) -> Result<()> {
    let advance = job.begin(inputs.iter().map(|input| input.stamp.bytes).sum(), Unit::Bytes);
    let threads = job.settings().threads;
    let helpers = if threads == 1 { 0 } else { (threads / inputs.len().max(1)).clamp(1, 4) };
    inputs.iter().par_bridge().try_for_each(|input| {
        let segment = job.products.work.path(&segment_name(input.checksum));
        match medphrase_ingest::ingest(&input.path, &segment, input.checksum, helpers, &advance) {
            Ok(_) => Ok(()),
            Err(medphrase_ingest::Error::Store(ours)) => Err(ours.into()),
            Err(cause) => on_bad_input(Error::BadInput { path: input.path.clone(), cause: cause.into() }),
        }
    })
}

/// PubMed's CSV has no abstracts, and would take the place of fuller records unnoticed.
fn warn_of_bare_titles(job: &Job, inputs: &[&Source]) -> Result<()> {
    for input in inputs.iter().filter(|input| extension_of(&input.path) != "xml") {
        let segment = job.products.segment(input.checksum)?;
        if segment.records() > 0 && segment.record_infos(0)?.iter().all(|record| record.body().is_empty()) {
            let name = input.path.display();
            job.observer.warn(&format!(
                "{name} has no abstracts, yet replaces any earlier record with the same PMID; give it first"
            ));
        }
    }
    Ok(())
}
