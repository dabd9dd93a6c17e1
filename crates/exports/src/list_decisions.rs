//! Holds the decisions on one list in memory, and keeps them in step with their file.
//!
//! The page and the exports ask it which rows have been judged. A decision covers a phrase's whole family, which is
//! the phrase and its variant spellings. Only the lines that were appended since the last look are read.

use std::sync::Arc;

use medphrase_decisions::{
    Appender, Ballot, CurrentDecisions, Decision, DecisionsFile, Status, Update,
};
use medphrase_results::{List, Selected};
use rayon::prelude::*;

use crate::error::Result;
use crate::judged_ranks::JudgedRanks;
use crate::minted_ids::MintedIds;

/// The decisions on one list, by family and by rank.
pub struct ListDecisions {
    list: Arc<List>,
    file: DecisionsFile,
    current: CurrentDecisions,
    minted: MintedIds,
    ranks: JudgedRanks,
}

/// Pairs each decision with the family of its phrase.
pub(crate) fn with_families(
    list: &List,
    lines: Vec<Decision>,
) -> impl Iterator<Item = (String, Decision)> + use<> {
    list.families_of(lines.iter().map(|line| line.phrase.as_str()))
        .into_iter()
        .zip(lines)
}

impl ListDecisions {
    /// Makes an empty set, which the first call of `catch_up` fills.
    pub(crate) fn new(list: Arc<List>) -> Self {
        let file = DecisionsFile::at(list.decisions_path());
        Self {
            list,
            file,
            current: CurrentDecisions::default(),
            minted: MintedIds::default(),
            ranks: JudgedRanks::default(),
        }
    }

    /// Reads the lines that were appended, or the whole file if it was replaced.
    pub fn catch_up(&mut self) -> Result<()> {
        let update = self.file.catch_up()?;
        self.apply(update);
        Ok(())
    }

    /// Locks the file and catches up. No other process can append until the result is used or dropped.
    pub fn lock_file(&mut self) -> Result<Appender> {
        let (appender, update) = self.file.lock()?;
        self.apply(update);
        Ok(appender)
    }

    fn apply(&mut self, update: Update) {
        if update.starts_over {
            self.current = CurrentDecisions::default();
            self.minted = MintedIds::default();
            self.ranks = JudgedRanks::default();
        }
        if !update.minted.is_empty() {
            let families = self
                .list
                .families_of(update.minted.iter().map(|line| line.phrase.as_str()));
            self.minted.extend(families.into_iter().zip(update.minted));
        }
        let mut changed = Vec::new();
        if !update.asked.is_empty() {
            // Asking for fewer opinions decides the phrases that have enough by now.
            let pending = self
                .current
                .ballots()
                .filter(|(_, ballot)| ballot.status() == Status::Pending);
            changed.extend(pending.map(|(family, _)| family.to_owned()));
            self.current.ask(update.asked);
        }
        if !update.decisions.is_empty() {
            for (family, decision) in with_families(&self.list, update.decisions) {
                self.current.insert(family.clone(), decision);
                changed.push(family);
            }
        }
        let list = &self.list;
        let ranks_of = |family: &String| {
            Vec::from_iter(
                list.rows_of(family)
                    .into_iter()
                    .filter_map(|row| list.rank(row)),
            )
        };
        let ranks: Vec<Vec<u32>> = changed.par_iter().map(ranks_of).collect();
        for (family, ranks) in changed.iter().zip(ranks) {
            ranks
                .into_iter()
                .for_each(|rank| self.ranks.set(rank, self.current.ballot(family)));
        }
    }

    /// The decision in force for each family.
    pub fn current(&self) -> &CurrentDecisions {
        &self.current
    }

    /// The ids that exports have given.
    pub(crate) fn minted(&self) -> &MintedIds {
        &self.minted
    }

    /// The list that the decisions are on.
    pub(crate) fn list(&self) -> &List {
        &self.list
    }

    /// The key that a phrase shares with its variants.
    pub(crate) fn family_of(&self, phrase: &str) -> String {
        self.list.family_of(phrase)
    }

    /// The decision in force for a phrase or its variants.
    pub fn decision(&self, phrase: &str) -> Option<&Decision> {
        self.current.get(&self.list.family_of(phrase))
    }

    /// Every line on a phrase or its variants, with those that were withdrawn or overruled.
    pub(crate) fn lines_on(&self, phrase: &str) -> &[Decision] {
        self.current.lines(&self.list.family_of(phrase))
    }

    /// All the lines on a phrase or its variants.
    pub fn ballot(&self, phrase: &str) -> &Ballot {
        self.current.ballot(&self.list.family_of(phrase))
    }

    /// The rows whose dispute awaits a settlement, best first.
    pub fn disputed_rows(&self) -> Vec<u32> {
        let disputes = self
            .current
            .ballots()
            .filter(|(_, ballot)| ballot.status() == Status::Disputed);
        let mut rows = Vec::from_iter(
            disputes.filter_map(|(_, ballot)| self.list.row_of(&ballot.lines()[0].phrase)),
        );
        rows.sort_by_key(|&row| self.list.rank(row));
        rows
    }

    /// Those of `rows` that lack votes. With a reviewer, those that they have voted on or set aside are left out.
    pub fn awaiting<'a, Rows: DoubleEndedIterator<Item = u32>>(
        &'a self,
        rows: Rows,
        reviewer: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = u32> + use<'a, Rows> {
        let done = self.ranks.done_for(reviewer);
        rows.filter(move |&row| {
            self.list
                .rank(row)
                .is_none_or(|rank| !done.iter().any(|ranks| ranks.contains(&rank)))
        })
    }

    /// How many of some rows are [awaiting](Self::awaiting) a reviewer.
    pub fn count_awaiting(&self, rows: &Selected, reviewer: Option<&str>) -> usize {
        if !rows.is_by_rank() {
            return self.awaiting(rows.rows(), reviewer).count();
        }
        let done = self.ranks.done_for(reviewer).into_iter().flatten();
        rows.count()
            - done
                .filter(|&&rank| rows.has_place(rank as usize - 1))
                .count()
    }

    /// How many rows no longer await a reviewer, from the top of the list down to a rank.
    pub fn count_up_to(&self, rank: u32, reviewer: Option<&str>) -> usize {
        self.ranks
            .done_for(reviewer)
            .iter()
            .map(|ranks| ranks.range(..=rank).count())
            .sum()
    }
}
