//! `/api/judge`, by which the page saves one decision or a screenful, and `/api/decide`, which saves one for a program.
//!
//! Nobody overrules a decision without having seen it. A request says which decision its reviewer was shown, and that
//! is compared with the file while the file is locked.

use std::collections::HashSet;

use jiff::Timestamp;
use medphrase_decisions::{Ballot, CurrentDecisions, Decision, Role, Status, Verdict};
use medphrase_exports::Unresolved;
use serde::Deserialize;
use serde_json::{Value, json};

use super::undoing::undo_of;
use crate::refusal::{Refusal, Result};
use crate::session::Visit;

/// Ids or names, as a list or as the text of a sheet's cell.
#[derive(Deserialize)]
#[serde(untagged, expecting = "parents as a list of texts, or as one text")]
enum Parents {
    List(Vec<String>),
    Cell(String),
}

impl Parents {
    fn into_list(self) -> Vec<String> {
        let mut list = match self {
            Self::List(list) => list,
            Self::Cell(cell) => cell.split('|').map(|parent| parent.trim().into()).collect(),
        };
        list.retain(|parent| !parent.trim().is_empty());
        list
    }
}

/// A decision as it is sent.
#[derive(Deserialize)]
pub(super) struct Posted {
    phrase: String,
    decision: Verdict,
    #[serde(default)]
    synonym_of: String,
    #[serde(default)]
    note: String,
    /// The id or the name of the concept that a synonym names. It goes before `synonym_of`.
    #[serde(default)]
    concept: String,
    label: Option<String>,
    parents: Option<Parents>,
    /// The time of the latest decision or vote that the reviewer was shown for the phrase.
    seen: Option<Timestamp>,
    /// Whether it is to hold whatever the votes say.
    #[serde(default)]
    settles: bool,
}

/// A decision whose concepts have been looked up.
struct Placed {
    line: Decision,
    family: String,
    seen: Option<Timestamp>,
    settles: bool,
    /// Why a synonym has no concept.
    doubt: Option<Unresolved>,
}

impl Placed {
    fn new(visit: &Visit, posted: Posted) -> Result<Self> {
        let open = &visit.open;
        let family = open.list.family_of(&posted.phrase);
        let decisions = open.decisions()?;
        let ballot = decisions.current().ballot(&family);
        if open.list.row_of(&posted.phrase).is_none() && ballot.status() == Status::Open {
            open.list.check_index()?;
            return Err(Refusal::NoSuchPhrase(posted.phrase));
        }
        // A request that leaves out the label or the parents keeps those of the acceptance that it refines.
        let earlier = match decisions.current().role_for(&family) {
            Role::Vote(_) if !posted.settles => ballot.vote_by(&visit.reviewer),
            _ => ballot.decision(),
        };
        let (label, parents) = earlier
            .map(|line| (line.label.clone(), line.parents.clone()))
            .unwrap_or_default();
        drop(decisions);
        let mut line = Decision {
            synonym_of: posted.synonym_of,
            reviewer: visit.reviewer.clone(),
            note: posted.note,
            label: posted.label.unwrap_or(label),
            parents: posted.parents.map_or(parents, Parents::into_list),
            concept: posted.concept,
            ..Decision::new(posted.phrase, posted.decision)
        };
        Ok(Self {
            doubt: open.place(&mut line)?,
            line,
            family,
            seen: posted.seen,
            settles: posted.settles,
        })
    }

    /// The line to add to the file. `is_harmless` tells whether it may follow a decision that was not seen.
    fn checked(
        &self,
        current: &CurrentDecisions,
        is_harmless: impl Fn(&Decision) -> Result<bool>,
    ) -> Result<Decision> {
        let ballot = current.ballot(&self.family);
        let role = match current.role_for(&self.family) {
            Role::Vote(_) if self.settles && self.line.verdict != Verdict::Unsure => {
                Role::Settlement
            }
            role => role,
        };
        if self.line.verdict == Verdict::Unsure {
            if is_judged_for(ballot, &self.line.reviewer) {
                return Err(Refusal::JudgedAlready(self.line.phrase.clone()));
            }
        } else if let Some(latest) = ballot.judgements().last()
            // A vote overrules nobody, and is meant to be given without seeing the others.
            && !matches!(role, Role::Vote(_))
            && Some(latest.time) != self.seen
            && !is_harmless(latest)?
        {
            return Err(Refusal::Overtaken(latest.clone().into()));
        }
        Ok(Decision {
            time: current.next_time(&self.family),
            role,
            ..self.line.clone()
        })
    }

