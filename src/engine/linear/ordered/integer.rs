//! The cheapest net counts as an integer program, for clocks that block and for wide ranges.
//!
//! A program needs a bound on every count. Caps, periods and clocks that move one way give some.
//! The others get a box, which is widened until nothing outside it can be cheaper.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

use super::targets::blocks;
use crate::algebra::program::{Program, ProgramSearch};
use crate::budget::{Budget, Stop};
use crate::game::Game;
use crate::model::{Move, Outcome, PositionSet, Solution, Term, Turn};
use crate::problem::{Action, Ordered};

const WIDEST_BOX: i64 = 1 << 40;

/// A switch's net count, as variables with their signs.
type Count = SmallVec<[(usize, i64); 2]>;

/// The cheapest counts for any of the target's patterns.
///
/// A program takes each clock's allowed positions as one range, from the first to the last. If its
/// solution ends in a gap, the positions on either side of the gap make two new patterns.
pub(super) fn cheapest(game: &Game, row: &[u32], budget: &Budget) -> Outcome {
    let outlines = game.problem.finish.outlines();
    let mut open: Vec<Option<Cow<[Term]>>> = match &outlines {
        Some(patterns) => patterns.iter().map(|pattern| Some(pattern.terms().into())).collect(),
        None => vec![None],
    };
    let mut best: Option<Solution> = None;
    while let Some(terms) = open.pop() {
        // Costs saturate, so no number can stand for "no ceiling".
        let ceiling = best.as_ref().map(Solution::cost);
        let outcome = Formulation::new(game, row, terms.as_deref()).cheapest(ceiling, budget);
        let counts = outcome.best().filter(|counts| ceiling.is_none_or(|ceiling| counts.cost() < ceiling));
        let gapped = terms.as_deref().filter(|terms| terms.iter().any(|term| term.allowed.ranges().len() > 1));
        let halves = counts.and_then(|counts| split_at_gap(gapped?, &end_of(&game.problem, row, counts)));
        if halves.is_none() {
            best = counts.cloned().or(best);
        }
        match outcome {
            Outcome::Solved(_) | Outcome::Unsolvable(_) => {
                open.extend(halves.into_iter().flatten().map(|half| Some(half.into())))
            }
            Outcome::Stopped(unproved) => {
                // Nothing is known about the patterns that remain.
                let lower_bound = if open.is_empty() { unproved.lower_bound() } else { 0 };
                let lower_bound = lower_bound.min(ceiling.unwrap_or(u64::MAX));
                return Outcome::stopped(unproved.reason(), best, lower_bound);
            }
        }
    }
    Outcome::exhausted(best)
}

/// Where net counts take each clock, before it wraps.
pub(super) fn totals(problem: &Ordered, row: &[u32], counts: &[i64]) -> Vec<i128> {
    let mut totals: Vec<i128> = row[..problem.moduli.len()].iter().map(|&position| position.into()).collect();
    for (action, &count) in problem.switches.iter().zip(counts) {
        for step in &action.steps {
            totals[step.clock as usize] += i128::from(count) * i128::from(step.step);
        }
    }
    totals
}

fn end_of(problem: &Ordered, row: &[u32], counts: &Solution) -> Vec<u32> {
    let totals = totals(problem, row, counts.presses());
    totals.iter().zip(&problem.moduli).map(|(total, &modulus)| total.rem_euclid(modulus.into()) as u32).collect()
}

fn split_at_gap(terms: &[Term], end: &[u32]) -> Option<[Vec<Term>; 2]> {
    let index = terms.iter().position(|term| !term.allowed.contains(end[term.clock as usize]))?;
    let gap = end[terms[index].clock as usize];
    Some([0..=gap, gap..=u32::MAX].map(|side| {
        let mut terms = terms.to_vec();
        terms[index].allowed = terms[index].allowed.intersection(&PositionSet::new([side]));
        terms
    }))
}

/// The program for one pattern, in a box of any size.
struct Formulation<'a> {
    game: &'a Game,
    row: &'a [u32],
    /// `None` for `"same"`.
    terms: Option<&'a [Term]>,
    /// For each switch, a size that its net count need not pass, if one is known.
    limits: Vec<Option<i64>>,
}

