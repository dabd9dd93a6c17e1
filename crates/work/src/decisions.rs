//! Finds the file of decisions for a run and reads it, with a warning if decisions seem to be lost.

use std::path::Path;

use medphrase_decisions::{CurrentDecisions, DecisionsFile, Verdict};
use medphrase_store::Fingerprint;
use medphrase_text::{Edition, WordRule};

use crate::error::{Error, Result};
use crate::folder::{DecisionsLink, WorkFolder, decisions_beside};
use crate::inputs::absolute;
use crate::manifest::{DecisionsDigest, Manifest, Snapshot};
use crate::observer::Observer;
use crate::settings::Settings;

/// Fills in the file that an earlier run was given, unless this one names its own.
pub(crate) fn remember_path(settings: &mut Settings) -> Result<()> {
    // What is wrong with the work folder is reported when the run opens it.
    let remembered =
        |work: WorkFolder| work.remembered_decisions(&work.manifest().unwrap_or_default());
    if let Some(named) = &settings.decisions {
        settings.decisions = Some(absolute(named)?);
    } else if let Some(path) = WorkFolder::open(&settings.work).ok().and_then(remembered) {
        // The folder may be on a disk that is not mounted, and must not be made again with an empty file.
        if path.parent().is_some_and(|folder| !folder.exists()) {
            return Err(Error::DecisionsFolderGone(path));
        }
        settings.decisions = Some(path);
    }
    Ok(())
}

/// Reads the file of decisions, having made it if it is absent, and has the work folder remember it.
pub(crate) fn load(
    work: &WorkFolder,
    snapshot: &Snapshot,
    manifest: &Manifest,
    observer: &dyn Observer,
) -> Result<CurrentDecisions> {
    let named = &snapshot.settings.decisions;
    let path = named
        .clone()
        .unwrap_or_else(|| decisions_beside(work.root()));
    if !path.exists() {
        warn_of_empty_start(&path, work, manifest, observer);
    } else if was_emptied(&path, work, manifest) {
        observer.warn(&format!(
            "{} has been emptied, so any phrases that were judged come back; restore it to keep those decisions",
            path.display()
        ));
    }
    // A work folder may be all that can be written, and nobody may ever review it.
    medphrase_decisions::create(&path)
        .or_else(|error| if named.is_some() { Err(error) } else { Ok(()) })?;
    work.link_decisions(&DecisionsLink::of(snapshot, path.exists()))?;
    let decisions = decisions_in_force(&path, &snapshot.word_rule())?;
    warn_of_merged_decisions(&decisions, snapshot.word_rule(), observer);
    Ok(decisions)
}

/// Warns of opposite decisions on spellings that an earlier word rule kept apart, and that now share a key.
fn warn_of_merged_decisions(decisions: &CurrentDecisions, rule: WordRule, observer: &dyn Observer) {
    const MOST_NAMED: usize = 10;
    let former_rule = rule.in_edition(Edition::First);
    let merged = decisions.overruled().filter(|(earlier, later)| {
        earlier.verdict != later.verdict
            && former_rule.family_of(&earlier.phrase) != former_rule.family_of(&later.phrase)
    });
    let merged = Vec::from_iter(merged);
    for (earlier, later) in merged.iter().take(MOST_NAMED) {
        observer.warn(&format!(
            "`{}` ({}) and `{}` ({}) are now one phrase, so the later decision holds: {}; \
             remove the other from the file of decisions to settle it",
            earlier.phrase, earlier.verdict, later.phrase, later.verdict, later.verdict
        ));
    }
    if merged.len() > MOST_NAMED {
        observer.warn(&format!(
            "the same holds for {} more",
            merged.len() - MOST_NAMED
        ));
    }
}

/// The decisions in a file, each under the key that its phrase shares with its variants.
pub fn decisions_in_force(path: &Path, rule: &WordRule) -> Result<CurrentDecisions> {
    let lines = DecisionsFile::at(path).catch_up()?;
    Ok(CurrentDecisions::of_file(lines, |phrase| {
        rule.family_of(phrase)
    }))
}

/// Whether the file that the latest run had now lacks its header, or every decision that the run saw.
fn was_emptied(path: &Path, work: &WorkFolder, manifest: &Manifest) -> bool {
    let had_file = work
        .decisions_link(manifest)
        .is_some_and(|link| link.existed);
    let had_decisions = manifest.latest().is_some_and(|run| run.judged.count > 0);
    had_file
        && path.canonicalize().ok() == work.decisions_path(manifest).canonicalize().ok()
        && (had_decisions || !medphrase_decisions::has_our_header(path))
        && medphrase_decisions::read(path).is_ok_and(|decisions| decisions.is_empty())
}

/// Warns that judged phrases will come back, if the work folder had decisions before `path` was to be made.
fn warn_of_empty_start(
    path: &Path,
    work: &WorkFolder,
    manifest: &Manifest,
    observer: &dyn Observer,
) {
    let former = work.decisions_path(manifest);
    if work.missing_decisions(manifest).is_some() {
        observer.warn(&format!(
            "{} is gone, so any phrases that were judged come back; put it back to keep those decisions",
            former.display()
        ));
    } else if medphrase_decisions::read(&former).is_ok_and(|decisions| !decisions.is_empty()) {
        observer.warn(&format!(
            "{} starts empty, though there are decisions in {}; `medphrase import` that file to keep them",
            path.display(),
            former.display()
        ));
    }
}

/// What a snapshot keeps of some decisions.
pub fn digest(decisions: &CurrentDecisions) -> DecisionsDigest {
    let verdicts = decisions
        .iter()
        .flat_map(|(key, decision)| [key, decision.verdict.name()]);
    let placements = decisions.iter().filter_map(|(key, decision)| {
        let place = match decision.verdict {
            Verdict::Synonym => decision.concept_or_name().to_owned(),
            Verdict::Accept => decision.parents.join("\t"),
            _ => String::new(),
        };
        (!place.is_empty()).then(|| format!("{key}\t{}\t{place}", decision.verdict))
    });
    DecisionsDigest {
        placements: Fingerprint::of(placements),
        fingerprint: Fingerprint::of(verdicts),
        count: decisions.iter().count(),
    }
}
