//! What the `link` stage proposes for a row, in the lexicon's own ids and labels.

use medphrase_link::Relation;
use serde::Serialize;

/// A concept of the lexicon, or a type of concepts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Concept {
    /// Its identifier. In a bare list, that is its spelling.
    pub id: String,
    /// Its preferred name.
    pub label: String,
}

/// How a phrase may stand to one known concept.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// What the phrase is to the concept.
    pub relation: Relation,
    /// The concept.
    pub concept: Concept,
    /// The probability that the relation and the concept are both right, if the phrase is a term at all.
    pub confidence: f64,
    /// What speaks for it, in plain words, such as "it stands in brackets beside it in 9 records".
    pub reasons: Vec<String>,
}

/// Where a phrase belongs in the lexicon.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Proposal {
    /// The likeliest links, best first. The list shows the first. There are none if no concept is near.
    pub links: Vec<Link>,
    /// Its semantic type, or the top of the branch that it belongs in.
    #[serde(rename = "type")]
    pub semantic_type: Option<Concept>,
    /// The ids that excluded vocabularies have for it.
    pub elsewhere: Vec<String>,
    /// Other listed phrases that name the same new thing, such as its abbreviation. They share its row in the queue
    /// of new concepts.
    pub other_names: Vec<String>,
    /// Its place in its queue, from 1, if it has a row of its own there.
    pub queue_rank: Option<u32>,
}

/// A known term that is like a phrase.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KnownTerm {
    /// Its spelling.
    pub term: String,
    /// Its identifier, or nothing.
    pub id: String,
    /// The vocabulary that it is from, or nothing.
    pub source: String,
    /// Whether the phrase is likely a kind of it.
    pub broader: bool,
}
