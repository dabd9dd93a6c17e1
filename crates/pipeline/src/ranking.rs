//! The stored result of the `rank` stage: a model for each fold, and an out-of-fold margin for each candidate.

use std::path::Path;

use medphrase_features::{Bins, Rule};
use medphrase_learn::{Columns, Layout, Linear, Network, Trees};
use medphrase_store::{Array, Format, Result, Stored, Writer};
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT: Format = Format { kind: *b"ranking ", version: 1 };
pub(crate) const FOLDS: usize = 3;

/// The binary features that a table's bins stand for.
pub(crate) fn layout(bins: &Bins) -> Layout {
    let mut layout = Layout::default();
    for binning in bins.binnings() {
        match binning.rule {
            Rule::Flag => layout.push_flag(),
            _ => layout.push_column(binning.rule.bins()),
        }
    }
    layout
}

/// The model that scores one fold, having been trained on the others: the mean of its parts.
#[derive(Serialize, Deserialize)]
pub(crate) struct FoldModel {
    pub linear: Linear,
    pub trees: Option<Trees>,
    pub network: Option<Network>,
    /// The mean and the standard deviation of its scores on its own fold, which put all folds on one scale.
    pub mean: f64,
    pub deviation: f64,
}

impl FoldModel {
    fn parts(&self) -> f64 {
        1.0 + f64::from(self.trees.is_some()) + f64::from(self.network.is_some())
    }

    /// Each row's margin: its score, in standard deviations above the mean.
    pub fn margins(&self, layout: &Layout, rows: &[&[u8]]) -> Vec<f32> {
        let trees = self
            .trees
            .as_ref()
            .map_or_else(|| vec![0.0; rows.len()], |trees| trees.scores(&Columns::new(rows, layout.width())));
        let wl = crate::stages::rank::knob("WL", 0.5);
        let margin = |(row, trees): (&&[u8], f32)| {
            let network = self.network.as_ref().map_or(0.0, |network| network.score(layout, row));
            ((wl * self.linear.score(layout, row) + f64::from(trees + network)) / self.parts() - self.mean)
                / self.deviation
        };
        rows.iter().zip(trees).map(|scored| margin(scored) as f32).collect()
    }

    /// The margin before any evidence, and what each column adds to it.
    pub fn contributions(&self, layout: &Layout, row: &[u8]) -> (f64, Vec<f64>) {
        let (mut start, mut weights) = self.linear.contributions(layout, row);
        let trees = self.trees.iter().map(|trees| trees.contributions(row));
        for (base, parts) in
            trees.chain(self.network.iter().map(|network| network.contributions(layout, row)))
        {
            start += base;
            weights.iter_mut().zip(parts).for_each(|(weight, part)| *weight += part);
        }
        weights.iter_mut().for_each(|weight| *weight /= self.parts() * self.deviation);
        ((start / self.parts() - self.mean) / self.deviation, weights)
    }
}

pub(crate) struct RankingWriter(Writer);

impl RankingWriter {
    pub fn create(path: &Path) -> Result<Self> {
        Writer::create(path, FORMAT).map(Self)
    }

    pub fn put(&self, group: usize, margins: &[f32]) -> Result<()> {
        self.0.put(&format!("{group}"), margins)
    }

    /// `known` holds the margins of all known terms, and `sample` those of some other rows.
    pub fn finish(self, models: &[FoldModel], mut known: Vec<f32>, mut sample: Vec<f32>) -> Result<()> {
        known.sort_unstable_by(f32::total_cmp);
        sample.sort_unstable_by(|a, b| b.total_cmp(a));
        self.0.put("known", &known)?;
        self.0.put(
            "quantiles",
            &Vec::from_iter(sample.iter().copied().step_by(sample.len().div_ceil(4096).max(1))),
        )?;
        self.0.finish(&models)
    }
}

pub(crate) struct Ranking {
    stored: Stored,
    /// The margins of the known terms, lowest first.
    known: Array<f32>,
}

impl Ranking {
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        Ok(Self { known: stored.array("known")?, stored })
    }

    pub fn models(&self) -> Result<Vec<FoldModel>> {
        self.stored.meta()
    }

    /// The margins of a group of the table.
    pub fn margins(&self, group: usize) -> Result<Array<f32>> {
        self.stored.array(&format!("{group}"))
    }

    /// Margins that cut the unlabelled rows into about equal parts, highest first.
    pub fn quantiles(&self) -> Result<Array<f32>> {
        self.stored.array("quantiles")
    }

    /// The share of the known terms that a margin outranks, rounded down to four places.
    pub fn score(&self, margin: f32) -> f64 {
        (10_000 * self.known.partition_point(|&known| known < margin) / self.known.len()) as f64 / 10_000.0
    }
}
