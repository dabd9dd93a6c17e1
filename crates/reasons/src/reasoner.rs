//! Adds up a candidate's evidence by topic, and words the topics that moved its score most.

use medphrase_features::Column;
use serde::Serialize;
use serde_json::Value;

use crate::catalogue::{Entry, entry};
use crate::subject::Subject;
use crate::topic::{
    COHESION, HOLDERS, LENGTH, SIBLINGS, Topic, WORD_IN_TERMS, WORD_IN_TEXT, WORD_MIX,
};
use crate::wording::{Blanks, End};

const SHOWN: usize = 7;
/// A smaller weight would print as zero.
const LEAST_WEIGHT: f64 = 0.005;
/// A column speaks for its topic only if it has this share of the weight of the topic's weightiest column.
const LEAST_SAY: f64 = 0.25;

/// One column of a candidate's row.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The column's name.
    pub name: String,
    /// What it measures.
    pub meaning: String,
    /// The candidate's value: a number, a tag or a truth.
    pub value: Value,
    /// The number of the bin that holds it.
    pub bin: u8,
    /// What that bin holds.
    pub range: String,
    /// What it adds to the margin.
    pub weight: f64,
}

impl Evidence {
    /// The evidence of a column whose value fell into a bin, which holds `range`.
    #[doc(hidden)]
    pub fn new(column: &Column, value: Value, bin: u8, range: String, weight: f64) -> Self {
        Self {
            name: column.name.clone(),
            meaning: column.meaning.clone(),
            value,
            bin,
            range,
            weight,
        }
    }
}

/// Evidence in plain words.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// What was found.
    pub finding: String,
    /// What it adds to the margin.
    pub weight: f64,
}

/// What the columns of one reason have in common.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Topic(&'static Topic, Option<End>),
    /// A column that the catalogue lacks, by its place.
    Alone(usize),
}

impl Heading {
    fn of(place: usize, entry: Option<Entry>, is_one_word: bool) -> Self {
        match entry {
            None => Self::Alone(place),
            // How a single word's parts keep together, and the like, only tells the model that it is a single word.
            Some(entry) if is_one_word && [COHESION, WORD_MIX, SIBLINGS].contains(&entry.topic) => {
                Self::Topic(LENGTH, None)
            }
            // The known terms that use a single word are the longer ones that hold it.
            Some(entry) if is_one_word && entry.topic == WORD_IN_TERMS => {
                Self::Topic(HOLDERS, None)
            }
            Some(entry) if !entry.topic.name.contains("{end}") => Self::Topic(entry.topic, None),
            Some(entry) if is_one_word => Self::Topic(entry.topic, Some(End::Last)),
            Some(entry) => Self::Topic(entry.topic, entry.end),
        }
    }
}

/// The heading of the topic that a column belongs to, such as "How known terms use its last word".
pub fn topic_of(column: &Column) -> String {
    entry(&column.name).map_or_else(
        || column.meaning.clone(),
        |entry| {
            let end = entry.end.map_or("", End::name);
            entry.topic.name.replace("{end}", end)
        },
    )
}

/// Gives the reasons for the scores of one model's candidates.
pub struct Reasoner {
    entries: Vec<Option<Entry>>,
    /// The places of each heading's columns: for phrases of several words, and for single words.
    headings: [Vec<(Heading, Vec<usize>)>; 2],
}

