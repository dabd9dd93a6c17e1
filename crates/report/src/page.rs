//! `report.html`: one page on a run, which needs no other file.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use medphrase_decisions::Agreement;
use medphrase_features::Column;
use medphrase_reasons::topic_of;
use medphrase_results::Products;
use medphrase_results::summaries::{
    ExportSummary, IndexSummary, IngestSummary, LinkSummary, RankSummary, SelectSummary,
};
use medphrase_results::trends::Trends;
use medphrase_stopping::Outlook;
use medphrase_work::{Result, counted, thousands};

use crate::changes::Change;
use crate::chart::{Axis, Bar, bars, lines};
use crate::facts::Facts;
use crate::list_file::rows;
use crate::queue_head::QueueHead;
use crate::run_file::{RunFile, StageRun};
use crate::verdict::{Level, Verdict};
use crate::{provenance, queues, stopping, team, trends};

/// The style sheet of the report, which other pages share.
pub const STYLE: &str = include_str!("style.css");

const BEST_SHOWN: usize = 25;
/// Of the new concepts, the synonyms and the variants.
const QUEUED_SHOWN: [usize; 3] = [25, 10, 5];
const CHANGES_SHOWN: usize = 12;
const HISTOGRAM_BINS: usize = 30;

pub(crate) fn page(
    run: &RunFile,
    products: Products,
    export: &ExportSummary,
    list: &Path,
    changes: &[Change],
    rising: Option<&Trends>,
    (outlook, agreement): (&Outlook, &Agreement),
) -> Result<String> {
    let ingest: IngestSummary = products.summary()?;
    let rank: RankSummary = products.summary()?;
    let ranking = products.ranking()?;
    let linked: LinkSummary = products.summary()?;
    let heads = QueueHead::of_all(
        list.parent().unwrap_or(list),
        linked.lengths(),
        QUEUED_SHOWN,
    );
    let verdict = Verdict::on(&Facts::of(products, export, rising)?);
    let finished = run.finished.strftime("%F at %T UTC");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "MedPhrase report, " (finished) }
            style { (PreEscaped(STYLE)) }
            header {
                h1 { (counted(export.rows, "phrase")) " that the lexicon lacks" }
                @if let ([new, synonyms, variants], false) = (&heads[..], verdict.level() == Level::Unsound) {
                    p { "The best of them are " (new.title()) ", " (synonyms.title()) " and " (variants.title()) "." }
                }
                p {
                    "From " (counted(ingest.records, "record")) ", by MedPhrase " (run.version)
                    " with the " (run.settings.profile.name()) " profile, on " (finished) "."
                }
            }
            main {
                (verdict.section())
                div {
                    @for head in &heads { section id=(head.queue.name()) { (queues::table(head)) } }
                    section #best { (best(list)) }
                    @if let Some(rising) = rising { section #trends { (trends::section(rising)) } }
                    section #changes { (changed(changes)) }
                    section #time { (times(&run.stages)) }
                }
                div {
                    section #files { (provenance::files(products.snapshot)) }
                    section #settings { (provenance::settings(products.snapshot)) }
                    section #stopping { (stopping::section(outlook, export)) }
                    (team::section(agreement))
                    @if !heads.is_empty() { section #proposals { (queues::trust(&linked)) } }
                    section #funnel { (funnel(&ingest, &products.summary()?, &products.summary()?, export)) }
                    section #scores { (margins(ranking.known(), &ranking.quantiles()?)) }
                    section #folds { (folds(&rank)) }
                    section #evidence { (strongest(&rank, products.table()?.columns())) }
                }
            }
        }
    };
    Ok(medphrase_text::printable(&page.into_string()).into_owned())
}

fn best(list: &Path) -> Markup {
    html! {
        h2 { "Best phrases" }
        p { "A score is the share of known terms that a phrase outranks." }
        table {
            tr { th.number { "Rank" } th { "Phrase" } th.number { "Score" } th.number { "Records" } }
            @for row in rows(list).take(BEST_SHOWN) {
                tr {
                    td.number { (row.rank) }
                    td { (row.phrase) }
                    td.number { (row.score) }
                    td.number { (row.documents) }
                }
            }
        }
    }
}

fn changed(changes: &[Change]) -> Markup {
    let is_new_at = |(change, place): (&Change, usize)| {
        change.previous_rank.is_none() && change.rank == Some(place)
    };
    let is_first_list = changes.iter().zip(1..).all(is_new_at);
    let place = |rank: Option<usize>| rank.map_or("unlisted".into(), |rank| rank.to_string());
    html! {
        h2 { "What changed near the top" }
        @if changes.is_empty() {
            p { "Nothing." }
        } @else if is_first_list {
            p { "All of it is new." }
        } @else {
            p { "The rest is in changes.tsv." }
            @for same in changes.chunk_by(|one, next| one.kind == next.kind) {
                h3 { (thousands(same.len() as u64)) " " (same[0].kind.name()) }
                ul.changes {
                    @for change in same.iter().take(CHANGES_SHOWN) {
                        li { (change.phrase) " " small { (place(change.previous_rank)) " → " (place(change.rank)) } }
                    }
                }
            }
        }
    }
}

