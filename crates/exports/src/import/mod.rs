//! Adds the decisions of a returned sheet to the file of decisions, for the `import` command.
//!
//! `read` finds the filled rows, `row` looks up their concepts, and `merge` compares each with what the file says.

mod ids;
mod merge;
mod read;
mod row;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use medphrase_decisions::{Appender, CurrentDecisions, DecisionsFile, Role, reviewer_key};
use medphrase_results::List;
use medphrase_text::FamilySieve;
use medphrase_work::counted;

use self::merge::{Merge, merge};
use self::read::{FilledRow, read_sheet};
use self::row::{SheetDecision, describe};
use crate::desk::Desk;
use crate::error::Result;
use crate::list_decisions::with_families;

/// The result of importing one sheet. A remark on one row begins with its place in the sheet.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// How many decisions were added.
    pub added: usize,
    /// How many were there already.
    pub unchanged: usize,
    /// The rows that were left out because another decision is at odds with them.
    pub conflicts: Vec<String>,
    /// The rows that were left out because they could not be read.
    pub unreadable: Vec<String>,
    /// The rows that were added, though they may hold a slip.
    pub doubts: Vec<String>,
    /// Whose votes and settlements the rows were. With one opinion there are none.
    pub voters: BTreeSet<String>,
}

impl Imported {
    /// Returns the rows that can be read, and records the others.
    fn readable_rows(&mut self, filled: Vec<FilledRow>, list: &List) -> Result<Vec<SheetDecision>> {
        let mut rows = Vec::new();
        for FilledRow {
            place,
            decision,
            origin,
            signature,
        } in filled
        {
            let placed = match decision {
                Ok(decision) => SheetDecision::placed(list, &place, decision, origin)?,
                Err(fault) => Err(fault),
            };
            match placed {
                Ok(row) => rows.push(row.signed(signature)),
                Err(fault) => self.unreadable.push(format!("{place}: {fault}")),
            }
        }
        Ok(rows)
    }

    /// Drops the rows that contradict each other, and records them. Different reviewers' votes contradict nothing.
    ///
    /// Of two rows that disagree, neither is taken: a sheet can be sorted, so the lower row need not be the later.
    fn drop_contradictions(&mut self, rows: &mut Vec<SheetDecision>) {
        let voice = |row: &SheetDecision| {
            let voter = row
                .is_personal()
                .then(|| reviewer_key(&row.decision.reviewer));
            (row.family.clone(), voter)
        };
        let mut firsts = HashMap::new();
        let mut contradicted = HashSet::new();
        for row in &*rows {
            let first: &mut &SheetDecision = firsts.entry(voice(row)).or_insert(row);
            let other = if first.decision.is_at_odds_with(&row.decision) {
                describe(&first.decision)
            } else if row.changes_placement_of(&first.decision)
                && first.changes_placement_of(&row.decision)
            {
                "has another label or other parents".into()
            } else {
                continue;
            };
            self.conflicts
                .push(row.conflict(&format!("{other} in {}, so neither is taken", first.place)));
            contradicted.insert(voice(row));
        }
        rows.retain(|row| !contradicted.contains(&voice(row)));
    }
}

/// Gives each row its reviewer, and its role under the opinions that were asked for.
fn attribute(rows: &mut [SheetDecision], reviewer: &str, in_force: &CurrentDecisions) {
    let are_votes = in_force.opinions().are_several();
    for SheetDecision {
        decision,
        family,
        signature,
        ..
    } in rows
    {
        // Someone who signs one row of their sheet means all of it. As a vote, a row must not go to another.
        if decision.reviewer.is_empty() {
            decision.reviewer = signature
                .take()
                .filter(|_| are_votes)
                .unwrap_or_else(|| reviewer.into());
        }
        if decision.role == Role::Sole {
            decision.role = in_force.role_for(family);
        }
    }
}

