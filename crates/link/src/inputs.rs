//! What the stage reads, and the choice of the rows that it links.

use std::collections::BTreeMap;

use medphrase_candidates::Scan;
use medphrase_features::Table;
use medphrase_lexicon::Concepts;
use medphrase_nearby::{AddedName, NewConcept};
use medphrase_rank::{Ranking, sort_key};
use medphrase_store::{Budget, Result};

/// What reviewers have said of a row, as far as the linker can use it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// It is a new concept, with these parents if they chose any.
    New(Vec<u32>),
    /// It is a name of this concept.
    Synonym(u32),
    /// It is a term, but they have not said where it belongs.
    Unplaced,
    /// It is no term.
    Malformed,
}

/// What the stage reads.
#[derive(Clone, Copy)]
pub struct LinkInputs<'a> {
    /// The corpus and its index. Its progress goes by tokens.
    pub scan: Scan<'a>,
    /// How many records the corpus has.
    pub records: u64,
    /// The lexicon's concepts.
    pub concepts: &'a Concepts,
    /// The candidates.
    pub table: &'a Table,
    /// Their margins.
    pub ranking: &'a Ranking,
    /// By row of the index.
    pub judgements: &'a BTreeMap<u32, Judgement>,
    /// How many of the list's first rows to link.
    pub rows: u64,
    /// The memory that it may use.
    pub budget: Budget<'a>,
}

/// A row that is linked.
#[derive(Clone, Copy)]
pub(crate) struct RankedRow {
    pub row: u32,
    pub margin: f32,
    /// Whether it is in the list, which a judged row is not.
    pub is_listed: bool,
}

impl LinkInputs<'_> {
    /// The share of known terms among the rows that outrank half of the known terms, and so are almost surely terms.
    pub(crate) fn share_known_of_surest(&self) -> Result<f32> {
        let known = self.ranking.known();
        let Some(&median) = known.get(known.len() / 2) else {
            return Ok(0.0);
        };
        let mut others = 0;
        for group in 0..self.table.row_groups() {
            let margins = self.ranking.margins(group)?;
            let candidates = self.table.candidates(group)?;
            let rows = candidates.iter().zip(margins.iter());
            others += rows
                .filter(|&(row, &margin)| !row.is_known() && margin >= median)
                .count();
        }
        let half = self.table.known() as f32 / 2.0;
        Ok(half / (half + others as f32))
    }

    /// The first rows of the list, and the judged rows that are terms, best first.
    pub(crate) fn ranked_rows(&self) -> Result<Vec<RankedRow>> {
        let wanted = usize::try_from(self.rows).unwrap_or(usize::MAX);
        let order = |ranked: &RankedRow| sort_key(ranked.margin, ranked.row);
        let keep_best = |listed: &mut Vec<RankedRow>| {
            if listed.len() > wanted {
                listed.select_nth_unstable_by_key(wanted, order);
                listed.truncate(wanted);
            }
        };
        let mut listed = Vec::new();
        let mut judged = Vec::new();
        for group in 0..self.table.row_groups() {
            let margins = self.ranking.margins(group)?;
            for (candidate, &margin) in self.table.candidates(group)?.iter().zip(margins.iter()) {
                let row = candidate.row;
                match self.judgements.get(&row) {
                    _ if candidate.is_known() => {}
                    None => listed.push(RankedRow {
                        row,
                        margin,
                        is_listed: true,
                    }),
                    Some(Judgement::Malformed) => {}
                    Some(_) => judged.push(RankedRow {
                        row,
                        margin,
                        is_listed: false,
                    }),
                }
            }
            if listed.len() / 2 > wanted {
                keep_best(&mut listed);
            }
        }
        keep_best(&mut listed);
        listed.append(&mut judged);
        listed.sort_unstable_by_key(order);
        Ok(listed)
    }

    /// The synonyms that reviewers have named, in order.
    pub(crate) fn added_names(&self) -> Vec<AddedName> {
        let synonym = |(&row, judgement): (&u32, &Judgement)| match *judgement {
            Judgement::Synonym(concept) => Some(AddedName { concept, row }),
            _ => None,
        };
        let mut names = Vec::from_iter(self.judgements.iter().filter_map(synonym));
        names.sort_unstable();
        names
    }

    pub(crate) fn accepted(&self) -> Vec<NewConcept> {
        let accepted = |(&row, judgement): (&u32, &Judgement)| match judgement {
            Judgement::New(parents) => Some(NewConcept {
                row,
                parents: parents.clone(),
            }),
            _ => None,
        };
        self.judgements.iter().filter_map(accepted).collect()
    }

    /// The margin of a known row, if it is an example of what to look for.
    pub(crate) fn margin_of_positive(&self, row: u32) -> Result<Option<f32>> {
        let Some((group, position)) = self.table.locate(row)? else {
            return Ok(None);
        };
        let is_positive = self.table.candidates(group)?[position].is_positive()
            || self.judgements.contains_key(&row);
        Ok(is_positive.then_some(self.ranking.margins(group)?[position]))
    }
}
