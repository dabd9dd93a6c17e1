//! The error that every command returns, and the message and exit code that it becomes.

use std::io;
use std::path::PathBuf;

use medphrase_api::ErrorKind;
use medphrase_pipeline::Error;
use medphrase_text::printable;

/// The exit code for wrong flags or settings, which is also the one that clap uses.
const WRONG_USAGE: u8 = 2;

/// Flags that are each well formed, but make no sense as they were given.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UsageError {
    #[error("{flag} applies only with {condition}")]
    Inapplicable {
        flag: &'static str,
        condition: &'static str,
    },
    #[error("name the records to annotate, or pipe them in")]
    NothingToAnnotate,
    #[error("say what to write with --format")]
    NoFormat,
    #[error("--batches is for sheets, not for accepted terms")]
    BatchesOfTerms,
    #[error(
        "neither {} nor {} says whose votes it holds; put a name in each one's column `reviewer`, or import each with --reviewer",
        .0[0].display(), .0[1].display()
    )]
    UnsignedSheets([PathBuf; 2]),
    #[error("--first-id is for --format robot, kgcl, obo and sssom")]
    FirstIdWithoutIds,
    #[error(
        "without tracers there is nothing to find; to train without them, give --tracers-in-training 0"
    )]
    NoTracers,
    #[error("--tracers-in-training cannot be more than --tracers")]
    TooManyTracersInTraining,
    #[error("--gamma cannot be below 0")]
    NegativeGamma,
}

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Pipeline(#[from] Error),
    #[error(transparent)]
    Library(#[from] medphrase_api::Error),
    #[error(transparent)]
    Fetch(#[from] medphrase_fetch::Error),
    #[error(transparent)]
    Exports(#[from] medphrase_exports::Error),
    #[error(transparent)]
    Terms(#[from] medphrase_terms::Error),
    #[error("no decision in {} could be read", .0.display())]
    NothingRead(PathBuf),
    #[error("the work folder is damaged; the next `medphrase run` rebuilds what is listed above")]
    Damage,
    #[error("{} is there already, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Usage(#[from] UsageError),
}

/// A bare I/O error comes from writing to stdout. An error about a file is wrapped with its path where it arises.
impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Error::Output(cause).into()
    }
}

impl From<medphrase_classify::Error> for Failure {
    fn from(error: medphrase_classify::Error) -> Self {
        match error {
            medphrase_classify::Error::Output(cause) => cause.into(),
            error => Error::Classify(error).into(),
        }
    }
}

impl Failure {
    /// Whether the reader of the output stopped early, as `head` does. The command then ends quietly.
    pub fn is_broken_pipe(&self) -> bool {
        match self {
            Self::Pipeline(Error::Output(cause)) => cause.kind() == io::ErrorKind::BrokenPipe,
            Self::Library(error) => error.kind() == ErrorKind::Output(io::ErrorKind::BrokenPipe),
            Self::Exports(error) => error.is_broken_pipe(),
            _ => false,
        }
    }

    /// The text for the terminal, with the remedy if a file of the work folder is damaged.
    pub fn message(&self) -> String {
        let is_damage = match self {
            Self::Pipeline(error) => error.is_damage(),
            Self::Exports(error) => error.is_damage(),
            _ => false,
        };
        let remedy = if is_damage {
            medphrase_work::REMEDY_FOR_DAMAGE
        } else {
            ""
        };
        format!("{}{remedy}", printable(&self.to_string()))
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Pipeline(Error::Settings(_)) | Self::Usage(_) => WRONG_USAGE,
            Self::Library(error) if error.kind() == ErrorKind::Settings => WRONG_USAGE,
            _ => 1,
        }
    }
}
