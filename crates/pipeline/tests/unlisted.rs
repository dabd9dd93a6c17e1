//! What a list says of the phrases that it lacks, and of the records that have no year.

use std::fs;
use std::path::Path;

use medphrase_pipeline::{List, Observer, Options, Request, Stage, Unit, run};

struct Silent;

impl Observer for Silent {
    fn started(&self, _: &'static str, _: u64, _: Unit) {}
    fn advanced(&self, _: u64) {}
    fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}

/// The sample and eight lines without a year, with the sample's headings and two concepts as the known terms.
fn list_in(folder: &Path) -> (List, u64) {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sample/records.xml");
    let records = fs::read_to_string(&sample).unwrap();
    let headings = records
        .split("</DescriptorName>")
        .filter_map(|before| before.rsplit_once('>'));
    let files = [
        (
            "more.txt",
            "It was marsh ague.\nIt was reef fever.\n".repeat(4),
        ),
        (
            "known.txt",
            String::from_iter(headings.map(|(_, name)| format!("{name}\n"))),
        ),
        (
            "known.obo",
            "[Term]\nid: X:1\nname: marsh ague\n\n[Term]\nid: X:2\nname: QX-7 tumour\n".into(),
        ),
    ];
    for (name, text) in files {
        fs::write(folder.join(name), text).unwrap();
    }
    let mut flags = Options::default();
    flags.inputs = Some(vec![sample, folder.join("more.txt")]);
    flags.lexicon = Some(vec![folder.join("known.txt"), folder.join("known.obo")]);
    let request = Request {
        folder: folder.into(),
        config: None,
        flags,
    };
    run(&request, Stage::Export, &Silent).unwrap().unwrap();
    let list = List::open(&request.settings().unwrap().work).unwrap();
    (list, records.matches("<PubmedArticle>").count() as u64)
}

#[test]
fn a_list_tells_what_it_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let (list, dated) = list_in(folder.path());
    assert_eq!(list.undated_records(), [8, dated + 8]);

    assert_eq!(list.why_unlisted("Reef fevers").unwrap(), None);
    // The corpus has only the first.
    for (text, id) in [
        ("marsh agues", "X:1"),
        ("qx-7 tumor", "X:2"),
        ("QX7 tumour", "X:2"),
    ] {
        let unlisted = list.why_unlisted(text).unwrap().unwrap();
        assert_eq!(
            (unlisted.reason.as_str(), unlisted.known),
            ("it is a known term", true)
        );
        assert_eq!(unlisted.concept.unwrap().id, id);
    }
    let rare = list.why_unlisted("reef quoll").unwrap().unwrap();
    assert!(
        rare.reason
            .starts_with("the word `quoll` occurs fewer than 3 times")
    );
    assert_eq!((rare.known, rare.concept), (false, None));
    assert_eq!(
        list.why_unlisted("?").unwrap().unwrap().reason,
        "it has no words"
    );
}
