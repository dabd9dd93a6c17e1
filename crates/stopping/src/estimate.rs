//! Counts the good rows that a fitted curve expects among those that await a decision.

use serde::Serialize;

use crate::bands::Band;
use crate::curve::{Curve, normal};

/// The range comes from this many curves, each with its own luck.
const DRAWS: usize = 1000;
/// One outcome in this many is left below the range, and as many above it.
const TAIL_ONE_IN: usize = 20;
/// It is fixed, so that the same decisions give the same range.
const SEED: u64 = 0;

/// How many good rows await a decision, down to some depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The likeliest number.
    pub good_left: u64,
    /// The start of a range that should hold the true number nine times in ten.
    pub low: u64,
    /// Its end.
    pub high: u64,
    /// How many rows await a decision down to that depth.
    pub rows_left: u64,
    /// That depth. Nothing is claimed of the rows below it.
    pub to_depth: u64,
}

impl Estimate {
    /// `bands` must count every decision, so that none is taken for a row that is left.
    pub(crate) fn of(curve: &Curve, bands: &[Band]) -> Self {
        let rows_left: u64 = bands.iter().map(Band::left).sum();
        let moments = |shares: Vec<f64>| {
            let add = |[mean, variance]: [f64; 2], (band, share): (&Band, f64)| {
                let good = band.left() as f64 * share;
                [mean + good, variance + good * (1.0 - share)]
            };
            bands.iter().zip(shares).fold([0.0; 2], add)
        };
        let whole = |rows: f64| (rows.round() as u64).min(rows_left);
        let mut random = fastrand::Rng::with_seed(SEED);
        let mut outcomes = Vec::from_iter((0..DRAWS).map(|_| {
            let [mean, variance] = moments(curve.draw(&mut random));
            whole(mean + variance.sqrt() * normal(&mut random))
        }));
        outcomes.sort_unstable();
        let [mean, _] = moments(curve.shares());
        let good_left = whole(mean);
        let tail = DRAWS / TAIL_ONE_IN;
        Self {
            good_left,
            low: outcomes[tail].min(good_left),
            high: outcomes[DRAWS - 1 - tail].max(good_left),
            rows_left,
            to_depth: bands.last().map_or(0, |band| band.to),
        }
    }
}
