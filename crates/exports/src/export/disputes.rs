//! The votes on disputed phrases, as a sheet shows them to whoever settles them.

use std::collections::HashMap;

use medphrase_decisions::{Decision, Status};

use crate::list_decisions::ListDecisions;

/// By family, the votes on a phrase as the text of one cell.
pub(super) struct Disputes(HashMap<String, String>);

/// As in `Ann: synonym of heart failure (a note)`.
fn describe(vote: &Decision) -> String {
    let mut text = format!("{}: {}", vote.reviewer, vote.verdict);
    for (before, part, after) in [
        (" of ", &vote.synonym_of, ""),
        (" as ", &vote.label, ""),
        (" under ", &vote.parents.join(", "), ""),
        (" (", &vote.note, ")"),
    ] {
        if !part.is_empty() {
            text.extend([before, part, after]);
        }
    }
    text
}

impl Disputes {
    /// Only a sheet that is for settling shows votes, since any other is filled in blind.
    pub fn of(decisions: &ListDecisions, are_shown: bool) -> Self {
        let ballots = decisions.current().ballots();
        let disputed =
            ballots.filter(|(_, ballot)| are_shown && ballot.status() == Status::Disputed);
        let cells = disputed.map(|(family, ballot)| {
            (
                family.into(),
                Vec::from_iter(ballot.votes().into_iter().map(describe)).join(" | "),
            )
        });
        Self(cells.collect())
    }

    /// The cell of a phrase. It is empty unless the phrase is disputed.
    pub fn votes_on(&self, family: impl FnOnce() -> String) -> &str {
        if self.0.is_empty() {
            return "";
        }
        self.0.get(&family()).map_or("", String::as_str)
    }
}
