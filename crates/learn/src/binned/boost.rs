//! Grows [`Trees`] by Newton steps on the modified Huber loss, best leaf first, from histograms.
//!
//! The ensemble supplies the labelled rows. For each leaf, a histogram sums the slopes of the loss
//! in each bin of each column, and one pass over it finds the best threshold.
//!
//! Slopes are rounded to integers, so their sums are exact in any order. Rows beyond the margin
//! have neither slope nor curvature and are left out of a tree, which spares most of the work.

use std::ops::Range;

use rayon::prelude::*;

use super::columns::{Columns, transposed};
use super::layout::{Examples, Layout};
use super::trees::{MAX_LEAVES, Split, Tree, Trees};
use crate::Loss::ModifiedHuber;
use crate::loss::sign;

/// How trees are grown.
#[derive(Clone, Copy, Debug)]
pub(super) struct Boosting {
    /// How many trees there are.
    pub trees: usize,
    /// The most leaves of a tree, up to 256.
    pub leaves: usize,
    /// The fraction of each Newton step that is taken.
    pub rate: f64,
    /// The fraction of the columns that each tree may use.
    pub column_fraction: f64,
    /// The fewest rows in a leaf.
    pub smallest_leaf: u32,
    /// Shrinks a leaf as if it held this many more rows with no slope.
    pub shrinkage: f64,
    /// Decides which columns each tree gets.
    pub seed: u64,
}

/// A sum of slopes in the high bits and a count of rows in the low bits, so that one addition
/// updates both.
type Sum = i64;
const COUNT_BITS: u32 = 26;
/// Slopes are multiplied by this before they are rounded.
pub(super) const SLOPE_UNIT: f64 = 256.0;
/// Smaller leaves are not worth sharing among threads.
const PARALLEL_ROWS: usize = 2000;
/// A bin is one byte.
const MAX_BINS: usize = 256;
/// A histogram has this many bins if that is enough, since a smaller one is quicker to clear and to search.
const FEW_BINS: usize = 32;
const SOME_BINS: usize = 64;
/// Histograms are filled for this many columns at once.
const LANES: usize = 8;

fn count(sum: Sum) -> u32 {
    (sum & ((1 << COUNT_BITS) - 1)) as u32
}

fn slope(sum: Sum) -> f64 {
    (sum >> COUNT_BITS) as f64 / SLOPE_UNIT
}

/// A row that a tree learns from.
#[derive(Clone, Copy, Default)]
pub(super) struct Gradient {
    row: u32,
    /// The slope of its loss, in units of one over [`SLOPE_UNIT`].
    slope: i16,
    /// How many rows it counts as.
    weight: u16,
}

impl Gradient {
    pub fn new(row: u32, slope: f64, weight: u16) -> Self {
        Self {
            row,
            slope: (slope * SLOPE_UNIT + 0.5f64.copysign(slope)) as i16,
            weight,
        }
    }

    #[inline]
    fn sum(self) -> Sum {
        Sum::from(self.slope) << COUNT_BITS | Sum::from(self.weight)
    }
}

struct Leaf {
    /// Its part of the grower's rows.
    rows: Range<usize>,
    total: Sum,
    /// For each column in use, the sum in each bin.
    histograms: Vec<Sum>,
    best: Option<Choice>,
}

/// A way to split a leaf, and how much it would lower the loss.
#[derive(Clone, Copy)]
struct Choice {
    gain: f64,
    /// The column's position among those in use.
    place: usize,
    threshold: u8,
    below: Sum,
}

struct Grower<'a> {
    boosting: Boosting,
    layout: &'a Layout,
    columns: &'a Columns,
    in_use: &'a [usize],
    /// Those columns, [`LANES`] to a bundle and row after row, so that one read gives a row's bin in each.
    bundles: Vec<Vec<u8>>,
    /// The bins of a histogram.
    stride: usize,
    /// The rows that have a slope, grouped by leaf.
    rows: Vec<Gradient>,
}

