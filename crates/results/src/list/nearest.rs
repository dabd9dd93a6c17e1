//! The known terms that are most like a phrase.
//!
//! Most new terms refine an old one, so the whole lexicon is asked for the phrase's parts. Terms that only share
//! words with it are taken from those that the corpus holds.

use medphrase_lexicon::Term;
use medphrase_text::CONNECTORS;
use medphrase_work::Result;

use super::neighbours::parts;
use super::open::{Entry, List};
use crate::proposal::KnownTerm;

const SHOWN: usize = 4;
/// This many known rows are compared with a phrase, starting with those that share its rarest word.
const MOST_COMPARED: usize = 400;
/// What it adds to a likeness of up to 1 that a term is a part of the phrase, and that it ends in the same word.
const PART_BONUS: f64 = 0.15;
const HEAD_BONUS: f64 = 0.15;

/// The key of a known term that is like a phrase.
pub(super) struct NearKey {
    pub key: String,
    pub broader: bool,
}

/// The terms that `read` finds for some keys. A term that has two of the keys is given once.
pub(super) fn known_terms(
    keys: &[NearKey],
    read: impl Fn(&str) -> Result<Option<Term>>,
) -> Result<Vec<KnownTerm>> {
    let mut terms = Vec::<KnownTerm>::new();
    for NearKey { key, broader } in keys {
        if let Some(Term {
            text, id, source, ..
        }) = read(key)?
            && terms.iter().all(|shown| shown.term != text)
        {
            terms.push(KnownTerm {
                term: text,
                id,
                source,
                broader: *broader,
            });
        }
    }
    Ok(terms)
}

impl List {
    /// The known term that has the key of some text.
    pub fn known_term(&self, text: &str) -> Result<Option<String>> {
        Ok(self
            .lexicon
            .term(&self.rule.key_of_phrase(text))?
            .map(|term| term.text))
    }

    /// The known term that a row respells, if it respells one. Of several it is the first by its key.
    pub(super) fn twin(&self, row: u32, entry: &Entry) -> Result<Option<KnownTerm>> {
        if !entry.respells_known {
            return Ok(None);
        }
        let keys = self.lexicon.keys_with_same_letters(&self.index.key(row));
        let first = keys.first().map(|&key| NearKey {
            key: key.into(),
            broader: false,
        });
        Ok(known_terms(first.as_slice(), |key| Ok(self.lexicon.term(key)?))?.pop())
    }

    /// The concepts of a row's links, the term that it respells, and then the terms that are worded like it.
    pub(super) fn nearest(
        &self,
        row: u32,
        entry: &Entry,
        twin: Option<&KnownTerm>,
    ) -> Result<Vec<KnownTerm>> {
        let mut terms = self.proposals.linked_terms(entry.proposal.as_ref());
        if let Some(twin) = twin.filter(|twin| terms.iter().all(|shown| shown.term != twin.term)) {
            terms.truncate(SHOWN - 1);
            terms.push(twin.clone());
        }
        for alike in known_terms(&self.nearest_keys(row), |key| Ok(self.lexicon.term(key)?))? {
            let is_shown = |shown: &KnownTerm| {
                shown.term == alike.term || !alike.id.is_empty() && shown.id == alike.id
            };
            if terms.len() < SHOWN && !terms.iter().any(is_shown) {
                terms.push(alike);
            }
        }
        Ok(terms)
    }

    /// Whether the wording may make a term broader than a row. That is a last resort, for a run that linked no rows, and
    /// the head of `cancer of the lung` is not its last word.
    pub(super) fn may_have_broader(&self, row: u32) -> bool {
        !self.has_queues()
            && !self
                .index
                .row(row)
                .words
                .iter()
                .any(|&word| CONNECTORS.contains(&self.index.word(word)))
    }

