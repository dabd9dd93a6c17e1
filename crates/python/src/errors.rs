//! The package's exceptions, one for each kind of the library's error that a caller can act on.

use medphrase_api::ErrorKind;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::{PyErr, create_exception};

create_exception!(
    medphrase,
    Error,
    PyException,
    "Any failure of MedPhrase. Its message is that of the command line."
);
create_exception!(
    medphrase,
    SettingsError,
    Error,
    "A setting or an argument is wrong."
);
create_exception!(
    medphrase,
    InputError,
    Error,
    "A file or a text is missing, cannot be read, or holds too little."
);
create_exception!(
    medphrase,
    WorkFolderError,
    Error,
    "The work folder is missing, in use, damaged or unfinished."
);

pub(crate) fn raised(error: medphrase_api::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Settings => SettingsError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::WorkFolder => WorkFolderError::new_err(message),
        ErrorKind::Stopped => PyKeyboardInterrupt::new_err(message),
        _ => Error::new_err(message),
    }
}

/// For a value that could not cross between the two languages.
pub(crate) fn unreadable(cause: impl ToString) -> PyErr {
    Error::new_err(cause.to_string())
}
