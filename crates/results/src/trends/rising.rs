//! Counts each term in both periods, and describes those that rose.

use std::collections::BTreeMap;

use medphrase_catalogue::RowSet;
use medphrase_decisions::CurrentDecisions;
use medphrase_features::{Description, ROW_GROUP_SIZE, Table};
use medphrase_index::Index;
use medphrase_ingest::Corpus;
use medphrase_rank::{Ranking, Verdicts};
use medphrase_work::Result;
use rayon::prelude::*;

use super::periods::Periods;
use super::significance::{Rise, TermCounts, is_term, rises};
use crate::catalogue::Catalogue;
use crate::families::verdicts_by_row;
use crate::known_concept::KnownConcepts;
use crate::products::Products;
use crate::proposal::Concept;

/// What is asked of a run.
#[derive(Clone, Debug)]
pub struct Question {
    /// The first year of the later period. The default is two years before the records end.
    pub since: Option<u16>,
    /// Only the records with this MeSH heading count.
    pub heading: Option<String>,
    /// The most terms to give.
    pub top: usize,
}

/// A term that has risen.
#[derive(Clone, Debug)]
pub struct Trend {
    /// Its spellings.
    pub description: Description,
    /// How strong the evidence of its rise is, as a log-likelihood ratio.
    pub log_likelihood: f64,
    /// How often it occurs in the whole run.
    pub occurrences: i64,
    /// How many records of the whole run hold it.
    pub documents: i64,
    /// How many records of each period hold it.
    pub records: [u64; 2],
    /// How many records of each year hold it.
    pub records_by_year: BTreeMap<u16, u64>,
    /// The concept that it names, if it is a known term.
    pub concept: Option<Concept>,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug)]
pub struct Trends {
    /// What was compared.
    pub periods: Periods,
    /// The terms, by the strength of their rise.
    pub rising: Vec<Trend>,
}

impl Trends {
    /// The trends of a run that is through `rank`. A question with a heading needs a finished run.
    pub fn of_run(
        products: Products,
        corpus: &Corpus,
        decisions: &CurrentDecisions,
        question: &Question,
    ) -> Result<Self> {
        Self::among(None, products, corpus, decisions, question)
    }

    /// The same, with only those terms that are among the `wanted` rows. What counts as a rise does not depend on them.
    pub(crate) fn among(
        wanted: Option<&RowSet>,
        products: Products,
        corpus: &Corpus,
        decisions: &CurrentDecisions,
        question: &Question,
    ) -> Result<Self> {
        let years = years_within(question.heading.as_deref(), corpus, products)?;
        let periods = Periods::of(years.iter().copied().flatten(), question.since)?;
        let index = products.index()?;
        let search = Search {
            verdicts: verdicts_by_row(&index, products.snapshot, decisions),
            index,
            table: products.table()?,
            ranking: products.ranking()?,
            concepts: KnownConcepts::new(products.lexicon()?)?,
            years: years.into_iter().map(|year| year.unwrap_or(0)).collect(),
            periods,
        };
        let groups = (0..search.table.row_groups()).into_par_iter();
        let groups = groups.map(|group| search.terms_in(group));
        let terms = groups.collect::<Result<Vec<_>>>()?.concat();
        let mut rises = rises(&terms, search.periods.records, &search.index);
        rises.retain(|rise| wanted.is_none_or(|wanted| wanted.contains(rise.row)));
        rises.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
        rises.truncate(question.top);
        Ok(Self {
            rising: search.describe(&rises)?,
            periods: search.periods,
        })
    }
}

/// By record, its year or 0, or `None` if it is not live or lacks the heading.
fn years_within(
    heading: Option<&str>,
    corpus: &Corpus,
    products: Products,
) -> Result<Vec<Option<u16>>> {
    let mut years = Vec::new();
    for block in corpus.blocks() {
        let infos = block.segment().record_infos(block.number)?;
        let first = years.len();
        years.resize(first + infos.len(), None);
        for position in block.live().map(|position| position as usize) {
            years[first + position] = Some(infos[position].year);
        }
    }
    if let Some(heading) = heading {
        let records = Catalogue::open(products)?.records()?;
        let id = records.heading_id(heading)?;
        let headed = records.with_heading(id);
        for (record, year) in (0..).zip(&mut years) {
            *year = year.filter(|_| headed.contains(record));
        }
    }
    Ok(years)
}

struct Search {
    index: Index,
    table: Table,
    ranking: Ranking,
    concepts: KnownConcepts,
    verdicts: Verdicts,
    /// By record, its year, or 0 if it is not compared.
    years: Vec<u16>,
    periods: Periods,
}

impl Search {
    fn years_of(&self, postings: impl Iterator<Item = u32>) -> impl Iterator<Item = u16> {
        postings
            .map(|record| self.years[record as usize])
            .filter(|&year| year > 0)
    }

    fn terms_in(&self, group: usize) -> Result<Vec<TermCounts>> {
        let candidates = self.table.candidates(group)?;
        let margins = self.ranking.margins(group)?;
        let postings = self.table.postings(group)?;
        let mut terms = Vec::new();
        for ((candidate, &margin), list) in candidates.iter().zip(&*margins).zip(postings.lists()) {
            let verdict = self.verdicts.get(&candidate.row);
            if is_term(candidate, self.ranking.score(margin), verdict) {
                let mut records = [0; 2];
                self.years_of(list)
                    .for_each(|year| records[usize::from(year >= self.periods.since)] += 1);
                terms.push((candidate.row, records));
            }
        }
        Ok(terms)
    }

    /// Unpacking a group is costly, so each is read once for all its rises.
    fn describe(&self, rises: &[Rise]) -> Result<Vec<Trend>> {
        let mut by_row = Vec::from_iter(rises.iter().enumerate());
        by_row.sort_by_key(|(_, rise)| rise.row);
        let of_group = |same: &[(usize, &Rise)]| -> Result<Vec<(usize, Trend)>> {
            let group = (same[0].1.row / ROW_GROUP_SIZE) as usize;
            let candidates = self.table.candidates(group)?;
            let descriptions = self.table.descriptions(group)?;
            let postings = self.table.postings(group)?;
            let lists = Vec::from_iter(postings.lists());
            let trend = |&(place, rise): &(usize, &Rise)| {
                let position = candidates.partition_point(|candidate| candidate.row < rise.row);
                let mut records_by_year = BTreeMap::new();
                for year in self.years_of(lists[position].clone()) {
                    *records_by_year.entry(year).or_default() += 1;
                }
                let tally = self.index.row(rise.row).tally;
                let trend = Trend {
                    description: Description::from_line(descriptions.get(position as u32)),
                    log_likelihood: rise.log_likelihood,
                    occurrences: tally.occurrences,
                    documents: tally.documents,
                    records: rise.records,
                    records_by_year,
                    concept: self.concepts.named(&self.index.key(rise.row))?,
                };
                Ok((place, trend))
            };
            same.iter().map(trend).collect()
        };
        let groups = by_row
            .par_chunk_by(|a, b| a.1.row / ROW_GROUP_SIZE == b.1.row / ROW_GROUP_SIZE)
            .map(of_group);
        let mut trends = groups.collect::<Result<Vec<_>>>()?.concat();
        trends.sort_by_key(|&(place, _)| place);
        Ok(trends.into_iter().map(|(_, trend)| trend).collect())
    }
}
