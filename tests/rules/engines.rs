//! Every engine, `auto` and the replay against the naive oracle, on random games.

use clocksolve::{Engine, Limits, Move, Outcome, PuzzleFile, Replay, Solver, State, Strategy, Turn};
use rand::RngExt;

use super::{SEARCHES, parse, proved};
use crate::oracle::games::{Game, Kind};
use crate::oracle::{lists_first_counts, one_of, seeded};
use crate::support::checked_bound;

const ALL_ENGINES: [Engine; 3] = [Engine::Bfs, Engine::Exhaustive, Engine::Linear];

/// One solver per strategy serves several starts, so that the tables that they share are tested too.
fn check_against_oracle(kind: Kind, engines: &[Engine], rounds: usize, max_states: u32) {
    let mut random = seeded(u64::from(max_states));
    let (mut solved, mut unsolvable) = (0, 0);
    for _ in 0..rounds {
        let game = Game::random(kind, max_states, &mut random);
        let (text, file) = (game.toml(), parse(&game.toml()));
        let strategies = engines.iter().map(|&engine| Strategy::Only(engine)).chain([Strategy::Auto]);
        let mut solvers: Vec<Solver> =
            strategies.map(|strategy| Solver::new(file.puzzle()).strategy(strategy)).collect();
        for _ in 0..6 {
            let start = game.any_start(&mut random);
            let (state, cheapest) = (State::new(start.clone()), game.cheapest(&start));
            let (least, lists) = cheapest.map_or((None, Vec::new()), |(cost, lists)| (Some(cost), lists));
            for solver in &mut solvers {
                let answer = solver.solve(&state, file.target()).unwrap_or_else(|error| panic!("{error}\n{text}"));
                assert_eq!(proved(answer.outcome()), least, "{solver:?} from {start:?} on\n{text}");
                let counts = answer.outcome().best().map(|solution| solution.presses().to_vec());
                assert!(counts.iter().all(|counts| lists.contains(counts)), "{answer:?} from {start:?} on\n{text}");
            }
            let most = one_of(&[1, 2, 3, usize::MAX], &mut random);
            let answer = Solver::new(file.puzzle()).list_solutions(most).solve(&state, file.target()).unwrap();
            let is_listed = lists_first_counts(answer.solutions(), most, &lists, game.order_matters());
            assert!(is_listed, "{answer:?} from {start:?} on\n{text}");
            *(if least.is_some() { &mut solved } else { &mut unsolvable }) += 1;
        }
    }
    assert!(solved > rounds / 2 && unsolvable > rounds / 2, "{solved} solved, {unsolvable} unsolvable");
}

#[test]
fn both_searches_match_the_oracle_under_every_key() {
    check_against_oracle(Kind::Mixed, &SEARCHES, 250, 200);
}

#[test]
fn both_searches_match_the_oracle_where_presses_only_permute() {
    check_against_oracle(Kind::Permuting, &SEARCHES, 60, 1500);
}

#[test]
fn all_engines_match_the_oracle_where_presses_only_add_steps() {
    check_against_oracle(Kind::Additive, &ALL_ENGINES, 120, 120);
}

#[test]
fn all_engines_match_the_oracle_where_presses_commute_and_the_target_has_patterns() {
    check_against_oracle(Kind::Commuting, &ALL_ENGINES, 150, 100);
}

/// Over many starts the searches build all that they can: sweeps from the goals, bit sets and
/// pattern databases. Such games are too large for the oracle to solve from every start, so it takes
/// the last, and the searches check each other on the rest.
#[test]
fn the_tables_of_a_long_batch_give_the_same_costs() {
    let mut random = seeded(1);
    for round in 0..30 {
        let game = Game::random([Kind::InPlace, Kind::Mixed, Kind::Permuting][round % 3], 20_000, &mut random);
        let file = parse(&game.toml());
        let mut solvers = SEARCHES.map(|engine| Solver::new(file.puzzle()).strategy(Strategy::Only(engine)));
        for left in (0..30).rev() {
            let start = game.any_start(&mut random);
            let solve = |solver: &mut Solver| {
                let answer = solver.solve(&State::new(start.clone()), file.target());
                proved(answer.unwrap_or_else(|error| panic!("{error}\n{}", game.toml())).outcome())
            };
            let costs = solvers.each_mut().map(solve);
            let expected = if left == 0 { game.least_cost(&start) } else { costs[0] };
            assert_eq!(costs, [expected; 2], "from {start:?} on\n{}", game.toml());
        }
    }
}

