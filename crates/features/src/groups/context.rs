//! The `Context` group: a phrase's counts in the index, what surrounds its sampled occurrences, and how the corpus
//! uses its first and last word. Some of each are cheap, and tell a noun phrase from a chance run of words.

use medphrase_context::{Extensions, Mark, Summary, TAG_PLACES, WordUse};
use medphrase_index::{Index, Row, STATISTICS};
use medphrase_tagger::Coarse;

use crate::recorder::Recorder;
use crate::row::ContextRow;

/// Which of the paper's statistics are dear columns here, by their numbers from 1.
const KEPT_STATISTICS: [usize; 8] = [2, 3, 6, 7, 8, 9, 10, 11];
/// The connectors after `of`, `the` and `and`.
const OTHER_CONNECTORS: &[&str] = medphrase_text::CONNECTORS.split_at(3).1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    Cheap,
    Dear,
}

impl Cost {
    /// Whether a column belongs among those of this cost.
    #[inline(always)]
    fn takes(self, is_cheap: bool) -> bool {
        is_cheap == (self == Self::Cheap)
    }
}

pub(super) fn record_cheap(row: &ContextRow, out: &mut impl Recorder) {
    let tally = row.ngram.tally;
    let words = row.ngram.words;
    let occurrences = tally.occurrences as f32;
    let documents = tally.documents as f32;
    out.number("f1", STATISTICS[0], occurrences);
    out.number("documents", "documents that hold it", documents);
    out.number(
        "repetition",
        "occurrences in each document that holds it",
        occurrences / documents,
    );
    out.number("words", "words", words.len() as f32);
    let inner = words.get(1..words.len() - 1).unwrap_or_default();
    let holds = |keys: &[&str]| {
        let is_among = |&word: &u32| {
            keys.iter()
                .any(|key| key.as_bytes() == row.index.word_bytes(word))
        };
        f32::from(inner.iter().any(is_among))
    };
    out.flag("of", "it holds `of`", holds(&["of"]));
    out.flag("and", "it holds `and`", holds(&["and"]));
    out.flag(
        "connector",
        "it holds another connector",
        holds(OTHER_CONNECTORS),
    );
    out.number(
        "keyword",
        "records with it as an author's keyword",
        row.summary.keywords() as f32,
    );
    out.number(
        "fragment",
        "how surely it is only a piece of one longer phrase",
        row.summary.extensions.boundness(),
    );
    marks(out, row.summary, Cost::Cheap);
    tags(out, row.summary, Cost::Cheap);
    end_words(out, row, Cost::Cheap);
}

pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {
    let summary = row.summary;
    counts(out, row.index, row.ngram);
    marks(out, summary, Cost::Dear);
    out.number(
        "whole documents",
        "documents in which it is a whole noun phrase",
        summary.whole_among(row.ngram.tally.documents as f32),
    );
    out.number("year", "its mean year, from 2000", summary.year());
    tags(out, summary, Cost::Dear);
    end_words(out, row, Cost::Dear);
    all_words(out, row.index, row.ngram.words);
    neighbours(out, &summary.extensions);
}

fn counts(out: &mut impl Recorder, index: &Index, phrase: Row) {
    let words = phrase.words;
    let occurrences = phrase.tally.occurrences as f32;
    let statistics = index.statistics(phrase);
    for number in KEPT_STATISTICS {
        out.number(
            format_args!("f{number}"),
            STATISTICS[number - 1],
            statistics[number - 1] as f32,
        );
    }
    let letters = words.iter().map(|&word| index.word_bytes(word).len());
    out.number("letters", "letters", letters.sum::<usize>() as f32);

    let count = |part: &[u32]| match part {
        &[word] => Some(index.word_counts(word).tally.occurrences as f32),
        _ => index
            .find(part)
            .map(|row| index.row(row).tally.occurrences as f32),
    };
    // A part that ends in a connector is no phrase, so the connector is left out of it.
    let left = |at: usize| {
        (1..=at)
            .rev()
            .find_map(|end| count(&words[..end]))
            .unwrap_or(occurrences)
    };
    let right = |at: usize| {
        (at..words.len())
            .find_map(|start| count(&words[start..]))
            .unwrap_or(occurrences)
    };
    let mut splits: Vec<[f32; 2]> = (1..words.len()).map(|at| [left(at), right(at)]).collect();
    if splits.is_empty() {
        // A single word is as a phrase whose parts never occur apart.
        splits.push([occurrences; 2]);
    }
    let weakest = |measure: &dyn Fn([f32; 2]) -> f32| {
        splits.iter().copied().map(measure).fold(f32::MAX, f32::min)
    };
    let total = index.summary().words as f32;
    let information = weakest(&|[left, right]| (occurrences * total / (left * right)).ln());
    out.number(
        "weakest split",
        "how strongly its two loosest parts attract each other",
        information,
    );
    out.number(
        "weakest overlap",
        "how much its two loosest parts keep to each other",
        weakest(&|[left, right]| 2.0 * occurrences / (left + right)),
    );
    out.share(
        "of prefix",
        "its last word follows the rest",
        occurrences / splits[splits.len() - 1][0],
    );
    out.share(
        "of suffix",
        "its first word precedes the rest",
        occurrences / splits[0][1],
    );
}

