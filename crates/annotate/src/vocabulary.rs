//! The terms that a run gives: which keys may be one, and what a key stands for.
//!
//! Only the keys are gone through at the start. All else is looked up in the run's files when a text has the key.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use medphrase_candidates::key_spelt_otherwise;
use medphrase_decisions::{CurrentDecisions, Decision, DecisionsFile, Verdict};
use medphrase_features::{Candidate, Table};
use medphrase_index::Index;
use medphrase_lexicon::{Concepts, Lexicon, natural_order};
use medphrase_rank::Ranking;
use medphrase_results::{Products, decisions_by_row, first_rows};
use medphrase_text::{ACRONYM_S, WordRule, can_stand_alone, parted_key};
use medphrase_work::{Result, Stage, WorkFolder};

use crate::mention::Status;
use crate::sieve::Sieve;
use crate::spellings::Spellings;
use crate::term::{Meaning, Reach, Term, is_in_capitals, may_be_acronym};

pub(crate) struct Vocabulary {
    pub rule: WordRule,
    pub sieve: Sieve,
    lexicon: Lexicon,
    concepts: Concepts,
    /// The known keys that a text may spell more plainly, by that spelling.
    by_plain_key: HashMap<String, String>,
    /// By key, the term that reviewers accepted, or nothing for a phrase that they rejected.
    judged: HashMap<String, Option<Term>>,
    /// The first rows of the list.
    top: HashSet<u32>,
    index: Index,
    table: Table,
    ranking: Ranking,
    spellings: Spellings,
}

/// What the run made of a key that it scored.
struct Scored<'a> {
    candidate: Candidate,
    score: f64,
    /// Only a row at the top of the list and a known word have it.
    spelling: Option<&'a str>,
}

/// The decisions in force, under every key that they cover.
fn judged_keys(
    path: &Path,
    products: Products,
    index: &Index,
    rule: &WordRule,
) -> Result<HashMap<String, Option<Term>>> {
    let mut lines = DecisionsFile::at(path).catch_up()?;
    // A term keeps its first id in a series, and the latest series is the one in use.
    lines.minted.sort_by_key(|line| line.time);
    let families = rule.families_of(lines.minted.iter().map(|line| line.phrase.as_str()));
    let minted: HashMap<String, String> = families
        .into_iter()
        .zip(lines.minted.drain(..).map(|line| line.id))
        .collect();
    let mut families = rule
        .families_of(lines.decisions.iter().map(|line| line.phrase.as_str()))
        .into_iter();
    let current = CurrentDecisions::of_file(lines, |_| families.next().unwrap_or_default());

    let mut judged = HashMap::new();
    let term_of = |decision: &Decision| {
        let concept = match decision.verdict {
            Verdict::Accept if minted.is_empty() => None,
            Verdict::Accept => minted.get(&rule.family_of(&decision.phrase)).cloned(),
            Verdict::Synonym => {
                Some(decision.concept_or_name().to_owned()).filter(|concept| !concept.is_empty())
            }
            _ => return None,
        };
        Some(Term {
            phrase: decision.phrase.clone(),
            status: Status::Accepted,
            concept,
            score: None,
        })
    };
    judged.extend(
        current
            .iter()
            .map(|(family, decision)| (family.to_owned(), term_of(decision))),
    );
    for (row, decision) in decisions_by_row(index, products.snapshot, &current) {
        judged
            .entry(index.key(row))
            .or_insert_with(|| term_of(decision));
    }
    Ok(judged)
}

impl Vocabulary {
    /// Opens the last finished run in a work folder, with the first `top` rows of its list.
    pub fn open(work: &Path, top: usize) -> Result<Self> {
        let work = WorkFolder::open(work)?;
        let manifest = work.manifest()?;
        let products = Products::through(Stage::Export, &work, &manifest)?;
        let rule = products.snapshot.word_rule();
        let lexicon = products.lexicon()?;
        let index = products.index()?;
        let table = products.table()?;
        let top = HashSet::from_iter(first_rows(products, top)?);
        let judged = judged_keys(
            &products.decisions_file(&manifest)?,
            products,
            &index,
            &rule,
        )?;

        let sieve = Sieve::for_terms(lexicon.summary().phrases + (top.len() + judged.len()) as u64);
        top.iter().for_each(|&row| sieve.add(&index.key(row)));
        judged
            .iter()
            .filter(|(_, term)| term.is_some())
            .for_each(|(key, _)| sieve.add(key));
        let respelt = lexicon.map_shards(|terms| {
            let mut respelt = Vec::new();
            while let Some((key, _)) = terms.next_term() {
                sieve.add(key);
                let in_small_letters = (key.contains(ACRONYM_S) && key.contains(' '))
                    .then(|| key.replace(ACRONYM_S, ""));
                respelt.extend(
                    parted_key(key)
                        .into_iter()
                        .chain(in_small_letters)
                        .map(|plain| (plain, key.to_owned())),
                );
            }
            respelt
        });
        Ok(Self {
            by_plain_key: respelt.into_iter().flatten().collect(),
            concepts: lexicon.concepts()?,
            ranking: products.ranking()?,
            spellings: Spellings::of(&table),
            rule,
            sieve,
            lexicon,
            judged,
            top,
            index,
            table,
        })
    }

