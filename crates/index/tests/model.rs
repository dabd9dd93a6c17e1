//! Counts, through sorted runs, merges and updates, against a model that counts the slow and
//! obvious way.

use std::collections::BTreeMap;
use std::path::Path;

use medphrase_index::{Finder, Index, Tally, Trie, WantedRows, build};
use medphrase_ingest::{Corpus, Segment, ingest};
use medphrase_ngram::{SortedRun, compact, plan};
use medphrase_store::{Budget, Fingerprint};
use medphrase_text::{Role, StopWords, WordRule};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Counts = BTreeMap<Vec<String>, Tally>;

/// The unbroken sequences of words in a document, as keys and whether each may end a phrase.
fn sequences(rule: &WordRule, document: &str) -> Vec<Vec<(String, bool)>> {
    let words = rule.read_phrase(document);
    let sequences = words
        .chunk_by(|_, next| next.0.continues)
        .filter(|sequence| sequence[0].0.role != Role::Stop);
    sequences
        .map(|sequence| {
            sequence
                .iter()
                .map(|(word, key)| (key.clone(), word.role == Role::Content))
                .collect()
        })
        .collect()
}

fn model(rule: &WordRule, documents: &[&String], max_words: usize) -> Counts {
    let mut counts = Counts::new();
    for document in documents {
        let mut anywhere = BTreeMap::<Vec<String>, i64>::new();
        let mut phrases = Counts::new();
        for sequence in sequences(rule, document) {
            for start in 0..sequence.len() {
                for end in start + 1..=sequence.len().min(start + max_words) {
                    let gram: Vec<String> = sequence[start..end]
                        .iter()
                        .map(|word| word.0.clone())
                        .collect();
                    *anywhere.entry(gram.clone()).or_default() += 1;
                    if gram.len() > 1 && sequence[start].1 && sequence[end - 1].1 {
                        let preceded = (start > 0).into();
                        let followed = (end < sequence.len()).into();
                        *phrases.entry(gram).or_default() += Tally {
                            occurrences: 1,
                            preceded,
                            followed,
                            ..Tally::default()
                        };
                    }
                }
            }
        }
        for (gram, tally) in phrases {
            let suffixes = anywhere[&gram[1..]];
            let prefixes = anywhere[&gram[..gram.len() - 1]];
            *counts.entry(gram).or_default() += Tally {
                documents: 1,
                suffixes,
                prefixes,
                ..tally
            };
        }
    }
    counts
}

fn segment(folder: &Path, number: usize, documents: &[String]) -> Segment {
    let text = folder.join(format!("{number}.txt"));
    let stored = folder.join(format!("{number}.segment"));
    if !stored.exists() {
        std::fs::write(&text, documents.join("\n")).unwrap();
        ingest(
            &text,
            &stored,
            Fingerprint::of([number]),
            number % 2,
            &|_| {},
        )
        .unwrap();
    }
    Segment::open(&stored).unwrap()
}

fn check(
    rule: &WordRule,
    files: &[Vec<String>],
    history: &[Vec<bool>],
    max_words: usize,
    min_count: i64,
) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut stored = Vec::new();
    for (step, present) in history.iter().enumerate() {
        let segments = |wanted| {
            (0..files.len())
                .filter(move |&file| present[file] == wanted)
                .map(|file| segment(folder, file, &files[file]))
        };
        let corpus = Corpus::new(segments(true).collect()).unwrap();
        let departed = Vec::from_iter(segments(false));
        for task in plan(&corpus, &departed, &stored, 0) {
            let path = folder.join(format!("{}.run", step * 1000 + stored.len()));
            task.count(rule, max_words, &path, &|_| {}).unwrap();
            stored.push(SortedRun::open(&path).unwrap());
        }
        // Sometimes all sorted runs are merged. Sometimes the first is left out, so that the merged
        // one still holds what was subtracted from the first.
        if stored.len() > 1 && (step + max_words) % 3 < 2 {
            let merged = stored.split_off((step + max_words) % 3);
            let path = folder.join(format!("{step}.merged"));
            compact(&merged, Budget { bytes: 0, folder }, &path, &|_| {}).unwrap();
            stored.push(SortedRun::open(&path).unwrap());
        }
        assert!(plan(&corpus, &departed, &stored, 0).is_empty());
        build(
            &stored,
            WantedRows::ngrams(min_count as u64),
            Budget { bytes: 0, folder },
            &folder.join("index"),
            &|_| {},
        )
        .unwrap();
        let index = Index::open(&folder.join("index")).unwrap();

        let documents: Vec<&String> = files
            .iter()
            .zip(present)
            .filter(|file| *file.1)
            .flat_map(|file| file.0)
            .collect();
        let all = model(rule, &documents, max_words);
        let expected = all
            .iter()
            .filter(|(_, tally)| tally.occurrences >= min_count)
            .map(|(gram, tally)| (gram.join(" "), *tally));
        let found = (0..index.rows()).map(|row| (index.key(row), index.row(row).tally));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
        for id in 0..index.vocabulary() as u32 {
            let word = index.word(id);
            let counts = index.word_counts(id);
            assert_eq!(
                counts.begins,
                all.keys().filter(|gram| gram[0] == word).count() as u64
            );
            assert_eq!(
                counts.ends,
                all.keys()
                    .filter(|gram| gram[gram.len() - 1] == word)
                    .count() as u64
            );
        }
        check_finder(rule, &corpus, &index);
        ["ce", "l", "lw", "w1", "7", "é"]
            .into_iter()
            .for_each(|text| check_search(&index, text));
    }
}

