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
    /// The fitted curve, down to the depth of the estimate. It is empty unless the estimate comes from a curve.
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
    let is_listed = |row| list.rank(row).is_some();
    let ([earlier, fresh], length) = place(table, ranking, rows.collect(), is_listed)?;
    Ok(Outlook::after_run(earlier, fresh, length))
}

/// The same for a run that has got through `rank`, and whose list cannot be opened yet.
pub fn outlook_of_run(products: Products, decisions: &CurrentDecisions) -> Result<Outlook> {
    let verdicts = verdicts_by_row(&products.index()?, products.snapshot, decisions);
    let rows = verdicts
        .into_iter()
        .map(|(row, verdict)| (row, accepts(verdict)));
    let table = products.table()?;
    let ([earlier, fresh], length) =
        place(&table, &products.ranking()?, rows.collect(), |_| false)?;
    Ok(Outlook::after_run(earlier, fresh, length))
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

/// An estimate from nothing but the share accepted of some earlier decisions, which are taken to come before all the
/// listed rows. `fresh` and the estimate's depth go by rank. With no slope to go on, the likeliest curve is level.
fn pooled_estimate(earlier: &[Judged], fresh: &[Judged], listed: u64) -> Estimate {
    let count = earlier.len() as u64;
    let to_depth = (count * HORIZON).min(count + listed);
    let mut pooled = bands(&[], to_depth);
    if let Some(middle) = pooled.iter_mut().find(|band| band.to >= count / 2) {
        middle.judged = count;
        middle.accepted = earlier.iter().filter(|row| row.is_accepted).count() as u64;
    }
    let depths = (1..=count).chain(fresh.iter().map(|row| count + row.depth));
    let in_turn = earlier.iter().chain(fresh).zip(depths);
    let in_turn = Vec::from_iter(in_turn.map(|(&row, depth)| Judged { depth, ..row }));
    let mut estimate = Estimate::of(&Curve::fit(&pooled), &bands(&in_turn, to_depth));
    estimate.to_depth -= count;
    estimate
}

impl Outlook {
    /// The outlook when some rows were judged `earlier` than the run that made the list, and the `fresh` ones since.
    ///
    /// The run has learned from the earlier decisions, so the rejected rows have sunk among listed rows that are far
    /// better than they are. A curve through them would advise stopping much too soon. They are plotted, but the curve
    /// is fitted to the fresh decisions alone. Until those are enough, the earlier ones give only their overall share.
    pub fn after_run(mut earlier: Vec<Judged>, mut fresh: Vec<Judged>, length: u64) -> Self {
        let mut outlook = Self::of([&earlier[..], &fresh].concat(), length);
        earlier.retain(|row| (1..=length).contains(&row.depth));
        if earlier.is_empty() || outlook.judged == length {
            return outlook;
        }
        earlier.sort_unstable();
        earlier.dedup_by_key(|row| row.depth);
        fresh.retain(|row| (1..=length).contains(&row.depth));
        fresh.sort_unstable();
        for row in &mut fresh {
            row.depth -= earlier.partition_point(|other| other.depth < row.depth) as u64;
        }
        fresh.dedup_by_key(|row| row.depth);
        let listed = length - earlier.len() as u64;
        let by_rank = Self::of(fresh.clone(), listed);
        let worked = worked_through(&earlier);
        outlook.fitted = by_rank.fitted;
        outlook.estimate = by_rank.estimate;
        if by_rank.estimate.is_some() || !fresh.is_empty() && worked.len() < FEWEST_DECISIONS {
            outlook.advice = by_rank.advice;
        } else if worked.len() >= FEWEST_DECISIONS {
            let estimate = pooled_estimate(worked, &fresh, listed);
            outlook.advice = advice::after_run(&estimate);
            outlook.estimate = Some(estimate);
        }
        let ranks_above = Vec::from_iter(
            earlier
                .iter()
                .zip(1..)
                .map(|(row, place)| row.depth - place),
        );
        let depth_of = |rank: u64| rank + ranks_above.partition_point(|&above| above < rank) as u64;
        for point in &mut outlook.fitted {
            point.depth = depth_of(point.depth);
        }
        if let Some(estimate) = &mut outlook.estimate {
            estimate.to_depth = depth_of(estimate.to_depth);
        }
        outlook
    }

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