    /// What a key stands for, if it is to be marked.
    pub fn meaning(&self, key: &str) -> Result<Option<Meaning>> {
        let accepted = match self.judged.get(key) {
            Some(None) => return Ok(None),
            found => found.cloned().flatten(),
        };
        let row = self.index.find_key(key);
        let scored = row.map(|row| self.scored(row)).transpose()?.flatten();
        let mut names = self.known_names(key, scored.as_ref())?;
        let is_known = !names.is_empty();
        let listed = scored
            .as_ref()
            .filter(|scored| self.top.contains(&scored.candidate.row));
        let candidate = listed
            .and_then(|scored| scored.spelling)
            .map(|phrase| Term {
                phrase: phrase.into(),
                status: Status::Candidate,
                concept: None,
                score: None,
            });
        if !is_known {
            names.extend(accepted.or(candidate));
        }
        names
            .iter_mut()
            .for_each(|term| term.score = scored.as_ref().map(|scored| scored.score));
        let Some(term) = names
            .first()
            .cloned()
            .filter(|_| key.contains(' ') || can_stand_alone(key))
        else {
            return Ok(None);
        };
        let reach = match row {
            Some(row) if self.index.long_names().binary_search(&row).is_ok() => Reach::Commas,
            Some(_) => Reach::Run,
            None if term.phrase.contains(", ") => Reach::Commas,
            None => Reach::StopWords,
        };
        let usual_spelling = scored.and_then(|scored| scored.spelling);
        Ok(Some(Meaning {
            reach,
            term,
            by_case: may_be_acronym(key).then(|| by_case(&names, usual_spelling)),
        }))
    }

    fn scored(&self, row: u32) -> Result<Option<Scored<'_>>> {
        let Some((group, position)) = self.table.locate(row)? else {
            return Ok(None);
        };
        let candidate = self.table.candidates(group)?[position];
        let needs_spelling = |candidate: &Candidate| {
            self.top.contains(&candidate.row) || candidate.is_known() && candidate.is_single_word()
        };
        let spelling = match needs_spelling(&candidate) {
            true => self
                .spellings
                .get(&self.table, group, row, needs_spelling)?,
            false => None,
        };
        Ok(Some(Scored {
            candidate,
            score: self.ranking.score(self.ranking.margins(group)?[position]),
            spelling,
        }))
    }

    /// The key under which the lexicon knows what a text spells as `key`.
    fn known_key(&self, key: &str, scored: Option<&Scored>) -> Result<Option<String>> {
        let spelt = key_spelt_otherwise(key, &self.lexicon)?.unwrap_or_else(|| key.into());
        if self.lexicon.contains(&spelt) {
            return Ok((!self.lexicon.excludes(&spelt)).then_some(spelt));
        }
        // The run has worked out whether a phrase in small letters is one that the lexicon has in capitals.
        let is_meant = |known: &&String| {
            scored.map_or(!known.contains(ACRONYM_S), |scored| {
                scored.candidate.is_known()
            })
        };
        Ok(self.by_plain_key.get(key).filter(is_meant).cloned())
    }

    /// A term for each concept that has a name with this key. Those with an id come first.
    fn known_names(&self, key: &str, scored: Option<&Scored>) -> Result<Vec<Term>> {
        let Some(key) = self.known_key(key, scored)? else {
            return Ok(Vec::new());
        };
        let known = |phrase, concept| Term {
            phrase,
            status: Status::Known,
            concept,
            score: None,
        };
        let concepts = &self.concepts;
        let mut found = concepts.with_key(&key);
        if found.is_empty() {
            // A work folder of the first release has terms, but no concepts.
            let term = self.lexicon.term(&key)?;
            return Ok(Vec::from_iter(term.map(|term| {
                known(term.text, Some(term.id).filter(|id| !id.is_empty()))
            })));
        }
        found.sort_by_key(|&concept| concepts.is_bare(concept));
        let term_of = |concept: u32| {
            let name = concepts
                .names(concept)
                .find(|&name| concepts.name_key(name) == key)?;
            let text = concepts.name_text(name);
            // Running text has `failure, heart` only by chance. But a row that the run took for known stays so.
            let phrase = match concepts.name_is_natural(name) {
                true => natural_order(text).unwrap_or_else(|| text.into()),
                false => scored.map(|_| text.into())?,
            };
            Some(known(phrase, Some(concepts.id(concept).into())))
        };
        Ok(found.into_iter().filter_map(term_of).collect())
    }
}

/// Which of a short word's terms it is in small letters, and which in capitals. So `MAP` is not `map`.
///
/// Some lexicons write everything in small letters. So such a name stands for the capitals too, unless the corpus shows
/// that it is a plain word.
fn by_case(names: &[Term], usual_spelling: Option<&str>) -> [Option<Term>; 2] {
    let named = |in_capitals: bool| {
        names
            .iter()
            .find(|term| is_in_capitals(&term.phrase) == in_capitals)
            .cloned()
    };
    let is_plain_word = usual_spelling.is_some_and(|spelling| !is_in_capitals(spelling));
    [
        named(false),
        named(true).or(named(false).filter(|_| !is_plain_word)),
    ]
}
