//! A wiring's algebra, and the least costs of all its starts by whichever method is less work.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::classes;
use super::count::product;
use crate::budget::{Budget, Stop};
use crate::engine::bfs::Census;
use crate::engine::linear::{Equations, Quiet};
use crate::model::{Goal, Puzzle, State, Target};
use crate::problem::Problem;
use crate::solve::Size;

/// The default budget: nodes of the state graph, work on its edges, and work on classes.
const DEFAULT_NODES: usize = 1 << 21;
const DEFAULT_GRAPH_WORK: u64 = 1 << 29;
const DEFAULT_CLASS_WORK: f64 = (1 << 25) as f64;
/// The default budget for listing quiet patterns, and for listing invariants.
pub(super) const DEFAULT_BASIS_WORK: u64 = 1 << 26;

/// How hard to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Leave out what doesn't fit a fixed budget of work. It covers at least 2^20 solvable states.
    #[default]
    Quick,
    /// Go on until everything is known or a limit is reached.
    Full,
}

pub(crate) struct Survey<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    effort: Effort,
    budget: &'a Budget,
    /// Only where clocks wrap.
    pub equations: Option<Equations>,
    pub problem: Problem,
    quiet: std::cell::OnceCell<Result<Quiet, Stop>>,
}

/// The least costs of all starts.
pub(crate) struct Costs {
    pub solvable: BigUint,
    pub worst: u64,
    pub hardest: State,
    /// A start that caps or blocking make unsolvable, or any other that came to light.
    pub unsolvable: Option<State>,
    /// `Stop::Work` if it is longer than was asked for.
    pub histogram: Result<Vec<BigUint>, Stop>,
}

/// The start that `residues` take to `target`, where `choose(modulus)` settles what it leaves open.
pub(crate) fn start_solved_by(
    puzzle: &Puzzle,
    target: &Target,
    residues: &[u64],
    mut choose: impl FnMut(u32) -> u32,
) -> State {
    let moduli = puzzle.moduli();
    let mut positions: Vec<u32> = match target.goal() {
        Goal::Same => vec![choose(moduli[0]); moduli.len()],
        Goal::Patterns(condition) => {
            let mut positions: Vec<u32> = moduli.iter().map(|&modulus| choose(modulus)).collect();
            for term in condition.patterns.iter().take(1).flat_map(|pattern| pattern.terms()) {
                positions[term.clock as usize] = term.allowed.positions().next().unwrap_or(0);
            }
            positions
        }
        Goal::Positions(wanted) => {
            wanted.iter().zip(moduli).map(|(wanted, &modulus)| wanted.unwrap_or_else(|| choose(modulus))).collect()
        }
    };
    for (switch, &residue) in residues.iter().enumerate().filter(|(_, residue)| **residue != 0) {
        for &wire in puzzle.wires(switch) {
            let (position, modulus) = (&mut positions[wire.clock as usize], u64::from(moduli[wire.clock as usize]));
            *position = ((u64::from(*position) + residue % modulus * (modulus - u64::from(puzzle.residue(wire))))
                % modulus) as u32;
        }
    }
    State::new(positions)
}

