//! The ways in which one column's value becomes a finding, and the filling in of their templates.
//!
//! | In a template | Becomes |
//! |---|---|
//! | `{first}`, `{last}` | That word of the phrase, in quotes |
//! | `{all but first}`, `{all but last}` | Its other words |
//! | `{word}`, `{end}`, `{begin}` | For a column on its first word: that word, `first` and `begin`. Otherwise its last word, `last` and `end` |
//! | `{occurrences}`, `{records}`, `{words}` | Exact counts, with their nouns |
//! | `{often}` | A share as an adverb, such as `usually` |
//! | `{terms}`, `{s}` | A blurred count, such as `several known terms`, and the ending of its verb |
//! | `{tag}` | A category |

use medphrase_work::counted;
use serde_json::Value;

use crate::subject::Subject;

/// A share from which something is worth a mention as a habit of the phrase.
const NOTABLE_SHARE: f64 = 0.15;
/// Counts are exact up to two, so one below this is none.
const LEAST_COUNT: f64 = 0.5;

/// One end of a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    First,
    Last,
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Last => "last",
        }
    }
}

/// When a column has something to say, and what. It keeps silent where its value would read as a contradiction, as
/// "it is never in a title" would among the things that raised a score.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wording {
    /// Its value means nothing to a reader.
    Silent,
    /// A share that speaks for a phrase if high, and against it if low.
    Merit(&'static str),
    /// A share that speaks against a phrase if high.
    Flaw(&'static str),
    /// A share that may count either way, and is mentioned only if high.
    Habit(&'static str),
    /// A blurred count of known terms, which speaks for a phrase.
    Terms(&'static str),
    /// A flag or a count that is mentioned if it is not zero.
    Fact(&'static str),
    /// A measure that speaks for a phrase from this value up.
    Above(f64, &'static str),
    /// A measure that speaks against a phrase from this value up.
    Suspect(f64, &'static str),
    /// A category, which is always mentioned.
    Tag(&'static str),
}

fn number(value: &Value) -> f64 {
    let truth = value.as_bool().map(f64::from);
    truth.or(value.as_f64()).unwrap_or_default()
}

impl Wording {
    /// Its template, if a value has something to say for a score that it `raised`, or else lowered.
    pub fn template(self, value: &Value, raised: bool) -> Option<&'static str> {
        let number = number(value);
        let is_notable = number >= NOTABLE_SHARE;
        let (speaks, template) = match self {
            Self::Silent => return None,
            Self::Merit(text) => (is_notable == raised, text),
            Self::Flaw(text) => (is_notable && !raised, text),
            Self::Habit(text) => (is_notable, text),
            Self::Terms(text) => ((number >= LEAST_COUNT) == raised, text),
            Self::Fact(text) => (number > 0.0, text),
            Self::Above(least, text) => (number >= least && raised, text),
            Self::Suspect(least, text) => (number >= least && !raised, text),
            Self::Tag(text) => (true, text),
        };
        speaks.then_some(template)
    }
}

/// A share as an adverb. Only one that is `exact` can be said to be all or nothing.
fn how_often(share: f64, is_exact: bool) -> &'static str {
    match share {
        ..=0.0 if is_exact => "never",
        1.0.. if is_exact => "always",
        ..0.03 => "hardly ever",
        ..NOTABLE_SHARE => "seldom",
        ..0.35 => "sometimes",
        ..0.65 => "often",
        ..0.9 => "usually",
        _ => "nearly always",
    }
}

/// A count of known terms in words, with the ending of its verb. Counts are blurred, and some leave out a third of the
/// terms, so each wording holds for a somewhat higher count too.
fn how_many(count: f64) -> [&'static str; 2] {
    match count {
        ..LEAST_COUNT => ["few or no known terms", ""],
        ..2.5 => ["at least one known term", "s"],
        ..15.0 => ["several known terms", ""],
        _ => ["many known terms", ""],
    }
}

/// What a template is filled from.
pub(crate) struct Blanks<'a> {
    pub subject: &'a Subject<'a>,
    pub words: &'a [&'a str],
    pub end: Option<End>,
    pub value: &'a Value,
    /// Whether a share of 0 or 1 means just that.
    pub is_exact: bool,
}

impl Blanks<'_> {
    /// Fills a template in one pass, so that braces in the phrase itself stay as they are.
    pub fn fill(&self, template: &str) -> String {
        let mut pieces = template.split(['{', '}']);
        let mut text = String::new();
        while let Some(plain) = pieces.next() {
            text.push_str(plain);
            text.extend(pieces.next().map(|name| self.blank(name)));
        }
        text
    }

    fn blank(&self, name: &str) -> String {
        let quoted = |words: Option<&[&str]>| format!("“{}”", words.unwrap_or_default().join(" "));
        let last = self.words.len().saturating_sub(1);
        let end = self.end.unwrap_or(End::Last);
        match (name, end) {
            ("first", _) | ("word", End::First) => quoted(self.words.get(..1)),
            ("last", _) | ("word", End::Last) => quoted(self.words.get(last..)),
            ("all but first", _) => quoted(self.words.get(1..)),
            ("all but last", _) => quoted(self.words.get(..last)),
            ("end", _) => end.name().into(),
            ("begin", End::First) => "begin".into(),
            ("begin", End::Last) => "end".into(),
            ("occurrences", _) if self.subject.occurrences == 1 => "once".into(),
            ("occurrences", _) => counted(self.subject.occurrences, "time"),
            ("records", _) => counted(self.subject.documents, "record"),
            ("words", _) => counted(self.words.len() as u64, "word"),
            ("often", _) => how_often(number(self.value), self.is_exact).into(),
            ("terms", _) => how_many(number(self.value))[0].into(),
            ("s", _) => how_many(number(self.value))[1].into(),
            ("tag", _) => self.value.as_str().unwrap_or_default().into(),
            _ => format!("{{{name}}}"),
        }
    }
}
