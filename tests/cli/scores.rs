//! `score`, the table of evidence, and the library's own ways to start and to stop a run.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use medphrase::{ErrorKind, Observer, Stage, Unit};

use crate::placements::{RUN, import, mined};
use crate::support::{Scratch, table};

#[test]
fn each_phrase_has_its_score_or_says_why_not_in_the_order_given() {
    let scratch = mined();
    // The second run counts its new file in a sorted run of its own, which is added to the first.
    scratch.write(
        "rare.txt",
        "A copper whistle. Copper whistles.\nThe velvet whistle was out.\n",
    );
    scratch.write("other.txt", "velvet torch\n");
    scratch.ok(&RUN.replace("more.txt", "more.txt rare.txt --exclude other.txt"));
    import(&scratch, "amber kite\tmalformed");
    let expected = [
        ["Zebra Lantern", "candidate", "3", "3"],
        ["teal pebbles", "known", "3", "3"],
        ["harbour light", "known", "0", "0"],
        ["amber kite", "judged", "3", "3"],
        ["copper whistle", "too rare", "2", "1"],
        ["velvet whistle", "too rare", "1", "1"],
        ["whistle copper", "absent", "0", "0"],
        ["quokka", "absent", "0", "0"],
        ["kite was seen", "cut by a word rule", "", ""],
        ["velvet torch", "excluded", "3", "3"],
        ["Zebra Lantern", "candidate", "3", "3"],
    ];
    scratch.write(
        "mine.csv",
        format!(
            "term;note\r\n{}",
            String::from_iter(expected.map(|row| format!("{};x\r\n", row[0])))
        ),
    );
    let printed = scratch.ok("score mine.csv").stdout;
    let rows = table(&printed);
    let found = rows
        .iter()
        .map(|row| ["phrase", "status", "occurrences", "documents"].map(|column| row[column]));
    assert_eq!(Vec::from_iter(found), expected);
    let list = scratch.list("work");
    let listed = &table(&list)[rows[0]["rank"].parse::<usize>().unwrap() - 1];
    assert_eq!(
        [listed["phrase"], listed["score"]],
        ["zebra lanterns", rows[0]["score"]]
    );
}

#[test]
fn the_table_of_evidence_has_what_explain_shows_under_documented_names() {
    let scratch = Scratch::new();
    let manual = include_str!("../../docs/columns.md");
    for flags in ["--profile paper", "--link-rows 0"] {
        scratch.ok(&format!("run sample.xml {flags}"));
        let printed = scratch.ok("features --format table").stdout;
        let header = Vec::from_iter(printed.lines().next().unwrap().split('\t'));
        assert_eq!(header[..3], ["phrase", "label", "fold"]);
        assert_eq!(HashSet::<_>::from_iter(&header).len(), header.len());
        let rows = table(&printed);
        assert_eq!(rows.len(), scratch.figure("work", "select", "candidates"));
        assert_eq!(
            rows.iter().filter(|row| row["label"] == "1").count(),
            scratch.figure("work", "select", "known")
        );

        let best = &scratch.column("work", "phrase")[0];
        let row = rows.iter().find(|row| row["phrase"] == best).unwrap();
        let explained = scratch.json(&format!("explain '{best}' --json"));
        assert_eq!(row["fold"], explained["fold"].to_string());
        for feature in explained["features"].as_array().unwrap() {
            let name = feature["name"].as_str().unwrap().replace(' ', "_");
            if let Some(value) = feature["value"].as_f64() {
                assert_eq!(row[&*name].parse::<f32>().unwrap(), value as f32, "{name}");
            }
        }
        for name in header[3..]
            .iter()
            .filter(|name| !name.starts_with("inner_") && !name.contains("_vector_"))
        {
            assert!(manual.contains(&format!("| `{name}` |")), "{name}");
        }
    }
    let best = scratch.ok("features --format table --top 200").stdout;
    let unlabelled = table(&best).into_iter().filter(|row| row["label"] == "0");
    let unlabelled = HashSet::<_>::from_iter(unlabelled.map(|row| row["phrase"].to_owned()));
    assert_eq!(table(&best).len(), 200);
    assert_eq!(
        unlabelled,
        scratch
            .column("work", "phrase")
            .into_iter()
            .take(unlabelled.len())
            .collect()
    );
    scratch.fails("features --top 5", 2, &["--format table"]);
}

/// Sets a flag when a stage begins.
struct StopAt(&'static str, AtomicBool);

impl Observer for StopAt {
    fn started(&self, name: &'static str, _: u64, _: Unit) {
        self.1.fetch_or(name == self.0, Relaxed);
    }
    fn advanced(&self, _: u64) {}
    fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}

#[test]
fn a_run_that_is_stopped_in_any_stage_goes_on_to_the_commands_bytes() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml --min-count 4");
    let run = || {
        medphrase::run([scratch.path("sample.xml")])
            .work(scratch.path("library"))
            .set("min_count", 4)
    };
    for stage in [
        "ingest", "count", "index", "tag", "features", "rank", "link", "export",
    ] {
        let stop = StopAt(stage, AtomicBool::default());
        let stopped = medphrase::run([scratch.path("sample.xml")])
            .work(scratch.path("library"))
            .set("min_count", 4);
        assert_eq!(
            stopped
                .observer(&stop)
                .stop_when(&stop.1)
                .start()
                .unwrap_err()
                .kind(),
            ErrorKind::Stopped,
            "{stage}"
        );
    }
    let project = run().start().unwrap();
    assert_eq!(scratch.list("library"), scratch.list("work"));
    let phrases = project
        .candidates(None)
        .unwrap()
        .into_iter()
        .map(|row| row.phrase);
    assert_eq!(Vec::from_iter(phrases), scratch.column("work", "phrase"));
    assert_eq!(
        run().set("threads", "many").start().unwrap_err().kind(),
        ErrorKind::Settings
    );
}
