//! A target as one sentence.

use crate::model::Goal;
use crate::{Puzzle, Target};

/// A target that fixes more clocks than this to different faces is only drawn.
const MOST_NAMED: usize = 4;
const LONGEST_SENTENCE: usize = 400;

/// `None` where the target is best seen in a drawing.
pub fn sentence(puzzle: &Puzzle, target: &Target) -> Option<String> {
    let demand = match target.goal() {
        Goal::Same => "all the same".into(),
        Goal::Positions(wanted) => positions_in_words(puzzle, wanted)?,
        Goal::Patterns(condition) => puzzle.clocks.describe_condition(condition),
    };
    let sentence = format!("Target: {demand}.");
    Some(match sentence.char_indices().nth(LONGEST_SENTENCE) {
        Some((end, _)) => format!("{}…", &sentence[..end]),
        None => sentence,
    })
}

fn positions_in_words(puzzle: &Puzzle, wanted: &[Option<u32>]) -> Option<String> {
    let clocks = &puzzle.clocks;
    let mut fixed = Vec::new();
    for (clock, position) in wanted.iter().enumerate() {
        fixed.extend(position.map(|position| (clock, clocks.face(clock, position))));
    }
    let Some((_, first)) = fixed.first() else { return Some("any board".into()) };
    if fixed.len() == wanted.len() && fixed.iter().all(|(_, face)| face == first) {
        let are_plain_lamps = clocks.faces.is_empty() && clocks.moduli.iter().all(|&modulus| modulus == 2);
        return Some(match first.as_ref() {
            "0" if are_plain_lamps => "all off".into(),
            "1" if are_plain_lamps => "all lit".into(),
            face => format!("all at {face}"),
        });
    }
    let terms = fixed.iter().map(|(clock, face)| format!("{} at {face}", clocks.subject(*clock)));
    (fixed.len() <= MOST_NAMED).then(|| terms.collect::<Vec<_>>().join(", "))
}
