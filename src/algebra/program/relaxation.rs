//! The linear relaxation of a program, solved in floating point by microlp.

use std::f64::consts::GOLDEN_RATIO;

use microlp::{ComparisonOp, Constraint, OptimizationDirection, Problem, Solution, SolveOptions, Variable};

use super::model::{Interval, Program, Row, span};
use crate::budget::Budget;
use crate::platform::threads;

/// How much costlier than the most expensive variable it is to pass a bound that was added later.
const PENALTY: f64 = 1e4;
/// Setting up a solve takes about as long as so many of its iterations.
const SETTING_UP: u64 = 24;
/// And adding a cut to a solved relaxation, as long as so many.
const ITERATIONS_PER_CUT: u64 = 8;
/// Costs are made slightly unequal, since the simplex method wanders among ties. That lowers a bound
/// by at most this.
const MAX_JITTER: f64 = 0.05;
/// A relaxation below this size is solved in a moment, which a thread of its own would only prolong.
const LARGE: usize = 1 << 13;
/// A value counts as within a bound, or as whole, if no row would notice more than this.
pub(super) const TOLERANCE: f64 = 1e-6;

/// A solved relaxation, which can follow bounds as they narrow.
#[derive(Clone)]
pub(super) struct Relaxation {
    solution: Solution,
    /// `None` for a variable that was fixed from the start.
    variables: Vec<Option<Variable>>,
    /// `None` for a row that the bounds implied.
    constraints: Vec<Option<Constraint>>,
    /// By how much the later bounds are passed. It keeps the relaxation feasible, so that even
    /// bounds that hold no point come with multipliers.
    excess: Variable,
    /// How many more bounds, and how many more cuts, are worth adding before starting afresh.
    bounds_left: usize,
    cuts_left: usize,
    /// What solving from scratch took.
    first_iterations: u64,
    /// The number of variables, rows and terms.
    size: usize,
}

/// What a relaxation minimises.
#[derive(Clone, Copy)]
pub(super) enum Objective {
    Cost,
    /// By how much the rows are missed. Its multipliers may refute bounds that hold no point.
    Violation,
}

impl Relaxation {
    /// Solves from scratch. `None` if that fails for any reason, infeasibility among them.
    pub fn new(
        program: &Program,
        bounds: &[Interval],
        objective: Objective,
        work: &mut u64,
        budget: &Budget,
    ) -> Option<Self> {
        budget.check().ok()?;
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut variables = Vec::with_capacity(bounds.len());
        let spread = bounds.iter().zip(&program.costs).map(|(range, &cost)| (range.width() as f64 * cost as f64).abs());
        let jitter = MAX_JITTER / spread.sum::<f64>().max(1e3);
        for (index, (interval, &cost)) in bounds.iter().zip(&program.costs).enumerate() {
            let cost = match objective {
                Objective::Cost => cost as f64 * (1.0 - jitter * ((index * index) as f64 * GOLDEN_RATIO).fract()),
                Objective::Violation => 0.0,
            };
            let range = (interval.low as f64, interval.high as f64);
            variables.push((!interval.is_fixed()).then(|| problem.add_var(cost, range)));
        }
        let max_cost = program.costs.iter().map(|cost| cost.unsigned_abs()).fold(1, u64::max);
        let excess = problem.add_var(PENALTY * max_cost as f64, (0.0, f64::INFINITY));
        let mut size = variables.iter().flatten().count();

        let mut constraints = Vec::with_capacity(program.rows.len());
        for row in &program.rows {
            let (least, most) = span(&row.terms, bounds);
            if row.low <= least && most <= row.high {
                constraints.push(None);
                continue;
            }
            let (mut terms, fixed) = open_terms(row, &variables, bounds);
            if let Objective::Violation = objective {
                terms.extend([1.0, -1.0].map(|sign| (problem.add_var(1.0, (0.0, f64::INFINITY)), sign)));
            }
            let (comparison, side) = if row.is_equation() {
                (ComparisonOp::Eq, row.low)
            } else if row.low <= least {
                (ComparisonOp::Le, row.high)
            } else if most <= row.high {
                (ComparisonOp::Ge, row.low)
            } else {
                terms.push((problem.add_var(0.0, (0.0, (row.high - row.low) as f64)), -1.0));
                (ComparisonOp::Eq, row.low)
            };
            size += 4 + terms.len();
            constraints.push(Some(problem.add_constraint(terms, comparison, (side - fixed) as f64)));
        }

        let mut options = SolveOptions::default();
        options.presolve = false;
        options.time_limit = budget.time_left();
        *work += solving_work(size, 0);
        let solution = simplex(size, budget, move || problem.solve_with(options).ok()?.into_solution().ok())?;
        let first_iterations = solution.stats().lp_iterations;
        *work += solving_work(size, first_iterations);
        let room = 16 + constraints.len() / 2;
        Some(Relaxation {
            solution,
            variables,
            constraints,
            excess,
            bounds_left: room,
            cuts_left: room,
            first_iterations,
            size,
        })
    }

