//! The pieces of work that are timed.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use clocksolve::{Analysis, Answer, Batch, Effort, Engine, LevelRequest, Limits, PuzzleFile, Solver, State, Strategy};
use clocksolve::{Outcome, Verdict};

const CLOCKSYNC: &str = include_str!("../../puzzles/clocksync.toml");
const LIGHTS_OUT: &str = include_str!("../../puzzles/lights-out.toml");

/// The seconds that the named work took, and what it printed.
pub fn run(name: &str) -> (f64, String) {
    let (mut printed, (name, argument)) = (Vec::new(), name.split_once(' ').unwrap_or((name, "")));
    let input = match name {
        "judge" => judge_input(),
        "check" => level_pack(argument.parse().unwrap()),
        "load" => lit_board(argument.parse().unwrap()),
        _ => String::new(),
    };
    let began = Instant::now();
    match (name, argument) {
        ("judge", "exhaustive") => judge(Strategy::Only(Engine::Exhaustive), &input, &mut printed),
        ("judge", "bfs") => judge(Strategy::Only(Engine::Bfs), &input, &mut printed),
        ("judge", _) => judge(Strategy::Auto, &input, &mut printed),
        ("sweep", "clocksync") => sweep(CLOCKSYNC),
        ("sweep", _) => sweep(LIGHTS_OUT),
        ("hash-map-sweep", _) => hash_map_sweep(),
        ("histogram", _) => histogram(),
        ("check", _) => {
            assert_eq!(parse(&input).check(Strategy::Auto, &Limits::default()).unwrap().verdict(), Verdict::Passed)
        }
        ("load", _) => assert!(parse(&input).start().is_some()),
        _ => panic!("no work is called {name}"),
    }
    (began.elapsed().as_secs_f64(), String::from_utf8(printed).unwrap())
}

fn parse(text: &str) -> PuzzleFile {
    PuzzleFile::parse(text).unwrap()
}

fn lit_board(side: usize) -> String {
    format!("modulus = 2\nstart = 1\n[grid]\nrows = {side}\ncolumns = {side}\n")
}

/// 30 states, of which every second one is unsolvable: clocks 8 and 12 only ever turn together.
pub fn judge_input() -> String {
    use rand::{RngExt, SeedableRng};

    let (file, mut random) = (parse(CLOCKSYNC), rand_pcg::Pcg64::seed_from_u64(1));
    let line = |index: u32| {
        let mut positions = [0; 16];
        for switch in file.puzzle().switches() {
            let count = random.random_range(0..4);
            switch.wires().for_each(|(clock, _)| positions[clock] += count);
        }
        if index % 2 == 1 {
            positions = positions.map(|_| random.random_range(0..4));
            positions[8] = positions[12] + random.random_range(1..4);
        }
        file.puzzle().format_state(&State::new(positions.map(|position| position % 4))) + "\n"
    };
    format!("30\n{}", (0..30).map(line).collect::<String>())
}

fn judge(strategy: Strategy, input: &str, printed: &mut Vec<u8>) {
    let file = parse(CLOCKSYNC);
    let render = |answer: &Answer, text: &mut Vec<u8>| {
        text.extend(format!("{}\n", answer.outcome().cost().map_or(-1, |cost| cost as i64)).bytes());
    };
    let mut solver = Solver::new(file.puzzle()).strategy(strategy);
    Batch::new(file.target()).run(&mut solver, input.as_bytes(), printed, render).unwrap();
}

/// To prove a start unsolvable, BFS must visit every state on one side.
fn sweep(text: &str) {
    let file = parse(text);
    let start = State::new((0..file.puzzle().clocks().len()).map(|clock| u32::from(clock == 8 || clock == 0)));
    let answer = Solver::new(file.puzzle()).strategy(Strategy::Only(Engine::Bfs)).solve(&start, file.target()).unwrap();
    assert_eq!(*answer.outcome(), Outcome::Unsolvable(None));
}

/// The textbook BFS, with two bits per clock.
fn hash_map_sweep() {
    let file = parse(CLOCKSYNC);
    let presses: Vec<u32> =
        file.puzzle().switches().map(|switch| switch.wires().map(|(clock, _)| 1 << (2 * clock)).sum()).collect();
    let (mut depths, mut queue) = (HashMap::from([(0_u32, 0_u8)]), VecDeque::from([(0, 0)]));
    while let Some((state, depth)) = queue.pop_front() {
        for press in &presses {
            let next = state ^ press ^ ((state & press) << 1);
            if let Entry::Vacant(slot) = depths.entry(next) {
                queue.push_back((next, *slot.insert(depth + 1)));
            }
        }
    }
    assert_eq!(depths.len(), 1 << 20);
}

fn histogram() {
    let file = parse(LIGHTS_OUT);
    let analysis = Analysis::new(file.puzzle(), file.target(), Effort::Quick, &Limits::default()).unwrap();
    assert_eq!(analysis.histogram().unwrap().len(), 16);
}

/// Solvable levels of a 9×9 board.
fn level_pack(count: usize) -> String {
    let (mut text, file) = (lit_board(9), parse(&lit_board(9)));
    let levels = LevelRequest::new(count).generate(file.puzzle(), file.target(), &Limits::default()).unwrap();
    for level in levels.found() {
        text += &format!("[[case]]\nstart = '{}'\n", file.puzzle().format_state(level.start()));
    }
    text
}
