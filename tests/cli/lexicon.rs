//! Known terms.

use serde_json::json;

use crate::support::{Desk, gzip};

const TERMS: &str = "heart failure\ncystic fibrosis\nsleep apnea\nseptic shock\notitis media\nfolic acid\n\
    nitric oxide\nflow cytometry\nblood pressure\nbone marrow\noptic nerve\n";

#[test]
fn a_table_is_refused_rather_than_misread() {
    let desk = Desk::new();
    desk.write("table.txt", format!("{TERMS}spinal cord\tD000001\n"));
    desk.fails("run sample.xml --lexicon table.txt", 1, &["table.txt, line 12", "tab"]);
}

#[test]
fn a_lexicon_in_the_input_folder_is_not_mined() {
    let desk = Desk::new();
    desk.write("in/sample.xml", crate::support::SAMPLE);
    desk.write("in/terms.txt", format!("{TERMS}\u{feff}Spinal Cord.\n"));
    desk.ok("run in --lexicon in/terms.txt --profile paper");
    assert_eq!([desk.figure("work", "ingest", "records"), desk.figure("work", "tag", "known")], [240, 12]);
}

#[test]
fn files_of_terms_replace_the_headings() {
    let desk = Desk::new();
    desk.write("a.txt", TERMS);
    desk.write("b.gz", gzip("\u{feff}\"Cord, Spinal\"\r\n\r\nNA\r\nlack of air\r\n  HEART   failure\r\n"));
    let log =
        desk.ok("run sample.xml --lexicon a.txt --lexicon b.gz --profile paper --candidates all").stderr;
    let figures =
        ["read", "single_words", "inadmissible", "phrases"].map(|name| desk.figure("work", "lexicon", name));
    assert_eq!(json!(figures), json!([15, 1, 1, 12]));
    assert!(log.contains("15 terms read") && log.contains("12 are known terms found"), "{log}");

    let phrases = desk.column("work", "phrase");
    assert!(!phrases.contains(&"spinal cord".into()) && !phrases.contains(&"heart failure".into()));
    assert!(phrases.contains(&"multiple sclerosis".into()), "a heading is not known once a lexicon is given");
}
