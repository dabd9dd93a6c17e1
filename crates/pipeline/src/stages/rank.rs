//! The `rank` stage: cross training. Each fold is scored by a model that saw only the others, so a good
//! phrase that the lexicon lacks is never scored by a model that was told it is a negative.

use medphrase_features::{Bins, Candidate, Table};
use medphrase_learn::{Boosting, Descent, Examples, Layout, Linear, Network, PrecisionCurve, Trees};
use medphrase_store::Advance;
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::Unit;
use crate::error::Result;
use crate::ranking::{FOLDS, FoldModel, Ranking, RankingWriter, layout};
use crate::work::Product;

/// Training takes a hashed sample of the rows, so its memory does not grow with the corpus: this many known
/// terms at most, and as many unlabelled rows as fill these bytes.
const MOST_KNOWN: u64 = 100_000;
const UNLABELLED_BYTES: u64 = 40_000_000;
const MOST_UNLABELLED: u64 = 800_000;
/// For progress, the linear model and an epoch of the network count as this many trees.
const LINEAR_STEPS: u64 = 100;
const EPOCH_STEPS: u64 = 15;

/// The training rows, in the order of the index.
struct Sample {
    candidates: Vec<Candidate>,
    bins: Vec<u8>,
}

impl Sample {
    fn draw(table: &Table, bins: &Bins) -> Result<Self> {
        let most_unlabelled =
            MOST_UNLABELLED.min(knob("UB", UNLABELLED_BYTES as f64) as u64 / bins.binnings().len() as u64);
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

pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn train(job: &Job, sample: &Sample, layout: &Layout, fold: usize, advance: Advance) -> FoldModel {
    let settings = job.settings();
    let others = sample.rows(layout).filter(|(candidate, _)| candidate.fold(FOLDS) != fold);
    let rows: Vec<(&[u8], bool)> = others.map(|(candidate, row)| (row, candidate.is_positive())).collect();
    let examples = Examples { layout, rows: &rows };
    let (linear, convergence) = Linear::train(examples, settings.penalty);
    advance(LINEAR_STEPS);
    if !convergence.converged {
        job.observer
            .warn(&format!("the model of fold {} did not converge; a larger penalty would help", fold + 1));
    }
    let boosting = Boosting {
        trees: settings.trees,
        leaves: knob("LEAVES", 31.0) as usize,
        rate: knob("RATE", 0.05),
        column_share: knob("COLS", 0.25),
        smallest_leaf: knob("MINLEAF", 40.0) as u32,
        shrinkage: knob("SHRINK", 20.0),
        seed: settings.seed.wrapping_add(fold as u64),
    };
    let trees = (settings.trees > 0).then(|| Trees::train(examples, boosting, || advance(1)));
    let descent = Descent {
        epochs: settings.epochs,
        negatives: knob("NEG", 5.0) as usize,
        rate: knob("NRATE", 0.002) as f32,
        decay: knob("DECAY", 0.3) as f32,
        dropout: knob("DROP", 0.15) as f32,
        seed: boosting.seed,
    };
    let network = (descent.epochs > 0).then(|| Network::train(examples, descent, || advance(EPOCH_STEPS)));
    let model = FoldModel { linear, trees, network, mean: 0.0, deviation: 1.0 };

    let own: Vec<&[u8]> = sample
        .rows(layout)
        .filter(|(candidate, _)| candidate.fold(FOLDS) == fold)
        .map(|(_, row)| row)
        .collect();
    // The loss is indifferent to how far below -1 a score lies, so that part differs by chance among folds.
    let scores: Vec<f64> =
        model.margins(layout, &own).into_iter().map(|score| f64::from(score).max(-1.0)).collect();
    let count = scores.len().max(1) as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let deviation = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count).sqrt();
    FoldModel { mean, deviation: if deviation > 1e-9 { deviation } else { 1.0 }, ..model }
}

/// The margins of some rows, each from the model of its own fold.
fn margins(models: &[FoldModel], layout: &Layout, candidates: &[Candidate], rows: &[u8]) -> Vec<f32> {
    let of_fold = |fold: usize| {
        let own = candidates
            .iter()
            .zip(rows.chunks(layout.width()))
            .filter(|(candidate, _)| candidate.fold(FOLDS) == fold);
        models[fold].margins(layout, &own.map(|(_, row)| row).collect::<Vec<_>>()).into_iter()
    };
    let mut by_fold: [_; FOLDS] = std::array::from_fn(of_fold);
    candidates.iter().filter_map(|candidate| by_fold[candidate.fold(FOLDS)].next()).collect()
}

pub(super) fn rank(job: &Job) -> Result<Product> {
    let (table, bins) = (job.products.table()?, job.products.bins()?);
    let layout = layout(&bins);
    let advance = job.begin(
        FOLDS as u64
            * (LINEAR_STEPS + job.settings().trees as u64 + EPOCH_STEPS * job.settings().epochs as u64),
        Unit::Steps,
    );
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
            known.iter().map(|&(candidate, margin)| (candidate.fold(FOLDS), margin)).collect();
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
    let of_fold = |fold| known.iter().filter(|known| known.0 == fold).map(|known| known.1).collect();
    let curves: [PrecisionCurve; FOLDS] = std::array::from_fn(|fold| PrecisionCurve::new(of_fold(fold)));
    (0..table.groups()).into_par_iter().try_for_each(|group| -> Result<()> {
        for (candidate, &margin) in table.candidates(group)?.iter().zip(ranking.margins(group)?.iter()) {
            if !candidate.is_known() {
                curves[candidate.fold(FOLDS)].add_negative(margin);
            }
        }
        Ok(())
    })?;
    Ok(curves.map(|curve| curve.average_precision()))
}
