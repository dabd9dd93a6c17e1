//! Gathers all that a work folder knows of one phrase, as `medphrase explain` prints it.

use std::path::Path;

use medphrase_candidates::exclusion_of;
use medphrase_features::{Description, QuoteSources, Quoter, Table};
use medphrase_index::Index;
use medphrase_reasons::{Evidence, Reason};
use medphrase_work::{Manifest, Result, Stage, WorkFolder, decisions_in_force};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::absence::Absence;
use super::scorer::{Breakdown, Scorer};
use crate::catalogue::Catalogue;
use crate::families::verdicts_by_row;
use crate::other_spellings::rows_spelt_otherwise;
use crate::products::Products;
use crate::proposal::Proposal;
use crate::proposals::Proposals;
use crate::sentences::{Sentence, sentences};

/// All that a work folder knows of one phrase.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The phrase as the list spells it, or else as it was asked for.
    pub phrase: String,
    /// Its words as they are counted.
    pub key: String,
    /// Its other spellings, commonest first.
    pub variants: Vec<String>,
    /// The abbreviation that most often follows it.
    pub abbreviation: Option<String>,
    /// The first and last year in which it occurs.
    pub years: Option<[u16; 2]>,
    /// Whether it was scored.
    pub candidate: bool,
    /// Whether it is a known term.
    pub known: bool,
    /// Why it is not in the list.
    pub reason: Option<String>,
    /// How often it occurs, if it is indexed.
    pub occurrences: Option<i64>,
    /// How many documents hold it, if it is indexed.
    pub documents: Option<i64>,
    /// f1 to f11, if it is indexed.
    pub statistics: Map<String, Value>,
    /// How it was scored, if it was.
    #[serde(flatten)]
    pub scoring: Option<Scoring>,
    /// The phrase as it was asked for, if the answer is for another spelling of it.
    pub asked_as: Option<String>,
    /// Whether it is indexed, and no run has got as far as ranking.
    pub awaits_ranking: bool,
    /// Where it belongs in the lexicon and why, if it was linked.
    pub proposal: Option<Proposal>,
}

/// How a candidate was scored.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Scoring {
    /// Its place in the list. A known or judged phrase has none.
    pub rank: Option<u64>,
    /// The share of known terms that it outranks.
    pub score: f64,
    /// The model's score, in standard deviations above the mean: `bias` plus every feature's weight.
    pub margin: f64,
    /// The margin of a phrase with average evidence.
    pub bias: f64,
    /// Its fold, from 1.
    pub fold: usize,
    /// What raised it most, in plain words.
    pub raised: Vec<Reason>,
    /// What lowered it most.
    pub lowered: Vec<Reason>,
    /// Each column of evidence.
    pub features: Vec<Evidence>,
    /// A few sentences that hold it.
    pub sentences: Vec<Sentence>,
    /// Which model scored it.
    pub model: ScoringModel,
}

/// The model that gives a candidate its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScoringModel {
    /// The ranker, with all the evidence.
    Full,
    /// The cheap model, which ruled the phrase out by its counts, its tags, and its first and last word.
    Cheap,
}

/// Explains a phrase from the run that made the list or, failing that, from the latest index.
pub fn explain(work: &Path, phrase: &str) -> Result<Explanation> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let ranked = Products::through(Stage::Export, &work, &manifest)
        .or_else(|_| Products::through(Stage::Rank, &work, &manifest));
    let products = ranked.or_else(|_| Products::through(Stage::Index, &work, &manifest))?;
    let index = products.lazy_index()?;
    let explanation = explain_in(products, &manifest, &index, phrase);
    index.check()?;
    explanation
}

