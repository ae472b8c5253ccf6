//! Decides whether two rules mean the same: by their normal forms, by decision diagrams, or by play.

use std::cell::OnceCell;
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

use super::form::{Forms, Press, States};
use super::frame::Frame;
use super::pairing::{NEW, OLD, SIDES};
use super::verdict::{Example, Seen, Verdict};
use crate::budget::Budget;
use crate::model::{Behaviour, Condition, Effect, Goal, Move, Overflow, Pattern, Puzzle, Switches, Target, Turn};
use crate::problem::Expander;
use crate::tuning::{DIFF_EXPANDED_SIZE, DIFF_JUDGING_WORK, DIFF_PLAYED_STATES, DIFF_SAMPLED_STATES};
use crate::verify::{after_press, holds};

/// About what it takes to work out the formulas of one rule in one state, and in all at once.
const FORMULA_WORK: usize = 40;
const LOWERING_WORK: usize = 1 << 10;

pub(super) struct Judge<'a> {
    pub frame: &'a Frame<'a>,
    pub forms: Forms<'a>,
    expanders: [Expander<'a>; 2],
    /// By side and switch, for those with formulas. `None` where they can't be written out.
    expanded: FxHashMap<(usize, usize), Option<Rc<Behaviour>>>,
    /// The puzzles without `avoid`, which is compared on its own.
    unrestricted: OnceCell<[Puzzle; 2]>,
    budget: Budget,
    work_left: usize,
}

impl<'a> Judge<'a> {
    pub fn new(frame: &'a Frame<'a>, budget: Budget) -> Self {
        Judge {
            frame,
            forms: Forms::new(frame),
            expanders: frame.puzzles.map(|puzzle| Expander::new(puzzle, DIFF_EXPANDED_SIZE)),
            expanded: FxHashMap::default(),
            unrestricted: OnceCell::new(),
            budget,
            work_left: DIFF_JUDGING_WORK,
        }
    }

    /// Gives the next stage all the work that any can have.
    pub fn refill(&mut self) {
        self.work_left = DIFF_JUDGING_WORK;
    }

    /// Returns whether there was so much left.
    pub fn spend(&mut self, work: usize) -> bool {
        let left = if self.budget.check().is_ok() { self.work_left.checked_sub(work) } else { None };
        self.work_left = left.unwrap_or(0);
        left.is_some()
    }

    pub fn targets(&mut self, targets: [&Target; 2]) -> Verdict {
        let forms = SIDES.map(|side| self.forms.target(side, targets[side]));
        if forms[OLD] == forms[NEW] {
            return Verdict::Same;
        }
        match SIDES.map(|side| self.as_condition(side, targets[side])) {
            [Some(old), Some(new)] => self.conditions([&old, &new]),
            _ => Verdict::Unknown,
        }
    }

    fn as_condition(&mut self, side: usize, target: &Target) -> Option<Condition> {
        let moduli = self.frame.puzzles[side].moduli();
        let all_at = |position| Pattern::showing((0..moduli.len()).map(|clock| (clock, position)));
        match target.goal() {
            Goal::Positions(positions) => Some(Pattern::from_positions(positions).into()),
            Goal::Patterns(patterns) => Some(Condition::AnyOf(patterns.to_vec())),
            Goal::Formulas(alternatives) => Some(Condition::Formulas(alternatives.to_vec())),
            Goal::Same => {
                let work = moduli.len().saturating_mul(moduli[0] as usize).saturating_mul(16);
                (work < self.work_left && self.spend(work))
                    .then(|| Condition::AnyOf((0..moduli[0]).map(all_at).collect()))
            }
        }
    }

    pub fn conditions(&mut self, conditions: [&Condition; 2]) -> Verdict {
        let frame = self.frame;
        let forms = SIDES.map(|side| self.forms.condition(side, Some(conditions[side])));
        if forms[OLD] == forms[NEW] {
            return Verdict::Same;
        }
        // A single pattern has only one normal form.
        let is_simple =
            |form: &States| matches!(form, States::All) || matches!(form, States::AnyOf(any) if any.len() < 2);
        if forms.iter().all(is_simple) {
            return Verdict::Differs(None);
        }
        let has_formula = conditions.iter().any(|condition| condition.patterns().is_none());
        let per_state = if has_formula { FORMULA_WORK } else { conditions.iter().flat_map(|own| own.reads()).count() };
        if !self.spend(LOWERING_WORK + frame.clocks(NEW).count()) {
            return Verdict::Unknown;
        }
        let lowered = SIDES.map(|side| self.expanders[side].states(conditions[side]));
        let reads = |side: usize| match &lowered[side] {
            Some(lowered) => Vec::from_iter(lowered.reads()),
            None => Vec::from_iter(conditions[side].reads()),
        };
        let Some(read) = self.shared(SIDES.map(reads)) else { return Verdict::Differs(None) };
        if let [Some(old), Some(new)] = &lowered {
            let in_new = |clock, position| (frame.clock(OLD, clock), frame.position(OLD, clock, position));
            match old.difference(&in_new, new, frame.puzzles[NEW].moduli(), &mut self.work_left) {
                Some(None) => return Verdict::Same,
                Some(Some((mut state, holds_in_new))) => {
                    // The diagrams leave out the clocks that make no difference there.
                    state.sort_unstable();
                    let results = [!holds_in_new, holds_in_new].map(Seen::Holds);
                    return Verdict::Differs(Some(Example { state, is_backwards: false, results }));
                }
                None => {}
            }
        }
        self.play(&read, per_state, &|side, state| holds(conditions[side], state).map_or(Seen::Failure, Seen::Holds))
    }

