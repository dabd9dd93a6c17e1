//! The rows that the models train on. They are a hashed sample, so memory does not grow with the corpus.

use hashbrown::HashMap;
use medphrase_decisions::Verdict;
use medphrase_discretize::Bins;
use medphrase_features::{Candidate, FOLDS, RowGroups, Table};
use medphrase_learn::binned::Layout;
use medphrase_store::Result;
use rayon::prelude::*;
use roaring::RoaringBitmap;

/// What reviewers have said, by row of the index.
pub type Verdicts = HashMap<u32, Verdict>;

/// What the stage reads.
#[derive(Clone, Copy)]
pub struct RankInputs<'a> {
    /// The evidence on each candidate.
    pub table: &'a Table,
    /// How its rows are divided.
    pub row_groups: RowGroups,
    /// How that evidence is put in bins.
    pub bins: &'a Bins,
    /// The candidates that were judged.
    pub verdicts: &'a Verdicts,
    /// The candidates that only an excluded vocabulary has. Unless they were judged, they are scored and no more.
    pub listed_excluded: &'a RoaringBitmap,
}

/// The sample has this many known terms at most, and all rows that were judged.
const MOST_KNOWN: u64 = 100_000;
/// The rest of it fills these bytes: the unlabelled rows, and the known terms of one word.
const SAMPLE_BYTES: u64 = 45_000_000;
const MOST_UNLABELLED: u64 = 800_000;
/// An unlabelled row may well be a good phrase. One that a reviewer called malformed is surely not.
const MALFORMED_WEIGHT: usize = 3;
/// Single words are a tenth of the rows, and an even sample has too few of them to learn from. So the unlabelled ones
/// are sampled this many times as densely.
const WORD_DENSITY: u64 = 3;
/// That would push all words down the list, which this weight of the known ones mostly undoes.
const KNOWN_WORD_WEIGHT: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub fold: usize,
    pub is_positive: bool,
    /// How many rows it counts as.
    pub weight: usize,
}

/// The training rows, in the order of the index. All are shortlisted.
#[derive(Default)]
pub(crate) struct Sample {
    examples: Vec<Example>,
    bins: Vec<u8>,
    /// For each fold, how many more rows were drawn but are not shortlisted.
    pub ruled_out: [usize; FOLDS],
}

impl Sample {
    pub fn draw(
        RankInputs {
            table,
            bins,
            verdicts,
            listed_excluded,
            ..
        }: RankInputs,
    ) -> Result<Self> {
        let most_unlabelled = unlabelled_wanted(table, bins)?;
        let unlabelled = table.unlabelled().saturating_sub(listed_excluded.len());
        // On a small corpus every row is taken, and words need no other weight.
        let is_sample = unlabelled > KNOWN_WORD_WEIGHT as u64 * most_unlabelled;
        let draw = |candidate: &Candidate| {
            let (is_positive, weight) = match verdicts.get(&candidate.row) {
                Some(Verdict::Accept | Verdict::Synonym) => (true, 1),
                Some(Verdict::Malformed) => (false, MALFORMED_WEIGHT),
                Some(_) => return None,
                None if listed_excluded.contains(candidate.row) => return None,
                None if candidate.is_known() => {
                    let weight = if candidate.is_single_word() && is_sample {
                        KNOWN_WORD_WEIGHT
                    } else {
                        1
                    };
                    let is_sampled = candidate.is_sampled(MOST_KNOWN, table.known());
                    (candidate.is_positive(), weight * usize::from(is_sampled))
                }
                None => {
                    let density = if candidate.is_single_word() {
                        WORD_DENSITY
                    } else {
                        1
                    };
                    (
                        false,
                        candidate
                            .is_sampled(density * most_unlabelled, unlabelled)
                            .into(),
                    )
                }
            };
            (weight > 0).then_some(Example {
                fold: candidate.fold(),
                is_positive,
                weight,
            })
        };
        let of_group = |group| {
            let candidates = table.candidates(group)?;
            let (shortlisted, ruled_out): (Vec<&Candidate>, Vec<_>) =
                candidates.iter().partition(|row| row.is_shortlisted());
            let drawn = shortlisted.into_iter().enumerate();
            let drawn = drawn.filter_map(|(at, candidate)| Some((draw(candidate)?, at)));
            let (examples, positions): (Vec<_>, Vec<_>) = drawn.unzip();
            let mut sample = Self {
                examples,
                bins: bins.rows_of(&table.shortlisted_values(group)?.select(&positions)),
                ruled_out: [0; FOLDS],
            };
            for example in ruled_out.into_iter().filter_map(draw) {
                sample.ruled_out[example.fold] += 1;
            }
            Ok(sample)
        };
        let groups: Vec<Self> = (0..table.row_groups())
            .into_par_iter()
            .map(of_group)
            .collect::<Result<_>>()?;
        let mut whole = Self::default();
        for group in groups {
            whole.examples.extend(group.examples);
            whole.bins.extend(group.bins);
            (0..FOLDS).for_each(|fold| whole.ruled_out[fold] += group.ruled_out[fold]);
        }
        Ok(whole)
    }

    pub fn rows(&self, layout: &Layout) -> impl Iterator<Item = (&Example, &[u8])> {
        self.examples.iter().zip(self.bins.chunks(layout.width()))
    }
}

/// How many unlabelled rows an even sample may take, if single words are to have their larger part of it.
fn unlabelled_wanted(table: &Table, bins: &Bins) -> Result<u64> {
    let mut known_words = 0;
    let mut other_words = 0;
    for group in 0..table.row_groups() {
        for word in table
            .candidates(group)?
            .iter()
            .filter(|row| row.is_single_word())
        {
            known_words += u64::from(word.is_known() && word.is_sampled(MOST_KNOWN, table.known()));
            other_words += u64::from(!word.is_known());
        }
    }
    let rows = SAMPLE_BYTES / bins.binnings().len() as u64;
    let left = rows - (KNOWN_WORD_WEIGHT as u64 * known_words).min(rows / 2);
    let weighted = table.unlabelled() + (WORD_DENSITY - 1) * other_words;
    Ok(MOST_UNLABELLED.min(left * table.unlabelled() / weighted.max(1)))
}
