//! `annotate`, and the library's marking of strings.

use std::collections::HashMap;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Scratch, table};

const KNOWN: &str = "id\tterm\nX:1\tlagoon fever\nX:2\tAIDS\nX:3\tMAP\nX:4\tred cell\nX:5\tdeath rate\nX:6\tred cell death\n\
X:7\tRash, Velvet\nX:8\tHand, Foot and Ear Disease\nX:9\tPI3K-Akt glow\nX:10\tLF\nX:11\tβ-cell tumor\nX:12\tcafé spot\nX:13\t𠮷 sign\n\
X:14\tamber gout, recessive 9\nX:15\tSt. Kit's wort\nX:16\tlow fever\nX:17\taid\nX:18\tsalt ague, mixed type\nX:18\tsalt ague mixed type\n";
const RUN: &str = "run sample.xml more.txt --lexicon known.tsv --lexicon bare.txt --link-rows 0";

fn mined() -> Scratch {
    let scratch = Scratch::new();
    let colours = "red blue green grey pink brown teal gold olive coral plum rust".split(' ');
    let known = String::from_iter(colours.map(|colour| format!("{colour} pebble\n")));
    scratch.write("known.tsv", KNOWN);
    scratch.write("bare.txt", &known);
    let text = "Two zebra lanterns were lit. An amber kite was seen. We saw lagoon fever on the map. \
                It was the salt, sand and wind syndrome (SSWS).\n";
    scratch.write(
        "more.txt",
        (known.replace('\n', " was found. ") + text).repeat(3),
    );
    scratch.ok(RUN);
    scratch
}

