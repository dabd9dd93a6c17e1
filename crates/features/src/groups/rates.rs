//! Rates, which the `Words` and `Siblings` groups both have: of the candidates that share a pattern
//! with a phrase, how many are known terms. All are counted outside the phrase's own fold.

use medphrase_patterns::{Lookup, Phrase};

use crate::recorder::Recorder;

/// For each of `Words::rated_by_end_word`, its name and what the phrases that have it do.
const BY_END_WORD: [(&str, &str); 2] = [
    ("first word", "begin with its first word"),
    ("last word", "end with its last word"),
];

/// The same for each of `Words::endings`.
const BY_ENDING: [(&str, &str); 4] = [
    ("first ending", "begin with a word that ends like its first"),
    ("last ending", "end with a word that ends like its last"),
    (
        "ending and last",
        "have its last word, and a first that ends like its own",
    ),
    (
        "first and ending",
        "have its first word, and a last that ends like its own",
    ),
];

/// The same for each of `Words::rated_by_sibling`.
const BY_SIBLING: [(&str, &str); 2] = [
    ("other first", "differ from it in just the first word"),
    ("other last", "differ from it in just the last word"),
];

/// Imagined counts that are added to the real ones, so that a rare pattern gets a modest rate.
struct Prior {
    known: f32,
    candidates: f32,
}

impl Prior {
    fn smooth(&self, known: f32, candidates: f32) -> f32 {
        (known + self.known) / (candidates + self.candidates)
    }
}

const RATE_PRIOR: Prior = Prior {
    known: 0.1,
    candidates: 4.0,
};
const RATIO_PRIOR: Prior = Prior {
    known: 0.3,
    candidates: 3.0,
};

pub(super) fn of_end_words(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    record(phrase, phrase.words.rated_by_end_word(), BY_END_WORD, out);
}

pub(super) fn of_endings(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    record(phrase, phrase.words.endings(), BY_ENDING, out);
}

pub(super) fn of_siblings(phrase: &Phrase<impl Lookup>, out: &mut impl Recorder) {
    record(phrase, phrase.words.rated_by_sibling(), BY_SIBLING, out);
}

fn record<const N: usize>(
    phrase: &Phrase<impl Lookup>,
    patterns: [u64; N],
    labels: [(&str, &str); N],
    out: &mut impl Recorder,
) {
    // Reading all of these first lets their cache misses overlap.
    let candidates = patterns.map(|pattern| phrase.candidates_outside_fold(pattern));
    for ((pattern, candidates), (name, relation)) in
        patterns.into_iter().zip(candidates).zip(labels)
    {
        let in_corpus = phrase.known_candidates_outside_fold(pattern);
        let terms = phrase.terms_outside_fold(pattern);
        out.support(
            format_args!("{name} terms"),
            format_args!("known terms that {relation}, outside its fold"),
            terms,
        );
        out.support(
            format_args!("{name} rate"),
            format_args!("the share of known terms among the candidates that {relation}"),
            RATE_PRIOR.smooth(in_corpus, candidates),
        );
        out.support(
            format_args!("{name} ratio"),
            format_args!("known terms for each candidate, among those that {relation}"),
            RATIO_PRIOR.smooth(terms, candidates),
        );
    }
}
