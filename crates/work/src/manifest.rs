//! The manifest, which says what the files of a work folder are. Writing it is the only commit point.

use std::collections::BTreeMap;
use std::path::Path;

use medphrase_io::SourceError;
use medphrase_store::{Fingerprint, JsonFormat, write_atomically};
use medphrase_text::{Edition, WordRule};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::input_file::{InputFile, KnownFiles, Stamp};
use crate::recipe::Recipe;
use crate::settings::{Request, Settings};
use crate::stage::Stage;

const FORMAT: JsonFormat = JsonFormat {
    kind: "MedPhrase work folder",
    version: 1,
};

/// What a stage made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Product {
    /// The files that it needs, by their names from the work folder.
    pub files: Vec<String>,
    /// One line for people.
    pub summary: String,
    /// The stage's own type of summary, as it is stored.
    pub figures: Value,
    /// The list as it was written, since its name does not tell what it was made from.
    pub list: Option<Stamp>,
}

/// A stage that a run has finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageRecord {
    /// What it read.
    pub recipe: Recipe,
    /// What it made.
    pub product: Product,
    /// How long it took.
    pub seconds: f64,
    /// The most anonymous memory that the process held meanwhile, in bytes.
    pub peak_memory: Option<u64>,
    /// Whether this run took the product, and its measures, from an earlier one.
    pub reused: bool,
}

impl StageRecord {
    /// The record of a later run that takes this product.
    pub fn as_reused(&self) -> Self {
        Self {
            reused: true,
            ..self.clone()
        }
    }
}

/// A bad input that a run went past.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    /// The input.
    #[serde(rename = "source")]
    pub file: InputFile,
    /// The error that it gave.
    pub reason: String,
    /// Whether the fault is in the file's own bytes, and so stays while they do.
    pub is_content: bool,
}

/// One run: what it read, and the stages that it got through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// What the user asked for.
    pub request: Request,
    /// What that came to at the time.
    pub settings: Settings,
    /// The files of records, in the order in which they apply.
    pub inputs: Vec<InputFile>,
    /// The files of records that were left out as bad.
    pub skipped: Vec<Skipped>,
    /// The files of known terms.
    pub lexicons: Vec<InputFile>,
    /// The files of excluded terms.
    pub exclusions: Vec<InputFile>,
    /// The files of UMLS semantic types beside the lexicons.
    pub semantic_types: Vec<InputFile>,
    /// The files of UMLS relations beside the lexicons.
    #[serde(default)]
    pub relations: Vec<InputFile>,
    /// In alphabetical order, with spaces between them.
    pub stop_words: String,
    /// The number of the edition of the word rule. The first release recorded none.
    #[serde(default)]
    pub word_rule_edition: u32,
    /// The decisions that were in force.
    pub judged: DecisionsDigest,
    /// The stages that are finished.
    pub stages: BTreeMap<Stage, StageRecord>,
}

/// What a snapshot keeps of the decisions. Notes, names and times change no result, and are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredDigest", into = "StoredDigest")]
pub struct DecisionsDigest {
    /// The hash of each judged phrase with its verdict.
    pub fingerprint: Fingerprint,
    /// How many phrases are judged.
    pub count: usize,
    /// The hash of each synonym with its concept, and of each accepted term with its chosen parents.
    pub placements: Fingerprint,
}

/// The first release stored no placements, and a digest without any is still stored in that way.
#[derive(Serialize, Deserialize)]
struct StoredDigest(
    Fingerprint,
    usize,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<Fingerprint>,
);

fn no_placements() -> Fingerprint {
    Fingerprint::of::<&str>([])
}

impl From<StoredDigest> for DecisionsDigest {
    fn from(StoredDigest(fingerprint, count, placements): StoredDigest) -> Self {
        Self {
            fingerprint,
            count,
            placements: placements.unwrap_or_else(no_placements),
        }
    }
}

