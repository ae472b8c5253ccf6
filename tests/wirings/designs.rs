//! `design` against the oracle's reading of random briefs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use clocksolve::{DesignOutcome, DesignRequest, Limits, ReadOptions, Turn};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use toml::{Table, Value};

use super::games;
use crate::oracle::Random;
use crate::oracle::games::{Game, Part, Switch};
use crate::support::parse;

#[derive(Clone)]
struct Level {
    start: Option<Vec<u32>>,
    /// `None` for an unsolvable one.
    costs: Option<RangeInclusive<u64>>,
    is_unique: bool,
    needs_every_switch: bool,
}

#[derive(Clone)]
struct Brief {
    /// With the switches that are given.
    game: Game,
    turn: Turn,
    switches: usize,
    wires: RangeInclusive<usize>,
    steps: Vec<i32>,
    /// The keys of `[require]` that are `true`.
    flags: Vec<&'static str>,
    worst_case: Option<u64>,
    levels: Vec<Level>,
}

const FLAGS: [&str; 6] = ["always_solvable", "unique_solution", "distinct_cases", "no_mirrors", "not_greedy", "rising"];

fn plain_switch(steps: BTreeMap<usize, i64>, turn: Turn) -> Switch {
    Switch { own: Part { steps, ..Part::default() }, also: Vec::new(), turn, cost: 1, cap: None }
}

/// Whether the game looks the same from the other end of its row, by the way that it is written.
fn is_symmetric(game: &Game) -> bool {
    let last = game.moduli.len() - 1;
    let switches = |place: &dyn Fn(usize) -> usize| -> BTreeSet<_> {
        let steps =
            |switch: &Switch| BTreeMap::from_iter(switch.own.steps.iter().map(|(&at, &step)| (place(at), step)));
        game.switches.iter().map(|switch| (steps(switch), switch.turn as u8, switch.cost, switch.cap)).collect()
    };
    !game.order_matters()
        && game.moduli.iter().eq(game.moduli.iter().rev())
        && switches(&|clock| clock) == switches(&|clock| last - clock)
        && game.all_states().iter().all(|state| game.is_goal(state) == game.is_goal(&reversed(state)))
}

fn reversed(state: &[u32]) -> Vec<u32> {
    state.iter().rev().copied().collect()
}

/// Whether some presses, not all of them full circles, leave every state as near to the target as it was.
fn has_quiet_pattern(game: &Game) -> bool {
    let period = |switch: usize| {
        let mut state = vec![0; game.moduli.len()];
        (1..).find(|_| {
            state = game.press(&state, switch, 1).unwrap();
            state.iter().all(|&position| position == 0)
        })
    };
    let goal = game.all_states().into_iter().find(|state| game.is_goal(state)).unwrap();
    let mut reached = vec![goal];
    for switch in 0..game.switches.len() {
        let run = |state| std::iter::successors(Some(state), |state: &Vec<u32>| game.press(state, switch, 1));
        reached = reached.into_iter().flat_map(|state| run(state).take(period(switch).unwrap())).collect();
    }
    reached.iter().filter(|state| game.is_goal(state)).count() > 1
}

fn has_one_solution(game: &Game, start: &[u32]) -> bool {
    match game.order_matters() {
        true => game.solutions(start, usize::MAX).unwrap().len() == 1,
        false => game.cheapest(start).unwrap().1.len() == 1,
    }
}

fn holds(flag: &str, game: &Game, starts: &[Vec<u32>]) -> bool {
    let solvable: Vec<&Vec<u32>> = starts.iter().filter(|start| game.least_cost(start).is_some()).collect();
    match flag {
        "always_solvable" => game.all_states().iter().all(|state| game.least_cost(state).is_some()),
        "unique_solution" => !has_quiet_pattern(game),
        "distinct_cases" => BTreeSet::from_iter(starts).len() == starts.len(),
        "no_mirrors" => {
            let first_image = |&start: &&Vec<u32>| match is_symmetric(game) {
                true => reversed(start).min(start.clone()),
                false => start.clone(),
            };
            solvable.iter().map(first_image).collect::<BTreeSet<_>>().len() == solvable.len()
        }
        "not_greedy" => !solvable.iter().any(|start| game.falls_to_greed(start)),
        "rising" => solvable.iter().map(|start| game.least_cost(start)).is_sorted(),
        _ => unreachable!(),
    }
}

fn worst_case(game: &Game) -> u64 {
    game.least_costs().into_values().max().unwrap_or(0)
}

