//! One candidate's view of the known terms. The groups of evidence count through it, because it
//! applies the guards against leaks to every count.

use std::cell::RefCell;

use medphrase_candidates::{FOLDS, mix};

use crate::collect::KnownPatterns;
use crate::guards::{blurred, in_fold};
use crate::pattern::{Pattern, WordHashes, Words, letters};
use crate::swaps::SwapScores;
use crate::table::{Entry, PatternTable};

/// The least of no counts at all: a number above any real count.
pub const NO_MINIMUM: f32 = 1e9;
/// Few phrases look up more patterns than this.
const USUAL_LOOKUPS: usize = 128;

/// Finds the families that have a pattern.
pub trait Lookup {
    /// One entry for each family, in the order of the families.
    fn entries(&self, pattern: u64) -> &[Entry];
}

impl Lookup for PatternTable {
    #[inline]
    fn entries(&self, pattern: u64) -> &[Entry] {
        self.get(pattern)
    }
}

/// Stands in for the table, finds nothing, and lists the patterns that it was asked for.
pub struct PrefetchList(RefCell<Vec<u64>>);

impl Lookup for PrefetchList {
    #[inline]
    fn entries(&self, pattern: u64) -> &[Entry] {
        self.0.borrow_mut().push(pattern);
        &[]
    }
}

/// A candidate, ready to be compared with the known terms.
pub struct Phrase<'a, T> {
    known: &'a KnownPatterns<'a>,
    table: &'a T,
    /// Its words, from which its patterns are made.
    pub words: Words<'a>,
    /// The pattern of its letters without the spaces.
    pub letters: u64,
    /// Its fold, which is that of its whole family.
    pub fold: usize,
    family: u32,
    /// Whether the lexicon has its family. For most phrases it has not, and nothing need be left
    /// out.
    is_listed: bool,
    /// Decides how its counts are blurred. A whole family has the same.
    noise: u64,
}

impl<'a> Phrase<'a, PatternTable> {
    /// Takes the ids of its words, and a buffer for their hashes.
    pub fn new(known: &'a KnownPatterns<'a>, ids: &[u32], hashes: &'a mut Vec<WordHashes>) -> Self {
        hashes.clear();
        hashes.extend(ids.iter().map(|&word| known.hashes[word as usize]));
        let words = Words(hashes);
        Self {
            known,
            table: &known.table,
            words,
            letters: letters(ids.iter().map(|&word| known.index.word_bytes(word))),
            fold: words.fold(known.seed),
            family: words.family_id(),
            is_listed: !known.table.get(words.of_family()).is_empty(),
            noise: mix(words.family() ^ known.seed),
        }
    }

    /// Runs `count` against an empty table to learn which patterns it looks up, and brings those
    /// into the cache together. That is faster than missing the cache for one after another.
    pub fn prefetch(&self, count: impl FnOnce(&Phrase<PrefetchList>)) {
        let list = PrefetchList(RefCell::new(Vec::with_capacity(USUAL_LOOKUPS)));
        count(&Phrase {
            known: self.known,
            table: &list,
            words: self.words,
            letters: self.letters,
            fold: self.fold,
            family: self.family,
            is_listed: false,
            noise: self.noise,
        });
        self.table.warm(&list.0.borrow());
    }

    /// Whether a known term of another family differs from it only in spaces.
    pub fn respells_known(&self) -> bool {
        self.other_families(self.table, self.letters) > 0.0
    }

    /// The words that other families have where a pattern leaves one open.
    pub fn open_words(&self, pattern: u64) -> impl Iterator<Item = u32> {
        let entries = self.table.get(pattern).iter();
        entries
            .filter(|entry| entry.family != self.family)
            .map(|entry| entry.word)
    }

    /// How readily the lexicon swaps `word` for those that known terms have in the same frame.
    pub fn swap_scores(&self, frame: u64, word: u32) -> SwapScores {
        let family = self.is_listed.then_some(self.family);
        self.known.swaps.scores(frame, word, family, self.noise)
    }
}

impl<T: Lookup> Phrase<'_, T> {
    /// The exact number of other families that have a pattern.
    #[inline]
    fn other_families(&self, table: &impl Lookup, pattern: u64) -> f32 {
        let entries = table.entries(pattern);
        let has_own = self.is_listed
            && entries
                .binary_search_by_key(&self.family, |entry| entry.family)
                .is_ok();
        (entries.len() - usize::from(has_own)) as f32
    }

    /// Blurs a count that was made for a pattern.
    #[inline]
    pub fn blur(&self, count: f32, pattern: u64) -> f32 {
        blurred(count, self.noise ^ pattern)
    }

    /// About how many other families have a pattern.
    #[inline]
    pub fn count(&self, pattern: u64) -> f32 {
        self.blur(self.other_families(self.table, pattern), pattern)
    }

    /// About how many have its words, in any order, and one more.
    #[inline]
    pub fn count_with_one_more(&self) -> f32 {
        let pattern = self.words.one_more();
        self.blur(
            self.other_families(&self.known.swaps.frames, pattern),
            pattern,
        )
    }

    /// About how many are longer than `words` and hold them.
    pub fn anywhere(&self, words: &[WordHashes]) -> f32 {
        [Pattern::Begins, Pattern::Ends, Pattern::Holds]
            .iter()
            .map(|pattern| self.count(pattern.of(words)))
            .sum()
    }

    /// About how many have a rated pattern, less the candidates of its own fold.
    #[inline]
    pub fn terms_outside_fold(&self, pattern: u64) -> f32 {
        let all = self.other_families(self.table, pattern);
        let own_fold = self.other_families(self.table, in_fold(pattern, self.fold));
        self.blur(all - own_fold, pattern)
    }

    /// About how many known candidates of the other folds have a rated pattern.
    #[inline]
    pub fn known_candidates_outside_fold(&self, pattern: u64) -> f32 {
        let counts = self
            .other_folds()
            .map(|fold| self.table.entries(in_fold(pattern, fold)).len());
        self.blur(counts.sum::<usize>() as f32, pattern)
    }

    /// How many candidates of the other folds have a rated pattern and are ever a whole noun
    /// phrase.
    #[inline]
    pub fn candidates_outside_fold(&self, pattern: u64) -> f32 {
        let counts = self.known.candidates.get(pattern);
        (counts.iter().sum::<u64>() - counts[self.fold]) as f32
    }

    fn other_folds(&self) -> impl Iterator<Item = usize> {
        (0..FOLDS).filter(|&fold| fold != self.fold)
    }
}
