//! A line for each answer: its least cost, `-1` if there is no solution, or `?` if it was stopped.

use crate::model::{GROUP, Outcome};
use crate::solve::{Answer, Renderer};

pub(super) const COST_LINES: Renderer = Renderer { costs: Some(append_costs), ..Renderer::new(&append_answer) };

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

fn append_answer(answer: &Answer, text: &mut Vec<u8>) {
    match answer.outcome() {
        Outcome::Solved(solution) => append_cost(solution.cost(), text),
        Outcome::Unsolvable(_) => text.extend_from_slice(b"-1\n"),
        Outcome::Stopped(_) => text.extend_from_slice(b"?\n"),
    }
}

fn append_cost(cost: u64, text: &mut Vec<u8>) {
    text.extend_from_slice(itoa::Buffer::new().format(cost).as_bytes());
    text.push(b'\n');
}

/// For up to [`GROUP`] answers. Their lines come from a table, since a branch on their length would be
/// mispredicted.
fn append_costs(are_solvable: &[bool], costs: &[u32], text: &mut Vec<u8>) {
    let mut lines = [0; 4 * GROUP];
    let mut length = 0;
    for (&is_solvable, &cost) in are_solvable.iter().zip(costs) {
        if is_solvable & (cost as usize >= NO_SOLUTION) {
            text.extend_from_slice(&lines[..length]);
            append_cost(cost.into(), text);
            length = 0;
            continue;
        }
        let index = std::hint::select_unpredictable(is_solvable, cost as usize, NO_SOLUTION);
        let (line, line_length) = SHORT_LINES[index];
        lines[length..length + 4].copy_from_slice(&line);
        length += usize::from(line_length);
    }
    text.extend_from_slice(&lines[..length]);
}
