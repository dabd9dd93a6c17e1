//! The `Inside` group: counts of the known terms that hold a phrase, or some of its words together,
//! and how often it overlaps one in the text.

use medphrase_patterns::{Lookup, NO_MINIMUM, Pattern, Phrase, pair};

use crate::overlaps::Overlap;
use crate::recorder::Recorder;
use crate::row::ContextRow;

#[rustfmt::skip]
const OVERLAPS: [(Overlap, &str, &str); 4] = [
    (Overlap::Ends, "ends known", "it is the end of a longer known term"),
    (Overlap::Inside, "inside known", "a known term holds it and goes on"),
    (Overlap::CrossesLeft, "crosses left", "it starts in the middle of a known term"),
    (Overlap::CrossesRight, "crosses right", "it ends in the middle of a known term"),
];

pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {
    counts(&row.phrase, out);
    let occurrences = row.ngram.tally.occurrences as f32;
    for (overlap, name, meaning) in OVERLAPS {
        let count = row.overlaps.count(row.row, overlap) as f32;
        out.share(name, meaning, (count / occurrences).min(1.0));
    }
}

pub(super) fn counts(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    let words = phrase.words.0;
    let length = words.len();
    out.number(
        "begins terms",
        "longer known terms that begin with it",
        phrase.count(Pattern::Begins.of(words)),
    );
    out.number(
        "ends terms",
        "longer known terms that end with it",
        phrase.count(Pattern::Ends.of(words)),
    );
    out.number(
        "inside terms",
        "longer known terms with it in the middle",
        phrase.count(Pattern::Holds.of(words)),
    );
    out.number(
        "one before",
        "known terms that are it after one more word",
        phrase.count(Pattern::OtherFirst.of(words)),
    );
    out.number(
        "one after",
        "known terms that are it before one more word",
        phrase.count(Pattern::OtherLast.of(words)),
    );
    out.number(
        "one more",
        "known terms with its words, in any order, and one more",
        phrase.count_with_one_more(),
    );
    // These columns are 0 for a phrase of two words, where they would repeat others.
    let long = f32::from(length > 2);
    out.support(
        "first pair",
        "known terms that begin with its first two words",
        long * phrase.count(Pattern::Begins.of(&words[..length.min(2)])),
    );
    out.support(
        "last pair",
        "known terms that end with its last two words",
        long * phrase.count(Pattern::Ends.of(&words[length.saturating_sub(2)..])),
    );
    out.support(
        "frame",
        "known terms with its first and its last word",
        phrase.count(phrase.words.first_and_last()),
    );
    out.support(
        "both ends",
        "known terms that hold its first and last word anywhere",
        phrase.count(pair(phrase.words.first(), phrase.words.last())),
    );
    let adjacent = words
        .windows(2)
        .map(|two| phrase.anywhere(two) + long * phrase.count(Pattern::Whole.of(two)));
    out.support(
        "strangest pair",
        "known terms with the two adjacent words of it that the lexicon uses least",
        adjacent.fold(NO_MINIMUM, f32::min),
    );
    let loosest = phrase
        .words
        .pairs()
        .map(|pattern| phrase.count(pattern))
        .fold(NO_MINIMUM, f32::min);
    out.support(
        "loosest pair",
        "known terms with the two words of it that they hold together least",
        loosest,
    );
}
