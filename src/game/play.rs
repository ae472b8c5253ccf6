//! Presses and runs on one row.

use std::sync::Arc;

use super::patterns::PatternIndex;
use crate::budget::{Meter, Stop};
use crate::model::{Move, Overflow, Turn};
use crate::problem::{Action, Condition, Effect, Finish, Ordered, Part};
use crate::tuning::OPERATIONS_PER_UNIT;

/// A row is the position of each clock, and then the presses used of each capped switch.
pub(crate) struct Game {
    pub problem: Arc<Ordered>,
    /// [`Ordered::never_blocks`], which searches ask for again and again.
    pub never_blocks: bool,
    /// For each capped switch, the place in a row that counts its presses.
    counters: Vec<Option<usize>>,
    width: usize,
    avoided: PatternIndex,
    /// What a long `avoid` and formulas add to the work of a press.
    pub further_work: usize,
    targets: PatternIndex,
}

impl Game {
    pub fn new(problem: Arc<Ordered>) -> Self {
        let mut width = problem.moduli.len();
        let mut counters = Vec::with_capacity(problem.switches.len());
        for action in &problem.switches {
            // No search makes so many presses that a higher cap would act.
            let has_counter = action.max_presses.is_some_and(|cap| cap < u32::MAX.into());
            counters.push(has_counter.then_some(width));
            width += usize::from(has_counter);
        }
        let avoided = match &problem.avoid {
            Condition::AnyOf(patterns) => &patterns[..],
            Condition::Test(_) => &[],
        };
        let targets = match &problem.finish {
            Finish::Matching(patterns) => &patterns[..],
            Finish::Same | Finish::Test(_) => &[],
        };
        let (index, targets) = (PatternIndex::new(avoided), PatternIndex::new(targets));
        let (per_state, per_press) = problem.further_operations();
        let further_work =
            index.work(avoided) + (per_state / problem.switches.len().max(1) + per_press) / OPERATIONS_PER_UNIT;
        Game { never_blocks: problem.never_blocks(), further_work, avoided: index, targets, problem, counters, width }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn first_row(&self, start: &[u32]) -> Vec<u32> {
        let mut row = start.to_vec();
        row.resize(self.width, 0);
        row
    }

    /// An upper bound on the number of different rows.
    pub fn max_rows(&self) -> f64 {
        let caps = self.problem.switches.iter().filter_map(|action| action.max_presses);
        let states: f64 = self.problem.moduli.iter().map(|&modulus| f64::from(modulus)).product();
        states * caps.map(|cap| cap as f64 + 1.0).product::<f64>()
    }

    pub fn is_solved(&self, row: &[u32]) -> bool {
        match &self.problem.finish {
            Finish::Matching(patterns) => self.targets.matches(patterns, row),
            Finish::Same => row[..self.problem.moduli.len()].iter().all(|&position| position == row[0]),
            Finish::Test(test) => test.holds(|clock| row[clock]),
        }
    }

    /// How many more presses a switch's cap allows.
    pub fn presses_left(&self, row: &[u32], switch: usize) -> Option<u64> {
        let used = self.counters[switch].map_or(0, |place| row[place].into());
        self.problem.switches[switch].max_presses.map(|cap| cap - used)
    }

    /// The cost of a run, or of a net count.
    #[inline]
    pub fn price(&self, Move { switch, times }: Move) -> u64 {
        let action = &self.problem.switches[switch];
        let moves = if action.turn == Turn::Any { u64::from(times != 0) } else { times.unsigned_abs() };
        moves.saturating_mul(action.cost)
    }

    pub fn total_price(&self, moves: &[Move]) -> u64 {
        moves.iter().map(|&step| self.price(step)).fold(0, u64::saturating_add)
    }

    /// One press in `direction`, 1 or −1. If it isn't allowed, `after` is left in disorder.
    #[inline]
    pub fn press(&self, before: &[u32], after: &mut [u32], switch: usize, direction: i64) -> bool {
        let action = &self.problem.switches[switch];
        if action.condition.as_ref().is_some_and(|condition| !condition.holds(before)) {
            return false;
        }
        after.copy_from_slice(before);
        if let Some(place) = self.counters[switch] {
            if self.presses_left(before, switch) == Some(0) {
                return false;
            }
            after[place] += 1;
        }
        let fits = if action.parts.is_empty() {
            action.steps.iter().all(|step| self.turn(after, step.clock, direction * step.step))
        } else {
            self.apply_parts(action, before, after, direction)
        };
        fits && !match &self.problem.avoid {
            Condition::AnyOf(patterns) => self.avoided.matches(patterns, after),
            Condition::Test(test) => test.holds(|clock| after[clock]),
        }
    }

    fn apply_parts(&self, action: &Action, before: &[u32], after: &mut [u32], direction: i64) -> bool {
        let applies = |part: &&Part| part.condition.as_ref().is_none_or(|own| own.holds(before));
        let mut sums: Vec<(u32, i64)> = action.steps.iter().map(|step| (step.clock, step.step)).collect();
        let mut cycles_to_undo = Vec::new();
        for effect in action.parts.iter().filter(applies).flat_map(|part| &part.effects) {
            match effect {
                Effect::Cycle(cycle) if direction < 0 => cycles_to_undo.push(cycle),
                Effect::Cycle(cycle) => cycle.windows(2).rev().for_each(|pair| after.swap(pair[0], pair[1])),
                &Effect::Set { clock, position } => after[clock] = position,
                &Effect::Step { clock, step } => match sums.iter_mut().find(|sum| sum.0 as usize == clock) {
                    Some(sum) => sum.1 += i64::from(step),
                    None => sums.push((clock as u32, step.into())),
                },
                Effect::Computed(computed) => {
                    return computed.press(&|clock| before[clock], &mut |clock, position| after[clock] = position);
                }
            }
        }
        let fits = sums.into_iter().all(|(clock, sum)| self.turn(after, clock, direction * sum));
        for cycle in cycles_to_undo.iter().rev() {
            cycle.windows(2).for_each(|pair| after.swap(pair[0], pair[1]));
        }
        fits
    }

    /// Returns whether the clock allows it.
    #[inline]
    fn turn(&self, row: &mut [u32], clock: u32, amount: i64) -> bool {
        let clock = clock as usize;
        let modulus = i64::from(self.problem.moduli[clock]);
        let mut arrival = i64::from(row[clock]) + amount;
        if !(0..modulus).contains(&arrival) {
            arrival = match self.problem.overflows[clock] {
                Overflow::Wrap => arrival.rem_euclid(modulus),
                Overflow::Block => return false,
                Overflow::Clamp => arrival.clamp(0, modulus - 1),
            };
        }
        row[clock] = arrival as u32;
        true
    }

    /// Makes as many of a run's presses as are allowed, and returns how many, with its sign.
    pub fn advance(&self, row: &mut [u32], run: Move, meter: &mut Meter) -> Result<i64, Stop> {
        let action = &self.problem.switches[run.switch];
        let direction = run.times.signum();
        meter.tick(1 + action.steps.len())?;
        if action.condition.is_none() && action.parts.is_empty() && self.problem.avoid == Condition::NEVER {
            return Ok(direction * self.advance_at_once(row, run));
        }
        let mut before = row.to_vec();
        let mut made = 0;
        while made != run.times && self.press(&before, row, run.switch, direction) {
            meter.tick(self.width + self.further_work)?;
            before.copy_from_slice(row);
            made += direction;
        }
        row.copy_from_slice(&before);
        Ok(made)
    }

    /// Where nothing but ends and caps can stop a run, its length is a matter of division.
    fn advance_at_once(&self, row: &mut [u32], run: Move) -> i64 {
        let steps = &self.problem.switches[run.switch].steps;
        let direction = run.times.signum();
        let mut presses = run.times.unsigned_abs().min(self.presses_left(row, run.switch).unwrap_or(u64::MAX)) as i64;
        for step in steps {
            let clock = step.clock as usize;
            let room = if direction * step.step > 0 { self.problem.moduli[clock] - 1 - row[clock] } else { row[clock] };
            match self.problem.overflows[clock] {
                Overflow::Block => presses = presses.min(i64::from(room) / step.step.abs()),
                Overflow::Wrap | Overflow::Clamp => {}
            }
        }
        for step in steps {
            let modulus = i128::from(self.problem.moduli[step.clock as usize]);
            let amount = i128::from(direction * presses) * i128::from(step.step);
            let equivalent = match self.problem.overflows[step.clock as usize] {
                Overflow::Wrap => amount % modulus,
                Overflow::Block | Overflow::Clamp => amount.clamp(-modulus, modulus),
            };
            self.turn(row, step.clock, equivalent as i64);
        }
        if let Some(place) = self.counters[run.switch] {
            row[place] += presses as u32;
        }
        presses
    }

    /// Calls `visit` with each legal run of one switch and the row after it, in the order 1, −1, 2,
    /// −2, …, so that the smallest amount comes first. It returns whether longer runs in that
    /// direction are of interest. Those that only repeat earlier rows end sooner or later.
    pub fn for_each_run(
        &self,
        row: &[u32],
        switch: usize,
        scratch: &mut Vec<u32>,
        mut visit: impl FnMut(Move, &[u32]) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        scratch.resize(5 * self.width, 0);
        let (next, cursors) = scratch.split_at_mut(self.width);
        let mut is_open = [true, self.problem.switches[switch].turn != Turn::Forward];
        let mut length: i64 = 0;
        while is_open != [false, false] {
            length += 1;
            for (side, cursor) in cursors.chunks_exact_mut(2 * self.width).enumerate() {
                let (last, earlier) = cursor.split_at_mut(self.width);
                let (before, landmark) = if length == 1 { (row, row) } else { (&*last, &*earlier) };
                let direction = if side == 0 { 1 } else { -1 };
                is_open[side] = is_open[side]
                    && self.press(before, next, switch, direction)
                    && next != row
                    && next != landmark
                    && visit(Move::new(switch, direction * length), next)?;
                if is_open[side] {
                    last.copy_from_slice(next);
                    // Brent's method: a landmark that moves ever more rarely is met by any loop.
                    if length.count_ones() == 1 {
                        earlier.copy_from_slice(next);
                    }
                }
            }
        }
        Ok(())
    }
}
