//! The chance of random play.

use std::time::Instant;

use clocksolve::{Chance, Effort, Error, Limits, PuzzleFile, State, Stop};
use rand::RngExt;

use super::games;
use crate::support::{on_threads, parse};

fn chance_within(file: &PuzzleFile, presses: u64, limits: &Limits) -> Result<Result<Chance, Stop>, Error> {
    let starts = [(file.start().unwrap(), file.target())];
    Ok(Chance::of_random_play(file.puzzle(), &starts, presses, Effort::Quick, limits)?[0])
}

fn chance(text: &str, presses: u64) -> Chance {
    chance_within(&parse(text), presses, &Limits::default()).unwrap().unwrap()
}

#[test]
fn exact_chances_are_those_of_a_naive_game() {
    let mut between = 0;
    for (game, mut random) in games(4, 20) {
        let (file, presses) = (parse(&game.toml()), random.random_range(0..12));
        let starts: Vec<State> = (0..3).map(|_| State::new(game.any_start(&mut random))).collect();
        let pairs: Vec<_> = starts.iter().map(|start| (start, file.target())).collect();
        let found = Chance::of_random_play(file.puzzle(), &pairs, presses, Effort::Quick, &Limits::default()).unwrap();
        for (start, found) in starts.iter().zip(found) {
            let (found, expected) = (found.unwrap(), game.chance(start.positions(), presses));
            assert!(
                found.margin == 0.0 && (found.chance - expected).abs() < 1e-12,
                "{found:?} {start:?}\n{}",
                game.toml()
            );
            between += usize::from(expected > 0.0 && expected < 1.0);
        }
    }
    assert!(between > 50, "{between}");
}

#[test]
fn quotas_and_formulas_count() {
    let lamps = "modulus = 2\nstart = '1 0'\n[[switch]]\nclocks = [0]\n[[switch]]\nclocks = [1]\n";
    // Of the eight ways to press three times, abb, bab and bba win.
    assert_eq!(chance(&format!("{lamps}uses = {{ min = 2 }}"), 3).chance, 3.0 / 8.0);
    // Either a wins at once, or b is spent on the wrong side.
    assert_eq!(chance(&format!("{lamps}uses = {{ max = 1 }}"), 1000).chance, 0.5);
    assert_eq!(chance(&format!("target = '= sum(x) == 2'\n{lamps}if = '= x[0] == 1'"), 3).chance, 0.75);

    let failing = parse(&format!("{lamps}if = '= 1 // (1 - x[1])'"));
    assert!(matches!(chance_within(&failing, 5, &Limits::default()), Err(Error::Invalid(_))));
}

#[test]
fn a_sample_is_within_its_margin_and_repeats() {
    // Only one of forty lamps matters, and the others make the states too many for the memory.
    let switches: Vec<[usize; 1]> = (0..40).map(|lamp| [lamp]).collect();
    let file = parse(&format!("modulus = 2\nclocks = 40\nstart = 1\ntarget = {{ 0 = 0 }}\nswitches = {switches:?}"));
    let sample = || chance_within(&file, 400, &Limits::default().memory(1 << 20)).unwrap().unwrap();
    let found = on_threads(1, sample);
    assert!(found.margin > 0.0 && (found.chance - (1.0 - 0.975_f64.powi(400))).abs() <= found.margin, "{found:?}");
    assert_eq!(on_threads(2, sample), found);

    // Half of the players are stuck after their first press.
    let ways = "{ clocks = [0], if = { 1 = 1 } }, { clocks = [1], if = { 1 = 1 } }";
    let file = parse(&format!("modulus = 2\nclocks = 2\nstart = 1\ntarget = '0 1'\nswitch = [{ways}]"));
    let found = chance_within(&file, 1000, &Limits::default().memory(0)).unwrap().unwrap();
    assert!((0.001..0.02).contains(&found.margin) && (found.chance - 0.5).abs() <= found.margin, "{found:?}");
}

#[test]
fn a_start_that_is_out_of_reach_has_exactly_no_chance() {
    let board = "modulus = 2\n[grid]\nrows = 5\ncolumns = 5";
    for (start, presses) in [("1", 14), ("'10000/00000/00000/00000/00000'", 1000)] {
        let found = chance(&format!("start = {start}\n{board}"), presses);
        assert_eq!((found.chance, found.margin), (0.0, 0.0));
    }
    let late = Limits::default().deadline(Instant::now());
    assert_eq!(chance_within(&parse(&format!("start = 1\n{board}")), 100, &late).unwrap(), Err(Stop::Time));
}
