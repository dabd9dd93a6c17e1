//! Scores each candidate of a row group by the model of its own fold.

use medphrase_candidates::FOLDS;
use medphrase_features::Candidate;
use medphrase_learn::binned::Layout;
use medphrase_store::Result;

use crate::model::FoldModel;
use crate::sample::RankInputs;

/// The margins of a row group's candidates, in their order.
pub(crate) fn out_of_fold_margins(
    inputs: RankInputs,
    models: &[FoldModel],
    layout: &Layout,
    group: usize,
) -> Result<Vec<f32>> {
    let candidates = inputs.table.candidates(group)?;
    let rows = inputs
        .bins
        .rows_of(&inputs.table.shortlisted_values(group)?);
    // A model is faster on many rows, so each fold's are scored together.
    let of_fold = |fold: usize| {
        let shortlisted = candidates.iter().filter(|row| row.is_shortlisted());
        let own = shortlisted
            .zip(rows.chunks(layout.width()))
            .filter(|(candidate, _)| candidate.fold() == fold)
            .map(|(_, row)| row);
        models[fold]
            .margins(layout, &Vec::from_iter(own))
            .into_iter()
    };
    let mut by_fold: [_; FOLDS] = std::array::from_fn(of_fold);
    let margin = |candidate: &Candidate| match candidate.shortfall() {
        Some(shortfall) => Some(models[candidate.fold()].margin_of_ruled_out(shortfall)),
        None => by_fold[candidate.fold()].next(),
    };
    Ok(candidates.iter().filter_map(margin).collect())
}
