//! The manifest, which says what the files of a work folder are. Writing it is the only commit point.

use std::collections::BTreeMap;
use std::path::Path;

use medphrase_store::{Error, Fingerprint, IoContext, Result, write_atomically};
use medphrase_text::{StopWords, WordRule};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::recipe::Recipe;
use crate::sources::{KnownSources, Source, Stamp};
use crate::{Profile, Request, Settings, Stage};

const KIND: &str = "MedPhrase work folder";
const VERSION: u32 = 1;

/// What a stage made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Product {
    /// The files that it needs, from the work folder.
    pub files: Vec<String>,
    /// One line for people.
    pub summary: String,
    /// The same for programs.
    pub figures: Value,
    /// The list as it was written, since its name does not tell what it was made from.
    pub list: Option<Stamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StageRecord {
    pub recipe: Recipe,
    pub product: Product,
    pub seconds: f64,
    /// The most anonymous memory that the process held meanwhile, in bytes.
    pub peak_memory: Option<u64>,
    /// Whether this run took the product, and its measures, from an earlier one.
    pub reused: bool,
}

/// A bad input that a run went past.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub source: Source,
    pub reason: String,
    /// Whether the fault is in the file's own bytes, and so stays while they do.
    pub is_content: bool,
}

/// One run: what it read, and the stages that it got through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub request: Request,
    pub settings: Settings,
    pub inputs: Vec<Source>,
    pub skipped: Vec<Skipped>,
    pub lexicons: Vec<Source>,
    /// In alphabetical order, with spaces between them.
    pub stop_words: String,
    pub stages: BTreeMap<Stage, StageRecord>,
}

impl Snapshot {
    pub fn word_rule(&self) -> WordRule {
        let stop_words: StopWords = self.stop_words.split_whitespace().collect();
        match self.settings.profile {
            Profile::Default => WordRule::folding(stop_words),
            Profile::Paper => WordRule::paper(stop_words),
        }
    }

    /// The inputs, less each that a later one repeats byte for byte.
    pub fn distinct_inputs(&self) -> Vec<&Source> {
        let last: BTreeMap<Fingerprint, usize> =
            self.inputs.iter().map(|input| input.checksum).zip(0..).collect();
        self.inputs
            .iter()
            .enumerate()
            .filter(|(at, input)| last[&input.checksum] == *at)
            .map(|(_, input)| input)
            .collect()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The latest run, if it failed or is still going.
    pub attempt: Option<Snapshot>,
    /// The latest run that succeeded, if it stopped before `export`.
    pub partial: Option<Snapshot>,
    /// The run that wrote the list.
    pub published: Option<Snapshot>,
    /// When each segment that nothing needs was first found so, in seconds since 1970.
    pub retired: BTreeMap<Fingerprint, u64>,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    kind: String,
    version: u32,
    checksum: Fingerprint,
    state: Value,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let damaged = |fault: String| Error::Damaged { path: path.to_owned(), fault };
        let bytes = std::fs::read(path).trying_to("read", path)?;
        let envelope: Envelope =
            serde_json::from_slice(&bytes).map_err(|fault| damaged(fault.to_string()))?;
        if envelope.checksum != checksum(&envelope.kind, envelope.version, &envelope.state) {
            return Err(damaged("it fails its checksum".into()));
        }
        if envelope.version != VERSION {
            return Err(Error::Version { path: path.to_owned(), found: envelope.version, expected: VERSION });
        }
        serde_json::from_value(envelope.state).map_err(|fault| damaged(fault.to_string()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let state = serde_json::to_value(self).trying_to("write", path)?;
        let envelope = Envelope {
            kind: KIND.into(),
            version: VERSION,
            checksum: checksum(KIND, VERSION, &state),
            state,
        };
        write_atomically(path, &serde_json::to_vec_pretty(&envelope).trying_to("write", path)?)
    }

    /// The runs that are remembered, latest first.
    pub fn snapshots(&self) -> impl DoubleEndedIterator<Item = &Snapshot> {
        [&self.attempt, &self.partial, &self.published].into_iter().flatten()
    }

    /// The latest run that succeeded.
    pub fn succeeded(&self) -> Option<&Snapshot> {
        self.partial.as_ref().or(self.published.as_ref())
    }

    pub fn known_sources(&self) -> KnownSources<'_> {
        KnownSources::new(self.snapshots().rev().flat_map(|run| {
            run.inputs.iter().chain(&run.lexicons).chain(run.skipped.iter().map(|skipped| &skipped.source))
        }))
    }
}

fn checksum(kind: &str, version: u32, state: &Value) -> Fingerprint {
    Fingerprint::of([kind.to_owned(), version.to_string(), state.to_string()])
}