impl<'a> Survey<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &'a Target, effort: Effort, budget: &'a Budget) -> Result<Self, Stop> {
        let problem = Problem::new(puzzle, target);
        let equations = match &problem {
            Problem::Commuting(commuting) => Some(Equations::new(commuting, budget)?),
            Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => None,
        };
        Ok(Survey { problem, puzzle, target, effort, budget, equations, quiet: std::cell::OnceCell::new() })
    }

    /// Runs `step` with an allowance of `work`, unless the effort is full.
    pub fn within<T>(&self, work: u64, step: impl FnOnce(&Budget) -> T) -> T {
        if self.effort == Effort::Full { step(self.budget) } else { step(&self.budget.allowing(work)) }
    }

    pub fn quiet(&self) -> Option<Result<&Quiet, Stop>> {
        let equations = self.equations.as_ref()?;
        let quiet = self.quiet.get_or_init(|| {
            self.within(DEFAULT_BASIS_WORK, |budget| Quiet::new(&equations.problem, equations, budget))
        });
        Some(quiet.as_ref().map_err(|&stop| stop))
    }

    /// The number of ways to meet the target.
    fn goals(&self) -> BigUint {
        let is_open = |&(clock, _): &(usize, u32)| {
            self.target.leaves_free(clock) || (clock == 0 && *self.target.goal() == Goal::Same)
        };
        product(self.puzzle.moduli().iter().copied().enumerate().filter(is_open).map(|(_, modulus)| modulus))
    }

    /// The number of different effects that presses can have on what the target cares about.
    pub fn effects(&self) -> Option<BigUint> {
        let image = product(self.equations.as_ref()?.image_orders());
        // For "same", the equations count the common face among the effects.
        Some(if *self.target.goal() == Goal::Same { image / self.puzzle.moduli()[0] } else { image })
    }

    /// The number of starts that would be solvable without caps.
    pub fn solvable_without_caps(&self) -> Option<BigUint> {
        Some(self.effects()? * self.goals())
    }

    /// The least costs, if classes can give them within the budget.
    pub fn costs_by_classes(&self, longest_histogram: u64, rival_work: f64) -> Result<Costs, Stop> {
        let quiet = self.quiet().ok_or(Stop::Work)??;
        let work: f64 = quiet.blocks.iter().map(classes::work).sum();
        if work > DEFAULT_CLASS_WORK && (self.effort == Effort::Quick || work >= rival_work) {
            return Err(Stop::Work);
        }
        let rules = self.puzzle.rules();
        let mut hardest: Vec<u64> = rules.iter().map(|rule| rule.choice(rule.choice_count() - 1)).collect();
        let mut is_alone = vec![true; rules.len()];
        let mut unsolvable: Option<Vec<(u32, u64)>> = None;
        let mut factors: Vec<Vec<(u64, BigUint)>> = Vec::new();
        for block in &quiet.blocks {
            let costs = classes::costs(block, self.budget)?;
            for (&switch, &residue) in block.switches.iter().zip(&costs.hardest) {
                (hardest[switch as usize], is_alone[switch as usize]) = (residue, false);
            }
            unsolvable =
                unsolvable.or(costs.unsolvable.map(|residues| block.switches.iter().copied().zip(residues).collect()));
            factors.push(costs.starts_by_cost.into_iter().collect());
        }
        // A switch that no quiet pattern presses has the same count in every solution.
        let alone = (0..).zip(rules).filter(|&(switch, rule)| is_alone[switch as usize] && rule.period > 1);
        let over_cap = alone
            .clone()
            .find(|(_, rule)| rule.is_capped())
            .map(|(switch, rule)| vec![(switch, rule.most_presses() + 1)]);
        let unsolvable = unsolvable.or(over_cap).map(|presses| {
            let mut residues = vec![0; rules.len()];
            presses.into_iter().for_each(|(switch, residue)| residues[switch as usize] = residue);
            start_solved_by(self.puzzle, self.target, &residues, |_| 0)
        });
        let worst = alone.clone().map(|(_, rule)| rule.dearest()).sum::<u64>()
            + factors.iter().filter_map(|factor| factor.last()).map(|last| last.0).sum::<u64>();
        let in_blocks: BigUint =
            factors.iter().map(|factor| factor.iter().map(|term| &term.1).sum::<BigUint>()).product();
        let solvable = in_blocks * product(alone.clone().map(|(_, rule)| rule.choice_count())) * self.goals();

        let histogram = (|| {
            let _memory = self.reserve_histogram(worst, longest_histogram, &solvable)?;
            let of_one_switch = alone.map(|(_, rule)| match rule.dearest() / rule.cost {
                1 => vec![(0, 1_u32.into()), (rule.cost, (rule.choice_count() - 1).into())],
                _ => (0..rule.choice_count())
                    .filter_map(|choice| Some((rule.price(rule.choice(choice))?, 1_u32.into())))
                    .collect(),
            });
            factors
                .into_iter()
                .chain(of_one_switch)
                .try_fold(vec![self.goals()], |so_far, factor| convolve(&so_far, &factor, self.budget))
        })();
        let hardest = start_solved_by(self.puzzle, self.target, &hardest, |_| 0);
        Ok(Costs { solvable, worst, hardest, unsolvable, histogram })
    }

    fn reserve_histogram(&self, worst: u64, longest: u64, total: &BigUint) -> Result<crate::budget::Reservation, Stop> {
        if worst >= longest {
            return Err(Stop::Work);
        }
        self.budget.reserve((worst as usize + 1).saturating_mul(256 + total.bits() as usize))
    }

    /// The least costs, with a histogram if it has at most `longest_histogram` entries.
    pub fn costs(&self, longest_histogram: u64) -> Result<Costs, Stop> {
        let size = Size::of(self.puzzle);
        let effects = self.effects().map(|effects| effects.to_f64().unwrap_or(f64::INFINITY));
        match self.costs_by_classes(longest_histogram, effects.map_or(0.0, |effects| effects * size.moves)) {
            Err(Stop::Work) => {}
            done => return done,
        }
        let most_nodes = if self.effort == Effort::Full { i32::MAX as usize } else { DEFAULT_NODES };
        if !self.puzzle.has_caps() && effects.is_some_and(|effects| effects > most_nodes as f64) {
            return Err(if self.effort == Effort::Full { Stop::Memory } else { Stop::Work });
        }
        let census =
            self.within(DEFAULT_GRAPH_WORK, |budget| Census::take(&self.problem, u64::MAX, most_nodes, budget))?;
        let per_node = product(census.hidden_clocks().into_iter().map(|clock| self.puzzle.moduli()[clock]));
        let (worst, solvable) = (census.levels.last().map_or(0, |level| level.0), &per_node * census.node_count());
        let histogram = self.reserve_histogram(worst, longest_histogram, &solvable).map(|_| {
            let mut histogram = vec![BigUint::zero(); worst as usize + 1];
            census.levels.iter().for_each(|&(cost, nodes)| histogram[cost as usize] = &per_node * nodes);
            histogram
        });
        let hardest = census.start(census.node_count() - 1, |_| 0);
        Ok(Costs { solvable, worst, hardest, unsolvable: census.missing_start(), histogram })
    }
}

/// The histogram of a sum of two independent costs.
fn convolve(dense: &[BigUint], sparse: &[(u64, BigUint)], budget: &Budget) -> Result<Vec<BigUint>, Stop> {
    let mut sums = vec![BigUint::zero(); dense.len() + sparse.last().map_or(0, |last| last.0 as usize)];
    let mut meter = budget.meter();
    for (cost, count) in sparse {
        meter.tick(8 * dense.len())?;
        sums[*cost as usize..].iter_mut().zip(dense).for_each(|(sum, other)| *sum += other * count);
    }
    Ok(sums)
}
