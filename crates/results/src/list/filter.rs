//! Which rows of the list a reviewer wants to see.

pub(super) use medphrase_catalogue::HEADING_ONE_IN;
use medphrase_catalogue::{Aliases, RowSet, Search, Sieve};
use medphrase_link::Queue;
use medphrase_work::{Error, Result, decisions_in_force};
use serde::Deserialize;

use super::open::List;
use super::prepared::once;
use super::selected::Selected;
use crate::trends::{Question, Trends};

/// Conditions that a row must all meet. Bounds are inclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Filter {
    /// Words, parts of words or an abbreviation, in any order and any spelling.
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

impl List {
    /// The rows that pass a filter, best first.
    pub fn select(&self, filter: &Filter) -> Result<Vec<u32>> {
        Ok(self.selected(filter)?.rows().collect())
    }

    /// The same in a bit a row, where [`select`](Self::select) takes four bytes for each that passes.
    #[doc(hidden)]
    pub fn selected(&self, filter: &Filter) -> Result<Selected> {
        let order = &self.catalogue.order;
        if *filter == Filter::default() {
            return Ok(Selected::of_list(order.clone(), None));
        }
        let Some(queue) = filter.queue else {
            let passing = self.narrowed(RowSet::all(self.index.rows()), filter)?;
            return Ok(Selected::of_list(
                order.clone(),
                Some(passing.marks_in(order)),
            ));
        };
        let mut rows = self.queue(queue)?;
        let with_followers = |row| std::iter::once(row).chain(self.followers(row));
        let queued = rows.iter().flat_map(|&row| with_followers(row));
        let passing = self.narrowed(RowSet::of(self.index.rows(), queued), filter)?;
        rows.retain(|&row| with_followers(row).any(|row| passing.contains(row)));
        Ok(Selected::of_queue(rows))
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
        Ok(self.passing_set(filter)?.to_vec())
    }

    fn passing_set(&self, filter: &Filter) -> Result<RowSet> {
        if filter.queue.is_some() && !self.has_queues() {
            return Err(Error::NoQueues);
        }
        let mut rows = self.narrowed(RowSet::all(self.index.rows()), filter)?;
        if let Some(queue) = filter.queue {
            rows.retain(|row| self.belongs_in(row, queue));
        }
        Ok(rows)
    }

    /// Those of some rows that meet every condition but the queue. The conditions that leave the fewest come first.
    fn narrowed(&self, mut rows: RowSet, filter: &Filter) -> Result<RowSet> {
        let sieve = Sieve {
            index: &self.index,
            table: &self.table,
            records: &self.records,
            digest: self.catalogue.digest(),
        };
        if filter.rising || filter.since.is_some() {
            rows.intersect(&self.rising_rows(filter.since)?);
        }
        if !filter.search.trim().is_empty() {
            Search::new(&filter.search, &self.rule, &self.index, self.aliases()?)
                .narrow(&mut rows, self.catalogue.locator())?;
        }
        if !filter.heading.trim().is_empty() {
            sieve.keep_heading(&mut rows, self.records.heading_id(&filter.heading)?)?;
        }
        if filter.from_year.or(filter.to_year).is_some() {
            let dated = filter.from_year.unwrap_or(0).max(1)..=filter.to_year.unwrap_or(u16::MAX);
            let undated = filter.undated.then_some(0..=0);
            sieve.keep_years(
                &mut rows,
                &Vec::from_iter(undated.into_iter().chain([dated])),
            )?;
        }
        let [words, counts] = [
            (filter.min_words, filter.max_words),
            (filter.min_count, filter.max_count),
        ]
        .map(|(least, most)| least.unwrap_or(0)..=most.unwrap_or(u64::MAX));
        if words != (0..=u64::MAX) {
            sieve.keep_lengths(&mut rows, words)?;
        }
        if counts != (0..=u64::MAX) {
            sieve.keep_counts(&mut rows, counts)?;
        }
        if filter.new {
            self.catalogue.keep_new(&mut rows);
        }
        self.check_index()?;
        Ok(rows)
    }

    /// The terms that are rising and pass a filter, known ones too. The filter applies before the question's `top`.
    pub fn trends(&self, question: &Question, filter: &Filter) -> Result<Trends> {
        let products = self.run_products();
        let wanted = self.passing_set(filter)?;
        let decisions = decisions_in_force(self.decisions_path(), &self.rule)?;
        let corpus = products.corpus()?;
        Trends::among(Some(&wanted), products, &corpus, &decisions, question)
    }

    fn aliases(&self) -> Result<&Aliases> {
        once(&self.prepared.aliases, || {
            let gather = || Aliases::gather(&self.index, &self.table, &self.snapshot);
            Ok(self.catalogue.aliases().unwrap_or_else(gather)?)
        })
    }

    /// Does the work that the first filter of each kind would otherwise wait for. Any fault is left for that filter to
    /// report.
    pub fn warm_up(&self) {
        let _ = self.aliases();
        if let Some(digest) = self.catalogue.digest() {
            let _ = (0..self.table.row_groups()).try_for_each(|group| digest.warm_up(group));
            let _ = self.rising_rows(None);
        }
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
