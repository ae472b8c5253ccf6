//! Answers as the text that a batch writes.

use std::ops::ControlFlow;

use super::answer::Answer;
use crate::budget::Stop;
use crate::diagnostic::Error;
use crate::model::{GROUP, Outcome};

/// What is written of each answer.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// A line with the least cost, `-1` if there is no solution, or `?` if the search was stopped.
    Cost,
    /// What this appends.
    Whole(&'a (dyn Fn(&Answer, &mut Vec<u8>) + Sync)),
}

#[derive(Default)]
pub(crate) struct Rendered {
    pub text: Vec<u8>,
    /// What stopped the first answer that was stopped.
    pub stop: Option<Stop>,
    /// The error that cut the answers short.
    pub error: Option<Error>,
}

/// The costs below this have their lines in [`SHORT_LINES`], and this stands for no solution.
const NO_SOLUTION: usize = 1000;
/// Each line, padded to four bytes, and its length.
static SHORT_LINES: [([u8; 4], u8); NO_SOLUTION + 1] = {
    let mut lines = [(*b"-1\n ", 3); NO_SOLUTION + 1];
    let mut cost = 0;
    while cost < NO_SOLUTION {
        let (hundreds, tens, ones) =
            (b'0' + (cost / 100) as u8, b'0' + (cost / 10 % 10) as u8, b'0' + (cost % 10) as u8);
        lines[cost] = match cost {
            0..10 => ([ones, b'\n', 0, 0], 2),
            10..100 => ([tens, ones, b'\n', 0], 3),
            _ => ([hundreds, tens, ones, b'\n'], 4),
        };
        cost += 1;
    }
    lines
};

impl Rendered {
    pub fn add(&mut self, answer: &Answer, form: Form) {
        self.stop = self.stop.or(answer.outcome().stop());
        match (form, answer.outcome()) {
            (Form::Whole(render), _) => render(answer, &mut self.text),
            (Form::Cost, Outcome::Solved(solution)) => self.add_cost(solution.cost()),
            (Form::Cost, Outcome::Unsolvable(_)) => self.text.extend_from_slice(b"-1\n"),
            (Form::Cost, Outcome::Stopped(_)) => self.text.extend_from_slice(b"?\n"),
        }
    }

    fn add_cost(&mut self, cost: u64) {
        self.text.extend_from_slice(itoa::Buffer::new().format(cost).as_bytes());
        self.text.push(b'\n');
    }

    /// Adds up to [`GROUP`] answers in [`Form::Cost`], each with whether it is solvable. Their lines
    /// come from a table, since a branch on their length would be mispredicted.
    pub(super) fn add_costs(&mut self, answers: impl Iterator<Item = (bool, u32)>) {
        let mut lines = [0; 4 * GROUP];
        let mut length = 0;
        for (is_solvable, cost) in answers {
            if is_solvable & (cost as usize >= NO_SOLUTION) {
                self.text.extend_from_slice(&lines[..length]);
                self.add_cost(cost.into());
                length = 0;
                continue;
            }
            let index = std::hint::select_unpredictable(is_solvable, cost as usize, NO_SOLUTION);
            let (line, line_length) = SHORT_LINES[index];
            lines[length..length + 4].copy_from_slice(&line);
            length += usize::from(line_length);
        }
        self.text.extend_from_slice(&lines[..length]);
    }

    /// Adds the answers that follow these. After an error, no more may.
    pub fn append(&mut self, later: Rendered) -> ControlFlow<()> {
        self.text.extend_from_slice(&later.text);
        self.stop = self.stop.or(later.stop);
        self.error = later.error;
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn join(parts: Vec<Rendered>) -> Self {
        let mut whole = Rendered::default();
        whole.text.reserve(parts.iter().map(|part| part.text.len()).sum());
        for part in parts {
            if whole.append(part).is_break() {
                break;
            }
        }
        whole
    }
}
