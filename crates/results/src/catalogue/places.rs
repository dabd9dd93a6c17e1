//! Each row's place in the list, and whether the list before this one lacked it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use medphrase_catalogue::{
    Aliases, Digest, DigestInputs, Locator, Records, RowSet, records_by_year, write_digest,
    write_locator, write_records,
};
use medphrase_features::{Candidate, RowGroups};
use medphrase_index::Index;
use medphrase_ingest::LiveBlock;
use medphrase_store::{Array, Budget, Format, Scratch, Stored, Writer};
use medphrase_work::{Result, Stage};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::products::Products;
use crate::trends::significance::is_term;

/// The format of stored catalogues.
pub const FORMAT: Format = Format {
    kind: *b"listing ",
    version: 1,
};

/// Set in the place of a row that the list before this one lacked.
const NEW: u32 = 1 << 31;

#[derive(Serialize, Deserialize)]
struct Meta {
    suggested: u32,
    blocks: usize,
    /// Whether there was no list to compare with.
    is_first: bool,
    /// How many live records each year has. A catalogue without this has no digest and no aliases either.
    #[serde(default)]
    records_by_year: Option<BTreeMap<u16, u64>>,
    #[serde(default)]
    has_locator: bool,
}

pub(crate) struct Catalogue {
    stored: Stored,
    meta: Meta,
    /// The listed rows, best first.
    pub order: Array<u32>,
    /// By row: its rank, or 0, and [`NEW`].
    places: Array<u32>,
}

/// The place of each row of an index.
pub(crate) struct Places {
    by_row: Scratch<u32>,
    is_first: bool,
}

/// Finds each row's place from the `order` of the list, and compares that list with the `previous` one.
pub(crate) fn places_of(
    order: &[u32],
    index: &Index,
    current: Products,
    previous: Option<Products>,
    budget: Budget,
) -> Result<Places> {
    let mut by_row = Scratch::<u32>::zeroed(index.rows() as usize, budget)?;
    for (rank, &row) in (1..).zip(order) {
        by_row[row as usize] = rank | NEW;
    }
    // An earlier list that is damaged, or in an older format, is no reason to hold up this one.
    let is_first = previous
        .and_then(|previous| unmark_old(current, previous, index, &mut by_row).ok())
        .unwrap_or(true);
    Ok(Places { by_row, is_first })
}

/// Stores the catalogue of the rows in `order`, of which the first `suggested` reach the cut-off.
pub(crate) fn write(
    path: &Path,
    order: &[u32],
    places: &Places,
    suggested: u64,
    blocks: &[LiveBlock],
    products: Products,
    budget: Budget,
) -> Result<()> {
    let writer = Writer::create(path, FORMAT)?;
    writer.put("order", order)?;
    writer.put("places", &places.by_row)?;
    let table = products.table()?;
    let index = products.index()?;
    write_locator(&writer, &index)?;
    Aliases::gather(&index, &table, products.snapshot)?.write(&writer)?;
    let ranking = products.ranking()?;
    let are_terms = |group, candidates: &[Candidate]| {
        let margins = ranking.margins(group)?;
        let scored = candidates.iter().zip(margins.iter());
        Ok(Vec::from_iter(scored.map(|(candidate, &margin)| {
            is_term(candidate, ranking.score(margin), None)
        })))
    };
    let inputs = DigestInputs {
        table: &table,
        records: &write_records(&writer, blocks, budget)?,
        are_terms: &are_terms,
    };
    write_digest(&writer, inputs)?;
    Ok(writer.finish(&Meta {
        suggested: suggested as u32,
        blocks: blocks.len(),
        is_first: places.is_first,
        records_by_year: Some(records_by_year(blocks)?),
        has_locator: true,
    })?)
}

