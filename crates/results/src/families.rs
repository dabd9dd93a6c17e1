//! Finds the rows that a decision applies to. A decision on a phrase holds for its variants too.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use medphrase_decisions::{CurrentDecisions, Decision, Verdict};
use medphrase_index::Index;
use medphrase_lexicon::Concepts;
use medphrase_link::Judgement;
use medphrase_rank::Verdicts;
use medphrase_text::{StopWords, WordRule};
use medphrase_work::Snapshot;

use crate::other_spellings::rows_spelt_otherwise;

/// Finds the rows of a phrase and of its variants.
pub(crate) struct Families {
    /// Under a rule that does not fold, the words that each folded word stands for.
    spellings: Option<HashMap<String, Vec<u32>>>,
}

impl Families {
    pub fn new(index: &Index, snapshot: &Snapshot) -> Self {
        let spellings = (!snapshot.settings.profile.folds_variants()).then(|| {
            let folding = WordRule::folding(StopWords::built_in());
            let mut spellings = HashMap::<_, Vec<u32>>::new();
            for word in 0..index.vocabulary() as u32 {
                spellings
                    .entry(folding.key_of_word(index.word(word)))
                    .or_default()
                    .push(word);
            }
            spellings
        });
        Self { spellings }
    }

    /// The rows of all the phrases whose [family](WordRule::family_of) is this one.
    pub fn rows(&self, index: &Index, family: &str) -> Vec<u32> {
        let Some(spellings) = &self.spellings else {
            return Vec::from_iter(index.find_key(family));
        };
        let mut phrases = vec![Vec::new()];
        for word in family.split(' ') {
            let words = spellings.get(word).map_or(&[][..], Vec::as_slice);
            let longer = phrases
                .iter()
                .flat_map(|start| words.iter().map(move |&word| [start, &[word][..]].concat()));
            // Whatever begins an indexed phrase is indexed too.
            phrases = longer
                .filter(|words| words.len() < 2 || index.find(words).is_some())
                .collect();
        }
        phrases
            .iter()
            .filter_map(|words| index.find(words))
            .collect()
    }
}

/// The decision on each row of a run's index that reviewers have judged.
pub fn decisions_by_row<'a>(
    index: &Index,
    snapshot: &Snapshot,
    decisions: &'a CurrentDecisions,
) -> HashMap<u32, &'a Decision> {
    let families = Families::new(index, snapshot);
    let mut by_row = HashMap::new();
    // A decision on a row's own spelling comes later, and so overrules one on another.
    for (family, decision) in decisions.iter().filter(|_| families.spellings.is_none()) {
        let rows = rows_spelt_otherwise(index, &decision.phrase, family);
        by_row.extend(rows.into_iter().map(|row| (row, decision)));
    }
    for (family, decision) in decisions.iter() {
        let rows = families.rows(index, family);
        by_row.extend(rows.into_iter().map(|row| (row, decision)));
    }
    by_row
}

/// The verdict on each of those rows.
pub fn verdicts_by_row(
    index: &Index,
    snapshot: &Snapshot,
    decisions: &CurrentDecisions,
) -> Verdicts {
    let decided = decisions_by_row(index, snapshot, decisions).into_iter();
    decided
        .map(|(row, decision)| (row, decision.verdict))
        .collect()
}

/// What the linker can learn from the decision on each of those rows.
pub fn judgements_by_row(
    index: &Index,
    concepts: &Concepts,
    snapshot: &Snapshot,
    decisions: &CurrentDecisions,
) -> BTreeMap<u32, Judgement> {
    let rule = snapshot.word_rule();
    // A line of the first release has no id, and an id may be gone from a later edition of the lexicon.
    let concept_of = |decision: &Decision| {
        let by_name = || {
            concepts
                .with_key(&rule.key_of_phrase(&decision.synonym_of))
                .first()
                .copied()
        };
        concepts
            .find_id(decision.concept_or_name())
            .or_else(by_name)
    };
    let judgement = |decision: &Decision| match decision.verdict {
        Verdict::Accept => Judgement::New(
            decision
                .parents
                .iter()
                .filter_map(|id| concepts.find_id(id))
                .collect(),
        ),
        Verdict::Synonym => concept_of(decision).map_or(Judgement::Unplaced, Judgement::Synonym),
        Verdict::Malformed => Judgement::Malformed,
        Verdict::OutOfScope | Verdict::Undo | Verdict::Unsure => Judgement::Unplaced,
    };
    let decided = decisions_by_row(index, snapshot, decisions).into_iter();
    decided
        .map(|(row, decision)| (row, judgement(decision)))
        .collect()
}
