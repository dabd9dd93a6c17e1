use std::path::PathBuf;

use medphrase_text::{LONGEST_WORD, SourceError};

/// Why a file of terms could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Table(#[from] medphrase_table::Error),
    #[error("{}, line {line}: {fault}", path.display())]
    Line { path: PathBuf, line: u64, fault: &'static str },
    #[error("{} has no column headed {wanted}; name that of the terms with --term-column. Its columns are: {}", path.display(), found.join(", "))]
    NoColumn { path: PathBuf, wanted: String, found: Vec<String> },
    #[error("{} has several columns that may hold the terms; name one with --term-column. Its columns are: {}", path.display(), found.join(", "))]
    ManyColumns { path: PathBuf, found: Vec<String> },
    #[error("{}: the term that begins `{start:.30}` is longer than the limit of {LONGEST_WORD} bytes", path.display())]
    TermTooLong { path: PathBuf, start: String },
    #[error("{} is not a list or a table of terms, nor UMLS, MeSH or OBO", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{} is empty, or holds no terms", .0.display())]
    NoTerms(PathBuf),
    #[error("no row of {} has the {what} `{wanted}`{}", path.display(), nearest.as_ref().map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?")))]
    NoSuchValue { path: PathBuf, what: &'static str, wanted: String, nearest: Option<String> },
    #[error("semantic types need MRSTY.RRF beside {}", .0.display())]
    NoSemanticTypes(PathBuf),
}
