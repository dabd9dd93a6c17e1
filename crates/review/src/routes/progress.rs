//! `/api/progress`, which the page asks every few seconds, and `/api/outlook`, which costs a pass over the decisions.

use medphrase_decisions::{Agreement, Status, Verdict};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::refusal::Result;
use crate::session::Visit;

/// How many phrases have each verdict, and how many of the suggested rows are left.
pub(super) fn progress(visit: &Visit, _: IgnoredAny) -> Result<Value> {
    let list = &visit.open.list;
    let decisions = visit.open.decisions()?;
    let current = decisions.current();
    let count = |verdict: Verdict| (verdict.name(), current.count(verdict));
    let suggested = list.suggested();
    let [undated, records] = list.undated_records();
    Ok(json!({
        "edition": list.edition(),
        "reviewer": visit.reviewer,
        "has_queues": list.has_queues(),
        "counts": Value::from_iter(Verdict::JUDGEMENTS.map(count)),
        "suggested_left": suggested as usize - decisions.count_up_to(suggested, None),
        "default_reviewer": visit.session.default_reviewer,
        // It tells this project's notes and undos from another's, which the browser may have kept for the same port.
        "project": list.decisions_path(),
        "opinions": current.opinions(),
        "pending": current.count_with(Status::Pending),
        "disputed": current.count_with(Status::Disputed),
        "records": records,
        "undated": undated,
    }))
}

/// When to stop, and how well the reviewers agree.
pub(super) fn outlook(visit: &Visit, _: IgnoredAny) -> Result<Value> {
    let decisions = visit.open.decisions()?;
    Ok(json!({
        "stopping": medphrase_stopping::outlook(&visit.open.list, decisions.current())?,
        "agreement": Agreement::of(decisions.current()),
    }))
}
