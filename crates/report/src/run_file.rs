//! `run.json`: what a run read and did, for programs. The page shows a part of the same.

use std::collections::BTreeMap;
use std::path::Path;

use medphrase_results::summaries::{ExportSummary, add_figures_of_select};
use medphrase_store::Fingerprint;
use medphrase_work::{InputFile, Settings, Snapshot, Stage, Usage};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub(crate) struct RunFile<'a> {
    pub version: &'static str,
    #[serde(serialize_with = "to_the_second")]
    pub finished: jiff::Timestamp,
    inputs: Vec<FileRead<'a>>,
    lexicons: Vec<FileRead<'a>>,
    exclusions: Vec<FileRead<'a>>,
    skipped: Vec<FileSkipped<'a>>,
    pub settings: &'a Settings,
    pub stages: Vec<StageRun>,
    list: Checksum,
    queues: BTreeMap<&'static str, Checksum>,
}

#[derive(Serialize)]
struct FileRead<'a> {
    path: &'a Path,
    bytes: u64,
    xxh3: Fingerprint,
    md5: Option<&'a str>,
}

#[derive(Serialize)]
struct FileSkipped<'a> {
    path: &'a Path,
    reason: &'a str,
}

#[derive(Serialize)]
pub(crate) struct StageRun {
    pub stage: Stage,
    pub reused: bool,
    pub seconds: f64,
    peak_memory: Option<u64>,
    counts: Value,
}

#[derive(Serialize)]
struct Checksum {
    xxh3: Fingerprint,
}

fn to_the_second<S: serde::Serializer>(
    time: &jiff::Timestamp,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.0}"))
}

fn files_read(files: &[InputFile]) -> Vec<FileRead<'_>> {
    let files = files.iter().map(|file| FileRead {
        path: &file.path,
        bytes: file.stamp.bytes,
        xxh3: file.checksum,
        md5: file.md5.as_deref(),
    });
    files.collect()
}

impl<'a> RunFile<'a> {
    /// `export` is still running, so it is not yet in the snapshot.
    pub fn new(
        snapshot: &'a Snapshot,
        export: &ExportSummary,
        usage: Usage,
        list: Fingerprint,
        queues: &[(&'static str, Fingerprint)],
    ) -> Self {
        let mut stages = Vec::new();
        for (&stage, record) in &snapshot.stages {
            let mut counts = record.product.figures.clone();
            if let (Stage::Tag, Some(select)) = (stage, snapshot.stages.get(&Stage::Select)) {
                add_figures_of_select(&mut counts, &select.product.figures);
            }
            stages.push(StageRun {
                stage,
                reused: record.reused,
                seconds: record.seconds,
                peak_memory: record.peak_memory,
                counts,
            });
        }
        stages.push(StageRun {
            stage: Stage::Export,
            reused: false,
            seconds: usage.seconds,
            peak_memory: usage.peak_memory,
            counts: json!(export),
        });
        let skipped = snapshot.skipped.iter().map(|skipped| FileSkipped {
            path: &skipped.file.path,
            reason: &skipped.reason,
        });
        Self {
            version: env!("CARGO_PKG_VERSION"),
            finished: jiff::Timestamp::now(),
            inputs: files_read(&snapshot.inputs),
            lexicons: files_read(&snapshot.lexicons),
            exclusions: files_read(&snapshot.exclusions),
            skipped: skipped.collect(),
            settings: &snapshot.settings,
            stages,
            list: Checksum { xxh3: list },
            queues: queues
                .iter()
                .map(|&(name, xxh3)| (name, Checksum { xxh3 }))
                .collect(),
        }
    }
}
