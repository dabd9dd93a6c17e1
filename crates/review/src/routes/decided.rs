//! `/api/decided`: a page of the decisions in force, of the disputes, or of the phrases that a reviewer has set aside.

use std::cmp::Reverse;

use jiff::Timestamp;
use medphrase_decisions::{Ballot, Decision, Role, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use super::paging::{PAGE_ROWS, ROWS_ABOVE};
use crate::refusal::Result;
use crate::session::Visit;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum View {
    #[default]
    InForce,
    /// Those in force, and the reviewer's own votes that await others.
    Decided,
    Disputes,
    Aside,
}

impl View {
    /// The line that stands for a phrase in this view, if the view has the phrase.
    fn line_of<'a>(self, ballot: &'a Ballot, reviewer: &str) -> Option<&'a Decision> {
        match (self, ballot.status()) {
            (Self::InForce | Self::Decided, Status::Decided) => ballot.decision(),
            (Self::Decided, Status::Pending) => ballot.vote_by(reviewer),
            (Self::Disputes, Status::Disputed) => ballot.judgements().last(),
            (Self::Aside, _) if ballot.is_set_aside_by(reviewer) => ballot.latest_by(reviewer),
            _ => None,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Wanted {
    view: View,
    /// Pieces of text that a row must all hold.
    text: String,
    // These are as in `Paging`, which a query string cannot nest.
    after: usize,
    before: Option<usize>,
    at: Option<String>,
}

/// Whether the lines that a row shows hold each of some pieces, which are in small letters.
fn holds_all(line: &Decision, ballot: &Ballot, pieces: &[&str]) -> bool {
    // The others' votes are hidden while a phrase is pending, so a search must not give them away.
    let votes = ballot
        .judgements()
        .filter(|_| ballot.status() != Status::Pending && line.role != Role::Sole);
    let mut text = String::new();
    for line in votes.chain([line]) {
        let parts = [
            &line.phrase,
            line.verdict.name(),
            &line.synonym_of,
            &line.label,
            &line.reviewer,
            &line.note,
        ];
        text.extend(parts.into_iter().flat_map(|part| [part, " "]));
    }
    let text = text.to_lowercase();
    pieces.iter().all(|piece| text.contains(piece))
}

/// A phrase's family and its ballot, with the line that stands for it.
type Found<'a> = (&'a str, &'a Ballot, &'a Decision);

fn newest_first<'a>(&(family, _, line): &Found<'a>) -> (Reverse<Timestamp>, &'a str) {
    (Reverse(line.time), family)
}

pub(super) fn decided(visit: &Visit, wanted: Wanted) -> Result<Value> {
    let search = wanted.text.to_lowercase();
    let pieces = Vec::from_iter(search.split_whitespace());
    let decisions = visit.open.decisions()?;
    let lines = decisions
        .current()
        .ballots()
        .filter_map(|(family, ballot)| {
            let line = wanted.view.line_of(ballot, &visit.reviewer)?;
            (pieces.is_empty() || holds_all(line, ballot, &pieces))
                .then_some((family, ballot, line))
        });
    let mut found = Vec::from_iter(lines);
    let family_at = wanted.at.map(|phrase| visit.open.list.family_of(&phrase));
    let opened_at = found
        .iter()
        .find(|(family, ..)| Some(*family) == family_at.as_deref());
    let opened_at = opened_at.map(|at| {
        found
            .iter()
            .filter(|row| newest_first(row) < newest_first(at))
            .count()
    });
    let span = match (wanted.before, opened_at) {
        (Some(place), _) => place.saturating_sub(1 + PAGE_ROWS)..place.saturating_sub(1),
        (None, Some(above)) => above.saturating_sub(ROWS_ABOVE)..above + PAGE_ROWS,
        (None, None) => wanted.after..wanted.after.saturating_add(PAGE_ROWS),
    };

    // Only the decisions up to the end of the page need to be in order.
    let total = found.len();
    if span.end < total {
        found.select_nth_unstable_by_key(span.end, newest_first);
        found.truncate(span.end);
    }
    found.sort_unstable_by_key(newest_first);
    let row = |(&(_, ballot, line), place): (&Found, usize)| {
        let mut row = json!(line);
        row["place"] = json!(place);
        row["status"] = json!(ballot.status());
        row["settled"] = json!(line.role == Role::Settlement);
        if ballot.status() != Status::Pending {
            row["votes"] = json!(ballot.votes());
        }
        row
    };
    Ok(json!({
        "edition": visit.open.list.edition(),
        "total": total,
        "rows": Vec::from_iter(found.iter().zip(1..).skip(span.start).map(row)),
        "more": span.end < total,
        "earlier": span.start > 0,
    }))
}
