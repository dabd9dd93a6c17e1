//! The shortlist, and the parts in which evidence is kept, on invented text that is just large enough to have both.

#[path = "../../crates/ingest/examples/generate/language.rs"]
mod language;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use self::language::{push_sentence, push_term, rank};
use crate::support::{Scratch, files_under, table};

const SETTINGS: &str =
    "lexicon = 'terms.txt'\nmin_count = 1\nmax_words = 3\ntrees = 20\nepochs = 0\nlink_rows = 100";

/// The same text is in `one.txt`, and in the three files of `in`.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut whole = String::new();
    for file in 0..3 {
        let mut text = String::new();
        for _ in 0..2400 {
            let topic = [rank(&mut random, 3000.0, 0.45)];
            push_sentence(&mut random, &topic, &mut text);
            text.push('\n');
        }
        scratch.write(&format!("in/{file}.txt"), &text);
        whole += &text;
    }
    scratch.write("one.txt", whole);
    let mut terms = String::new();
    for term in (0..20_000).step_by(2) {
        push_term(term, &mut terms);
        terms.push('\n');
    }
    scratch.write("terms.txt", terms);
    scratch.write("pipeline.toml", SETTINGS);
    scratch
}

/// When each finished file of a stage was written.
fn written(scratch: &Scratch, stage: &str) -> BTreeMap<PathBuf, SystemTime> {
    let files = files_under(&scratch.path(&format!("work/{stage}"))).into_iter();
    let with_time = |path: PathBuf| (path.clone(), path.metadata().unwrap().modified().unwrap());
    files.map(with_time).collect()
}

/// The phrases whose last column, which is a dear one, is empty in a table of evidence.
fn ruled_out_of(table: &str) -> BTreeSet<&str> {
    let lines = table.lines().filter(|line| line.ends_with('\t'));
    BTreeSet::from_iter(lines.filter_map(|line| line.split('\t').next()))
}

#[test]
fn a_row_that_is_ruled_out_keeps_its_place_and_says_which_model_scored_it() {
    let scratch = scratch();
    scratch.ok("run in");
    let phrases = scratch.column("work", "phrase");
    let ruled_out = scratch
        .figure("work", "features", "ruled_out")
        .as_u64()
        .unwrap() as usize;
    assert!(ruled_out > 5000, "{ruled_out} of {}", phrases.len());

    let first = &phrases[0];
    let printed = scratch.ok("features --format table").stdout;
    let cheap = ruled_out_of(&printed);
    assert_eq!(cheap.len(), ruled_out);
    let is_shortlisted = |phrase: &&String| !cheap.contains(phrase.as_str());
    let last = phrases
        .iter()
        .rfind(|phrase| !is_shortlisted(phrase))
        .unwrap();
    let mut widths = Vec::new();
    for (phrase, model) in [(first, "full"), (last, "cheap")] {
        let explained = scratch.json(&format!("explain '{phrase}' --json --all"));
        assert_eq!(explained["model"], model);
        assert!(
            scratch
                .ok(&format!("explain '{phrase}'"))
                .stdout
                .contains(&format!("{model} model scored it"))
        );
        let features = explained["features"].as_array().unwrap();
        let weights: f64 = features
            .iter()
            .map(|one| one["weight"].as_f64().unwrap())
            .sum();
        let margin = explained["margin"].as_f64().unwrap();
        assert!((explained["bias"].as_f64().unwrap() + weights - margin).abs() < 1e-3);
        widths.push(features.len());
    }
    assert!(widths[0] > 5 * widths[1], "{widths:?}");

    let own = printed
        .lines()
        .find(|line| line.starts_with(&format!("{last}\t")));
    let two_lines = format!("{}\n{}", printed.lines().next().unwrap(), own.unwrap());
    let row = &table(&two_lines)[0];
    let words = last.split(' ').count().to_string();
    assert_eq!([row["words"], row["letters"]], [&words, ""]);

    scratch.ok("run in --no-shortlist");
    assert_eq!(scratch.figure("work", "features", "ruled_out"), 0);
    assert_eq!(
        scratch.json(&format!("explain '{last}' --json"))["model"],
        "full"
    );
    let unscreened = scratch.column("work", "phrase");
    assert!(BTreeSet::from_iter(&unscreened) == BTreeSet::from_iter(&phrases));
    let kept = unscreened[..1000].iter().filter(is_shortlisted);
    assert!(kept.count() >= 990);
}

