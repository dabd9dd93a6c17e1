//! The `export` stage: the unknown candidates, best first. Rows are dealt into ranges of margins, which spill
//! to disk beyond the budget, and then sorted a range at a time.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use medphrase_store::{IoContext, Spill, replace_folder, varint};
use rayon::prelude::*;
use serde_json::json;

use super::{Job, out};
use crate::error::Result;
use crate::meter::measure;
use crate::observer::{counted, thousands};
use crate::work::{LIST, OUT, Product, StageRecord};
use crate::{Profile, Unit};
use medphrase_features::Description;

const HEADER: &str = "rank\tphrase\tscore\toccurrences\tdocuments\tmargin";
/// The paper reviews what scores as high as the best tenth of the known terms.
const CUT_OFF: f64 = 0.9;
const ROWS_A_RANGE: u64 = 50_000;

pub(super) fn export(job: &Job) -> Result<Product> {
    let (work, rows) = (job.products.work, job.products.table()?.unlabelled());
    let advance = job.begin(rows, Unit::Rows);
    let header = match job.settings().profile {
        Profile::Paper => format!("{HEADER}\n"),
        Profile::Default => format!("{HEADER}\t{}\n", Description::HEADER),
    };
    let suggested = AtomicU64::new(0);
    let (dealt, seconds, peak_memory) = measure(|| deal(job, &suggested, &advance));
    let ((ranges, lines), suggested) = (dealt?, suggested.into_inner());
    let mut summary = format!(
        "{} that the lexicon lacks; the first {} score {CUT_OFF} or more, the suggested cut-off",
        counted(rows, "phrase"),
        thousands(suggested)
    );
    if let skipped @ 1.. = job.products.snapshot.skipped.len() as u64 {
        summary += &format!("; {} skipped", counted(skipped, "input file"));
    }
    let figures = json!({"rows": rows, "cut_off": CUT_OFF, "rows_above_cut_off": suggested});
    let product = Product { summary, figures, ..Product::default() };
    replace_folder(&work.path(OUT), |folder| {
        let (written, more_seconds, more_memory) =
            measure(|| write_list(&header, &lines, ranges, &folder.join(LIST), &work.list_path()));
        let (seconds, peak_memory) = (seconds + more_seconds, peak_memory.max(more_memory));
        let record = StageRecord {
            recipe: Default::default(),
            product: product.clone(),
            seconds,
            peak_memory,
            reused: false,
        };
        written.and_then(|()| out::complete(job, folder, &record))
    })?;
    Ok(Product { list: work.list_stamp(), ..product })
}

/// A number that is lower for a better margin and, among equal margins, for the earlier phrase.
fn sort_key(margin: f32, row: u32) -> u64 {
    let bits = (margin + 0.0).to_bits();
    let rising = if bits >> 31 == 1 { !bits } else { bits | 1 << 31 };
    u64::from(!rising) << 32 | u64::from(row)
}

/// Spills each row's sort key and line, less its rank. Counts the `suggested` rows, and returns how many
/// ranges there are.
fn deal(job: &Job, suggested: &AtomicU64, advance: &(impl Fn(u64) + Sync)) -> Result<(usize, Spill)> {
    let (index, table, ranking) = (job.products.index()?, job.products.table()?, job.products.ranking()?);
    let quantiles = ranking.quantiles()?;
    let step = (quantiles.len() as u64 * ROWS_A_RANGE / table.unlabelled()).max(1) as usize;
    let cuts: Vec<f32> = quantiles.iter().copied().step_by(step).skip(1).collect();
    let lines = Spill::new(cuts.len() + 1, job.budget().share(4))?;
    (0..table.groups()).into_par_iter().try_for_each(|group| -> Result<()> {
        let (mut lines, mut record) = (lines.writer(), Vec::new());
        let (candidates, margins) = (table.candidates(group)?, ranking.margins(group)?);
        let descriptions = table.descriptions(group)?;
        let rows = candidates.iter().zip(margins.iter()).zip(descriptions.split('\n'));
        for ((candidate, &margin), description) in rows.filter(|((candidate, _), _)| !candidate.is_known()) {
            let (phrase, details) = description.split_at(description.find('\t').unwrap_or(description.len()));
            let (tally, score) = (index.row(candidate.row).tally, ranking.score(margin));
            let line = format!(
                "{phrase}\t{score:.4}\t{}\t{}\t{margin:.4}{details}",
                tally.occurrences, tally.documents
            );
            if score >= CUT_OFF {
                suggested.fetch_add(1, Relaxed);
            }
            record.clear();
            varint::put(&mut record, sort_key(margin, candidate.row));
            varint::put_bytes(&mut record, line.as_bytes());
            lines.push(cuts.partition_point(|&cut| cut > margin), &record)?;
        }
        advance(candidates.len() as u64);
        Ok(lines.finish()?)
    })?;
    Ok((cuts.len() + 1, lines))
}

/// Errors name `shown`, the path that the user knows.
fn write_list(
    header: &str,
    lines: &Spill,
    ranges: usize,
    path: &Path,
    shown: &Path,
) -> medphrase_store::Result<()> {
    let mut file = std::io::BufWriter::with_capacity(1 << 20, File::create(path).trying_to("write", shown)?);
    file.write_all(header.as_bytes()).trying_to("write", shown)?;
    let mut rank = 0u64;
    for range in 0..ranges {
        let records = lines.take::<u8>(range)?;
        let mut rest = records.as_slice();
        let next = || (!rest.is_empty()).then(|| (varint::take(&mut rest), varint::take_bytes(&mut rest)));
        let mut sorted: Vec<(u64, &[u8])> = std::iter::from_fn(next).collect();
        sorted.par_sort_unstable_by_key(|&(key, _)| key);
        for (_, line) in sorted {
            rank += 1;
            write!(file, "{rank}\t")
                .and_then(|()| file.write_all(line))
                .and_then(|()| file.write_all(b"\n"))
                .trying_to("write", shown)?;
        }
    }
    file.flush().trying_to("write", shown)
}
