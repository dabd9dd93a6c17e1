//! Boosted trees that choose among the options of a question, or choose none.
//!
//! Each option is a row of bins. The trees give it a score, and its chance is the softmax of the scores of its
//! question, in which "none of these" has a score of 0. With one option to a question, that is logistic regression.
//!
//! ```
//! use medphrase_learn::binned::choice::{ChoiceTrees, Growth, Questions, chances};
//!
//! let mut questions = Questions::new(1);
//! for _ in 0..100 {
//!     questions.push([(&[0][..], false), (&[1], true)]);
//!     questions.push([(&[0][..], false)]);
//! }
//! let growth = Growth { trees: 20, leaves: 2, rate: 0.5, column_fraction: 1.0, seed: 1 };
//! let (trees, _) = ChoiceTrees::train(&questions, |_| true, None, growth);
//!
//! let mut scores = trees.scores(&[&[0], &[1]], 1);
//! chances(&mut scores);
//! assert!(scores[0] < 0.1 && scores[1] > 0.9);
//! ```
//!
//! This module serves MedPhrase's own crates, and may change.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::boost::{Boosting, Gradient, SLOPE_UNIT};
use super::columns::Columns;
use super::layout::Layout;
use super::trees::Trees;

/// An option with a gentler slope is left out of a tree by lot, and counts for more when it is drawn.
const LEAST_SLOPE: f32 = 0.06;
/// In the units of the loss's curvature, where a row at even odds has a quarter.
const LEAST_CURVATURE_OF_LEAF: f64 = 3.0;
const SHRINKAGE: f64 = 10.0;
/// Scores are cut here, so that their exponentials cannot overflow.
const HIGHEST_SCORE: f32 = 30.0;

/// Questions, each with some options, of which any number are right.
pub struct Questions {
    width: usize,
    bins: Vec<u8>,
    are_right: Vec<bool>,
    /// Where each question's options start, and where the next one's would.
    starts: Vec<usize>,
}

impl Questions {
    /// No questions yet. Each option will have `width` bins.
    pub fn new(width: usize) -> Self {
        Self {
            width,
            bins: Vec::new(),
            are_right: Vec::new(),
            starts: vec![0],
        }
    }

    /// Adds a question: the bins of each option, and whether it is right.
    pub fn push<'a>(&mut self, options: impl IntoIterator<Item = (&'a [u8], bool)>) {
        for (bins, is_right) in options {
            self.bins.extend_from_slice(&bins[..self.width]);
            self.are_right.push(is_right);
        }
        self.starts.push(self.are_right.len());
    }

    /// The numbers of each question's options.
    pub fn options(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// Whether an option is right.
    pub fn is_right(&self, option: usize) -> bool {
        self.are_right[option]
    }
}

/// How the trees are grown.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// How many there are.
    pub trees: usize,
    /// The most leaves of one.
    pub leaves: usize,
    /// The fraction of each Newton step that is taken.
    pub rate: f64,
    /// The fraction of the columns that each may use.
    pub column_fraction: f64,
    /// Decides all that is random.
    pub seed: u64,
}

/// A sum of trees that scores options.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChoiceTrees(Trees);

impl ChoiceTrees {
    /// Learns from the questions whose numbers pass `is_taught`, and returns the scores of the options of all.
    ///
    /// The trees correct `offsets`, if there is one for each option. Those are part of the scores that are returned
    /// here, and not of later ones.
    pub fn train(
        questions: &Questions,
        is_taught: impl Fn(usize) -> bool,
        offsets: Option<&[f32]>,
        growth: Growth,
    ) -> (Self, Vec<f32>) {
        let rows = Vec::from_iter(questions.bins.chunks(questions.width));
        let columns = Columns::new(&rows, questions.width);
        let mut layout = Layout::default();
        (0..questions.width).for_each(|_| layout.push_column(usize::from(u8::MAX) + 1));
        let taught = questions.options().enumerate();
        let taught = Vec::from_iter(taught.filter_map(|(at, span)| is_taught(at).then_some(span)));

        // The grower counts rows where this loss has curvature, and it assumes a curvature of 2 for each.
        let boosting = Boosting {
            trees: growth.trees,
            leaves: growth.leaves,
            rate: growth.rate * 2.0 * SLOPE_UNIT,
            column_fraction: growth.column_fraction,
            smallest_leaf: (LEAST_CURVATURE_OF_LEAF * SLOPE_UNIT) as u32,
            shrinkage: SHRINKAGE * SLOPE_UNIT,
            seed: growth.seed,
        };
        let mut random = fastrand::Rng::with_seed(!growth.seed);
        let gradients = |scores: &[f32]| {
            let mut gradients = Vec::new();
            let mut of_options = Vec::new();
            for options in &taught {
                of_options.clear();
                of_options.extend_from_slice(&scores[options.clone()]);
                chances(&mut of_options);
                let are_right = &questions.are_right[options.clone()];
                push_gradients(
                    options.start,
                    &of_options,
                    are_right,
                    &mut random,
                    &mut gradients,
                );
            }
            gradients
        };
        let base = if offsets.is_some() {
            0.0
        } else {
            base_score(questions, &taught)
        };
        let mut scores = offsets.map_or(vec![base; rows.len()], <[f32]>::to_vec);
        let trees = boosting.grow(&layout, &columns, &mut scores, gradients, || {});
        (Self(Trees { base, trees }), scores)
    }

