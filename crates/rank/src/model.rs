//! The model of one fold, and the binned rows that it reads.

use medphrase_discretize::{Bins, Rule};
use medphrase_learn::Method;
use medphrase_learn::binned::{Ensemble, Layout};
use serde::{Deserialize, Serialize};

/// Scores that vary by less than this are all the same, and are not scaled.
const LEAST_DEVIATION: f64 = 1e-9;

/// Under the Huber loss, a row that only just missed the shortlist has this score, which is below that of a sure
/// negative.
const SCORE_OF_RULED_OUT: f64 = -1.2;
/// Its score falls by this for each unit of log odds by which it missed.
const SLOPE_OF_RULED_OUT: f64 = 0.1;

/// Other learners have no score for a sure negative, so such a row then goes below all but one in this many.
const ONE_IN_MANY_BELOW: usize = 100;

/// The binary features that a table's bins stand for.
pub fn layout(bins: &Bins) -> Layout {
    let mut layout = Layout::default();
    for binning in bins.binnings() {
        match binning.rule {
            Rule::Flag => layout.push_flag(),
            _ if binning.rises => layout.push_rising(binning.rule.bins()),
            _ => layout.push_column(binning.rule.bins()),
        }
    }
    layout
}

/// The model that scores one fold, having been trained on the others.
#[derive(Serialize, Deserialize)]
pub struct FoldModel {
    ensemble: Ensemble,
    /// The mean and the standard deviation of its scores on its own fold, which put all folds on one scale.
    mean: f64,
    deviation: f64,
    /// The score of a row that only just missed the shortlist. The first release ruled none out.
    #[serde(default)]
    floor: f64,
}

fn floor_under(method: Method, mut scores: Vec<f64>) -> f64 {
    if method == Method::Huber || scores.is_empty() {
        return SCORE_OF_RULED_OUT;
    }
    let place = scores.len() / ONE_IN_MANY_BELOW;
    *scores.select_nth_unstable_by(place, f64::total_cmp).1
}

impl FoldModel {
    /// `own` is a sample of the fold's rows, which would have `ruled_out` more without the shortlist.
    pub(crate) fn new(
        ensemble: Ensemble,
        method: Method,
        layout: &Layout,
        own: &[&[u8]],
        ruled_out: usize,
    ) -> Self {
        let own_scores = ensemble.scores(layout, own);
        // The loss is indifferent to how far below -1 a score lies, so that part differs by chance among folds.
        let scores: Vec<f64> = own_scores
            .iter()
            .map(|score| score.max(-1.0))
            .chain(std::iter::repeat_n(-1.0, ruled_out))
            .collect();
        let count = scores.len().max(1) as f64;
        let mean = scores.iter().sum::<f64>() / count;
        let deviation = (scores
            .iter()
            .map(|score| (score - mean).powi(2))
            .sum::<f64>()
            / count)
            .sqrt();
        Self {
            ensemble,
            mean,
            deviation: if deviation > LEAST_DEVIATION {
                deviation
            } else {
                1.0
            },
            floor: floor_under(method, own_scores),
        }
    }

    /// Each row's margin: its score, in standard deviations above the mean.
    pub fn margins(&self, layout: &Layout, rows: &[&[u8]]) -> Vec<f32> {
        self.ensemble
            .scores(layout, rows)
            .iter()
            .map(|score| ((score - self.mean) / self.deviation) as f32)
            .collect()
    }

    /// The margin of a row that fell short of the screen's threshold by so much.
    pub(crate) fn margin_of_ruled_out(&self, shortfall: f32) -> f32 {
        self.contributions_of_ruled_out((-f64::from(shortfall), Vec::new()))
            .0 as f32
    }

    /// Turns the [contributions](medphrase_features::Screen::contributions) of the screen into those to a margin.
    pub fn contributions_of_ruled_out(&self, (start, parts): (f64, Vec<f64>)) -> (f64, Vec<f64>) {
        let scaled = |odds: f64| SLOPE_OF_RULED_OUT * odds / self.deviation;
        let floor = (self.floor - self.mean) / self.deviation;
        (
            floor + scaled(start),
            parts.into_iter().map(scaled).collect(),
        )
    }

    /// The margin of an average row, and what each column of this one adds to it.
    pub fn contributions(&self, layout: &Layout, row: &[u8]) -> (f64, Vec<f64>) {
        let (start, parts) = self.ensemble.contributions(layout, row);
        (
            (start - self.mean) / self.deviation,
            parts.iter().map(|part| part / self.deviation).collect(),
        )
    }
}
