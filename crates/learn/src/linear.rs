//! A linear model that minimises `Σ huber(y·(w·x + b)) + λ/2·‖w‖²`. The bias `b` is not penalised.
//!
//! The objective is convex and piecewise quadratic. Each Newton step is solved by preconditioned conjugate
//! gradients and then shortened until the objective falls, so the method converges from any start.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Examples, Layout, modified_huber};

/// Training stops when the objective seems within this share of its least value.
const TOLERANCE: f64 = 2e-5;
const MOST_STEPS: usize = 100;
/// A Newton step is good enough when its residual has shrunk to this share.
const STEP_TOLERANCE: f64 = 0.1;
const MOST_ITERATIONS_A_STEP: usize = 250;
/// Sums are made over chunks of this many rows and then added in order, whichever threads made them.
const CHUNK: usize = 4096;

/// A weight for each bin, and a bias.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Linear {
    /// By slot of the layout, and last the bias.
    weights: Vec<f64>,
    /// By column, its mean weight over the training rows.
    means: Vec<f64>,
}

/// How training ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Convergence {
    /// Whether the gradient reached its tolerance.
    pub converged: bool,
    /// How many Newton steps it took.
    pub steps: usize,
    /// The objective's last value.
    pub objective: f64,
}

impl Linear {
    /// The score of a row.
    #[inline]
    pub fn score(&self, layout: &Layout, row: &[u8]) -> f64 {
        layout.dot(row, &self.weights) + self.bias()
    }

    fn bias(&self) -> f64 {
        self.weights[self.weights.len() - 1]
    }

    /// A row's score as that of the mean row and a part for each column.
    pub fn contributions(&self, layout: &Layout, row: &[u8]) -> (f64, Vec<f64>) {
        let parts = layout.slots_of(row).zip(&self.means).map(|(slot, mean)| self.weights[slot] - mean);
        (self.bias() + self.means.iter().sum::<f64>(), parts.collect())
    }

    /// Trains with the penalty λ, which must be above zero.
    pub fn train(examples: Examples, penalty: f64) -> (Self, Convergence) {
        let (mut layout, rows) = (examples.layout.clone(), examples.rows);
        let mean_row = |index: usize| (rows[index].0, 1.0 / rows.len() as f64);
        let shares = Problem { examples, penalty }.weighted_sum(rows.len(), mean_row, &[]);
        let mut model = Self { weights: vec![0.0; layout.slots() + 1], means: Vec::new() };
        loop {
            let convergence = model.descend(Examples { layout: &layout, rows }, penalty);
            let falls =
                |slots: &Range<usize>| trend(&shares[slots.clone()], &model.weights[slots.clone()]) < 0.0;
            let rising = layout.columns().enumerate().filter(|&(column, _)| layout.rises(column));
            let falling: Vec<_> = rising.map(|(_, slots)| slots).filter(falls).collect();
            if falling.is_empty() {
                model.means = layout
                    .columns()
                    .map(|slots| dot(&shares[slots.clone()], &model.weights[slots]))
                    .collect();
                return (model, convergence);
            }
            for slots in falling {
                model.weights[slots.clone()].fill(0.0);
                layout.leave_out(slots);
            }
        }
    }

    /// Moves the weights from where they are to the optimum.
    fn descend(&mut self, examples: Examples, penalty: f64) -> Convergence {
        let (problem, model) = (Problem { examples, penalty }, self);
        let mut scores: Vec<f64> =
            examples.rows.par_iter().map(|(row, _)| model.score(examples.layout, row)).collect();
        let mut objective = problem.objective(&model.weights, scores.iter().copied());
        let (mut steps, mut converged) = (0, false);
        while steps < MOST_STEPS {
            let gradient = problem.gradient(&model.weights, &scores);
            let curved = problem.curved_rows(&scores);
            let preconditioner = Preconditioner::new(&problem, &curved);
            let size = dot(&gradient, &preconditioner.apply(&gradient)).sqrt();
            // Half its square estimates how much lower the objective could get.
            converged = size * size / 2.0 <= TOLERANCE * objective.max(1.0);
            if converged {
                break;
            }
            let direction = Self {
                weights: problem.newton_direction(&gradient, &curved, &preconditioner),
                means: Vec::new(),
            };
            let changes: Vec<f64> =
                examples.rows.par_iter().map(|(row, _)| direction.score(examples.layout, row)).collect();
            let slope = dot(&gradient, &direction.weights);
            let attempt = |length: f64| {
                let weights: Vec<f64> = moved(&model.weights, length, &direction.weights).collect();
                let value = problem.objective(&weights, moved(&scores, length, &changes));
                (value <= objective + 0.01 * length * slope).then_some((length, weights, value))
            };
            let Some((length, weights, value)) =
                (0..40).map(|halvings| 0.5f64.powi(halvings)).find_map(attempt)
            else {
                break;
            };
            scores = moved(&scores, length, &changes).collect();
            (model.weights, objective, steps) = (weights, value, steps + 1);
        }
        Convergence { converged, steps, objective }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn moved<'a>(from: &'a [f64], length: f64, direction: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    from.iter().zip(direction).map(move |(from, direction)| from + length * direction)
}

/// The covariance of a column's bin and its weight.
fn trend(shares: &[f64], weights: &[f64]) -> f64 {
    let mean = dot(shares, weights);
    (0..)
        .zip(shares.iter().zip(weights))
        .map(|(bin, (share, weight))| f64::from(bin) * share * (weight - mean))
        .sum()
}

fn sign(is_positive: bool) -> f64 {
    if is_positive { 1.0 } else { -1.0 }
}

struct Problem<'a> {
    examples: Examples<'a>,
    penalty: f64,
}

