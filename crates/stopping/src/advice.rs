//! Tells the reviewer in a sentence or two what the estimate means, or why there is none.

use medphrase_work::{counted, thousands};

use crate::bands::Band;
use crate::estimate::Estimate;

/// With fewer decisions in the part that has been worked through, nothing is estimated.
pub(crate) const FEWEST_DECISIONS: usize = 50;
/// The advice rests on this many of the best rows that are left.
const NEXT_ROWS: u64 = 100;
/// If at least so many of a hundred are good, the work is plainly worth it.
const PLENTY: u64 = 40;
/// If fewer than so many are, it hardly is.
const SCARCE: u64 = 10;

pub(crate) const ALL_JUDGED: &str = "Every row of the list has been judged.";

/// Why so many decisions give no estimate.
pub(crate) fn without_estimate(judged: usize) -> String {
    match judged {
        0 => format!(
            "No row of this list has been judged yet. Judge the first {FEWEST_DECISIONS} to get an estimate of the good rows left."
        ),
        1..FEWEST_DECISIONS => format!(
            "With only {} it is too early to say how many good rows are left. That takes at least {FEWEST_DECISIONS} from the top of the list.",
            counted(judged as u64, "decision")
        ),
        _ => format!(
            "The {} decisions are too scattered over the list to say how many good rows are left. Judge the best rows in order, with no search, filter or queue, to get an estimate.",
            thousands(judged as u64)
        ),
    }
}

/// An estimate to two digits, since more would claim too much.
fn roughly(number: u64, most: u64) -> String {
    let unit = 10u64.pow(number.max(10).ilog10() - 1);
    thousands(((number + unit / 2) / unit * unit).min(most))
}

/// How many in a hundred of the next rows are expected to be good.
fn percent_of_next(bands: &[Band], shares: &[f64]) -> u64 {
    let mut rows = 0;
    let mut good = 0.0;
    for (band, share) in bands.iter().zip(shares) {
        let taken = band.left().min(NEXT_ROWS - rows);
        rows += taken;
        good += taken as f64 * share;
    }
    (100.0 * good / rows.max(1) as f64).round() as u64
}

/// `is_patchy` says that many rows were skipped in the part that has been worked through.
pub(crate) fn with_estimate(
    estimate: &Estimate,
    bands: &[Band],
    shares: &[f64],
    is_patchy: bool,
) -> String {
    let next = match percent_of_next(bands, shares) {
        0 => "Consider stopping: hardly any of the next rows should be good".into(),
        percent @ ..SCARCE => {
            format!("Consider stopping: only about {percent}% of the next rows should be good")
        }
        percent @ ..PLENTY => {
            format!("Go on if you have the time: about {percent}% of the next rows should be good")
        }
        99.. => "Keep going: nearly all of the next rows should be good".into(),
        percent => format!("Keep going: about {percent}% of the next rows should be good"),
    };
    let [good, low, high] = [estimate.good_left, estimate.low, estimate.high]
        .map(|number| roughly(number, estimate.rows_left));
    let proviso = if is_patchy {
        ", if the rows that were skipped are like those that were judged"
    } else {
        ""
    };
    format!(
        "{next}. Of the {} left down to row {}, expect about {good} to be good ({low} to {high}){proviso}.",
        counted(estimate.rows_left, "row"),
        thousands(estimate.to_depth),
    )
}

/// For an estimate that rests only on decisions from before the run.
pub(crate) fn after_run(estimate: &Estimate) -> String {
    let [good, low, high] = [estimate.good_left, estimate.low, estimate.high]
        .map(|number| roughly(number, estimate.rows_left));
    format!(
        "If the next {} are as good as those judged before the last run, about {good} will be accepted ({low} to {high}), but expect fewer. Judge the first {FEWEST_DECISIONS} rows of this list for a closer estimate.",
        counted(estimate.rows_left, "row"),
    )
}
