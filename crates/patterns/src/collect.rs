//! Files the lexicon's terms under their patterns, and counts the candidates of each fold that have
//! the rated patterns. Each row's `Phrase` reads the result.

use medphrase_candidates::{Scan, Selection};
use medphrase_index::Index;
use medphrase_lexicon::{Lexicon, Terms};
use medphrase_store::{Budget, Result};
use medphrase_text::MAX_WORDS;
use rayon::prelude::*;

use crate::fold_counts::FoldCounts;
use crate::guards::in_fold;
use crate::pattern::{Pattern, WordHashes, Words, letters};
use crate::swaps::Swaps;
use crate::table::{Entry, NO_WORD, PatternTable, PatternTableBuilder};

/// There are two slots for each of the eight rated patterns of a counted candidate.
const SLOTS_PER_CANDIDATE: usize = 16;
/// These keep collisions rare in a tiny corpus too.
const SPARE_SLOTS: usize = 1024;

/// The patterns of all known terms, and how many candidates have the rated ones.
pub struct KnownPatterns<'a> {
    pub(crate) index: &'a Index,
    pub(crate) seed: u64,
    /// By word id.
    pub(crate) hashes: Vec<WordHashes>,
    pub(crate) table: PatternTable,
    pub(crate) swaps: Swaps,
    /// How many whole noun phrases of each fold have each of the patterns that rates are computed
    /// for, by hash. Collisions are rare, and only blur a rate.
    pub(crate) candidates: FoldCounts,
}

impl<'a> KnownPatterns<'a> {
    /// Reads the lexicon. `stands_whole` says whether a row is ever a whole noun phrase.
    pub fn new(
        Scan { index, seed, .. }: Scan<'a>,
        lexicon: &Lexicon,
        selection: &Selection,
        stands_whole: impl Fn(u32) -> bool + Sync,
        budget: Budget,
    ) -> Result<Self> {
        let hashes: Vec<WordHashes> = (0..index.vocabulary() as u32)
            .map(|word| WordHashes::of(index.word(word)))
            .collect();
        let of_row = |row: u32| {
            index
                .row(row)
                .words
                .iter()
                .map(|&word| hashes[word as usize])
                .collect::<Vec<_>>()
        };
        let builder = PatternTableBuilder::new(budget)?;
        let frames = PatternTableBuilder::new(budget)?;
        let counts = lexicon
            .map_shards(|terms| add_terms(terms, index, [&builder, &frames]))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let mut written = counts.iter().map(|[patterns, _]| patterns).sum();
        let framed = counts.iter().map(|[_, frames]| frames).sum();
        let swaps = Swaps::new(frames.finish(framed, budget)?, index.vocabulary(), budget)?;

        // The known terms that are candidates are also filed by fold.
        let mut writer = builder.writer();
        for row in &selection.known {
            let words = of_row(row);
            let family = Words(&words).family_id();
            let fold = Words(&words).fold(seed);
            for pattern in Words(&words)
                .rated()
                .flat_map(|pattern| [pattern, in_fold(pattern, fold)])
            {
                writer.push(Entry {
                    pattern,
                    family,
                    word: NO_WORD,
                })?;
            }
        }
        written += writer.finish()?;

        let is_counted = |row: &u32| stands_whole(*row) && selection.candidates.contains(*row);
        let whole = (0..index.rows()).into_par_iter().filter(is_counted).count();
        let slots = SLOTS_PER_CANDIDATE * whole + SPARE_SLOTS;
        let candidates = FoldCounts::new(slots, budget.divided_by(4), |counter| {
            let count = |words: &mut Vec<WordHashes>, row| {
                words.clear();
                words.extend(
                    index
                        .row(row)
                        .words
                        .iter()
                        .map(|&word| hashes[word as usize]),
                );
                counter.add(Words(words).rated(), Words(words).fold(seed));
            };
            let rows = (0..index.rows()).into_par_iter().filter(is_counted);
            rows.for_each_init(Vec::new, count);
        })?;
        Ok(Self {
            index,
            table: builder.finish(written, budget)?,
            seed,
            hashes,
            swaps,
            candidates,
        })
    }

    /// Whether some known term has the word with this id, alone or among others.
    pub fn uses_word(&self, word: u32) -> bool {
        let word = &[self.hashes[word as usize]];
        let patterns = [
            Pattern::Whole,
            Pattern::Begins,
            Pattern::Ends,
            Pattern::Holds,
        ];
        patterns
            .iter()
            .any(|pattern| !self.table.get(pattern.of(word)).is_empty())
    }
}

/// Returns how many patterns and how many frames were written.
fn add_terms(
    terms: &mut Terms,
    index: &Index,
    [patterns, frames]: [&PatternTableBuilder; 2],
) -> Result<[usize; 2]> {
    let mut patterns = patterns.writer();
    let mut frames = frames.writer();
    let mut hashes = Vec::new();
    let mut ids = Vec::new();
    let mut entries = Vec::new();
    while let Some((key, listing)) = terms.next_term() {
        hashes.clear();
        hashes.extend(key.split(' ').map(WordHashes::of));
        if hashes.len() > MAX_WORDS {
            continue;
        }
        ids.clear();
        ids.extend(
            key.split(' ')
                .map(|word| index.word_id(word).unwrap_or(NO_WORD)),
        );
        let words = Words(&hashes);
        let family = Words(&hashes).family_id();
        let mut add = |pattern, open: Option<usize>| {
            entries.push(Entry {
                pattern,
                family,
                word: open.map_or(NO_WORD, |place| ids[place]),
            })
        };
        add(Pattern::Whole.of(&hashes), None);
        add(letters(key.split(' ').map(str::as_bytes)), None);
        add(words.of_family(), None);
        if hashes.len() == 1 {
            add(words.stems(), None);
        }
        if listing.is_natural() && hashes.len() > 1 {
            words.for_each_pattern(|place| ids[place] != NO_WORD, add);
            words.frames().try_for_each(|(place, pattern)| {
                frames.push(Entry {
                    pattern,
                    family,
                    word: ids[place],
                })
            })?;
        }
        entries
            .drain(..)
            .try_for_each(|entry| patterns.push(entry))?;
    }
    Ok([patterns.finish()?, frames.finish()?])
}
