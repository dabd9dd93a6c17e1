//! The weighted mean of a linear model, boosted trees and a network. They minimise the same loss,
//! so their scores are on one scale. It is trained on labelled rows of bins, and the ranker stores
//! it and scores every candidate with it.

use serde::{Deserialize, Serialize};

use super::additive::Additive;
use super::boost::Boosting;
use super::columns::Columns;
use super::layout::{Examples, Layout};
use super::network::{Descent, Network};
use super::trees::Trees;
use crate::rows::class_sizes;
use crate::{Learner, Report};

/// For progress, the linear model and an epoch of the network count as this many trees.
const LINEAR_STEPS: u64 = 100;
const EPOCH_STEPS: u64 = 15;

/// The trees and the network each have this weight in the mean. The linear model, which is the
/// weakest, has a weight of 1.
const NONLINEAR_WEIGHT: f64 = 2.0;

/// The trees' steps add up to a total rate, so that more of them take smaller steps. Trees that go far on few positives
/// fit what is peculiar to those, so the total is this times the square root of their number, within these bounds.
const TOTAL_RATE_BY_ROOT: f64 = 0.1;
const LEAST_TOTAL_RATE: f64 = 5.0;
const MOST_TOTAL_RATE: f64 = 14.0;
/// No tree takes a longer step than this.
const HIGHEST_RATE: f64 = 0.12;

/// Beside trees or a network the linear model is only a fifth of the score, and a finer tolerance changes no ranking.
const TOLERANCE_IN_COMPANY: f64 = 0.1;

/// What an [`Ensemble`] is made of.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// What trains the linear model. Trees and a network make sense only beside the modified Huber
    /// loss, which is the one that they minimise.
    pub learner: Learner,
    /// How many trees there are.
    pub trees: usize,
    /// How many passes train the network. With none it is left out.
    pub epochs: usize,
    /// Decides all that is random.
    pub seed: u64,
}

impl Training {
    /// How many steps [`Ensemble::train`] will report.
    pub fn steps(&self) -> u64 {
        LINEAR_STEPS + self.trees as u64 + EPOCH_STEPS * self.epochs as u64
    }

    fn linear_learner(&self) -> Learner {
        let mut learner = self.learner;
        if self.trees > 0 || self.epochs > 0 {
            learner.tolerance = learner.tolerance.max(TOLERANCE_IN_COMPANY);
        }
        learner
    }

    fn boosting(&self, examples: Examples) -> Boosting {
        let Self { trees, seed, .. } = *self;
        let [_, positives] = class_sizes(examples.rows);
        let total_rate = (TOTAL_RATE_BY_ROOT * (positives as f64).sqrt())
            .clamp(LEAST_TOTAL_RATE, MOST_TOTAL_RATE);
        Boosting {
            trees,
            leaves: 31,
            rate: (total_rate / trees as f64).min(HIGHEST_RATE),
            column_fraction: 0.16,
            smallest_leaf: 40,
            shrinkage: 100.0,
            seed,
        }
    }

    fn descent(&self) -> Descent {
        Descent {
            epochs: self.epochs,
            negatives: 3,
            rate: 0.002,
            decay: 0.3,
            dropout: 0.15,
            seed: self.seed,
        }
    }
}

/// A linear model, with trees and a network if they were asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ensemble {
    linear: Additive,
    trees: Option<Trees>,
    network: Option<Network>,
}

impl Ensemble {
    /// Trains the parts side by side. The report is the linear model's.
    pub fn train(
        examples: Examples,
        training: Training,
        advance: &(dyn Fn(u64) + Sync),
    ) -> (Self, Report) {
        let network = || {
            (training.epochs > 0)
                .then(|| Network::train(examples, training.descent(), || advance(EPOCH_STEPS)))
        };
        let trees = || {
            (training.trees > 0)
                .then(|| Trees::train(examples, training.boosting(examples), || advance(1)))
        };
        let linear = || {
            let trained = Additive::train(examples, &training.linear_learner());
            advance(LINEAR_STEPS);
            trained
        };
        let (network, (trees, (linear, report))) =
            rayon::join(network, || rayon::join(trees, linear));
        (
            Self {
                linear,
                trees,
                network,
            },
            report,
        )
    }

    /// The sum of the weights of the models that are present.
    fn total_weight(&self) -> f64 {
        let nonlinear = f64::from(self.trees.is_some()) + f64::from(self.network.is_some());
        1.0 + NONLINEAR_WEIGHT * nonlinear
    }

    /// The score of each row: about -1 for a sure negative and 1 for a sure positive.
    pub fn scores(&self, layout: &Layout, rows: &[&[u8]]) -> Vec<f64> {
        let total = self.total_weight();
        let mut scores = Vec::from_iter(rows.iter().map(|row| self.linear.score(layout, row)));
        let of_trees = self
            .trees
            .iter()
            .map(|trees| trees.scores(&Columns::new(rows, layout.width())));
        for part in of_trees.chain(self.network.iter().map(|network| network.scores(rows))) {
            scores
                .iter_mut()
                .zip(part)
                .for_each(|(score, part)| *score += NONLINEAR_WEIGHT * f64::from(part));
        }
        scores.iter().map(|score| score / total).collect()
    }

    /// A row's score as that of an average row and a part for each column.
    pub fn contributions(&self, layout: &Layout, row: &[u8]) -> (f64, Vec<f64>) {
        let (mut start, mut sums) = self.linear.contributions(layout, row);
        let total = self.total_weight();
        let trees = self.trees.iter().map(|trees| trees.contributions(row));
        for (base, parts) in trees.chain(
            self.network
                .iter()
                .map(|network| network.contributions(row)),
        ) {
            start += NONLINEAR_WEIGHT * base;
            sums.iter_mut()
                .zip(parts)
                .for_each(|(sum, part)| *sum += NONLINEAR_WEIGHT * part);
        }
        (start / total, sums.iter().map(|sum| sum / total).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_take_smaller_steps_on_fewer_positives() {
        let training = Training {
            learner: Learner::new(crate::Method::Huber),
            trees: 200,
            epochs: 0,
            seed: 0,
        };
        for (positives, rate) in [(0, 0.025), (10_000, 0.05), (100_000, 0.07)] {
            let rows = Vec::from_iter((0..200_000).map(|at| (&[][..], at < positives)));
            let examples = Examples {
                layout: &Layout::default(),
                rows: &rows,
            };
            assert!((training.boosting(examples).rate - rate).abs() < 1e-9);
        }
    }
}
