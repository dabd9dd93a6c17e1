//! What goes into `out/` beside the list.

use std::fs;
use std::path::Path;

use medphrase_store::{Fingerprint, IoContext, Result};
use serde_json::{Value, json};

use super::{Job, changes};
use crate::Stage;
use crate::sources::Source;
use crate::work::{LIST, OUT, StageRecord, WorkFolder};

const CHANGES: &str = "changes.tsv";
const RUN: &str = "run.json";

/// The checksum of the list as it was written. It is swapped in with the list, so no crash can part the two.
fn written_checksum(work: &WorkFolder) -> Option<Fingerprint> {
    let run: Value = serde_json::from_slice(&fs::read(work.path(OUT).join(RUN)).ok()?).ok()?;
    serde_json::from_value(run["list"]["xxh3"].clone()).ok()
}

/// Whether there is a list, and it is not the one that was written.
pub(crate) fn list_was_changed(work: &WorkFolder) -> bool {
    Fingerprint::of_file(&work.list_path()).is_ok_and(|found| Some(found) != written_checksum(work))
}

/// Completes `folder`, which holds the new list and is about to become `out/`.
pub(super) fn complete(job: &Job, folder: &Path, export: &StageRecord) -> Result<()> {
    let (work, checksum) = (job.products.work, Fingerprint::of_file(&folder.join(LIST))?);
    let write = |name: &str, text: String| {
        fs::write(folder.join(name), text).trying_to("write", &work.path(OUT).join(name))
    };
    if list_was_changed(work) {
        let name =
            format!("candidates-edited-{:.8}.tsv", Fingerprint::of_file(&work.list_path())?.to_string());
        fs::copy(work.list_path(), folder.join(&name)).trying_to("keep", &work.list_path())?;
        job.observer.warn(&format!("{LIST} was changed by hand, and is kept as {name}"));
    }
    if written_checksum(work) != Some(checksum) {
        write(CHANGES, changes::describe(&work.list_path(), &folder.join(LIST), job.rule))?;
    }
    write(RUN, format!("{:#}\n", describe_run(job, export, checksum)))
}

fn describe_run(job: &Job, export: &StageRecord, list: Fingerprint) -> Value {
    let snapshot = job.products.snapshot;
    let file = |file: &Source| json!({"path": file.path, "bytes": file.stamp.bytes, "xxh3": file.checksum, "md5": file.md5});
    let stages = snapshot.stages.iter().chain([(&Stage::Export, export)]).map(|(stage, record)| {
        let StageRecord { seconds, peak_memory, reused, product, .. } = record;
        json!({"stage": stage, "reused": reused, "seconds": seconds, "peak_memory": peak_memory, "counts": product.figures})
    });
    let skipped =
        snapshot.skipped.iter().map(|skipped| json!({"path": skipped.source.path, "reason": skipped.reason}));
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "inputs": Vec::from_iter(snapshot.inputs.iter().map(file)),
        "lexicons": Vec::from_iter(snapshot.lexicons.iter().map(file)),
        "skipped": Vec::from_iter(skipped),
        "settings": snapshot.settings,
        "stages": Vec::from_iter(stages),
        "list": {"xxh3": list},
    })
}
