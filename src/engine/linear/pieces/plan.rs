//! How a wiring with quotas becomes a kit, and which wirings can.
//!
//! A quota gives one piece for each use that it asks for, and one that may be left out for each further use
//! that it allows. A switch that no maximum holds back is a piece of its own, placed by choosing its count. That
//! count can stay below the switch's period: beyond a quota's minimum, presses that change nothing only cost.

use std::ops::Range;

use num_integer::Integer;

use super::kit::{Kit, Likeness, Mark, Piece, Placement};
use crate::model::{Move, Pattern, Turn};
use crate::problem::{Action, Finish, Ordered};
use crate::sort;
use crate::tuning::{MAX_KIT_CLOCKS, MAX_KIT_MARKS, MAX_KIT_PIECES, MAX_KIT_TARGETS};

/// Placements are numbered in 16 bits, with room for one past the last.
const MAX_PLACEMENTS: u64 = u16::MAX as u64 - 1;

/// Pieces that are placed by one press of any of some switches.
struct Uses {
    switches: Range<usize>,
    required: usize,
    optional: usize,
}

/// The states that count as solved.
pub(super) struct Targets {
    /// The clocks that they all fix, in rising order. No other is fixed.
    pub clocks: Vec<usize>,
    /// For each, the positions of those clocks.
    pub positions: Vec<Vec<u32>>,
}

impl Targets {
    fn new(problem: &Ordered) -> Option<Self> {
        let (clocks, positions): (Vec<usize>, Vec<Vec<u32>>) = match &problem.finish {
            Finish::Matching(patterns) if patterns.len() <= MAX_KIT_TARGETS => {
                let first = patterns.first()?;
                let positions = |pattern: &Pattern| {
                    let is_alike = pattern.clocks().eq(first.clocks());
                    is_alike.then(|| pattern.terms().iter().map(|term| term.allowed.only()).collect())?
                };
                (first.clocks().collect(), patterns.iter().map(positions).collect::<Option<_>>()?)
            }
            Finish::Same if *problem.moduli.first()? as usize <= MAX_KIT_TARGETS => {
                let count = problem.moduli.len();
                ((0..count).collect(), (0..problem.moduli[0]).map(|face| vec![face; count]).collect())
            }
            Finish::Matching(_) | Finish::Same | Finish::Test(_) => return None,
        };
        let fits = clocks.len() <= MAX_KIT_CLOCKS && clocks.iter().all(|&clock| problem.moduli[clock] <= 255);
        fits.then_some(Targets { clocks, positions })
    }
}

/// All that is needed to make a kit. It takes little time and memory, so it also tells whether one can be made.
pub(super) struct Plan<'a> {
    problem: &'a Ordered,
    pub targets: Targets,
    uses: Vec<Uses>,
    /// Each switch that is a piece of its own, with its period.
    loose: Vec<(usize, u64)>,
    /// What the kit will take.
    pub bytes: usize,
}

impl<'a> Plan<'a> {
    pub fn new(problem: &'a Ordered) -> Option<Self> {
        let Ordered { moduli: _, overflows: _, switches, avoid: _, finish: _, failures: _, quotas } = problem;
        if quotas.is_empty() || !problem.commutes() {
            return None;
        }
        let mut plan = Plan { problem, targets: Targets::new(problem)?, uses: Vec::new(), loose: Vec::new(), bytes: 0 };
        let mut is_loose = vec![true; switches.len()];
        let piece_count = |count: u64| usize::try_from(count).ok().filter(|&count| count <= MAX_KIT_PIECES);
        for quota in quotas {
            let of_use = quota.switches().map(|switch| max_count(&switches[switch], plan.period(switch)));
            let of_use = of_use.fold(0, u64::saturating_add);
            let spare = quota.max().map(|max| max - quota.min());
            // A maximum that no cheapest solution could pass holds nothing back.
            let optional = spare.filter(|&spare| spare < of_use);
            is_loose[quota.switches()].fill(optional.is_none());
            let (required, optional) = (piece_count(quota.min())?, piece_count(optional.unwrap_or(0))?);
            plan.uses.push(Uses { switches: quota.switches(), required, optional });
        }
        let loose = (0..switches.len()).filter(|&switch| is_loose[switch]).map(|switch| (switch, plan.period(switch)));
        plan.loose = loose.filter(|&(switch, period)| max_count(&switches[switch], period) > 0).collect();
        plan.bytes = plan.measure()?;
        Some(plan)
    }

    /// The bytes of the kit, unless it is too large or its costs could overflow.
    fn measure(&self) -> Option<usize> {
        let switches = &self.problem.switches;
        let (mut pieces, mut marks, mut cost) = (self.loose.len(), 0_u64, 0_u64);
        // A placement takes as much as 16 marks.
        let size = |action: &Action| 16 + action.steps.len() as u64;
        let ways = |action: &Action| if action.turn == Turn::Forward { 1 } else { 2 };
        for Uses { switches: range, required, optional } in &self.uses {
            let (actions, count) = (&switches[range.clone()], (required + optional) as u64);
            if actions.iter().map(ways).sum::<u64>() >= MAX_PLACEMENTS {
                return None;
            }
            pieces += required + optional;
            marks += count * actions.iter().map(|action| ways(action) * size(action)).sum::<u64>();
            cost = cost.checked_add(actions.iter().map(|action| action.cost).max().unwrap_or(0).checked_mul(count)?)?;
        }
        for &(switch, period) in &self.loose {
            let action = &switches[switch];
            let count = Some(max_count(action, period)).filter(|&count| count < MAX_PLACEMENTS / 2)?;
            marks += count * ways(action) * size(action);
            cost = cost.checked_add(action.cost.checked_mul(count)?)?;
        }
        let fits = pieces <= MAX_KIT_PIECES && marks <= MAX_KIT_MARKS && i64::try_from(cost).is_ok();
        fits.then(|| marks as usize * size_of::<Mark>())
    }

