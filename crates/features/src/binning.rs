//! Samples the shortlisted rows of a stored table and fits bins to its columns, for the ranker.
//!
//! The sample has as many known as unlabelled rows, so that the range where the rare known rows lie
//! is resolved as finely as the rest.

use medphrase_discretize::{Binning, Bins, Kind, Rule, Values};
use medphrase_store::{Advance, Result};
use rayon::prelude::*;

use crate::column::Column;
use crate::groups::EvidenceGroup;
use crate::table::Table;

/// About this many rows of each label set the edges, at most.
const LARGEST_SAMPLE: u64 = 20_000;
/// With few known rows, the unlabelled are still sampled well enough to see every common tag.
const SMALLEST_SAMPLE: u64 = 1_000;

/// Finds the bins of the columns in the groups of `evidence`, with up to `most_bins` for each
/// number. `advance` is called with the number of rows that were read.
pub fn discretize(
    table: &Table,
    evidence: &[EvidenceGroup],
    most_bins: usize,
    advance: Advance,
) -> Result<Bins> {
    let wanted = table.known().clamp(SMALLEST_SAMPLE, LARGEST_SAMPLE);
    let sample_group = |row_group| {
        let all = table.candidates(row_group)?;
        let candidates = Vec::from_iter(all.iter().filter(|row| row.is_shortlisted()));
        let among = |is_known| {
            if is_known {
                table.known()
            } else {
                table.unlabelled().saturating_sub(table.ruled_out())
            }
        };
        let sampled =
            |&row: &usize| candidates[row].is_sampled(wanted, among(candidates[row].is_known()));
        let rows: Vec<usize> = (0..candidates.len()).filter(sampled).collect();
        advance(all.len() as u64);
        Ok(table.shortlisted_values(row_group)?.select(&rows))
    };
    let samples: Vec<Values> = (0..table.row_groups())
        .into_par_iter()
        .map(sample_group)
        .collect::<Result<_>>()?;
    Ok(fit_bins(table.columns(), evidence, &samples, most_bins))
}

/// Fits bins to some `samples` of those `columns` that are in the groups of `evidence`.
pub(crate) fn fit_bins(
    columns: &[Column],
    evidence: &[EvidenceGroup],
    samples: &[Values],
    most_bins: usize,
) -> Bins {
    let fit = |(column, described): (usize, &Column)| {
        let sample = samples
            .iter()
            .flat_map(|values| values.column(column))
            .collect();
        Some(Binning {
            column,
            rises: described.kind == Kind::Support,
            rule: Rule::fit(&described.kind, sample, most_bins)?,
        })
    };
    let binnings: Vec<Binning> = columns
        .par_iter()
        .enumerate()
        .filter(|(_, column)| {
            evidence
                .iter()
                .any(|group| group.stored_as() == column.group)
        })
        .filter_map(fit)
        .collect();
    Bins::new(binnings)
}
