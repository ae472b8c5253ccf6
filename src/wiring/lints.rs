//! Wirings that are legal, but probably not what was meant.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::model::{Puzzle, Turn};

/// One slip can trip a lint on a million clocks.
const MOST_OF_A_KIND: usize = 100;

/// A warning, and the switch that it is about; or no switch, if it is about a clock.
pub(crate) struct Lint {
    pub switch: Option<usize>,
    pub diagnostic: Diagnostic,
}

pub(crate) fn lints(puzzle: &Puzzle) -> Vec<Lint> {
    let mut lints = unwired_clocks(puzzle);
    let name = |switch| puzzle.switches.name(&puzzle.clocks, switch);
    let (mut first_with_effect, mut counts) = (FxHashMap::default(), FxHashMap::<String, usize>::default());
    for (switch, rule) in puzzle.rules().iter().enumerate() {
        let mut warn = |diagnostic: Diagnostic| {
            let count = counts.entry(diagnostic.code().into()).or_default();
            *count += 1;
            lints.extend((*count <= MOST_OF_A_KIND).then_some(Lint { switch: Some(switch), diagnostic }));
        };
        face_units(puzzle, switch).map(&mut warn);
        if rule.most_presses() == 0 && (rule.period == 1 || rule.max_presses == Some(0)) {
            let reason = match rule.max_presses {
                Some(0) => "its `max_presses` is 0",
                _ if effect(puzzle, switch, 1).is_empty() => "it leaves every clock where it is",
                _ => "a step is too long to fit on its clock",
            };
            warn(Diagnostic::warning("idle-switch", format!("switch {} does nothing: {reason}", name(switch))));
            continue;
        }
        // Two switches that may go backwards are also alike if one undoes the other.
        let forwards = effect(puzzle, switch, 1);
        let backwards = (rule.turn != Turn::Forward).then(|| (effect(puzzle, switch, -1), true));
        let undone = backwards.and_then(|key| first_with_effect.get(&key).copied());
        let reversible = (rule.turn != Turn::Forward).then(|| (forwards.clone(), true));
        let first = *first_with_effect.entry((forwards, false)).or_insert(switch);
        reversible.map(|key| first_with_effect.entry(key).or_insert(switch));
        if let Some(twin) = undone.or((first != switch).then_some(first)) {
            let message = format!("switch {} does the same as switch {}", name(switch), name(twin));
            warn(Diagnostic::warning("duplicate-switch", message).advise("remove one, or check their lists of clocks"));
        }
    }
    lints
}

/// The clocks that a press moves, and how far, in a form that can be compared.
fn effect(puzzle: &Puzzle, switch: usize, direction: i32) -> Vec<(u32, i32)> {
    let steps = puzzle.wires(switch).iter().map(|wire| {
        let step = wire.step.saturating_mul(direction);
        let modulus = puzzle.moduli()[wire.clock as usize] as i32;
        (wire.clock, if puzzle.wraps() { step.rem_euclid(modulus) } else { step })
    });
    let mut effect: Vec<_> = steps.filter(|&(_, step)| step != 0).collect();
    effect.sort_unstable();
    effect
}

fn unwired_clocks(puzzle: &Puzzle) -> Vec<Lint> {
    let clocks = &puzzle.clocks;
    let mut is_turned = vec![false; clocks.count()];
    for switch in 0..puzzle.rules().len() {
        for &wire in puzzle.wires(switch) {
            is_turned[wire.clock as usize] |= puzzle.residue(wire) != 0;
        }
    }
    let unwired = (0..clocks.count()).filter(|&clock| !is_turned[clock]).map(|clock| {
        let numbered_from_zero = clocks.first_id == 0 && clocks.names.is_empty() && clocks.cell_name(0).is_none();
        let help = if clock == 0 && numbered_from_zero {
            "numbers start at 0; if you counted from 1, add `first_id = 1` at the top"
        } else {
            "a start is solvable only if this clock is already right"
        };
        let message = format!("no switch turns clock {}", clocks.name(clock));
        Lint { switch: None, diagnostic: Diagnostic::warning("unwired-clock", message).advise(help) }
    });
    unwired.take(MOST_OF_A_KIND).collect()
}

/// On faces such as 0, 60, 120, a step of 60 most likely means one position.
///
/// A step within half a turn is a natural way to write a move, so it is never suspected.
fn face_units(puzzle: &Puzzle, switch: usize) -> Option<Diagnostic> {
    puzzle.wires(switch).iter().find_map(|wire| {
        let faces = &puzzle.clocks.faces_of(wire.clock as usize)?.names;
        let step = i64::from(wire.step);
        if step.unsigned_abs() <= faces.len() as u64 / 2 {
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
