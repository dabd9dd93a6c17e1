//! Finds the words of the lexicon that one typed word may stand for, and how well each fits it.

use std::ops::Range;

use crate::edits::near;
use crate::index::Index;
use crate::penalty;
use crate::spelling::is_number;

/// A shorter word is corrected only as a last resort, since one error would make it nearly any other.
const SHORTEST_WITH_ONE_ERROR: usize = 3;
const SHORTEST_WITH_TWO_ERRORS: usize = 7;
/// Likewise, a shorter word is both corrected and completed only as a last resort.
const SHORTEST_GUESSED_START: usize = 4;

/// How much is forgiven in each typed word. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tolerance {
    NoError,
    OneError,
    /// Two errors in a long word that the lexicon lacks. They seldom turn one word into another.
    TwoErrors,
    /// An error in a short word too, which only the other typed words can make sense of.
    LastResort,
}

/// How well a word fits a typed one. A lesser fit is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    pub errors: u8,
    pub penalty: u8,
    pub is_half_typed: bool,
}

impl Fit {
    const PERFECT: Self = Self {
        errors: 0,
        penalty: 0,
        is_half_typed: false,
    };

    /// A byte that is never 0, and is greater for a better fit. The penalty of a word is below 32.
    fn to_byte(self) -> u8 {
        !(self.errors << 6 | self.penalty << 1 | u8::from(self.is_half_typed))
    }

    fn from_byte(byte: u8) -> Option<Self> {
        (byte != 0).then_some(Self {
            errors: !byte >> 6,
            penalty: !byte >> 1 & 31,
            is_half_typed: !byte & 1 == 1,
        })
    }
}

/// The words that a typed word may stand for.
pub(crate) struct Meanings<'a> {
    index: &'a Index,
    typed: &'a str,
    /// Whether the word may not be finished yet.
    is_last: bool,
    /// Whether it stands for any word without an error.
    is_known: bool,
    tolerance: Tolerance,
    /// A byte for every word of the lexicon, since a single letter stands for tens of thousands.
    fits: Vec<u8>,
    pub words: Vec<u32>,
    /// How often the entries have any of the words.
    pub frequency: usize,
}

impl<'a> Meanings<'a> {
    /// The meanings that need no error.
    pub fn of(index: &'a Index, typed: &'a str, is_last: bool) -> Self {
        let mut meanings = Self {
            index,
            typed,
            is_last,
            is_known: false,
            tolerance: Tolerance::NoError,
            fits: vec![0; index.vocabulary.len()],
            words: Vec::new(),
            frequency: 0,
        };
        if let Some(word) = index.word_of(typed) {
            meanings.add(word, Fit::PERFECT);
        }
        if is_last {
            meanings.add_completions(typed);
        }
        meanings.is_known = !meanings.words.is_empty();
        meanings
    }

    /// Adds the meanings that a greater tolerance admits.
    pub fn widen(&mut self, tolerance: Tolerance) {
        let before = self.leeway();
        self.tolerance = tolerance.max(self.tolerance);
        let (most_errors, may_go_on) = self.leeway();
        if (most_errors, may_go_on) != before {
            self.add_corrections(most_errors, may_go_on);
        }
    }

    /// How many errors are forgiven, and whether a corrected word may be completed too.
    pub fn leeway(&self) -> (u8, bool) {
        let length = self.typed.len();
        let is_last_resort = self.tolerance == Tolerance::LastResort;
        let is_too_short = length < SHORTEST_WITH_ONE_ERROR && !is_last_resort;
        if self.tolerance == Tolerance::NoError || is_too_short || is_number(self.typed) {
            return (0, false);
        }
        let may_have_two = self.tolerance >= Tolerance::TwoErrors
            && length >= SHORTEST_WITH_TWO_ERRORS
            && !self.is_known;
        let shortest_start = if is_last_resort {
            SHORTEST_WITH_ONE_ERROR
        } else {
            SHORTEST_GUESSED_START
        };
        (
            1 + u8::from(may_have_two),
            self.is_last && length >= shortest_start,
        )
    }

    pub fn fit(&self, word: u32) -> Option<Fit> {
        Fit::from_byte(self.fits[word as usize])
    }

    fn add_completions(&mut self, typed: &str) {
        let Index {
            vocabulary,
            speller,
            ..
        } = self.index;
        let extra = penalty::LONGER_NUMBER * u8::from(is_number(typed));
        self.add_spellings(vocabulary.starting_with(typed), 0, false, extra);
        let respelt = speller.start_of_root(typed);
        if respelt != typed {
            self.add_spellings(
                vocabulary.starting_with(&respelt),
                0,
                false,
                penalty::RESPELT,
            );
        }
        if typed.len() < SHORTEST_GUESSED_START || is_number(typed) {
            return;
        }
        // Typing may have stopped inside an ending that folding changes, as in `therapi` or `randomis`. The rule cannot
        // be run backwards, so it is asked about every way to go on for two letters.
        for first in 'a'..='z' {
            let longer = ('a'..='z').map(|second| format!("{typed}{first}{second}"));
            for spelling in longer.chain([format!("{typed}{first}")]) {
                let root = speller.root(&spelling);
                if !root.starts_with(typed)
                    && let Some(word) = vocabulary.find(&root)
                {
                    self.add_guess(word, 0, false, penalty::RESPELT);
                }
            }
        }
    }

    fn add_corrections(&mut self, most_errors: u8, may_go_on: bool) {
        let typed = self.typed;
        let Index {
            vocabulary,
            speller,
            ..
        } = self.index;
        // The lexicon may lack the plural or the British form in which the error was made.
        let root = speller.root(typed);
        let start = speller.start_of_root(typed);
        let mut forms = vec![(typed, may_go_on)];
        if start != typed {
            forms.push((&start, may_go_on && start.len() >= SHORTEST_GUESSED_START));
        }
        if root != typed && root != start {
            forms.push((&root, false));
        }
        for (form, may_go_on) in forms {
            let extra = if form == typed { 0 } else { penalty::RESPELT };
            for found in near(vocabulary, form, most_errors) {
                // A number is no slip for a letter.
                let is_word = !vocabulary.spelling(found.places.start)[0].is_ascii_digit();
                if is_word && (found.is_whole || may_go_on) {
                    self.add_spellings(found.places, found.errors.max(1), found.is_whole, extra);
                }
            }
        }
        // People also cut the earlier words short, as in `myoc inf`. That counts as one error.
        if !self.is_last && typed.len() >= SHORTEST_WITH_ONE_ERROR {
            self.add_spellings(vocabulary.starting_with(typed), 1, false, 0);
        }
    }

    fn add_spellings(&mut self, places: Range<usize>, errors: u8, is_whole: bool, extra: u8) {
        for place in places {
            self.add_guess(self.index.vocabulary.word(place), errors, is_whole, extra);
        }
    }

    fn add_guess(&mut self, word: u32, errors: u8, is_whole: bool, extra: u8) {
        let penalty = penalty::of_guess(self.index.frequency(word), is_whole) + extra;
        self.add(
            word,
            Fit {
                errors,
                penalty,
                is_half_typed: !is_whole,
            },
        );
    }

    fn add(&mut self, word: u32, fit: Fit) {
        let best = &mut self.fits[word as usize];
        if *best == 0 {
            self.words.push(word);
            self.frequency += self.index.frequency(word) as usize;
        }
        *best = fit.to_byte().max(*best);
    }
}
