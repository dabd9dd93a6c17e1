//! Seeded reviewers judge lists whose good rows are known, and the estimate is compared with the truth.

use medphrase_stopping::{Judged, Outlook};

const LENGTH: u64 = 6_000_000;

/// Whether each of the first rows is good, when the share of good rows at a depth is `share`.
fn truth(seed: u64, rows: u64, share: impl Fn(f64) -> f64) -> Vec<Judged> {
    let mut random = fastrand::Rng::with_seed(seed);
    let row = |depth| Judged {
        depth,
        is_accepted: random.f64() < share(depth as f64),
    };
    (1..=rows).map(row).collect()
}

fn falling(depth: f64) -> f64 {
    0.95 / (1.0 + (depth / 1500.0).powf(1.2))
}

/// In how many of 100 reviews the range holds the truth, and the median of the estimate over the truth.
fn accuracy(share: fn(f64) -> f64, reach: u64, one_in: u64) -> (usize, f64) {
    let mut held = 0;
    let mut ratios = Vec::new();
    for seed in 0..100 {
        let rows = truth(seed, 3 * reach, share).into_iter();
        let (judged, left): (Vec<_>, Vec<_>) =
            rows.partition(|row| row.depth <= reach && row.depth % one_in == 0);
        let estimate = Outlook::of(judged, LENGTH).estimate.unwrap();
        assert_eq!(estimate.rows_left, left.len() as u64);
        let good = left.iter().filter(|row| row.is_accepted).count() as u64;
        held += usize::from((estimate.low..=estimate.high).contains(&good));
        ratios.push(estimate.good_left as f64 / good as f64);
    }
    ratios.sort_by(f64::total_cmp);
    (held, ratios[50])
}

#[test]
fn the_range_holds_the_truth_for_lists_of_many_shapes() {
    let shapes: [fn(f64) -> f64; 4] = [
        falling,
        |depth| 0.9 * (-depth / 3000.0).exp(),
        |depth| 0.8 / (1.0 + depth / 50.0).sqrt(),
        |_| 0.3,
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        for (reach, one_in) in [(150, 1), (600, 1), (3000, 1), (1500, 3)] {
            let (held, ratio) = accuracy(shape, reach, one_in);
            println!(
                "shape {number}, one in {one_in} of {reach} rows: {held} held, ratio {ratio:.2}"
            );
            assert!(held >= 80, "shape {number} to {reach}: {held}");
            assert!(
                (0.75..1.4).contains(&ratio),
                "shape {number} to {reach}: {ratio}"
            );
        }
    }
}

#[test]
fn more_decisions_narrow_the_range() {
    let spread = |rows| {
        let estimate = Outlook::of(truth(1, rows, |_| 0.5), LENGTH)
            .estimate
            .unwrap();
        (estimate.high - estimate.low) as f64 / estimate.rows_left as f64
    };
    assert!(spread(10_000) < 0.6 * spread(100));
    assert!(spread(10_000) < 0.25);
}

#[test]
fn few_decisions_give_points_and_no_estimate() {
    let outlook = Outlook::of(truth(1, 49, |_| 1.0), LENGTH);
    assert_eq!((outlook.estimate, outlook.fitted.len()), (None, 0));
    let point = outlook.points[0];
    assert_eq!(
        [point.from, point.to, point.judged, point.accepted],
        [1, 49, 49, 49]
    );
    assert!(outlook.advice.starts_with("With only 49 decisions"));
    assert!(
        Outlook::of(truth(1, 50, |_| 1.0), LENGTH)
            .estimate
            .is_some()
    );
    assert!(Outlook::of(Vec::new(), 0).advice.starts_with("No row"));
}

/// Rows that someone searched for, and so accepted.
fn searched_for() -> impl Iterator<Item = Judged> {
    (1..=2000).map(|number| Judged {
        depth: 4000 + 30 * number,
        is_accepted: true,
    })
}

