//! Passes over the whole index, for questions that its keys cannot answer, such as which phrases
//! contain some text. The selection of candidates and the searches of the list use them.

use std::ops::Range;

use medphrase_store::Bits;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::index::{Index, Partition, Row};
use crate::tallies::Tallies;

/// Consecutive rows as they are stored, for passes that cannot afford to look up each row.
pub struct RowSlice<'a> {
    /// The number of the first.
    pub first_row: u32,
    /// The words of these rows and of others, end to end.
    pub words: &'a [u32],
    /// Where each row begins among those, and then where the last ends.
    pub starts: &'a [u32],
    tallies: &'a Tallies,
    first_tally: usize,
}

impl<'a> RowSlice<'a> {
    /// The row at a place in the slice.
    #[inline]
    fn row(&self, at: usize) -> Row<'a> {
        Row {
            words: &self.words[self.starts[at] as usize..self.starts[at + 1] as usize],
            tally: self.tallies.get(self.first_tally + at),
        }
    }

    /// The words of these rows alone.
    pub fn own_words(&self) -> &'a [u32] {
        &self.words[self.starts[0] as usize..self.starts[self.starts.len() - 1] as usize]
    }

    /// How often each row occurs.
    #[inline]
    pub fn occurrences(&self) -> impl Iterator<Item = i64> {
        let rows = self.starts.len() - 1;
        self.tallies
            .occurrences(self.first_tally..self.first_tally + rows)
    }
}

impl Index {
    /// The rows of a range, in one slice for each partition that has some.
    pub fn slices(&self, rows: Range<u32>) -> impl Iterator<Item = RowSlice<'_>> {
        let first = self
            .partitions
            .partition_point(|part| part.rows.end <= rows.start);
        let partitions = self.partitions.iter().enumerate().skip(first);
        let touched = partitions.take_while(move |(_, part)| part.rows.start < rows.end);
        touched.filter_map(move |(number, partition)| {
            let own = &partition.rows;
            let [first, end] = [rows.start, rows.end]
                .map(|row| (row.clamp(own.start, own.end) - own.start) as usize);
            let tables = self.tables(number).filter(|_| first < end)?;
            Some(RowSlice {
                first_row: own.start + first as u32,
                words: &tables.words,
                starts: &tables.word_starts[first..=end],
                tallies: &tables.tallies,
                first_tally: first,
            })
        })
    }

    /// All that `visit` adds to its list for each row, in the order of the rows. It works on all
    /// threads.
    pub fn scan<T: Send>(&self, visit: impl Fn(u32, Row, &mut Vec<T>) + Sync) -> Vec<T> {
        let of_partition = |partition: &Partition| {
            let mut found = Vec::new();
            for slice in self.slices(partition.rows.clone()) {
                for at in 0..slice.starts.len() - 1 {
                    visit(slice.first_row + at as u32, slice.row(at), &mut found);
                }
            }
            found
        };
        self.partitions
            .par_iter()
            .flat_map_iter(of_partition)
            .collect()
    }

    /// Like [`scan`](Self::scan), but only for the rows within some `ranges` that contain one of the `wanted` words. It
    /// is several times as fast if those are rare.
    pub fn scan_containing<T: Send>(
        &self,
        ranges: &[Range<u32>],
        wanted: &Bits,
        visit: impl Fn(u32, Row, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let of_slice = |slice: RowSlice| {
            let starts = slice.starts;
            let words = &slice.words[..starts[starts.len() - 1] as usize];
            let mut found = Vec::new();
            let mut next = starts[0] as usize;
            let mut at = 0;
            while let Some(offset) = words[next..].iter().position(|&word| wanted.contains(word)) {
                at += starts[at + 1..].partition_point(|&start| start as usize <= next + offset);
                next = starts[at + 1] as usize;
                visit(slice.first_row + at as u32, slice.row(at), &mut found);
            }
            found
        };
        let of_range = |rows: &Range<u32>| self.slices(rows.clone()).flat_map(of_slice);
        ranges.par_iter().flat_map_iter(of_range).collect()
    }

    /// Ranges that together have all the rows, and that suit a thread each.
    pub fn ranges(&self) -> Vec<Range<u32>> {
        self.partitions
            .iter()
            .map(|part| part.rows.clone())
            .collect()
    }

    /// The ids of the words that begin with some text.
    pub fn words_beginning(&self, text: &str) -> impl Iterator<Item = u32> {
        let mut first = 0;
        let mut end = self.vocabulary() as u32;
        while first < end {
            let middle = first.midpoint(end);
            if self.word(middle) < text {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        (first..self.vocabulary() as u32).take_while(move |&word| self.word(word).starts_with(text))
    }

    /// The ids of the words that hold some text, which is not empty.
    pub fn words_containing(&self, text: &str) -> Vec<u32> {
        let finder = Finder::new(text);
        let starts = &self.word_starts;
        let mut words = Vec::new();
        let mut next = 0;
        while let Some(at) = self
            .word_bytes
            .get(next..)
            .and_then(|rest| finder.find(rest))
            .map(|offset| next + offset)
        {
            let after = starts.partition_point(|&start| start as usize <= at);
            let Some(&end) = starts.get(after) else { break };
            next = end as usize;
            // The words are stored end to end, so a match may straddle two of them.
            if at + text.len() <= next {
                words.push(after as u32 - 1);
            }
        }
        words
    }
}
