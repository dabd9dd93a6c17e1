//! Writes the list: the candidates that are neither known nor judged, best first.
//!
//! The list may be too large to sort in memory. So its rows are first split into buckets by margin, at the quantiles
//! that `rank` stored, and the buckets are then sorted and written one at a time. With cuts at 2.0 and 0.5, the margins
//! `0.7 3.1 -1.2 2.4` go into `[3.1 2.4] [0.7] [-1.2]`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use medphrase_decisions::CurrentDecisions;
use medphrase_features::{Description, Table};
use medphrase_index::Index;
use medphrase_ingest::Corpus;
use medphrase_rank::sort_key;
use medphrase_store::{Advance, Budget, IoContext, Scratch, Spill, varint};
use medphrase_work::Result;
use medphrase_work::names::{LIST, OUT};
use rayon::prelude::*;

use crate::catalogue;
use crate::cut_off::CutOff;
use crate::families::verdicts_by_row;
use crate::products::Products;
use crate::proposals::{self, Proposals};
use crate::queues::write_queues;
use crate::summaries::ExportSummary;

const HEADER: &str = "rank\tphrase\tscore\toccurrences\tdocuments\tmargin";
const ROWS_A_BUCKET: u64 = 50_000;
const WRITE_BUFFER: usize = 1 << 20;

/// What the list is made from.
#[derive(Clone, Copy)]
pub struct ListInputs<'a> {
    /// The results of this run, through `rank`.
    pub products: Products<'a>,
    /// Those of the run that made the list before, if there is one.
    pub previous: Option<Products<'a>>,
    /// This run's records.
    pub corpus: &'a Corpus,
    /// What reviewers have said.
    pub decisions: &'a CurrentDecisions,
    /// The memory that it may use.
    pub budget: Budget<'a>,
    /// Is called with the number of candidates that have been read, for the progress bar.
    pub advance: Advance<'a>,
}

/// Writes the list and its queues into `folder`, and stores its catalogue at `catalogue_path`.
pub fn write_list(
    inputs: ListInputs,
    folder: &Path,
    catalogue_path: &Path,
) -> Result<ExportSummary> {
    let products = inputs.products;
    let index = products.index()?;
    let table = products.table()?;
    let header = if products.snapshot.settings.profile.folds_variants() {
        format!("{HEADER}\t{}\t{}\n", Description::HEADER, proposals::HEADER)
    } else {
        format!("{HEADER}\n")
    };
    let proposals = Proposals::open(products)?;
    let rows = BucketedRows::new(inputs, &index, &table, &proposals)?;
    let array_budget = inputs.budget.divided_by(8);
    let mut order = Scratch::<u32>::zeroed(rows.counts.listed as usize, array_budget)?;
    rows.write(
        &header,
        &mut order,
        &folder.join(LIST),
        &products.work.list_path(),
    )?;
    if let Some(links) = &proposals.links {
        write_queues(links, &order, folder, &products.work.path(OUT))?;
    }

    let places = catalogue::places_of(&order, &index, products, inputs.previous, array_budget)?;
    catalogue::write(
        catalogue_path,
        &order,
        &places,
        rows.counts.suggested,
        &inputs.corpus.blocks(),
        products,
        inputs.budget.divided_by(2),
    )?;
    Ok(ExportSummary {
        rows: rows.counts.listed,
        judged: table.unlabelled() - rows.counts.listed,
        cut_off: rows.cut_off.score,
        good_rows_expected: rows.cut_off.good_rows,
        rows_above_cut_off: rows.counts.suggested,
        files_skipped: products.snapshot.skipped.len() as u64,
    })
}

/// Appends a tab and a number with four decimals. `format!` takes five times as long, which was most of a row's time.
fn push_decimal(line: &mut String, number: f64) {
    const ONE: u64 = 10_000;
    let scaled = (number.abs() * ONE as f64).round_ties_even() as u64;
    let sign = if number.is_sign_negative() {
        "\t-"
    } else {
        "\t"
    };
    let mut whole = itoa::Buffer::new();
    let mut decimals = itoa::Buffer::new();
    // The 1 in front keeps the zeros that follow it.
    line.extend([
        sign,
        whole.format(scaled / ONE),
        ".",
        &decimals.format(ONE + scaled % ONE)[1..],
    ]);
}

#[derive(Clone, Copy, Default)]
struct RowCounts {
    listed: u64,
    /// How many reach the cut-off.
    suggested: u64,
}

impl RowCounts {
    fn plus(self, other: Self) -> Self {
        Self {
            listed: self.listed + other.listed,
            suggested: self.suggested + other.suggested,
        }
    }
}

/// The list's rows, in memory or on disk, split into ranges of margin so that each range can be sorted in memory.
struct BucketedRows {
    /// Each row's sort key, and its line without the rank.
    lines: Spill,
    buckets: usize,
    counts: RowCounts,
    cut_off: CutOff,
}

