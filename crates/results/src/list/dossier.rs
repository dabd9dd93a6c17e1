//! All that a reviewer is shown of a phrase.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use medphrase_work::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::filter::HEADING_ONE_IN;
use super::neighbours::Neighbour;
use super::open::{Entry, List};
use crate::explain::Reason;
use crate::products::Products;
use crate::proposal::KnownTerm;
use crate::sentences::{Sentence, sentences};

const HEADINGS_SHOWN: usize = 6;
/// One record shows no habit, so a heading needs this many of the phrase's records.
const FEWEST_WITH_HEADING: usize = 2;
/// With fewer indexed records than this, a phrase has too few to tell what it goes with.
const FEWEST_INDEXED: usize = 3;
/// A frequent phrase's headings are counted in an even sample of about this many of its records.
const RECORDS_FOR_HEADINGS: usize = 5000;

/// The evidence on a phrase.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Dossier {
    /// What the list says of it.
    #[serde(flatten)]
    pub entry: Entry,
    /// A few sentences that hold it, from different records as far as it has them.
    pub sentences: Vec<Sentence>,
    /// How many of its records are of each year.
    pub years: BTreeMap<u16, u32>,
    /// How many records were looked at for the years and headings. They are all, unless the sentences were sampled.
    pub records_seen: usize,
    /// The MeSH headings that it goes with, the most telling first.
    pub headings: Vec<Heading>,
    /// The commonest phrases that hold it.
    pub longer: Vec<Neighbour>,
    /// The phrases that it holds, longest first.
    pub shorter: Vec<Neighbour>,
    /// The known terms that are most like it.
    pub nearest: Vec<KnownTerm>,
    /// What raised its score most.
    pub raised: Vec<Reason>,
    /// What lowered it most.
    pub lowered: Vec<Reason>,
    /// How many of the records seen have no year, and so are missing from `years`.
    pub undated: usize,
    /// The known term that has the same letters, joined or parted otherwise. It is among the `nearest` too.
    pub respells: Option<KnownTerm>,
}

/// A MeSH heading that a phrase goes with.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Heading {
    /// Its name.
    pub name: String,
    /// The share of the phrase's indexed records that have it.
    pub share: f64,
    /// How many of the records that were looked at have it. They are at least two.
    pub records: usize,
    /// How many were looked at: the phrase's records that have headings or, of many thousands, an even sample.
    pub of_records: usize,
}

/// What the records that hold a phrase have in common.
struct RecordFacts {
    records: usize,
    years: BTreeMap<u16, u32>,
    headings: Vec<Heading>,
}

impl List {
    /// The evidence on some rows. It costs a pass over the index, so ask for many at once.
    pub fn dossiers(&self, rows: &[u32]) -> Result<Vec<Dossier>> {
        let (neighbours, reasons) = rayon::join(|| self.neighbours(rows), || self.reasons(rows));
        let products = Products {
            work: &self.work,
            snapshot: &self.snapshot,
        };
        let sentences = sentences(products, self.quoter(), &self.quote_sources(rows)?)?;
        let entries = self.entries(rows)?;
        let facts = self.record_facts(rows)?;
        (rows, entries, sentences, facts, neighbours?, reasons?)
            .into_par_iter()
            .map(
                |(&row, entry, sentences, facts, [longer, shorter], [raised, lowered])| {
                    let respells = self.twin(row, &entry)?;
                    let dated: u32 = facts.years.values().sum();
                    Ok(Dossier {
                        nearest: self.nearest(row, &entry, respells.as_ref())?,
                        entry,
                        sentences,
                        years: facts.years,
                        records_seen: facts.records,
                        headings: facts.headings,
                        longer,
                        shorter,
                        raised,
                        lowered,
                        undated: facts.records - dated as usize,
                        respells,
                    })
                },
            )
            .collect()
    }

    /// For each row, what raised its score and what lowered it.
    fn reasons(&self, rows: &[u32]) -> Result<Vec<[Vec<Reason>; 2]>> {
        self.by_group(rows, |group, positions| {
            self.scorer
                .break_down(&self.table, &self.index, group, positions, |parts| {
                    [parts.raised, parts.lowered]
                })
        })
    }

    fn record_facts(&self, rows: &[u32]) -> Result<Vec<RecordFacts>> {
        self.by_group(rows, |group, positions| {
            let postings = self.table.postings(group)?;
            let mut wanted = positions.iter().peekable();
            let mut facts = Vec::new();
            for (position, list) in postings.lists().enumerate() {
                while wanted.next_if_eq(&&position).is_some() {
                    let records = Vec::from_iter(list.clone());
                    facts.push(RecordFacts {
                        records: records.len(),
                        years: self.years_of(&records),
                        headings: self.headings_of(&records),
                    });
                }
            }
            Ok(facts)
        })
    }

    fn years_of(&self, records: &[u32]) -> BTreeMap<u16, u32> {
        let mut years = BTreeMap::new();
        let dated = records
            .iter()
            .map(|&record| self.records.get(record).year)
            .filter(|&year| year > 0);
        dated.for_each(|year| *years.entry(year).or_default() += 1);
        years
    }

    fn headings_of(&self, records: &[u32]) -> Vec<Heading> {
        let sample = records
            .iter()
            .step_by(records.len().div_ceil(RECORDS_FOR_HEADINGS).max(1));
        let indexed = Vec::from_iter(
            sample
                .map(|&record| self.records.get(record))
                .filter(|record| record.is_indexed()),
        );
        if indexed.len() < FEWEST_INDEXED {
            return Vec::new();
        }
        let mut counts = HashMap::<u32, usize>::new();
        indexed
            .iter()
            .flat_map(|record| record.headings())
            .for_each(|id| *counts.entry(id).or_default() += 1);
        // A heading tells more the more of the phrase's records have it, and the fewer of all records do.
        let rarity = |id: u32| {
            (f64::from(self.records.counts[0] + 1) / f64::from(self.records.counts[id as usize]))
                .ln()
        };
        let common = counts.into_iter().filter(|&(_, count)| {
            count >= FEWEST_WITH_HEADING && HEADING_ONE_IN * count >= indexed.len()
        });
        let mut ranked =
            Vec::from_iter(common.map(|(id, count)| (count as f64 * rarity(id), id, count)));
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let heading = |&(_, id, count): &(f64, u32, usize)| Heading {
            name: self.records.headings.get(id).into(),
            share: count as f64 / indexed.len() as f64,
            records: count,
            of_records: indexed.len(),
        };
        ranked.iter().take(HEADINGS_SHOWN).map(heading).collect()
    }
}
