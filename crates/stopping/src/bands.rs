//! Cuts the list into narrow bands of depth, within which the share of good rows is taken to be even.

use crate::judged::Judged;

/// Bands are this wide on the logarithmic scale of depth, so each ends about a tenth deeper than the one before.
pub(crate) const WIDTH: f64 = 0.1;
/// This is added to depths before their logarithm is taken, since the first few rows differ little.
const OFFSET: f64 = 25.0;

/// Some adjacent rows, with their decisions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    /// The depth of its first row.
    pub from: u64,
    /// That of its last.
    pub to: u64,
    pub judged: u64,
    pub accepted: u64,
}

impl Band {
    /// Counts those of some decisions, which are in the order of depth, that lie in a range of depths.
    pub fn of(from: u64, to: u64, judged: &[Judged]) -> Self {
        let start = judged.partition_point(|row| row.depth < from);
        let within = &judged[start..judged.partition_point(|row| row.depth <= to)];
        Self {
            from,
            to,
            judged: within.len() as u64,
            accepted: within.iter().filter(|row| row.is_accepted).count() as u64,
        }
    }

    /// How many of its rows await a decision.
    pub fn left(&self) -> u64 {
        self.to + 1 - self.from - self.judged
    }
}

/// The bands down to a depth, with their share of some decisions.
pub(crate) fn bands(judged: &[Judged], to_depth: u64) -> Vec<Band> {
    let mut bands = Vec::new();
    let mut from = 1;
    while from <= to_depth {
        let end = OFFSET * (WIDTH * (bands.len() + 1) as f64).exp_m1();
        let to = (end.round() as u64).clamp(from, to_depth);
        bands.push(Band::of(from, to, judged));
        from = to + 1;
    }
    bands
}
