//! The *screen*: a cheap model that decides which phrases are worth the dear columns. Those are the *shortlist*.
//!
//! It is a few trees for each fold, on the cheap columns alone. Its threshold lets nearly all known phrases through, as
//! the model of their own fold scores them, so it lets through as many of the terms that are still unknown.

use medphrase_candidates::FOLDS;
use medphrase_discretize::{Bins, Values};
use medphrase_learn::binned::choice::{ChoiceTrees, Growth, Questions};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;

/// The screen learns from about this many known phrases at most, and this many others.
pub(crate) const SAMPLE: [u64; 2] = [30_000, 80_000];
/// With fewer known phrases the threshold would be a guess, so nothing is ruled out.
const FEWEST_KNOWN: usize = 300;
/// The shortlist has about this many phrases at least, which is more than are linked by default.
pub(crate) const SHORTEST_LIST: u64 = 60_000;
/// The share of the known phrases that may be ruled out.
const MISSED: f64 = 0.03;
const GROWTH: Growth = Growth {
    trees: 50,
    leaves: 24,
    rate: 0.2,
    column_fraction: 0.5,
    seed: 0,
};

/// The cheap model of every fold.
#[derive(Serialize, Deserialize)]
pub struct Screen {
    /// The bins of the columns that it reads.
    pub bins: Bins,
    by_fold: Vec<ChoiceTrees>,
    /// The log odds from which a phrase is shortlisted.
    threshold: f32,
}

impl Screen {
    /// Learns from a `sample` of the phrases, whose bins are in `rows`. Its unknown ones stand for `unknown` in all.
    pub(crate) fn train(
        bins: Bins,
        sample: &[Candidate],
        rows: &[u8],
        unknown: u64,
        seed: u64,
    ) -> Option<Self> {
        if sample.iter().filter(|row| row.is_positive()).count() < FEWEST_KNOWN {
            return None;
        }
        let width = bins.binnings().len();
        let mut questions = Questions::new(width);
        for (candidate, row) in sample.iter().zip(rows.chunks(width)) {
            questions.push([(row, candidate.is_positive())]);
        }
        let train = |fold: usize| {
            let growth = Growth {
                seed: seed.wrapping_add(fold as u64),
                ..GROWTH
            };
            ChoiceTrees::train(&questions, |at| sample[at].fold() != fold, None, growth)
        };
        let (by_fold, odds): (Vec<_>, Vec<_>) = (0..FOLDS).into_par_iter().map(train).unzip();

        let quantile = |is_among: fn(&Candidate) -> bool, below: f64| {
            let among = sample.iter().enumerate().filter(|(_, row)| is_among(row));
            let mut unseen = Vec::from_iter(among.map(|(at, row)| odds[row.fold()][at]));
            unseen.sort_unstable_by(f32::total_cmp);
            unseen.get((below * unseen.len() as f64) as usize).copied()
        };
        let of_known = quantile(Candidate::is_positive, MISSED)?;
        let of_length = quantile(
            |row| !row.is_known(),
            1.0 - SHORTEST_LIST as f64 / unknown as f64,
        )?;
        Some(Self {
            bins,
            by_fold,
            threshold: of_known.min(of_length),
        })
    }

    /// Rules out those of some candidates whose cheap `values` fall short. A single word always passes: words are few,
    /// and most of what speaks for one is dear.
    pub(crate) fn apply(&self, candidates: &mut [Candidate], values: &Values) {
        let width = self.bins.binnings().len();
        let bins = self.bins.rows_of(values);
        for (fold, trees) in self.by_fold.iter().enumerate() {
            let rows = candidates.iter_mut().zip(bins.chunks(width));
            let own = rows.filter(|(row, _)| row.fold() == fold && !row.is_single_word());
            let (own, rows): (Vec<_>, Vec<_>) = own.unzip();
            for (candidate, odds) in own.into_iter().zip(trees.scores(&rows, width)) {
                if odds < self.threshold {
                    candidate.rule_out(self.threshold - odds);
                }
            }
        }
    }

    /// By how much the log odds of a row of bins exceed the threshold: a start, and a part for each column.
    pub fn contributions(&self, fold: usize, row: &[u8]) -> (f64, Vec<f64>) {
        let (start, parts) = self.by_fold[fold].contributions(row);
        (start - f64::from(self.threshold), parts)
    }
}
