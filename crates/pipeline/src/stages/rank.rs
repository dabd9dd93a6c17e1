//! The `rank` stage: cross training. Each fold is scored by a model that saw only the others, so a good
//! phrase that the lexicon lacks is never scored by a model that was told it is a negative.

use medphrase_features::{Bins, Candidate, FOLDS, Table};
use medphrase_learn::binned::{Ensemble, Examples, Layout, Training};
use medphrase_learn::{Learner, PrecisionCurve};
use medphrase_store::Advance;
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::error::Result;
use crate::ranking::{FoldModel, RANKING_TOLERANCE, Ranking, RankingWriter, layout};
use crate::work::Product;
use crate::{Settings, Unit};

/// Training takes a hashed sample of the rows, so its memory does not grow with the corpus: this many known
/// terms at most, and as many unlabelled rows as fill these bytes.
const MOST_KNOWN: u64 = 100_000;
const UNLABELLED_BYTES: u64 = 30_000_000;
const MOST_UNLABELLED: u64 = 800_000;

/// The training rows, in the order of the index.
struct Sample {
    candidates: Vec<Candidate>,
    bins: Vec<u8>,
}

impl Sample {
    fn draw(table: &Table, bins: &Bins) -> Result<Self> {
        let most_unlabelled = MOST_UNLABELLED.min(UNLABELLED_BYTES / bins.binnings().len() as u64);
        let is_drawn = |candidate: &Candidate| match candidate.is_known() {
            true => candidate.is_sampled(MOST_KNOWN, table.known()),
            false => candidate.is_sampled(most_unlabelled, table.unlabelled()),
        };
        let of_group = |group| {
            let (candidates, rows) = (table.candidates(group)?, bins.rows(group)?);
            let drawn = candidates
                .into_iter()
                .zip(rows.chunks(bins.binnings().len()))
                .filter(|(candidate, _)| is_drawn(candidate));
            let (candidates, rows): (Vec<_>, Vec<_>) = drawn.unzip();
            Ok((candidates, rows.concat()))
        };
        let groups: Vec<_> = (0..table.groups()).into_par_iter().map(of_group).collect::<Result<_>>()?;
        let (candidates, bins): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
        Ok(Self { candidates: candidates.concat(), bins: bins.concat() })
    }

    fn rows(&self, layout: &Layout) -> impl Iterator<Item = (&Candidate, &[u8])> {
        self.candidates.iter().zip(self.bins.chunks(layout.width()))
    }
}

fn training(job: &Job, fold: usize) -> Training {
    let Settings { ranker, positive_weight, penalty, trees, epochs, seed, .. } = *job.settings();
    let mut learner = Learner::new(ranker).with_penalty(penalty);
    (learner.positive_weight, learner.tolerance) = (positive_weight, RANKING_TOLERANCE);
    Training { learner, trees, epochs, seed: seed.wrapping_add(fold as u64) }
}

fn train(job: &Job, sample: &Sample, layout: &Layout, fold: usize, advance: Advance) -> FoldModel {
    let in_fold =
        |wanted| sample.rows(layout).filter(move |(candidate, _)| (candidate.fold() == fold) == wanted);
    let rows: Vec<(&[u8], bool)> =
        in_fold(false).map(|(candidate, row)| (row, candidate.is_positive())).collect();
    let (ensemble, report) = Ensemble::train(Examples { layout, rows: &rows }, training(job, fold), advance);
    if !report.converged {
        job.observer
            .warn(&format!("the model of fold {} did not converge; a larger penalty would help", fold + 1));
    }
    FoldModel::new(ensemble, layout, &in_fold(true).map(|(_, row)| row).collect::<Vec<_>>())
}

/// The margins of some rows, each from the model of its own fold.
fn margins(models: &[FoldModel], layout: &Layout, candidates: &[Candidate], rows: &[u8]) -> Vec<f32> {
    let of_fold = |fold: usize| {
        let own = candidates
            .iter()
            .zip(rows.chunks(layout.width()))
            .filter(|(candidate, _)| candidate.fold() == fold);
        models[fold].margins(layout, &own.map(|(_, row)| row).collect::<Vec<_>>()).into_iter()
    };
    let mut by_fold: [_; FOLDS] = std::array::from_fn(of_fold);
    candidates.iter().filter_map(|candidate| by_fold[candidate.fold()].next()).collect()
}

pub(super) fn rank(job: &Job) -> Result<Product> {
    let (table, bins) = (job.products.table()?, job.products.bins()?);
    let layout = layout(&bins);
    let advance = job.begin(FOLDS as u64 * training(job, 0).steps(), Unit::Steps);
    let sample = Sample::draw(&table, &bins)?;
    let models: Vec<FoldModel> =
        (0..FOLDS).into_par_iter().map(|fold| train(job, &sample, &layout, fold, &advance)).collect();
    drop(sample);

    let advance = job.begin(table.known() + table.unlabelled(), Unit::Rows);
    let writer = RankingWriter::create(&job.path())?;
    let score_group = |group| {
        let (candidates, rows) = (table.candidates(group)?, bins.rows(group)?);
        let margins = margins(&models, &layout, &candidates, &rows);
        writer.put(group, &margins)?;
        advance(margins.len() as u64);
        let scored = candidates.iter().zip(margins);
        let (known, unlabelled): (Vec<_>, Vec<_>) = scored.partition(|(candidate, _)| candidate.is_known());
        let few = unlabelled.iter().filter(|(candidate, _)| candidate.is_sampled(50_000, table.unlabelled()));
        let known: Vec<(usize, f32)> =
            known.iter().map(|&(candidate, margin)| (candidate.fold(), margin)).collect();
        Ok((known, few.map(|&(_, margin)| margin).collect()))
    };
    let (known, few): (Vec<_>, Vec<Vec<f32>>) =
        (0..table.groups()).into_par_iter().map(score_group).collect::<Result<_>>()?;
    let known = known.concat();
    writer.finish(&models, known.iter().map(|&(_, margin)| margin).collect(), few.concat())?;

    let precisions = average_precisions(&table, &Ranking::open(&job.path())?, &known)?;
    let shown =
        precisions.map(|precision| precision.map_or("none".into(), |precision| format!("{precision:.3}")));
    let chance = table.known() as f64 / (table.known() + table.unlabelled()) as f64;
    let summary =
        format!("average precision on each fold's known terms: {} (chance is {chance:.3})", shown.join(", "));
    Ok(job.product(summary, json!({"average_precision": precisions, "chance": chance})))
}

/// For each fold, how well its model ranks its known terms above its other rows.
fn average_precisions(
    table: &Table,
    ranking: &Ranking,
    known: &[(usize, f32)],
) -> Result<[Option<f64>; FOLDS]> {
    let of_fold = |fold| known.iter().filter(|known| known.0 == fold).map(|known| known.1.into()).collect();
    let curves: [PrecisionCurve; FOLDS] = std::array::from_fn(|fold| PrecisionCurve::new(of_fold(fold)));
    (0..table.groups()).into_par_iter().try_for_each(|group| -> Result<()> {
        for (candidate, &margin) in table.candidates(group)?.iter().zip(ranking.margins(group)?.iter()) {
            if !candidate.is_known() {
                curves[candidate.fold()].add_negative(margin.into());
            }
        }
        Ok(())
    })?;
    Ok(curves.map(|curve| curve.average_precision()))
}
