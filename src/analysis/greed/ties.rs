//! Follows a greedy player through every way of breaking ties, depth first.

use rustc_hash::FxHashSet;

use super::measure::Gauge;
use crate::budget::{Budget, Meter};
use crate::diagnostic::Error;
use crate::model::{Move, Order, Puzzle, Target, Turn};
use crate::verify::{Player, Situation};

/// A move, and by how much it lowers the measure.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub step: Move,
    pub amount: u64,
}

/// A situation on the way, with the best moves that are still to be tried there.
struct Fork {
    situation: Situation,
    measure: u64,
    untried: Vec<Gain>,
}

pub(super) struct Ties<'a> {
    pub puzzle: &'a Puzzle,
    pub gauge: Gauge<'a>,
    /// The target, if a switch's wires alone tell what a move gains.
    pub wanted: Option<&'a [Option<u32>]>,
    pub player: Player<'a>,
}

impl<'a> Ties<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &'a Target, gauge: Gauge<'a>) -> Self {
        let wanted = match puzzle.order() {
            Order::Irrelevant | Order::Unreduced => target.positions(),
            Order::Matters => None,
        };
        Ties { puzzle, gauge, wanted, player: Player::new(puzzle, target) }
    }

    /// A greedy play that wins. None has fewer moves than `fewest_moves`.
    ///
    /// With `pressed`, it goes on through all plays, and marks each switch that any of them presses.
    pub fn search(
        &mut self,
        start: &[u32],
        fewest_moves: u64,
        mut pressed: Option<&mut [bool]>,
        budget: &Budget,
    ) -> Result<Option<Vec<Gain>>, Error> {
        let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
        let mut seen = FxHashSet::default();
        let (mut forks, mut play, mut win) = (Vec::new(), Vec::new(), None);
        let mut arrival = Some((self.player.begin(start), self.gauge.of(start, &mut meter)?));
        loop {
            if let Some((situation, measure)) = arrival.take() {
                if self.player.has_won(&situation)? {
                    win.get_or_insert_with(|| play.clone());
                    if pressed.is_none() {
                        return Ok(win);
                    }
                }
                let mut untried = self.gains(&situation, measure, &mut meter)?;
                let best = untried.iter().map(|gain| gain.amount).max();
                untried.retain(|gain| Some(gain.amount) == best);
                untried.reverse();
                untried.shrink_to_fit();
                memory.grow(2 * situation.bytes() + size_of_val(&untried[..]))?;
                forks.push(Fork { situation, measure, untried });
            }
            let depth = forks.len();
            let Some(fork) = forks.last_mut() else { return Ok(win) };
            let Some(gain) = fork.untried.pop() else {
                forks.pop();
                continue;
            };
            let measure = fork.measure - gain.amount;
            // Each further move gains at least 1.
            if measure.saturating_add(depth as u64) < fewest_moves {
                continue;
            }
            meter.tick(fork.situation.work())?;
            let mut situation = fork.situation.clone();
            self.player.press(&mut situation, gain.step)?;
            if let Some(pressed) = &mut pressed {
                pressed[gain.step.switch] = true;
            }
            if seen.insert(situation.clone()) {
                play.truncate(depth - 1);
                play.push(gain);
                arrival = Some((situation, measure));
            }
        }
    }

    /// Every legal move that lowers the `measure` of a situation. Of one switch's amounts, only the best.
    pub fn gains(&mut self, situation: &Situation, measure: u64, meter: &mut Meter) -> Result<Vec<Gain>, Error> {
        let mut gains: Vec<Gain> = Vec::new();
        for (switch, rule) in self.puzzle.rules().iter().enumerate() {
            let (first, mut lowest) = (gains.len(), measure);
            let mut offer = |times: i64, after: u64| {
                if after < lowest {
                    lowest = after;
                    gains.truncate(first);
                }
                if after == lowest && after < measure {
                    gains.push(Gain { step: Move::new(switch, times), amount: measure - after });
                }
            };
            match self.wanted {
                Some(_) if !self.player.has_press_left(situation, switch) => {}
                Some(wanted) => {
                    let choices = match rule.turn {
                        Turn::Forward => 2,
                        Turn::Both => 3,
                        Turn::Any => rule.period,
                    };
                    for choice in 1..choices.min(rule.period) {
                        meter.tick(1 + self.puzzle.wires(switch).len() / 2)?;
                        let step = Move::new(switch, rule.count(rule.choice(choice)));
                        offer(step.times, self.after_wires(wanted, &situation.positions, measure, step));
                    }
                }
                None => {
                    for &direction in rule.turn.directions() {
                        self.try_run(situation, Move::new(switch, direction), &mut offer, meter)?;
                    }
                }
            }
        }
        Ok(gains)
    }

    /// The measure after a move, from the one before it.
    fn after_wires(&self, wanted: &[Option<u32>], positions: &[u32], mut measure: u64, step: Move) -> u64 {
        for wire in self.puzzle.wires(step.switch) {
            let clock = wire.clock as usize;
            let Some(wanted) = wanted[clock] else { continue };
            let (at, modulus) = (positions[clock], i64::from(self.puzzle.moduli()[clock]));
            let arrival = (i64::from(at) + step.times % modulus * i64::from(wire.step)).rem_euclid(modulus);
            measure += self.gauge.between(clock, arrival as u32, wanted);
            measure -= self.gauge.between(clock, at, wanted);
        }
        measure
    }

    /// Offers the measure after `press` and, where any amount is one move, after each further one.
    fn try_run(
        &mut self,
        situation: &Situation,
        press: Move,
        offer: &mut dyn FnMut(i64, u64),
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let most_presses = if self.puzzle.rules()[press.switch].turn == Turn::Any { i64::MAX } else { 1 };
        let mut trial = situation.clone();
        // A run ends where it is refused or a state comes round, which Brent's method notices.
        let mut earlier = situation.positions.clone();
        for presses in 1..=most_presses {
            meter.tick(trial.work())?;
            if !self.player.press(&mut trial, press)? || trial.positions == earlier {
                break;
            }
            offer(presses * press.times, self.gauge.of(&trial.positions, meter)?);
            if presses.count_ones() == 1 {
                earlier.clone_from(&trial.positions);
            }
        }
        Ok(())
    }
}