fn check_search(index: &Index, text: &str) {
    let words = |test: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..index.vocabulary() as u32).filter(|&word| test(index.word(word))))
    };
    assert_eq!(
        Vec::from_iter(index.words_beginning(text)),
        words(&|word| word.starts_with(text))
    );
    let holding = index.words_containing(text);
    assert_eq!(holding, words(&|word| word.contains(text)));
    let rows = (0..index.rows()).filter(|&row| {
        index
            .row(row)
            .words
            .iter()
            .any(|word| holding.contains(word))
    });
    let found = index.scan_containing(
        &index.ranges(),
        &holding.iter().copied().collect(),
        |row, _, found| found.push(row),
    );
    assert_eq!(found, Vec::from_iter(rows));
}

/// A second scan finds each row as often as it was counted, and its statistics are finite.
fn check_finder(rule: &WordRule, corpus: &Corpus, index: &Index) {
    let mut seen = vec![0; index.rows() as usize];
    let mut words = Vec::new();
    let mut matches = Vec::new();
    let trie = Trie::new(
        index,
        medphrase_store::Budget {
            bytes: 1 << 20,
            folder: &std::env::temp_dir(),
        },
    )
    .unwrap();
    for block in corpus.blocks() {
        let text = block.segment().block(block.number).unwrap().text;
        let mut reader = rule.reader(&text.dictionary);
        let mut finder = Finder::new(index, &trie);
        for sentence in 0..text.sentence_ends.len() as u32 {
            reader.read(text.sentence(sentence), &mut words);
            finder.find(reader.keys(), &words, &mut matches);
            for found in matches.iter() {
                seen[found.row as usize] += 1;
            }
        }
    }
    for row in 0..index.rows() {
        assert_eq!(seen[row as usize], index.row(row).tally.occurrences);
        assert!(
            index
                .statistics(index.row(row))
                .iter()
                .all(|value| value.is_finite())
        );
    }
}

fn rules() -> Vec<WordRule> {
    vec![
        WordRule::paper(StopWords::built_in()),
        WordRule::folding(StopWords::function_words()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_history_of_files_gives_the_models_counts(
        files in prop::collection::vec(
            prop::collection::vec("((cell|Cell|cells|b|é|of|the|was|7)( | | | |-|, )){1,40}", 1..6),
            3,
        ),
        history in prop::collection::vec(prop::collection::vec(any::<bool>(), 3), 1..5),
        max_words in 2..=7usize,
        min_count in 1..=3i64,
    ) {
        for rule in rules().iter() {
            check(rule, &files, &history, max_words, min_count);
        }
    }
}

#[test]
fn a_word_repeated_hundreds_of_times_is_counted_exactly() {
    let files = [vec!["again cell ".repeat(200), "cell ".repeat(700)]];
    for rule in rules().iter() {
        check(rule, &files, &[vec![true]], 12, 1);
    }
}

#[test]
fn a_large_vocabulary_spans_partitions() {
    let line = |line: usize| {
        (0..60)
            .map(|word| format!("w{} ", (line * 7 + word * word) % 311))
            .collect::<String>()
    };
    let files = [
        Vec::from_iter((0..150).map(line)),
        Vec::from_iter((100..250).map(line)),
    ];
    check(
        &rules()[0],
        &files,
        &[vec![true, true], vec![false, true]],
        3,
        2,
    );
}