fn records(output: &str) -> Vec<Value> {
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Each mention in a line of plain text, as `text=concept`, or as `text=status` where there is no concept.
fn marked(scratch: &Scratch, text: &str, flags: &str) -> String {
    scratch.write("new.txt", text);
    let record = scratch.json(&format!("annotate new.txt {flags}"));
    let shown = |mention: &Value| {
        let what = mention["concept"]
            .as_str()
            .or(mention["status"].as_str())
            .unwrap();
        format!("{}={what}", mention["text"].as_str().unwrap())
    };
    Vec::from_iter(record["mentions"].as_array().unwrap().iter().map(shown)).join(", ")
}

#[test]
fn known_terms_are_found_in_any_spelling_and_only_where_they_are_meant() {
    let scratch = mined();
    for (text, expected) in [
        (
            "Lagoon-fevers and beta cell tumours.",
            "Lagoon-fevers=X:1, beta cell tumours=X:11",
        ),
        ("A lagoon, fever and a lagoon. Fever.", ""),
        (
            "Hearing aids in AIDS, a map of MAP.",
            "aids=X:17, AIDS=X:2, MAP=X:3",
        ),
        ("It is salt ague, mixed type.", "salt ague, mixed type=X:18"),
        ("THE AIDS EPIDEMIC", "AIDS=X:2"),
        (
            "In amber gout, recessive 9, take St. Kit's wort.",
            "amber gout, recessive 9=X:14, St. Kit's wort=X:15",
        ),
        (
            "Lagoon fever (LF) is no low fever (LF). LF is.",
            "Lagoon fever=X:1, LF=X:1, low fever=X:16, LF=X:16, LF=X:16",
        ),
        ("A velvet rash, but no rash velvet.", "velvet rash=X:7"),
        (
            "Hand, foot and ear disease has PI3K/Akt glow.",
            "Hand, foot and ear disease=X:8, PI3K/Akt glow=X:9",
        ),
        // The longest match would be `red cell death`.
        (
            "The red cell death rate rose.",
            "red cell=X:4, death rate=X:5",
        ),
        ("The red cell death was slow.", "red cell death=X:6"),
        (
            "LF came, as lagoon fever (LF) does. LFs recur.",
            "LF=X:1, lagoon fever=X:1, LF=X:1, LFs=X:1",
        ),
        ("LF is a known term here.", "LF=X:10"),
        ("At low frequency (LF), the LF is not.", ""),
    ] {
        assert_eq!(marked(&scratch, text, "--top 0"), expected, "{text}");
    }
    assert_eq!(
        marked(&scratch, "The red cell death rate.", "--top 0 --overlaps"),
        "red cell=X:4, red cell death=X:6, death rate=X:5"
    );
}

#[test]
fn decisions_count_at_once_and_a_rejected_phrase_is_never_marked() {
    let scratch = mined();
    let text = "Zebra lantern (ZL) or amber kites, or a ZL.";
    let has = |flags: &str, part: &str| marked(&scratch, text, flags).contains(part);
    assert!(has("", "Zebra lantern=candidate") && has("", "ZL=candidate") && !has("--top 0", "="));
    scratch.write(
        "back.csv",
        "phrase,decision,synonym_of\nzebra lanterns,malformed,\namber kite,synonym,X:1\n",
    );
    scratch.ok("import back.csv");
    for _ in 0..2 {
        assert!(
            !has("", "Zebra lantern=") && !has("--overlaps", "Zebra lantern=") && !has("", "ZL=")
        );
        assert_eq!(marked(&scratch, text, "--top 0"), "amber kites=X:1");
        scratch.ok(RUN);
    }
    std::fs::remove_file(scratch.path("work-decisions.tsv")).unwrap();
    scratch.fails("annotate new.txt", 1, &["work-decisions.tsv is gone"]);
}

#[test]
fn with_overlaps_each_row_is_marked_as_often_as_it_was_counted() {
    let scratch = mined();
    for flags in ["", "--profile paper --candidates all"] {
        scratch.ok(&format!("{RUN} {flags}"));
        let mut counts = HashMap::<String, u64>::new();
        for record in records(
            &scratch
                .ok("annotate sample.xml more.txt --overlaps --top 1000000")
                .stdout,
        ) {
            for mention in record["mentions"].as_array().unwrap() {
                *counts
                    .entry(mention["phrase"].as_str().unwrap().into())
                    .or_default() += 1;
            }
        }
        let list = scratch.list("work");
        for row in table(&list) {
            assert_eq!(
                counts.get(row["phrase"]),
                Some(&row["occurrences"].parse().unwrap()),
                "{}",
                row["phrase"]
            );
        }
        assert_eq!([counts["lagoon fever"], counts["teal pebble"]], [3, 3]);
    }
}

#[test]
fn a_row_of_the_list_is_not_taken_for_a_known_code_with_one_more_s() {
    let scratch = mined();
    scratch.write("known.tsv", format!("{KNOWN}X:19\tQEK-717S\n"));
    scratch.write("codes.txt", "It was in QEK-717.\n".repeat(5));
    scratch.ok(&format!("{RUN} codes.txt"));
    assert_eq!(
        marked(&scratch, "In QEK-717 and in QEK-717S.", "--top 1000000"),
        "QEK-717=candidate, QEK-717S=X:19"
    );
}

#[test]
fn offsets_give_back_the_text_whatever_it_holds() {
    const PIECES: [&str; 22] = [
        "lagoon fever",
        "cafe\u{301} spots",
        "café spot",
        "𠮷 sign",
        "β-cell\u{a0}tumour",
        "lagoon\u{2028}fever",
        "la\u{ad}goon fever",
        "<i>",
        "</sub>",
        "&amp;",
        "😀",
        "𝛼",
        "\u{301}",
        "\u{ffff}",
        "\u{200b}",
        "\t",
        "\u{1f}",
        "\"",
        "\\",
        "(LF)",
        ".",
        "|a|",
    ];
    let scratch = mined();
    let mut chance = fastrand::Rng::with_seed(1);
    let mut piece = |_| {
        [
            PIECES[chance.usize(..PIECES.len())],
            [" ", " ", "", "  "][chance.usize(..4)],
        ]
        .concat()
    };
    let texts = Vec::from_iter(
        (0..400).map(|_| "A ".to_owned() + &String::from_iter((0..12).map(&mut piece))),
    );
    scratch.write("new.txt", texts.join("\n"));
    let as_json = texts.iter().map(|text| {
        serde_json::json!({"title": text, "abstract": format!("{text}\n{text}")}).to_string()
    });
    scratch.write("new.jsonl", Vec::from_iter(as_json).join("\n"));

    let plain = records(&scratch.ok("annotate new.txt").stdout);
    let structured = records(&scratch.ok("annotate new.jsonl --overlaps").stdout);
    let mut seen = 0;
    for record in plain.iter().chain(&structured) {
        for mention in record["mentions"].as_array().unwrap() {
            let field = record[mention["field"].as_str().unwrap()].as_str().unwrap();
            let [start, end] =
                ["start", "end"].map(|name| mention[name].as_u64().unwrap() as usize);
            assert_eq!(
                String::from_iter(field.chars().take(end).skip(start)),
                mention["text"],
                "{field:?}"
            );
            seen += 1;
        }
    }
    assert!(seen > 2000, "{seen}");
    let project = medphrase::open(scratch.path("work")).unwrap();
    for ((text, mentions), record) in texts
        .iter()
        .zip(medphrase::annotate(&project, &texts).unwrap())
        .zip(&plain)
    {
        assert_eq!(
            [&record["abstract"], &record["mentions"]],
            [&Value::from(&**text), &serde_json::json!(mentions)]
        );
        assert!(
            mentions
                .iter()
                .all(|mention| text[mention.bytes.clone()] == mention.text)
        );
    }
}

#[test]
fn capitals_mark_no_acronym_in_a_lexicon_that_has_nothing_else() {
    let scratch = mined();
    scratch.write("bare.txt", scratch.read("bare.txt").to_uppercase());
    scratch.write("known.tsv", "id\tterm\nX:1\tRAT\nX:2\tHEARING AIDS\n");
    scratch.ok(RUN);
    assert_eq!(
        marked(&scratch, "Rats with hearing aids.", "--top 0"),
        "Rats=X:1, hearing aids=X:2"
    );
}

fn piped(scratch: &Scratch, arguments: &str, input: &str) -> String {
    let mut child = scratch
        .command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn standard_input_is_read_in_any_format_and_written_in_its_order() {
    let scratch = mined();
    let row = "pmid,title,abstract\n7,A β lagoon fever.,\"Red cells, (AIDS).\"\n";
    assert_eq!(
        piped(&scratch, "annotate - --top 0 --format pubtator", row),
        "7|t|A β lagoon fever.\n7|a|Red cells, (AIDS).\n7\t4\t16\tlagoon fever\tknown\tX:1\n\
         7\t18\t27\tRed cells\tknown\tX:4\n7\t30\t34\tAIDS\tknown\tX:2\n\n"
    );
    assert_eq!(
        piped(&scratch, "annotate --top 0 --format text", row),
        "A β lagoon_fever . Red_cells , ( AIDS ).\n"
    );
    assert_eq!(piped(&scratch, "annotate", ""), "");
    assert_eq!(
        piped(&scratch, "annotate --format text", "One\n\n\nTwo\n"),
        "One\n\n\nTwo\n"
    );
    for named in [
        "{\"id\": \"doc7\", \"text\": \"A text.\"}\n",
        "id,title,abstract\ndoc7,A title.,A text.\n",
    ] {
        assert_eq!(
            records(&piped(&scratch, "annotate", named))[0]["id"],
            "doc7"
        );
    }
    assert!(piped(&scratch, "score -", "lagoon fever\n").contains("lagoon fever\tknown\t"));
    assert_eq!(
        piped(&scratch, "annotate", &scratch.read("sample.xml")),
        scratch.ok("annotate sample.xml").stdout
    );
    let lines = |phrase: &str| {
        String::from_iter((0..60_000).map(|number| format!("Line {number} has {phrase}\n")))
    };
    assert!(
        piped(
            &scratch,
            "annotate --top 0 --format text",
            &lines("lagoon fever")
        ) == lines("lagoon_fever")
    );
    scratch.fails(
        "annotate sample.xml --overlaps --format text",
        2,
        &["--overlaps"],
    );

    scratch.write("cut.jsonl", "{\"title\": \"Lagoon fever\"}\n{\"title\": \n");
    let cut = scratch.try_to("annotate cut.jsonl");
    assert!(
        cut.code == Some(1)
            && cut.stderr.contains("cut.jsonl, line 2")
            && records(&cut.stdout).len() == 1
    );
}