    /// Adds those of `bounds` that the optimum passes, one at a time and from a warm start.
    /// `None` if that fails, or if starting afresh would be quicker.
    pub fn follow(mut self, bounds: &[Interval], weights: &[f64], work: &mut u64, budget: &Budget) -> Option<Self> {
        if self.is_stale(bounds) {
            return None;
        }
        while !self.is_strained() {
            let Some((variable, comparison, side)) = self.most_passed(bounds, weights) else { break };
            self.bounds_left = self.bounds_left.checked_sub(1)?;
            let give = if let ComparisonOp::Le = comparison { -1.0 } else { 1.0 };
            let terms = vec![(variable, 1.0), (self.excess, give)];
            self = self.with_constraint(terms, comparison, side, work, budget)?.0;
        }
        Some(self)
    }

    /// Whether most of its variables have been fixed since it was made.
    pub fn is_stale(&self, bounds: &[Interval]) -> bool {
        let open_count = bounds.iter().filter(|interval| !interval.is_fixed()).count();
        2 * open_count + 16 < self.variables.iter().flatten().count()
    }

    /// Whether so many cuts are quicker to add one at a time than by starting afresh.
    pub fn has_room_for(&self, cut_count: usize) -> bool {
        cut_count <= self.cuts_left && ITERATIONS_PER_CUT * cut_count as u64 <= SETTING_UP + self.first_iterations
    }

    /// Adds the program's last row, of which only the lower side counts.
    pub fn with_cut(mut self, cut: &Row, bounds: &[Interval], work: &mut u64, budget: &Budget) -> Option<Self> {
        let (terms, fixed) = open_terms(cut, &self.variables, bounds);
        self.cuts_left -= 1;
        let (mut relaxation, constraint) =
            self.with_constraint(terms, ComparisonOp::Ge, (cut.low - fixed) as f64, work, budget)?;
        relaxation.constraints.push(Some(constraint));
        Some(relaxation)
    }

    fn with_constraint(
        mut self,
        terms: Vec<(Variable, f64)>,
        comparison: ComparisonOp,
        side: f64,
        work: &mut u64,
        budget: &Budget,
    ) -> Option<(Self, Constraint)> {
        let iterations = self.solution.stats().lp_iterations;
        self.size += 4 + terms.len();
        let solution = self.solution;
        let add = move || solution.add_constraint(terms, comparison, side).ok();
        let (outcome, constraint) = simplex(self.size, budget, add)?;
        self.solution = outcome.into_solution().ok()?;
        *work += solving_work(self.size, self.solution.stats().lp_iterations - iterations);
        Some((self, constraint))
    }

    fn most_passed(&self, bounds: &[Interval], weights: &[f64]) -> Option<(Variable, ComparisonOp, f64)> {
        let mut worst = None;
        let mut most = TOLERANCE;
        for ((variable, interval), weight) in self.variables.iter().zip(bounds).zip(weights) {
            let &Some(variable) = variable else { continue };
            let value = self.solution.var_value(variable);
            let side = value.clamp(interval.low as f64, interval.high as f64);
            let passed = (value - side).abs() * weight;
            if passed > most {
                most = passed;
                worst = Some((variable, if value > side { ComparisonOp::Le } else { ComparisonOp::Ge }, side));
            }
        }
        worst
    }

    /// Whether the optimum pays to pass a bound, which suggests that the bounds hold no point.
    pub fn is_strained(&self) -> bool {
        self.solution.var_value(self.excess) > TOLERANCE / PENALTY
    }

    /// The optimum, moved into `bounds`.
    pub fn values(&self, bounds: &[Interval]) -> Vec<f64> {
        let value = |(variable, interval): (&Option<Variable>, &Interval)| {
            let value = variable.map_or(0.0, |variable| self.solution.var_value(variable));
            value.clamp(interval.low as f64, interval.high as f64)
        };
        self.variables.iter().zip(bounds).map(value).collect()
    }

    /// The dual value of each row.
    pub fn multipliers(&self) -> Vec<f64> {
        let dual = |constraint: &Option<Constraint>| self.solution.dual((*constraint)?);
        self.constraints.iter().map(|constraint| dual(constraint).unwrap_or(0.0)).collect()
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        4096 + 96 * self.size
    }
}

/// Makes a call to microlp, unless a limit cuts in.
///
/// microlp can't be interrupted, and looks at its deadline only every 1,000 iterations. Solving in
/// slices of time would make its path depend on the machine's speed. So a long call is left behind.
fn simplex<T: Send + 'static>(
    size: usize,
    budget: &Budget,
    call: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    budget.check().ok()?;
    if size < LARGE { call() } else { threads::run_while(|| budget.check().is_ok(), call)? }
}

/// A row's terms in the relaxation's variables, and the sum of those that it has as fixed.
fn open_terms(row: &Row, variables: &[Option<Variable>], bounds: &[Interval]) -> (Vec<(Variable, f64)>, i128) {
    let mut terms = Vec::with_capacity(row.terms.len() + 3);
    let mut fixed = 0;
    for &(variable, coefficient) in &row.terms {
        match variables[variable] {
            Some(open) => terms.push((open, coefficient as f64)),
            None => fixed += i128::from(coefficient) * i128::from(bounds[variable].low),
        }
    }
    (terms, fixed)
}

/// About the work of solving a program's relaxation from scratch.
pub(super) fn foreseen_work(program: &Program) -> u64 {
    solving_work(program.size(), program.rows.len() as u64)
}

fn solving_work(size: usize, iterations: u64) -> u64 {
    500 + size as u64 * (SETTING_UP + iterations) / 4
}
