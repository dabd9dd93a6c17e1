//! What a run tells its caller when the list is written.

use std::path::PathBuf;

use medphrase_results::Products;
use medphrase_results::summaries::LinkSummary;
use medphrase_work::names::{OUT, REPORT};
use medphrase_work::{Snapshot, Stage, WorkFolder};

use crate::list_file::first_lines;
use crate::queue_head::QueueHead;

const BEST_SHOWN: usize = 15;
/// Of the new concepts, the synonyms and the variants.
const QUEUED_SHOWN: [usize; 3] = [10, 5, 3];

/// The list that a run made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Where it is.
    pub list: PathBuf,
    /// Where the report on it is.
    pub report: PathBuf,
    /// Its header and first rows, as cells.
    pub head: Vec<Vec<String>>,
    /// The summaries of the stages that tell how good and how long it is.
    pub summaries: Vec<String>,
    /// The bad inputs that were left out.
    pub skipped: Vec<PathBuf>,
    /// The top of each queue, unless no rows were linked.
    pub queues: Vec<QueueHead>,
}

/// The outcome of a run that has written its list.
pub fn outcome_of(work: &WorkFolder, snapshot: &Snapshot) -> Outcome {
    let list = work.list_path();
    let last_stages = snapshot.stages.range(Stage::Rank..);
    let linked = Products { work, snapshot }.summary::<LinkSummary>().ok();
    let lengths = linked
        .filter(|linked| linked.0.rows > 0)
        .map(|linked| linked.lengths());
    let heads = |lengths| QueueHead::of_all(&work.path(OUT), lengths, QUEUED_SHOWN);
    Outcome {
        queues: lengths.map(heads).unwrap_or_default(),
        report: list.with_file_name(REPORT),
        head: first_lines(&list, BEST_SHOWN)
            .map(|line| line.split('\t').map(String::from).collect())
            .collect(),
        summaries: last_stages
            .map(|(_, record)| record.product.summary.clone())
            .collect(),
        skipped: snapshot
            .skipped
            .iter()
            .map(|skipped| skipped.file.path.clone())
            .collect(),
        list,
    }
}
