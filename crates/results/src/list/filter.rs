//! Which rows of the list a reviewer wants to see.

use std::collections::BTreeSet;

use medphrase_index::Row;
use medphrase_link::Queue;
use medphrase_store::Bits;
use medphrase_work::{Error, Result};
use rayon::prelude::*;
use serde::Deserialize;

use super::open::List;

/// A phrase goes with a heading that one in this many of its indexed records has.
pub(super) const HEADING_ONE_IN: usize = 5;
/// A shorter piece of a search must begin a word.
const SHORTEST_INNER_PIECE: usize = 3;
const MOST_PIECES: usize = 16;
/// If fewer than one row in this many passes, sorting those is faster than going down the list.
const FEW_ENOUGH_TO_SORT: usize = 16;

/// Conditions that a row must all meet. Bounds are inclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Filter {
    /// Words or parts of words, in any order and any spelling.
    pub search: String,
    /// A MeSH heading that a fifth of the phrase's indexed records have.
    pub heading: String,
    /// The phrase occurs in one of these years.
    pub from_year: Option<u16>,
    pub to_year: Option<u16>,
    /// Occurrences.
    pub min_count: Option<u64>,
    pub max_count: Option<u64>,
    pub min_words: Option<u64>,
    pub max_words: Option<u64>,
    /// The list before this one lacked the phrase.
    pub new: bool,
    /// The row is in this queue, whose order then replaces the list's.
    pub queue: Option<Queue>,
    /// A record without a year counts as one of the years asked for.
    pub undated: bool,
    /// The phrase's use is rising, by the test of [`List::trends`].
    pub rising: bool,
    /// The first of the recent years in which use must have risen. It implies `rising`.
    pub since: Option<u16>,
}

fn is_within<T: PartialOrd>(value: T, least: Option<T>, most: Option<T>) -> bool {
    least.is_none_or(|least| least <= value) && most.is_none_or(|most| value <= most)
}

impl List {
    /// The rows that pass a filter, best first.
    pub fn select(&self, filter: &Filter) -> Result<Vec<u32>> {
        if *filter == Filter::default() {
            return Ok(self.catalogue.order.to_vec());
        }
        if let Some(queue) = filter.queue {
            let mut rows = self.queue(queue)?;
            let others = Filter {
                queue: None,
                ..filter.clone()
            };
            if others != Filter::default() {
                let passing = Bits::from_iter(self.passing(&others)?);
                rows.retain(|&row| {
                    passing.contains(row) || self.followers(row).any(|row| passing.contains(row))
                });
            }
            return Ok(rows);
        }
        let mut rows = self.passing(filter)?;
        if rows.len() < self.catalogue.order.len() / FEW_ENOUGH_TO_SORT {
            rows.retain(|&row| self.rank(row).is_some());
            rows.sort_by_cached_key(|&row| self.rank(row));
            return Ok(rows);
        }
        let rows = Bits::from_iter(rows);
        Ok(self
            .catalogue
            .order
            .par_iter()
            .copied()
            .filter(|&row| rows.contains(row))
            .collect())
    }

    /// A row's place in the order of [`select`](Self::select) under a filter: in the filter's queue, or else in the list.
    pub fn rank_under(&self, filter: &Filter, row: u32) -> Option<u32> {
        match filter.queue {
            Some(_) => self.proposals.placement(row)?.queue_rank(),
            None => self.rank(row),
        }
    }

    fn queue(&self, queue: Queue) -> Result<Vec<u32>> {
        let links = self.proposals.links.as_ref().ok_or(Error::NoQueues)?;
        Ok(links.queue(queue)?.to_vec())
    }

    fn followers(&self, row: u32) -> impl Iterator<Item = u32> {
        self.proposals
            .links
            .iter()
            .flat_map(move |links| links.followers(row))
    }

    /// Whether a row's relation is that of a queue. A row that was judged before the run is in none, but has a relation.
    fn belongs_in(&self, row: u32, queue: Queue) -> bool {
        let placement = self.proposals.placement(row);
        placement.is_some_and(|placement| placement.queue() == queue)
    }

