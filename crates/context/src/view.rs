//! A sentence of the scan, together with its tags and the shapes of its tokens. The scan
//! asks it where noun phrases open and close, and what stands beside a phrase.

use medphrase_candidates::Sentence;
use medphrase_tagger::Coarse;
use medphrase_text::{Dictionary, Role, Token, Word, is_invisible};
use xxhash_rust::xxh3::xxh3_64;

/// The tag beyond either end of a sentence.
pub(crate) const EDGE: u8 = Coarse::COUNT as u8;
pub(crate) const NOUN: u8 = Coarse::Noun as u8;
pub(crate) const ADJECTIVE: u8 = Coarse::Adjective as u8;
pub(crate) const PARTICIPLE: u8 = Coarse::Participle as u8;

/// Tokens whose presence beside a phrase is evidence of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Cue {
    #[default]
    None,
    The,
    Indefinite,
    Of,
    With,
    By,
    In,
    And,
    Copula,
    Comma,
    Open,
    Close,
}

/// The longest cue, `with`, has this many bytes.
const LONGEST_CUE: usize = 4;

/// What the spelling of a token shows.
#[derive(Clone, Copy, Default)]
pub(crate) struct TokenShape {
    pub cue: Cue,
    /// A capital and then only small letters, as in `Crohn`.
    pub is_capitalised: bool,
    /// Capitals in any other way, as in `DNA` and `mRNA`.
    pub is_symbol: bool,
    pub ends_in_s: bool,
}

impl TokenShape {
    pub fn of(token: &str) -> Self {
        let mut letters = [0; LONGEST_CUE];
        let short = letters.get_mut(..token.len()).unwrap_or_default();
        for (small, letter) in short.iter_mut().zip(token.bytes()) {
            *small = letter.to_ascii_lowercase();
        }
        let cue = match &*short {
            b"the" => Cue::The,
            b"a" | b"an" => Cue::Indefinite,
            b"of" => Cue::Of,
            b"with" => Cue::With,
            b"by" => Cue::By,
            b"in" => Cue::In,
            b"and" | b"or" => Cue::And,
            b"is" | b"are" => Cue::Copula,
            b"," | b";" => Cue::Comma,
            b"(" | b"[" => Cue::Open,
            b")" | b"]" => Cue::Close,
            _ => Cue::None,
        };
        let has_inner_capital = token.chars().skip(1).any(char::is_uppercase);
        let is_capitalised = token.starts_with(char::is_uppercase)
            && !has_inner_capital
            && token.contains(char::is_lowercase);
        let is_symbol = !is_capitalised && token.contains(char::is_uppercase);
        Self {
            cue,
            is_capitalised,
            is_symbol,
            ends_in_s: token.ends_with('s'),
        }
    }
}

/// How a word or a phrase is spelt, beside its key.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Spelt {
    AsKey,
    /// As the key with an `s` after it.
    AsPlural,
    #[default]
    Otherwise,
}

#[derive(Clone, Copy)]
struct TokenFacts {
    shape: TokenShape,
    /// The key that it was last compared with, and the outcome. A token nearly always has the same key.
    compared: Option<(u32, Spelt)>,
}

/// What is worked out once for each of the distinct tokens and keys of one block.
pub(crate) struct BlockTables<'a> {
    dictionary: &'a Dictionary,
    tokens: Vec<TokenFacts>,
    key_hashes: Vec<u32>,
}

impl<'a> BlockTables<'a> {
    pub fn new(dictionary: &'a Dictionary) -> Self {
        let facts = |token| TokenFacts {
            shape: TokenShape::of(token),
            compared: None,
        };
        Self {
            dictionary,
            tokens: dictionary.iter().map(facts).collect(),
            key_hashes: Vec::new(),
        }
    }

    /// Hashes the keys that are new since the last call. No hash is 0, which stands for no word.
    pub fn learn(&mut self, keys: &Dictionary) {
        let new = self.key_hashes.len() as u32..keys.len() as u32;
        self.key_hashes
            .extend(new.map(|key| xxh3_64(keys.get(key).as_bytes()) as u32 | 1));
    }

    #[inline]
    fn spelt(&mut self, token: Token, key: u32, keys: &Dictionary) -> Spelt {
        match &mut self.tokens[token.id() as usize].compared {
            Some((compared, spelt)) if *compared == key => *spelt,
            compared => {
                let spelt = match self.dictionary.get(token.id()).strip_prefix(keys.get(key)) {
                    Some("") => Spelt::AsKey,
                    Some("s") => Spelt::AsPlural,
                    _ => Spelt::Otherwise,
                };
                compared.insert((key, spelt)).1
            }
        }
    }

