//! The pass over the index that finds the rows which account for all pieces of a search.

use medphrase_index::{Index, RowSlice};
use medphrase_store::Result;
use medphrase_text::WordRule;

use super::pieces::{self, PieceSet};
use super::words::{Parting, Vocabulary};
use crate::aliases::Aliases;
use crate::locator::Locator;
use crate::row_set::{GroupFlags, GroupSet, RowSet, rows_of_group};

/// More words than this are in nearly every row group, and are not worth looking up.
const MOST_LOCATED: usize = 2000;

/// A search, looked up in the vocabulary of one index.
pub struct Search<'a> {
    index: &'a Index,
    all: PieceSet,
    /// By word, the pieces that it accounts for.
    by_word: Vec<PieceSet>,
    partings: Vec<(Parting, PieceSet)>,
    /// The rows whose abbreviations account for some pieces, in rising order.
    abbreviated: Vec<(u32, PieceSet)>,
    /// By word, whether a row that has it is worth a look. A row without one lacks the rarest piece.
    is_clue: Vec<bool>,
}

impl<'a> Search<'a> {
    /// Reads what someone typed. Punctuation alone is in no word, and finds nothing.
    pub fn new(text: &str, rule: &WordRule, index: &'a Index, aliases: &Aliases) -> Self {
        let vocabulary = Vocabulary { index, aliases };
        let occurrences = |words: &[u32]| -> i64 {
            let counts = words.iter().map(|&word| index.word_counts(word));
            counts.map(|counts| counts.tally.occurrences).sum()
        };
        let typed = pieces::read(text, rule);
        let joined = Vec::from_iter(pieces::joined(&typed));
        let mut search = Self {
            index,
            all: typed.iter().map(|piece| piece.covers).sum(),
            by_word: vec![0; index.vocabulary()],
            partings: Vec::new(),
            abbreviated: Vec::new(),
            is_clue: Vec::new(),
        };
        let mut frequencies = Vec::new();
        for piece in typed.iter().chain(&joined) {
            let words = vocabulary.holding(piece);
            frequencies.push((occurrences(&words), piece.covers));
            for word in words {
                search.by_word[word as usize] |= piece.covers;
            }
            let partings = vocabulary.partings(piece).into_iter();
            search
                .partings
                .extend(partings.map(|parting| (parting, piece.covers)));
            let rows = vocabulary.abbreviated(piece).into_iter();
            search
                .abbreviated
                .extend(rows.map(|row| (row, piece.covers)));
        }
        search.abbreviated.sort_unstable();

        let rarest = frequencies[..typed.len()].iter().min();
        let rarest = rarest.map_or(0, |&(_, piece)| piece);
        search.is_clue = Vec::from_iter(search.by_word.iter().map(|covers| covers & rarest != 0));
        for (parting, _) in search.partings.iter().filter(|way| way.1 & rarest != 0) {
            let places = parting.first.chunks(1).chain([parting.last.as_slice()]);
            for &word in places
                .min_by_key(|words| occurrences(words))
                .unwrap_or_default()
            {
                search.is_clue[word as usize] = true;
            }
        }
        search
    }

    /// Keeps the rows that it finds.
    pub fn narrow(&self, rows: &mut RowSet, locator: Locator) -> Result<()> {
        let clues = Vec::from_iter(
            (0..)
                .zip(&self.is_clue)
                .filter_map(|(word, &is)| is.then_some(word)),
        );
        let located = (clues.len() <= MOST_LOCATED)
            .then(|| locator.groups_with(&Vec::from_iter(clues.chunks(1))));
        let located = located.transpose()?;
        let clue_is_enough = self.all == 1 && self.partings.is_empty();
        rows.narrow(|group, left| {
            let range = rows_of_group(group);
            let mut passing = GroupSet::EMPTY;
            let has_clue = located.as_ref().is_none_or(|groups| groups[group]);
            for slice in self
                .index
                .slices(if has_clue { range.clone() } else { 0..0 })
            {
                let mut likely = self.with_clues(&slice);
                if clue_is_enough {
                    passing.unite(&likely);
                    continue;
                }
                likely.intersect(left);
                for offset in likely.offsets() {
                    let at = range.start as usize + offset - slice.first_row as usize;
                    let span = slice.starts[at] as usize..slice.starts[at + 1] as usize;
                    passing.insert_if(offset, self.is_met(&slice.words[span], 0));
                }
            }
            let [start, end] = [range.start, range.end]
                .map(|limit| self.abbreviated.partition_point(|&(row, _)| row < limit));
            for ways in self.abbreviated[start..end].chunk_by(|a, b| a.0 == b.0) {
                let row = ways[0].0;
                let covered = ways.iter().fold(0, |all, &(_, covers)| all | covers);
                passing.insert_if(
                    row as usize,
                    self.is_met(self.index.row(row).words, covered),
                );
            }
            Ok(passing)
        })
    }

    /// A running count of the clues tells which rows have one. A loop over each row's few words would be several
    /// times as slow, since the processor cannot predict where it ends.
    fn with_clues(&self, slice: &RowSlice) -> GroupSet {
        let first = slice.starts[0] as usize;
        let words = slice.own_words();
        let is_clue = self.is_clue.as_slice();
        let mut before = vec![0u8; words.len() + 1];
        let mut count = 0u8;
        for (slot, &word) in before[1..].iter_mut().zip(words) {
            // No row has so many words that the count comes round to the same value.
            count = count.wrapping_add(is_clue[word as usize].into());
            *slot = count;
        }
        let mut flags = GroupFlags::CLEAR;
        let mut at_start = 0;
        let rows = flags.starting_at(slice.first_row).iter_mut();
        for (flag, &end) in rows.zip(&slice.starts[1..]) {
            let at_end = before[end as usize - first];
            *flag = at_end != at_start;
            at_start = at_end;
        }
        flags.packed()
    }

    /// Whether a row's words account for all the pieces that are not `covered` already.
    #[inline]
    fn is_met(&self, words: &[u32], mut covered: PieceSet) -> bool {
        for &word in words {
            covered |= self.by_word[word as usize];
        }
        if covered == self.all {
            return true;
        }
        for (Parting { first, last }, covers) in &self.partings {
            let is_parting = |series: &[u32]| {
                series[0] == first[0]
                    && series.starts_with(first)
                    && last.binary_search(&series[first.len()]).is_ok()
            };
            if covers & !covered != 0 && words.windows(first.len() + 1).any(is_parting) {
                covered |= covers;
            }
        }
        covered == self.all
    }
}
