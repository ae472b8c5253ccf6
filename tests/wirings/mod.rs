//! Validating a wiring: what a case pins, the requirements on cases, the chance of random play, and `design`.

#[cfg(feature = "cli")]
mod briefs;
mod chances;
mod designs;
mod pins;
#[cfg(feature = "cli")]
mod reports;

use clocksolve::{Limits, Report, Severity, Strategy};

use crate::oracle::games::{Game, Kind};
use crate::oracle::{Random, Spec, seeded};
use crate::support::parse;

fn check(text: &str) -> Report {
    parse(text).check(Strategy::Auto, &Limits::default()).unwrap()
}

/// The codes of what fails or is undecided.
fn errors(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().filter(|fault| fault.severity() == Severity::Error).map(|fault| fault.code()).collect()
}

/// Small games under every rule, `each` of a kind.
fn games(seed: u64, each: usize) -> impl Iterator<Item = (Game, Random)> {
    let kinds = [Kind::Commuting, Kind::Additive, Kind::Permuting, Kind::InPlace, Kind::Mixed].map(Some);
    (0..).zip([&kinds[..], &[None, None]].concat().repeat(each)).map(move |(number, kind)| {
        let mut random = seeded(1000 * seed + number);
        let game = match kind {
            Some(kind) => Game::random(kind, 100, &mut random),
            None => Spec::random(false, 200, &mut random).game(),
        };
        (game, random)
    })
}

/// A few starts that are solvable.
fn solvable_starts(game: &Game, random: &mut Random) -> Vec<Vec<u32>> {
    (0..12).map(|_| game.any_start(random)).filter(|start| game.least_cost(start).is_some()).take(6).collect()
}
