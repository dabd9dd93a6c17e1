//! Removes the files that nothing refers to.

use std::collections::HashSet;
use std::fs;
use std::time::SystemTime;

use medphrase_store::{IoContext, TEMPORARY_PREFIX, remove_abandoned_beside};

use super::names::{LOCK, leading_fingerprint, segment_name};
use super::work_folder::WorkFolder;
use crate::error::Result;
use crate::manifest::Manifest;
use crate::stage::Stage;

/// A mistyped path must not cost a night, so a segment outlives its input by a week.
const GRACE_SECONDS: u64 = 7 * 24 * 3600;

/// The names of the files that the remembered runs made.
fn needed(manifest: &Manifest) -> HashSet<&str> {
    let records = manifest.snapshots().flat_map(|run| run.stages.values());
    records
        .flat_map(|record| &record.product.files)
        .map(String::as_str)
        .collect()
}

/// Removes what a killed run was writing.
pub(crate) fn remove_unfinished(work: &WorkFolder) -> Result<()> {
    let stage_folders = Stage::ALL.map(|stage| work.path(stage.name()));
    for folder in stage_folders.into_iter().chain([work.root().to_owned()]) {
        // An export may be writing here, and this leaves its file alone.
        remove_abandoned_beside(&folder.join(LOCK));
        for entry in fs::read_dir(&folder).trying_to("read", &folder)?.flatten() {
            let path = entry.path();
            let is_temporary = entry
                .file_name()
                .to_string_lossy()
                .starts_with(TEMPORARY_PREFIX);
            if is_temporary && path.is_dir() {
                fs::remove_dir_all(&path).trying_to("remove", &path)?;
            }
        }
    }
    Ok(())
}

/// Notes since when each segment has not been needed, and forgets those whose grace is over.
fn retire_segments(work: &WorkFolder, manifest: &mut Manifest) -> Result<()> {
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_secs());
    let segments = work.files_of(Stage::Ingest)?;
    let needed = needed(manifest);
    let unneeded = segments
        .iter()
        .filter(|name| !needed.contains(name.as_str()));
    manifest.retired = unneeded
        .filter_map(|name| leading_fingerprint(name))
        .map(|id| (id, *manifest.retired.get(&id).unwrap_or(&now)))
        .filter(|&(_, since)| now < since + GRACE_SECONDS)
        .collect();
    Ok(())
}

/// Commits the manifest of a run that succeeded, and then removes what it does not need.
///
/// The stages after `until` are left alone, since a later run may take up what a killed one left of them.
pub fn commit_and_sweep(work: &WorkFolder, manifest: &mut Manifest, until: Stage) -> Result<()> {
    retire_segments(work, manifest)?;
    work.commit(manifest)?;

    let needed = needed(manifest);
    let is_kept_segment =
        |id| manifest.retired.contains_key(&id) || needed.contains(segment_name(id).as_str());
    for stage in Stage::ALL.into_iter().filter(|&stage| stage <= until) {
        // Tags are named after their segment and stay as long as it does: they may have taken days.
        let stays = |id| matches!(stage, Stage::Ingest | Stage::Tag) && is_kept_segment(id);
        for name in work.files_of(stage)? {
            if !needed.contains(name.as_str())
                && leading_fingerprint(&name).is_some_and(|id| !stays(id))
            {
                work.remove(&name)?;
            }
        }
    }
    Ok(())
}