/// Clears the mark of the rows that are not new, and returns whether this is still the first list. A run that only
/// ranks the same candidates again, as after some decisions, leaves the marks as they were.
fn unmark_old(
    current: Products,
    previous: Products,
    index: &Index,
    places: &mut [u32],
) -> Result<bool> {
    let old = Catalogue::open(previous)?;
    if previous.main_file(Stage::Select).ok() == Some(current.main_file(Stage::Select)?) {
        for (place, old_place) in places.iter_mut().zip(old.places.iter()) {
            *place &= old_place | !NEW;
        }
        return Ok(old.meta.is_first);
    }
    // The two indexes number their words and rows differently, so old rows are looked up by their words.
    let old_index = previous.index()?;
    let ids: Vec<Option<u32>> = (0..old_index.vocabulary() as u32)
        .map(|word| index.word_id(old_index.word(word)))
        .collect();
    // A few ranges at a time, so that the rows that were found need little memory.
    for ranges in old_index.ranges().chunks(4 * rayon::current_num_threads()) {
        let of_range = |rows: &Range<u32>| {
            let mut words = Vec::new();
            let now = |row: u32| {
                words.clear();
                for &word in old_index.row(row).words {
                    words.push(ids[word as usize]?);
                }
                index.find(&words)
            };
            Vec::from_iter(
                rows.clone()
                    .filter(|&row| old.rank(row).is_some())
                    .filter_map(now),
            )
        };
        for row in Vec::from_par_iter(ranges.par_iter().map(of_range))
            .into_iter()
            .flatten()
        {
            places[row as usize] &= !NEW;
        }
    }
    Ok(false)
}

/// The first rows of a finished run's list.
pub fn first_rows(products: Products, count: usize) -> Result<Vec<u32>> {
    let order = Stored::open(&products.main_file(Stage::Export)?, FORMAT)?.array::<u32>("order")?;
    Ok(order[..count.min(order.len())].to_vec())
}

impl Catalogue {
    pub fn open(products: Products) -> Result<Self> {
        let stored = Stored::open(&products.main_file(Stage::Export)?, FORMAT)?;
        Ok(Self {
            meta: stored.meta()?,
            order: stored.array("order")?,
            places: stored.array("places")?,
            stored,
        })
    }

    /// A row's place in the list, from 1.
    #[inline]
    pub fn rank(&self, row: u32) -> Option<u32> {
        Some(self.places[row as usize] & !NEW).filter(|&rank| rank > 0)
    }

    /// Whether the list before this one lacked a row.
    #[inline]
    pub fn is_new(&self, row: u32) -> bool {
        self.places[row as usize] & NEW != 0
    }

    /// Keeps those of some rows that are new.
    pub fn keep_new(&self, rows: &mut RowSet) {
        rows.retain_by_value(&self.places, |place| place & NEW != 0);
    }

    /// Whether there was no list before, so that every row is new.
    pub fn is_first(&self) -> bool {
        self.meta.is_first
    }

    /// How many rows reach the cut-off.
    pub fn suggested(&self) -> u32 {
        self.meta.suggested
    }

    /// How many live records each year has, unless an earlier version wrote this catalogue.
    pub fn records_by_year(&self) -> Option<&BTreeMap<u16, u64>> {
        self.meta.records_by_year.as_ref()
    }

    /// The stored answers to the filters, with the same exception.
    pub fn digest(&self) -> Option<Digest<'_>> {
        self.records_by_year().map(|_| Digest(&self.stored))
    }

    /// The other names of words and rows, with the same exception.
    pub fn aliases(&self) -> Option<medphrase_store::Result<Aliases>> {
        self.records_by_year().map(|_| Aliases::read(&self.stored))
    }

    /// Finds the row groups that hold some words.
    pub fn locator(&self) -> Locator<'_> {
        Locator {
            stored: self.meta.has_locator.then_some(&self.stored),
            groups: RowGroups::of(self.places.len() as u32).count(),
        }
    }

    pub fn records(&self) -> medphrase_store::Result<Records> {
        Records::open(&self.stored, self.meta.blocks)
    }
}
