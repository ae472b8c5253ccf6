//! The least costs of all starts at once, as `analyze` and `generate` get them.

use clocksolve::{Analysis, Effort, Limits};

use super::parse;
use crate::oracle::games::{Game, Kind, Part, Pattern, Switch, Turning};
use crate::oracle::seeded;

fn assert_histogram_matches(game: &Game) {
    let mut expected: Vec<u64> = Vec::new();
    for cost in game.all_states().iter().filter_map(|start| game.least_cost(start)) {
        expected.resize(expected.len().max(cost as usize + 1), 0);
        expected[cost as usize] += 1;
    }
    let file = parse(&game.toml());
    let analysis = Analysis::new(file.puzzle(), file.target(), Effort::Full, &Limits::default()).unwrap();
    let histogram = analysis.histogram().unwrap_or_default().iter().map(|count| count.to_string().parse().unwrap());
    let mut histogram: Vec<u64> = histogram.collect();
    histogram.pop_if(|last| *last == 0);
    assert_eq!(histogram, expected, "{}", game.toml());
}

#[test]
fn the_histogram_matches_the_oracle() {
    let mut random = seeded(1);
    for kind in [Kind::Mixed, Kind::Mixed, Kind::InPlace, Kind::Permuting, Kind::Additive, Kind::Commuting] {
        for _ in 0..25 {
            assert_histogram_matches(&Game::random(kind, 60, &mut random));
        }
    }
}

#[test]
fn a_press_with_too_many_cases_to_run_backwards_still_gets_its_histogram() {
    // Each of eleven lamps that is lit puts out the next, which makes 2048 cases.
    let lamps = 11;
    let part = |lamp: usize| Part {
        condition: Some(vec![Pattern::from([(lamp, vec![1])])]),
        sets: [((lamp + 1) % lamps, 0)].into(),
        ..Part::default()
    };
    let own = Part { steps: [(0, 1)].into(), ..Part::default() };
    let switch = Switch { own, also: (0..lamps).map(part).collect(), turn: Turning::Forward, cost: 2, cap: None };
    assert_histogram_matches(&Game {
        moduli: vec![2; lamps],
        ends: vec![crate::oracle::games::Ends::Wrap; lamps],
        switches: vec![switch],
        avoid: Vec::new(),
        targets: Some(vec![Pattern::from([(0, vec![0]), (2, vec![0]), (5, vec![1])])]),
    });
}