/// Adds some rows to the histograms of one bundle of columns.
#[inline]
fn fill<const BINS: usize>(histograms: &mut [Sum], bins: &[[u8; LANES]], rows: &[Gradient]) {
    let Some(histograms) = histograms
        .as_chunks_mut::<BINS>()
        .0
        .first_chunk_mut::<LANES>()
    else {
        return;
    };
    for gradient in rows {
        let sum = gradient.sum();
        for (histogram, bin) in histograms.iter_mut().zip(bins[gradient.row as usize]) {
            let slot = &mut histogram[usize::from(bin) % BINS];
            *slot = slot.wrapping_add(sum);
        }
    }
}

impl Grower<'_> {
    /// How much a leaf with these rows lowers the loss, up to a constant factor.
    fn quality(&self, sum: Sum) -> f64 {
        slope(sum) * slope(sum) / (f64::from(count(sum)) + self.boosting.shrinkage)
    }

    /// What a leaf with these rows adds to their scores: a damped Newton step.
    fn value(&self, sum: Sum) -> f32 {
        (-self.boosting.rate * slope(sum)
            / (2.0 * (f64::from(count(sum)) + self.boosting.shrinkage))) as f32
    }

    fn histograms(&self, rows: Range<usize>) -> Vec<Sum> {
        let rows = &self.rows[rows];
        let fill = |(histograms, bins): (&mut [Sum], &Vec<u8>)| {
            let bins = bins.as_chunks().0;
            match self.stride {
                FEW_BINS => fill::<FEW_BINS>(histograms, bins, rows),
                SOME_BINS => fill::<SOME_BINS>(histograms, bins, rows),
                _ => fill::<MAX_BINS>(histograms, bins, rows),
            }
        };
        let size = LANES * self.stride;
        let mut histograms = vec![0; self.bundles.len() * size];
        if rows.len() < PARALLEL_ROWS {
            histograms
                .chunks_mut(size)
                .zip(&self.bundles)
                .for_each(fill);
        } else {
            histograms
                .par_chunks_mut(size)
                .zip(&self.bundles)
                .for_each(fill);
        }
        histograms.truncate(self.in_use.len() * self.stride);
        histograms
    }

    /// Makes a leaf, and finds its best split.
    fn leaf(&self, rows: Range<usize>, total: Sum, histograms: Vec<Sum>) -> Leaf {
        let mut best = None;
        let mut best_gain = 0.0;
        let whole = self.quality(total);
        let smallest = self.boosting.smallest_leaf.max(1);
        for (place, histogram) in histograms
            .chunks(self.stride)
            .enumerate()
            .filter(|_| count(total) >= 2 * smallest)
        {
            let mut below = 0;
            for (threshold, &sum) in (0..=u8::MAX).zip(histogram).filter(|(_, sum)| **sum != 0) {
                below += sum;
                if count(below) >= smallest && count(total - below) >= smallest {
                    let gain = self.quality(below) + self.quality(total - below) - whole;
                    let is_allowed = || {
                        !self.layout.rises(self.in_use[place])
                            || self.value(total - below) > self.value(below)
                    };
                    if gain > best_gain && is_allowed() {
                        best = Some(Choice {
                            gain,
                            place,
                            threshold,
                            below,
                        });
                        best_gain = gain;
                    }
                }
            }
        }
        Leaf {
            rows,
            total,
            histograms,
            best,
        }
    }

    /// The leaf's rows that stay, and those that move.
    fn divide(&mut self, leaf: Leaf, choice: Choice) -> [Leaf; 2] {
        let bins = self.columns.get(self.in_use[choice.place]);
        let rows = &mut self.rows[leaf.rows.clone()];
        let mut moved = vec![Gradient::default(); rows.len()];
        let mut staying = 0;
        // Each row is written to both sides and only one side advances, which needs no branch.
        for index in 0..rows.len() {
            let row = rows[index];
            rows[staying] = row;
            moved[index - staying] = row;
            staying += usize::from(bins[row.row as usize] <= choice.threshold);
        }
        let moving = rows.len() - staying;
        rows[staying..].copy_from_slice(&moved[..moving]);

        let middle = leaf.rows.start + staying;
        let low = leaf.rows.start..middle;
        let high = middle..leaf.rows.end;
        // Only the smaller side is counted. The histograms of the other are what is left.
        let smaller = self.histograms(if staying <= moving {
            low.clone()
        } else {
            high.clone()
        });
        let mut larger = leaf.histograms;
        larger
            .iter_mut()
            .zip(&smaller)
            .for_each(|(larger, smaller)| *larger -= smaller);
        let (below, above) = if staying <= moving {
            (smaller, larger)
        } else {
            (larger, smaller)
        };
        [
            self.leaf(low, choice.below, below),
            self.leaf(high, leaf.total - choice.below, above),
        ]
    }

    fn grow(mut self) -> Tree {
        let all = 0..self.rows.len();
        let total = self.rows.iter().map(|gradient| gradient.sum()).sum();
        let mut tree = Tree {
            root: self.value(total),
            splits: Vec::new(),
        };
        let mut leaves = vec![Some(self.leaf(all.clone(), total, self.histograms(all)))];
        while leaves.len() < self.boosting.leaves.min(MAX_LEAVES) {
            let choices = leaves
                .iter()
                .enumerate()
                .filter_map(|(number, leaf)| Some((number, leaf.as_ref()?.best?)));
            let Some((number, choice)) = choices.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain))
            else {
                break;
            };
            let Some([stays, moves]) = leaves[number].take().map(|leaf| self.divide(leaf, choice))
            else {
                break;
            };
            let values = [self.value(stays.total), self.value(moves.total)];
            tree.splits.push(Split {
                leaf: number as u8,
                column: self.in_use[choice.place] as u32,
                threshold: choice.threshold,
                values,
            });
            leaves[number] = Some(stays);
            leaves.push(Some(moves));
        }
        tree
    }
}

