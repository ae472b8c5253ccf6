//! Slips in which clocks a switch turns, and how far.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::model::{Behaviour, Condition, Effect, Overflow, Puzzle, Turn, Wire};
use crate::wiring::only_adds_steps;

/// A switch's own wires, and those of its `also`.
fn all_wires(puzzle: &Puzzle, switch: usize) -> impl Iterator<Item = Wire> {
    puzzle.wires(switch).iter().copied().chain(puzzle.behaviour(switch).all_effects().filter_map(as_wire))
}

fn as_wire(effect: &Effect) -> Option<Wire> {
    match *effect {
        Effect::Step { clock, step } => Some(Wire { clock: clock as u32, step }),
        Effect::Cycle(_) | Effect::Set { .. } => None,
    }
}

/// A step in the form in which steps that do the same are equal.
fn reduced(puzzle: &Puzzle, wire: Wire) -> i32 {
    match puzzle.overflow_of(wire.clock as usize) {
        Overflow::Wrap => puzzle.residue(wire) as i32,
        Overflow::Block | Overflow::Clamp => wire.step,
    }
}

/// Whether a wire can move its clock.
fn can_turn(puzzle: &Puzzle, wire: Wire) -> bool {
    match puzzle.overflow_of(wire.clock as usize) {
        Overflow::Wrap | Overflow::Block => puzzle.residue(wire) != 0,
        Overflow::Clamp => wire.step != 0,
    }
}

/// For each clock, whether some press may change it.
pub(super) fn changed_clocks(puzzle: &Puzzle) -> Vec<bool> {
    let mut is_changed = vec![false; puzzle.clocks.count()];
    for switch in 0..puzzle.rules().len() {
        // Steps that don't fit a clock alone may do so when several parts add up.
        let has_parts = !puzzle.behaviour(switch).also.is_empty();
        for wire in all_wires(puzzle, switch) {
            is_changed[wire.clock as usize] |=
                if has_parts { reduced(puzzle, wire) != 0 } else { can_turn(puzzle, wire) };
        }
    }
    let effects = puzzle.switches.behaviours.values().flat_map(Behaviour::all_effects);
    for effect in effects.filter(|effect| as_wire(effect).is_none()) {
        for &clock in effect.writes() {
            is_changed[clock] = true;
        }
    }
    is_changed
}

pub(super) fn unwired_clocks(puzzle: &Puzzle) -> impl Iterator<Item = Diagnostic> {
    let clocks = &puzzle.clocks;
    let mut is_used = changed_clocks(puzzle);
    // A clock that only conditions read is a setting that each level chooses.
    let of_switches = puzzle.switches.behaviours.values().flat_map(Behaviour::conditions);
    for clock in of_switches.chain(puzzle.avoid()).flat_map(Condition::reads) {
        is_used[clock] = true;
    }
    (0..clocks.count()).filter(move |&clock| !is_used[clock]).map(|clock| {
        let numbered_from_zero = clocks.first_id == 0 && clocks.names.is_empty() && clocks.cell_name(0).is_none();
        let help = if clock == 0 && numbered_from_zero {
            "numbers start at 0; if you counted from 1, add `first_id = 1` at the top"
        } else {
            "a start is solvable only if this clock is already right"
        };
        Diagnostic::warning("unwired-clock", format!("no switch turns clock {}", clocks.name(clock))).advise(help)
    })
}

/// Why a switch does nothing in any state, if that is plain to see.
pub(super) fn why_idle(puzzle: &Puzzle, switch: usize) -> Option<&'static str> {
    let rule = &puzzle.rules()[switch];
    if rule.cap == 0 {
        Some("its `max_presses` is 0")
    } else if rule.period > 1 || !only_adds_steps(puzzle, switch) {
        None
    } else if puzzle.wires(switch).iter().all(|&wire| reduced(puzzle, wire) == 0) {
        Some("it leaves every clock where it is")
    } else {
        Some("a step is too long to fit on its clock")
    }
}

pub(super) fn idle_switch(puzzle: &Puzzle, switch: usize) -> Option<Diagnostic> {
    let reason = why_idle(puzzle, switch)?;
    let name = puzzle.switches.name(&puzzle.clocks, switch);
    Some(Diagnostic::warning("idle-switch", format!("switch {name} does nothing: {reason}")))
}

/// What a press does, in a form that can be compared: the switch's own part, then those of `also`.
type Press<'a> = Vec<PartOfPress<'a>>;

