//! Fits the share of accepted rows in each band, and says how sure that fit is.
//!
//! The log odds of acceptance are taken to run nearly straight against the logarithm of depth, with a slope that
//! drifts at random. That is a smoothing spline. Where there are decisions it follows them, and where there are none it
//! goes on as it was going, with a doubt that grows with the distance. The likeliest curve is found by Newton's method,
//! and the doubt is the normal distribution that has the same curvature there (Laplace's approximation).

use crate::bands::{Band, WIDTH};
use crate::cholesky::Cholesky;

/// How far the log odds at the top of the list may be from even, as a standard deviation.
const TOP_SPREAD: f64 = 3.0;
/// The same for the slope at the top.
const SLOPE_SPREAD: f64 = 1.0;
/// The same for the change of the slope while depth grows by a factor of e.
const DRIFT: f64 = 0.7;
const MOST_STEPS: usize = 100;
/// A step of Newton's method is shortened so that no log odds move further than this, lest it overshoot.
const LONGEST_STEP: f64 = 1.0;
const TOLERANCE: f64 = 1e-6;

pub(crate) struct Curve {
    log_odds: Vec<f64>,
    /// The inverse of their covariance.
    precision: Cholesky,
    /// The last band that has a decision.
    last_judged: usize,
}

fn share_of(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// A standard normal number, by the method of Box and Muller.
pub(crate) fn normal(random: &mut fastrand::Rng) -> f64 {
    let radius = (-2.0 * (1.0 - random.f64()).ln()).sqrt();
    radius * (std::f64::consts::TAU * random.f64()).cos()
}

/// The precision of the log odds of so many bands before any decision is seen.
fn prior(bands: usize) -> Vec<Vec<f64>> {
    let mut precision = vec![vec![0.0; bands]; bands];
    for band in 0..bands {
        let (first, weights, spread): (usize, &[f64], f64) = match band {
            0 => (0, &[1.0], TOP_SPREAD),
            1 => (0, &[-1.0, 1.0], SLOPE_SPREAD * WIDTH),
            _ => (band - 2, &[1.0, -2.0, 1.0], DRIFT * WIDTH.powf(1.5)),
        };
        for (row, one) in (first..).zip(weights) {
            for (column, other) in (first..).zip(weights) {
                precision[row][column] += one * other / (spread * spread);
            }
        }
    }
    precision
}

impl Curve {
    pub fn fit(bands: &[Band]) -> Self {
        let prior = prior(bands.len());
        let mut log_odds = vec![0.0; bands.len()];
        let mut steps = 0;
        loop {
            let mut curvature = prior.clone();
            let mut gradient = Vec::new();
            for (number, band) in bands.iter().enumerate() {
                let share = share_of(log_odds[number]);
                let pulls = prior[number].iter().zip(&log_odds);
                let pull: f64 = pulls.map(|(weight, value)| weight * value).sum();
                gradient.push(band.accepted as f64 - band.judged as f64 * share - pull);
                curvature[number][number] += band.judged as f64 * share * (1.0 - share);
            }
            let precision = Cholesky::of(&curvature);
            let step = precision.solve(&gradient);
            let length = step
                .iter()
                .fold(0.0, |most: f64, part| most.max(part.abs()));
            steps += 1;
            if length < TOLERANCE || steps == MOST_STEPS {
                return Self {
                    log_odds,
                    precision,
                    last_judged: bands.iter().rposition(|band| band.judged > 0).unwrap_or(0),
                };
            }
            for (value, part) in log_odds.iter_mut().zip(step) {
                *value += part * (LONGEST_STEP / length).min(1.0);
            }
        }
    }

    /// The likeliest share in each band.
    pub fn shares(&self) -> Vec<f64> {
        self.shares_of(self.log_odds.clone())
    }

    /// One set of shares that the decisions allow, drawn by its probability.
    pub fn draw(&self, random: &mut fastrand::Rng) -> Vec<f64> {
        let noise = self.log_odds.iter().map(|_| normal(random)).collect();
        let errors = self.precision.solve_transposed(noise);
        let sums = self.log_odds.iter().zip(errors);
        self.shares_of(sums.map(|(value, error)| value + error).collect())
    }

    /// The list is ranked, so a lucky streak at the end of the decisions is not carried on as a rise.
    fn shares_of(&self, mut log_odds: Vec<f64>) -> Vec<f64> {
        for band in self.last_judged + 1..log_odds.len() {
            log_odds[band] = log_odds[band].min(log_odds[band - 1]);
        }
        log_odds.into_iter().map(share_of).collect()
    }
}
