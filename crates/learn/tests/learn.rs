//! The solver against plain gradient descent, and average precision against its definition.

use medphrase_learn::{
    Boosting, Columns, Descent, Examples, Layout, Linear, Network, PrecisionCurve, Trees, modified_huber,
};

fn layout() -> Layout {
    let mut layout = Layout::default();
    [4, 3, 5, 1].into_iter().for_each(|bins| layout.push_column(bins));
    layout.push_flag();
    layout
}

fn noisy_rows(count: usize, seed: u64) -> Vec<([u8; 5], bool)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut row = || {
        let bins = [random.u8(..4), random.u8(..3), random.u8(..5), 0, random.u8(..2)];
        (bins, bins[0] + bins[2] + 2 * bins[4] + random.u8(..4) > 8)
    };
    (0..count).map(|_| row()).collect()
}

fn train(rows: &[([u8; 5], bool)], penalty: f64) -> (Linear, medphrase_learn::Convergence) {
    let rows: Vec<(&[u8], bool)> = rows.iter().map(|(bins, label)| (bins.as_slice(), *label)).collect();
    Linear::train(Examples { layout: &layout(), rows: &rows }, penalty)
}

/// The least value of the objective that small steps down a dense gradient find.
fn descend(rows: &[([u8; 5], bool)], penalty: f64) -> f64 {
    let layout = layout();
    let (mut weights, mut bias, mut objective) = (vec![0.0; layout.features()], 0.0, 0.0);
    for _ in 0..20_000 {
        let mut slopes: Vec<f64> = weights.iter().map(|weight| penalty * weight).collect();
        let mut bias_slope = 0.0;
        objective = penalty / 2.0 * weights.iter().map(|weight| weight * weight).sum::<f64>();
        for (bins, label) in rows {
            let sign = if *label { 1.0 } else { -1.0 };
            let z = sign * (bias + layout.features_of(bins).map(|feature| weights[feature]).sum::<f64>());
            objective += if z <= -1.0 { -4.0 * z } else { (1.0 - z).max(0.0).powi(2) };
            let slope = -2.0 * sign * (1.0 - z).clamp(0.0, 2.0);
            layout.features_of(bins).for_each(|feature| slopes[feature] += slope);
            bias_slope += slope;
        }
        weights.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight -= 1e-3 * slope);
        bias -= 1e-3 * bias_slope;
    }
    objective
}

#[test]
fn the_optimum_is_that_of_an_independent_optimiser() {
    for (seed, penalty) in [(1, 1.0), (2, 30.0)] {
        let rows = noisy_rows(150, seed);
        let (_, convergence) = train(&rows, penalty);
        assert!(convergence.converged);
        assert!((convergence.objective / descend(&rows, penalty) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_slope_agrees_with_finite_differences() {
    for margin in [-3.0, -1.0, -0.4, 0.9, 1.0, 2.0] {
        let difference = (modified_huber(margin + 1e-6).value - modified_huber(margin - 1e-6).value) / 2e-6;
        assert!((difference - modified_huber(margin).slope).abs() < 1e-5);
    }
}

#[test]
fn the_model_is_the_same_on_any_number_of_threads() {
    let rows = noisy_rows(30_000, 3);
    let trained = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| train(&rows, 1.0)))
    };
    assert_eq!(trained(1), trained(5));
}

#[test]
fn rows_of_one_label_give_finite_scores() {
    let rows: Vec<_> = noisy_rows(20, 4).into_iter().map(|(bins, _)| (bins, false)).collect();
    let (model, convergence) = train(&rows, 1.0);
    assert!(convergence.converged && model.score(&layout(), &rows[0].0) <= -0.99);
}

#[test]
fn average_precision_takes_ties_together() {
    let mut random = fastrand::Rng::with_seed(5);
    let rows: Vec<(f32, bool)> =
        (0..300).map(|_| (f32::from(random.u8(..40)), random.u8(..4) == 0)).collect();
    let positives: Vec<f32> = rows.iter().filter(|row| row.1).map(|row| row.0).collect();
    let precision_at = |cut: f32| {
        let retrieved = rows.iter().filter(|row| row.0 >= cut);
        retrieved.clone().filter(|row| row.1).count() as f64 / retrieved.count() as f64
    };
    let expected = positives.iter().map(|&cut| precision_at(cut)).sum::<f64>() / positives.len() as f64;
    let curve = PrecisionCurve::new(positives);
    rows.iter().filter(|row| !row.1).for_each(|row| curve.add_negative(row.0));
    assert!((curve.average_precision().unwrap() - expected).abs() < 1e-12);
}

/// Rows that are positive when exactly one of two columns is high, which no linear model can learn.
fn crossed_rows() -> Vec<([u8; 5], bool)> {
    noisy_rows(3000, 6).into_iter().map(|(bins, _)| (bins, (bins[0] > 1) != (bins[2] > 2))).collect()
}

#[test]
fn trees_and_the_network_learn_an_interaction_and_explain_their_scores() {
    let (layout, owned) = (layout(), crossed_rows());
    let rows: Vec<(&[u8], bool)> = owned.iter().map(|(bins, label)| (bins.as_slice(), *label)).collect();
    let examples = Examples { layout: &layout, rows: &rows };
    let boosting = Boosting {
        trees: 60,
        leaves: 8,
        rate: 0.2,
        column_share: 0.8,
        smallest_leaf: 5,
        shrinkage: 1.0,
        seed: 1,
    };
    let trees = Trees::train(examples, boosting, || ());
    let network = Network::train(
        examples,
        Descent { epochs: 30, negatives: 5, rate: 0.01, decay: 0.0, dropout: 0.0, seed: 1 },
        || (),
    );

    let tree_scores = trees.scores(&Columns::new(&rows.iter().map(|row| row.0).collect::<Vec<_>>(), 5));
    for (&(row, label), tree_score) in rows.iter().zip(tree_scores) {
        for (score, (start, parts)) in [
            (tree_score, trees.contributions(row)),
            (network.score(&layout, row), network.contributions(&layout, row)),
        ] {
            assert_eq!(score > 0.0, label);
            assert!((start + parts.iter().sum::<f64>() - f64::from(score)).abs() < 1e-3);
        }
    }
}