fn explain_in(
    products: Products,
    manifest: &Manifest,
    index: &Index,
    phrase: &str,
) -> Result<Explanation> {
    let rule = products.snapshot.word_rule();
    let key = rule.key_of_phrase(phrase);
    let lexicon = products.lexicon()?;
    let known = lexicon.contains(&key) && !lexicon.excludes(&key);
    let mut explanation = Explanation {
        phrase: phrase.trim().into(),
        known,
        key,
        ..Default::default()
    };

    let in_other_spelling = || {
        rows_spelt_otherwise(index, phrase, &explanation.key)
            .first()
            .copied()
    };
    let Some(row) = index.find_key(&explanation.key).or_else(in_other_spelling) else {
        let absence = Absence::from_index(
            &rule.read_phrase(phrase),
            index,
            &products.snapshot.settings,
        );
        return Ok(explanation.absent(absence));
    };
    explanation.key = index.key(row);
    let tally = index.row(row).tally;
    explanation.occurrences = Some(tally.occurrences);
    explanation.documents = Some(tally.documents);
    let statistics = (1..).zip(index.statistics(index.row(row)));
    explanation.statistics = statistics
        .map(|(number, value)| (format!("f{number}"), json!(value)))
        .collect();
    if let Err(not_run) = products.of(Stage::Rank) {
        explanation.awaits_ranking = true;
        return Ok(explanation.absent(Absence::NotRanked(not_run)));
    }

    let table = products.table()?;
    let Some((group, position)) = table.locate(row)? else {
        let absence = Absence::from_selection(
            index.row(row).words.len(),
            exclusion_of(&explanation.key, &lexicon)?,
            &products.snapshot.settings,
        );
        return Ok(explanation.absent(absence));
    };
    let description = Description::from_line(table.descriptions(group)?.get(position as u32));
    let known = table.candidates(group)?[position].is_known();
    let is_other_spelling = description.phrase.to_lowercase() != explanation.phrase.to_lowercase();
    let explanation = Explanation {
        asked_as: is_other_spelling.then_some(explanation.phrase),
        known,
        phrase: description.phrase,
        variants: description.variants,
        abbreviation: description.abbreviation,
        years: description.years,
        candidate: true,
        proposal: Proposals::open(products)?
            .of_rows(&[row], index, &table)?
            .pop()
            .flatten(),
        scoring: Some(scoring(products, &table, index, row, group, position)?),
        ..explanation
    };
    let decisions = decisions_in_force(&products.work.decisions_path(manifest), &rule)?;
    let verdict = verdicts_by_row(index, products.snapshot, &decisions)
        .get(&row)
        .copied();
    Ok(match verdict {
        _ if known => explanation.absent(Absence::Known),
        Some(verdict) => explanation.absent(Absence::Judged(verdict)),
        None => explanation,
    })
}

impl Explanation {
    fn absent(self, absence: Absence) -> Self {
        Self {
            reason: Some(absence.to_string()),
            ..self
        }
    }
}

fn scoring(
    products: Products,
    table: &Table,
    index: &Index,
    row: u32,
    group: usize,
    position: usize,
) -> Result<Scoring> {
    let scorer = Scorer::open(products)?;
    let margin = scorer.ranking.margins(group)?[position];
    let Breakdown {
        bias,
        features,
        raised,
        lowered,
    } = scorer
        .break_down(table, index, group, &[position], |breakdown| breakdown)?
        .remove(0);
    let catalogue = products
        .snapshot
        .stages
        .contains_key(&Stage::Export)
        .then(|| Catalogue::open(products))
        .transpose()?;
    let quoter = Quoter {
        table,
        index,
        rule: &products.snapshot.word_rule(),
        segments: &products.segments()?,
    };
    let candidate = table.candidates(group)?[position];
    let sources = QuoteSources::read(table, group, &[position])?;
    Ok(Scoring {
        rank: catalogue
            .and_then(|catalogue| catalogue.rank(row))
            .map(u64::from),
        score: scorer.ranking.score(margin),
        margin: margin.into(),
        bias,
        fold: candidate.fold() + 1,
        model: if candidate.is_shortlisted() {
            ScoringModel::Full
        } else {
            ScoringModel::Cheap
        },
        raised,
        lowered,
        features,
        sentences: sentences(products, quoter, &sources)?.remove(0),
    })
}
