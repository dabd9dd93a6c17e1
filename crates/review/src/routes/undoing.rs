//! `/api/undo`: withdraws some of the reviewer's own decisions, and never another's.

use std::collections::HashSet;
use std::num::NonZeroU8;

use jiff::Timestamp;
use medphrase_decisions::{CurrentDecisions, Decision, Role, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::Result;
use crate::session::Visit;

#[derive(Deserialize)]
pub(super) struct Withdrawals {
    decisions: Vec<Withdrawal>,
}

/// A decision, as `/api/judge` said that it was saved.
#[derive(Deserialize)]
struct Withdrawal {
    phrase: String,
    time: Timestamp,
}

/// The line that withdraws a reviewer's decision of that time, and the decision. There is none if it is not their
/// latest on the phrase, or if someone has overruled or settled it since.
pub(super) fn undo_of<'a>(
    current: &'a CurrentDecisions,
    family: &str,
    reviewer: &str,
    time: Timestamp,
) -> Option<(Decision, &'a Decision)> {
    let ballot = current.ballot(family);
    let own = ballot.latest_by(reviewer).filter(|own| own.time == time)?;
    let later = Vec::from_iter(ballot.judgements().filter(|line| line.time > time));
    if later.iter().any(|line| !matches!(line.role, Role::Vote(_))) {
        return None;
    }
    let undo = Decision {
        reviewer: reviewer.into(),
        time: current.next_time(family),
        // With one opinion an undo withdraws the top line, whoever wrote it. As a vote it withdraws only its writer's.
        role: if own.role == Role::Sole && !later.is_empty() {
            Role::Vote(NonZeroU8::MIN)
        } else {
            own.role
        },
        // It is spelt as the decision that it withdraws.
        ..Decision::new(own.phrase.clone(), Verdict::Undo)
    };
    Some((undo, own))
}

/// Withdraws, in one write, those of the decisions that still stand, and lists them.
pub(super) fn undo(visit: &Visit, withdrawals: Withdrawals) -> Result<Value> {
    let mut decisions = visit.open.decisions()?;
    let appender = decisions.lock_file()?;
    let wanted = withdrawals
        .decisions
        .iter()
        .map(|wanted| (visit.open.list.family_of(&wanted.phrase), wanted.time));
    let mut wanted = Vec::from_iter(wanted);
    // A second undo of one phrase would withdraw the decision before.
    let mut families = HashSet::new();
    wanted.retain(|(family, _)| families.insert(family.clone()));
    let (lines, undone): (Vec<_>, Vec<_>) = wanted
        .iter()
        .filter_map(|(family, time)| undo_of(decisions.current(), family, &visit.reviewer, *time))
        .unzip();
    appender.append(&lines)?;
    Ok(json!({"undone": undone}))
}