#[derive(PartialEq, Eq, Hash)]
struct PartOfPress<'a> {
    condition: Option<&'a Condition>,
    cycles_and_sets: Vec<&'a Effect>,
    /// By rising clock.
    steps: Vec<(u32, i32)>,
}

/// Finds switches that do the same as an earlier one.
pub(super) struct Twins<'a> {
    puzzle: &'a Puzzle,
    /// The first switch to make each press, and the first of those that can also go backwards.
    first: FxHashMap<Press<'a>, usize>,
    first_reversible: FxHashMap<Press<'a>, usize>,
}

impl<'a> Twins<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Twins { puzzle, first: FxHashMap::default(), first_reversible: FxHashMap::default() }
    }

    /// To be called for each switch in order.
    pub fn duplicate_switch(&mut self, switch: usize) -> Option<Diagnostic> {
        let puzzle = self.puzzle;
        if why_idle(puzzle, switch).is_some() {
            return None;
        }
        let mut undone = None;
        // Two switches that may go backwards are also alike if one undoes the other.
        if puzzle.rules()[switch].turn != Turn::Forward && only_adds_steps(puzzle, switch) {
            undone = self.first_reversible.get(&self.press(switch, -1)).copied();
            self.first_reversible.entry(self.press(switch, 1)).or_insert(switch);
        }
        let first = *self.first.entry(self.press(switch, 1)).or_insert(switch);
        let twin = undone.or((first != switch).then_some(first))?;
        let help = if puzzle.rules()[switch] == puzzle.rules()[twin] {
            "remove one, or check their lists of clocks"
        } else {
            "they differ only in `turn`, `cost` or `max_presses`; check their lists of clocks"
        };
        let [name, twin] = [switch, twin].map(|switch| puzzle.switches.name(&puzzle.clocks, switch));
        let warning = Diagnostic::warning("duplicate-switch", format!("switch {name} does the same as switch {twin}"));
        Some(warning.advise(help))
    }

    fn press(&self, switch: usize, direction: i32) -> Press<'a> {
        let puzzle = self.puzzle;
        let part = |condition: Option<&'a Condition>, effects: &'a [Effect], wires: &[Wire]| {
            let directed =
                |Wire { clock, step }| (clock, reduced(puzzle, Wire { clock, step: step.saturating_mul(direction) }));
            let wires = wires.iter().copied().chain(effects.iter().filter_map(as_wire));
            let mut steps: Vec<_> = wires.map(directed).filter(|&(_, step)| step != 0).collect();
            steps.sort_unstable();
            let cycles_and_sets = effects.iter().filter(|effect| as_wire(effect).is_none()).collect();
            PartOfPress { condition, cycles_and_sets, steps }
        };
        let Behaviour { condition, effects, also } = puzzle.behaviour(switch);
        let mut parts = vec![part(condition.as_ref(), effects, puzzle.wires(switch))];
        parts.extend(also.iter().map(|also| part(also.condition.as_ref(), &also.effects, &[])));
        parts
    }
}

/// On faces such as 0, 60, 120, a step of 60 most likely means one position.
///
/// A step within half a turn is a natural way to write a move, so it is never suspected. Nor is one
/// that sends a clamped clock to its end.
pub(super) fn face_units(puzzle: &Puzzle, switch: usize) -> Option<Diagnostic> {
    all_wires(puzzle, switch).find_map(|wire| {
        let faces = &puzzle.clocks.faces_of(wire.clock as usize)?.names;
        let step = i64::from(wire.step);
        let is_natural = match puzzle.overflow_of(wire.clock as usize) {
            Overflow::Wrap | Overflow::Block => step.unsigned_abs() <= faces.len() as u64 / 2,
            Overflow::Clamp => step.unsigned_abs() < faces.len() as u64,
        };
        if is_natural {
            return None;
        }
        // The first or last face may be out of line, as 12 is in 12, 3, 6, 9.
        let number = |position: usize| faces[position].parse::<i32>().ok().map(i64::from);
        let middle = faces.len() / 2;
        let spacing = (number(middle)? - number(middle - 1)?).abs();
        (spacing > 1 && step % spacing == 0).then(|| {
            let name = puzzle.switches.name(&puzzle.clocks, switch);
            Diagnostic::warning("step-in-face-units", format!("the step {step} of switch {name} looks like face units"))
                .advise(format!("steps count positions: to move by {step} on these faces, write {}", step / spacing))
        })
    })
}
