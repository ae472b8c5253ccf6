//! A puzzle file that has been read, and the choice of a start in it.

use std::io::Read;
use std::sync::Arc;

use clocksolve::render::{picture, words};
use clocksolve::{Case, PuzzleFile, ReadOptions, State, Target, as_utf8};
use pyo3::prelude::*;

use crate::errors::{bad_input, bug, describe, exception, exception_in, plain};
use crate::states::{read_moves, read_state, read_target};
use crate::work::Limits;

const MAX_WARNINGS: usize = 5;

pub struct Source {
    pub file: PuzzleFile,
    pub origin: String,
    pub text: String,
}

/// What a `Puzzle` is made from, and pickled as.
#[derive(FromPyObject)]
struct Recipe {
    text: pyo3::pybacked::PyBackedBytes,
    is_json: bool,
    origin: String,
    stem: Option<String>,
    size: Option<(usize, usize)>,
    modulus: Option<u32>,
    faces: Option<String>,
    memory_limit: Option<u64>,
}

#[pyclass(frozen, module = "clocksolve._native")]
pub struct File(pub Arc<Source>);

#[pymethods]
impl File {
    #[classattr]
    const MAX_BYTES: usize = PuzzleFile::MAX_BYTES;

    #[new]
    fn new(py: Python<'_>, recipe: Recipe) -> PyResult<Self> {
        let Recipe { text, is_json, origin, stem, size, modulus, faces, memory_limit } = recipe;
        let text = decode(&text, &origin)?;
        let mut options = ReadOptions::default();
        (options.origin, options.stem) = (Some(origin.clone()), stem);
        (options.size, options.modulus, options.faces, options.memory) = (size, modulus, faces, memory_limit);
        Limits::new(None, None, Some(1)).run(py, move |_| {
            let file = match is_json {
                true => PuzzleFile::from_json(
                    serde_json::from_str(&text).map_err(|error| bug(&error.to_string()))?,
                    &options,
                ),
                false => PuzzleFile::parse_with(&text, &options),
            };
            let file = file.map_err(|error| exception_in(error, &origin, &text))?;
            Ok(File(Arc::new(Source { file, origin, text })))
        })?
    }

    /// The first few lints.
    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        let Source { file, origin, text } = &*self.0;
        let warnings = py.detach(|| file.warnings());
        warnings.iter().take(MAX_WARNINGS).map(|warning| describe(warning, Some(origin), Some(text))).collect()
    }

    fn title(&self) -> String {
        self.0.file.title()
    }

    fn heading(&self) -> String {
        plain(words::heading(&self.0.file).as_bytes())
    }

    fn description(&self) -> Option<&str> {
        self.0.file.description()
    }

    fn clocks(&self) -> Vec<String> {
        self.0.file.puzzle().clocks().map(|clock| clock.name().into()).collect()
    }

    fn switches(&self) -> Vec<String> {
        self.0.file.puzzle().switches().map(|switch| switch.name().into()).collect()
    }

    fn cases(&self) -> Vec<&str> {
        self.0.file.cases().iter().map(Case::name).collect()
    }

    fn start(&self) -> Option<String> {
        self.0.file.start().map(|start| self.0.file.puzzle().format_state(start))
    }

    /// Chooses as the command's options of the same names do. `target` is JSON.
    fn challenge(
        &self,
        start: Option<&Bound<PyAny>>,
        target: Option<&str>,
        case: Option<&str>,
        scramble: Option<Vec<(String, Option<i64>)>>,
    ) -> PyResult<Challenge> {
        let (file, puzzle) = (&self.0.file, self.0.file.puzzle());
        let case = match (case, file.cases()) {
            (Some(name), _) => Some(file.case(name).map_err(exception)?),
            (None, [only]) if start.is_none() && scramble.is_none() && file.start().is_none() => Some(only),
            (None, _) => None,
        };
        let target = self.target(target, case.map_or(file.target(), Case::target))?;
        let start = match (start, scramble, case, file.start()) {
            (Some(_), Some(_), ..) => return Err(bad_input("usage", "give a start or a scramble, but not both")),
            (Some(start), ..) => read_state(puzzle, start, "start")?,
            (_, Some(moves), ..) => {
                puzzle.scramble(&target, &read_moves(puzzle, &moves, "scramble")?).map_err(exception)?
            }
            (_, _, Some(case), _) => {
                let mut challenge = clocksolve::Challenge::from(case);
                challenge.target = target;
                return Ok(Challenge(challenge));
            }
            (.., Some(start)) => start.clone(),
            (.., None) => {
                let choice = file.cases().first().map(|case| format!(", or a case, as in case={:?}", case.name()));
                let message = format!("{} has no `start`; give a state{}", file.title(), choice.unwrap_or_default());
                return Err(bad_input("usage", message));
            }
        };
        Ok(Challenge(clocksolve::Challenge::new(start, target)))
    }

    /// The file's start, or else its first case, or else all clocks at position 0.
    fn svg(&self) -> PyResult<String> {
        let file = &self.0.file;
        picture::check_size(file.puzzle()).map_err(exception)?;
        let blank = || clocksolve::Challenge::new(State::new(file.puzzle().clocks().map(|_| 0)), file.target().clone());
        Ok(picture::svg(file, &[(file.challenges().into_iter().next().unwrap_or_else(blank), None)]))
    }

    fn svg_of_moves(&self, level: &Challenge, moves: Vec<(String, Option<i64>)>, caption: &str) -> PyResult<String> {
        let file = &self.0.file;
        picture::check_size(file.puzzle()).map_err(exception)?;
        Ok(picture::svg_of_moves(file, &level.0, &read_moves(file.puzzle(), &moves, "moves")?, caption))
    }
}

impl File {
    pub fn target(&self, json: Option<&str>, default: &Target) -> PyResult<Target> {
        json.map_or_else(|| Ok(default.clone()), |json| read_target(self.0.file.puzzle(), json))
    }
}

fn decode(bytes: &[u8], origin: &str) -> PyResult<String> {
    if bytes.len() > PuzzleFile::MAX_BYTES {
        return Err(bad_input("limit", format!("{origin} is too large: a file can have at most 64 MiB")));
    }
    let mut text = Vec::new();
    as_utf8(bytes).read_to_end(&mut text)?;
    String::from_utf8(text).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        bad_input("unreadable", format!("line {line} of {origin} is not valid text; save the file as UTF-8"))
    })
}

#[pyclass(frozen, module = "clocksolve._native")]
pub struct Challenge(pub clocksolve::Challenge);
