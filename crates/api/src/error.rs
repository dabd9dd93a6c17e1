//! The library's one error, whose message is that of the command line.

use std::fmt;

use medphrase_pipeline::Error as RunError;
use medphrase_terms::Error as TermsError;

/// The result of any call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting or an argument is wrong. The command line exits with 2 for these.
    Settings,
    /// A file of records, terms or decisions is missing or cannot be read, or holds too little to work on.
    Input,
    /// The work folder is missing, in use, damaged or unfinished, or cannot be written.
    WorkFolder,
    /// The caller asked for the work to stop. A run goes on from there when it is started again.
    Stopped,
    /// The output could not be written, for this reason.
    Output(std::io::ErrorKind),
    /// Anything else, such as the failure of an outside tagger.
    Other,
}

/// Why a call failed.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn std::error::Error + Send + Sync>,
    /// Whether `verify` and another run would mend it.
    is_damage: bool,
}

impl Error {
    pub(crate) fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self {
            kind,
            cause: cause.into(),
            is_damage: false,
        }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, message: &mut fmt::Formatter) -> fmt::Result {
        let remedy = if self.is_damage {
            medphrase_work::REMEDY_FOR_DAMAGE
        } else {
            ""
        };
        write!(message, "{}{remedy}", self.cause)
    }
}

impl std::error::Error for Error {}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        use RunError::*;
        let kind = match &error {
            Settings(_) => ErrorKind::Settings,
            Output(cause) => ErrorKind::Output(cause.kind()),
            Store(_)
            | ForeignFolder(_)
            | Clash { .. }
            | NoWorkFolder(_)
            | Locked(_)
            | NotRun { .. }
            | NoPlan(_)
            | StalePlan(_)
            | TooEarly(_) => ErrorKind::WorkFolder,
            Tagger(_) | Threads(_) => ErrorKind::Other,
            _ => ErrorKind::Input,
        };
        Self {
            is_damage: error.is_damage(),
            ..Self::new(kind, error)
        }
    }
}

impl From<TermsError> for Error {
    fn from(error: TermsError) -> Self {
        match error {
            TermsError::Work(error) => error.into(),
            TermsError::Store(_) | TermsError::Tagger(_) => Self::new(ErrorKind::Other, error),
            _ => Self::new(ErrorKind::Input, error),
        }
    }
}
