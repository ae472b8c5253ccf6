//! A* whose edges are whole runs, and which minimises the cost first and then the number of runs.
//!
//! The least cost is known, so whatever can't keep to it is dropped, and so is whatever can't beat
//! the runs in hand. Where net counts are unique, both estimates come from the counts still due.
//! Elsewhere the estimate of cost comes from how far the clocks have to go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::{Budget, Stop};
use crate::game::{Game, RowTable, path_to};
use crate::model::{Move, Overflow, Turn};
use crate::problem::Finish;

/// A cost and a number of runs, compared in that order.
type Length = (u64, usize);

struct Node {
    length: Length,
    came_from: Option<(usize, Move)>,
}

/// A sequence that costs what `moves` do and has the fewest runs; `None` if `moves` have.
pub(super) fn search(
    game: &Game,
    start: &[u32],
    moves: &[Move],
    has_unique_counts: bool,
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    let ceiling: Length = (game.total_price(moves), moves.len());
    let switch_count = game.problem.switches.len();
    let distances = Distances::new(game);
    // The counts still due at each node, one after another, where they are unique.
    let mut due = vec![0; if has_unique_counts { switch_count } else { 0 }];
    let due_width = due.len();
    if has_unique_counts {
        moves.iter().for_each(|step| due[step.switch] += step.times);
    }

    let mut rows = RowTable::new(game.width(), 2 * size_of::<Node>() + 8 * due_width, budget);
    let mut nodes = vec![Node { length: (0, 0), came_from: None }];
    let mut open = BinaryHeap::from([(Reverse((0, 0)), (0, 0), rows.insert(start)?.0)]);
    let (mut meter, mut scratch) = (budget.meter(), Vec::new());
    while let Some((_, length, parent)) = open.pop() {
        if length != nodes[parent].length {
            continue;
        }
        let row = rows.row(parent).to_vec();
        if game.is_solved(&row) {
            return Ok(Some(path_to(parent, |node| nodes[node].came_from)));
        }
        let counts = due[parent * due_width..][..due_width].to_vec();
        let counts_length = |switch: usize, count: i64| (game.price(Move::new(switch, count)), usize::from(count != 0));
        let whole = counts.iter().enumerate().map(|(switch, &count)| counts_length(switch, count)).fold((0, 0), add);

        for (switch, action) in game.problem.switches.iter().enumerate() {
            // Under this turn a longer run costs no more, so one that fails says nothing of the next.
            let is_flat = action.turn == Turn::Any;
            game.for_each_run(&row, switch, &mut scratch, |run, next| {
                meter.tick(1)?;
                let length = add(length, (game.price(run), 1));
                let rest = match counts.get(switch) {
                    Some(&count) => {
                        let before = counts_length(switch, count);
                        add((whole.0 - before.0, whole.1 - before.1), counts_length(switch, count - run.times))
                    }
                    None if game.is_solved(next) => (0, 0),
                    None => (distances.least_cost(next), 1),
                };
                let bound = add(length, rest);
                if bound >= ceiling {
                    // A run that is too dear can't be the beginning of one that isn't.
                    return Ok(is_flat || bound.0 == ceiling.0);
                }
                let (number, is_new) = rows.insert(next)?;
                let node = Node { length, came_from: Some((parent, run)) };
                if is_new {
                    nodes.push(node);
                    due.extend(
                        counts.iter().enumerate().map(|(own, count)| count - if own == switch { run.times } else { 0 }),
                    );
                } else if length < nodes[number].length {
                    nodes[number] = node;
                } else {
                    // A cheaper way to this row makes cheaper runs on from it, too.
                    return Ok(is_flat || nodes[number].length.0 == length.0);
                }
                open.push((Reverse(bound), length, number));
                Ok(true)
            })?;
        }
    }
    Ok(None)
}

fn add(a: Length, b: Length) -> Length {
    (a.0.saturating_add(b.0), a.1 + b.1)
}

/// A lower bound on the cost from a row: no press takes a blocking clock, or all of them together,
/// nearer by more than its steps.
struct Distances {
    /// Each clock that counts, with its target and the largest step on it.
    clocks: Vec<(usize, u32, u64)>,
    /// The most that one press moves them together.
    largest_total: u64,
    cheapest_press: u64,
}

impl Distances {
    fn new(game: &Game) -> Self {
        let problem = &game.problem;
        let cheapest_press = problem.switches.iter().map(|action| action.cost).min().unwrap_or(1);
        let mut distances = Distances { clocks: Vec::new(), largest_total: 1, cheapest_press };
        let pattern = match &problem.finish {
            Finish::Matching(condition) if condition.patterns.len() == 1 => &condition.patterns[0],
            Finish::Matching(_) | Finish::Same => return distances,
        };
        if problem.switches.iter().any(|action| action.turn == Turn::Any || !action.parts.is_empty()) {
            return distances;
        }
        let mut largest_steps = vec![1; problem.moduli.len()];
        for action in &problem.switches {
            for step in &action.steps {
                largest_steps[step.clock as usize] = step.step.unsigned_abs().max(largest_steps[step.clock as usize]);
            }
            let total = action.steps.iter().map(|step| step.step.unsigned_abs()).sum();
            distances.largest_total = distances.largest_total.max(total);
        }
        for term in pattern.terms() {
            let clock = term.clock as usize;
            match (problem.overflows[clock], term.allowed.only()) {
                (Overflow::Block | Overflow::Clamp, Some(wanted)) => {
                    distances.clocks.push((clock, wanted, largest_steps[clock]))
                }
                (Overflow::Block | Overflow::Clamp, None) | (Overflow::Wrap, _) => {}
            }
        }
        distances
    }

    /// For a row that is not solved.
    fn least_cost(&self, row: &[u32]) -> u64 {
        let (mut presses, mut total) = (1, 0);
        for &(clock, wanted, largest_step) in &self.clocks {
            let distance = u64::from(row[clock].abs_diff(wanted));
            presses = distance.div_ceil(largest_step).max(presses);
            total += distance;
        }
        presses.max(total.div_ceil(self.largest_total)).saturating_mul(self.cheapest_press)
    }
}
