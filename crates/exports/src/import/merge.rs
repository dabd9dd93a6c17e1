//! Compares one row of a returned sheet with what the file of decisions says about its phrase.
//!
//! With one opinion a row is compared with the decision in force, and as a vote with its own reviewer's earlier vote.
//! For a row that says `accept`:
//!
//! | That says | Result |
//! |---|---|
//! | nothing | added |
//! | `accept` | unchanged, or added if the row has a new note, label or parents |
//! | `malformed` | a conflict, or added if it may overrule |
//! | `accept`, then `undo` | a conflict, so that importing an old sheet again does not bring the decision back |

use medphrase_decisions::{Ballot, Decision, Role, Status, Verdict};
use medphrase_results::List;

use super::row::SheetDecision;
use crate::error::Result;
use crate::placing;

/// What becomes of a row.
pub(super) enum Merge {
    /// This line is added. It has no time yet.
    Add(Box<Decision>),
    Unchanged,
    /// It is left out, for this reason.
    Conflict(String),
}

pub(super) fn merge(
    row: &SheetDecision,
    ballot: &Ballot,
    list: &List,
    overrule: bool,
) -> Result<Merge> {
    let own = &row.decision;
    if own.verdict == Verdict::Unsure {
        let is_repeat = ballot
            .lines()
            .iter()
            .any(|line| line.is_by(&own.reviewer) && row.repeats(line));
        return Ok(if is_repeat {
            Merge::Unchanged
        } else {
            Merge::Add(own.clone().into())
        });
    }
    let role = if overrule && is_from_arbiter(own, ballot, list)? {
        Role::Settlement
    } else {
        own.role
    };
    let earlier = match role {
        Role::Vote(_) => ballot.vote_by(&own.reviewer),
        Role::Sole | Role::Settlement => ballot.decision(),
    };
    let is_comparable = |line: &&Decision| match role {
        Role::Sole => true,
        Role::Vote(_) => line.role != Role::Settlement && line.is_by(&own.reviewer),
        Role::Settlement => line.role == Role::Settlement,
    };
    let is_repeat = ballot
        .lines()
        .iter()
        .filter(is_comparable)
        .any(|line| row.repeats(line));
    Ok(match row.objection(list, earlier, is_repeat)? {
        Some(objection) if !overrule => Merge::Conflict(objection),
        None if earlier.is_some_and(|earlier| is_repeat || !row.adds_to(earlier)) => {
            Merge::Unchanged
        }
        _ => Merge::Add(
            Decision {
                role,
                ..row.line_after(earlier)
            }
            .into(),
        ),
    })
}

/// Whether a row goes against the others' votes, and its reviewer has none. For a voter, to overrule is only to change
/// their own vote, or a corrected sheet would settle all their disputes in their favour.
fn is_from_arbiter(row: &Decision, ballot: &Ballot, list: &List) -> Result<bool> {
    if !matches!(row.role, Role::Vote(_)) || ballot.vote_by(&row.reviewer).is_some() {
        return Ok(false);
    }
    match ballot.decision() {
        Some(in_force) => {
            Ok(in_force.role == Role::Settlement || placing::contradicts(list, row, in_force)?)
        }
        None => Ok(ballot.status() == Status::Disputed),
    }
}
