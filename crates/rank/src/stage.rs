//! The two steps of the stage: training the folds' models, and scoring the rows. Each does only its missing parts,
//! after whatever those lack, so either may be called at any time.

use std::path::Path;

use medphrase_candidates::FOLDS;
use medphrase_learn::binned::Training;
use medphrase_store::{Advance, Begin, Parts, Result, Share, Stored, Workload, Writer};
use rayon::prelude::*;

use crate::model::layout;
use crate::quality::{RankSummary, strongest_evidence};
use crate::ranking::{FORMAT, Ranking, write_ranking};
use crate::sample::{RankInputs, Sample};
use crate::scoring::out_of_fold_margins;
use crate::training::{TrainedFold, train_fold};

/// The making of one ranking.
pub struct Ranker<'a> {
    /// What it learns from, and what it scores.
    pub inputs: RankInputs<'a>,
    /// What the models are. Each fold's gets a seed of its own from this one's.
    pub training: Training,
    /// Where the ranking is stored. Its parts lie beside it until then.
    pub path: &'a Path,
    /// Is told of each step that has work to do.
    pub begin: Begin<'a>,
    /// Gets the progress in that step.
    pub advance: Advance<'a>,
}

impl Ranker<'_> {
    fn folds(&self) -> Parts {
        Parts::new(self.path, "fold", FOLDS)
    }

    fn margins(&self) -> Parts {
        Parts::new(self.path, "margins", self.inputs.row_groups.parts())
    }

    /// Trains a share of the folds' models.
    pub fn train(&self, share: Share) -> Result<()> {
        let due = self.folds().missing(share);
        if due.is_empty() {
            return Ok(());
        }
        (self.begin)(Workload::Steps(due.len() as u64 * self.training.steps()));
        let sample = Sample::draw(self.inputs)?;
        let layout = layout(self.inputs.bins);
        self.folds().make(&due, usize::MAX, |fold, path| {
            let trained = train_fold(&sample, &layout, &self.training, fold, self.advance);
            Writer::create(path, FORMAT)?.finish(&trained)
        })
    }

    fn trained(&self) -> Result<Vec<TrainedFold>> {
        self.train(Share::WHOLE)?;
        let read = |fold| Stored::open(&self.folds().path(fold), FORMAT)?.meta();
        (0..FOLDS).into_par_iter().map(read).collect()
    }

    /// Scores a share of the rows.
    pub fn score(&self, share: Share) -> Result<()> {
        let due = self.margins().missing(share);
        if due.is_empty() {
            return Ok(());
        }
        let models = Vec::from_iter(self.trained()?.into_iter().map(|fold| fold.model));
        let layout = layout(self.inputs.bins);
        let row_groups = self.inputs.row_groups;
        (self.begin)(Workload::Rows(row_groups.rows_in(&due)));
        self.margins().make(&due, usize::MAX, |part, path| {
            let writer = Writer::create(path, FORMAT)?;
            row_groups
                .in_part(part)
                .into_par_iter()
                .try_for_each(|group| {
                    let margins = out_of_fold_margins(self.inputs, &models, &layout, group)?;
                    (self.advance)(row_groups.rows(group).len() as u64);
                    writer.put(&group.to_string(), &margins)
                })?;
            writer.finish(&())
        })
    }

    /// Does whatever is missing of both steps, and stores the ranking. No other job may be making it.
    ///
    /// Beside the summary come the folds, from 0, whose learner stopped before it had converged.
    pub fn finish(&self) -> Result<(RankSummary, Vec<usize>)> {
        self.score(Share::WHOLE)?;
        let trained = self.trained()?;
        let strongest = strongest_evidence(self.inputs, trained.iter().map(|fold| &fold.leads));
        let unconverged = (0..FOLDS)
            .filter(|&fold| !trained[fold].converged)
            .collect();
        let models = Vec::from_iter(trained.into_iter().map(|fold| fold.model));

        let margins = self.margins();
        let parts = margins.paths().map(|path| Stored::open(&path, FORMAT));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let margins_of =
            |group| parts[self.inputs.row_groups.part_of(group)].array(&group.to_string());
        let known = write_ranking(self.inputs.table, margins_of, &models, self.path)?;
        let summary =
            RankSummary::measure(self.inputs, &Ranking::open(self.path)?, &known, strongest)?;
        margins.remove()?;
        self.folds().remove()?;
        Ok((summary, unconverged))
    }
}
