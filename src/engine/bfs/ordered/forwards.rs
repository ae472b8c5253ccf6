//! The presses as a player makes them.

use std::sync::Arc;

use super::dispatch::Dispatch;
use super::game::Game;
use super::layout::Node;
use super::matcher::Matcher;
use super::way::{TaskMeter, Way};
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::model::Move;
use crate::problem::{Finish, Ordered};
use crate::tuning::OPERATIONS_PER_UNIT;

pub(super) struct Forwards {
    pub game: Arc<Game>,
    /// For each press, when it is allowed, what it does, and how many operations that takes.
    presses: Vec<(Matcher, Dispatch, usize)>,
    pub avoid: Arc<Matcher>,
    /// `None` for `"same"`.
    finish: Option<Matcher>,
    /// What tests and computed presses add to each try of a press, and to each press that is made.
    further_operations: (usize, usize),
    _memory: Reservation,
}

impl Forwards {
    pub fn new(problem: &Arc<Ordered>, budget: &Budget) -> Result<Self, Stop> {
        let mentions: usize = problem.switches.iter().map(|action| 4 + action.clocks().count()).sum();
        let mut memory = budget.reserve(mentions.saturating_mul(200))?;
        let mut meter = budget.meter();
        let game = Game::new(problem, &mut meter)?;
        let layout = &game.layout;
        let mut presses = Vec::with_capacity(game.presses.len());
        for press in &game.presses {
            let (dispatch, work) = Dispatch::new(&press.stages, layout);
            let length = dispatch.length();
            meter.tick(16 * (1 + length) + 4 * work)?;
            memory.grow(64 * work)?;
            presses.push((Matcher::optional(game.condition(press), layout), dispatch, length));
        }
        let finish = match &problem.finish {
            Finish::Matching(patterns) => Some(Matcher::any_of(patterns, layout)),
            Finish::Same => None,
            Finish::Test(test) => Some(Matcher::test(test, layout)),
        };
        let avoid = Arc::new(Matcher::sieved(&problem.avoid, layout));
        let (per_state, per_press) = problem.further_operations();
        let further_operations = (per_state / presses.len().max(1), per_press);
        Ok(Forwards { game: Arc::new(game), presses, avoid, finish, further_operations, _memory: memory })
    }

    #[inline]
    pub fn is_goal<N: Node>(&self, node: &N) -> bool {
        if self.game.owed.iter().any(|&field| self.game.layout.fields[field].get(node.as_ref()) > 0) {
            return false;
        }
        let Some(finish) = &self.finish else {
            let mut positions = self.game.layout.unpack(node).take(self.game.clock_count());
            let first = positions.next();
            return positions.all(|position| Some(position) == first);
        };
        finish.holds(node.as_ref())
    }

    /// About what formulas add to the work of telling whether a node is a goal, or to be avoided.
    pub fn test_work(&self) -> usize {
        self.further_operations.1 / OPERATIONS_PER_UNIT
    }

    /// Where one press leads, if it is allowed.
    #[inline(always)]
    fn press<N: Node>(&self, press: usize, node: &N) -> Option<N> {
        let (guard, dispatch, _) = &self.presses[press];
        if !guard.holds(node.as_ref()) {
            return None;
        }
        let mut next = dispatch.select(node.as_ref()).apply(node)?;
        if let Some(computed) = &self.game.presses[press].computed {
            let fields = &self.game.layout.fields;
            let mut put = |clock: usize, position| fields[clock].set(next.as_mut(), position);
            if !computed.press(&|clock| fields[clock].get(node.as_ref()), &mut put) {
                return None;
            }
        }
        (!self.avoid.holds(next.as_ref())).then_some(next)
    }

    /// The move that is written for a press, or a run of them, that leads from one node to another.
    /// Of all the runs of its switch that do, that is the shortest, and forwards on a tie.
    pub fn written<N: Node>(&self, press: usize, from: &N, to: &N, meter: &mut Meter) -> Result<Move, Stop> {
        let rule = &self.game.presses[press];
        if !rule.is_repeatable {
            return Ok(rule.played);
        }
        let forwards = if rule.played.times > 0 { press } else { press - 1 };
        let mut ends = [Some(from.clone()), Some(from.clone())];
        let mut amount = 0;
        loop {
            amount += 1;
            meter.tick(2 * self.game.layout.words)?;
            for (end, (press, times)) in ends.iter_mut().zip([(forwards, amount), (forwards + 1, -amount)]) {
                *end = end.as_ref().and_then(|node| self.press(press, node));
                if end.as_ref() == Some(to) {
                    return Ok(Move::new(rule.played.switch, times));
                }
            }
        }
    }
}

impl Way for Forwards {
    fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    fn may_apply<N: Node>(&self, press: usize, node: &N) -> bool {
        self.presses[press].0.holds(node.as_ref())
    }

    #[inline(never)]
    fn step<N: Node>(
        &self,
        press: usize,
        nodes: &[N],
        reached: &mut Vec<N>,
        task_meter: &mut TaskMeter,
    ) -> Result<(), Stop> {
        let before = reached.len();
        reached.extend(nodes.iter().filter_map(|node| self.press(press, node)));
        let made = reached.len() - before;
        // A press copies a node before it finds that a clock blocks.
        let (per_try, per_press) = self.further_operations;
        let tries = nodes.len() * (2 + per_try + self.game.layout.words / 4);
        task_meter.count(4 + tries + made * (per_press + self.presses[press].2), made)
    }
}
