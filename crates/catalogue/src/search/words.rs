//! Looks up a piece of a search among the words of the index and the rows' abbreviations.

use medphrase_index::Index;
use medphrase_text::{CONNECTORS, WordPart};

use super::pieces::Piece;
use crate::aliases::{Aliases, letters_of};

/// A shorter piece must begin a word, or be all of an abbreviation.
const SHORTEST_INNER: usize = 3;
/// A shorter form that was not typed must begin a word, or `haem` would find `chemical`, and `rats` `separate`.
const SHORTEST_INNER_RESPELT: usize = 4;
/// A piece is parted into at most so many words,
const MOST_PARTS: usize = 5;
/// and at most so many beginnings are tried, since a vocabulary with every letter in it offers a great many.
const MOST_TRIES: usize = 200;

/// Adjacent words that spell a piece when they are joined.
pub(super) struct Parting {
    /// All but the last.
    pub first: Vec<u32>,
    /// The words that may come last, in rising order.
    pub last: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'a> {
    pub index: &'a Index,
    pub aliases: &'a Aliases,
}

impl Vocabulary<'_> {
    /// The words that are spelt so.
    fn exactly(&self, text: &str) -> Vec<u32> {
        let spellings = self.aliases.spellings.beginning(text);
        let whole = spellings.map_while(|(rest, word)| rest.is_empty().then_some(word));
        whole.chain(self.index.word_id(text)).collect()
    }

    fn beginning(&self, text: &str) -> Vec<u32> {
        let spelt = self.aliases.spellings.beginning(text).map(|(_, word)| word);
        self.index.words_beginning(text).chain(spelt).collect()
    }

    fn containing(&self, text: &str) -> Vec<u32> {
        let mut words = self.index.words_containing(text);
        words.extend(self.aliases.spellings.containing(text));
        words
    }

    /// The words that account for a piece. Some may come twice.
    pub fn holding(&self, piece: &Piece) -> Vec<u32> {
        let part = WordPart::new(&piece.typed);
        // Joined pieces are common inside words by chance, as `T` and `ion` are in `station`.
        let is_joined = piece.covers.count_ones() > 1;
        let mut forms = Vec::from_iter(piece.keys.iter().chain(&part.respelt).chain([&part.plain]));
        forms.sort_unstable();
        forms.dedup();
        let mut words = Vec::new();
        for form in forms.into_iter().filter(|form| !form.is_empty()) {
            let shortest = if *form == part.plain {
                SHORTEST_INNER
            } else {
                SHORTEST_INNER_RESPELT
            };
            words.extend(if is_joined || form.len() < shortest {
                self.beginning(form)
            } else {
                self.containing(form)
            });
        }
        for ending in &part.endings {
            if is_joined || ending.len() < SHORTEST_INNER_RESPELT {
                words.extend(self.index.word_id(ending));
            } else {
                let holding = self.index.words_containing(ending).into_iter();
                words.extend(holding.filter(|&word| self.index.word(word).ends_with(ending)));
            }
        }
        words
    }

    /// The ways to spell a piece with two words or more.
    pub fn partings(&self, piece: &Piece) -> Vec<Parting> {
        let mut texts = Vec::from_iter(piece.keys.iter().chain([&piece.typed]));
        texts.sort_unstable();
        texts.dedup();
        let mut open = Vec::from_iter(texts.into_iter().map(|text| (Vec::new(), text.as_str())));
        let mut partings = Vec::new();
        for _ in 0..MOST_TRIES {
            let Some((before, text)) = open.pop() else {
                break;
            };
            for (at, _) in text.char_indices().skip(1) {
                let (head, rest) = text.split_at(at);
                for word in self.exactly(head) {
                    let first = [before.as_slice(), &[word]].concat();
                    // Whatever begins an indexed phrase is indexed too, but connectors neither begin nor end one.
                    let is_connector = |&word: &u32| CONNECTORS.contains(&self.index.word(word));
                    let has_connector = first.iter().any(is_connector);
                    if first.len() > 1 && !has_connector && self.index.find(&first).is_none() {
                        continue;
                    }
                    let mut last = if is_likely_parting(head, rest) {
                        self.beginning(rest)
                    } else {
                        self.exactly(rest)
                    };
                    last.sort_unstable();
                    if first.len() + 1 < MOST_PARTS {
                        open.push((first.clone(), rest));
                    }
                    partings.extend((!last.is_empty()).then_some(Parting { first, last }));
                }
            }
        }
        partings
    }

    /// The rows that a piece abbreviates, or has begun to.
    pub fn abbreviated(&self, piece: &Piece) -> Vec<u32> {
        let typed = letters_of(&piece.typed);
        let mut rows = Vec::new();
        for form in piece
            .keys
            .iter()
            .map(|key| letters_of(key))
            .chain([typed.clone()])
        {
            // The key of `ards` has lost its last letter, and is not meant as the start of something else.
            let may_go_on = form == typed && form.len() >= SHORTEST_INNER;
            let found = self.aliases.abbreviations.beginning(&form);
            let fitting = found.filter(|&(rest, _)| may_go_on || matches!(rest, "" | "s"));
            rows.extend(fitting.map(|(_, row)| row).filter(|_| !form.is_empty()));
        }
        rows
    }
}

/// Whether `rest` may be only the start of the word after `head`. `IL1` may become `IL-13`, but `therap` is not meant
/// as `the rapid`, nor `care` as `CAR expression`.
fn is_likely_parting(head: &str, rest: &str) -> bool {
    let meets_digit = head.ends_with(char::is_numeric) != rest.starts_with(char::is_numeric);
    meets_digit || rest.len() >= SHORTEST_INNER && !CONNECTORS.contains(&head)
}