    /// A switch as it is written.
    pub fn written(&self, side: usize, switch: usize) -> Press {
        self.forms.press(side, switch, self.frame.puzzles[side].behaviour(switch))
    }

    /// The same with its formulas written out as plain rules, where they can be.
    pub fn written_out(&mut self, side: usize, switch: usize) -> Press {
        let expanded = self.expand(side, switch);
        self.forms.press(side, switch, expanded.as_deref().unwrap_or(self.frame.puzzles[side].behaviour(switch)))
    }

    fn expand(&mut self, side: usize, switch: usize) -> Option<Rc<Behaviour>> {
        if !self.frame.puzzles[side].behaviour(switch).has_formula() {
            return None;
        }
        if !self.expanded.contains_key(&(side, switch)) && self.spend(LOWERING_WORK) {
            self.expanded.insert((side, switch), self.expanders[side].behaviour(switch).map(Rc::new));
        }
        self.expanded.get(&(side, switch))?.clone()
    }

    /// What one press of each of two switches does, whatever it costs and however often it is allowed.
    pub fn presses(&mut self, pair: [usize; 2]) -> Verdict {
        let frame = self.frame;
        let written = SIDES.map(|side| self.written(side, pair[side]));
        if written[OLD] == written[NEW] {
            return Verdict::Same;
        }
        let expanded = SIDES.map(|side| self.expand(side, pair[side]));
        let behaviours =
            SIDES.map(|side| expanded[side].as_deref().unwrap_or(frame.puzzles[side].behaviour(pair[side])));
        let [old, new] = SIDES.map(|side| self.forms.press(side, pair[side], behaviours[side]));
        let have_same_effects = |old: &Press, new: &Press| old.steps == new.steps && old.effects == new.effects;
        if have_same_effects(&old, &new) || have_same_effects(&written[OLD], &written[NEW]) {
            let always = Pattern::default().into();
            let verdict = self.conditions(behaviours.map(|behaviour| behaviour.condition.as_ref().unwrap_or(&always)));
            // A clock's end may refuse the press in just those states in which the conditions differ.
            let blocks = |&clock: &usize| frame.puzzles[NEW].overflow_of(clock) == Overflow::Block;
            let read = involved(frame.puzzles[NEW], pair[NEW], behaviours[NEW]).read;
            if matches!(verdict, Verdict::Same) || !read.iter().any(blocks) {
                return verdict;
            }
        }
        if self.is_plainly_its_form(&old) && self.is_plainly_its_form(&new) {
            return Verdict::Differs(None);
        }
        self.play_presses(pair, behaviours)
    }

    /// Whether no other such form does the same: a press that is always allowed, and permutes and adds.
    fn is_plainly_its_form(&self, press: &Press) -> bool {
        let new = self.frame.puzzles[NEW];
        let wraps =
            |&(clock, _): &(usize, i64)| !self.frame.turns_alike(clock) || new.overflow_of(clock) == Overflow::Wrap;
        press.condition == States::All
            && press.effects.are_fixed()
            && (press.steps.is_empty() || !press.effects.set_a_clock())
            && press.steps.iter().all(wraps)
    }

    fn play_presses(&mut self, pair: [usize; 2], behaviours: [&Behaviour; 2]) -> Verdict {
        let frame = self.frame;
        if !self.spend(frame.clocks(NEW).count()) {
            return Verdict::Unknown;
        }
        let [old, new] = SIDES.map(|side| involved(frame.puzzles[side], pair[side], behaviours[side]));
        let (Some(read), Some(_)) = (self.shared([old.read, new.read]), self.shared([old.turned, new.turned])) else {
            return Verdict::Differs(None);
        };
        let puzzles = self.unrestricted.get_or_init(|| frame.puzzles.map(without_avoid)).clone();
        let has_formula = SIDES.iter().any(|&side| puzzles[side].behaviour(pair[side]).has_formula());
        let goes_back = SIDES.iter().all(|&side| puzzles[side].rules()[pair[side]].turn != Turn::Forward);
        let per_state = frame.clocks(NEW).count() / 4 + if has_formula { FORMULA_WORK } else { 8 };
        let mut verdict = Verdict::Same;
        for &direction in if goes_back { Turn::Both } else { Turn::Forward }.directions() {
            let press = |side: usize, before: &[u32]| match after_press(
                &puzzles[side],
                before,
                Move::new(pair[side], direction),
            ) {
                Err(_) => Seen::Failure,
                Ok(None) => Seen::Refused,
                Ok(Some(after)) => {
                    let changed = (0..after.len()).filter(|&clock| before[clock] != after[clock]);
                    let in_frame = |clock| (frame.clock(side, clock), frame.position(side, clock, after[clock]));
                    let mut changes = Vec::from_iter(changed.map(in_frame));
                    changes.sort_unstable();
                    Seen::Changes(changes)
                }
            };
            match self.play(&read, per_state, &press) {
                Verdict::Same => {}
                Verdict::Unknown => verdict = Verdict::Unknown,
                Verdict::Differs(example) => {
                    return Verdict::Differs(example.map(|own| Example { is_backwards: direction < 0, ..own }));
                }
            }
        }
        verdict
    }