    /// The keys of the known terms that are most like a row, the most alike first.
    pub(super) fn nearest_keys(&self, row: u32) -> Vec<NearKey> {
        let words = self.index.row(row).words;
        let spell = |words: &[u32]| Vec::from_iter(words.iter().map(|&word| self.index.word(word)));
        let keys = spell(words);
        let with_gap_closed =
            |gap: usize| format!("{}{}", keys[..gap].join(" "), keys[gap..].join(" "));
        let respellings = (1..words.len())
            .map(with_gap_closed)
            .filter(|key| self.lexicon.contains(key));
        let mut found = Vec::from_iter(respellings.map(|key| NearKey {
            key,
            broader: false,
        }));

        let less_an_inner_word =
            (1..words.len() - 1).map(|gap| [&words[..gap], &words[gap + 1..]].concat());
        let mut alike: Vec<Vec<u32>> = parts(words, 1)
            .map(<[u32]>::to_vec)
            .chain(less_an_inner_word)
            .collect();
        alike.retain(|part| self.lexicon.contains(&spell(part).join(" ")));
        // A shared number or letter makes no likeness, nor does a shared `of`.
        let is_informative = |&word: &u32| {
            let key = self.index.word(word);
            key.chars().filter(|letter| letter.is_alphabetic()).count() >= 2
                && !CONNECTORS.contains(&key)
        };
        alike.retain(|part| part.iter().any(is_informative));
        let mut sharing = Vec::from_iter(
            words
                .iter()
                .filter(|word| is_informative(word))
                .map(|&word| self.known.holding(&self.index, word)),
        );
        sharing.sort_by_key(|rows| rows.len());
        let sharing = sharing
            .into_iter()
            .flatten()
            .take(MOST_COMPARED)
            .map(|&(_, row)| self.index.row(row).words);
        let terms = alike
            .iter()
            .map(Vec::as_slice)
            .chain(sharing)
            .filter(|&term| term != words);
        let ranked = self.most_alike(words, terms);

        let ends_in_head = self.may_have_broader(row);
        let near_key = |&(_, term): &(f64, &[u32])| NearKey {
            key: spell(term).join(" "),
            broader: ends_in_head
                && term.last() == words.last()
                && term.iter().all(|word| words.contains(word)),
        };
        found.extend(ranked.iter().map(near_key));
        found.truncate(SHOWN);
        found
    }

    /// The few distinct terms that are most like a phrase, each with its likeness, the most alike first.
    ///
    /// Likeness is the share of the two's words that both have, where rarer words weigh more, and the bonuses.
    fn most_alike<'a>(
        &self,
        phrase: &[u32],
        terms: impl Iterator<Item = &'a [u32]>,
    ) -> Vec<(f64, &'a [u32])> {
        let all = self.index.summary().words as f64;
        let weigh = |word: u32| {
            (1.0 + all / self.index.word_counts(word).tally.occurrences.max(1) as f64).ln()
        };
        let weights = Vec::from_iter(phrase.iter().map(|&word| weigh(word)));
        let phrase_weight: f64 = weights.iter().sum();
        let weight_if_shared =
            |word: u32| Some(weights[phrase.iter().position(|&own| own == word)?]);

        let mut most_alike = Vec::<(f64, &[u32])>::with_capacity(SHOWN + 1);
        for term in terms {
            let mut shared = 0.0;
            let mut total = phrase_weight;
            let mut is_part = true;
            for &word in term {
                let weight = weight_if_shared(word);
                shared += weight.unwrap_or(0.0);
                total += weight.unwrap_or_else(|| weigh(word));
                is_part &= weight.is_some();
            }
            let likeness = 2.0 * shared / total
                + PART_BONUS * f64::from(is_part)
                + HEAD_BONUS * f64::from(term.last() == phrase.last());
            let place = most_alike.binary_search_by(|kept| {
                likeness.total_cmp(&kept.0).then_with(|| kept.1.cmp(term))
            });
            if let Err(place @ ..SHOWN) = place {
                most_alike.insert(place, (likeness, term));
                most_alike.truncate(SHOWN);
            }
        }
        most_alike
    }
}
