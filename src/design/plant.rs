//! Fits wires to the starts that a brief gives.
//!
//! A random wiring seldom solves them, and nothing tells how near it came. But with press counts planted for each start,
//! each clock is an equation of its own: the steps on it, times those counts, must add up to its way to the target. So
//! this anneals wires and counts together, for the fewest equations that fail. It sees only steps, and proves nothing.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand_pcg::Pcg64;

use super::brief::Brief;
use super::space::{Space, Wiring};
use super::starts::{add_presses, any_goal, most_presses, total_price};
use crate::file::Case;
use crate::model::{Overflow, Puzzle, Rule, Turn, Wire};
use crate::tuning::{PLANT_ODDS, PLANT_RUNS, PLANT_STEPS};

/// Keeps every sum of steps within 63 bits.
const MAX_COUNT: u64 = 1 << 20;

/// The counts that are planted for one start.
struct Plan<'a> {
    case: &'a Case,
    costs: RangeInclusive<u64>,
    counts: Vec<i64>,
    /// Whether they are those of the case's `solution`.
    is_fixed: bool,
    /// How far each clock has to go, unless it is free.
    ways: Vec<Option<i64>>,
    /// What the counts leave of that.
    rests: Vec<Option<i64>>,
}

pub(super) struct Planter<'a> {
    space: &'a Space<'a>,
    cases: Vec<&'a Case>,
    /// Of the given switches, and then of the new ones.
    rules: Vec<Rule>,
    plans: Vec<Plan<'a>>,
    /// Where the last run ended if that failed, and how many did in a row.
    unfinished: Option<(Wiring, u32)>,
}

impl<'a> Planter<'a> {
    /// `None` if there is nothing to fit.
    pub fn new(brief: &'a Brief) -> Option<Self> {
        let cases: Vec<&Case> = brief.given().filter(|case| case.expect.is_some()).collect();
        let space = &brief.space;
        let rules = space.puzzle.rules().iter().copied().chain(std::iter::repeat_n(space.rule, space.switch_count));
        let is_of_use = !cases.is_empty() && space.switch_count > 0;
        is_of_use.then(|| Planter { space, cases, rules: rules.collect(), plans: Vec::new(), unfinished: None })
    }

    /// A wiring whose steps can solve every start, near `wiring` or near where the last run failed. It adds to `work`.
    pub fn run(&mut self, wiring: Wiring, random: &mut Pcg64, work: &mut u64) -> Option<Wiring> {
        let unfinished = self.unfinished.take();
        let is_spent = unfinished.as_ref().is_some_and(|&(_, failures)| failures >= PLANT_RUNS);
        if self.plans.is_empty() || is_spent || (unfinished.is_none() && random.random_ratio(1, 4)) {
            let puzzle = self.space.puzzle_with(&wiring);
            self.plans = self.cases.iter().map(|case| Plan::new(&puzzle, case, random)).collect();
        }
        let (mut wiring, failures) = unfinished.filter(|_| !is_spent).unwrap_or((wiring, 0));
        let mut unmet = 0;
        for plan in &mut self.plans {
            plan.rests.clone_from(&plan.ways);
            for switch in 0..self.rules.len() {
                plan.press(self.space.puzzle, wires_of(self.space, &wiring, switch), plan.counts[switch]);
            }
            unmet += plan.rests.iter().flatten().filter(|&&rest| rest != 0).count() as i64;
        }
        for _ in 0..PLANT_STEPS {
            *work += 8 + (self.plans.len() + self.rules.len() / 8) as u64;
            if unmet == 0 && self.plans.iter().all(|plan| plan.excess(&self.rules) == 0) {
                return Some(wiring);
            }
            let change = if random.random() { self.rewire(&mut wiring, random) } else { self.recount(&wiring, random) };
            unmet += change.unwrap_or(0);
        }
        self.unfinished = Some((wiring, failures + 1));
        None
    }

    /// This and [`Planter::recount`] return how many more equations fail, if they made a change.
    fn rewire(&mut self, wiring: &mut Wiring, random: &mut Pcg64) -> Option<i64> {
        let (index, wires) = self.space.rewired(wiring, random)?;
        let puzzle = self.space.puzzle;
        let switch = puzzle.rules().len() + index;
        let mut replace = |old: &[Wire], new: &[Wire]| -> i64 {
            let in_plan = |plan: &mut Plan| {
                plan.press(puzzle, old, -plan.counts[switch]) + plan.press(puzzle, new, plan.counts[switch])
            };
            self.plans.iter_mut().map(in_plan).sum()
        };
        let change = replace(&wiring[index], &wires);
        if !accepts(change, random) {
            replace(&wires, &wiring[index]);
            return None;
        }
        wiring[index] = wires;
        Some(change)
    }

