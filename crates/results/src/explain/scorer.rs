//! Takes a candidate's margin apart into what each column of evidence adds to it.

use std::sync::OnceLock;

use medphrase_discretize::{Binning, Bins, Kind, Values};
use medphrase_features::{Screen, Table, is_sampled_whole};
use medphrase_index::Index;
use medphrase_learn::binned::Layout;
use medphrase_rank::{FoldModel, Ranking, layout};
use medphrase_reasons::{Evidence, Reason, Reasoner, Subject};
use medphrase_work::{Candidates, Result};
use serde_json::json;

use crate::products::Products;

/// A candidate's margin, taken apart.
pub(crate) struct Breakdown {
    pub bias: f64,
    pub features: Vec<Evidence>,
    pub raised: Vec<Reason>,
    pub lowered: Vec<Reason>,
}

/// The models of a run, with what they read.
pub(crate) struct Scorer {
    pub ranking: Ranking,
    bins: Bins,
    layout: Layout,
    /// Whether the evidence comes from all sentences, and not from a sample.
    reads_all_sentences: bool,
    /// They are slow to parse, and an import never needs them.
    models: OnceLock<Models>,
}

struct Models {
    folds: Vec<FoldModel>,
    screen: Option<Screen>,
}

impl Scorer {
    pub fn open(products: Products) -> Result<Self> {
        let bins = products.bins()?;
        let ranking = products.ranking()?;
        Ok(Self {
            layout: layout(&bins),
            reads_all_sentences: products.snapshot.settings.candidates == Candidates::All,
            models: OnceLock::new(),
            bins,
            ranking,
        })
    }

    fn models(&self, table: &Table) -> Result<&Models> {
        if let Some(models) = self.models.get() {
            return Ok(models);
        }
        let models = Models {
            folds: self.ranking.models()?,
            screen: table.screen()?,
        };
        Ok(self.models.get_or_init(|| models))
    }

    /// What `keep` takes from the breakdown of each of some positions of a group.
    pub fn break_down<T>(
        &self,
        table: &Table,
        index: &Index,
        group: usize,
        positions: &[usize],
        keep: impl Fn(Breakdown) -> T,
    ) -> Result<Vec<T>> {
        let candidates = table.candidates(group)?;
        let values = table.values(group)?.select(positions);
        let Models { folds, screen } = self.models(table)?;
        let full = Reading::new(table, &self.bins, &values);
        let cheap = screen
            .as_ref()
            .map(|screen| (screen, Reading::new(table, &screen.bins, &values)));
        let values = Vec::from_iter((0..table.columns().len()).map(|column| values.column(column)));
        let descriptions = table.descriptions(group)?;
        let break_down = |(place, &position): (usize, &usize)| {
            let candidate = candidates[position];
            let model = &folds[candidate.fold()];
            let (reading, (bias, weights)) = match &cheap {
                Some((screen, reading)) if !candidate.is_shortlisted() => {
                    let odds = screen.contributions(candidate.fold(), reading.row(place));
                    (reading, model.contributions_of_ruled_out(odds))
                }
                _ => (&full, model.contributions(&self.layout, full.row(place))),
            };
            let evidence = |((binning, &bin), weight): ((&Binning, &u8), f64)| {
                let column = &table.columns()[binning.column];
                let value = values[binning.column][place];
                let value = match &column.kind {
                    Kind::Number | Kind::Support | Kind::Share => json!(value),
                    Kind::Category(names) => json!(names[value as usize]),
                    Kind::Flag => json!(value > 0.0),
                };
                Evidence::new(column, value, bin, binning.rule.describe(bin), weight)
            };
            let bins = reading.binnings.iter().zip(reading.row(place));
            let features = Vec::from_iter(bins.zip(weights).map(evidence));
            let ngram = index.row(candidate.row);
            let description = descriptions.get(position as u32);
            let subject = Subject {
                phrase: description.split('\t').next().unwrap_or_default(),
                keys: &Vec::from_iter(ngram.words.iter().map(|&word| index.word(word))),
                occurrences: ngram.tally.occurrences as u64,
                documents: ngram.tally.documents as u64,
                is_seen_whole: self.reads_all_sentences
                    && is_sampled_whole(ngram.words.len(), ngram.tally.occurrences),
            };
            let [raised, lowered] = reading.reasoner.reasons(&subject, &features);
            keep(Breakdown {
                bias,
                features,
                raised,
                lowered,
            })
        };
        Ok(positions.iter().enumerate().map(break_down).collect())
    }
}

/// Some rows as one model reads them.
struct Reading<'a> {
    binnings: &'a [Binning],
    rows: Vec<u8>,
    reasoner: Reasoner,
}

impl<'a> Reading<'a> {
    fn new(table: &Table, bins: &'a Bins, values: &Values) -> Self {
        let binnings = bins.binnings();
        let names = binnings
            .iter()
            .map(|binning| table.columns()[binning.column].name.as_str());
        Self {
            binnings,
            rows: bins.rows_of(values),
            reasoner: Reasoner::new(names),
        }
    }

    fn row(&self, place: usize) -> &[u8] {
        &self.rows[place * self.binnings.len()..][..self.binnings.len()]
    }
}