#[test]
fn the_rows_that_are_ruled_out_come_last_on_the_scale_of_any_ranker() {
    let scratch = scratch();
    scratch.write("pipeline.toml", SETTINGS.replace("trees = 20", "trees = 0"));
    for ranker in ["bayes", "svm"] {
        scratch.ok(&format!("run in --ranker {ranker}"));
        let printed = scratch.ok("features --format table").stdout;
        let ruled_out = ruled_out_of(&printed);
        let phrases = scratch.column("work", "phrase");
        let is_ruled_out = |phrase: &String| ruled_out.contains(phrase.as_str());
        let shortlisted = phrases
            .iter()
            .filter(|phrase| !is_ruled_out(phrase))
            .count();
        let first = phrases.iter().position(is_ruled_out).unwrap();
        assert!(
            first > shortlisted * 9 / 10,
            "{ranker}: {first} of {shortlisted}"
        );
    }
}

#[test]
fn shares_leave_parts_that_a_later_run_takes_up_and_the_list_is_that_of_one_file_and_one_thread() {
    let scratch = scratch();
    let plan = scratch.ok("plan in --shares 2").stdout;
    // The second share of each step is lost, as if its job had been killed.
    let mut ids = plan.lines().filter(|id| !id.ends_with("2-of-2"));
    for id in ids.by_ref().take_while(|&id| id != "discretize") {
        scratch.ok(&format!("task {id}"));
    }
    let mut before = written(&scratch, "features");
    let count = |step: &str| {
        before
            .keys()
            .filter(|path| path.to_string_lossy().contains(step))
            .count()
    };
    assert!(count("-slice-") > 1 && count("-rows-") > 3, "{before:?}");
    before.retain(|path, _| path.to_string_lossy().contains("-rows-"));
    for id in ["discretize"].into_iter().chain(ids) {
        scratch.ok(&format!("task {id}"));
    }
    let after = written(&scratch, "features");
    assert!(
        before
            .iter()
            .all(|(path, time)| after.get(path) == Some(time))
    );
    assert_eq!(
        ["rank", "link"].map(|stage| written(&scratch, stage).len()),
        [1, 1]
    );

    scratch.ok("run one.txt --work single --threads 1 --memory 64M");
    assert!(scratch.list("work") == scratch.list("single"));

    // The search and the longer phrases read only the row groups that have their words.
    let phrases = scratch.column("work", "phrase");
    let pair = phrases
        .iter()
        .find(|phrase| phrase.split(' ').count() == 2)
        .unwrap();
    for word in pair.split(' ') {
        let sheet = scratch.ok(&format!(
            "export --search {word} --top 100000 --force -o found.tsv"
        ));
        let holding = phrases
            .iter()
            .filter(|phrase| phrase.to_lowercase().contains(word));
        let found = scratch.read("found.tsv");
        let found = BTreeSet::from_iter(table(&found).into_iter().map(|row| row["phrase"]));
        let holding = BTreeSet::from_iter(holding.map(String::as_str));
        assert!(
            !holding.is_empty() && found.is_superset(&holding),
            "{}",
            sheet.stderr
        );
    }
}

#[test]
fn another_lexicon_or_a_decision_reads_no_text_for_the_evidence() {
    let scratch = Scratch::new();
    scratch.write("pipeline.toml", "trees = 10\nepochs = 1");
    scratch.ok("run sample.xml");
    let before = written(&scratch, "features");
    scratch.write(
        "terms.txt",
        scratch.column("work", "phrase")[..40].join("\n"),
    );
    let run = scratch.ok("run sample.xml --lexicon terms.txt");
    assert!(run.stages_run().contains(&"features"));
    let after = written(&scratch, "features");
    let kept = before
        .iter()
        .filter(|(path, time)| after.get(*path) == Some(time));
    let kinds =
        BTreeSet::from_iter(kept.map(|(path, _)| std::fs::read(path).unwrap()[12..20].to_vec()));
    assert_eq!(kinds, BTreeSet::from([b"contexts".to_vec()]));
    assert_eq!(after.len(), before.len());

    scratch.ok("run sample.xml --lexicon terms.txt --work fresh");
    assert_eq!(scratch.list("work"), scratch.list("fresh"));

    let phrase = &scratch.column("work", "phrase")[0];
    scratch.write("sheet.tsv", format!("phrase\tdecision\n{phrase}\taccept\n"));
    scratch.ok("import sheet.tsv");
    let run = scratch.ok("run sample.xml --lexicon terms.txt");
    assert_eq!(run.stages_run(), ["rank", "link", "export"]);
}

#[test]
fn a_phrase_that_is_frequent_only_in_copies_of_one_text_keeps_its_spelling() {
    let scratch = Scratch::new();
    scratch.write("pipeline.toml", "trees = 0\nepochs = 0");
    // The copies share a priority, so each sample has either all of them or none.
    let texts = ('a'..='h').map(|letter| format!("We saw Kelp{letter} tumours.\n").repeat(1000));
    scratch.write("copies.txt", String::from_iter(texts));
    scratch.ok("run sample.xml copies.txt");
    let phrases = scratch.column("work", "phrase");
    for letter in 'a'..='h' {
        let phrase = format!("Kelp{letter} tumours");
        assert!(phrases.contains(&phrase), "{phrase}");
    }
}