    /// Changes one count, so that one of its clocks comes right or else by 1. Another makes up for the cost, if need be.
    fn recount(&mut self, wiring: &Wiring, random: &mut Pcg64) -> Option<i64> {
        let Planter { space, rules, plans, .. } = self;
        let index = random.random_range(0..plans.len());
        let plan = Some(&mut plans[index]).filter(|plan| !plan.is_fixed)?;
        let [first, second] = [(); 2].map(|()| random.random_range(0..rules.len()));
        let wires = wires_of(space, wiring, first);
        let wire = wires.get(random.random_range(0..wires.len().max(1)))?;
        let presses = match plan.rests[wire.clock as usize].filter(|rest| rest % i64::from(wire.step).max(1) == 0) {
            Some(rest) if rest != 0 && wire.step != 0 => rest / i64::from(wire.step),
            _ => [1, -1][random.random_range(0..2)],
        };
        let mut count = plan.counts[first] + presses;
        if space.puzzle.overflow_of(wire.clock as usize) == Overflow::Wrap {
            let period = space.puzzle.moduli()[wire.clock as usize].into();
            let on_clock = Rule { period, ..rules[first] };
            count = if rules[first].period > period && random.random() {
                count
            } else {
                on_clock.count(on_clock.residue(count))
            };
        }

        let (before, excess) = ([plan.counts[first], plan.counts[second]], plan.excess(rules));
        let set = |plan: &mut Plan, switch: usize, count: i64| {
            let presses = count - std::mem::replace(&mut plan.counts[switch], count);
            plan.press(space.puzzle, wires_of(space, wiring, switch), presses)
        };
        let mut change = set(plan, first, count);
        if plan.excess(rules) > excess && second != first {
            let gained = count.abs() - before[0].abs();
            change += set(plan, second, if before[1] < 0 { before[1] + gained } else { before[1] - gained });
        }
        let is_allowed = |switch: usize| {
            let (rule, count) = (&rules[switch], plan.counts[switch]);
            (count >= 0 || rule.turn != Turn::Forward)
                && (count != 0 || !plan.case.needs_every_switch())
                && count.unsigned_abs() <= most_presses(space.puzzle.order(), rule).min(MAX_COUNT)
        };
        if is_allowed(first) && is_allowed(second) && plan.excess(rules) <= excess && accepts(change, random) {
            return Some(change);
        }
        set(plan, second, before[1]);
        set(plan, first, before[0]);
        None
    }
}

/// Metropolis' rule at a fixed temperature.
fn accepts(change: i64, random: &mut Pcg64) -> bool {
    (0..change).all(|_| random.random_ratio(1, PLANT_ODDS))
}

fn wires_of<'w>(space: &'w Space, wiring: &'w Wiring, switch: usize) -> &'w [Wire] {
    match switch.checked_sub(space.puzzle.rules().len()) {
        Some(index) => &wiring[index],
        None => space.puzzle.wires(switch),
    }
}

impl<'a> Plan<'a> {
    fn new(puzzle: &Puzzle, case: &'a Case, random: &mut Pcg64) -> Self {
        let mut costs = case.expect.clone().unwrap_or(0..=u64::MAX);
        let mut counts = vec![0_i64; puzzle.rules().len()];
        let pinned = case.solution().and_then(|moves| puzzle.parse_moves(moves).ok());
        match &pinned {
            Some(moves) => {
                moves.iter().for_each(|step| counts[step.switch] = counts[step.switch].saturating_add(step.times));
                costs = 0..=u64::MAX;
            }
            None => {
                let highest = costs.start().saturating_add(2 * counts.len() as u64).min(*costs.end());
                let aim = random.random_range(*costs.start()..=highest);
                add_presses(puzzle, &mut counts, aim, case.needs_every_switch(), random);
            }
        }
        counts.iter_mut().for_each(|count| *count = (*count).clamp(-(MAX_COUNT as i64), MAX_COUNT as i64));
        let goal = any_goal(puzzle, &case.target, random);
        let way = |(clock, &from): (usize, &u32)| {
            let is_free = case.target.positions().is_some_and(|wanted| wanted[clock].is_none());
            (!is_free).then(|| on_clock(puzzle, clock, i64::from(goal[clock]) - i64::from(from)))
        };
        let ways = case.start.positions().iter().enumerate().map(way).collect();
        Plan { case, costs, counts, is_fixed: pinned.is_some(), ways, rests: Vec::new() }
    }

    /// Takes presses off the rests, and returns how many more of those are not 0.
    fn press(&mut self, puzzle: &Puzzle, wires: &[Wire], presses: i64) -> i64 {
        let mut change = 0;
        for wire in wires {
            let Some(rest) = &mut self.rests[wire.clock as usize] else { continue };
            change -= i64::from(*rest != 0);
            *rest = on_clock(puzzle, wire.clock as usize, rest.wrapping_sub(presses.wrapping_mul(wire.step.into())));
            change += i64::from(*rest != 0);
        }
        change
    }

    /// How far the cost of the counts is from what the case expects.
    fn excess(&self, rules: &[Rule]) -> u64 {
        let cost = total_price(rules, &self.counts);
        cost.abs_diff(cost.clamp(*self.costs.start(), *self.costs.end()))
    }
}

fn on_clock(puzzle: &Puzzle, clock: usize, amount: i64) -> i64 {
    match puzzle.overflow_of(clock) {
        Overflow::Wrap => amount.rem_euclid(puzzle.moduli()[clock].into()),
        Overflow::Block | Overflow::Clamp => amount,
    }
}
