//! The greedy player, who always makes a move that leaves a measure lowest, and stops when none lowers it.
//!
//! A level falls to greed if any way of breaking ties solves it, by either measure.

mod measure;
mod regions;
mod ties;

use crate::budget::{Budget, Stop};
use crate::diagnostic::Error;
use crate::model::{Move, Order, Puzzle, State, Target};
use crate::tuning::GREED_FIRST_LOOK;
use crate::verify::Replay;
use measure::Gauge;
pub(crate) use measure::Measure;
use ties::{Gain, Ties};

/// How a level falls. It has been replayed.
pub(crate) struct GreedyWin {
    pub measure: Measure,
    pub moves: Vec<Move>,
}

/// A greedy play that solves `start`, of which no solution costs less than `lower_bound`.
///
/// `None` is proved. A search that `budget` cuts short is [`Error::Stopped`].
pub(crate) fn greedy_win(
    puzzle: &Puzzle,
    start: &State,
    target: &Target,
    lower_bound: u64,
    budget: &Budget,
) -> Result<Option<GreedyWin>, Error> {
    budget.check()?;
    let fewest_moves = lower_bound.div_ceil(puzzle.rules().iter().map(|rule| rule.cost).max().unwrap_or(1));
    // On lamps the two are the same.
    let has_dials = puzzle.moduli().iter().any(|&modulus| modulus > 2);
    let measures = std::iter::once(Measure::ClocksOff).chain(has_dials.then_some(Measure::Distance));
    // A long search by one measure must not hide a quick win by the other.
    let mut unsettled = Vec::new();
    for measure in measures {
        let mut ties = Ties::new(puzzle, target, Gauge::new(puzzle, target, measure));
        match budget.take_turn(GREED_FIRST_LOOK, |turn| ties.search(start.positions(), fewest_moves, None, turn)) {
            Ok(Some(play)) => return replayed(&ties, start, target, &play).map(Some),
            Ok(None) => {}
            Err(Error::Stopped(Stop::Work)) => unsettled.push(ties),
            Err(error) => return Err(error),
        }
    }
    let mut stopped = None;
    for mut ties in unsettled {
        match search_in_full(&mut ties, start.positions(), fewest_moves, budget) {
            Ok(Some(play)) => return replayed(&ties, start, target, &play).map(Some),
            Ok(None) => {}
            Err(Error::Stopped(stop)) => stopped = Some(stop),
            Err(error) => return Err(error),
        }
    }
    stopped.map_or(Ok(None), |stop| Err(stop.into()))
}

fn search_in_full(
    ties: &mut Ties,
    start: &[u32],
    fewest_moves: u64,
    budget: &Budget,
) -> Result<Option<Vec<Gain>>, Error> {
    match ties.wanted.filter(|_| ties.puzzle.order() == Order::Irrelevant) {
        Some(_) if regions::most_moves(ties, start, budget)? < fewest_moves => Ok(None),
        Some(wanted) => regions::search(ties, wanted, start, fewest_moves, budget),
        None => ties.search(start, fewest_moves, None, budget),
    }
}

fn replayed(ties: &Ties, start: &State, target: &Target, play: &[Gain]) -> Result<GreedyWin, Error> {
    let moves: Vec<Move> = play.iter().map(|gain| gain.step).collect();
    let mut replay = Replay::unchecked(ties.puzzle, start.positions());
    if moves.iter().all(|&step| replay.try_press(step, u64::MAX).is_ok()) && replay.has_reached(target) {
        return Ok(GreedyWin { measure: ties.gauge.measure, moves });
    }
    Err(Error::Bug(format!("the greedy play {moves:?} from {start:?} fails its replay")))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::analysis::start_solved_by;
    use crate::{Limits, PuzzleFile, Solver};

    /// Small puzzles never get past the first look, which the tests of `check` hold against brute force.
    #[test]
    fn regions_and_the_bound_on_moves_agree_with_the_plain_search() {
        let budget = Budget::new(&Limits::default());
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut verdicts = [0, 0];
        for (modulus, rows, columns) in [(2, 1, 40), (2, 3, 16), (3, 2, 18), (4, 1, 24)] {
            let text = format!("modulus = {modulus}\nturn = 'both'\n[grid]\nrows = {rows}\ncolumns = {columns}");
            let file = PuzzleFile::parse(&text).unwrap();
            let (puzzle, target) = (file.puzzle(), file.target());
            let mut solver = Solver::new(puzzle);
            solver.set_cross_check_work(0);
            for measure in [Measure::ClocksOff, Measure::Distance].repeat(15) {
                let mut residues = vec![0; rows * columns];
                (0..6).for_each(|_| residues[random.random_range(0..rows * columns)] = random.random_range(1..modulus));
                let start = start_solved_by(puzzle, target, &residues, |_| 0);
                let least = solver.solve(&start, target).unwrap().outcome().cost().unwrap();
                let mut ties = Ties::new(puzzle, target, Gauge::new(puzzle, target, measure));
                let plain = ties.search(start.positions(), 0, None, &budget).unwrap();
                let in_full = search_in_full(&mut ties, start.positions(), least, &budget).unwrap();
                assert_eq!(plain.is_some(), in_full.is_some(), "{start:?} in {text}");
                verdicts[usize::from(plain.is_some())] += 1;
                for play in plain.iter().chain(&in_full) {
                    replayed(&ties, &start, target, play).unwrap();
                    assert!(play.len() as u64 <= regions::most_moves(&mut ties, start.positions(), &budget).unwrap());
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count >= 10), "{verdicts:?}");
    }
}
