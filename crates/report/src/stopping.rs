//! The report's section on when to stop: the share of rows that reviewers accepted, against depth in the list.

use maud::{Markup, html};
use medphrase_results::summaries::ExportSummary;
use medphrase_stopping::{Outlook, Point};
use medphrase_work::{counted, thousands};

use crate::chart::{Axis, lines};

fn share(point: &Point) -> f64 {
    point.accepted as f64 / point.judged.max(1) as f64
}

pub(crate) fn section(outlook: &Outlook, export: &ExportSummary) -> Markup {
    html! {
        h2 { "When to stop reviewing" }
        p.advice { (outlook.advice) }
        @if outlook.estimate.is_none() && export.rows_above_cut_off > 0 {
            p { "Until then, the scores alone suggest reviewing the first " (counted(export.rows_above_cut_off, "row")) "." }
        }
        @if !outlook.points.is_empty() {
            p {
                "This rests on the " (counted(outlook.judged, "row")) " judged before the run. Depth counts those rows too, "
                "each where this run would rank it."
            }
            (chart(outlook))
            details {
                summary { "The decisions by depth" }
                table {
                    tr { th scope="col" { "Depth" } th.number scope="col" { "Judged" } th.number scope="col" { "Accepted" } }
                    @for point in &outlook.points {
                        tr {
                            td { (thousands(point.from)) " to " (thousands(point.to)) }
                            td.number { (thousands(point.judged)) }
                            td.number { (thousands(point.accepted)) }
                        }
                    }
                }
            }
        }
    }
}

fn chart(outlook: &Outlook) -> Markup {
    // A few decisions far down the list would squeeze all the others against the axis.
    let deepest = match outlook.estimate {
        Some(estimate) => estimate.to_depth,
        None => outlook.points.last().map_or(1, |point| point.to),
    };
    let shown = outlook.points.iter().filter(|point| point.to <= deepest);
    let steps = shown.flat_map(|point| {
        [point.from.saturating_sub(1), point.to].map(|depth| [depth as f64, share(point)])
    });
    let mut series = vec![("Accepted".to_owned(), steps.collect())];
    if !outlook.fitted.is_empty() {
        let fitted = outlook
            .fitted
            .iter()
            .map(|point| [point.depth as f64, point.share]);
        series.push(("Expected".into(), fitted.collect()));
    }
    let unit = 10u64.pow((deepest / 3).max(1).ilog10());
    let depths = Axis::covering("Depth in the list", [0.0, deepest as f64], unit as f64);
    lines(&depths, &Axis::of_shares("Share accepted"), &series)
}