impl Brief {
    /// One that some random wiring meets, and that wiring.
    fn planted(mut game: Game, random: &mut Random) -> (Brief, Game) {
        game.switches.truncate(random.random_range(0..=1));
        let (given, clocks) = (game.clone(), game.moduli.len());
        let turn = *[Turn::Forward, Turn::Forward, Turn::Both, Turn::Any].choose(random).unwrap();
        let (switches, fewest) = (random.random_range(1..=3), random.random_range(1..=clocks.min(2)));
        let wires = fewest..=random.random_range(fewest..=clocks);
        let steps = if random.random() { vec![1] } else { vec![1, -1] };
        for _ in 0..switches {
            let size = random.random_range(wires.clone());
            let mut turned = Vec::from_iter(0..clocks);
            turned.shuffle(random);
            let steps = turned[..size].iter().map(|&clock| (clock, i64::from(*steps.choose(random).unwrap())));
            game.switches.push(plain_switch(steps.collect(), turn));
        }

        let solvable: Vec<Vec<u32>> = game.least_costs().into_keys().collect();
        let mut starts: Vec<Vec<u32>> = (0..2).filter_map(|_| solvable.choose(random)).cloned().collect();
        starts.insert(0, game.any_start(random));
        starts.truncate(random.random_range(1..=3));
        let level = |start: &Vec<u32>| {
            let cost = game.least_cost(start);
            Level {
                start: random.random_ratio(1, 3).then(|| start.clone()),
                costs: cost.map(|cost| cost..=cost + random.random_range(0..2)),
                is_unique: cost.is_some_and(|cost| cost <= 6) && has_one_solution(&game, start),
                needs_every_switch: cost.is_some() && game.needs_every_switch(start),
            }
        };
        let levels = starts.iter().map(level).collect();
        let has_equations = !game.order_matters()
            && game.targets.as_ref().is_none_or(|all| all.len() == 1 && all[0].values().all(|at| at.len() == 1));
        let is_true = |flag: &&str| (has_equations || *flag != "unique_solution") && holds(flag, &game, &starts);
        let flags = FLAGS.into_iter().filter(is_true).collect();
        let worst_case = random.random_bool(0.5).then(|| worst_case(&game));
        (Brief { game: given, turn, switches, wires, steps, flags, worst_case, levels }, game)
    }

    fn toml(&self) -> String {
        let mut text =
            format!("turn = '{:?}'\n{}[require]\n", self.turn, self.game.toml().replace("switches = []\n", ""));
        text.extend(self.flags.iter().map(|flag| format!("{flag} = true\n")));
        text.extend(self.worst_case.map(|most| format!("worst_case = {most}\n")));
        for Level { start, costs, is_unique, needs_every_switch } in &self.levels {
            text += &format!("[[case]]\nunique = {is_unique}\nneeds_every_switch = {needs_every_switch}\n");
            text.extend(start.as_ref().map(|start| format!("start = {start:?}\n")));
            text += &match costs {
                Some(costs) => format!("expect = {{ min = {}, max = {} }}\n", costs.start(), costs.end()),
                None => "expect = 'unsolvable'\n".into(),
            };
        }
        text
    }

    fn request(&self) -> DesignRequest {
        DesignRequest::new(self.switches, self.wires.clone()).steps(self.steps.iter().copied())
    }

    /// Reads a design without the library, and holds it against the brief.
    fn assert_met_by(&self, text: &str) -> Game {
        let file: Table = text.parse().unwrap();
        let numbers =
            |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|item| item.as_integer().unwrap()));
        let (mut game, mut names) = (self.game.clone(), Vec::new());
        for (index, table) in file["switch"].as_array().unwrap().iter().enumerate() {
            names.push(table.get("name").map_or(index.to_string(), |name| name.as_str().unwrap().into()));
            if index >= self.game.switches.len() {
                let clocks = numbers(&table["clocks"]);
                let steps = table.get("step").map_or(vec![1; clocks.len()], numbers);
                assert!(self.wires.contains(&clocks.len()), "{text}");
                assert!(steps.iter().all(|&step| self.steps.contains(&(step as i32))), "{text}");
                game.switches.push(plain_switch(clocks.iter().map(|&at| at as usize).zip(steps).collect(), self.turn));
            }
        }
        assert_eq!(game.switches.len(), self.game.switches.len() + self.switches, "{text}");

        let mut starts = Vec::new();
        for (level, case) in self.levels.iter().zip(file["case"].as_array().unwrap()) {
            let written = || case["start"].as_str().unwrap().split(' ').map(|face| face.parse().unwrap()).collect();
            let start = level.start.clone().unwrap_or_else(written);
            let cost = game.least_cost(&start);
            assert_eq!(cost.is_some(), level.costs.is_some(), "{text}");
            if let Some(cost) = cost {
                assert!(level.costs.as_ref().unwrap().contains(&cost), "{text}");
                assert!(!level.is_unique || has_one_solution(&game, &start), "{text}");
                assert!(!level.needs_every_switch || game.needs_every_switch(&start), "{text}");
                assert_eq!(play(&game, &names, &start, case["solution"].as_str().unwrap()), cost, "{text}");
            }
            starts.push(start);
        }
        self.flags.iter().for_each(|flag| assert!(holds(flag, &game, &starts), "{flag} in\n{text}"));
        assert!(self.worst_case.is_none_or(|most| worst_case(&game) <= most), "{text}");
        game
    }
}

