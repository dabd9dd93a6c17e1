//! The `Words` group: where known terms use a phrase's words, and whether the phrase is a known
//! term with one word added. The group's rates are in `rates.rs`.

use medphrase_patterns::{Lookup, NO_MINIMUM, Pattern, Phrase, WordHashes};

use super::rates;
use crate::recorder::Recorder;
use crate::row::ContextRow;

pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {
    counts(&row.phrase, out);
}

pub(super) fn counts(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    rates::of_endings(phrase, out);
    let words = phrase.words.0;
    let length = words.len();
    let is_known = |words: &[WordHashes]| phrase.count(Pattern::Whole.of(words)).min(1.0);
    for (end, word, other_end, opposite) in [
        ("first", &words[..1], "end", Pattern::Ends),
        ("last", &words[length - 1..], "begin", Pattern::Begins),
    ] {
        out.flag(
            format_args!("{end} word known"),
            format_args!("its {end} word is a known term"),
            is_known(word),
        );
        let meaning = format_args!("known terms that {other_end} with its {end} word");
        out.number(
            format_args!("{end} word opposite"),
            meaning,
            phrase.count(opposite.of(word)),
        );
        let meaning = format_args!("known terms with its {end} word in the middle");
        out.number(
            format_args!("{end} word inner"),
            meaning,
            phrase.count(Pattern::Holds.of(word)),
        );
    }
    // These columns are 0 for a phrase of two words, where they would repeat others.
    let long = f32::from(length > 2);
    out.flag(
        "suffix known",
        "less its first word, it is a known phrase",
        long * is_known(&words[1..]),
    );
    out.flag(
        "prefix known",
        "less its last word, it is a known phrase",
        long * is_known(&words[..length - 1]),
    );
    let without = |place: usize| [&words[..place], &words[place + 1..]].concat();
    let shortened = (1..length - 1)
        .map(|place| is_known(&without(place)))
        .fold(0.0, f32::max);
    out.flag(
        "shortened known",
        "less an inner word, it is a known phrase",
        shortened,
    );
    let rarest = words
        .chunks(1)
        .filter(|word| !word[0].is_connector)
        .map(|word| phrase.anywhere(word))
        .fold(NO_MINIMUM, f32::min);
    out.support(
        "strangest word",
        "known terms with the word of it that the lexicon uses least",
        rarest,
    );
}
