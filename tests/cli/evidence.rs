//! The evidence on a phrase claims no more than its records show.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Scratch, record, set};

/// A record with an abstract, perhaps a year, and some headings.
fn paper(pmid: u64, text: &str, year: Option<u16>, headings: &[&str]) -> String {
    let date = year.map_or(String::new(), |year| {
        format!(
            "<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>"
        )
    });
    let headings =
        String::from_iter(headings.iter().map(|name| {
            format!("<MeshHeading><DescriptorName>{name}</DescriptorName></MeshHeading>")
        }));
    record(
        pmid,
        &format!(
            "{date}<ArticleTitle>A note.</ArticleTitle><Abstract><AbstractText>{text}</AbstractText></Abstract>"
        ),
        &format!("<MeshHeadingList>{headings}</MeshHeadingList>"),
    )
}

/// Runs on the sample and some more records, and returns the evidence on every row.
fn dossiers(scratch: &Scratch, records: &[String], flags: &str) -> Vec<Value> {
    scratch.write("more.xml", set(&records.concat()));
    scratch.ok(&format!("run sample.xml more.xml {flags}"));
    scratch.ok("export --top 100000 -o all.jsonl");
    let sheet = scratch.read("all.jsonl");
    Vec::from_iter(
        sheet
            .lines()
            .map(|line| serde_json::from_str(line).unwrap()),
    )
}

#[track_caller]
fn on<'a>(dossiers: &'a [Value], phrase: &str) -> &'a Value {
    let found = dossiers.iter().find(|dossier| dossier["phrase"] == phrase);
    found.unwrap_or_else(|| panic!("{phrase} is not listed"))
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn a_heading_rests_on_several_records_and_undated_ones_are_counted() {
    let both = "We saw kelp itch. We saw dune cough.";
    let records = [
        paper(9001, both, Some(2020), &["Seaweed", "Ferries"]),
        paper(9002, "We saw kelp itch.", Some(2020), &["Seaweed"]),
        paper(9003, "We saw kelp itch.", None, &["Piers"]),
        paper(9004, both, None, &[]),
        paper(9005, both, Some(2021), &[]),
    ];
    let all = dossiers(&Scratch::new(), &records, "");
    let itch = on(&all, "kelp itch");
    assert_eq!(
        itch["headings"],
        json!([{"name": "Seaweed", "share": 2.0 / 3.0, "records": 2, "of_records": 3}])
    );
    assert_eq!(
        json!([itch["records_seen"], itch["undated"], itch["years"]]),
        json!([5, 2, {"2020": 2, "2021": 1}])
    );
    assert_eq!(on(&all, "dune cough")["headings"], json!([]));
}

#[test]
fn sentences_come_from_as_many_records_as_hold_the_phrase() {
    // One record has nearly all the occurrences, and so all those that the table remembers.
    let repeated = String::from_iter(
        (0..150).map(|day| format!("We saw kelp itch on day {day}, but no dune cough. ")),
    );
    let records = [
        paper(9001, &repeated, None, &[]),
        paper(
            9002,
            "It was no kelp; itch came later. We saw kelp itch.",
            None,
            &[],
        ),
        paper(9003, "We saw Kelp-itch, but no dune cough.", None, &[]),
    ];
    for flags in ["", "--profile paper --candidates all"] {
        let scratch = Scratch::new();
        let all = dossiers(&scratch, &records, flags);
        let sentences = &on(&all, "kelp itch")["sentences"];
        assert!(
            each(sentences, "text").contains(&"We saw kelp itch."),
            "{sentences}"
        );
        assert_eq!(
            &scratch.json("explain --json kelp itch")["sentences"],
            sentences
        );
        assert_eq!(
            each(&on(&all, "dune cough")["sentences"], "id"),
            ["9001", "9003", "9001"]
        );
        for dossier in &all {
            let records = BTreeSet::from_iter(each(&dossier["sentences"], "id")).len() as u64;
            assert_eq!(
                records,
                dossier["documents"].as_u64().unwrap().min(3),
                "{dossier}"
            );
        }
        for sentence in sentences.as_array().unwrap() {
            let [start, end] =
                ["start", "end"].map(|end| sentence["span"][end].as_u64().unwrap() as usize);
            let marked = &sentence["text"].as_str().unwrap()[start..end];
            assert!(["kelp itch", "Kelp-itch"].contains(&marked), "{marked}");
        }
    }
}

#[test]
fn every_respelling_names_its_twin() {
    let twins = [
        ("quill fever", "Quillfever"),
        ("marshlung rot", "Marsh Lung Rot"),
        ("reefrash", "Reef Rash"),
        ("tide water footache", "Tidewater Foot Ache"),
        ("brine knee cap pain", "Brinekneecap Pain"),
    ];
    let text = String::from_iter(twins.map(|(phrase, _)| format!("We saw {phrase}. ")));
    let mut known = Vec::from(twins.map(|(_, term)| term));
    known.extend(["Quillfever Vaccine", "Marsh Lung", "Reef Rasp"]);
    let records = [9001, 9002, 9003].map(|pmid| paper(pmid, &text, None, &known));
    let all = dossiers(&Scratch::new(), &records, "");
    for (phrase, term) in twins {
        let dossier = on(&all, phrase);
        assert_eq!(dossier["respells"]["term"], term);
        assert!(
            each(&dossier["nearest"], "term").contains(&term),
            "{dossier}"
        );
    }
    for dossier in &all {
        assert_eq!(
            dossier["respells_known"],
            !dossier["respells"].is_null(),
            "{dossier}"
        );
    }
}

#[test]
fn reasons_hold_no_jargon_and_no_number_but_exact_counts() {
    for flags in ["", "--profile paper"] {
        let all = dossiers(
            &Scratch::new(),
            &[paper(9001, "Nothing.", None, &[])],
            flags,
        );
        let mut quoting = 0;
        for dossier in &all {
            let findings = [
                each(&dossier["raised"], "finding"),
                each(&dossier["lowered"], "finding"),
            ]
            .concat();
            assert_eq!(
                BTreeSet::from_iter(&findings).len(),
                findings.len(),
                "{findings:?}"
            );
            for finding in findings {
                quoting += usize::from(finding.contains('“'));
                let unquoted = String::from_iter(finding.split(['“', '”']).step_by(2));
                if let Some(counts) = finding.strip_prefix("it occurs ") {
                    let exact = format!(
                        "{} times, in {} record",
                        dossier["occurrences"], dossier["documents"]
                    );
                    assert!(counts.starts_with(&exact), "{finding}");
                } else if !finding.starts_with("its length") {
                    assert!(!unquoted.contains(char::is_numeric), "{finding}");
                }
                // A column that the catalogue of reasons lacks would be named, with a colon after it.
                assert!(
                    !unquoted.contains(": ") && !unquoted.contains('{'),
                    "{finding}"
                );
                assert!(!unquoted.contains("fold"), "{finding}");
            }
        }
        assert!(quoting > all.len() / 4, "{quoting} of {}", all.len());
    }
}
