//! A small neural network on the ranks of the bins. It sees each column as a smooth quantity, where the linear
//! model and the trees see steps, so its errors differ from theirs.

use serde::{Deserialize, Serialize};

use super::{Examples, Layout};
use crate::Loss::ModifiedHuber;
use crate::Row;

const HIDDEN: usize = 32;
/// With few positives, an epoch still sees this many negatives.
const FEWEST_NEGATIVES: usize = 20_000;
const BATCH: usize = 64;
type Hidden = [f32; HIDDEN];

/// How a network is trained.
#[derive(Clone, Copy, Debug)]
pub struct Descent {
    /// How many passes are made over the positives. Each takes a fresh sample of the negatives.
    pub epochs: usize,
    /// How many negatives are sampled for each positive. They are weighted up to their true share.
    pub negatives: usize,
    /// The first step size, which falls to zero.
    pub rate: f32,
    /// How fast unused weights shrink.
    pub decay: f32,
    /// The share of the columns that is hidden from each batch.
    pub dropout: f32,
    /// Decides the first weights and the order of the rows.
    pub seed: u64,
}

/// One hidden layer of rectified units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    /// By slot of the layout, the bin's standardised rank.
    inputs: Vec<f32>,
    /// [`HIDDEN`] weights for each column, as many biases, as many output weights, and the output's bias.
    weights: Vec<f32>,
}

/// Adam's running moments (Kingma and Ba, 2015).
struct Moments {
    first: Vec<f32>,
    second: Vec<f32>,
}

fn standardised_ranks(examples: Examples) -> Vec<f32> {
    let layout = examples.layout;
    let (mut inputs, mut counts) = (vec![0.0; layout.slots()], vec![0.0; layout.slots()]);
    examples
        .rows
        .iter()
        .for_each(|(row, _)| layout.row(row).add_to(1.0 / examples.rows.len() as f64, &mut counts));
    for slots in layout.columns() {
        let moment = |of: &dyn Fn(f64) -> f64| {
            (0..).zip(&counts[slots.clone()]).map(|(bin, share)| share * of(f64::from(bin))).sum::<f64>()
        };
        let mean = moment(&|bin| bin);
        // The floor keeps a rare value from becoming a huge input.
        let deviation = moment(&|bin| (bin - mean).powi(2)).sqrt().max(slots.len() as f64 / 5.0);
        (0..)
            .zip(&mut inputs[slots])
            .for_each(|(bin, input)| *input = ((f64::from(bin) - mean) / deviation) as f32);
    }
    inputs
}

impl Network {
    fn parts(weights: &[f32]) -> (&[Hidden], &Hidden, &Hidden, f32) {
        let (rows, bias) = weights.as_chunks::<HIDDEN>();
        (&rows[..rows.len() - 2], &rows[rows.len() - 2], &rows[rows.len() - 1], bias[0])
    }

