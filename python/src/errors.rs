//! The library's errors as Python's, and its text without styles.

use clocksolve::render::{diagnostic, words};
use clocksolve::{Diagnostic, Error, Stop};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;

pyo3::import_exception!(clocksolve._errors, PuzzleError);

/// Bad input that the library never saw.
pub fn bad_input(code: &'static str, message: impl Into<String>) -> PyErr {
    exception(Diagnostic::error(code, message).into())
}

pub fn exception(error: Error) -> PyErr {
    located(error, None, None)
}

/// For an error in reading `text`, which is called `origin`.
pub fn exception_in(error: Error, origin: &str, text: &str) -> PyErr {
    located(error, Some(origin), Some(text))
}

fn located(error: Error, origin: Option<&str>, text: Option<&str>) -> PyErr {
    match error {
        Error::Invalid(faults) => {
            let message: Vec<String> = faults.iter().map(|fault| describe(fault, origin, text)).collect();
            PuzzleError::new_err((message.join("\n\n"), serde_json::json!(faults).to_string()))
        }
        Error::Stopped(Stop::Memory) => PyMemoryError::new_err(error.to_string()),
        Error::Stopped(_) => PyTimeoutError::new_err(error.to_string()),
        Error::Io(error) => error.into(),
        _ => bug(&error.to_string()),
    }
}

pub fn bug(details: &str) -> PyErr {
    PyRuntimeError::new_err(format!("{details}\nThis is a bug in clocksolve. Please report it with the puzzle."))
}

pub fn describe(finding: &Diagnostic, origin: Option<&str>, text: Option<&str>) -> String {
    plain(diagnostic::render(finding, origin, text).as_bytes())
}

/// What the command would print without colour, less the last line end.
pub fn plain(styled: &[u8]) -> String {
    let text = words::fit_for_terminal(&String::from_utf8_lossy(styled));
    anstream::adapter::strip_str(text.trim_end()).to_string()
}
