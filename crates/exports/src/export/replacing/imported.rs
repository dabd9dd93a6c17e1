//! Tells whether a filled row of a sheet has reached the file of decisions, so that the sheet may be replaced.

use medphrase_decisions::{Decision, Role, Verdict};
use medphrase_io::inert_cell;

use crate::list_decisions::ListDecisions;
use crate::placing;

/// Whether the file of decisions has all that a row says, even if that was withdrawn or overruled later.
///
/// The row may give a name where the file has an id. If the lexicon cannot be read, the row counts as not imported.
pub(super) fn was_imported(typed: &Decision, decisions: &ListDecisions) -> bool {
    let list = decisions.list();
    let lines = decisions.lines_on(&typed.phrase);
    // In a team, another's vote is no copy of this one, nor is a vote a copy of a settlement.
    let is_team = decisions.current().opinions().are_several();
    let is_same_voice = |line: &Decision| match typed.role {
        Role::Settlement => line.role == Role::Settlement,
        _ => !is_team || typed.reviewer.is_empty() || line.is_by(&typed.reviewer),
    };
    let some_line = |has: &dyn Fn(&Decision) -> bool| {
        lines
            .iter()
            .any(|line| line.verdict == typed.verdict && is_same_voice(line) && has(line))
    };
    // The file holds cells as they are made safe for a spreadsheet.
    let term = inert_cell(&typed.synonym_of).to_lowercase();
    let note = inert_cell(&typed.note);
    let label = inert_cell(&typed.label);
    let has_term = term.is_empty()
        || some_line(&|line| inert_cell(&line.synonym_of).to_lowercase() == term)
        || matches!(placing::concept_of(list, typed), Ok(Ok(concept)) if some_line(&|line| line.concept == concept.id));
    let has_label = label.is_empty() || some_line(&|line| inert_cell(&line.label) == label);
    let has_parents = || {
        typed.parents.is_empty()
            || some_line(&|line| line.parents == typed.parents)
            || matches!(placing::parent_ids(list, &typed.parents), Ok(Ok(ids)) if some_line(&|line| line.parents == ids))
    };
    has_term
        && some_line(&|line| note.is_empty() || inert_cell(&line.note) == note)
        && (typed.verdict != Verdict::Accept || has_label && has_parents())
}
