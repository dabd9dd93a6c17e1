//! Measures how well the models bring back the known terms, and which evidence does the most.

use std::collections::BTreeMap;
use std::fmt;

use medphrase_candidates::FOLDS;
use medphrase_learn::PrecisionCurve;
use medphrase_learn::binned::Layout;
use medphrase_store::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::FoldModel;
use crate::ranking::{KnownMargin, Ranking};
use crate::sample::RankInputs;

/// Each fold's precision is given at this many even steps of recall.
const RECALL_STEPS: u32 = 50;
const STRONGEST_SHOWN: usize = 12;
/// The strongest evidence is worked out from about this many positives of each fold, and as many other rows.
const ROWS_FOR_LEADS: usize = 170;

/// How good a ranking is. It prints as one line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankSummary {
    /// For each fold, the average precision on its known terms, if it has any.
    pub average_precision: Vec<Option<f64>>,
    /// What a random order would get.
    pub chance: f64,
    /// For each fold, the precision at even steps of recall.
    pub precision_by_recall: Vec<Vec<f64>>,
    /// The evidence that most lifts the positives above the other rows.
    pub strongest: Vec<EvidenceLead>,
}

/// What one kind of evidence adds to the positives' lead over the other rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EvidenceLead {
    /// What it measures, in plain words.
    pub evidence: String,
    /// In units of margin.
    pub lead: f64,
}

fn to_three_places(figure: f64) -> f64 {
    (1000.0 * figure).round() / 1000.0
}

impl RankSummary {
    pub(crate) fn measure(
        inputs: RankInputs,
        ranking: &Ranking,
        known: &[KnownMargin],
        strongest: Vec<EvidenceLead>,
    ) -> Result<Self> {
        let curves = precision_curves(inputs, ranking, known)?;
        let at_each_step = |curve: &PrecisionCurve| {
            let recalls = (1..=RECALL_STEPS).map(|step| f64::from(step) / f64::from(RECALL_STEPS));
            recalls
                .filter_map(|recall| curve.precision_at(recall))
                .map(to_three_places)
                .collect()
        };
        let table = inputs.table;
        let measured = table.known() + table.unlabelled() - inputs.listed_excluded.len();
        Ok(Self {
            average_precision: curves
                .iter()
                .map(PrecisionCurve::average_precision)
                .collect(),
            chance: table.known() as f64 / measured as f64,
            precision_by_recall: curves.iter().map(at_each_step).collect(),
            strongest,
        })
    }
}

impl fmt::Display for RankSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown = |precision: &Option<f64>| {
            precision.map_or("none".into(), |precision| format!("{precision:.3}"))
        };
        write!(
            formatter,
            "average precision on each fold's known terms: {} (chance is {:.3})",
            Vec::from_iter(self.average_precision.iter().map(shown)).join(", "),
            self.chance
        )
    }
}

/// For each fold, how well its model ranks its known terms above the rows that are not known, judged or excluded.
fn precision_curves(
    inputs: RankInputs,
    ranking: &Ranking,
    known: &[KnownMargin],
) -> Result<[PrecisionCurve; FOLDS]> {
    let curves: [PrecisionCurve; FOLDS] = std::array::from_fn(|fold| {
        let own = known.iter().filter(|known| known.fold == fold);
        PrecisionCurve::new(own.map(|known| known.margin.into()).collect())
    });
    let add_group = |group| -> Result<()> {
        let margins = ranking.margins(group)?;
        for (candidate, &margin) in inputs.table.candidates(group)?.iter().zip(margins.iter()) {
            if !candidate.is_known()
                && !inputs.verdicts.contains_key(&candidate.row)
                && !inputs.listed_excluded.contains(candidate.row)
            {
                curves[candidate.fold()].add_negative(margin.into());
            }
        }
        Ok(())
    };
    (0..inputs.table.row_groups())
        .into_par_iter()
        .try_for_each(add_group)?;
    Ok(curves)
}

/// What each column adds to the margins of a sample of one fold's negatives, and of its positives.
#[derive(Serialize, Deserialize)]
pub(crate) struct Leads([Contributions; 2]);

#[derive(Serialize, Deserialize)]
struct Contributions {
    rows: usize,
    sums: Vec<f64>,
}

impl Leads {
    pub fn of(model: &FoldModel, layout: &Layout, own: &[(&[u8], bool)]) -> Self {
        Self([false, true].map(|label| {
            let rows = Vec::from_iter(own.iter().filter(|&&(_, is_positive)| is_positive == label));
            let sampled = rows
                .iter()
                .step_by(rows.len().div_ceil(ROWS_FOR_LEADS).max(1));
            let mut sums = vec![0.0; layout.width()];
            for (row, _) in sampled.clone() {
                let (_, parts) = model.contributions(layout, row);
                sums.iter_mut()
                    .zip(parts)
                    .for_each(|(sum, part)| *sum += part);
            }
            Contributions {
                rows: sampled.len(),
                sums,
            }
        }))
    }
}

/// A lead is the mean of what some evidence adds to a positive's margin, less that mean for the other rows.
pub(crate) fn strongest_evidence<'a>(
    inputs: RankInputs,
    folds: impl Iterator<Item = &'a Leads> + Clone,
) -> Vec<EvidenceLead> {
    let mut leads = BTreeMap::<&str, f64>::new();
    for (label, sign) in [-1.0, 1.0].into_iter().enumerate() {
        let rows: usize = folds.clone().map(|fold| fold.0[label].rows).sum();
        for fold in folds.clone() {
            for (binning, sum) in inputs.bins.binnings().iter().zip(&fold.0[label].sums) {
                let meaning = &inputs.table.columns()[binning.column].meaning;
                *leads.entry(meaning).or_default() += sign * sum / rows.max(1) as f64;
            }
        }
    }
    let mut leads = Vec::from_iter(leads);
    leads.sort_by(|a, b| b.1.total_cmp(&a.1));
    leads.truncate(STRONGEST_SHOWN);
    let named = |(evidence, lead): (&str, f64)| EvidenceLead {
        evidence: evidence.into(),
        lead: to_three_places(lead),
    };
    leads.into_iter().map(named).collect()
}
