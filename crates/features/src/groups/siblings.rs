//! The `Siblings` group: counts of the known terms that are nearly the same as a phrase. The
//! group's rates, of the terms that differ from it in one word, are in `rates.rs`.

use medphrase_patterns::{Lookup, Phrase};

use super::rates;
use crate::recorder::Recorder;
use crate::row::ContextRow;

pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {
    counts(&row.phrase, out);
}

pub(super) fn counts(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    rates::of_siblings(phrase, out);
    out.support(
        "same stems",
        "known terms whose words begin like its own",
        phrase.count(phrase.words.stems()),
    );
    out.support(
        "same letters",
        "known terms that differ from it only in spaces",
        f32::from(phrase.words.0.len() > 1) * phrase.count(phrase.letters),
    );
}
