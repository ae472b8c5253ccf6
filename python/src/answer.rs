//! Solving. An answer stays in Rust, and is put into words only when that is asked for.

use std::sync::Arc;

use clocksolve::render::answer::{self, Extras};
use clocksolve::render::explanation::Reasoning;
use clocksolve::render::{json, words};
use clocksolve::{Error, Move, Solution, Solver, State};
use pyo3::prelude::*;

use crate::errors::{exception, plain};
use crate::file::{Challenge, File, Source};
use crate::reports::json_text;
use crate::states::read_states;
use crate::work::{Limits, strategy};

/// The keywords of `Puzzle.solve` that add to an answer.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wishes {
    solutions: Option<usize>,
    explain: bool,
    steps: bool,
    stats: bool,
}

/// What the answers of one call share.
struct Question {
    source: Arc<Source>,
    /// But for its start, which each answer has.
    challenge: clocksolve::Challenge,
    wishes: Wishes,
    reasoning: Option<Reasoning>,
}

#[pyclass(frozen, module = "clocksolve._native")]
pub struct Answer {
    question: Arc<Question>,
    start: State,
    answer: clocksolve::Answer,
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    file: &File,
    challenge: &Challenge,
    engine: &str,
    wishes: Wishes,
    limits: &Limits,
) -> PyResult<Answer> {
    let (source, challenge, strategy) = (file.0.clone(), challenge.0.clone(), strategy(engine)?);
    let work = move |limits: &_| -> Result<Answer, Error> {
        let (puzzle, start) = (source.file.puzzle(), challenge.start.clone());
        let solver = Solver::new(puzzle).strategy(strategy).limits(limits).keep_stats(wishes.stats);
        let answer = solver.list_solutions(wishes.solutions.unwrap_or(0)).solve(&start, &challenge.target)?;
        let reasoning = wishes.explain.then(|| Reasoning::new(puzzle, &challenge, &answer)).transpose()?;
        Ok(Answer { question: Arc::new(Question { source, challenge, wishes, reasoning }), start, answer })
    };
    limits.run(py, work)?.map_err(exception)
}

#[pyfunction]
pub fn solve_many(
    file: &File,
    starts: &Bound<PyAny>,
    target: Option<&str>,
    engine: &str,
    limits: &Limits,
) -> PyResult<Vec<Answer>> {
    let (py, source, strategy) = (starts.py(), file.0.clone(), strategy(engine)?);
    let challenge = clocksolve::Challenge::new(State::new([]), file.target(target, source.file.target())?);
    let starts = read_states(source.file.puzzle(), starts)?;
    let work = move |limits: &_| -> Result<Vec<Answer>, Error> {
        let mut solver = Solver::new(source.file.puzzle()).strategy(strategy).limits(limits);
        let answers = solver.solve_all(&starts, &challenge.target)?;
        let question = Arc::new(Question { source, challenge, wishes: Wishes::default(), reasoning: None });
        let join = |(start, answer)| Answer { question: question.clone(), start, answer };
        Ok(starts.into_iter().zip(answers).map(join).collect())
    };
    limits.run(py, work)?.map_err(exception)
}

impl Answer {
    fn puzzle(&self) -> &clocksolve::Puzzle {
        self.question.source.file.puzzle()
    }

    fn challenge(&self) -> clocksolve::Challenge {
        let mut challenge = self.question.challenge.clone();
        challenge.start = self.start.clone();
        challenge
    }
}

#[pymethods]
impl Answer {
    #[getter]
    fn status(&self) -> &'static str {
        json::outcome_name(self.answer.outcome())
    }

    #[getter]
    fn cost(&self) -> Option<u64> {
        self.answer.solution().map(Solution::cost)
    }

    #[getter]
    fn presses(&self) -> Option<&[i64]> {
        self.answer.solution().map(Solution::presses)
    }

    #[getter]
    fn moves(&self) -> Option<Vec<(String, i64)>> {
        let named = |step: Move| Some((self.puzzle().switch(step.switch)?.name().into(), step.times));
        self.answer.solution()?.moves().into_iter().map(named).collect()
    }

    #[getter]
    fn start(&self) -> String {
        self.puzzle().format_state(&self.start)
    }

    #[getter]
    fn json(&self) -> String {
        let Question { challenge, wishes, reasoning, .. } = &*self.question;
        let mut fields =
            json::Answer::new(self.puzzle(), &self.answer, challenge.name.as_deref(), wishes.solutions.is_some());
        fields.explanation = reasoning.as_ref();
        json_text(json::line(&fields))
    }

    #[getter]
    fn text(&self) -> PyResult<String> {
        let Question { source, wishes, reasoning, .. } = &*self.question;
        let mut extras = Extras::default();
        (extras.steps, extras.solutions, extras.reasoning) = (wishes.steps, wishes.solutions, reasoning.as_ref());
        let mut text = Vec::from(words::heading(&source.file) + "\n");
        answer::write(&mut text, self.puzzle(), &self.challenge(), &self.answer, extras).map_err(exception)?;
        Ok(plain(&text))
    }

    #[getter]
    fn verdict(&self) -> String {
        let (verdict, rest) = words::verdict(self.puzzle(), &self.challenge(), self.answer.outcome());
        verdict + &rest
    }
}