#[test]
fn the_replay_allows_just_the_moves_that_the_oracle_does() {
    let mut random = seeded(2);
    let (mut allowed, mut refused) = (0, 0);
    for _ in 0..500 {
        let game = Game::random(Kind::Mixed, 500, &mut random);
        let file = parse(&game.toml());
        let (mut state, mut used) = game.opening(&game.any_state(&mut random));
        let mut replay = Replay::new(file.puzzle(), &State::new(state.clone())).unwrap();
        let mut cost = 0;
        for _ in 0..20 {
            let index = random.random_range(0..game.switches.len());
            let (switch, times) = (&game.switches[index], one_of(&[1, 1, 1, -1, 2, -2, 9_i64], &mut random));
            let presses = times.unsigned_abs();
            let after = (0..presses).try_fold(state.clone(), |state, _| game.press(&state, index, times.signum()));
            let after = after.filter(|_| switch.cap.is_none_or(|cap| used[index] + presses <= cap));
            let played = replay.press(Move::new(index, times));
            assert_eq!(played.is_ok(), after.is_some(), "{index}*{times} from {state:?} on\n{}", game.toml());
            *(if played.is_ok() { &mut allowed } else { &mut refused }) += 1;
            if let Some(after) = after {
                state = after;
                used[index] += presses;
                cost += switch.cost * if switch.turn == Turn::Any { 1 } else { presses };
            }
            assert_eq!((replay.state().positions(), replay.cost()), (&state[..], cost), "{}", game.toml());
            assert_eq!(replay.has_reached(file.target()), game.is_goal(&state));
        }
    }
    assert!(allowed > 1000 && refused > 1000, "{allowed} allowed, {refused} refused");
}

#[test]
fn whatever_memory_there_is_the_bounds_hold_the_least_cost() {
    let mut random = seeded(3);
    let mut stopped = 0;
    for _ in 0..60 {
        let game = Game::random(Kind::Mixed, 2000, &mut random);
        let (file, start) = (parse(&game.toml()), game.any_state(&mut random));
        let least = game.least_cost(&start);
        for (engine, power) in SEARCHES.into_iter().flat_map(|engine| (12..19).map(move |power| (engine, power))) {
            let limits = Limits::default().memory(1 << power);
            let mut solver = Solver::new(file.puzzle()).strategy(Strategy::Only(engine)).limits(&limits);
            let answer = solver.solve(&State::new(start.clone()), file.target()).unwrap();
            stopped += usize::from(checked_bound(answer.outcome(), least, &(&game, &start)).is_some());
        }
    }
    assert!(stopped > 100, "{stopped}");
}

/// What is left where no engine has any memory to work in.
fn counting_bound(file: &PuzzleFile, start: &State) -> Option<u64> {
    let mut solver = Solver::new(file.puzzle()).limits(&Limits::default().memory(0));
    match solver.solve(start, file.target()).unwrap().outcome() {
        Outcome::Stopped(unproved) => Some(unproved.lower_bound()),
        _ => None,
    }
}

#[test]
fn the_counting_bound_never_passes_the_least_cost() {
    let mut random = seeded(4);
    for kind in [Kind::Mixed, Kind::Permuting, Kind::Additive, Kind::Commuting] {
        let mut tight = 0;
        for _ in 0..1000 {
            let game = Game::random(kind, 200, &mut random);
            let start = game.any_start(&mut random);
            let Some(least) = game.least_cost(&start) else { continue };
            let Some(bound) = counting_bound(&parse(&game.toml()), &State::new(start.clone())) else { continue };
            assert!(bound <= least, "{bound} from {start:?} on\n{}", game.toml());
            tight += usize::from(least > 0 && bound == least);
        }
        assert!(tight > 10, "{tight}");
    }
}

#[test]
fn a_stopped_search_has_the_counting_bound_under_every_rule() {
    // A press changes at most five of the 400 lit cells.
    let rules = [
        ("", "if = { self = 1 }"),
        ("overflow = \"clamp\"\nturn = \"both\"", ""),
        ("", "also = [{ if = { self = 0 }, set = { self = 0 } }]"),
    ];
    for (of_puzzle, of_grid) in rules {
        let file = parse(&format!("modulus = 2\nstart = 1\n{of_puzzle}\n[grid]\nrows = 20\ncolumns = 20\n{of_grid}"));
        let bound = counting_bound(&file, file.start().unwrap());
        assert!(bound >= Some(80), "{bound:?} with {of_puzzle}{of_grid}");
    }
}

#[test]
fn a_choice_that_is_out_of_reach_does_not_lower_the_counting_bound() {
    // No switch turns the first clock, and each of the others needs three presses of its own switch.
    let wiring = "modulus = 4\nclocks = 3\nswitches = [[1], [2]]\n";
    for goal in ["start = '1 0 0'\ntargets = ['0 ? ?', '? 3 3']", "start = '3 0 0'\ntarget = 'same'"] {
        let file = parse(&format!("{wiring}{goal}"));
        assert_eq!(counting_bound(&file, file.start().unwrap()), Some(6), "{goal}");
    }
}
