//! `clocksolve._native`: the library for the Python in `../clocksolve`, and the command.
//!
//! Results cross over as the command's JSON and text, so no report is described a second time.

mod answer;
#[path = "../../src/cli/mod.rs"]
mod cli;
mod errors;
mod file;
mod reports;
mod states;
mod values;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::{Answer, solve, solve_many};
    #[pymodule_export]
    use crate::file::{Challenge, File};
    #[pymodule_export]
    use crate::reports::{analyze, check, diff, generate, verify};
    #[pymodule_export]
    use crate::values::{key_to_json, to_json};
    #[pymodule_export]
    use crate::work::Limits;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn bundled() -> Vec<(&'static str, &'static str)> {
        clocksolve::catalogue::all()
    }

    /// Advice for a name that is neither a file nor bundled.
    #[pyfunction]
    fn advice(name: std::path::PathBuf) -> String {
        clocksolve::catalogue::advice(&name)
    }

    /// Runs the command, and ends the process.
    #[pyfunction]
    fn run_command(arguments: Vec<OsString>) {
        // As an exception, a panic would end in exit code 1, which means "no". The binary's is 101.
        let code = std::panic::catch_unwind(|| crate::cli::run(&arguments).code()).unwrap_or(101);
        std::process::exit(code.into())
    }
}
