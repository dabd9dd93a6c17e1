//! The words of every name, and the names of every word. It is built once from the stored concepts, for `search`.
//!
//! An *entry* is a name as a list of words. Entries are numbered by rising [penalty](crate::penalty::of_name), so a
//! search that matches too many to look at can stop early and still have seen the likeliest.

use medphrase_concepts::Concepts;

use crate::packed::{self, Numbers};
use crate::penalty;
use crate::spelling::{Speller, words_of};
use crate::vocabulary::{Vocabulary, VocabularyBuilder};

/// Only this many of a name's words are indexed, so that a set of their places fits in a `u64`.
const MOST_WORDS: usize = 64;

pub(crate) struct Entry<'a> {
    pub name: u32,
    pub penalty: u32,
    /// The length of the name's key, which breaks ties.
    pub length: u32,
    pub words: Numbers<'a>,
}

/// The entries that have one penalty. Each is packed as its name, its length and its words.
#[derive(Clone, Default)]
struct Shelf {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    /// The number of its first entry.
    first: u32,
}

impl Shelf {
    fn push(&mut self, name: u32, length: usize, words: &[u32]) {
        for &number in [name, length as u32].iter().chain(words) {
            packed::push(&mut self.bytes, number);
        }
        // The limit is some hundred million names on one shelf. Any beyond it are found only when typed exactly.
        self.ends.extend(u32::try_from(self.bytes.len()));
    }

    fn entry(&self, place: usize, penalty: usize) -> Entry<'_> {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        let mut numbers = Numbers(&self.bytes[start as usize..self.ends[place] as usize]);
        Entry {
            name: numbers.next().unwrap_or_default(),
            penalty: penalty as u32,
            length: numbers.next().unwrap_or_default(),
            words: numbers,
        }
    }
}

/// The entries that have one word, packed as the gaps between their numbers.
#[derive(Clone, Default)]
struct Postings {
    gaps: Vec<u8>,
    last: u32,
    count: u32,
}

pub(crate) struct Index {
    pub speller: Speller,
    pub vocabulary: Vocabulary,
    /// One for each penalty.
    shelves: Vec<Shelf>,
    postings: Vec<Postings>,
    entry_count: u32,
}

impl Index {
    pub fn new(concepts: &Concepts) -> Self {
        let speller = Speller::new();
        let (mut shelves, vocabulary) = shelve_names(concepts, &speller);
        let mut postings = vec![Postings::default(); vocabulary.len()];
        let mut entry_count = 0;
        for (penalty, shelf) in shelves.iter_mut().enumerate() {
            shelf.first = entry_count;
            shelf.bytes.shrink_to_fit();
            shelf.ends.shrink_to_fit();
            for place in 0..shelf.ends.len() {
                for word in shelf.entry(place, penalty).words {
                    let list = &mut postings[word as usize];
                    packed::push(&mut list.gaps, entry_count - list.last);
                    list.last = entry_count;
                    list.count += 1;
                }
                entry_count += 1;
            }
        }
        postings
            .iter_mut()
            .for_each(|list| list.gaps.shrink_to_fit());
        Self {
            speller,
            vocabulary,
            shelves,
            postings,
            entry_count,
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entry_count as usize
    }

    pub fn entry(&self, number: u32) -> Entry<'_> {
        let penalty = self.shelves.partition_point(|shelf| shelf.first <= number) - 1;
        let shelf = &self.shelves[penalty];
        shelf.entry((number - shelf.first) as usize, penalty)
    }

    /// How often the entries have a word.
    pub fn frequency(&self, word: u32) -> u32 {
        self.postings[word as usize].count
    }

    /// The entries that have a word, in rising order. One that has it twice comes twice.
    pub fn entries_with(&self, word: u32) -> impl Iterator<Item = u32> {
        Numbers(&self.postings[word as usize].gaps).scan(0, |entry, gap| {
            *entry += gap;
            Some(*entry)
        })
    }

    /// The word that a typed spelling is a form of.
    pub fn word_of(&self, spelling: &str) -> Option<u32> {
        let by_root = || self.vocabulary.find(&self.speller.root(spelling));
        self.vocabulary.find(spelling).or_else(by_root)
    }
}

/// Makes an entry of each name's key, which has the words in natural order and without a qualifier.
fn shelve_names(concepts: &Concepts, speller: &Speller) -> (Vec<Shelf>, Vocabulary) {
    let children = count_children(concepts);
    let mut shelves = vec![Shelf::default(); usize::from(u8::MAX) + 1];
    let mut vocabulary = VocabularyBuilder::default();
    let mut key_spellings = Vec::new();
    let mut key_words = Vec::new();
    let mut text_words = Vec::new();
    for (concept, children) in (0..).zip(children) {
        let names = concepts.names(concept);
        let names_and_children = children.saturating_add(names.len() as u32);
        for name in names {
            let key = concepts.name_key(name);
            let mut shelve = |words: &[u32]| {
                let penalty = penalty::of_name(
                    words.len(),
                    concepts.name_is_label(name),
                    names_and_children,
                );
                shelves[usize::from(penalty)].push(name, key.len(), words);
            };
            key_spellings.clear();
            key_spellings.extend(words_of(key).take(MOST_WORDS));
            key_words.clear();
            key_words.extend(
                key_spellings
                    .iter()
                    .map(|word| vocabulary.add(word, speller)),
            );
            shelve(&key_words);

            let text = concepts.name_text(name);
            if text.eq_ignore_ascii_case(key) {
                continue;
            }
            // Reading the text teaches the vocabulary its spellings. Most are the key's, and need no second look-up.
            text_words.clear();
            text_words.extend(words_of(text).take(MOST_WORDS).map(|word| {
                let place = key_spellings
                    .iter()
                    .position(|it| it.eq_ignore_ascii_case(word));
                place.map_or_else(|| vocabulary.add(word, speller), |place| key_words[place])
            }));
            // The rule may have rewritten a word, as it does the numeral of `type II`. People type either form.
            if key_words.iter().any(|word| !text_words.contains(word)) {
                shelve(&text_words);
            }
        }
    }
    (shelves, vocabulary.finish())
}

fn count_children(concepts: &Concepts) -> Vec<u32> {
    let mut children = vec![0; concepts.len() as usize];
    for &parent in (0..concepts.len()).flat_map(|concept| concepts.parents(concept)) {
        if let Some(count) = children.get_mut(parent as usize) {
            *count += 1;
        }
    }
    children
}