    /// The clocks of both sides together, unless one of them has changed. Rules that are written differently for such
    /// a clock are called different, which the puzzles are anyway.
    fn shared(&self, clocks: [Vec<usize>; 2]) -> Option<Vec<usize>> {
        let [old, mut all] = clocks;
        all.extend(old.into_iter().map(|clock| self.frame.clock(OLD, clock)));
        all.sort_unstable();
        all.dedup();
        all.iter().all(|&clock| self.frame.turns_alike(clock)).then_some(all)
    }

    /// Tries all positions of the clocks that are `read`. Where those are too many it tries a sample, which can only
    /// show a difference.
    fn play(&mut self, read: &[usize], per_state: usize, observe: &dyn Fn(usize, &[u32]) -> Seen) -> Verdict {
        let frame = self.frame;
        let moduli = frame.puzzles[NEW].moduli();
        let mut states = SIDES.map(|side| vec![0; frame.clocks(side).count()]);
        let put = |states: &mut [Vec<u32>; 2], clock: usize, position: u32| {
            states[NEW][clock] = position;
            if let Some((clock, position)) = frame.in_old(clock, position) {
                states[OLD][clock] = position;
            }
        };
        (0..moduli.len()).for_each(|clock| put(&mut states, clock, 0));
        let count = read.iter().try_fold(1_usize, |count, &clock| count.checked_mul(moduli[clock] as usize));
        let count = count.filter(|&count| count <= DIFF_PLAYED_STATES);
        let mut random = rand_pcg::Pcg64::seed_from_u64(0);
        for mut rank in 0..count.unwrap_or(DIFF_SAMPLED_STATES) {
            if !self.spend(2 * per_state + read.len()) {
                return Verdict::Unknown;
            }
            // Rules often ask for many clocks on one face, which even draws would never give.
            let (common, share): (u32, f64) = (random.random(), random.random());
            for &clock in read {
                let modulus = moduli[clock];
                let position = match count {
                    Some(_) => (rank % modulus as usize) as u32,
                    None if random.random_bool(share) => common % modulus,
                    None => random.random_range(0..modulus),
                };
                rank /= modulus as usize;
                put(&mut states, clock, position);
            }
            let results = SIDES.map(|side| observe(side, &states[side]));
            if results[OLD] != results[NEW] {
                let mut shown = read.to_vec();
                for result in &results {
                    if let Seen::Changes(changes) = result {
                        shown.extend(changes.iter().map(|change| change.0));
                    }
                }
                shown.sort_unstable();
                shown.dedup();
                let state = shown.into_iter().map(|clock| (clock, states[NEW][clock])).collect();
                return Verdict::Differs(Some(Example { state, is_backwards: false, results }));
            }
        }
        if count.is_some() { Verdict::Same } else { Verdict::Unknown }
    }
}

/// The clocks of one press, some perhaps more than once.
struct Involved {
    /// Their positions have a say in what it does.
    read: Vec<usize>,
    /// These only get steps, and wrap. So what happens to one in some position happens in all.
    turned: Vec<usize>,
}

fn involved(puzzle: &Puzzle, switch: usize, behaviour: &Behaviour) -> Involved {
    let mut read = Vec::from_iter(behaviour.conditions().flat_map(Condition::reads));
    let mut stepped = Vec::from_iter(puzzle.wires(switch).iter().map(|wire| wire.clock as usize));
    for effect in behaviour.all_effects() {
        match effect {
            &Effect::Step { clock, .. } => stepped.push(clock),
            Effect::Cycle(_) | Effect::Set { .. } | Effect::Formula(_) => {
                read.extend(effect.reads().iter().chain(effect.writes()));
            }
        }
    }
    let (turned, bounded): (Vec<_>, Vec<_>) =
        stepped.into_iter().partition(|&clock| puzzle.overflow_of(clock) == Overflow::Wrap);
    read.extend(bounded);
    Involved { read, turned }
}

fn without_avoid(puzzle: &Puzzle) -> Puzzle {
    let mut puzzle = puzzle.clone();
    if puzzle.avoid().is_some() {
        std::sync::Arc::<Switches>::make_mut(&mut puzzle.switches).avoid = None;
    }
    puzzle
}