impl Trees {
    /// Trains on up to 60 million rows. `grown` is called after each tree.
    pub fn train(examples: Examples, boosting: Boosting, grown: impl Fn()) -> Self {
        let rows = Vec::from_iter(examples.rows.iter().map(|&(row, _)| row));
        let columns = Columns::new(&rows, examples.layout.width());
        let signs: Vec<f64> = examples
            .rows
            .iter()
            .map(|&(_, is_positive)| sign(is_positive))
            .collect();
        let base = (signs.iter().sum::<f64>() / signs.len().max(1) as f64) as f32;
        let gradients = |scores: &[f32]| {
            let mut rows = vec![Gradient::default(); signs.len()];
            let mut within = 0;
            for (row, (&score, sign)) in (0..).zip(scores.iter().zip(&signs)) {
                let slope = sign * ModifiedHuber.slope(sign * f64::from(score));
                rows[within] = Gradient::new(row, slope, 1);
                within += usize::from(slope != 0.0);
            }
            rows.truncate(within);
            rows
        };
        let mut scores = vec![base; signs.len()];
        let trees = boosting.grow(examples.layout, &columns, &mut scores, gradients, grown);
        Self { base, trees }
    }
}

impl Boosting {
    /// Grows each tree on the `gradients` of some loss at the present `scores`, and adds it to them.
    pub fn grow(
        self,
        layout: &Layout,
        columns: &Columns,
        scores: &mut [f32],
        mut gradients: impl FnMut(&[f32]) -> Vec<Gradient>,
        grown: impl Fn(),
    ) -> Vec<Tree> {
        let width = layout.width();
        let highest_bin = (0..width).flat_map(|column| columns.get(column)).max();
        let highest_bin = usize::from(highest_bin.copied().unwrap_or(0));
        let stride = [FEW_BINS, SOME_BINS]
            .into_iter()
            .find(|&bins| bins > highest_bin);
        let stride = stride.unwrap_or(MAX_BINS);
        let bundle = |in_use: &[usize]| {
            let lanes: [_; LANES] =
                std::array::from_fn(|lane| columns.get(in_use[lane % in_use.len()]));
            transposed(&lanes, columns.rows())
        };
        let mut trees = Vec::new();
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut order = Vec::from_iter(0..width);
        for _ in 0..self.trees {
            random.shuffle(&mut order);
            let in_use =
                &order[..((width as f64 * self.column_fraction).ceil() as usize).min(width)];
            let tree = Grower {
                boosting: self,
                layout,
                columns,
                in_use,
                bundles: in_use.par_chunks(LANES).map(bundle).collect(),
                stride,
                rows: gradients(scores),
            }
            .grow();
            tree.add_scores(columns, scores);
            trees.push(tree);
            grown();
        }
        trees
    }
}
