//! The order in which the search decides switches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_integer::Integer;

use super::fields::Fields;
use crate::budget::{Meter, Stop};
use crate::model::{Rule, Turn};
use crate::problem::Commuting;

/// What one press adds to one word of the packed state.
pub(super) struct Delta {
    pub word: usize,
    pub forwards: u64,
    pub backwards: u64,
}

/// One level of the tree, which decides the count of one switch.
pub(super) struct Decision {
    pub switch: usize,
    pub rule: Rule,
    pub max_forwards: i64,
    pub max_backwards: i64,
    pub deltas: Vec<Delta>,
    /// Word and mask of the clocks that no later switch turns.
    pub closed: Vec<(usize, u64)>,
    /// Counts that put the closed clocks right lie at least this far apart.
    spacing: u64,
}

pub(super) struct Plan {
    pub fields: Fields,
    pub levels: Vec<Decision>,
    /// Clocks that the target fixes and no switch turns.
    pub unturned: Vec<usize>,
}

impl Plan {
    /// Takes next the clock with the fewest undecided switches, so that clocks close early.
    pub fn new(problem: &Commuting, meter: &mut Meter) -> Result<Self, Stop> {
        let fields = Fields::new(&problem.moduli().iter().map(|&modulus| modulus.into()).collect::<Vec<_>>());
        let turned = |switch| {
            let steps =
                problem.wires(switch).iter().map(|&wire| (wire.clock as usize, u64::from(problem.residue(wire))));
            steps.filter(|&(clock, step)| step != 0 && !problem.leaves_free(clock))
        };
        let mut switches_of = vec![Vec::new(); problem.clock_count()];
        for switch in 0..problem.rules().len() {
            meter.tick(problem.wires(switch).len())?;
            turned(switch).for_each(|(clock, _)| switches_of[clock].push(switch));
        }
        let mut undecided: Vec<usize> = switches_of.iter().map(Vec::len).collect();
        let unturned =
            (0..undecided.len()).filter(|&clock| undecided[clock] == 0 && !problem.leaves_free(clock)).collect();
        let mut queue: BinaryHeap<_> = undecided.iter().copied().zip(0..).map(Reverse).collect();
        let mut is_decided = vec![false; problem.rules().len()];
        let mut levels = Vec::new();
        while let Some(Reverse((_, next_clock))) = queue.pop() {
            meter.tick(1)?;
            for switch in std::mem::take(&mut switches_of[next_clock]) {
                if std::mem::replace(&mut is_decided[switch], true) {
                    continue;
                }
                let mut level = Decision::new(switch, problem.rules()[switch]);
                for (clock, step) in turned(switch) {
                    undecided[clock] -= 1;
                    level.turn(&fields, clock, step, problem.moduli()[clock].into(), undecided[clock] == 0);
                    queue.push(Reverse((undecided[clock], clock)));
                }
                levels.push(level);
            }
        }
        Ok(Plan { fields, levels, unturned })
    }

    /// An upper bound on the nodes of the search tree, however cost prunes it.
    pub fn tree_size(&self) -> f64 {
        let (mut survivors, mut nodes) = (1.0, 1.0);
        for level in &self.levels {
            nodes += survivors * level.rule.choice_count() as f64;
            survivors *= level.rule.choice_count().div_ceil(level.spacing) as f64;
        }
        nodes
    }
}

impl Decision {
    fn new(switch: usize, rule: Rule) -> Self {
        let max_forwards = rule.most_presses() as i64;
        let max_backwards = rule.choice_count() as i64 - 1 - max_forwards;
        Decision { switch, rule, max_forwards, max_backwards, deltas: Vec::new(), closed: Vec::new(), spacing: 1 }
    }

    fn turn(&mut self, fields: &Fields, clock: usize, step: u64, modulus: u64, closes: bool) {
        let (word, forwards) = fields.place(clock, step);
        let (_, backwards) = fields.place(clock, modulus - step);
        match self.deltas.last_mut().filter(|delta| delta.word == word) {
            Some(delta) => (delta.forwards, delta.backwards) = (delta.forwards | forwards, delta.backwards | backwards),
            None => self.deltas.push(Delta { word, forwards, backwards }),
        }
        if closes {
            self.spacing = self.spacing.max(modulus / modulus.gcd(&step));
            match self.closed.last_mut().filter(|closed| closed.0 == word) {
                Some(closed) => closed.1 |= fields.mask(clock).1,
                None => self.closed.push(fields.mask(clock)),
            }
        }
    }

    #[inline]
    pub fn price(&self, count: i64) -> u64 {
        let presses = count.unsigned_abs();
        self.rule.cost * if self.rule.turn == Turn::Any { presses.min(1) } else { presses }
    }
}