impl BucketedRows {
    fn new(
        inputs: ListInputs,
        index: &Index,
        table: &Table,
        proposals: &Proposals,
    ) -> Result<Self> {
        let has_proposals = inputs.products.snapshot.settings.profile.folds_variants();
        let ranking = inputs.products.ranking()?;
        let verdicts = verdicts_by_row(index, inputs.products.snapshot, inputs.decisions);
        let cut_off = if inputs
            .products
            .snapshot
            .settings
            .profile
            .estimates_cut_off()
        {
            CutOff::estimate(table, &ranking, &verdicts)?
        } else {
            CutOff::OF_PAPER
        };
        let quantiles = ranking.quantiles()?;
        let step = (quantiles.len() as u64 * ROWS_A_BUCKET / table.unlabelled()).max(1) as usize;
        let cuts: Vec<f32> = quantiles.iter().copied().step_by(step).skip(1).collect();
        let lines = Spill::new(cuts.len() + 1, inputs.budget.divided_by(4))?;
        let add_group = |group| -> Result<RowCounts> {
            let mut lines = lines.writer();
            let mut line = String::new();
            let mut record = Vec::new();
            let mut counts = RowCounts::default();
            let candidates = table.candidates(group)?;
            let margins = ranking.margins(group)?;
            let descriptions = table.descriptions(group)?;
            for ((candidate, &margin), description) in candidates
                .iter()
                .zip(margins.iter())
                .zip(descriptions.iter())
            {
                if candidate.is_known() || verdicts.contains_key(&candidate.row) {
                    continue;
                }
                let (phrase, details) =
                    description.split_at(description.find('\t').unwrap_or(description.len()));
                let tally = index.row(candidate.row).tally;
                let score = ranking.score(margin);
                line.clear();
                line.push_str(phrase);
                push_decimal(&mut line, score);
                for count in [tally.occurrences, tally.documents] {
                    line.extend(["\t", itoa::Buffer::new().format(count)]);
                }
                push_decimal(&mut line, margin.into());
                line.push_str(details);
                if has_proposals {
                    line.extend(["\t", &proposals.cells(candidate.row, index)?]);
                }
                counts.listed += 1;
                counts.suggested += u64::from(score >= cut_off.score);
                record.clear();
                varint::put(&mut record, sort_key(margin, candidate.row));
                varint::put_bytes(&mut record, line.as_bytes());
                lines.push(cuts.partition_point(|&cut| cut > margin), &record)?;
            }
            (inputs.advance)(candidates.len() as u64);
            lines.finish()?;
            Ok(counts)
        };
        let counts = (0..table.row_groups())
            .into_par_iter()
            .map(add_group)
            .try_reduce(RowCounts::default, |one, other| Ok(one.plus(other)))?;
        Ok(Self {
            lines,
            buckets: cuts.len() + 1,
            counts,
            cut_off,
        })
    }

    /// Writes the list, and fills `order` with its rows. Errors name `shown`, the path that the user knows.
    fn write(&self, header: &str, order: &mut [u32], path: &Path, shown: &Path) -> Result<()> {
        let mut file =
            BufWriter::with_capacity(WRITE_BUFFER, File::create(path).trying_to("write", shown)?);
        file.write_all(header.as_bytes())
            .trying_to("write", shown)?;
        let mut places = (1u64..).zip(order);
        for bucket in 0..self.buckets {
            let records = self.lines.take::<u8>(bucket)?;
            let mut rest = records.as_slice();
            let next = || {
                (!rest.is_empty()).then(|| (varint::take(&mut rest), varint::take_bytes(&mut rest)))
            };
            let mut sorted: Vec<(u64, &[u8])> = std::iter::from_fn(next).collect();
            sorted.par_sort_unstable_by_key(|&(key, _)| key);
            for ((key, line), (rank, row)) in sorted.into_iter().zip(&mut places) {
                *row = key as u32;
                file.write_all(itoa::Buffer::new().format(rank).as_bytes())
                    .and_then(|()| file.write_all(b"\t"))
                    .and_then(|()| file.write_all(line))
                    .and_then(|()| file.write_all(b"\n"))
                    .trying_to("write", shown)?;
            }
        }
        Ok(file.flush().trying_to("write", shown)?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn decimals_are_those_of_the_standard_library() {
        let margins = (-40_000..40_000).map(|step| f64::from(step as f32 / 4096.0));
        let scores = (0..=10_000).map(|step| f64::from(step) / 10_000.0);
        for number in margins.chain(scores).chain([-0.0, -1e-9]) {
            let mut line = String::new();
            super::push_decimal(&mut line, number);
            assert_eq!(line, format!("\t{number:.4}"));
        }
    }
}
