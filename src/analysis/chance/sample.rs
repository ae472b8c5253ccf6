//! Random play, played.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Chance;
use crate::budget::{Budget, Meter};
use crate::diagnostic::Error;
use crate::model::{Move, State};
use crate::tuning::MIN_SAMPLE_GAMES;
use crate::verify::{Player, Situation};

/// So many standard deviations to either side hold 99% of a normal distribution.
const Z: f64 = 2.575_829_303_548_901;

/// From as many games as have room in `all_presses`. Their number is fixed in advance, which keeps the share unbiased.
pub(super) fn chance(
    mut player: Player,
    start: &State,
    presses: u64,
    all_presses: u64,
    budget: &Budget,
) -> Result<Chance, Error> {
    let opening = player.begin(start.positions());
    let games = (all_presses / (presses + opening.work() as u64)).max(MIN_SAMPLE_GAMES);
    let (mut random, mut meter) = (Pcg64::seed_from_u64(0), budget.meter());
    let (mut choices, mut situation) = (player.presses(), opening.clone());
    let mut wins = 0;
    for _ in 0..games {
        situation.copy_from(&opening);
        for _ in 0..presses {
            if !press_any(&mut player, &mut situation, &mut choices, &mut random, &mut meter)? {
                break;
            }
            if player.has_won(&situation)? {
                wins += 1;
                break;
            }
        }
    }
    Ok(share(wins, games))
}

/// Returns whether there was a legal press. The first legal one of a shuffle is as likely to be one as another.
fn press_any(
    player: &mut Player,
    situation: &mut Situation,
    choices: &mut [Move],
    random: &mut Pcg64,
    meter: &mut Meter,
) -> Result<bool, Error> {
    for tried in 0..choices.len() {
        meter.tick(situation.work())?;
        choices.swap(tried, random.random_range(tried..choices.len()));
        if player.press(situation, choices[tried])? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The margin reaches the farther end of Wilson's score interval, which is not empty even if no game was won.
fn share(wins: u64, games: u64) -> Chance {
    let (chance, games) = (wins as f64 / games as f64, games as f64);
    let weight = Z * Z / games;
    let centre = (chance + weight / 2.0) / (1.0 + weight);
    let radius = (weight * chance * (1.0 - chance) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    Chance { chance, margin: (centre - chance).abs() + radius }
}