    #[inline]
    fn forward(&self, inputs: impl Iterator<Item = (usize, f32)>) -> (Hidden, f32) {
        let (columns, &(mut hidden), outputs, bias) = Self::parts(&self.weights);
        for (column, input) in inputs {
            hidden.iter_mut().zip(&columns[column]).for_each(|(sum, weight)| *sum += input * weight);
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        (hidden, bias + hidden.iter().zip(outputs).map(|(unit, weight)| unit * weight).sum::<f32>())
    }

    fn inputs_of<'a>(&'a self, layout: &'a Layout, row: &'a [u8]) -> impl Iterator<Item = (usize, f32)> + 'a {
        layout.slots_of(row).map(|slot| self.inputs[slot]).enumerate()
    }

    /// The score of a row.
    pub fn score(&self, layout: &Layout, row: &[u8]) -> f32 {
        self.forward(self.inputs_of(layout, row)).1
    }

    /// A row's score as that of the mean row and a part for each column, by integrated gradients, which are
    /// exact here because each unit is linear on either side of zero.
    pub fn contributions(&self, layout: &Layout, row: &[u8]) -> (f64, Vec<f64>) {
        let (columns, biases, outputs, _) = Self::parts(&self.weights);
        let mut sums = [0f32; HIDDEN];
        for (column, input) in self.inputs_of(layout, row) {
            sums.iter_mut().zip(&columns[column]).for_each(|(sum, weight)| *sum += input * weight);
        }
        let slope = |unit: usize| {
            let gain = (biases[unit] + sums[unit]).max(0.0) - biases[unit].max(0.0);
            if sums[unit] == 0.0 { 0.0 } else { outputs[unit] * gain / sums[unit] }
        };
        let slopes: Hidden = std::array::from_fn(slope);
        let part = |(column, input): (usize, f32)| {
            f64::from(
                input * columns[column].iter().zip(slopes).map(|(weight, slope)| weight * slope).sum::<f32>(),
            )
        };
        (self.forward(std::iter::empty()).1.into(), self.inputs_of(layout, row).map(part).collect())
    }

    /// Trains on one thread. `passed` is called after each epoch.
    pub fn train(examples: Examples, descent: Descent, passed: impl Fn()) -> Self {
        let (width, mut random) = (examples.layout.width(), fastrand::Rng::with_seed(descent.seed));
        let mut weights: Vec<f32> = (0..(width + 2) * HIDDEN).map(|_| (random.f32() - 0.5) * 0.1).collect();
        weights.push(-0.9);
        let mut moments = Moments { first: vec![0.0; weights.len()], second: vec![0.0; weights.len()] };
        let mut network = Self { inputs: standardised_ranks(examples), weights };

        let (positives, mut negatives): (Vec<_>, Vec<_>) =
            examples.rows.iter().copied().partition(|&(_, is_positive)| is_positive);
        let sampled = negatives.len().min((descent.negatives * positives.len()).max(FEWEST_NEGATIVES));
        let negative_weight = negatives.len() as f32 / sampled.max(1) as f32;
        let steps = descent.epochs * (positives.len() + sampled).div_ceil(BATCH);
        let (mut step, mut gradient) = (0, vec![0.0; network.weights.len()]);
        for _ in 0..descent.epochs {
            random.shuffle(&mut negatives);
            let mut rows = [&positives, &negatives[..sampled]].concat();
            random.shuffle(&mut rows);
            for batch in rows.chunks(BATCH) {
                let shown: Vec<usize> = (0..width).filter(|_| random.f32() >= descent.dropout).collect();
                network.gradient(examples.layout, batch, &shown, negative_weight, &mut gradient);
                let rate = descent.rate * (1.0 - step as f32 / steps as f32).min((step + 1) as f32 / 200.0);
                network.descend(&gradient, &mut moments, rate, descent.decay);
                network.keep_rising(examples.layout);
                step += 1;
            }
            passed();
        }
        network
    }

    fn gradient(
        &self,
        layout: &Layout,
        batch: &[(&[u8], bool)],
        shown: &[usize],
        negative_weight: f32,
        gradient: &mut [f32],
    ) {
        gradient.fill(0.0);
        let (rows, bias) = gradient.as_chunks_mut::<HIDDEN>();
        let (width, outputs) = (layout.width(), Self::parts(&self.weights).2);
        let scale = width as f32 / shown.len().max(1) as f32;
        let (mut inputs, mut errors) =
            (Vec::with_capacity(batch.len() * width), Vec::with_capacity(batch.len()));
        for &(row, is_positive) in batch {
            let start = inputs.len();
            inputs.extend(self.inputs_of(layout, row).map(|(_, input)| input * scale));
            let (hidden, score) = self.forward(shown.iter().map(|&column| (column, inputs[start + column])));
            let (sign, weight) = if is_positive { (1.0, 1.0) } else { (-1.0, negative_weight) };
            let slope = weight * sign * ModifiedHuber.slope(f64::from(sign * score)) as f32;
            if slope == 0.0 {
                inputs.truncate(start);
                continue;
            }
            let error: Hidden =
                std::array::from_fn(|unit| if hidden[unit] > 0.0 { slope * outputs[unit] } else { 0.0 });
            bias[0] += slope;
            rows[width].iter_mut().zip(error).for_each(|(sum, error)| *sum += error);
            rows[width + 1].iter_mut().zip(hidden).for_each(|(sum, unit)| *sum += slope * unit);
            errors.push(error);
        }
        for &column in shown {
            let mut sums = [0.0; HIDDEN];
            for (error, inputs) in errors.iter().zip(inputs.chunks_exact(width)) {
                sums.iter_mut().zip(error).for_each(|(sum, error)| *sum += inputs[column] * error);
            }
            rows[column] = sums;
        }
    }

    /// A column raises the score through a unit if its weight has the sign of that unit's output weight.
    fn keep_rising(&mut self, layout: &Layout) {
        let outputs = *Self::parts(&self.weights).2;
        for (column, weights) in
            self.weights.as_chunks_mut::<HIDDEN>().0.iter_mut().enumerate().take(layout.width())
        {
            if layout.rises(column) {
                weights.iter_mut().zip(outputs).for_each(|(weight, output)| {
                    *weight = if *weight * output < 0.0 { 0.0 } else { *weight }
                });
            }
        }
    }

    fn descend(&mut self, gradient: &[f32], moments: &mut Moments, rate: f32, decay: f32) {
        let bias = self.weights.len() - 1;
        let moments = moments.first.iter_mut().zip(&mut moments.second);
        for ((weight, &slope), (first, second)) in self.weights.iter_mut().zip(gradient).zip(moments) {
            // The tiny term keeps a dead unit's moments from sinking into slow subnormal numbers.
            *first += 0.1 * (slope - *first) + 1e-20;
            *second += 0.005 * (slope * slope - *second) + 1e-20;
            *weight -= rate * *first / (second.sqrt() + 1e-4);
        }
        self.weights[..bias].iter_mut().for_each(|weight| *weight = *weight * (1.0 - rate * decay) + 1e-20);
    }
}