    /// The presses after which the clocks that count are as before, or more if that doesn't fit.
    fn period(&self, switch: usize) -> u64 {
        let action = &self.problem.switches[switch];
        let mut period: u64 = 1;
        for step in &action.steps {
            // Moves by any amount cost the same, so two that differ only on free clocks are both cheapest.
            if action.turn == Turn::Any || self.targets.clocks.binary_search(&(step.clock as usize)).is_ok() {
                let modulus = u64::from(self.problem.moduli[step.clock as usize]);
                let own = modulus / modulus.gcd(&step.step.unsigned_abs());
                period = period.saturating_mul(own / own.gcd(&period));
            }
        }
        period
    }

    fn placement(&self, switch: usize, times: i64) -> Placement {
        let Action { turn, cost, max_presses, condition: _, steps, parts: _ } = &self.problem.switches[switch];
        let mut marks = Vec::new();
        for step in steps {
            let modulus = i64::from(self.problem.moduli[step.clock as usize]);
            let residue = (step.step % modulus * times).rem_euclid(modulus);
            if let Ok(clock) = self.targets.clocks.binary_search(&(step.clock as usize))
                && residue != 0
            {
                marks.push(Mark { clock: clock as u16, step: residue as u8 });
            }
        }
        let cost = if *turn == Turn::Any { *cost } else { cost * times.unsigned_abs() };
        Placement { presses: Move { switch, times }, cost, marks, cap: *max_presses }
    }

    fn pieces_of(&self, uses: &Uses) -> Vec<Piece> {
        let mut placements = Vec::new();
        for switch in uses.switches.clone().filter(|_| uses.required + uses.optional > 0) {
            placements.push(self.placement(switch, 1));
            if self.problem.switches[switch].turn != Turn::Forward {
                placements.push(self.placement(switch, -1));
            }
        }
        let piece = |number: usize| Piece {
            placements: placements.iter().cloned().chain((number >= uses.required).then(left_out)).collect(),
            likeness: if number == 0 { Likeness::None } else { Likeness::SameSwitches },
        };
        (0..uses.required + uses.optional).map(piece).collect()
    }

    fn loose_piece(&self, switch: usize, period: u64) -> Piece {
        let action = &self.problem.switches[switch];
        let mut placements = vec![left_out()];
        for count in 1..=max_count(action, period) {
            placements.push(self.placement(switch, count as i64));
            let goes_back = match action.turn {
                Turn::Forward => false,
                Turn::Both => true,
                Turn::Any => 2 * count < period,
            };
            placements.extend(goes_back.then(|| self.placement(switch, -(count as i64))));
        }
        Piece { placements, likeness: Likeness::None }
    }

    pub fn kit(&self) -> Kit {
        let mut sets: Vec<Vec<Piece>> = self.uses.iter().map(|uses| self.pieces_of(uses)).collect();
        sets.retain(|set| !set.is_empty());
        // Large pieces spend the budget of wraps soonest. The rest of the key brings twins together.
        sort::by_key(&mut sets, |set| {
            let first = set[0].placements.iter().take(1).flat_map(|placement| &placement.marks);
            let shape: Vec<usize> = first.map(|mark| usize::from(mark.clock) << 8 | usize::from(mark.step)).collect();
            (usize::MAX - set[0].area(), set[0].placements.len(), shape)
        });
        for index in 1..sets.len() {
            if sets[index - 1].iter().chain(&sets[index]).all(|piece| are_twins(piece, &sets[index][0])) {
                sets[index][0].likeness = Likeness::SameEffects;
            }
        }
        let mut pieces: Vec<Piece> = sets.into_iter().flatten().collect();
        pieces.extend(self.loose.iter().map(|&(switch, period)| self.loose_piece(switch, period)));
        if pieces.is_empty() {
            pieces.push(Piece { placements: vec![left_out()], likeness: Likeness::None });
        }
        let switches = &self.problem.switches;
        Kit {
            moduli: self.targets.clocks.iter().map(|&clock| self.problem.moduli[clock] as u8).collect(),
            pieces,
            switch_count: switches.len(),
            has_caps: switches.iter().any(|action| action.max_presses.is_some()),
        }
    }
}

/// The most presses of a switch that a cheapest solution has beyond a quota's minimum.
fn max_count(action: &Action, period: u64) -> u64 {
    let count = match action.turn {
        Turn::Forward => period - 1,
        Turn::Both | Turn::Any => period / 2,
    };
    count.min(action.max_presses.unwrap_or(count))
}

fn left_out() -> Placement {
    Placement { presses: Move { switch: 0, times: 0 }, cost: 0, marks: Vec::new(), cap: None }
}

/// Whether any placement of either could be made with the other.
fn are_twins(first: &Piece, second: &Piece) -> bool {
    let is_same =
        |(a, b): (&Placement, &Placement)| a.cost == b.cost && a.marks == b.marks && a.cap.or(b.cap).is_none();
    first.placements.len() == second.placements.len() && first.placements.iter().zip(&second.placements).all(is_same)
}
