//! The errors of ingesting a file. Each names the file, and the line or the record where there is one.

use std::path::{Path, PathBuf};

use medphrase_io::{LARGEST_RECORD, LONGEST_WORD, SourceError};

/// The most tokens in a sentence. Later stages hold some hundred bytes for each of them.
pub(crate) const LONGEST_SENTENCE: usize = 100_000;

/// Why a file could not be ingested.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Store(#[from] medphrase_store::Error),
    #[error(transparent)]
    Table(#[from] medphrase_table::Error),
    #[error("no more records were wanted")]
    Stopped,
    #[error("{}, line {line}: {fault}", path.display())]
    Record {
        path: PathBuf,
        line: u64,
        fault: RecordFault,
    },
    #[error("{}, {place}: a word is longer than the limit of {LONGEST_WORD} bytes", path.display())]
    WordTooLong { path: PathBuf, place: String },
    #[error(
        "{}, {place}: more than the limit of {LONGEST_SENTENCE} words follow one another without a full stop or a comma",
        path.display()
    )]
    SentenceTooLong { path: PathBuf, place: String },
    #[error(
        "{} has over a million records of hardly a word each, which is beyond the limit; \
         if it has a word a line, join the words of each document",
        path.display()
    )]
    TinyRecords { path: PathBuf },
    #[error(
        "{} is not MEDLINE XML, tagged text, RIS, PubTator, a table of records or JSON Lines; \
         if it is prose with a document a line, end its name in .txt or .txt.gz",
        path.display()
    )]
    UnknownFormat { path: PathBuf },
    #[error("{} is {layout}, which cannot be mined; save the records as RIS, in the format \"PubMed\", as a table or as JSON Lines", path.display())]
    OtherLayout { path: PathBuf, layout: &'static str },
}

/// What is wrong with a record in tagged text, a table or JSON Lines.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum RecordFault {
    #[error("`{found:.30}` is not a valid {wanted}")]
    Invalid { found: String, wanted: &'static str },
    #[error("the record exceeds the limit of {} MiB", LARGEST_RECORD >> 20)]
    TooLarge,
    #[error("the record does not begin with a PMID")]
    NoPmid,
    #[error("the record has two titles, so the next one lacks its {opening}")]
    SecondTitle { opening: &'static str },
    #[error("the line neither begins with a tag, such as `{example}`, nor is indented")]
    NotTagged { example: &'static str },
    #[error(
        "the line is neither `PMID|t|title` nor `PMID|a|abstract`, nor an annotation with tabs"
    )]
    NotPubTator,
    #[error("a record in another format begins here; keep each format in a file of its own")]
    MixedFormats,
    #[error(
        "the line begins with a terminal's colour code; save the export itself, not a copy from the screen"
    )]
    ColourCodes,
    #[error(
        "this is not a whole JSON object, from column {column}; JSON Lines has one on each line"
    )]
    NotJson { column: usize },
    #[error("`{0}` is neither text nor a list of texts")]
    NotText(String),
    #[error("there is no `title`, `abstract` or `text`, only: {:.300}", .0.join(", "))]
    NoText(Vec<String>),
}

impl RecordFault {
    pub(crate) fn at(self, path: &Path, line: u64) -> Error {
        Error::Record {
            path: path.to_owned(),
            line,
            fault: self,
        }
    }
}
