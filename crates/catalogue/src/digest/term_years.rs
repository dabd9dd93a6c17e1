//! How many records of each year hold each of some terms. That is all that the test for a rise needs, whatever year
//! it starts from.

const COUNT_BITS: u32 = u16::BITS;
const MOST_IN_ENTRY: u32 = u16::MAX as u32;

/// For each term its row, a number of entries, and those. An entry is a year and a count of 16 bits each, and a larger
/// count takes several.
#[derive(Default)]
pub struct TermYears(pub(super) Vec<u32>);

impl TermYears {
    /// Adds a term with counts of its records by year. A year may come more than once, and 0 is no year.
    pub fn push(&mut self, row: u32, counts: impl IntoIterator<Item = (u16, u32)>) {
        self.0.extend([row, 0]);
        let start = self.0.len();
        for (year, mut count) in counts.into_iter().filter(|&(year, _)| year > 0) {
            while count > 0 {
                let part = count.min(MOST_IN_ENTRY);
                self.0.push(u32::from(year) << COUNT_BITS | part);
                count -= part;
            }
        }
        self.0[start - 1] = (self.0.len() - start) as u32;
    }

    /// Each term's row, with how many of its records are before a year and how many since.
    pub fn parted_at(&self, since: u16) -> Vec<(u32, [u64; 2])> {
        parted_at(&self.0, since)
    }
}

pub(super) fn parted_at(mut terms: &[u32], since: u16) -> Vec<(u32, [u64; 2])> {
    let least_since = u32::from(since) << COUNT_BITS;
    let mut parted = Vec::new();
    while let [row, length, rest @ ..] = terms {
        let (entries, later) = rest.split_at(*length as usize);
        let mut all = 0;
        let mut recent = 0;
        for &entry in entries {
            let count = u64::from(entry & MOST_IN_ENTRY);
            all += count;
            recent += count * u64::from(entry >= least_since);
        }
        parted.push((*row, [all - recent, recent]));
        terms = later;
    }
    parted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_counts_add_up_and_undated_records_are_in_neither_period() {
        let mut terms = TermYears::default();
        terms.push(4, [(2020, 200_000), (0, 9), (2019, 3), (2021, 1)]);
        terms.push(6, [(0, 2)]);
        assert_eq!(terms.parted_at(2020), [(4, [3, 200_001]), (6, [0, 0])]);
    }
}
