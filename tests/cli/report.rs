//! `report.html` says what was done, whether to trust it, and when to stop reviewing.

use crate::support::{SAMPLE, Scratch, sample_records, set};

/// The text of one section of the report, with a space in place of each run of tags.
fn section(scratch: &Scratch, id: &str) -> String {
    let report = scratch.read("work/out/report.html");
    let (_, from) = report.split_once(&format!("id=\"{id}\"")).unwrap();
    let (inside, _) = from.split_once("</section>").unwrap();
    let texts = inside.split(['>', '<']).skip(1).step_by(2);
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part} is not in: {text}");
    }
}

#[test]
fn the_report_names_what_was_read_and_folds_many_files() {
    let scratch = Scratch::new();
    let records = sample_records();
    for (number, part) in records.chunks(records.len().div_ceil(7)).enumerate() {
        scratch.write(&format!("parts/part{number}.xml"), set(&part.concat()));
    }
    scratch.write("bad.xml", "<PubmedArticleSet><PubmedArticle>");
    let headings = SAMPLE
        .split("</DescriptorName>")
        .filter_map(|piece| piece.rsplit('>').next());
    scratch.write("terms.txt", Vec::from_iter(headings).join("\n"));
    scratch.write("unwanted.txt", "kelp itch\n");
    scratch.ok("run parts bad.xml --skip-bad-files --lexicon terms.txt --exclude unwanted.txt --min-count 4 --seed 77");
    assert_holds(
        &section(&scratch, "files"),
        &[
            "7 files (",
            "parts , from part0.xml to part6.xml",
            "part3.xml",
            "terms.txt",
            "unwanted.txt 10 B",
            "Skipped:",
            "bad.xml",
        ],
    );
    assert_holds(
        &section(&scratch, "settings"),
        &[
            "Profile default",
            "Fewest occurrences 4",
            "Seed 77",
            "skip_bad_files true",
        ],
    );
    assert_holds(
        &section(&scratch, "verdict"),
        &["1 input file could not be read"],
    );
}

#[test]
fn a_small_run_on_prose_is_to_be_used_with_care() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml");
    assert_holds(
        &section(&scratch, "verdict"),
        &[
            "Use this run with care",
            "The corpus is small",
            "No lexicon was given",
            "built-in model",
        ],
    );
    assert!(!section(&scratch, "verdict").contains("do not behave like terms"));
    assert_holds(
        &section(&scratch, "stopping"),
        &["No row of this list has been judged"],
    );
}

/// The words of the sample's abstracts.
fn sample_words(scratch: &Scratch) -> Vec<String> {
    scratch.ok("run sample.xml --until ingest --work read");
    let documents = scratch.documents("read");
    let texts = documents
        .iter()
        .map(|record| record["abstract"].as_str().unwrap());
    texts
        .flat_map(str::split_whitespace)
        .map(String::from)
        .collect()
}

#[test]
fn a_run_on_shuffled_words_is_not_to_be_trusted() {
    let scratch = Scratch::new();
    let mut words = [&sample_words(&scratch)[..]; 3].concat();
    fastrand::Rng::with_seed(1).shuffle(&mut words);
    let lines = words.chunks(100).map(|words| words.join(" ") + "\n");
    scratch.write("junk.txt", String::from_iter(lines));
    let terms = words
        .chunks(2)
        .take(2000)
        .map(|pair| format!("{}\n", pair.join(" ")));
    scratch.write("terms.txt", String::from_iter(terms));
    scratch.ok("run junk.txt --lexicon terms.txt");
    let verdict = section(&scratch, "verdict");
    assert_holds(
        &verdict,
        &[
            "Do not trust this run",
            "does not read like prose",
            "no years",
        ],
    );
    assert!(!verdict.contains("Good"), "{verdict}");
}

#[test]
fn a_lexicon_of_random_phrases_is_named_as_such() {
    let scratch = Scratch::new();
    let words = sample_words(&scratch);
    let mut random = fastrand::Rng::with_seed(2);
    let phrase =
        |_| words[random.usize(..words.len() - 3)..][..random.usize(2..=3)].join(" ") + "\n";
    scratch.write("terms.txt", String::from_iter((0..1000).map(phrase)));
    scratch.ok("run sample.xml --lexicon terms.txt");
    assert_holds(
        &section(&scratch, "verdict"),
        &["The known phrases do not behave like terms"],
    );
}

#[test]
fn a_run_on_three_lines_is_not_to_be_trusted() {
    let scratch = Scratch::new();
    let line = "Kelp itch, dune cough, reef rash, pier knee, salt lung, tide foot, gull eye, mast back, net hand, oar wrist and fog ear were seen.\n";
    scratch.write("three.txt", line.repeat(3));
    scratch.write("terms.txt", line.replace(", ", "\n").replace(" and ", "\n"));
    scratch.ok("run three.txt --lexicon terms.txt");
    assert_holds(
        &section(&scratch, "verdict"),
        &[
            "Do not trust this run",
            "The corpus is tiny",
            "in 3 records",
            "uses only 10 of the 11",
        ],
    );
}

#[test]
fn judged_rows_keep_a_depth_after_the_run_that_unlists_them() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml");
    let phrases = scratch.column("work", "phrase");
    let row = |(place, phrase): (usize, &String)| {
        format!(
            "{phrase}\t{}\n",
            if place < 60 { "accept" } else { "out of scope" }
        )
    };
    let rows = String::from_iter(phrases[..100].iter().enumerate().map(row));
    scratch.write("sheet.tsv", format!("phrase\tdecision\n{rows}"));
    scratch.ok("import sheet.tsv");
    scratch.ok("run sample.xml");

    // A judged row's depth follows from its margin and those of all the other rows, listed or judged.
    let margin = |phrase: &String| {
        let mut explain = scratch.command("explain --json --");
        let answer = explain.arg(phrase).output().unwrap().stdout;
        serde_json::from_slice::<serde_json::Value>(&answer).unwrap()["margin"]
            .as_f64()
            .unwrap()
    };
    let lowest = phrases[..100].iter().map(margin).fold(f64::MAX, f64::min);
    let listed = scratch.column("work", "margin");
    let above = listed
        .iter()
        .filter(|margin| margin.parse::<f64>().unwrap() > lowest);
    let deepest = 100 + above.count();
    let stopping = section(&scratch, "stopping");
    assert_holds(
        &stopping,
        &[
            "the 100 rows judged",
            "If the next",
            &format!(" to {deepest} "),
        ],
    );
    let (_, table) = stopping.split_once("Depth Judged Accepted ").unwrap();
    let cells = Vec::from_iter(table.split(' '));
    let accepted = cells.chunks(5).map(|row| row[4].parse::<u32>().unwrap());
    assert_eq!(accepted.sum::<u32>(), 60);
}