    /// The score of each row, which has `width` bins.
    pub fn scores(&self, rows: &[&[u8]], width: usize) -> Vec<f32> {
        self.0.scores(&Columns::new(rows, width))
    }

    /// A row's score as a starting value and a part for each column.
    pub fn contributions(&self, row: &[u8]) -> (f64, Vec<f64>) {
        self.0.contributions(row)
    }

    /// The mean of those scores over several models.
    pub fn mean_scores(models: &[Self], rows: &[&[u8]], width: usize) -> Vec<f32> {
        let columns = Columns::new(rows, width);
        let mut means = vec![0.0; rows.len()];
        for model in models {
            let scores = model.0.scores(&columns);
            means
                .iter_mut()
                .zip(scores)
                .for_each(|(mean, score)| *mean += score / models.len() as f32);
        }
        means
    }
}

/// Turns the scores of one question's options into their chances.
pub fn chances(scores: &mut [f32]) {
    let mut total = 1.0;
    for score in scores.iter_mut() {
        *score = score.min(HIGHEST_SCORE).exp();
        total += *score;
    }
    scores.iter_mut().for_each(|score| *score /= total);
}

/// The one score for all options that gives "none" its true rate.
fn base_score(questions: &Questions, taught: &[Range<usize>]) -> f32 {
    let has_answer =
        |options: &&Range<usize>| questions.are_right[(*options).clone()].contains(&true);
    let answered = taught.iter().filter(has_answer).count() as f32;
    let options: usize = taught.iter().map(Range::len).sum();
    let mean_options = (options as f32 + 1.0) / (taught.len() as f32 + 1.0);
    ((answered + 1.0) / (taught.len() as f32 - answered + 1.0) / mean_options).ln()
}

/// The loss is minus the logarithm of the chance that some right option is chosen.
fn push_gradients(
    first: usize,
    chances: &[f32],
    are_right: &[bool],
    random: &mut fastrand::Rng,
    gradients: &mut Vec<Gradient>,
) {
    let options = chances.iter().zip(are_right);
    let of_right: f32 = options
        .clone()
        .filter(|(_, is_right)| **is_right)
        .map(|(chance, _)| chance)
        .sum();
    for (row, (&chance, &is_right)) in (first as u32..).zip(options) {
        let wanted = if is_right {
            chance / of_right.max(f32::MIN_POSITIVE)
        } else {
            0.0
        };
        let slope = chance - wanted;
        let curvature = chance * (1.0 - chance);
        let drawn = (slope.abs().max(curvature) / LEAST_SLOPE).min(1.0);
        if drawn >= 1.0 || random.f32() < drawn {
            let weight = (f64::from(curvature / drawn) * SLOPE_UNIT).ceil() as u16;
            gradients.push(Gradient::new(row, f64::from(slope / drawn), weight));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_approach_the_rates_of_the_answers() {
        // Among three options, the one in bin 2 is right six times in ten, the one in bin 1 twice, and none twice.
        let mut questions = Questions::new(1);
        for number in 0..5000 {
            let right = [2, 2, 2, 1, 9][number % 5];
            questions.push([&[0][..], &[1], &[2]].map(|bins| (bins, bins[0] == right)));
        }
        let growth = Growth {
            trees: 60,
            leaves: 3,
            rate: 0.2,
            column_fraction: 1.0,
            seed: 3,
        };
        let (_, mut scores) = ChoiceTrees::train(&questions, |_| true, None, growth);
        chances(&mut scores[..3]);
        for (found, rate) in scores.iter().zip([0.0, 0.2, 0.6]) {
            assert!((found - rate).abs() < 0.02, "{found} for {rate}");
        }
    }
}
