//! The errors of this crate. They start as I/O errors or failed checks, gain the name of the file
//! here, and are passed up by every stage.

use std::io;
use std::path::{Path, PathBuf};

/// Why a stored file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("{} is damaged: {fault}", path.display())]
    Damaged { path: PathBuf, fault: String },
    #[error(
        "{} is in format {found}, but this MedPhrase reads format {expected}; use the version that wrote it",
        path.display()
    )]
    Version {
        path: PathBuf,
        found: u32,
        expected: u32,
    },
    #[error(
        "{found} phrases occur often enough to be indexed, and an index holds {most} at most; raise --min-count"
    )]
    TooManyRows { found: u64, most: u32 },
}

/// A result whose error is a storage [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Adds the file and the action to an I/O error.
pub trait IoContext<T> {
    /// `action` is a verb, as in "cannot *write* x".
    fn trying_to(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for std::result::Result<T, E> {
    fn trying_to(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io {
            action,
            path: path.to_owned(),
            cause: cause.into(),
        })
    }
}
