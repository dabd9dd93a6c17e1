//! Why a request is not carried out, in words that the page shows as they are, and with its HTTP status.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use medphrase_decisions::Decision;
use medphrase_exports::Error;
use medphrase_work::Error as RunError;

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(transparent)]
    Desk(#[from] Error),
    #[error("{0}")]
    Malformed(String),
    #[error("`{0:.80}` is not a phrase of this list")]
    NoSuchPhrase(String),
    #[error("{} has just judged `{}` as `{}`", .0.reviewer, .0.phrase, .0.verdict)]
    Overtaken(Box<Decision>),
    #[error("another page has just voted `{}` on `{}` as {}; if that was someone else, change your name above", .0.verdict, .0.phrase, .0.reviewer)]
    NameInUse(Box<Decision>),
    #[error("`{0:.80}` has been judged, so it cannot be set aside")]
    JudgedAlready(String),
    #[error("that decision no longer stands")]
    NothingToUndo,
    #[error("the download could not be prepared: {0}")]
    Download(std::io::Error),
}

impl From<RunError> for Refusal {
    fn from(error: RunError) -> Self {
        Self::Desk(error.into())
    }
}

impl From<medphrase_decisions::Error> for Refusal {
    fn from(error: medphrase_decisions::Error) -> Self {
        Self::Desk(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match &self {
            Self::Overtaken(_)
            | Self::NameInUse(_)
            | Self::JudgedAlready(_)
            | Self::NothingToUndo => StatusCode::CONFLICT,
            Self::Malformed(_)
            | Self::NoSuchPhrase(_)
            | Self::Desk(
                Error::NotKnown(_)
                | Error::Pipeline(
                    RunError::NoSuchHeading { .. }
                    | RunError::NoQueues
                    | RunError::NoYears
                    | RunError::NoYearsToCompare { .. },
                ),
            ) => StatusCode::BAD_REQUEST,
            Self::Desk(_) | Self::Download(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, self.to_string()).into_response()
    }
}
