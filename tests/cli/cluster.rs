//! `plan` and `task`, against a single process.

use std::process::Stdio;
use std::time::Duration;

use crate::support::{Scratch, files_under, sample_records, set};
use crate::updates::random_update;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pipeline.toml", "trees = 10\nepochs = 1\ninputs = 'in'");
    for (number, records) in sample_records().chunks(50).enumerate() {
        scratch.write(&format!("in/{number}.xml"), set(&records.concat()));
    }
    scratch
}

/// The tasks of a plan, in sets that can run side by side.
fn waves(scratch: &Scratch, flags: &str) -> Vec<Vec<String>> {
    let plan = scratch.json(&format!("plan --json --shares 3 {flags}"));
    let waves = plan["tasks"]
        .as_array()
        .unwrap()
        .chunk_by(|one, next| one["needs"] == next["needs"]);
    let mut ids: Vec<Vec<String>> = Vec::new();
    for wave in waves {
        assert_eq!(
            wave[0]["needs"],
            serde_json::json!(ids.last().cloned().unwrap_or_default())
        );
        ids.push(
            wave.iter()
                .map(|task| task["id"].as_str().unwrap().into())
                .collect(),
        );
    }
    ids
}

fn start(scratch: &Scratch, id: &str) -> std::process::Child {
    scratch
        .command(&format!("task {id} --quiet"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

fn run_together<'a>(scratch: &Scratch, ids: impl Iterator<Item = &'a String>) {
    let tasks = Vec::from_iter(ids.map(|id| start(scratch, id)));
    tasks
        .into_iter()
        .for_each(|mut task| assert!(task.wait().unwrap().success()));
}

#[test]
fn the_shares_do_all_the_parsing_counting_and_tagging() {
    let tagger = r#"awk '{ for (i = 1; i <= NF; i++) printf "%s_%s ", $i, ($i ~ /d$/ ? "VBN" : "NN"); print "" }'"#;
    for flags in ["", "--profile paper", "--tagger-command 'sh tagger.sh'"] {
        let scratch = scratch();
        scratch.write("tagger.sh", tagger);
        waves(&scratch, flags)
            .iter()
            .for_each(|wave| run_together(&scratch, wave.iter()));
        scratch.ok(&format!("run --work single {flags}"));
        assert_eq!(scratch.list("work"), scratch.list("single"), "{flags}");
        for (stage, figure) in [
            ("ingest", "files_parsed"),
            ("count", "tokens_counted"),
            ("tag", "sentences_tagged"),
        ] {
            assert_eq!(scratch.figure("work", stage, figure), 0, "{flags}");
            assert_ne!(scratch.figure("single", stage, figure), 0);
        }
        assert_eq!(waves(&scratch, flags), [["lexicon"], ["index"], ["export"]]);
    }
}

#[test]
fn killed_lost_and_doubled_tasks_change_nothing() {
    let scratch = scratch();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..4 {
        for wave in waves(&scratch, "") {
            for id in &wave {
                let mut task = start(&scratch, id);
                std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
                task.kill().and(task.wait()).unwrap();
            }
            let mut times = || if wave.len() > 1 { random.usize(..3) } else { 1 };
            run_together(&scratch, wave.iter().flat_map(|id| vec![id; times()]));
        }
        scratch.ok(&format!("run --work single{round}"));
        assert_eq!(
            scratch.list("work"),
            scratch.list(&format!("single{round}")),
            "round {round}"
        );
        scratch.write(
            &format!("in/{}.xml", random.u8(4..7)),
            random_update(&mut random),
        );
    }
    scratch.ok("verify");
}

#[test]
fn an_early_task_that_is_repeated_late_undoes_nothing() {
    let scratch = scratch();
    let ids = waves(&scratch, "").concat();
    for done in 1..=ids.len() {
        scratch.ok(&format!("task {}", ids[done - 1]));
        if ids[done - 1].starts_with("tag") {
            ids[..done]
                .iter()
                .for_each(|id| drop(scratch.ok(&format!("task {id}"))));
        }
    }
    assert_eq!(scratch.figure("work", "count", "tokens_counted"), 0);
    assert_eq!(scratch.figure("work", "tag", "sentences_tagged"), 0);
}

#[test]
fn a_plan_builds_on_the_stages_that_an_unfinished_run_or_plan_has_done() {
    let scratch = scratch();
    let features = || {
        let files = files_under(&scratch.path("work/features")).into_iter();
        Vec::from_iter(files.map(|path| path.metadata().unwrap().modified().unwrap()))
    };
    scratch.ok("run --until rank");
    let before = features();
    scratch.ok("run --until lexicon");
    assert!(scratch.ok("run --until rank").stages_run().is_empty());

    waves(&scratch, "");
    let ids = waves(&scratch, "").concat();
    assert_eq!(ids[..4], ["lexicon", "index", "rank", "link-scan-1-of-3"]);
    for id in ids {
        let task = scratch.ok(&format!("task {id}"));
        let stages = task.stages_run();
        assert!(
            stages
                .iter()
                .all(|stage| ["link", "export"].contains(stage)),
            "{id}: {stages:?}"
        );
    }
    assert!(!before.is_empty() && features() == before);
    scratch.ok("run --work single");
    assert_eq!(scratch.list("work"), scratch.list("single"));
}

#[test]
fn a_plan_that_no_longer_holds_is_refused() {
    let scratch = scratch();
    scratch.ok("plan");
    std::fs::remove_file(scratch.path("in/1.xml")).unwrap();
    scratch.fails(
        "task export",
        1,
        &["the input files changed", "medphrase plan"],
    );
    scratch.ok("plan");
    scratch.ok("task lexicon");
    scratch.write("pipeline.toml", "trees = 11\nepochs = 1\ninputs = 'in'");
    scratch.fails("task index", 1, &["trees changed from 10 to 11"]);
}

#[test]
fn a_damaged_segment_fails_no_share() {
    let scratch = scratch();
    let waves = waves(&scratch, "");
    waves[..2]
        .iter()
        .for_each(|wave| run_together(&scratch, wave.iter()));
    let segment = std::fs::read_dir(scratch.path("work/ingest"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut bytes = std::fs::read(&segment).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    std::fs::write(&segment, bytes).unwrap();
    assert!(
        scratch
            .ok("task count-1-of-1")
            .stderr
            .contains("left to a later one")
    );
    waves[2..]
        .iter()
        .for_each(|wave| run_together(&scratch, wave.iter()));
    scratch.ok("run --work single");
    assert_eq!(scratch.list("work"), scratch.list("single"));
    scratch.ok("verify");
}

#[test]
fn a_task_that_cannot_run_says_why() {
    let scratch = scratch();
    scratch.fails("task lexicon", 1, &["no run is planned", "medphrase plan"]);
    scratch.write("in/9.xml", "<PubmedArticleSet><PubmedArticle>");
    assert!(
        scratch
            .ok("plan --shares 1")
            .stdout
            .starts_with("ingest-1-of-1\nlexicon\n")
    );
    for id in [
        "count-4-of-3",
        "count-0-of-0",
        "rank-1-of-2",
        "features-words-1-of-1",
    ] {
        scratch.fails(&format!("task {id}"), 2, &["no task", id]);
    }
    scratch.fails("task count-1-of-1", 1, &["needs the task `lexicon`"]);
    scratch.fails("task ingest-1-of-1", 1, &["9.xml"]);

    waves(&scratch, "--skip-bad-files")
        .iter()
        .for_each(|wave| run_together(&scratch, wave.iter()));
    assert!(scratch.read("work/out/run.json").contains("9.xml"));
    let lock = std::fs::File::open(scratch.path("work/medphrase.lock")).unwrap();
    lock.lock_shared().unwrap();
    scratch.fails("run", 1, &["another run"]);
}

#[test]
fn a_task_takes_its_own_threads_and_does_not_pass_them_on() {
    let scratch = scratch();
    let threads_used = || {
        let run: serde_json::Value =
            serde_json::from_str(&scratch.read("work/out/run.json")).unwrap();
        run["settings"]["threads"].clone()
    };
    scratch.ok("plan --threads 5");
    scratch.fails("task ingest-1-of-1 --threads 0", 2, &["threads is 0"]);
    scratch.ok("task index --threads 3");
    scratch.ok("task export");
    assert_eq!(threads_used(), 5);
    scratch.ok("plan --threads 5 --seed 1");
    scratch.ok("task export --threads 3");
    assert_eq!(threads_used(), 3);
}
