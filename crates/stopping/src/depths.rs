//! Finds how deep each judged row lies.
//!
//! A run leaves the judged rows out of its list, so they have no rank, and the ranks of the others skip them. But it
//! gives every candidate a margin. A row's depth is one more than the number of rows with a better margin, listed or
//! judged. Until a run has taken judged rows out, that is its rank.

use medphrase_features::{ROW_GROUP_SIZE, Table};
use medphrase_rank::{Ranking, sort_key};
use medphrase_work::Result;
use rayon::prelude::*;

use crate::judged::Judged;

/// Keys are first told apart by this many of their leading bits.
const PREFIX_BITS: u32 = 18;

/// The sort keys of the judged rows, in order.
struct JudgedKeys {
    keys: Vec<u64>,
    /// For each prefix, where its keys start. Most rows share theirs with no judged row, and so need no search.
    starts: Vec<u32>,
}

fn prefix(key: u64) -> usize {
    (key >> (u64::BITS - PREFIX_BITS)) as usize
}

impl JudgedKeys {
    fn new(keys: Vec<u64>) -> Self {
        let mut starts = vec![0; (1 << PREFIX_BITS) + 1];
        keys.iter().for_each(|&key| starts[prefix(key) + 1] += 1);
        for prefix in 1..starts.len() {
            starts[prefix] += starts[prefix - 1];
        }
        Self { keys, starts }
    }

    /// How many judged rows come before the row with this key, or `None` if it is judged itself.
    #[inline]
    fn ahead_of(&self, key: u64) -> Option<usize> {
        let start = self.starts[prefix(key)] as usize;
        let end = self.starts[prefix(key) + 1] as usize;
        Some(start + self.keys[start..end].binary_search(&key).err()?)
    }
}

/// Places some rows of the index, each given with whether it was accepted. Returns those that are candidates, as the
/// ones that have left the list and the ones that `is_listed` still, and the length of the list with all of them in it.
///
/// A judged row counts even if it has since become a known term. Otherwise feeding the accepted terms back into the
/// lexicon would leave only the rejections.
pub(crate) fn place(
    table: &Table,
    ranking: &Ranking,
    mut rows: Vec<(u32, bool)>,
    is_listed: impl Fn(u32) -> bool,
) -> Result<([Vec<Judged>; 2], u64)> {
    rows.sort_unstable();
    rows.dedup_by_key(|&mut (row, _)| row);
    let mut keyed = Vec::new();
    for same in rows.chunk_by(|a, b| a.0 / ROW_GROUP_SIZE == b.0 / ROW_GROUP_SIZE) {
        let group = (same[0].0 / ROW_GROUP_SIZE) as usize;
        let candidates = table.candidates(group)?;
        let margins = ranking.margins(group)?;
        for &(row, is_accepted) in same {
            if let Ok(position) = candidates.binary_search_by_key(&row, |candidate| candidate.row) {
                keyed.push((sort_key(margins[position], row), is_accepted));
            }
        }
    }
    if keyed.is_empty() {
        return Ok((Default::default(), table.unlabelled()));
    }
    keyed.sort_unstable();
    let keys = JudgedKeys::new(keyed.iter().map(|&(key, _)| key).collect());
    let gaps = rows_in_gaps(table, ranking, &keys)?;
    let mut depth = 0;
    let mut judged = [Vec::new(), Vec::new()];
    for (&(key, is_accepted), gap) in keyed.iter().zip(&gaps) {
        depth += gap + 1;
        // The low half of a sort key is the row.
        judged[usize::from(is_listed(key as u32))].push(Judged { depth, is_accepted });
    }
    let length = gaps.iter().sum::<u64>() + keyed.len() as u64;
    Ok((judged, length))
}

/// How many rows await a decision before the first judged row, between each two, and after the last.
fn rows_in_gaps(table: &Table, ranking: &Ranking, judged: &JudgedKeys) -> Result<Vec<u64>> {
    let threads = rayon::current_num_threads();
    let count_share = |first_group: usize| -> Result<Vec<u64>> {
        let mut gaps = vec![0; judged.keys.len() + 1];
        for group in (first_group..table.row_groups()).step_by(threads) {
            let margins = ranking.margins(group)?;
            for (candidate, &margin) in table.candidates(group)?.iter().zip(margins.iter()) {
                if !candidate.is_known()
                    && let Some(gap) = judged.ahead_of(sort_key(margin, candidate.row))
                {
                    gaps[gap] += 1;
                }
            }
        }
        Ok(gaps)
    };
    let add = |mut all: Vec<u64>, more: Vec<u64>| {
        all.resize(more.len().max(all.len()), 0);
        all.iter_mut()
            .zip(more)
            .for_each(|(sum, rows)| *sum += rows);
        Ok(all)
    };
    (0..threads)
        .into_par_iter()
        .map(count_share)
        .try_reduce(Vec::new, add)
}