/// The cost of moves, which must reach the target.
fn play(game: &Game, names: &[String], start: &[u32], moves: &str) -> u64 {
    let (mut state, mut cost) = (start.to_vec(), 0);
    for step in moves.split(", ").filter(|step| !step.is_empty()) {
        let (name, times) = step.split_once('*').unwrap_or((step, "1"));
        let (index, times) = (names.iter().position(|known| known == name).unwrap(), times.parse::<i64>().unwrap());
        (0..times.abs()).for_each(|_| state = game.press(&state, index, times.signum()).unwrap());
        let switch = &game.switches[index];
        cost += switch.cost * if switch.turn == Turn::Any { 1 } else { times.unsigned_abs() };
    }
    assert!(game.is_goal(&state), "{moves}");
    cost
}

fn planted_briefs(seed: u64, each: usize) -> impl Iterator<Item = (Brief, Game)> {
    let small = games(seed, each).filter(|(game, _)| game.all_states().len() <= 64);
    let briefs = small.map(|(game, mut random)| Brief::planted(game, &mut random));
    // The oracle knows no lints.
    briefs.filter(|(brief, game)| {
        parse(&game.toml()).warnings().is_empty() && game.least_costs().len() > 1 && !brief.levels.is_empty()
    })
}

fn design(brief: &Brief, request: DesignRequest) -> DesignOutcome {
    let text = brief.toml();
    let outcome = request.design(&text, &ReadOptions::default(), &Limits::default());
    outcome.unwrap_or_else(|error| panic!("{error}\n{request:?}\n{text}"))
}

#[test]
fn a_brief_that_some_wiring_meets_gets_a_design_that_meets_it() {
    let mut count = 0;
    for (brief, game) in planted_briefs(5, 25) {
        match design(&brief, brief.request().seed(count)) {
            DesignOutcome::Found(design) => brief.assert_met_by(&design.text),
            other => panic!("{other:?}\n{:?}\n{}\nis met by\n{}", brief.request(), brief.toml(), game.toml()),
        };
        count += 1;
    }
    assert!(count > 50, "{count}");
}

#[test]
fn a_worst_case_that_is_called_maximal_is_no_lower_than_the_planted_one() {
    let mut maximal = 0;
    for (mut brief, planted) in
        planted_briefs(6, 12).filter(|(brief, _)| brief.switches <= 2 && brief.game.moduli.len() <= 3)
    {
        brief.worst_case = None;
        let outcome = design(&brief, brief.request().maximise_worst_case(true));
        let DesignOutcome::Found(design) = outcome else { panic!("{outcome:?}\n{}", brief.toml()) };
        let found = worst_case(&brief.assert_met_by(&design.text));
        assert_eq!(design.worst_case, Some(found), "{}", design.text);
        assert!(!design.is_maximal || found >= worst_case(&planted), "{}\n{}", design.text, planted.toml());
        maximal += usize::from(design.is_maximal);
    }
    assert!(maximal > 10, "{maximal}");
}

/// Three dials have only six switches of one or two wires, so the oracle can try every pair with every start.
#[test]
fn a_brief_is_impossible_just_if_no_wiring_and_start_meet_it() {
    let all = [&[0][..], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]];
    let mut counts = [0, 0];
    for (modulus, turn) in [(3, Turn::Forward), (4, Turn::Forward), (4, Turn::Both)] {
        let targets = Some(vec![(0..3).map(|clock| (clock, vec![0])).collect()]);
        let ends = vec![clocksolve::Overflow::Wrap; 3];
        let game = Game { moduli: vec![modulus; 3], ends, switches: Vec::new(), avoid: Vec::new(), targets };
        let switch = |index: usize| plain_switch(all[index].iter().map(|&clock| (clock, 1)).collect(), turn);
        let pairs = (0..all.len()).flat_map(|first| (0..first).map(move |second| vec![first, second]));
        let wirings: Vec<Game> =
            pairs.map(|pair| Game { switches: pair.into_iter().map(switch).collect(), ..game.clone() }).collect();
        for (cost, flags) in (1..8).flat_map(|cost| [(cost, vec![]), (cost, vec!["not_greedy"])]) {
            let is_met = |game: &Game| {
                let mut starts = game.least_costs().into_iter().filter(|&(_, least)| least == cost);
                starts.any(|(start, _)| {
                    game.needs_every_switch(&start) && (flags.is_empty() || !game.falls_to_greed(&start))
                })
            };
            let exists = wirings.iter().any(is_met);
            let levels =
                vec![Level { start: None, costs: Some(cost..=cost), is_unique: false, needs_every_switch: true }];
            let (game, steps) = (game.clone(), vec![1]);
            let brief = Brief { game, turn, switches: 2, wires: 1..=2, steps, flags, worst_case: None, levels };
            match (design(&brief, brief.request()), exists) {
                (DesignOutcome::Found(design), true) => _ = brief.assert_met_by(&design.text),
                (DesignOutcome::Impossible(_), false) => {}
                (other, _) => panic!("{other:?}\n{}", brief.toml()),
            }
            counts[usize::from(exists)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}
