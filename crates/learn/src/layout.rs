//! Rows of bins, seen as binary features.

use serde::{Deserialize, Serialize};

/// Gives each bin of each column a slot in a vector of weights.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    offsets: Vec<u32>,
    slots: usize,
    /// Slots that stand for the absence of a feature. Their weights stay zero.
    absent: Vec<usize>,
    /// By column, whether a higher bin may only raise a score.
    rises: Vec<bool>,
}

impl Layout {
    /// Adds a column in which each of `bins` bins is a feature.
    pub fn push_column(&mut self, bins: usize) {
        self.offsets.push(self.slots as u32);
        self.rises.push(false);
        self.slots += bins;
    }

    /// Adds a column in which a higher bin may only raise a score. Trees keep to that at each split, and the
    /// network exactly. The linear model leaves out such a column if its weights would fall.
    pub fn push_rising(&mut self, bins: usize) {
        self.push_column(bins);
        self.rises.pop();
        self.rises.push(true);
    }

    pub(crate) fn rises(&self, column: usize) -> bool {
        self.rises[column]
    }

    /// Holds the weights of these slots at zero.
    pub(crate) fn leave_out(&mut self, slots: std::ops::Range<usize>) {
        self.absent.extend(slots);
    }

    /// Adds a column in which bin 1 is a feature and bin 0 is its absence.
    pub fn push_flag(&mut self) {
        self.absent.push(self.slots);
        self.push_column(2);
    }

    /// How many columns there are.
    pub fn width(&self) -> usize {
        self.offsets.len()
    }

    /// How many binary features there are.
    pub fn features(&self) -> usize {
        self.slots - self.absent.len()
    }

    /// The features of a row, numbered from 0 in rising order.
    pub fn features_of<'a>(&'a self, row: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        self.slots_of(row).filter_map(|slot| Some(slot - self.absent.binary_search(&slot).err()?))
    }

    /// The slots of each column.
    pub(crate) fn columns(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let ends = self.offsets.iter().skip(1).map(|&offset| offset as usize).chain([self.slots]);
        self.offsets.iter().zip(ends).map(|(&start, end)| start as usize..end)
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    #[inline]
    pub(crate) fn slots_of<'a>(&'a self, row: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        self.offsets.iter().zip(row).map(|(&offset, &bin)| offset as usize + usize::from(bin))
    }

    pub(crate) fn clear_absent(&self, vector: &mut [f64]) {
        self.absent.iter().for_each(|&slot| vector[slot] = 0.0);
    }

    #[inline]
    pub(crate) fn dot(&self, row: &[u8], weights: &[f64]) -> f64 {
        // Four sums, so that the additions do not wait for one another.
        let ((offsets, last_offsets), (bins, last_bins)) =
            (self.offsets.as_chunks::<4>(), row.as_chunks::<4>());
        let weight = |offset: u32, bin: u8| weights[offset as usize + usize::from(bin)];
        let mut sums = [0.0; 4];
        for (offsets, bins) in offsets.iter().zip(bins) {
            sums = std::array::from_fn(|lane| sums[lane] + weight(offsets[lane], bins[lane]));
        }
        let rest: f64 = last_offsets.iter().zip(last_bins).map(|(&offset, &bin)| weight(offset, bin)).sum();
        (sums[0] + sums[1]) + (sums[2] + sums[3]) + rest
    }

    #[inline]
    pub(crate) fn add(&self, row: &[u8], amount: f64, vector: &mut [f64]) {
        self.slots_of(row).for_each(|slot| vector[slot] += amount);
    }
}

/// Labelled rows to learn from.
#[derive(Clone, Copy)]
pub struct Examples<'a> {
    /// What the bins mean.
    pub layout: &'a Layout,
    /// Each row's bins, and whether it is positive.
    pub rows: &'a [(&'a [u8], bool)],
}
