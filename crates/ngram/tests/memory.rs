//! What compaction and a spill allocate under a budget far below their data. There is one test, since the count of
//! allocated bytes is that of the whole process.

use std::fmt::Write;

use medphrase_ingest::{Corpus, Segment, ingest};
use medphrase_ngram::{Merged, SortedRun, compact, plan};
use medphrase_store::{Budget, Fingerprint, Spill};
use medphrase_text::{StopWords, WordRule};
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const BUDGET: usize = 1 << 20;

fn allocated_by(job: impl FnOnce()) -> usize {
    let before = ALLOCATOR.current_usage();
    ALLOCATOR.reset_peak_usage();
    job();
    ALLOCATOR.peak_usage() - before
}

/// The occurrences of all words, and of all n-grams.
fn totals(sorted_runs: &[SortedRun], budget: Budget) -> [i64; 2] {
    let mut totals = [0; 2];
    let merged = Merged::new(sorted_runs, budget, |_, tally| {
        totals[0] += tally.occurrences;
        Ok(())
    });
    let outcome = merged.unwrap().for_each_ngram(0..u32::MAX, |_, tally| {
        totals[1] += tally.occurrences;
        Ok(())
    });
    outcome.map(|()| totals).unwrap()
}

fn compaction_keeps_to(budget: Budget) {
    // Every n-gram begins with one common word or one of many rare ones, so both the pieces and the vocabulary are large.
    let mut text = String::new();
    for line in 0..150_000 {
        writeln!(text, "cell a{line} b{line} c{line}").unwrap();
    }
    let path = |name: &str| budget.folder.join(name);
    std::fs::write(path("text.txt"), text).unwrap();
    ingest(
        &path("text.txt"),
        &path("segment"),
        Fingerprint::of([1]),
        0,
        &|_| {},
    )
    .unwrap();
    let corpus = Corpus::new(vec![Segment::open(&path("segment")).unwrap()]).unwrap();
    let rule = WordRule::paper(StopWords::built_in());
    let mut sorted_runs = Vec::new();
    for (number, task) in plan(&corpus, &[], &[], 8 << 20).iter().enumerate() {
        task.count(&rule, 4, &path(&number.to_string()), &|_| {})
            .unwrap();
        sorted_runs.push(SortedRun::open(&path(&number.to_string())).unwrap());
    }

    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let merge = || compact(&sorted_runs, budget, &path("sum"), &|_| {}).unwrap();
    let allocated = allocated_by(|| threads.install(merge));
    let sum = [SortedRun::open(&path("sum")).unwrap()];
    assert!(sum[0].bytes() > 5 * BUDGET as u64);
    assert!(allocated < 3 * BUDGET / 2, "{allocated}");
    assert_eq!(totals(&sum, budget), [4 * 150_000, 6 * 150_000]);
}

fn a_spill_keeps_to(budget: Budget) {
    const BUCKETS: usize = 2000;
    const RECORDS: u64 = 3_000_000;
    let spill = Spill::new(BUCKETS, budget.divided_by(2)).unwrap();
    let allocated = allocated_by(|| {
        let mut writer = spill.writer();
        for record in 0..RECORDS {
            writer
                .push(record as usize % BUCKETS, &record.to_ne_bytes())
                .unwrap();
        }
        writer.finish().unwrap();
    });
    assert!(allocated < 3 * BUDGET / 2, "{allocated}");
    let mut records = spill.take::<u64>(7).unwrap();
    records.sort_unstable();
    assert!(records.into_iter().eq((7..RECORDS).step_by(BUCKETS)));
}

#[test]
fn compaction_and_spills_keep_to_their_budget() {
    let folder = tempfile::tempdir().unwrap();
    let budget = Budget {
        bytes: BUDGET,
        folder: folder.path(),
    };
    compaction_keeps_to(budget);
    a_spill_keeps_to(budget);
}