impl From<DecisionsDigest> for StoredDigest {
    fn from(digest: DecisionsDigest) -> Self {
        let placements = Some(digest.placements).filter(|&hash| hash != no_placements());
        Self(digest.fingerprint, digest.count, placements)
    }
}

impl Snapshot {
    /// How this run reads text as words.
    pub fn word_rule(&self) -> WordRule {
        self.settings
            .profile
            .word_rule(self.stop_words.split_whitespace().collect())
            .in_edition(Edition::numbered(self.word_rule_edition))
    }

    /// The inputs, less each that a later one repeats byte for byte.
    pub fn distinct_inputs(&self) -> Vec<&InputFile> {
        let checksums = self.inputs.iter().map(|input| input.checksum);
        let last_places: BTreeMap<Fingerprint, usize> = checksums.zip(0..).collect();
        let inputs = self.inputs.iter().enumerate();
        inputs
            .filter(|(place, input)| last_places[&input.checksum] == *place)
            .map(|(_, input)| input)
            .collect()
    }

    /// Every file of records or of terms that the run has looked at.
    pub fn files(&self) -> impl Iterator<Item = &InputFile> {
        let read = [
            &self.inputs,
            &self.lexicons,
            &self.exclusions,
            &self.semantic_types,
            &self.relations,
        ];
        read.into_iter()
            .flatten()
            .chain(self.skipped.iter().map(|skipped| &skipped.file))
    }

    /// Takes a bad file out of the inputs if the settings allow that and others remain, and otherwise fails.
    pub fn skip(&mut self, input: &InputFile, fault: Error) -> Result<()> {
        let is_last = self.inputs.iter().all(|other| other.path == input.path);
        if !self.settings.skip_bad_files || is_last {
            return Err(fault);
        }
        let is_content = match &fault {
            Error::BadInput { cause, .. } => !matches!(
                **cause,
                medphrase_ingest::Error::Source(SourceError::Unreadable { .. })
            ),
            other => matches!(other, Error::StillBad(_)),
        };
        self.inputs.retain(|other| other.path != input.path);
        self.skipped.push(Skipped {
            file: input.clone(),
            reason: fault.to_string(),
            is_content,
        });
        Ok(())
    }
}

/// The runs that a work folder remembers. Each keeps its files from being swept away.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The latest run, if it failed or is still going.
    pub attempt: Option<Snapshot>,
    /// The latest run that succeeded, if it stopped before `export`.
    pub partial: Option<Snapshot>,
    /// The run that wrote the list.
    pub published: Option<Snapshot>,
    /// When each segment that nothing needs was first found so, in seconds since 1970.
    pub retired: BTreeMap<Fingerprint, u64>,
}

impl Manifest {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(FORMAT.read(path)?)
    }

    /// Whether a file begins as a manifest does, even if the rest is damaged.
    pub(crate) fn marks(path: &Path) -> bool {
        FORMAT.recognises(path)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let text = format!("{:#}", FORMAT.seal(self, path)?);
        Ok(write_atomically(path, text.as_bytes())?)
    }

    /// The runs that are remembered, latest first.
    pub fn snapshots(&self) -> impl DoubleEndedIterator<Item = &Snapshot> {
        [&self.attempt, &self.partial, &self.published]
            .into_iter()
            .flatten()
    }

    /// The remembered runs that wrote no list. The next run or plan takes their place.
    pub fn unfinished(&self) -> Vec<Snapshot> {
        self.attempt.iter().chain(&self.partial).cloned().collect()
    }

    /// The latest run, whether it succeeded or not.
    pub fn latest(&self) -> Option<&Snapshot> {
        self.snapshots().next()
    }

    /// The latest run that succeeded.
    pub fn succeeded(&self) -> Option<&Snapshot> {
        self.partial.as_ref().or(self.published.as_ref())
    }

    pub(crate) fn known_files(&self) -> KnownFiles<'_> {
        KnownFiles::new(self.snapshots().rev().flat_map(Snapshot::files))
    }
}
