//! What a caller asks [`Desk::export`](crate::Desk::export) for: the format, the output and the choice of phrases.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use medphrase_results::Filter;
use serde::Deserialize;

use crate::first_id::FirstId;

/// What to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A workbook of the phrases that await a decision.
    Xlsx,
    /// The same with commas.
    Csv,
    /// The same with tabs.
    Tsv,
    /// The same as JSON Lines.
    Jsonl,
    /// The accepted terms and the synonyms, as a ROBOT template.
    Robot,
    /// The same, one a line.
    Lexicon,
    /// The same as commands of the Knowledge Graph Change Language.
    Kgcl,
    /// The same as an OBO file.
    Obo,
    /// Their cross-references to other vocabularies, as SSSOM.
    Sssom,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 9] = [
        Self::Xlsx,
        Self::Csv,
        Self::Tsv,
        Self::Jsonl,
        Self::Robot,
        Self::Lexicon,
        Self::Kgcl,
        Self::Obo,
        Self::Sssom,
    ];

    /// Its name, as `--format` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Xlsx => "xlsx",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Jsonl => "jsonl",
            Self::Robot => "robot",
            Self::Lexicon => "lexicon",
            Self::Kgcl => "kgcl",
            Self::Obo => "obo",
            Self::Sssom => "sssom",
        }
    }

    /// The format whose name is a path's extension, in any letter case. SSSOM's own custom is `.sssom.tsv`.
    pub fn of_path(path: &Path) -> Option<Self> {
        if path
            .to_string_lossy()
            .to_lowercase()
            .ends_with(".sssom.tsv")
        {
            return Some(Self::Sssom);
        }
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::ALL
            .into_iter()
            .find(|format| format.name() == extension)
    }

    /// Whether it holds the phrases that await a decision, as opposed to the accepted ones.
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Xlsx | Self::Csv | Self::Tsv | Self::Jsonl)
    }

    /// Whether it gives ids to the accepted terms.
    pub fn mints_ids(self) -> bool {
        !self.is_sheet() && self != Self::Lexicon
    }
}

/// What to export, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    pub(super) format: Format,
    pub(super) output: PathBuf,
    /// Which phrases.
    pub filter: Filter,
    /// How many at most, in all the batches together.
    pub top: Option<NonZeroUsize>,
    /// Splits a sheet's rows, taken in turn, among this many files, which are numbered from 1.
    pub batches: Option<NonZeroUsize>,
    /// Where the ids of new terms begin. Without it they go on from the latest real id, or are placeholders.
    pub first_id: Option<FirstId>,
    /// Replaces a file whatever would be [lost](crate::Loss), unless it is the file of decisions.
    pub force: bool,
    /// A sheet leaves out the phrases that this reviewer has voted on or set aside.
    pub reviewer: Option<String>,
    /// A sheet holds the disputed phrases with their votes, for someone to settle.
    pub disputes: bool,
}

impl Export {
    /// All phrases, into one file.
    pub fn new(format: Format, output: PathBuf) -> Self {
        Self {
            format,
            output,
            filter: Filter::default(),
            top: None,
            batches: None,
            first_id: None,
            force: false,
            reviewer: None,
            disputes: false,
        }
    }
}
