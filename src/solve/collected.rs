//! What a batch's callbacks have made of a run of answers.

use std::ops::ControlFlow;

use super::answer::Answer;
use crate::budget::Stop;
use crate::diagnostic::Error;

/// Appends the answers to a group of starts, given whether each is solvable and what it costs.
type AppendCosts = fn(&[bool], &[u32], &mut Vec<u8>);

/// How the caller turns answers into bytes, on whichever thread found them.
#[derive(Clone, Copy)]
pub(crate) struct Renderer<'a> {
    pub answer: &'a (dyn Fn(&Answer, &mut Vec<u8>) + Sync),
    /// A quicker way to the same bytes, where they depend on nothing but the least costs.
    pub costs: Option<AppendCosts>,
    /// Whether the answers themselves are wanted too.
    pub keeps_answers: bool,
}

impl<'a> Renderer<'a> {
    pub const fn new(answer: &'a (dyn Fn(&Answer, &mut Vec<u8>) + Sync)) -> Self {
        Renderer { answer, costs: None, keeps_answers: false }
    }
}

#[derive(Default)]
pub(crate) struct Collected {
    pub text: Vec<u8>,
    pub answers: Vec<Answer>,
    /// What stopped the first answer that was stopped.
    pub stop: Option<Stop>,
    /// The error that cut the answers short.
    pub error: Option<Error>,
}

impl Collected {
    pub fn add(&mut self, answer: &Answer, renderer: Renderer) {
        self.stop = self.stop.or(answer.outcome().stop());
        (renderer.answer)(answer, &mut self.text);
        self.answers.extend(renderer.keeps_answers.then(|| answer.clone()));
    }

    /// Adds the answers that follow these. After an error, no more may.
    pub fn append(&mut self, later: Collected) -> ControlFlow<()> {
        self.text.extend_from_slice(&later.text);
        self.answers.extend(later.answers);
        self.stop = self.stop.or(later.stop);
        self.error = later.error;
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn join(parts: Vec<Collected>) -> Self {
        let mut whole = Collected::default();
        whole.text.reserve(parts.iter().map(|part| part.text.len()).sum());
        for part in parts {
            if whole.append(part).is_break() {
                break;
            }
        }
        whole
    }
}
