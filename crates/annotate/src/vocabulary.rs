//! The terms that a run gives: which keys may be one, and what a key stands for.
//!
//! Only the keys are gone through at the start. All else is looked up in the run's files when a text has the key.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use medphrase_candidates::key_spelt_otherwise;
use medphrase_decisions::{CurrentDecisions, Decision, DecisionsFile, Verdict};
use medphrase_features::{Candidate, Table};
use medphrase_index::Index;
use medphrase_lexicon::{Concepts, Lexicon, Terms, natural_order};
use medphrase_rank::Ranking;
use medphrase_results::{Products, decisions_by_row, first_rows};
use medphrase_text::{ACRONYM_S, WordRule, can_stand_alone, parted_key};
use medphrase_work::{Result, Stage, WorkFolder};

use crate::mention::Status;
use crate::sieve::Sieve;
use crate::spellings::Spellings;
use crate::term::{Marks, Meaning, Reach, Term, is_in_capitals, is_shouted, may_be_acronym};

/// So many words of a name hardly ever stand around a comma by chance.
const WORDS_THAT_MAY_HAVE_A_COMMA: usize = 4;

pub(crate) struct Vocabulary {
    pub rule: WordRule,
    pub sieve: Sieve,
    lexicon: Lexicon,
    concepts: Concepts,
    /// Whether the lexicon writes everything in capitals, so that they mark no acronym.
    is_in_capitals: bool,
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
        let mut filler = sieve.filler();
        top.iter().for_each(|&row| filler.add(&index.key(row)));
        judged
            .iter()
            .filter(|(_, term)| term.is_some())
            .for_each(|(key, _)| filler.add(key));
        drop(filler);
        let add_shard = |terms: &mut Terms| {
            let mut filler = sieve.filler();
            let mut respelt = Vec::new();
            while let Some((key, _)) = terms.next_term() {
                filler.add(key);
                if key
                    .bytes()
                    .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' '))
                {
                    continue;
                }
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
        };
        // Opening the concepts checks their checksums, which takes as long.
        let (respelt, concepts) =
            rayon::join(|| lexicon.map_shards(add_shard), || lexicon.concepts());
        let concepts = concepts?;
        Ok(Self {
            by_plain_key: respelt.into_iter().flatten().collect(),
            is_in_capitals: writes_in_capitals(&concepts),
            concepts,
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
            Some(row) if self.index.long_names().binary_search(&row).is_ok() => Reach::LongName,
            Some(_) => Reach::Run,
            None => {
                let mut spellings = String::from_iter(names.iter().map(|name| &*name.phrase));
                // A concept keeps one spelling of a key, which may be the one without the comma.
                if key.split(' ').count() >= WORDS_THAT_MAY_HAVE_A_COMMA {
                    spellings.push(',');
                }
                Reach::Across(Marks::in_text(&spellings))
            }
        };
        let usual_spelling = scored.and_then(|scored| scored.spelling);
        Ok(Some(Meaning {
            reach,
            term,
            by_case: (may_be_acronym(key) && !(is_known && self.is_in_capitals))
                .then(|| by_case(&names, usual_spelling)),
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
    fn known_key(&self, key: &str, is_scored: bool) -> Result<Option<String>> {
        let spelt = key_spelt_otherwise(key, &self.lexicon)?.unwrap_or_else(|| key.into());
        if self.lexicon.contains(&spelt) {
            return Ok((!self.lexicon.excludes(&spelt)).then_some(spelt));
        }
        let Some(known) = self.by_plain_key.get(key) else {
            return Ok(None);
        };
        // In `T CELLS`, capitals make a plural look like an acronym. In `AIDS test` it is one. Where capitals are
        // the exception in the lexicon, a phrase that the run scored is a name of its own: `HEK-293` is not `HEK-293S`.
        let may_be_plural = self.is_in_capitals || !is_scored;
        let is_meant = !known.contains(ACRONYM_S)
            || parted_key(known).as_deref() == Some(key)
            || may_be_plural
                && self
                    .lexicon
                    .term(known)?
                    .is_some_and(|term| !term.text.contains(char::is_lowercase));
        Ok(is_meant.then(|| known.clone()))
    }

    /// A term for each concept that has a name with this key. Those with an id come first.
    fn known_names(&self, key: &str, scored: Option<&Scored>) -> Result<Vec<Term>> {
        let concepts = &self.concepts;
        // Most keys that get this far are a name's own, and that is the quickest look-up.
        let mut found = concepts.with_key(key);
        let mut key = key.to_owned();
        if found.is_empty() {
            let Some(known) = self.known_key(&key, scored.is_some())? else {
                return Ok(Vec::new());
            };
            found = concepts.with_key(&known);
            key = known;
        }
        let known = |phrase, concept| Term {
            phrase,
            status: Status::Known,
            concept,
            score: None,
        };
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
            let label = concepts.label(concept);
            // A name stands for all the spellings of its key, of which the label is the one to show.
            let text = if concepts.name_is_label(name) {
                label
            } else {
                concepts.name_text(name)
            };
            // Running text has `failure, heart` only by chance, unlike `diabetes mellitus, type 1`. But a row that the run
            // took for known stays so.
            let phrase = match concepts.name_is_natural(name) {
                true => natural_order(text)
                    .filter(|turned| self.rule.key_of_phrase(turned) == key)
                    .unwrap_or_else(|| text.into()),
                false if scored.is_some() || key.split(' ').count() > 2 => text.into(),
                false => return None,
            };
            Some(known(phrase, Some(concepts.id(concept).into())))
        };
        Ok(found.into_iter().filter_map(term_of).collect())
    }
}

/// Whether most of a sample of the lexicon's longer labels are all in capitals.
fn writes_in_capitals(concepts: &Concepts) -> bool {
    const SAMPLE: usize = 500;
    // Concepts are numbered by a hash, so the first are a fair sample.
    let labels = (0..concepts.len())
        .take(SAMPLE)
        .map(|concept| concepts.label(concept));
    let long = Vec::from_iter(labels.filter(|label| is_shouted(&label.to_uppercase())));
    2 * long.iter().filter(|label| is_shouted(label)).count() > long.len()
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