    /// Replaces `parts` with those of a sentence's words, between two blank ones.
    pub fn describe_words(
        &mut self,
        sentence: &Sentence,
        tokens: &[Token],
        tags: Option<&[u8]>,
        parts: &mut Vec<WordPart>,
    ) {
        parts.clear();
        parts.push(WordPart::default());
        let mut last_end = 0;
        parts.extend(sentence.words.iter().map(|word| {
            let tag = tags.map_or(EDGE, |tags| tags[word.head as usize]);
            let is_content = word.role == Role::Content;
            let extends = is_content & ((tag == NOUN) | (tag == ADJECTIVE));
            let first = tokens[word.start as usize];
            let is_next = std::mem::replace(&mut last_end, word.end) == word.start;
            WordPart {
                shape: self.tokens[tokens[word.head as usize].id() as usize].shape,
                spelt: if word.end == word.start + 1 {
                    self.spelt(first, word.key, sentence.keys)
                } else {
                    Spelt::Otherwise
                },
                follows_space: is_next & first.is_spaced(),
                continues: word.continues,
                is_bound: word.continues & !first.is_spaced(),
                is_noun: tag == NOUN,
                is_number: tag == Coarse::Number as u8,
                modifies: extends | is_content & (tag == PARTICIPLE),
                extends,
            }
        }));
        parts.push(WordPart::default());
    }
}

/// A word's spelling, and its part in a noun phrase. Whether one opens or closes follows from these without a branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct WordPart {
    shape: TokenShape,
    spelt: Spelt,
    /// Nothing but a space parts it from the word before it.
    follows_space: bool,
    continues: bool,
    is_bound: bool,
    is_noun: bool,
    is_number: bool,
    /// It can be a modifier of the next word.
    modifies: bool,
    /// It keeps a noun before it from ending the phrase.
    extends: bool,
}

pub(crate) struct SentenceView<'a> {
    pub sentence: &'a Sentence<'a>,
    pub tokens: &'a [Token],
    pub tables: &'a BlockTables<'a>,
    /// The coarse tag of each token, if the sentence's tags are to be used.
    pub tags: Option<&'a [u8]>,
    pub is_title: bool,
    /// One for each word, between two blank ones.
    pub parts: &'a [WordPart],
}

impl SentenceView<'_> {
    /// Positions before the first token wrap round, and so lie beyond the edge too.
    #[inline]
    pub fn tag(&self, token: u32) -> u8 {
        self.tags
            .and_then(|tags| tags.get(token as usize))
            .copied()
            .unwrap_or(EDGE)
    }

    #[inline]
    pub fn shape(&self, place: usize) -> TokenShape {
        self.parts[place + 1].shape
    }

    /// How the words from `first` to `last` are spelt.
    #[inline]
    pub fn spelt(&self, first: usize, last: usize) -> Spelt {
        let is_plain = |pair: &[WordPart]| pair[0].spelt == Spelt::AsKey && pair[1].follows_space;
        if self.parts[first + 1..=last + 1].windows(2).all(is_plain) {
            self.parts[last + 1].spelt
        } else {
            Spelt::Otherwise
        }
    }

    #[inline]
    pub fn cue(&self, token: u32) -> Cue {
        self.tokens.get(token as usize).map_or(Cue::None, |token| {
            self.tables.tokens[token.id() as usize].shape.cue
        })
    }

    #[inline]
    pub fn hash(&self, word: &Word) -> u32 {
        self.tables.key_hashes[word.key as usize]
    }

    /// Whether the word at `place` is bound to the one before it, by a hyphen or the like.
    #[inline]
    pub fn is_bound(&self, place: usize) -> bool {
        self.parts[place + 1].is_bound
    }

    /// The word just before `place`, if a phrase can hold both.
    #[inline]
    pub fn before(&self, place: usize) -> Option<&Word> {
        self.sentence.words[place]
            .continues
            .then(|| &self.sentence.words[place - 1])
    }

    /// The word just after `place`, if a phrase can hold both.
    #[inline]
    pub fn after(&self, place: usize) -> Option<&Word> {
        self.sentence
            .words
            .get(place + 1)
            .filter(|word| word.continues)
    }

    /// Whether no modifier comes before the word at `place`.
    #[inline]
    pub fn opens_noun_phrase(&self, place: usize) -> bool {
        let before = self.parts[place];
        let own = self.parts[place + 1];
        !own.is_bound & !(own.continues & before.modifies)
    }

    /// Whether the word at `place` is a noun or a label that no further noun follows.
    #[inline]
    pub fn closes_noun_phrase(&self, place: usize) -> bool {
        let before = self.parts[place];
        let own = self.parts[place + 1];
        let after = self.parts[place + 2];
        let is_label = own.is_number & own.continues & before.is_noun;
        (own.is_noun | is_label) & !after.is_bound & !(after.continues & after.extends)
    }

    /// Whether capitals at `place` are the word's own, and not the sentence's or a title's.
    #[inline]
    pub fn shows_case(&self, place: usize) -> bool {
        place > 0 && !self.is_title
    }

    pub fn spell_into(&self, tokens: std::ops::Range<u32>, bytes: &mut Vec<u8>) {
        for (index, token) in self.tokens[tokens.start as usize..tokens.end as usize]
            .iter()
            .enumerate()
        {
            bytes.extend((index > 0 && token.is_spaced()).then_some(b' '));
            let spelling = self.tables.dictionary.get(token.id());
            if spelling.as_bytes()[0].is_ascii() || !spelling.starts_with(is_invisible) {
                bytes.extend_from_slice(spelling.as_bytes());
            }
        }
    }
}
