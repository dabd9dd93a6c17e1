//! One reviewer's decision on one phrase, as the page, a returned sheet or a line of the file gives it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Serialize;

use crate::{Role, Verdict};

/// The parent of a term that a reviewer wants under no known concept. It is the root of every OWL ontology. Without
/// it, a term with no parents would get the proposed one.
pub const NO_PARENT: &str = "owl:Thing";

/// What stands between two parents in a cell.
pub(crate) const PARENT_SEPARATOR: &str = "|";

/// One line of the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Decision {
    /// The phrase, as the reviewer saw it.
    pub phrase: String,
    /// What was decided.
    #[serde(rename = "decision")]
    pub verdict: Verdict,
    /// The name of the known term that it is a synonym of. Like every text but the phrase, it may be empty.
    pub synonym_of: String,
    /// Who decided.
    pub reviewer: String,
    /// When it was decided.
    pub time: Timestamp,
    /// The reviewer's remark.
    pub note: String,
    /// The corrected label of an accepted term.
    pub label: String,
    /// The ids of the parents that were chosen for an accepted term, or only [`NO_PARENT`].
    pub parents: Vec<String>,
    /// The id of the concept that a synonym names. Lines of the first release have only `synonym_of`.
    pub concept: String,
    /// What it counts as beside other reviewers' decisions.
    #[serde(skip)]
    pub role: Role,
}

/// What tells one reviewer from another: their name, whatever its letter case.
pub fn reviewer_key(name: &str) -> String {
    name.to_lowercase()
}

/// The parents in a cell.
pub(crate) fn parents_in(cell: &str) -> Vec<String> {
    let parents = cell.split(PARENT_SEPARATOR).map(str::trim);
    Vec::from_iter(parents.filter(|id| !id.is_empty()).map(String::from))
}

impl Decision {
    /// A verdict on a phrase, with nothing else filled in.
    pub fn new(phrase: impl Into<String>, verdict: Verdict) -> Self {
        Self {
            phrase: phrase.into(),
            verdict,
            synonym_of: String::new(),
            reviewer: String::new(),
            time: Timestamp::default(),
            note: String::new(),
            label: String::new(),
            parents: Vec::new(),
            concept: String::new(),
            role: Role::Sole,
        }
    }

    /// What tells best which concept a synonym names: its id, or else its name.
    pub fn concept_or_name(&self) -> &str {
        if self.concept.is_empty() {
            &self.synonym_of
        } else {
            &self.concept
        }
    }

    /// Whether it contradicts another decision on the same phrase: the verdicts differ, or they name different terms.
    ///
    /// Another label or other parents only refine an acceptance, and so do not contradict it.
    pub fn is_at_odds_with(&self, other: &Self) -> bool {
        if self.verdict == other.verdict && !self.concept.is_empty() && !other.concept.is_empty() {
            return self.concept != other.concept;
        }
        let terms = [self, other].map(|decision| decision.synonym_of.to_lowercase());
        self.verdict != other.verdict || terms[0] != terms[1] && !terms.contains(&String::new())
    }

    /// Whether two votes make a dispute. Other labels or parents do, since neither vote is a correction of the other.
    pub(crate) fn differs_as_vote_from(&self, other: &Self) -> bool {
        let labels = [self, other].map(|vote| vote.label.to_lowercase());
        let parents = [self, other].map(|vote| BTreeSet::from_iter(&vote.parents));
        self.is_at_odds_with(other)
            || labels[0] != labels[1] && !labels.contains(&String::new())
            || parents[0] != parents[1] && !parents.contains(&BTreeSet::new())
    }

    /// Takes from a decision that agrees with it the label, the parents or the concept that it leaves open.
    pub fn fill_in_from(&mut self, other: &Self) {
        if self.label.is_empty() {
            self.label.clone_from(&other.label);
        }
        if self.parents.is_empty() {
            self.parents.clone_from(&other.parents);
        }
        if self.concept_or_name().is_empty() {
            self.synonym_of.clone_from(&other.synonym_of);
            self.concept.clone_from(&other.concept);
        }
    }

    /// Whether a reviewer made it. See [`reviewer_key`].
    pub fn is_by(&self, reviewer: &str) -> bool {
        self.reviewer == reviewer || reviewer_key(&self.reviewer) == reviewer_key(reviewer)
    }
}
