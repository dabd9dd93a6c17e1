//! Finds the indexed n-grams in running text.
//!
//! The scans of the corpus pass in the words of a sentence, and get back a [`Match`] for each
//! occurrence of a row. A walk through the [`Trie`] starts at every word, and all walks take their
//! next step together.

use std::ops::Range;

use medphrase_store::prefetch;
use medphrase_text::{Dictionary, Role, Word};

use crate::index::Index;
use crate::trie::{Step, Trie};

/// An occurrence of an indexed n-gram in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// The n-gram.
    pub row: u32,
    /// The position of its first word among the sentence's words.
    pub first: u32,
    /// The position of its last word.
    pub last: u32,
}

/// A path through the trie that began at the word `first` of the sentence.
#[derive(Clone, Copy)]
struct Walk<'a> {
    first: u32,
    table: &'a [Step],
    next: Step,
}

/// A word of the index, with the rows that begin with it.
struct IndexedWord<'a> {
    id: u32,
    /// The row that is this word alone.
    row: Option<u32>,
    steps: &'a [Step],
    long_names: Range<u32>,
}

/// Looks up the words of one [`WordReader`](medphrase_text::WordReader), each only once.
pub struct Finder<'a> {
    index: &'a Index,
    trie: &'a Trie,
    /// By key, unless the index lacks the word.
    words: Vec<Option<IndexedWord<'a>>>,
    walks: Vec<Walk<'a>>,
}

impl<'a> Finder<'a> {
    /// A finder that has seen no words yet.
    pub fn new(index: &'a Index, trie: &'a Trie) -> Self {
        Self {
            index,
            trie,
            words: Vec::new(),
            walks: Vec::new(),
        }
    }

    /// The index's id of a key that [`find`](Self::find) was given.
    #[inline]
    pub fn id(&self, key: u32) -> Option<u32> {
        self.words[key as usize].as_ref().map(|word| word.id)
    }

    /// Replaces `matches` with those of a sentence, ordered by first word and then by length.
    pub fn find(&mut self, keys: &Dictionary, words: &[Word], matches: &mut Vec<Match>) {
        for key in self.words.len() as u32..keys.len() as u32 {
            let id = self.index.word_id(keys.get(key));
            self.words.push(id.map(|id| {
                IndexedWord {
                    id,
                    row: self
                        .index
                        .has_word_rows
                        .then(|| self.index.find(&[id]))
                        .flatten(),
                    steps: self.trie.table(self.index.partition_of(id)),
                    long_names: self.trie.long_names.beginning_with(id),
                }
            }));
        }
        let known = |word: &Word| self.words[word.key as usize].as_ref();
        let step = |first: u32, from: u32, depth: u16| {
            let next = words
                .get(first as usize + usize::from(depth))
                .filter(|next| next.continues)?;
            Some(Step {
                from,
                word: known(next)?.id,
                depth,
                ..Step::default()
            })
        };
        words
            .iter()
            .for_each(|word| prefetch(&self.words[word.key as usize]));
        matches.clear();
        for (first, word) in (0..).zip(words) {
            let Some(indexed) = known(word).filter(|_| word.role == Role::Content) else {
                continue;
            };
            matches.extend(indexed.row.map(|row| Match {
                row,
                first,
                last: first,
            }));
            if let Some(next) = step(first, indexed.id, 1) {
                let table = indexed.steps;
                prefetch(&table[next.home(table)]);
                self.walks.push(Walk { first, table, next });
            }
            if !indexed.long_names.is_empty() {
                let found = |row, length: usize| {
                    matches.push(Match {
                        row,
                        first,
                        last: first + length as u32 - 1,
                    })
                };
                let id_of = |word: &Word| Some(known(word)?.id);
                self.trie.long_names.find(
                    indexed.long_names.clone(),
                    &words[first as usize..],
                    id_of,
                    found,
                );
            }
        }
        while !self.walks.is_empty() {
            self.walks.retain_mut(|Walk { first, table, next }| {
                let taken = table[next.slot(table)];
                let last = *first + u32::from(taken.depth);
                if taken.is_row != 0 && words[last as usize].role == Role::Content {
                    matches.push(Match {
                        row: taken.to,
                        first: *first,
                        last,
                    });
                }
                if taken.goes_on == 0 {
                    return false;
                }
                let Some(following) = step(*first, taken.to, taken.depth + 1) else {
                    return false;
                };
                *next = following;
                prefetch(&table[next.home(table)]);
                true
            });
        }
        matches.sort_unstable_by_key(|found| u64::from(found.first) << 32 | u64::from(found.last));
        // A long name without a comma is in the trie too.
        matches.dedup();
    }
}