    /// The rows that pass a filter, be they listed or not, in rising order.
    pub fn passing(&self, filter: &Filter) -> Result<Vec<u32>> {
        if filter.queue.is_some() && !self.has_queues() {
            return Err(Error::NoQueues);
        }
        let pieces = self.search_pieces(&filter.search);
        let keep = |row, found: Row, passing: &mut Vec<u32>| {
            if pieces
                .iter()
                .skip(1)
                .all(|piece| found.words.iter().any(|&word| piece.contains(word)))
                && is_within(found.words.len() as u64, filter.min_words, filter.max_words)
                && is_within(
                    found.tally.occurrences as u64,
                    filter.min_count,
                    filter.max_count,
                )
                && (!filter.new || self.catalogue.is_new(row))
                && filter.queue.is_none_or(|queue| self.belongs_in(row, queue))
            {
                passing.push(row);
            }
        };
        let passing = match pieces.first() {
            Some(rarest) => self.index.scan_containing(rarest, keep),
            // Punctuation alone is in no word.
            None if !filter.search.trim().is_empty() => Vec::new(),
            None => self.index.scan(keep),
        };
        self.narrow_by_records(passing, filter)
    }

    /// For each piece of a search, the words that hold it. The rarest piece comes first.
    fn search_pieces(&self, search: &str) -> Vec<Bits> {
        let spellings = |typed: &str| {
            let words = self.rule.read_phrase(typed);
            // Folding a part of a word may cut its end, which only widens the search, or respell it.
            let literal = if words.len() == 1 {
                typed.to_lowercase()
            } else {
                String::new()
            };
            words
                .into_iter()
                .map(move |(_, key)| BTreeSet::from([key, literal.clone()]))
        };
        let holding = |piece: &String| match piece.len() {
            0 => Vec::new(),
            1..SHORTEST_INNER_PIECE => self.index.words_beginning(piece).collect(),
            _ => self.index.words_containing(piece),
        };
        let pieces = search
            .split_whitespace()
            .flat_map(spellings)
            .take(MOST_PIECES);
        let mut pieces = Vec::from_iter(
            pieces.map(|spellings| Vec::from_iter(spellings.iter().flat_map(holding))),
        );
        pieces.sort_by_cached_key(|words| {
            words
                .iter()
                .map(|&word| self.index.word_counts(word).tally.occurrences)
                .sum::<i64>()
        });
        pieces.into_iter().map(Bits::from_iter).collect()
    }

    fn narrow_by_records(
        &self,
        rows: Vec<u32>,
        &Filter {
            ref heading,
            from_year,
            to_year,
            ..
        }: &Filter,
    ) -> Result<Vec<u32>> {
        let dated = from_year.or(to_year).map(|_| {
            self.records
                .those(|record| record.year > 0 && is_within(record.year, from_year, to_year))
        });
        let headed = (!heading.trim().is_empty())
            .then(|| self.records.heading_id(heading))
            .transpose()?;
        let headed = headed.map(|id| {
            self.records
                .those(|record| record.headings().any(|heading| heading == id))
        });
        if dated.is_none() && headed.is_none() {
            return Ok(rows);
        }
        let rows = Bits::from_iter(rows);
        let indexed = headed
            .as_ref()
            .map(|_| self.records.those(|record| record.is_indexed()))
            .unwrap_or_default();
        let of_group = |group| {
            let candidates = self.table.candidates(group)?;
            let postings = self.table.postings(group)?;
            let mut passing = Vec::new();
            for (candidate, list) in candidates
                .iter()
                .zip(postings.lists())
                .filter(|(candidate, _)| rows.contains(candidate.row))
            {
                let among = |records: &Bits| {
                    list.clone()
                        .filter(|&record| records.contains(record))
                        .count()
                };
                let goes_with = |with: usize| with > 0 && HEADING_ONE_IN * with >= among(&indexed);
                if dated
                    .as_ref()
                    .is_none_or(|dated| list.clone().any(|record| dated.contains(record)))
                    && headed
                        .as_ref()
                        .is_none_or(|headed| goes_with(among(headed)))
                {
                    passing.push(candidate.row);
                }
            }
            Ok(passing)
        };
        Ok((0..self.table.row_groups())
            .into_par_iter()
            .map(of_group)
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// The MeSH headings that hold some text, commonest first.
    pub fn headings(&self, text: &str) -> impl Iterator<Item = &str> {
        let text = text.trim().to_lowercase();
        self.records
            .headings
            .iter()
            .filter(move |name| name.to_lowercase().contains(&text))
    }
}
