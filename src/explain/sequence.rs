//! A solution whose order matters, move by move.

use crate::model::{Move, Puzzle, Solution, State};
use crate::verify::Replay;

/// Nobody reads more, and each takes a copy of the game.
const MAX_MOVES: usize = 100;

pub(crate) struct PlayedMove {
    pub step: Move,
    /// The clocks that it changes, each with its position before and after.
    pub changes: Vec<(usize, u32, u32)>,
    /// Why the rules would refuse it before the move that it follows, if they would.
    pub refused_sooner: Option<String>,
}

/// The first moves of a solution.
pub(super) fn play(puzzle: &Puzzle, start: &State, solution: &Solution) -> Vec<PlayedMove> {
    let mut played = Vec::new();
    let mut replay = Replay::unchecked(puzzle, start.positions());
    let mut a_move_ago: Option<Replay> = None;
    for step in solution.moves().into_iter().take(MAX_MOVES) {
        let refusal = a_move_ago.replace(replay.clone()).and_then(|mut sooner| sooner.try_press(step, u64::MAX).err());
        let before = replay.state();
        if replay.try_press(step, u64::MAX).is_err() {
            break;
        }
        let after = replay.state();
        let all = (0..puzzle.clocks.count()).map(|clock| (clock, before.positions()[clock], after.positions()[clock]));
        played.push(PlayedMove {
            step,
            changes: all.filter(|(_, before, after)| before != after).collect(),
            refused_sooner: refusal.map(|refusal| refusal.explain(puzzle, step.switch).message().into()),
        });
    }
    played
}
