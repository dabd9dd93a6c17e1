//! The spellings that the lexicon's names use, in alphabetical order, each with the number of its word.
//!
//! Spellings with one root are one word. The spellings are kept beside the roots because people type the former: half
//! of `coenzymes`, or a slip in it, is far from its root `cenzyme`.

use std::ops::Range;

use medphrase_text::Interner;

use crate::spelling::Speller;

/// Numbers the words as the names are read.
#[derive(Default)]
pub(crate) struct VocabularyBuilder {
    spellings: Interner,
    /// The word of each spelling, which is the number of its root among the spellings.
    words: Vec<u32>,
    spelling: String,
}

impl VocabularyBuilder {
    /// The number of a word as a name has it.
    pub fn add(&mut self, written: &str, speller: &Speller) -> u32 {
        speller.spell(written, &mut self.spelling);
        let number = self.spellings.intern(&self.spelling) as usize;
        if number == self.words.len() {
            self.words.push(number as u32);
            let root = self.spellings.intern(&speller.root(&self.spelling));
            if root as usize == self.words.len() {
                self.words.push(root);
            }
            self.words[number] = self.words[root as usize];
        }
        self.words[number]
    }

    pub fn finish(self) -> Vocabulary {
        let unsorted = self.spellings.into_dictionary();
        let mut pairs = Vec::from_iter(unsorted.iter().zip(self.words));
        pairs.sort_unstable();
        let mut letters = Vec::new();
        let mut starts = vec![0];
        for (spelling, _) in &pairs {
            letters.extend(spelling.as_bytes());
            starts.push(letters.len());
        }
        let words = pairs.iter().map(|&(_, word)| word).collect();
        Vocabulary {
            letters,
            starts,
            words,
        }
    }
}

/// A spelling is known by its place in the alphabetical order.
pub(crate) struct Vocabulary {
    letters: Vec<u8>,
    /// Where each spelling starts among the letters, and then where the last one ends.
    starts: Vec<usize>,
    words: Vec<u32>,
}

impl Vocabulary {
    /// How many spellings there are. The numbers of words are below this too.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn spelling(&self, place: usize) -> &[u8] {
        &self.letters[self.starts[place]..self.starts[place + 1]]
    }

    pub fn word(&self, place: usize) -> u32 {
        self.words[place]
    }

    /// The word that has just this spelling.
    pub fn find(&self, spelling: &str) -> Option<u32> {
        let place = self.end_of(0..self.len(), |other| other < spelling.as_bytes());
        (place < self.len() && self.spelling(place) == spelling.as_bytes())
            .then(|| self.word(place))
    }

    /// The places of the spellings that begin with `start`.
    pub fn starting_with(&self, start: &str) -> Range<usize> {
        let start = start.as_bytes();
        let first = self.end_of(0..self.len(), |other| other < start);
        first..self.end_of(first..self.len(), |other| other.starts_with(start))
    }

    /// The first of these places whose spelling fails a test, which must hold for all before it and none after.
    pub fn end_of(&self, mut places: Range<usize>, holds: impl Fn(&[u8]) -> bool) -> usize {
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            if holds(self.spelling(middle)) {
                places.start = middle + 1;
            } else {
                places.end = middle;
            }
        }
        places.start
    }
}
