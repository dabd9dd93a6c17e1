//! Puts the curve, the estimate and the advice together, for the review page and the report.

use medphrase_decisions::{CurrentDecisions, Verdict};
use medphrase_results::{List, Products, verdicts_by_row};
use medphrase_work::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::advice::{self, FEWEST_DECISIONS};
use crate::bands::bands;
use crate::curve::Curve;
use crate::depths::place;
use crate::estimate::Estimate;
use crate::judged::{Judged, worked_through};

/// The estimate goes down to this many times the depth that has been worked through.
const HORIZON: u64 = 3;
const MOST_POINTS: usize = 20;
/// The share of fewer decisions would be mostly noise.
const FEWEST_IN_POINT: usize = 25;
/// The work is patchy if more than one row in this many was skipped.
const SKIPPED_ONE_IN: u64 = 4;

/// How the review has gone, and what is left.
///
/// A depth is a place, from 1, in the list as it would be if no judged row had left it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outlook {
    /// How many rows have a decision. A decision on a phrase that is no candidate does not count.
    pub judged: u64,
    /// Those decisions in groups of about equal size, in the order of depth. Where some are scattered below the part
    /// that has been worked through, the last group holds just those.
    pub points: Vec<Point>,
    /// The fitted curve, down to the depth of the estimate. It is empty if there is none.
    pub fitted: Vec<FittedShare>,
    /// The good rows that are left, unless the decisions are too few or too scattered to tell.
    pub estimate: Option<Estimate>,
    /// What that means for the reviewer, in a sentence or two.
    pub advice: String,
}

/// The decisions on a stretch of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The depth of the first.
    pub from: u64,
    /// The depth of the last.
    pub to: u64,
    /// How many there are.
    pub judged: u64,
    /// How many of them are `accept` or `synonym`.
    pub accepted: u64,
}

/// A point of the fitted curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FittedShare {
    /// A depth.
    pub depth: u64,
    /// The share of the rows near it that a reviewer is expected to accept.
    pub share: f64,
}

fn accepts(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Accept | Verdict::Synonym)
}

/// The outlook for a list, under the decisions that are in force now.
pub fn outlook(list: &List, decisions: &CurrentDecisions) -> Result<Outlook> {
    let verdicts = decisions
        .iter()
        .map(|(family, decision)| (family, accepts(decision.verdict)));
    let rows = Vec::from_iter(verdicts)
        .into_par_iter()
        .flat_map_iter(|(family, is_accepted)| {
            list.rows_of(family)
                .into_iter()
                .map(move |row| (row, is_accepted))
        });
    let (table, ranking) = list.ranked_table();
    let (judged, length) = place(table, ranking, rows.collect())?;
    Ok(Outlook::of(judged, length))
}

/// The same for a run that has got through `rank`, and whose list cannot be opened yet.
pub fn outlook_of_run(products: Products, decisions: &CurrentDecisions) -> Result<Outlook> {
    let verdicts = verdicts_by_row(&products.index()?, products.snapshot, decisions);
    let rows = verdicts
        .into_iter()
        .map(|(row, verdict)| (row, accepts(verdict)));
    let (judged, length) = place(&products.table()?, &products.ranking()?, rows.collect())?;
    Ok(Outlook::of(judged, length))
}

/// Cuts decisions into at most `most` groups, whose sizes differ by one at most.
fn points_of(judged: &[Judged], most: usize) -> impl Iterator<Item = Point> {
    let count = (judged.len() / FEWEST_IN_POINT).clamp(1, most);
    (0..count).filter_map(move |number| {
        let group = &judged[number * judged.len() / count..(number + 1) * judged.len() / count];
        Some(Point {
            from: group.first()?.depth,
            to: group.last()?.depth,
            judged: group.len() as u64,
            accepted: group.iter().filter(|row| row.is_accepted).count() as u64,
        })
    })
}

impl Outlook {
    /// The outlook for some decisions on a list of `length` rows, the judged ones included. A depth counts once, and
    /// only if the list has it.
    pub fn of(mut judged: Vec<Judged>, length: u64) -> Self {
        judged.retain(|row| (1..=length).contains(&row.depth));
        judged.sort_unstable();
        judged.dedup_by_key(|row| row.depth);
        let worked = worked_through(&judged);
        let scattered = &judged[worked.len()..];
        let scattered_points = if worked.is_empty() { MOST_POINTS } else { 1 };
        let points = points_of(worked, MOST_POINTS).chain(points_of(scattered, scattered_points));
        let mut outlook = Self {
            judged: judged.len() as u64,
            points: points.collect(),
            fitted: Vec::new(),
            estimate: None,
            advice: advice::without_estimate(judged.len()),
        };
        if let Some(last) = worked.last().filter(|_| worked.len() >= FEWEST_DECISIONS) {
            let reach = last.depth;
            let to_depth = reach.saturating_mul(HORIZON).min(length);
            let curve = Curve::fit(&bands(worked, to_depth));
            let bands = bands(&judged, to_depth);
            let shares = curve.shares();
            let estimate = Estimate::of(&curve, &bands);
            let is_patchy = (reach - worked.len() as u64) * SKIPPED_ONE_IN > reach;
            outlook.advice = advice::with_estimate(&estimate, &bands, &shares, is_patchy);
            outlook.estimate = Some(estimate);
            let fitted = bands.iter().zip(shares).map(|(band, share)| FittedShare {
                depth: band.from.midpoint(band.to),
                share: (1e4 * share).round() / 1e4,
            });
            outlook.fitted = fitted.collect();
        }
        if outlook.judged == length && length > 0 {
            outlook.advice = advice::ALL_JUDGED.into();
        }
        outlook
    }
}