#[test]
fn scattered_decisions_give_no_estimate_and_sway_none() {
    let alone = Outlook::of(searched_for().collect(), LENGTH);
    assert_eq!(alone.estimate, None);
    assert!(alone.advice.contains("2,000 decisions are too scattered"));

    let top = truth(2, 1000, falling);
    let both = Outlook::of(top.iter().copied().chain(searched_for()).collect(), LENGTH);
    assert_eq!(both.estimate, Outlook::of(top, LENGTH).estimate);
    assert_eq!(both.estimate.unwrap().to_depth, 3000);
    assert_eq!(
        both.points.iter().map(|point| point.judged).sum::<u64>(),
        3000
    );
}

#[test]
fn the_advice_follows_the_share_of_the_next_rows() {
    for (share, opening) in [
        (1.0, "Keep going: nearly all"),
        (0.7, "Keep going: about"),
        (0.25, "Go on if you have the time"),
        (0.04, "Consider stopping: only"),
        (0.0, "Consider stopping: hardly any"),
    ] {
        let advice = Outlook::of(truth(3, 2000, |_| share), LENGTH).advice;
        assert!(
            advice.starts_with(opening) && !advice.contains("skipped"),
            "{advice}"
        );
    }
    let every_third = truth(3, 2000, falling).into_iter().step_by(3);
    assert!(
        Outlook::of(every_third.collect(), LENGTH)
            .advice
            .contains("skipped")
    );
}

#[test]
fn a_reviewer_who_always_says_the_same_gets_a_sensible_range() {
    for rows in [50, 1000, 100_000] {
        let none = Outlook::of(truth(4, rows, |_| 0.0), LENGTH)
            .estimate
            .unwrap();
        assert!(none.low == 0 && none.good_left <= 1, "{none:?}");
        assert!(none.high < none.rows_left / 2, "{none:?}");
        let all = Outlook::of(truth(4, rows, |_| 1.0), LENGTH)
            .estimate
            .unwrap();
        assert!(all.low > all.rows_left / 2, "{all:?}");
    }
}

#[test]
fn a_lucky_streak_is_not_carried_on_as_a_rise() {
    let outlook = Outlook::of(truth(5, 1000, |depth| 0.2 + depth / 2500.0), LENGTH);
    let beyond = Vec::from_iter(outlook.fitted.iter().filter(|point| point.depth > 1000));
    assert!(beyond.len() > 5);
    assert!(beyond.windows(2).all(|pair| pair[1].share <= pair[0].share));
}

#[test]
fn nothing_is_left_of_a_list_that_is_judged_to_its_end() {
    let outlook = Outlook::of(truth(6, 300, falling), 300);
    let estimate = outlook.estimate.unwrap();
    assert_eq!(
        [estimate.high, estimate.rows_left, estimate.to_depth],
        [0, 0, 300]
    );
    assert_eq!(outlook.advice, "Every row of the list has been judged.");
}

/// A run has put the 700 accepted of 1,000 earlier rows first, and the rejected ones among the best listed rows.
fn sunk_by_a_run() -> Vec<Judged> {
    let row = |place: u64| Judged {
        depth: place + place.saturating_sub(700),
        is_accepted: place <= 700,
    };
    (1..=1000).map(row).collect()
}

#[test]
fn rejections_that_a_run_has_sunk_do_not_condemn_the_rows_around_them() {
    let outlook = Outlook::after_run(sunk_by_a_run(), Vec::new(), LENGTH);
    let estimate = outlook.estimate.unwrap();
    assert_eq!([estimate.rows_left, estimate.to_depth], [2000, 3000]);
    assert!((1350..=1450).contains(&estimate.good_left), "{estimate:?}");
    assert!(estimate.low < 700, "{estimate:?}");
    assert!(
        outlook
            .advice
            .contains("Judge the first 50 rows of this list")
    );
}

#[test]
fn decisions_since_a_run_give_the_estimate_that_they_would_alone() {
    let by_rank = truth(7, 600, falling);
    let by_depth = by_rank.iter().map(|&row| Judged {
        depth: 700 + row.depth + (row.depth - 1).min(300),
        ..row
    });
    let outlook = Outlook::after_run(sunk_by_a_run(), by_depth.collect(), LENGTH);
    let mut alone = Outlook::of(by_rank, LENGTH).estimate.unwrap();
    alone.to_depth += 1000;
    assert_eq!((outlook.judged, outlook.estimate), (1600, Some(alone)));
}