impl<'a> Formulation<'a> {
    fn new(game: &'a Game, row: &'a [u32], terms: Option<&'a [Term]>) -> Self {
        let problem = &game.problem;
        let one_way = problem.one_way_clocks();
        let limit = |(switch, action): (usize, &Action)| {
            let rooms = action.steps.iter().filter(|step| one_way[step.clock as usize]).map(|step| {
                let (position, modulus) = (row[step.clock as usize], problem.moduli[step.clock as usize]);
                i64::from(if step.step > 0 { modulus - 1 - position } else { position }) / step.step.abs()
            });
            let cap = game.presses_left(row, switch).and_then(|left| i64::try_from(left).ok());
            let longest_count =
                period(problem, action).map(|own| if action.turn == Turn::Forward { own - 1 } else { own / 2 });
            rooms.chain(cap).chain(longest_count).min().filter(|&limit| limit <= WIDEST_BOX)
        };
        Formulation { game, row, terms, limits: problem.switches.iter().enumerate().map(limit).collect() }
    }

    /// Unsolvable if no counts cost less than `ceiling`.
    fn cheapest(&self, ceiling: Option<u64>, budget: &Budget) -> Outcome {
        let problem = &self.game.problem;
        if self.terms.into_iter().flatten().any(|term| term.allowed.ranges().is_empty()) {
            return Outcome::Unsolvable(None);
        }
        let span: i64 = problem.moduli.iter().map(|&modulus| i64::from(modulus)).sum();
        let mut size = (4 * span).min(WIDEST_BOX);
        loop {
            let (program, variables) = self.program(size);
            let mut search = ProgramSearch::new(program);
            if let Some(ceiling) = ceiling {
                search.lower_ceiling(ceiling.into());
            }
            let ended = search.run(budget);
            let best = search.best().map(|point| {
                let net = |terms: &Count| terms.iter().map(|&(at, sign)| sign * point.values[at]).sum();
                Solution::from_counts(
                    u64::try_from(point.cost).unwrap_or(u64::MAX),
                    variables.iter().map(net).collect(),
                )
            });
            let outside = self.least_cost_outside(size);
            if let Err(stop) = ended {
                let inside = search.lower_bound().clamp(0, u64::MAX.into()) as u64;
                return Outcome::stopped(stop, best, inside.min(outside.unwrap_or(u64::MAX)));
            }
            let Some(outside) = outside else { return Outcome::exhausted(best) };
            let to_beat = best.as_ref().map(Solution::cost).or(ceiling);
            if to_beat.is_some_and(|cost| cost <= outside) || size as f64 >= self.sufficient_box() {
                return Outcome::exhausted(best);
            }
            if size == WIDEST_BOX {
                // No memory would hold a sequence that long.
                return Outcome::stopped(Stop::Memory, best, outside);
            }
            size = (size << 4).min(WIDEST_BOX);
        }
    }

    /// The least that counts cost if one of them leaves the box. `None` if no count needs the box.
    fn least_cost_outside(&self, size: i64) -> Option<u64> {
        let problem = &self.game.problem;
        let boxed = problem.switches.iter().enumerate().filter(|&(switch, _)| self.limits[switch].is_none());
        let price = |(switch, action): (usize, &Action)| match action.turn {
            Turn::Forward | Turn::Both => self.game.price(Move::new(switch, size + 1)),
            Turn::Any => ((size / longest_run(problem, action).max(1) + 1) as u64).saturating_mul(action.cost),
        };
        boxed.map(price).min()
    }

    /// A box that holds some cheapest solution, if there is any. A cheapest sequence passes no row
    /// twice, nor does one move. And an integer program in n variables has an optimum within
    /// (n + 1) times its largest subdeterminant (Schrijver, Theory of Linear and Integer
    /// Programming, 17.1), which Hadamard's inequality bounds by the lengths of its columns.
    fn sufficient_box(&self) -> f64 {
        let problem = &self.game.problem;
        let rows = self.game.max_rows();
        let has_long_moves = problem.switches.iter().any(|action| action.turn == Turn::Any);
        if has_long_moves {
            return rows * f64::from(problem.moduli.iter().copied().max().unwrap_or(1));
        }
        let length = |action: &Action| action.steps.iter().map(|step| (step.step as f64).powi(2)).sum::<f64>().sqrt();
        let mut determinant: f64 = problem.switches.iter().map(|action| length(action).max(1.0)).product();
        for (&modulus, &overflow) in problem.moduli.iter().zip(&problem.overflows) {
            determinant *= if blocks(overflow) { 1.0 } else { f64::from(modulus) };
        }
        if self.terms.is_none() {
            determinant *= (problem.moduli.len() as f64).sqrt();
        }
        let constants = self.limits.iter().flatten().copied().chain(problem.moduli.iter().map(|&own| own.into()));
        let variables = (2 * problem.switches.len() + problem.moduli.len() + 2) as f64;
        rows.min(variables * variables * constants.max().unwrap_or(1) as f64 * determinant)
    }