/// Locks the file of decisions, and reads from it the lines on the families of `rows`.
fn lock_and_read(list: &List, rows: &[SheetDecision]) -> Result<(Appender, CurrentDecisions)> {
    let families: HashSet<&str> = rows.iter().map(|row| row.family.as_str()).collect();
    let sieve = FamilySieve::new(families.iter().copied());
    let mut file =
        DecisionsFile::at(list.decisions_path()).only_phrases(move |phrase| sieve.may_hold(phrase));
    let (appender, update) = file.lock()?;
    let mut in_force = CurrentDecisions::default();
    in_force.ask(update.asked);
    for (family, line) in with_families(list, update.decisions) {
        if families.contains(family.as_str()) {
            in_force.insert(family, line);
        }
    }
    Ok((appender, in_force))
}

/// One warning for those of some rows whose proposed parent is little more than a guess.
fn doubt_of_weak_parents(list: &List, rows: &[u32]) -> Result<Option<String>> {
    const LEAST_CONFIDENCE: f64 = 0.2;
    let mut weak = list.entries(rows)?;
    weak.retain(|entry| {
        let link = entry
            .proposal
            .as_ref()
            .and_then(|proposal| proposal.links.first());
        link.is_some_and(|link| link.confidence < LEAST_CONFIDENCE)
    });
    Ok(weak.first().map(|first| {
        format!(
            "{}, such as `{}`, took a proposed parent with a confidence below {LEAST_CONFIDENCE}; \
             to correct that, fill in `parents` and import again",
            counted(weak.len() as u64, "accepted term"),
            first.phrase
        )
    }))
}

impl Desk {
    /// Whether a sheet has votes that it does not name a reviewer for.
    pub fn has_unsigned_votes(&self, sheet: &Path) -> Result<bool> {
        let open = self.open_list()?;
        let is_unsigned = |row: &FilledRow| {
            row.signature.is_none()
                && row
                    .decision
                    .as_ref()
                    .is_ok_and(|decision| decision.reviewer.is_empty())
        };
        let are_votes = open.decisions()?.current().opinions().are_several();
        Ok(are_votes && read_sheet(sheet, &open.list)?.rows.iter().any(is_unsigned))
    }

    /// Adds a sheet's decisions, all at once. Rows that name no reviewer are put down to `reviewer`.
    ///
    /// Where an earlier decision conflicts with a row, the earlier one stands unless `overrule` is set. A vote
    /// conflicts only with the same reviewer's earlier one.
    pub fn import(&self, sheet: &Path, reviewer: &str, overrule: bool) -> Result<Imported> {
        let open = self.open_list()?;
        let list = &open.list;
        let mut imported = Imported::default();
        let returned = read_sheet(sheet, list)?;
        if let Some(theirs) = returned.opinions
            && open.decisions()?.current().opinions_asked().is_none()
        {
            self.ask_for_opinions(Some(theirs.count), Some(theirs.share), reviewer)?;
        }
        let mut rows = imported.readable_rows(returned.rows, list)?;
        let (appender, mut in_force) = lock_and_read(list, &rows)?;
        attribute(&mut rows, reviewer, &in_force);
        imported.drop_contradictions(&mut rows);
        let mut added = Vec::new();
        let mut placed_by_default = Vec::new();
        for row in &rows {
            match merge(row, in_force.ballot(&row.family), list, overrule)? {
                Merge::Conflict(objection) => imported.conflicts.push(row.conflict(&objection)),
                Merge::Unchanged => imported.unchanged += 1,
                Merge::Add(mut decision) => {
                    decision.time = in_force.next_time(&row.family);
                    imported.doubts.extend(row.doubt(list));
                    if row.leaves_parent_to_proposal(&decision) {
                        placed_by_default.extend(list.row_of(&decision.phrase));
                    }
                    in_force.insert(row.family.clone(), (*decision).clone());
                    added.push(*decision);
                }
            }
        }
        list.check_index()?;
        let votes = rows.iter().filter(|row| row.decision.role != Role::Sole);
        imported.voters = votes.map(|row| row.decision.reviewer.clone()).collect();
        imported
            .doubts
            .extend(doubt_of_weak_parents(list, &placed_by_default)?);
        appender.append(&added)?;
        imported.added = added.len();
        imported
            .conflicts
            .extend(ids::take_over(&open, returned.minted)?);
        Ok(imported)
    }
}