#[inline(always)]
fn marks(out: &mut impl Recorder, summary: &Summary, cost: Cost) {
    use Mark::*;
    // The marks before this one only say which occurrences could show the others.
    for &mark in &Mark::ALL[Whole as usize..] {
        let is_cheap = matches!(
            mark,
            Whole | Opens | Closes | InnerVerb | CutsLeft | CutsRight | Title | Defined
        );
        if cost.takes(is_cheap) {
            out.share(mark.name(), mark.meaning(), summary.share(mark));
        }
    }
}

#[inline(always)]
fn tags(out: &mut impl Recorder, summary: &Summary, cost: Cost) {
    let mut number = 0;
    for (at, place) in TAG_PLACES.iter().enumerate() {
        let is_inside = at > 0 && at + 1 < TAG_PLACES.len();
        for &class in place.tags {
            if cost.takes(is_inside && matches!(class, Coarse::Noun | Coarse::Adjective)) {
                let tag = class.name();
                out.share(
                    format_args!("{} {tag}", place.name),
                    format_args!("{} is tagged {tag}", place.meaning),
                    summary.tag_share(number),
                );
            }
            number += 1;
        }
    }
}

fn neighbours(out: &mut impl Recorder, extensions: &Extensions) {
    let share = |count: u8| f32::from(count) / extensions.sampled();
    for (name, side) in ["left", "right"].into_iter().zip(extensions.sides) {
        out.share(
            format_args!("{name} extended"),
            format_args!("another word joins it on the {name}"),
            share(side.direct),
        );
        out.share(
            format_args!("{name} commonest"),
            format_args!("its commonest neighbour joins it on the {name}"),
            share(side.commonest_direct),
        );
        out.share(
            format_args!("{name} connected"),
            format_args!("the same connector and word join it on the {name}"),
            share(side.commonest_connected),
        );
        out.share(
            format_args!("{name} variety"),
            format_args!("it has a new neighbour or none on the {name}"),
            share(side.new_or_none),
        );
    }
    out.share(
        "freedom",
        "it stands outside its commonest longer phrase",
        extensions.freedom(),
    );
    out.flag(
        "only a piece",
        "it is nearly always a piece of one longer phrase",
        extensions.is_fragment().into(),
    );
}

fn occurrences(index: &Index, word: u32) -> f32 {
    index.word_counts(word).tally.occurrences as f32
}

fn repetition(index: &Index, word: u32) -> f32 {
    let tally = index.word_counts(word).tally;
    tally.occurrences as f32 / tally.documents as f32
}

#[inline(always)]
fn end_words(out: &mut impl Recorder, row: &ContextRow, cost: Cost) {
    const USES: [(WordUse, &str, &str); 11] = [
        (WordUse::Noun, "noun", "is a noun"),
        (WordUse::Adjective, "adjective", "is an adjective"),
        (WordUse::Participle, "participle", "is a participle"),
        (WordUse::Verb, "verb", "is a verb"),
        (WordUse::Opens, "opens", "opens a noun phrase"),
        (WordUse::Closes, "closes", "ends a noun phrase"),
        (WordUse::Alone, "alone", "is a noun phrase by itself"),
        (WordUse::Capitalised, "capital", "is capitalised"),
        (WordUse::Title, "title", "is in a title"),
        (WordUse::BoundLeft, "after hyphen", "follows a hyphen"),
        (WordUse::BoundRight, "before hyphen", "precedes a hyphen"),
    ];
    let words = row.ngram.words;
    for (end, word) in [("first", words[0]), ("last", words[words.len() - 1])] {
        if cost == Cost::Cheap {
            let meaning = format_args!("occurrences of its {end} word");
            out.number(
                format_args!("{end} word count"),
                meaning,
                occurrences(row.index, word),
            );
            let meaning =
                format_args!("occurrences of its {end} word in each document that holds it");
            out.number(
                format_args!("{end} word repetition"),
                meaning,
                repetition(row.index, word),
            );
        } else {
            let key = row.index.word_bytes(word);
            let letters = key.len() as f32;
            let meaning = format_args!("letters in its {end} word");
            out.number(format_args!("{end} word letters"), meaning, letters);
            let digits = key.iter().filter(|byte| byte.is_ascii_digit()).count() as f32;
            let meaning = format_args!("the share of digits in its {end} word");
            out.number(format_args!("{end} word digits"), meaning, digits / letters);
        }
        let share = row.usage.shares(word);
        for (kind, name, meaning) in USES {
            if cost.takes(matches!(kind, WordUse::Opens | WordUse::Closes)) {
                let meaning = format_args!("throughout the corpus, its {end} word {meaning}");
                out.share(format_args!("{end} word {name}"), meaning, share(kind));
            }
        }
    }
}

fn all_words(out: &mut impl Recorder, index: &Index, words: &[u32]) {
    let least = |measure: fn(&Index, u32) -> f32| {
        let measures = words.iter().map(|&word| measure(index, word));
        measures.fold(f32::MAX, f32::min)
    };
    out.number(
        "rarest word",
        "occurrences of its rarest word",
        least(occurrences),
    );
    out.number(
        "least repeated word",
        "repetition of its least repeated word",
        least(repetition),
    );
}
