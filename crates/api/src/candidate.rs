//! A row of the list, with the columns of `candidates.tsv`.

use medphrase_pipeline::{Concept, Entry};

/// A phrase that the lexicon lacks. Its fields are the columns of `candidates.tsv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its place in the list, from 1.
    pub rank: u32,
    /// Its usual spelling.
    pub phrase: String,
    /// The share of known terms that it outranks.
    pub score: f64,
    /// How often it occurs.
    pub occurrences: i64,
    /// How many records hold it.
    pub documents: i64,
    /// The model's output, by which the list is ordered.
    pub margin: f32,
    /// Its other spellings, commonest first.
    pub variants: Vec<String>,
    /// The abbreviation that most often follows it.
    pub abbreviation: Option<String>,
    /// The first and the last year in which it occurs.
    pub years: Option<[u16; 2]>,
    /// `phrase`, `hyphenated`, `code` or `word`.
    pub form: &'static str,
    /// Whether a known term has the same letters, joined or parted otherwise.
    pub respells_known: bool,
    /// `variant`, `synonym` or `narrower`, if it was linked to a known concept.
    pub relation: Option<&'static str>,
    /// That concept.
    pub concept: Option<Concept>,
    /// The probability that the relation and the concept are both right.
    pub confidence: Option<f64>,
    /// Its semantic type, or the top of the branch that it belongs in.
    pub semantic_type: Option<Concept>,
    /// The ids that excluded vocabularies have for it.
    pub elsewhere: Vec<String>,
}

impl Candidate {
    pub(crate) fn of(entry: Entry) -> Self {
        let proposal = entry.proposal.unwrap_or_default();
        let link = proposal.links.into_iter().next();
        Self {
            rank: entry.rank.unwrap_or_default(),
            phrase: entry.phrase,
            score: entry.score,
            occurrences: entry.occurrences,
            documents: entry.documents,
            margin: entry.margin,
            variants: entry.variants,
            abbreviation: entry.abbreviation,
            years: entry.span_of_years,
            form: entry.form,
            respells_known: entry.respells_known,
            relation: link.as_ref().map(|link| link.relation.name()),
            confidence: link.as_ref().map(|link| link.confidence),
            concept: link.map(|link| link.concept),
            semantic_type: proposal.semantic_type,
            elsewhere: proposal.elsewhere,
        }
    }
}
