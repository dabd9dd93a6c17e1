//! Why the text of a search is no row of the list, so that an empty result can say more than "nothing found".

use medphrase_candidates::{exclusion_of, key_spelt_otherwise};
use medphrase_work::Result;
use serde::Serialize;

use super::open::List;
use crate::explain::Absence;
use crate::known_concept::concept_with_key;
use crate::other_spellings::rows_spelt_otherwise;
use crate::proposal::Concept;

/// Why a phrase is not in the list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unlisted {
    /// The reason as a clause, such as "it is a known term".
    pub reason: String,
    /// Whether it is a known term, perhaps joined or parted otherwise.
    pub known: bool,
    /// The concept that it then names.
    pub concept: Option<Concept>,
}

impl List {
    /// Why a phrase is not in the list, or `None` if it is. A row that was judged since the run is still in it.
    pub fn why_unlisted(&self, text: &str) -> Result<Option<Unlisted>> {
        let key = self.rule.key_of_phrase(text);
        let spelt_otherwise = || rows_spelt_otherwise(&self.index, text, &key).pop();
        let row = self
            .row_of(text)
            .or_else(|| self.index.find_key(&key))
            .or_else(spelt_otherwise);
        if row.is_some_and(|row| self.rank(row).is_some()) {
            return Ok(None);
        }
        self.check_index()?;
        let row_key = row.map(|row| self.index.key(row));
        let known_key = self.known_key(&key, row_key.as_deref())?;
        let settings = &self.snapshot.settings;
        let exclusion = exclusion_of(row_key.as_ref().unwrap_or(&key), &self.lexicon)?;
        let absence = match row {
            _ if known_key.is_some() => Absence::Known,
            Some(row) if self.is_candidate(row) => Absence::JudgedBeforeRun,
            Some(row) => {
                Absence::from_selection(self.index.row(row).words.len(), exclusion, settings)
            }
            None if exclusion.is_some() && !settings.list_excluded => Absence::Excluded,
            None => Absence::from_index(&self.rule.read_phrase(text), &self.index, settings),
        };
        let concept = match &known_key {
            Some(key) => concept_with_key(&self.lexicon, &self.lexicon.concepts()?, key)?,
            None => None,
        };
        Ok(Some(Unlisted {
            reason: absence.to_string(),
            known: known_key.is_some(),
            concept,
        }))
    }

    /// The key under which the lexicon knows a typed phrase, or the row that the phrase was taken for.
    fn known_key(&self, key: &str, row_key: Option<&str>) -> Result<Option<String>> {
        let is_known = |key: &String| self.lexicon.contains(key) && !self.lexicon.excludes(key);
        for key in [key].into_iter().chain(row_key) {
            let spelt = key_spelt_otherwise(key, &self.lexicon)?.unwrap_or_else(|| key.into());
            if is_known(&spelt) {
                return Ok(Some(spelt));
            }
        }
        // A candidate is absent for a reason of its own, even if it respells a known term.
        let own_row = row_key.and_then(|key| self.index.find_key(key));
        if own_row.is_some_and(|row| self.is_candidate(row)) {
            return Ok(None);
        }
        let twins = self.lexicon.keys_with_same_letters(key);
        Ok(twins.first().map(|&twin| twin.into()))
    }
}
