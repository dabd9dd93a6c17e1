//! Makes a row's description from its sampled occurrences: the usual spelling, the variants and the
//! abbreviation. The merge stores it.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use crate::description::{Description, Form};
use crate::marks::Mark;
use crate::occurrence::Occurrence;
use crate::usage::{WordUsage, WordUse};

const MOST_VARIANTS: usize = 10;
/// A word that is capitalised in more than this share of its mid-sentence uses is a name.
const NAME_SHARE: f32 = 0.5;
/// An ordinary word has at least this many small letters.
const FEWEST_SMALL_LETTERS: usize = 3;

/// The distinct texts, commonest first, and then backwards by their bytes, so that small letters
/// beat capitals.
fn by_frequency<T: Ord + Clone>(mut texts: Vec<T>) -> Vec<T> {
    texts.sort_unstable_by(|a, b| b.cmp(a));
    let mut counted: Vec<&[T]> = texts.chunk_by(|a, b| a == b).collect();
    counted.sort_by_key(|same| Reverse(same.len()));
    counted.iter().map(|same| same[0].clone()).collect()
}

/// One exact spelling in a sample.
struct Spelling<'a> {
    bytes: &'a [u8],
    count: usize,
    /// How many of those occurrences stand where their capitals are their own.
    mid_sentence: usize,
}

impl<'a> Spelling<'a> {
    /// The distinct spellings, backwards by their small letters, so that those which differ only in case are together.
    fn all(sample: &[Occurrence<'a>]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for one in sample {
            let mid_sentence = usize::from(one.has(Mark::CaseShown));
            match all.iter_mut().find(|seen| seen.bytes == one.spelling) {
                Some(seen) => {
                    seen.count += 1;
                    seen.mid_sentence += mid_sentence;
                }
                None => all.push(Self {
                    bytes: one.spelling,
                    count: 1,
                    mid_sentence,
                }),
            }
        }
        let small = |one: &Self| one.bytes.iter().map(u8::to_ascii_lowercase);
        all.sort_unstable_by(|a, b| small(b).cmp(small(a)));
        all
    }
}

fn text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    if text.is_ascii() {
        text.into_owned()
    } else {
        text.nfc().collect()
    }
}

/// Undoes the capitals of a title or of a sentence's start, except on words that are capitalised
/// elsewhere.
fn without_imposed_capitals(spelling: &str, is_name: impl Fn(&str) -> bool) -> String {
    let restore = |piece: &str| {
        let word = piece.trim_end_matches(|character: char| !character.is_alphanumeric());
        let is_capitalised = word.starts_with(char::is_uppercase)
            && word.chars().nth(1).is_some()
            && word.chars().skip(1).all(char::is_lowercase);
        if is_capitalised && !is_name(word) {
            piece.to_lowercase()
        } else {
            piece.to_owned()
        }
    };
    spelling
        .split_inclusive(|character: char| !character.is_alphanumeric())
        .map(restore)
        .collect()
}

/// Describes a row from a sample of its occurrences. `word_id` finds a word as it is spelled.
pub(crate) fn describe(
    usage: &WordUsage,
    sample: &[Occurrence],
    word_id: impl Fn(&str) -> Option<u32>,
) -> Description {
    let is_name = |word: &str| {
        word_id(word).is_some_and(|id| usage.shares(id)(WordUse::Capitalised) > NAME_SHARE)
    };
    let spellings = Spelling::all(sample);
    let in_usual_case = |same: &&[Spelling]| {
        let commonest = |count: fn(&Spelling) -> usize| {
            same.iter()
                .max_by_key(|one| (count(one), one.bytes))
                .unwrap_or(&same[0])
        };
        match commonest(|one| one.mid_sentence) {
            usual if usual.mid_sentence > 0 => text(usual.bytes),
            _ => without_imposed_capitals(&text(commonest(|one| one.count).bytes), is_name),
        }
    };
    let is_same_but_for_case = |a: &Spelling, b: &Spelling| a.bytes.eq_ignore_ascii_case(b.bytes);
    let mut caseless = Vec::from_iter(spellings.chunk_by(is_same_but_for_case));
    caseless.sort_by_key(|same| Reverse(same.iter().map(|one| one.count).sum::<usize>()));
    let commonest = caseless.iter().take(1 + MOST_VARIANTS);
    let mut variants = Vec::from_iter(commonest.map(in_usual_case));
    let phrase = if variants.is_empty() {
        String::new()
    } else {
        variants.remove(0)
    };
    variants.retain(|variant| *variant != phrase);
    let abbreviations = by_frequency(
        sample
            .iter()
            .map(|occurrence| occurrence.abbreviation)
            .filter(|short| !short.is_empty())
            .collect(),
    );
    Description {
        respells_known: false,
        form: form(&phrase),
        phrase,
        variants,
        abbreviation: abbreviations.first().map(|short| text(short)),
        years: None,
    }
}

fn form(phrase: &str) -> Form {
    let is_plain_word = |word: &str| {
        word.chars().filter(|letter| letter.is_lowercase()).count() >= FEWEST_SMALL_LETTERS
            && !word.contains(char::is_numeric)
    };
    if !phrase
        .split(|character: char| !character.is_alphanumeric())
        .any(is_plain_word)
    {
        Form::Code
    } else if phrase.contains(' ') {
        Form::Phrase
    } else {
        Form::Hyphenated
    }
}