impl<'a> Problem<'a> {
    fn objective(&self, weights: &[f64], scores: impl Iterator<Item = f64>) -> f64 {
        let losses = scores
            .zip(self.examples.rows)
            .map(|(score, &(_, label))| modified_huber(sign(label) * score).value);
        let penalised = &weights[..weights.len() - 1];
        losses.sum::<f64>() + self.penalty / 2.0 * dot(penalised, penalised)
    }

    /// The sum of `rows` rows, each with a 1 for the bias and times an amount, plus λ times `penalised`.
    fn weighted_sum(
        &self,
        rows: usize,
        term: impl Fn(usize) -> (&'a [u8], f64) + Sync,
        penalised: &[f64],
    ) -> Vec<f64> {
        let (layout, bias) = (self.examples.layout, self.examples.layout.slots());
        let of_chunk = |chunk: usize| {
            let mut sum = vec![0.0; bias + 1];
            for (row, amount) in (chunk * CHUNK..rows.min((chunk + 1) * CHUNK)).map(&term) {
                if amount != 0.0 {
                    layout.add(row, amount, &mut sum);
                    sum[bias] += amount;
                }
            }
            sum
        };
        let mut total = vec![0.0; bias + 1];
        total[..bias].iter_mut().zip(penalised).for_each(|(total, weight)| *total = self.penalty * weight);
        for sum in (0..rows.div_ceil(CHUNK)).into_par_iter().map(of_chunk).collect::<Vec<_>>() {
            total.iter_mut().zip(sum).for_each(|(total, part)| *total += part);
        }
        layout.clear_absent(&mut total);
        total
    }

    fn gradient(&self, weights: &[f64], scores: &[f64]) -> Vec<f64> {
        let term = |index: usize| {
            let (row, label) = self.examples.rows[index];
            (row, sign(label) * modified_huber(sign(label) * scores[index]).slope)
        };
        self.weighted_sum(scores.len(), term, weights)
    }

    /// The rows on the quadratic part of the loss. Only they shape the Hessian.
    fn curved_rows(&self, scores: &[f64]) -> Vec<&'a [u8]> {
        self.examples
            .rows
            .iter()
            .zip(scores)
            .filter(|(_, score)| score.abs() < 1.0)
            .map(|(&(row, _), _)| row)
            .collect()
    }

    fn hessian_times(&self, curved: &[&'a [u8]], vector: &[f64]) -> Vec<f64> {
        let bias = vector.len() - 1;
        let term = |index: usize| {
            (curved[index], 2.0 * (self.examples.layout.dot(curved[index], vector) + vector[bias]))
        };
        let mut product = self.weighted_sum(curved.len(), term, vector);
        // With no curved rows the bias would have no curvature at all, and its step no length.
        product[bias] += if curved.is_empty() { 2.0 * vector[bias] } else { 0.0 };
        product
    }

    fn newton_direction(
        &self,
        gradient: &[f64],
        curved: &[&'a [u8]],
        preconditioner: &Preconditioner,
    ) -> Vec<f64> {
        let mut direction = vec![0.0; gradient.len()];
        let mut residual: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut search = preconditioner.apply(&residual);
        let mut size = dot(&residual, &search);
        let goal = size * STEP_TOLERANCE * STEP_TOLERANCE;
        for _ in 0..MOST_ITERATIONS_A_STEP {
            let product = self.hessian_times(curved, &search);
            let length = size / dot(&search, &product);
            direction = moved(&direction, length, &search).collect();
            residual = moved(&residual, -length, &product).collect();
            let scaled = preconditioner.apply(&residual);
            let previous = std::mem::replace(&mut size, dot(&residual, &scaled));
            if size <= goal {
                break;
            }
            search = moved(&scaled, size / previous, &search).collect();
        }
        direction
    }
}

/// The Hessian's diagonal once the features are centred. Each column's bins add up to the bias's 1, and
/// centring removes that one huge eigenvalue.
struct Preconditioner {
    means: Vec<f64>,
    diagonal: Vec<f64>,
    bias_curvature: f64,
}

impl Preconditioner {
    fn new<'a>(problem: &Problem<'a>, curved: &[&'a [u8]]) -> Self {
        let rows = curved.len().max(1) as f64;
        let mut means = problem.weighted_sum(curved.len(), |index| (curved[index], 1.0 / rows), &[]);
        means.pop();
        let diagonal =
            means.iter().map(|mean| problem.penalty + 2.0 * rows * mean * (1.0 - mean).max(0.0)).collect();
        Self { means, diagonal, bias_curvature: 2.0 * rows }
    }

    fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let bias = vector[self.means.len()];
        let centred = moved(vector, -bias, &self.means);
        let mut scaled: Vec<f64> =
            centred.zip(&self.diagonal).map(|(value, curvature)| value / curvature).collect();
        scaled.push(bias / self.bias_curvature - dot(&scaled, &self.means));
        scaled
    }
}
