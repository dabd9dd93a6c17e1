//! Trains the model of one fold, on the rows of the other folds.

use medphrase_learn::binned::{Ensemble, Examples, Layout, Training};
use medphrase_store::Advance;
use serde::{Deserialize, Serialize};

use crate::model::FoldModel;
use crate::quality::Leads;
use crate::sample::Sample;

/// The tolerance of a learner whose model only has to rank. A finer one no longer changes average precision.
pub const RANKING_TOLERANCE: f64 = 1e-3;

/// What comes of training one fold.
#[derive(Serialize, Deserialize)]
pub(crate) struct TrainedFold {
    pub model: FoldModel,
    pub converged: bool,
    pub leads: Leads,
}

/// Trains the model that scores `fold`.
pub(crate) fn train_fold(
    sample: &Sample,
    layout: &Layout,
    training: &Training,
    fold: usize,
    advance: Advance,
) -> TrainedFold {
    let mut own = Vec::new();
    let mut others = Vec::new();
    for (example, row) in sample.rows(layout) {
        let labelled = (row, example.is_positive);
        if example.fold == fold {
            own.push(labelled);
        } else {
            others.extend(std::iter::repeat_n(labelled, example.weight));
        }
    }
    let training = Training {
        seed: training.seed.wrapping_add(fold as u64),
        ..*training
    };
    let examples = Examples {
        layout,
        rows: &others,
    };
    let (ensemble, report) = Ensemble::train(examples, training, advance);
    let own_rows = Vec::from_iter(own.iter().map(|&(row, _)| row));
    let model = FoldModel::new(
        ensemble,
        training.learner.method,
        layout,
        &own_rows,
        sample.ruled_out[fold],
    );
    TrainedFold {
        leads: Leads::of(&model, layout, &own),
        converged: report.converged,
        model,
    }
}
