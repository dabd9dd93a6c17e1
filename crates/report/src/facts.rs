//! Gathers the figures from which the [verdict](crate::verdict) on a run is drawn.
//!
//! Most come from the stages' summaries. Two are measured here, on even samples, because a model's own precision does
//! not reveal junk: it learns a lexicon of random phrases from their frequency alone.

use medphrase_features::Table;
use medphrase_index::Index;
use medphrase_results::Products;
use medphrase_results::summaries::{
    ExportSummary, IndexSummary, IngestSummary, LexiconSummary, LinkSummary, RankSummary,
    SelectSummary,
};
use medphrase_results::trends::Trends;
use medphrase_work::Result;

/// About this many rows of the index are looked at for pairs of words.
const ROWS_SAMPLED: u32 = 200_000;
/// Two words are a set pair if they occur together this often, and this many times as often as chance would have it.
const SET_PAIR: f64 = 5.0;
/// About this many row groups of the table are unpacked.
const GROUPS_SAMPLED: usize = 12;
/// The column that holds the share of a phrase's occurrences in which it is a whole noun phrase.
const WHOLE: &str = "whole";
/// The mean of fewer known phrases would be noise.
const FEWEST_FOR_WHOLENESS: u64 = 30;

/// What there is to know of a run's soundness.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub records: u64,
    pub words: u64,
    /// The records whose text another repeats, and which were counted all the same.
    pub duplicates_kept: u64,
    pub files_skipped: u64,
    /// The share of the corpus's words that begin a set pair, such as `blood pressure`.
    pub words_in_set_pairs: f64,
    /// The terms that were read, repeats included.
    pub terms_read: u64,
    /// Whether those are the records' own headings, for want of a lexicon.
    pub lacks_lexicon: bool,
    /// The known terms among the candidates.
    pub known_found: u64,
    /// How often a phrase of several words is a whole noun phrase: the mean for known ones, and for the others.
    pub wholeness: Option<[f64; 2]>,
    /// The average precision of each fold that has known terms.
    pub precisions: Vec<f64>,
    /// What a random order would get.
    pub chance: f64,
    pub rows_above_cut_off: u64,
    /// The kinds of link that a built-in model proposed.
    pub built_in_links: Vec<&'static str>,
    /// Why the years cannot be compared well, as clauses.
    pub date_doubts: Vec<String>,
}

impl Facts {
    pub fn of(products: Products, export: &ExportSummary, rising: Option<&Trends>) -> Result<Self> {
        let ingest: IngestSummary = products.summary()?;
        let lexicon: LexiconSummary = products.summary()?;
        let rank: RankSummary = products.summary()?;
        let LinkSummary(linked) = products.summary()?;
        let models = [
            ("synonyms", linked.teaching.learned_synonyms),
            ("parents", linked.teaching.learned_parents),
        ];
        let built_in = models
            .into_iter()
            .filter(|&(_, learned)| linked.rows > 0 && !learned);
        let date_doubts = match rising {
            Some(trends) => trends
                .periods
                .thinness()
                .iter()
                .map(ToString::to_string)
                .collect(),
            None => vec!["the records have no years to compare".into()],
        };
        Ok(Self {
            records: ingest.records,
            words: products.summary::<IndexSummary>()?.totals.words,
            duplicates_kept: if ingest.duplicates_dropped {
                0
            } else {
                ingest.duplicates
            },
            files_skipped: export.files_skipped,
            words_in_set_pairs: words_in_set_pairs(&products.index()?),
            terms_read: lexicon.terms.read,
            lacks_lexicon: products.snapshot.lexicons.is_empty(),
            known_found: products.summary::<SelectSummary>()?.known,
            wholeness: wholeness(&products.table()?)?,
            precisions: rank.average_precision.iter().flatten().copied().collect(),
            chance: rank.chance,
            rows_above_cut_off: export.rows_above_cut_off,
            built_in_links: built_in.map(|(kind, _)| kind).collect(),
            date_doubts,
        })
    }
}

fn words_in_set_pairs(index: &Index) -> f64 {
    let all = index.summary().words.max(1) as f64;
    let count = |word: u32| index.word_counts(word).tally.occurrences as f64;
    let step = index.rows().div_ceil(ROWS_SAMPLED).max(1);
    let mut paired = 0.0;
    for row in (0..index.rows()).step_by(step as usize) {
        let ngram = index.row(row);
        let together = ngram.tally.occurrences as f64;
        if let &[first, second] = ngram.words
            && together >= SET_PAIR * (count(first) * count(second) / all).max(1.0)
        {
            paired += together;
        }
    }
    paired * f64::from(step) / all
}

/// The paper's profile has no such column.
fn wholeness(table: &Table) -> Result<Option<[f64; 2]>> {
    let Some(column) = table
        .columns()
        .iter()
        .position(|column| column.name == WHOLE)
    else {
        return Ok(None);
    };
    let mut sums = [0.0; 2];
    let mut counts = [0; 2];
    let step = table.row_groups().div_ceil(GROUPS_SAMPLED).max(1);
    for group in (0..table.row_groups()).step_by(step) {
        let shares = table.values(group)?.column(column);
        for (candidate, share) in table.candidates(group)?.iter().zip(shares) {
            if !candidate.is_single_word() {
                let side = usize::from(!candidate.is_known());
                sums[side] += f64::from(share);
                counts[side] += 1;
            }
        }
    }
    let is_enough = counts.iter().all(|&count| count >= FEWEST_FOR_WHOLENESS);
    Ok(is_enough.then(|| [0, 1].map(|side| sums[side] / counts[side] as f64)))
}
