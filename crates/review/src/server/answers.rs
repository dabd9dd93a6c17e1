//! What the page asks for, as JSON.

use std::cmp::Reverse;

use jiff::Timestamp;
use medphrase_decisions::{Decision, Verdict};
use medphrase_pipeline::Filter;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::desk::View;
use crate::error::Result;

/// Each row of a page costs about a millisecond, to unpack its group of the table.
const PAGE: usize = 30;
const HEADINGS_OFFERED: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    /// A phrase, or some text to look for.
    text: String,
    /// The last place that the page has. In the queue that is a rank, which no decision moves.
    after: u32,
}

pub(super) fn queue(view: &View, filter: &Filter, asked: Asked) -> Result<Value> {
    let (list, selected) = (&view.list, view.select(filter)?);
    let start = selected.partition_point(|&row| list.rank(row) <= Some(asked.after));
    let page = Vec::from_iter(view.open(&selected[start..]).take(PAGE + 1));
    let is_selected =
        |&&row: &&u32| selected.binary_search_by_key(&list.rank(row), |&row| list.rank(row)).is_ok();
    Ok(json!({
        "edition": list.edition(),
        "total": selected.len() - view.judged.iter().filter(is_selected).count(),
        "rows": list.entries(&page[..page.len().min(PAGE)])?,
        "more": page.len() > PAGE,
    }))
}

/// The decisions in force, newest first.
pub(super) fn decided(view: &View, asked: Asked) -> Result<Value> {
    let search = asked.text.to_lowercase();
    let is_wanted = |decision: &&Decision| {
        let Decision { phrase, verdict, synonym_of, reviewer, note, .. } = decision;
        let text = format!("{phrase} {verdict} {synonym_of} {reviewer} {note}").to_lowercase();
        search.split_whitespace().all(|piece| text.contains(piece))
    };
    let mut decisions = Vec::from_iter(view.standing.iter().map(|(_, decision)| decision).filter(is_wanted));
    decisions.sort_by_key(|decision| Reverse(decision.time));
    let rest = decisions.get(asked.after as usize..).unwrap_or_default();
    Ok(
        json!({"edition": view.list.edition(), "total": decisions.len(), "rows": rest[..rest.len().min(PAGE)], "more": rest.len() > PAGE}),
    )
}

/// A judged phrase that the corpus no longer holds has no dossier.
pub(super) fn evidence(view: &View, asked: Asked) -> Result<Value> {
    let dossier = view.list.dossiers(view.list.row_of(&asked.text).as_slice())?.pop();
    Ok(json!({"dossier": dossier, "decision": view.decision(&asked.text)}))
}

pub(super) fn headings(view: &View, asked: Asked) -> Result<Value> {
    Ok(view.list.headings(&asked.text).take(HEADINGS_OFFERED).collect())
}

pub(super) fn progress(view: &View, reviewer: &str) -> Result<Value> {
    let decisions = || view.standing.iter().map(|(_, decision)| decision);
    let count = |verdict: Verdict| {
        (verdict.name(), decisions().filter(|decision| decision.verdict == verdict).count())
    };
    let suggested = view.list.suggested();
    Ok(json!({
        "edition": view.list.edition(),
        "reviewer": reviewer,
        "counts": Value::from_iter(Verdict::JUDGEMENTS.map(count)),
        "suggested_left": suggested as usize - view.judged.iter().filter(|&&row| view.list.rank(row) <= Some(suggested)).count(),
    }))
}

#[derive(Deserialize)]
pub(super) struct Sent {
    phrase: String,
    decision: Verdict,
    #[serde(default)]
    synonym_of: String,
    #[serde(default)]
    note: String,
    /// The time of the decision that the page showed for the phrase.
    seen: Option<Timestamp>,
}

pub(super) fn decide(view: &View, reviewer: &str, sent: Sent) -> Result<Value> {
    let Sent { phrase, decision: verdict, synonym_of, note, seen } = sent;
    view.decide(
        Decision { phrase, verdict, synonym_of, reviewer: reviewer.into(), time: Timestamp::default(), note },
        seen,
    )?;
    Ok(json!({"kept": true}))
}
