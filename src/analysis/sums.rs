//! The sums of dials that give each switch's count from any position.
//!
//! Weights on the dials give such a sum if a press of that switch changes it by one unit, and a press of any other by
//! nothing. That is a puzzle too, with the roles exchanged: its switches are the dials, and its clocks the switches.
//! So its cheapest solution is the sum with the smallest weights. If every switch has a sum, no start has two solutions.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;

use crate::algebra::prime_powers;
use crate::budget::Limits;
use crate::diagnostic::Error;
use crate::model::{Goal, Order, Outcome, Puzzle, State, SwitchBuilder, Target, Turn};
use crate::solve::{Engine, Solver, Strategy};

/// From a solvable state, one switch's count is `(constant + Σ weight × position) mod modulus ÷ divisor`.
///
/// The divisor is 1 where that is possible. It isn't for a switch that only ever turns by two of eight positions, say.
pub(crate) struct Sum {
    /// Rising clocks, each with a weight that is not 0.
    pub weights: Vec<(usize, i64)>,
    pub constant: i64,
    pub modulus: u32,
    pub divisor: u32,
}

/// One for each switch. `None` where order matters, the target offers a choice, a start can have several solutions, or
/// a sum would need a modulus of 2^31 or more.
pub(crate) fn sums(puzzle: &Puzzle, target: &Target, limits: &Limits) -> Result<Option<Vec<Sum>>, Error> {
    let wanted: Vec<(usize, u32)> = match (puzzle.order(), target.goal()) {
        (Order::Unreduced | Order::Matters, _) | (_, Goal::Patterns(_) | Goal::Formulas(_)) => return Ok(None),
        (Order::Irrelevant, Goal::Same) => (0..puzzle.clocks.count()).map(|clock| (clock, 0)).collect(),
        (Order::Irrelevant, Goal::Positions(positions)) => {
            positions.iter().enumerate().filter_map(|(clock, &position)| Some((clock, position?))).collect()
        }
    };
    let is_same = *target.goal() == Goal::Same;
    let mut finder = Finder { puzzle, wanted, is_same, limits, solvers: BTreeMap::new() };
    (0..puzzle.rules().len()).map(|switch| finder.sum(switch)).collect()
}

struct Finder<'a> {
    puzzle: &'a Puzzle,
    /// The clocks that the target fixes, and where.
    wanted: Vec<(usize, u32)>,
    /// Turning all clocks alike must then leave a sum as it is.
    is_same: bool,
    limits: &'a Limits,
    /// For the exchanged puzzle of each modulus.
    solvers: BTreeMap<u32, Solver>,
}

impl Finder<'_> {
    fn sum(&mut self, switch: usize) -> Result<Option<Sum>, Error> {
        let Ok(period) = u32::try_from(self.puzzle.rules()[switch].period) else { return Ok(None) };
        if period == 1 {
            return Ok(Some(Sum { weights: Vec::new(), constant: 0, modulus: 1, divisor: 1 }));
        }
        for modulus in self.moduli(period) {
            let divisor = modulus / period;
            let Some(counts) = self.solve(switch, modulus, divisor)? else { continue };
            let weight = |(&(clock, _), count): (&(usize, u32), i64)| (clock, count * self.unit(clock, modulus));
            let mut weights = Vec::from_iter(self.wanted.iter().zip(counts).map(weight));
            let at_target =
                weights.iter().zip(&self.wanted).map(|(own, wanted)| i128::from(own.1) * i128::from(wanted.1));
            let constant = (-at_target.sum::<i128>()).rem_euclid(modulus.into()) as i64;
            weights.retain(|&(_, weight)| weight != 0);
            return Ok(Some(Sum { weights, constant, modulus, divisor }));
        }
        Ok(None)
    }

    /// The multiples of `period` that are worth trying, rising. A count is a character of the group of counts. If no
    /// start has two solutions it extends to the group of states, where its order has only the primes of the period,
    /// each at most as often as some clock's modulus has it.
    fn moduli(&self, period: u32) -> Vec<u32> {
        let mut moduli = vec![period];
        for ring in prime_powers(period) {
            let power_in = |modulus: u32| prime_powers(modulus).into_iter().find(|own| own.prime == ring.prime);
            let clocks = BTreeSet::from_iter(self.puzzle.moduli().iter().copied());
            let highest = clocks.into_iter().filter_map(power_in).map(|own| own.modulus).max().unwrap_or(1);
            let factors = std::iter::successors(Some(1_u32), |factor| factor.checked_mul(ring.prime));
            let factors = factors.take_while(|&factor| factor <= highest / ring.modulus);
            let multiples = factors.flat_map(|factor| moduli.iter().filter_map(move |own| own.checked_mul(factor)));
            moduli = multiples.collect();
        }
        moduli.retain(|&modulus| i32::try_from(modulus).is_ok());
        moduli.sort_unstable();
        moduli
    }

    /// A clock's weight is a multiple of this, so that wrapping leaves the sum as it is.
    fn unit(&self, clock: usize, modulus: u32) -> i64 {
        (modulus / modulus.gcd(&self.puzzle.moduli()[clock])).into()
    }

    /// The weights, in units, under which a press of `switch` lowers the sum by `divisor`.
    fn solve(&mut self, switch: usize, modulus: u32, divisor: u32) -> Result<Option<Vec<i64>>, Error> {
        let count = self.puzzle.rules().len() + usize::from(self.is_same);
        let mut solver = match self.solvers.remove(&modulus) {
            Some(solver) => solver,
            None => Solver::new(&self.exchanged(count, modulus)?)
                .strategy(Strategy::Only(Engine::Linear))
                .limits(self.limits),
        };
        let start = State::new((0..count).map(|own| if own == switch { divisor } else { 0 }));
        let outcome =
            solver.solve_briefly(&start, &Target::new(vec![0; count]), &|outcome| outcome.best().is_some())?;
        self.solvers.insert(modulus, solver);
        match (&outcome, outcome.best()) {
            (_, Some(best)) => Ok(Some(best.presses().to_vec())),
            (Outcome::Stopped(unproved), None) => Err(unproved.reason().into()),
            (Outcome::Solved(_) | Outcome::Unsolvable(_), None) => Ok(None),
        }
    }

    fn exchanged(&self, count: usize, modulus: u32) -> Result<Puzzle, Error> {
        let mut steps = vec![Vec::new(); self.puzzle.clocks.count()];
        for switch in 0..self.puzzle.rules().len() {
            self.puzzle
                .wires(switch)
                .iter()
                .for_each(|wire| steps[wire.clock as usize].push((switch, wire.step.into())));
        }
        let mut builder = Puzzle::builder(vec![modulus; count]);
        for &(clock, _) in &self.wanted {
            let unit = self.unit(clock, modulus);
            let own = steps[clock].iter().copied().chain(self.is_same.then_some((count - 1, 1_i64)));
            let own = own.map(|(switch, step)| (switch, step * unit % i64::from(modulus)));
            builder = builder.switch(SwitchBuilder::with_steps(own).turn(Turn::Both).cost(unit as u64));
        }
        builder.build()
    }
}
