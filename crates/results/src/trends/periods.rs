//! The two periods that are compared, and whether they hold enough records to be.

use std::collections::BTreeMap;
use std::fmt;

use medphrase_work::{Error, Result, counted, thousands};

/// By default the later period begins this many years before the records end.
const YEARS_BACK: u16 = 2;
/// The latest record in this many does not count towards where they end, since its year may be mistyped.
const STRAY_ONE_IN: u64 = 1000;
/// With fewer records in a period, a term must be in a few percent of them to stand out from chance.
const FEWEST_RECORDS: u64 = 500;
/// A period is not what it seems if more than one record in this many has no year.
const UNDATED_ONE_IN: u64 = 4;

/// The dated records, parted at a year.
#[derive(Clone, Debug)]
pub struct Periods {
    /// The first year of the later period.
    pub since: u16,
    /// How many records each year has.
    pub records_by_year: BTreeMap<u16, u64>,
    /// How many records are before that year, and how many since.
    pub records: [u64; 2],
    /// How many have no year, and so are in neither.
    pub undated: u64,
}

/// A reason to doubt a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Thinness {
    FewBefore { since: u16, records: u64 },
    FewSince { since: u16, records: u64 },
    ManyUndated { undated: u64, records: u64 },
}

impl fmt::Display for Thinness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (records, when) = match *self {
            Self::FewBefore { since, records } => (records, format!("before {since}")),
            Self::FewSince { since, records } => (records, format!("since {since}")),
            Self::ManyUndated { undated, records } => {
                let [undated, records] = [undated, records].map(thousands);
                return write!(
                    formatter,
                    "{undated} of the {records} records have no year, and are left out"
                );
            }
        };
        let records = counted(records, "record");
        write!(
            formatter,
            "the years are too thin to compare well, with only {records} {when}"
        )
    }
}

impl Periods {
    /// Parts records with these years, of which 0 is none.
    pub(super) fn of(years: impl Iterator<Item = u16>, since: Option<u16>) -> Result<Self> {
        let mut records_by_year = BTreeMap::<u16, u64>::new();
        years.for_each(|year| *records_by_year.entry(year).or_default() += 1);
        Self::of_counts(records_by_year, since)
    }

    /// The same, from how many records each year has.
    pub(crate) fn of_counts(
        mut records_by_year: BTreeMap<u16, u64>,
        since: Option<u16>,
    ) -> Result<Self> {
        let undated = records_by_year.remove(&0).unwrap_or(0);
        let (&first, _) = records_by_year.first_key_value().ok_or(Error::NoYears)?;
        let (&last, _) = records_by_year.last_key_value().ok_or(Error::NoYears)?;
        let by_default = || {
            end_of(&records_by_year)
                .saturating_sub(YEARS_BACK)
                .max(first.saturating_add(1))
        };
        let since = since.unwrap_or_else(by_default);
        if since <= first || since > last {
            return Err(Error::NoYearsToCompare { first, last });
        }
        let periods = [
            records_by_year.range(..since),
            records_by_year.range(since..),
        ];
        Ok(Self {
            since,
            records: periods.map(|years| years.map(|(_, records)| records).sum()),
            records_by_year,
            undated,
        })
    }

    /// The reasons to doubt the comparison.
    pub fn thinness(&self) -> Vec<Thinness> {
        let Self {
            since,
            undated,
            records: [before, after],
            ..
        } = *self;
        let records = before + after + undated;
        let doubts = [
            (before < FEWEST_RECORDS).then_some(Thinness::FewBefore {
                since,
                records: before,
            }),
            (after < FEWEST_RECORDS).then_some(Thinness::FewSince {
                since,
                records: after,
            }),
            (undated * UNDATED_ONE_IN > records)
                .then_some(Thinness::ManyUndated { undated, records }),
        ];
        doubts.into_iter().flatten().collect()
    }
}

/// The last year, strays aside.
fn end_of(records_by_year: &BTreeMap<u16, u64>) -> u16 {
    let strays = records_by_year.values().sum::<u64>() / STRAY_ONE_IN;
    let mut later = 0;
    let end = records_by_year.iter().rev().find(|&(_, records)| {
        later += records;
        later > strays
    });
    end.map_or(0, |(&year, _)| year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_year_is_two_before_the_end_and_a_mistyped_year_does_not_move_it() {
        let since = |years: Vec<u16>| Periods::of(years.into_iter(), None).unwrap().since;
        assert_eq!(since((2000..=2020).collect()), 2018);
        assert_eq!(
            since((2000..=2020).cycle().take(2100).chain([2091]).collect()),
            2018
        );
        assert_eq!(since(vec![2019, 2020]), 2020);
    }
}