fn funnel(
    ingest: &IngestSummary,
    index: &IndexSummary,
    select: &SelectSummary,
    export: &ExportSummary,
) -> Markup {
    let steps = [
        ("Records", ingest.records),
        ("Words", index.totals.words),
        ("Distinct n-grams", index.totals.distinct),
        ("Frequent enough", index.totals.rows.into()),
        ("Candidates", select.candidates),
        ("of which known", select.known),
        ("of which judged", export.judged),
        ("Listed", export.rows),
        ("Above the cut-off", export.rows_above_cut_off),
    ];
    let bar = |(name, count): (&str, u64)| Bar {
        label: name.into(),
        length: (count as f64).ln_1p(),
        figure: thousands(count),
    };
    html! {
        h2 { "From records to candidates" }
        p { "The bars are on a logarithmic scale." }
        (bars(&steps.map(bar)))
    }
}

/// `known` and `new` are even samples of margins.
fn margins(known: &[f32], new: &[f32]) -> Markup {
    let all = || known.iter().chain(new).map(|&margin| f64::from(margin));
    let range = [all().fold(0.0, f64::min), all().fold(0.0, f64::max)];
    let width = ((range[1] - range[0]) / HISTOGRAM_BINS as f64).max(1e-6);
    let outline = |margins: &[f32]| {
        let mut percents = [0.0; HISTOGRAM_BINS];
        for &margin in margins {
            percents
                [(((f64::from(margin) - range[0]) / width) as usize).min(HISTOGRAM_BINS - 1)] +=
                100.0 / margins.len() as f64;
        }
        let step = |(percent, bin): (f64, u32)| {
            [bin, bin + 1].map(|edge| [range[0] + width * f64::from(edge), percent])
        };
        Vec::from_iter(percents.into_iter().zip(0..).flat_map(step))
    };
    let outlines = [
        ("Known terms".into(), outline(known)),
        ("New phrases".into(), outline(new)),
    ];
    let highest = outlines
        .iter()
        .flat_map(|(_, points)| points)
        .map(|point| point[1])
        .fold(0.0, f64::max);
    html! {
        h2 { "Known terms against new phrases" }
        p { "Each is scored by a model that never saw it. The new phrases to review lie among the known terms." }
        (lines(&Axis::covering("Margin", range, 1.0), &Axis::covering("Percent", [0.0, highest], 5.0), &outlines))
    }
}

fn folds(rank: &RankSummary) -> Markup {
    let curve = |(fold, precisions): (usize, &Vec<f64>)| {
        let average = rank.average_precision[fold].unwrap_or_default();
        let point = |(&precision, step): (&f64, u32)| {
            [f64::from(step) / precisions.len() as f64, precision]
        };
        (
            format!("Fold {}: average {average:.3}", fold + 1),
            precisions.iter().zip(1..).map(point).collect(),
        )
    };
    let curves = Vec::from_iter(rank.precision_by_recall.iter().enumerate().map(curve));
    html! {
        h2 { "Precision and recall" }
        p {
            "How well each fold's known terms come back. Good new phrases count as misses, so this is a floor. "
            "Chance is " (format!("{:.3}", rank.chance)) "."
        }
        (lines(&Axis::of_shares("Recall"), &Axis::of_shares("Precision"), &curves))
    }
}

/// Kindred columns are added up, under the topics that a phrase's reasons have.
fn strongest(rank: &RankSummary, columns: &[Column]) -> Markup {
    let mut topics = Vec::<(String, f64)>::new();
    for strong in &rank.strongest {
        let column = columns
            .iter()
            .find(|column| column.meaning == strong.evidence);
        let topic = column.map_or_else(|| strong.evidence.clone(), topic_of);
        match topics.iter_mut().find(|(other, _)| *other == topic) {
            Some((_, lead)) => *lead += strong.lead,
            None => topics.push((topic, strong.lead)),
        }
    }
    topics.sort_by(|a, b| b.1.total_cmp(&a.1));
    let leads = topics.into_iter().map(|(label, lead)| Bar {
        label,
        length: lead,
        figure: format!("{lead:.2}"),
    });
    html! {
        h2 { "Strongest evidence" }
        p { "What the strongest columns of each kind add to the lead of known terms over other phrases, in margin, estimated from a sample." }
        (bars(&Vec::from_iter(leads)))
    }
}

fn times(stages: &[StageRun]) -> Markup {
    let bar = |run: &StageRun| Bar {
        label: run.stage.name().into(),
        length: if run.reused { 0.0 } else { run.seconds },
        figure: if run.reused {
            "reused".into()
        } else {
            format!("{:.1} s", run.seconds)
        },
    };
    let times = Vec::from_iter(stages.iter().map(bar));
    html! {
        h2 { "Time by stage" }
        p { (format!("{:.1}", times.iter().map(|bar| bar.length).sum::<f64>())) " seconds in all." }
        (bars(&times))
    }
}
