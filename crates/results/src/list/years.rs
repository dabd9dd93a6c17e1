//! What a list knows of time: how many of its records have a year, and which of its rows are rising.

use std::collections::BTreeMap;

use medphrase_catalogue::{RowSet, TermYears, records_by_year};
use medphrase_features::ROW_GROUP_SIZE;
use medphrase_store::Bits;
use medphrase_work::{Result, decisions_in_force};
use rayon::prelude::*;

use super::open::List;
use super::prepared::{Amendments, once};
use crate::families::verdicts_by_row;
use crate::products::Products;
use crate::trends::Periods;
use crate::trends::significance::{is_term, rises};

impl List {
    /// How many live records have no year, and how many there are in all. Both are 0 if they cannot be read.
    pub fn undated_records(&self) -> [u64; 2] {
        self.records_by_year().map_or([0; 2], |counts| {
            [counts.get(&0).copied().unwrap_or(0), counts.values().sum()]
        })
    }

    pub(super) fn run_products(&self) -> Products<'_> {
        Products {
            work: &self.work,
            snapshot: &self.snapshot,
        }
    }

    fn records_by_year(&self) -> Result<&BTreeMap<u16, u64>> {
        let count = || Ok(records_by_year(&self.run_products().corpus()?.blocks())?);
        let stored = self.catalogue.records_by_year();
        stored.map_or_else(|| once(&self.prepared.records_by_year, count), Ok)
    }

    /// The rows that `trends` calls rising. Decisions are read the first time only, so that rows do not come and go
    /// while someone works through them.
    pub(super) fn rising_rows(&self, since: Option<u16>) -> Result<RowSet> {
        let periods = Periods::of_counts(self.records_by_year()?.clone(), since)?;
        let amendments = once(&self.prepared.amendments, || self.amendments())?;
        let mut groups = vec![amendments.terms.parted_at(periods.since)];
        if let Some(digest) = self.catalogue.digest() {
            let of_group = |group| {
                let mut terms = digest.terms_parted_at(group, periods.since)?;
                terms.retain(|&(row, _)| !amendments.judged.contains(row));
                Ok(terms)
            };
            let stored = (0..self.table.row_groups()).into_par_iter().map(of_group);
            groups.extend(stored.collect::<Result<Vec<_>>>()?);
        }
        let rises = rises(&groups.concat(), periods.records, &self.index);
        let rows = rises.iter().map(|rise| rise.row);
        Ok(RowSet::of(self.index.rows(), rows))
    }

    fn amendments(&self) -> Result<Amendments> {
        let decisions = decisions_in_force(self.decisions_path(), &self.rule)?;
        let verdicts = verdicts_by_row(&self.index, &self.snapshot, &decisions);
        let judged = RowSet::of(self.index.rows(), verdicts.keys().copied());
        let judged_groups = Bits::from_iter(verdicts.keys().map(|row| row / ROW_GROUP_SIZE));
        let lacks_digest = self.catalogue.digest().is_none();
        let ranking = &self.scorer.ranking;
        let mut terms = TermYears::default();
        let groups = 0..self.table.row_groups();
        for group in groups.filter(|&group| lacks_digest || judged_groups.contains(group as u32)) {
            let candidates = self.table.candidates(group)?;
            let margins = ranking.margins(group)?;
            let postings = self.table.postings(group)?;
            let rows = candidates.iter().zip(&*margins).zip(postings.lists());
            for ((candidate, &margin), list) in rows {
                let row = candidate.row;
                if (lacks_digest || judged.contains(row))
                    && is_term(candidate, ranking.score(margin), verdicts.get(&row))
                {
                    let mut years = BTreeMap::new();
                    list.for_each(|record| {
                        *years.entry(self.records.get(record).year).or_default() += 1;
                    });
                    terms.push(row, years);
                }
            }
        }
        Ok(Amendments { judged, terms })
    }
}
