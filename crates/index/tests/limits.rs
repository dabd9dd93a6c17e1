//! An index that has too many rows, and one that is opened without checking all of it.

use std::path::Path;

use medphrase_index::{Index, Summary, WantedRows, build};
use medphrase_ingest::{Corpus, Segment, ingest};
use medphrase_ngram::{SortedRun, plan};
use medphrase_store::{Budget, Error, Fingerprint, Result};
use medphrase_text::{StopWords, WordRule};

const ROWS: u32 = 30_000;

/// Indexes the pairs from `a00000 b` on, unless they are more than `most`.
fn index_pairs(folder: &Path, most: u32) -> Result<Summary> {
    let path = |name: &str| folder.join(name);
    let lines = (0..ROWS).map(|number| format!("a{number:05} b\n"));
    std::fs::write(path("text.txt"), String::from_iter(lines)).unwrap();
    ingest(
        &path("text.txt"),
        &path("segment"),
        Fingerprint::of([1]),
        0,
        &|_| {},
    )
    .unwrap();
    let corpus = Corpus::new(vec![Segment::open(&path("segment"))?])?;
    let budget = Budget {
        bytes: 1 << 30,
        folder,
    };
    let rule = WordRule::paper(StopWords::from_iter(["the"]));
    plan(&corpus, &[], &[], budget.bytes)[0].count(&rule, 2, &path("counts"), &|_| {})?;
    let wanted = WantedRows {
        most,
        ..WantedRows::ngrams(1)
    };
    build(
        &[SortedRun::open(&path("counts"))?],
        wanted,
        budget,
        &path("index"),
        &|_| {},
    )
}

#[test]
fn one_row_too_many_is_an_error_and_leaves_no_index() {
    let folder = tempfile::tempdir().unwrap();
    let error = index_pairs(folder.path(), ROWS - 1).unwrap_err();
    assert!(matches!(
        error,
        Error::TooManyRows {
            found: 30_000,
            most: 29_999
        }
    ));
    assert!(!folder.path().join("index").exists());
    assert_eq!(index_pairs(folder.path(), ROWS).unwrap().rows, ROWS);
}

#[test]
fn a_lazy_index_checks_only_the_partitions_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    index_pairs(folder.path(), ROWS).unwrap();
    let path = folder.path().join("index");
    // The ids of the words of the last row, `a29999 b`, are stored nowhere but in its partition.
    let last_row = [ROWS - 2, ROWS, ROWS - 1, ROWS]
        .map(u32::to_le_bytes)
        .concat();
    let mut bytes = std::fs::read(&path).unwrap();
    let at = memchr::memmem::find(&bytes, &last_row).unwrap();
    bytes[at] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(matches!(Index::open(&path), Err(Error::Damaged { .. })));

    let index = Index::open_lazily(&path).unwrap();
    assert_eq!(index.find_key("a00005 b"), Some(5));
    index.check().unwrap();
    assert_eq!(index.find_key("a29999 b"), None);
    assert!(matches!(index.check(), Err(Error::Damaged { .. })));
}
