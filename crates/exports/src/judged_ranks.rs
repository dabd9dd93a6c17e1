//! Which rows of a list need nothing more, from anybody or from one reviewer. `list_decisions` keeps it up to date.

use std::collections::{BTreeSet, HashMap};

use medphrase_decisions::{Ballot, Status, reviewer_key};

/// The ranks of the rows that have been judged since the list was made. No rank is both closed and a reviewer's.
#[derive(Default)]
pub(crate) struct JudgedRanks {
    /// Those that have their votes, be they decided or disputed.
    closed: BTreeSet<u32>,
    /// Of the others, those that each reviewer has voted on or set aside.
    by_reviewer: HashMap<String, BTreeSet<u32>>,
}

impl JudgedRanks {
    /// Files a rank by the present state of its ballot.
    pub fn set(&mut self, rank: u32, ballot: &Ballot) {
        for ranks in self.by_reviewer.values_mut() {
            ranks.remove(&rank);
        }
        if matches!(ballot.status(), Status::Decided | Status::Disputed) {
            self.closed.insert(rank);
            return;
        }
        self.closed.remove(&rank);
        for line in ballot.unwithdrawn() {
            self.by_reviewer
                .entry(reviewer_key(&line.reviewer))
                .or_default()
                .insert(rank);
        }
    }

    /// The closed ranks, and those that the reviewer is done with.
    pub fn done_for(&self, reviewer: Option<&str>) -> [&BTreeSet<u32>; 2] {
        static NONE: BTreeSet<u32> = BTreeSet::new();
        let own = reviewer.and_then(|name| self.by_reviewer.get(&reviewer_key(name)));
        [&self.closed, own.unwrap_or(&NONE)]
    }
}