impl Reasoner {
    /// Takes the names of the columns, in the order in which their evidence will come.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let entries = Vec::from_iter(names.into_iter().map(entry));
        let headings = [false, true].map(|is_one_word| {
            let mut headings = Vec::<(Heading, Vec<usize>)>::new();
            for (place, &entry) in entries.iter().enumerate() {
                let heading = Heading::of(place, entry, is_one_word);
                match headings.iter_mut().find(|(other, _)| *other == heading) {
                    Some((_, places)) => places.push(place),
                    None => headings.push((heading, vec![place])),
                }
            }
            headings
        });
        Self { entries, headings }
    }

    /// What raised a candidate most, and what lowered it most. `evidence` must have all the columns.
    pub fn reasons(&self, subject: &Subject, evidence: &[Evidence]) -> [Vec<Reason>; 2] {
        let words = subject.words();
        let headings = self.headings[usize::from(words.len() == 1)].iter();
        let mut totals = Vec::from_iter(headings.map(|(heading, places)| {
            let weight: f64 = places.iter().map(|&place| evidence[place].weight).sum();
            (weight, *heading, places)
        }));
        totals.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        [1.0, -1.0].map(|sign| {
            let moved = totals.iter().filter(|total| sign * total.0 >= LEAST_WEIGHT);
            let reason = |&(weight, heading, places): &(f64, Heading, &Vec<usize>)| Reason {
                finding: self.finding(heading, places, sign, subject, &words, evidence),
                weight,
            };
            moved.take(SHOWN).map(reason).collect()
        })
    }

    fn finding(
        &self,
        heading: Heading,
        places: &[usize],
        sign: f64,
        subject: &Subject,
        words: &[&str],
        evidence: &[Evidence],
    ) -> String {
        let raised = sign > 0.0;
        let (topic, end) = match heading {
            Heading::Topic(topic, end) => (topic, end),
            Heading::Alone(place) => {
                let leaning = if raised { "usual" } else { "less usual" };
                return format!("{}: {leaning} for a known term", evidence[place].meaning);
            }
        };
        let blanks = Blanks {
            subject,
            words,
            end,
            value: &Value::Null,
            // How the corpus uses a word is stored with too few digits to tell all from nearly all.
            is_exact: subject.is_seen_whole && topic != WORD_IN_TEXT,
        };
        let pull = |place: usize| sign * evidence[place].weight;
        let mut places = places.to_vec();
        places.sort_by(|&a, &b| pull(b).total_cmp(&pull(a)));
        let least = places.first().map_or(0.0, |&place| LEAST_SAY * pull(place));
        let spoken = |&place: &usize| {
            let entry =
                self.entries[place].filter(|entry| entry.suits_one_word || words.len() > 1)?;
            let value = &evidence[place].value;
            let blanks = Blanks {
                end: entry.end,
                value,
                ..blanks
            };
            Some(blanks.fill(entry.wording.template(value, raised)?))
        };
        let mut weighty = places.iter().take_while(|&&place| pull(place) >= least);
        weighty
            .find_map(spoken)
            .unwrap_or_else(|| blanks.fill(if raised { topic.raised } else { topic.lowered }))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The findings on a phrase with these values and weights, the raising ones first.
    fn findings(phrase: &str, is_seen_whole: bool, columns: &[(&str, f64, f64)]) -> Vec<String> {
        let keys = Vec::from_iter(phrase.split([' ', '-']));
        let subject = Subject {
            phrase,
            keys: &keys,
            occurrences: 1200,
            documents: 1,
            is_seen_whole,
        };
        let evidence = Vec::from_iter(columns.iter().map(|&(name, value, weight)| Evidence {
            name: name.into(),
            meaning: format!("the meaning of {name}"),
            value: json!(value),
            bin: 0,
            range: String::new(),
            weight,
        }));
        let reasoner = Reasoner::new(columns.iter().map(|column| column.0));
        let reasons = reasoner.reasons(&subject, &evidence).concat();
        Vec::from_iter(
            reasons
                .iter()
                .map(|reason| format!("{:+.2} {}", reason.weight, reason.finding)),
        )
    }

    #[test]
    fn kindred_columns_make_one_reason_that_names_the_word() {
        let columns = [
            ("last word rate", 0.12, 0.31),
            ("last word terms", 41.7, 0.22),
            ("last word inner", 5.2, -0.04),
            ("first word terms", 0.0, -0.2),
        ];
        assert_eq!(
            findings("lagoon-borne fever", true, &columns),
            [
                "+0.49 many known terms end with “fever”",
                "-0.20 few or no known terms begin with “lagoon”"
            ]
        );
    }

    #[test]
    fn a_sample_never_shows_that_something_always_or_never_holds() {
        let columns = [("whole", 1.0, 0.5), ("title", 0.0, -0.5)];
        assert_eq!(
            findings("lagoon fever", true, &columns),
            [
                "+0.50 it is always a complete noun phrase",
                "-0.50 it is never in a title"
            ]
        );
        assert_eq!(
            findings("lagoon fever", false, &columns),
            [
                "+0.50 it is nearly always a complete noun phrase",
                "-0.50 it is hardly ever in a title"
            ]
        );
    }

    #[test]
    fn an_estimated_count_gives_way_to_the_exact_ones() {
        assert_eq!(
            findings("lagoon fever", false, &[("whole documents", 0.6, 0.3)]),
            ["+0.30 it occurs 1,200 times, in 1 record"]
        );
    }

    #[test]
    fn a_value_that_would_contradict_its_weight_is_not_quoted() {
        assert_eq!(
            findings("lagoon fever", true, &[("last word terms", 50.0, -0.3)]),
            ["-0.30 phrases that end with “fever” are less likely to be known terms"]
        );
    }

    #[test]
    fn a_single_word_has_no_parts_and_only_one_end() {
        let columns = [
            ("of prefix", 1.0, 0.1),
            ("first letters of term", 2.0, 0.2),
            ("last letters of term", 2.0, 0.2),
        ];
        assert_eq!(
            findings("lagoon{s}", true, &columns),
            [
                "+0.40 “lagoon{s}” is spelt like the words of known terms",
                "+0.10 its length, 1 word, is usual for a known term"
            ]
        );
    }

    #[test]
    fn a_column_that_the_catalogue_lacks_is_explained_without_its_value() {
        assert_eq!(
            findings("lagoon fever", true, &[("novel", 0.37, -0.1)]),
            ["-0.10 the meaning of novel: less usual for a known term"]
        );
    }
}