    /// Refuses a vote from a page that is behind: the phrase has its votes by now, or has one under this very name.
    fn check_vote_is_wanted(&self, ballot: &Ballot) -> Result<()> {
        let is_unseen = |line: &&Decision| self.seen.is_none_or(|seen| seen < line.time);
        if let Some(own) = ballot.vote_by(&self.line.reviewer).filter(is_unseen) {
            return Err(Refusal::NameInUse(own.clone().into()));
        }
        let last = ballot
            .judgements()
            .last()
            .filter(|_| ballot.status() != Status::Pending);
        last.filter(is_unseen)
            .map_or(Ok(()), |line| Err(Refusal::Overtaken(line.clone().into())))
    }
}

fn is_judged_for(ballot: &Ballot, reviewer: &str) -> bool {
    matches!(ballot.status(), Status::Decided | Status::Disputed)
        || ballot.vote_by(reviewer).is_some()
}

#[derive(Deserialize)]
pub(super) struct Batch {
    decisions: Vec<Posted>,
}

/// Saves, in one write, those of some decisions that nobody has overtaken. A single one that is refused is an error.
pub(super) fn judge(visit: &Visit, batch: Batch) -> Result<Value> {
    if batch
        .decisions
        .iter()
        .any(|posted| posted.decision == Verdict::Undo)
    {
        return Err(Refusal::Malformed(
            "decisions are withdrawn through /api/undo".into(),
        ));
    }
    let placed = batch
        .decisions
        .into_iter()
        .map(|posted| Placed::new(visit, posted));
    let mut placed = placed.collect::<Result<Vec<_>>>()?;
    let mut families = HashSet::new();
    placed.retain(|placed| families.insert(placed.family.clone()));

    let mut decisions = visit.open.decisions()?;
    let appender = decisions.lock_file()?;
    let mut lines = Vec::new();
    let mut refusals = Vec::new();
    for placed in &placed {
        // Even an agreeing decision would replace the other's label, parents and note.
        let checked = placed.checked(decisions.current(), |_| Ok(false));
        let ballot = decisions.current().ballot(&placed.family);
        match checked.and_then(|line| placed.check_vote_is_wanted(ballot).map(|()| line)) {
            Ok(line) => lines.push(line),
            Err(refusal) if families.len() == 1 => return Err(refusal),
            Err(refusal) => refusals.push(refusal.to_string()),
        }
    }
    appender.append(&lines)?;
    // What is in memory is always what the file says, so the lines are read back.
    decisions.catch_up()?;
    let saved = lines.iter().map(|line| {
        let ballot = decisions.ballot(&line.phrase);
        json!({"line": ballot.latest_by(&visit.reviewer), "status": ballot.status()})
    });
    Ok(json!({"saved": Vec::from_iter(saved), "refused": refusals}))
}

/// Saves one decision, or withdraws the one in force.
pub(super) fn decide(visit: &Visit, posted: Posted) -> Result<Value> {
    let placed = Placed::new(visit, posted)?;
    let mut decisions = visit.open.decisions()?;
    let appender = decisions.lock_file()?;
    let current = decisions.current();
    let line = match current.get(&placed.family) {
        _ if placed.line.verdict != Verdict::Undo => placed.checked(current, |earlier| {
            Ok(!visit.open.contradicts(&placed.line, earlier)?)
        })?,
        Some(in_force)
            if Some(in_force.time) == placed.seen
                && in_force.role == Role::Sole
                && !current.opinions().are_several() =>
        {
            Decision {
                // An undo is spelt as the decision that it withdraws.
                phrase: in_force.phrase.clone(),
                time: current.next_time(&placed.family),
                ..placed.line.clone()
            }
        }
        _ => {
            let undo = placed
                .seen
                .and_then(|seen| undo_of(current, &placed.family, &visit.reviewer, seen));
            undo.ok_or(Refusal::NothingToUndo)?.0
        }
    };
    appender.append(&[line])?;
    Ok(match placed.doubt {
        Some(doubt) => json!({"kept": true, "doubt": doubt.to_string()}),
        None => json!({"kept": true}),
    })
}
