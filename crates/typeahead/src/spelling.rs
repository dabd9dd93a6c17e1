//! Cuts names and typed text into words in one way, so that the two can be compared.
//!
//! A word here is a run of letters or a run of digits, which is finer than a word rule's. That is why `IL13`, `IL-13`
//! and `il 13` are the same two words. A word's *spelling* is in small letters without accents. Its *root* is what the
//! folding rule makes of that, and is shared by its plural and by its British and American forms.

use medphrase_text::{StopWords, WordRule};

/// Folding a folded word can change it again, as `lenses` goes to `lens`, so it is repeated up to this often.
const MOST_FOLDS: usize = 4;

/// Letters that no rule of folding looks at. They stand in for the rest of a half-typed word.
const PADDING: &str = "qq";

/// Spells and folds words. It folds under every profile, since that is about how people type and not how text is
/// counted.
pub(crate) struct Speller(WordRule);

impl Speller {
    pub fn new() -> Self {
        Self(WordRule::folding(StopWords::function_words()))
    }

    /// Replaces the contents of `spelling` with the spelling of a word.
    pub fn spell(&self, word: &str, spelling: &mut String) {
        spelling.clear();
        if word.is_ascii() {
            spelling.push_str(word);
        } else {
            spelling.push_str(&self.0.key_of_word(word));
        }
        spelling.make_ascii_lowercase();
    }

    /// The spellings of the words of a text.
    pub fn spellings(&self, text: &str) -> Vec<String> {
        let spelling_of = |word| {
            let mut spelling = String::new();
            self.spell(word, &mut spelling);
            spelling
        };
        words_of(text).map(spelling_of).collect()
    }

    pub fn root(&self, spelling: &str) -> String {
        let mut root = self.0.key_of_word(spelling);
        if root != spelling {
            for _ in 1..MOST_FOLDS {
                root = self.0.key_of_word(&root);
            }
        }
        root
    }

    /// How the roots begin of the words that begin with `start`: `hem` for `haem`. Folding `start` itself would take
    /// its last letters for an ending, and would leave a short one as it is.
    pub fn start_of_root(&self, start: &str) -> String {
        let padded = self.0.key_of_word(&format!("{start}{PADDING}"));
        padded.strip_suffix(PADDING).unwrap_or(start).to_owned()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Letter,
    Digit,
    Mark,
}

/// The kind and the length of the character at a place. Building the index spends much of its time here.
#[inline(always)]
fn character_at(text: &str, place: usize) -> Option<(Kind, usize)> {
    match text.as_bytes().get(place)? {
        b'a'..=b'z' | b'A'..=b'Z' => Some((Kind::Letter, 1)),
        b'0'..=b'9' => Some((Kind::Digit, 1)),
        ..0x80 => Some((Kind::Mark, 1)),
        _ => text[place..]
            .chars()
            .next()
            .map(|it| (kind_of(it), it.len_utf8())),
    }
}

fn kind_of(character: char) -> Kind {
    let is_accent = ('\u{300}'..='\u{36f}').contains(&character);
    if character.is_numeric() {
        Kind::Digit
    } else if character.is_alphabetic() || is_accent {
        Kind::Letter
    } else {
        Kind::Mark
    }
}

/// The runs of letters and of digits in a text, less the `s` of a possessive, which keys lack too.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end;
            let (kind, length) = character_at(text, start)?;
            end += length;
            if kind == Kind::Mark {
                continue;
            }
            while let Some((next, length)) = character_at(text, end)
                && next == kind
            {
                end += length;
            }
            let word = &text[start..end];
            let is_possessive = matches!(word, "s" | "S")
                && text[..start]
                    .strip_suffix(['\'', '’'])
                    .is_some_and(|before| before.ends_with(char::is_alphanumeric));
            if !is_possessive {
                return Some(word);
            }
        }
    })
}

pub(crate) fn is_number(spelling: &str) -> bool {
    spelling.starts_with(char::is_numeric)
}