    /// With each switch's net count.
    fn program(&self, size: i64) -> (Program, Vec<Count>) {
        let problem = &self.game.problem;
        let mut program = Program::with_capacity(problem.switches.len(), problem.moduli.len());
        let mut counts = Vec::with_capacity(problem.switches.len());
        let room = problem.switches.len().min(16);
        let mut sums: Vec<Vec<(usize, i64)>> = problem.moduli.iter().map(|_| Vec::with_capacity(room)).collect();
        // For each wrapping clock, the least and the most that presses can add to it.
        let mut reach = vec![(0_i128, 0_i128); problem.moduli.len()];
        for (action, limit) in problem.switches.iter().zip(&self.limits) {
            let most = limit.unwrap_or(size);
            let count = self.add_count(&mut program, action, most);
            for step in &action.steps {
                let clock = step.clock as usize;
                let mut step = step.step;
                if !blocks(problem.overflows[clock]) {
                    step = least_residue(step, problem.moduli[clock]);
                    let ahead = i128::from(most) * i128::from(step);
                    let behind = if action.turn == Turn::Forward { 0 } else { -ahead };
                    reach[clock].0 += ahead.min(behind);
                    reach[clock].1 += ahead.max(behind);
                }
                for &(variable, sign) in count.as_slice() {
                    sums[clock].push((variable, sign * step));
                }
            }
            counts.push(count);
        }

        let mut ends: Vec<RangeInclusive<u32>> = problem.moduli.iter().map(|modulus| 0..=modulus - 1).collect();
        for term in self.terms.into_iter().flatten() {
            let ranges = term.allowed.ranges();
            ends[term.clock as usize] = *ranges[0].start()..=*ranges[ranges.len() - 1].end();
        }
        let face = self.terms.is_none().then(|| program.variable(0..=i64::from(problem.moduli[0]) - 1, 0));
        for (clock, mut sum) in sums.into_iter().enumerate() {
            let (position, modulus) = (i64::from(self.row[clock]), i64::from(problem.moduli[clock]));
            let (mut first, mut last) = (i64::from(*ends[clock].start()), i64::from(*ends[clock].end()));
            if let Some(face) = face {
                sum.push((face, -1));
                (first, last) = (0, 0);
            }
            if !blocks(problem.overflows[clock]) {
                if last - first + 1 == modulus {
                    continue;
                }
                let laps = |added: i128| (added + i128::from(position)).div_euclid(modulus.into()) as i64;
                sum.push((program.variable(laps(reach[clock].0)..=laps(reach[clock].1), 0), -modulus));
            }
            program.row(sum, first - position..=last - position);
        }
        (program, counts)
    }

    fn add_count(&self, program: &mut Program, action: &Action, most: i64) -> Count {
        let problem = &self.game.problem;
        let cost = i64::try_from(action.cost).unwrap_or(i64::MAX);
        // Half a period either way leads to the same state, and is written as forwards.
        let max_back = period(problem, action).map_or(most, |own| most.min((own - 1) / 2));
        match action.turn {
            Turn::Forward => smallvec![(program.variable(0..=most, cost), 1)],
            Turn::Both => smallvec![(program.variable(0..=most, cost), 1), (program.variable(0..=max_back, cost), -1)],
            Turn::Any => {
                let run = longest_run(problem, action).min(most);
                let count = program.variable(-max_back..=most, 0);
                let moves = program.variable(0..=if run == 0 { 0 } else { Integer::div_ceil(&most, &run) }, cost);
                program.row([(count, 1), (moves, -run.max(1))], i64::MIN..=0);
                program.row([(count, 1), (moves, run.max(1))], 0..=i64::MAX);
                smallvec![(count, 1)]
            }
        }
    }
}

fn least_residue(step: i64, modulus: u32) -> i64 {
    let (residue, modulus) = (step.rem_euclid(modulus.into()), i64::from(modulus));
    if 2 * residue > modulus { residue - modulus } else { residue }
}

/// The number of presses that change nothing, for a switch that turns only wrapping clocks.
fn period(problem: &Ordered, action: &Action) -> Option<i64> {
    let mut period: i64 = 1;
    for step in &action.steps {
        if blocks(problem.overflows[step.clock as usize]) {
            return None;
        }
        let modulus = i64::from(problem.moduli[step.clock as usize]);
        let own = modulus / modulus.gcd(&step.step);
        period = (period / period.gcd(&own)).checked_mul(own)?;
    }
    Some(period)
}

/// The most presses in a row that a switch's blocking clocks allow.
pub(super) fn longest_run(problem: &Ordered, action: &Action) -> i64 {
    let blocking = action.steps.iter().filter(|step| blocks(problem.overflows[step.clock as usize]));
    blocking.map(|step| i64::from(problem.moduli[step.clock as usize] - 1) / step.step.abs()).min().unwrap_or(i64::MAX)
}
