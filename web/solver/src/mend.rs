//! The single changes that would make an unsolvable board solvable: where a slip in copying it may be.

use clocksolve::{Certificate, Challenge, Error, Outcome, Solver, State};
use serde::Serialize;
use web_time::Instant;

#[derive(Serialize)]
pub struct Mends {
    /// Clocks, each with a position from which a solution was found and replayed.
    changes: Vec<(usize, u32)>,
    /// Whether all other clocks are proved to have no such position.
    is_complete: bool,
}

/// Tries each clock in its other positions, the nearest first, until the deadline or a limit of the solver.
pub fn single_changes(solver: &mut Solver, level: &Challenge, deadline: Instant) -> Result<Mends, Error> {
    let Challenge { start, target, .. } = level;
    let moduli: Vec<u32> = solver.puzzle().clocks().map(|clock| clock.modulus()).collect();
    let mut open: Vec<usize> = (0..moduli.len()).collect();
    let mut changes = Vec::new();
    let mut verdict = |state: &State| solver.solve_briefly(state, target, &|outcome| outcome.best().is_some());

    // A clock that the proof doesn't count can't change its sum.
    if let Outcome::Unsolvable(Some(proof)) = verdict(start)? {
        open.retain(|&clock| counts(&proof, clock));
    }
    let mut attempt = 0;
    while !open.is_empty() {
        attempt += 1;
        for clock in std::mem::take(&mut open) {
            // A quick verdict never looks at the time.
            if Instant::now() > deadline {
                return Ok(Mends { changes, is_complete: false });
            }
            let mut positions = start.positions().to_vec();
            let position = nearby(positions[clock], attempt, moduli[clock]);
            positions[clock] = position;
            match verdict(&State::new(positions))? {
                outcome if outcome.best().is_some() => changes.push((clock, position)),
                Outcome::Unsolvable(_) => open.extend((attempt + 1 < moduli[clock]).then_some(clock)),
                Outcome::Solved(_) | Outcome::Stopped(_) => return Ok(Mends { changes, is_complete: false }),
            }
        }
    }
    Ok(Mends { changes, is_complete: true })
}

fn counts(proof: &Certificate, clock: usize) -> bool {
    !proof.is_sum() || proof.weights()[clock] != 0
}

/// The position that is +1, −1, +2, −2 and so on away, for attempts from 1 up.
fn nearby(position: u32, attempt: u32, modulus: u32) -> u32 {
    let distance = attempt.div_ceil(2);
    (position + if attempt % 2 == 1 { distance } else { modulus - distance }) % modulus
}
