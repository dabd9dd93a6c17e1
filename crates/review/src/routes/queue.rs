//! `/api/queue`: a page of the rows that pass a filter and await the reviewer, best first.

use medphrase_decisions::Status;
use medphrase_results::Filter;
use serde_json::{Value, json};

use super::paging::{PAGE_ROWS, Paging, ROWS_ABOVE};
use crate::refusal::Result;
use crate::session::Visit;

pub(super) fn queue(visit: &Visit, filter: &Filter, paging: &Paging) -> Result<Value> {
    let list = &visit.open.list;
    let reviewer = Some(visit.reviewer.as_str());
    let selected = visit.open.select(filter)?;
    let place_of = |row| list.rank_under(filter, row);
    let opened_at = paging
        .at
        .as_ref()
        .and_then(|phrase| place_of(list.row_of(phrase)?));
    let (last_above, wanted_above, wanted_below) = match (paging.before, opened_at) {
        (Some(place), _) => (place.saturating_sub(1), PAGE_ROWS, 0),
        (None, Some(place)) => (place - 1, ROWS_ABOVE, PAGE_ROWS),
        (None, None) => (paging.after, 0, PAGE_ROWS),
    };
    let order = selected.order();
    let split = order.partition_point(|&row| place_of(row).is_none_or(|place| place <= last_above));

    let decisions = visit.open.decisions()?;
    let mut above = decisions
        .awaiting(selected.within(0..split), reviewer)
        .rev();
    let mut below = decisions.awaiting(selected.within(split..order.len()), reviewer);
    let mut page = Vec::from_iter(above.by_ref().take(wanted_above));
    page.reverse();
    page.extend(below.by_ref().take(wanted_below));
    let has_earlier = above.next().is_some();
    let has_more = below.next().is_some();
    let total = decisions.count_awaiting(&selected, reviewer);
    drop((above, below));
    drop(decisions);

    let with_place = |(entry, &row)| {
        let mut entry = json!(entry);
        entry["place"] = json!(place_of(row));
        entry
    };
    Ok(json!({
        "edition": list.edition(),
        "total": total,
        "rows": Vec::from_iter(list.entries(&page)?.into_iter().zip(&page).map(with_place)),
        "more": has_more,
        "earlier": has_earlier,
        "opened_at": opened_at,
        "absent": why_absent(visit, filter.search.trim())?,
    }))
}

/// Why the very phrase that was searched for is not among the rows to review, or null.
fn why_absent(visit: &Visit, search: &str) -> Result<Value> {
    if search.is_empty() {
        return Ok(Value::Null);
    }
    let decisions = visit.open.decisions()?;
    let ballot = decisions.ballot(search);
    let reason = match (ballot.decision(), ballot.latest_by(&visit.reviewer)) {
        (Some(decision), _) => format!("it was judged `{}`", decision.verdict),
        _ if ballot.status() == Status::Disputed => "it is disputed".into(),
        (None, Some(own)) => format!("you have marked it `{}`", own.verdict),
        (None, None) => return Ok(json!(visit.open.list.why_unlisted(search)?)),
    };
    Ok(json!({"reason": reason, "judged": true}))
}
