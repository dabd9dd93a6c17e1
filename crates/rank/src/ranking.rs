//! The stored result of the stage: a model for each fold, and an out-of-fold margin for each candidate.

use std::path::Path;

use medphrase_features::Table;
use medphrase_store::{Array, Format, Result, Stored, Writer};

use crate::model::FoldModel;

/// The format of stored rankings.
pub const FORMAT: Format = Format {
    kind: *b"ranking ",
    version: 1,
};

/// The stored quantiles come from about this many unlabelled rows.
const ROWS_FOR_QUANTILES: u64 = 50_000;
const MOST_QUANTILES: usize = 4096;
/// A score has four decimal places.
const SCORE_STEPS: usize = 10_000;

/// The fraction of the `known` margins, which rise, that are below `margin`. It is rounded down to four places.
pub fn fraction_outranked(known: &[f32], margin: f32) -> f64 {
    let outranked = known.partition_point(|&known| known < margin);
    (SCORE_STEPS * outranked / known.len().max(1)) as f64 / SCORE_STEPS as f64
}

/// A number that is lower for a better margin and, among equal margins, for the earlier phrase. Its low half is the row.
pub fn sort_key(margin: f32, row: u32) -> u64 {
    const SIGN: u32 = 1 << 31;
    // Adding zero turns -0 into 0. Flipping the bits of a negative float, or the sign of another, orders them as integers.
    let bits = (margin + 0.0).to_bits();
    let rising = if bits & SIGN != 0 { !bits } else { bits | SIGN };
    u64::from(!rising) << 32 | u64::from(row)
}

#[derive(Clone, Copy)]
pub(crate) struct KnownMargin {
    pub fold: usize,
    pub margin: f32,
}

/// Stores the margins of each row group with the models, and returns those of the known terms.
pub(crate) fn write_ranking(
    table: &Table,
    margins_of: impl Fn(usize) -> Result<Array<f32>>,
    models: &[FoldModel],
    path: &Path,
) -> Result<Vec<KnownMargin>> {
    let writer = Writer::create(path, FORMAT)?;
    let mut known = Vec::new();
    let mut sample = Vec::new();
    for group in 0..table.row_groups() {
        let margins = margins_of(group)?;
        writer.put(&group.to_string(), &margins)?;
        for (candidate, &margin) in table.candidates(group)?.iter().zip(margins.iter()) {
            let fold = candidate.fold();
            if candidate.is_known() {
                known.push(KnownMargin { fold, margin });
            } else if candidate.is_sampled(ROWS_FOR_QUANTILES, table.unlabelled()) {
                sample.push(margin);
            }
        }
    }
    let mut rising = Vec::from_iter(known.iter().map(|known| known.margin));
    rising.sort_unstable_by(f32::total_cmp);
    writer.put("known", &rising)?;
    sample.sort_unstable_by(f32::total_cmp);
    let step = sample.len().div_ceil(MOST_QUANTILES).max(1);
    writer.put(
        "quantiles",
        &Vec::from_iter(sample.into_iter().rev().step_by(step)),
    )?;
    writer.finish(&models)?;
    Ok(known)
}

/// A stored ranking.
pub struct Ranking {
    stored: Stored,
    known: Array<f32>,
}

impl Ranking {
    /// Opens what a [`Ranker`](crate::Ranker) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        Ok(Self {
            known: stored.array("known")?,
            stored,
        })
    }

    /// Parses the model of each fold.
    pub fn models(&self) -> Result<Vec<FoldModel>> {
        self.stored.meta()
    }

    /// The margins of a group of the table's rows.
    pub fn margins(&self, group: usize) -> Result<Array<f32>> {
        self.stored.array(&format!("{group}"))
    }

    /// The margins of the known terms, lowest first.
    pub fn known(&self) -> &[f32] {
        &self.known
    }

    /// Margins that cut the unlabelled rows into about equal parts, highest first.
    pub fn quantiles(&self) -> Result<Array<f32>> {
        self.stored.array("quantiles")
    }

    /// The fraction of the known terms that a margin outranks.
    pub fn score(&self, margin: f32) -> f64 {
        fraction_outranked(&self.known, margin)
    }
}
