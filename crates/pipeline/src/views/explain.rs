use std::path::Path;

use medphrase_features::{Description, Example, Kind, Table};
use medphrase_index::Index;
use medphrase_text::{Role, Word};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::reasons::reasons;
use crate::Stage;
use crate::error::Result;
use crate::observer::counted;
use crate::ranking::layout;
use crate::work::{Products, WorkFolder};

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
}

/// How a candidate was scored.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Scoring {
    /// Its place in the list. A known term has none.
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
}

/// One column of a candidate's row.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The column's name.
    pub name: String,
    /// What it measures.
    pub meaning: String,
    /// The candidate's value: a number, a tag or a truth.
    pub value: Value,
    /// The number of the bin that holds it.
    pub bin: u8,
    /// What that bin holds.
    pub range: String,
    /// What it adds to the margin.
    pub weight: f64,
}

/// Evidence in plain words.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// What was found.
    pub finding: String,
    /// What it adds to the margin.
    pub weight: f64,
}

/// A sentence, cut around the phrase.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Sentence {
    /// Its record.
    pub id: String,
    /// The whole sentence.
    pub text: String,
    /// The bytes of `text` that are the phrase.
    pub span: std::ops::Range<usize>,
}

/// Explains a phrase from the run that made the list or, failing that, from the latest index.
pub fn explain(work: &Path, phrase: &str) -> Result<Explanation> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let ranked = Products::through(Stage::Rank, &work, &manifest);
    let products = ranked.or_else(|_| Products::through(Stage::Index, &work, &manifest))?;
    let (index, words) = (products.index()?, products.snapshot.word_rule().read_phrase(phrase));
    let key = words.iter().map(|(_, key)| key.as_str()).collect::<Vec<_>>().join(" ");
    let known = products.lexicon()?.contains(&key);
    let mut explanation = Explanation { phrase: phrase.trim().into(), known, key, ..Default::default() };

    let Some(row) = index.find_key(&explanation.key) else {
        explanation.reason = Some(why_not_indexed(products, &index, &words));
        return Ok(explanation);
    };
    let tally = index.row(row).tally;
    (explanation.occurrences, explanation.documents) = (Some(tally.occurrences), Some(tally.documents));
    let statistics = (1..).zip(index.statistics(index.row(row)));
    explanation.statistics = statistics.map(|(number, value)| (format!("f{number}"), json!(value))).collect();
    if let Err(not_ranked) = products.of(Stage::Rank) {
        explanation.reason = Some(not_ranked.to_string());
        return Ok(explanation);
    }
    let table = products.table()?;
    let Some((group, position)) = table.locate(row)? else {
        let reason =
            "it is in none of the sentences sampled for the known terms; --candidates all would rank it";
        explanation.reason = Some(reason.into());
        return Ok(explanation);
    };
    let description =
        Description::from_line(table.descriptions(group)?.lines().nth(position).unwrap_or_default());
    Description {
        phrase: explanation.phrase,
        variants: explanation.variants,
        abbreviation: explanation.abbreviation,
        years: explanation.years,
        ..
    } = description;
    explanation.candidate = true;
    explanation.reason = known.then(|| "it is a known term".into());
    explanation.scoring = Some(scoring(products, &table, group, position)?);
    Ok(explanation)
}

fn why_not_indexed(products: Products, index: &Index, words: &[(Word, String)]) -> String {
    let settings = &products.snapshot.settings;
    let too_rare =
        format!("occurs fewer than {} in the corpus (--min-count)", counted(settings.min_count, "time"));
    if words.len() < 2 {
        "a phrase has at least two words".into()
    } else if let Some((_, key)) = words.iter().find(|(word, _)| word.role == Role::Stop) {
        format!("`{key}` is a stop word, which ends a phrase")
    } else if let Some(pair) = words.windows(2).find(|pair| !pair[1].0.continues) {
        format!("the punctuation between `{}` and `{}` ends a phrase", pair[0].1, pair[1].1)
    } else if words[words.len() - 1].0.role == Role::Connector {
        format!("`{}` can stand only inside a phrase", words[words.len() - 1].1)
    } else if words.len() > settings.max_words {
        format!("it has {} words, and the most is {} (--max-words)", words.len(), settings.max_words)
    } else if let Some((_, key)) = words.iter().find(|(_, key)| index.word_id(key).is_none()) {
        format!("the word `{key}` {too_rare}")
    } else {
        format!("it {too_rare}")
    }
}

fn scoring(products: Products, table: &Table, group: usize, position: usize) -> Result<Scoring> {
    let (bins, ranking) = (products.bins()?, products.ranking()?);
    let (layout, values, rows) = (layout(&bins), table.values(group)?, bins.rows(group)?);
    let (candidate, margin) = (table.candidates(group)?[position], ranking.margins(group)?[position]);
    let (fold, row) = (candidate.fold(), &rows[position * layout.width()..][..layout.width()]);
    let (bias, weights) = ranking.models()?[fold].contributions(&layout, row);
    let evidence = bins.binnings().iter().zip(row).zip(weights).map(|((binning, &bin), weight)| {
        let (column, value) = (&table.columns()[binning.column], values[binning.column][position]);
        let value = match &column.kind {
            Kind::Number | Kind::Support | Kind::Share => json!(value),
            Kind::Category(names) => json!(names[value as usize]),
            Kind::Flag => json!(value > 0.0),
        };
        Evidence {
            name: column.name.clone(),
            meaning: column.meaning.clone(),
            value,
            bin,
            range: binning.rule.describe(bin),
            weight,
        }
    });

    let features: Vec<Evidence> = evidence.collect();
    let [raised, lowered] =
        reasons(features.iter().zip(bins.binnings().iter().map(|binning| &table.columns()[binning.column])));

    let mut ahead = 0;
    for group in 0..table.groups() {
        let (others, margins) = (table.candidates(group)?, ranking.margins(group)?);
        let others = others.iter().zip(margins.iter()).filter(|(other, _)| !other.is_known());
        ahead += others
            .filter(|&(other, &theirs)| theirs > margin || theirs == margin && other.row < candidate.row)
            .count();
    }
    Ok(Scoring {
        rank: (!candidate.is_known()).then_some(ahead as u64 + 1),
        score: ranking.score(margin),
        margin: margin.into(),
        bias,
        fold: fold + 1,
        raised,
        lowered,
        features,
        sentences: table
            .examples(group, position)?
            .iter()
            .map(|example| sentence(products, example))
            .collect::<Result<_>>()?,
    })
}

fn sentence(products: Products, example: &Example) -> Result<Sentence> {
    let block = products.segment(example.segment)?.block(example.block)?;
    let record =
        &block.records[block.records.partition_point(|record| record.sentences().end <= example.sentence)];
    let tokens = block.text.sentence(example.sentence);
    let end = block.text.spell(&tokens[..example.tokens.end]).len();
    let start = end - block.text.spell(&tokens[example.tokens.clone()]).len();
    Ok(Sentence {
        id: products.record_id(example.segment, record),
        text: block.text.spell(tokens),
        span: start..end,
    })
}
