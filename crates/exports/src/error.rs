//! The error that this crate and the review page's server share, so that a caller handles one type.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::loss::Loss;
use crate::unresolved::Unresolved;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a page could not be served, a sheet written or a decision kept.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Pipeline(#[from] medphrase_work::Error),
    #[error(transparent)]
    Decisions(#[from] medphrase_decisions::Error),
    #[error(transparent)]
    Store(#[from] medphrase_store::Error),
    #[error(transparent)]
    Table(#[from] medphrase_table::Error),
    #[error(transparent)]
    Source(#[from] medphrase_io::SourceError),
    #[error("cannot serve on port {port}: {cause}; name another with --port")]
    Port { port: u16, cause: std::io::Error },

    #[error("{} is gone; put it back, or name the file of decisions with `run --decisions`", .0.display())]
    DecisionsGone(PathBuf),
    #[error("{0}")]
    NotKnown(Unresolved),

    #[error("cannot write {}: {cause}", path.display())]
    Workbook {
        path: PathBuf,
        cause: rust_xlsxwriter::XlsxError,
    },
    #[error(
        "{rows} rows are more than a sheet holds; ask for fewer with --top or a filter, or for --batches"
    )]
    TooManyRows { rows: usize },
    #[error("{} is the file of decisions; give --output another name", .0.display())]
    WouldReplaceDecisions(PathBuf),
    #[error("{} {loss}; give --output another name, or replace it with --force", path.display())]
    WouldReplace { path: PathBuf, loss: Loss },
}

impl Error {
    /// Whether a file of the work folder is damaged, which `verify` and another run can mend.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Pipeline(error) if error.is_damage())
    }

    /// Whether an export was written to a pipe whose reader has stopped reading, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        match self {
            Self::Store(medphrase_store::Error::Io { cause, .. }) => {
                cause.kind() == ErrorKind::BrokenPipe
            }
            _ => false,
        }
    }
}
