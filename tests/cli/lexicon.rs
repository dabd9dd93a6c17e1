//! Known terms.

use serde_json::json;

use crate::support::{Desk, gzip};

const TERMS: &str = "heart failure\ncystic fibrosis\nsleep apnea\nseptic shock\notitis media\nfolic acid\n\
    nitric oxide\nflow cytometry\nblood pressure\nbone marrow\noptic nerve\n";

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
