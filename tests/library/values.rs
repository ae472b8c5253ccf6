//! What the library's values tell of themselves, where no test of their work asks.

use clocksolve::{
    Analysis, Answer, Effort, Engine, EngineStatus, Error, Limits, Overflow, Puzzle, PuzzleFile, Report, Severity,
    Skip, Solver, State, Strategy, SwitchBuilder, Target, Turn,
};

use super::parse;

/// Compiles only if these can go to other threads.
const _: fn() = || {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Analysis, Answer, Error, Limits, Puzzle, PuzzleFile, Report, Solver)>();
};

/// Three clocks of four positions. Each switch turns two of them.
fn chain() -> Puzzle {
    let left = SwitchBuilder::new([0, 1]).name("left").max_presses(3);
    let right = SwitchBuilder::with_steps([(1, 1), (2, 1)]).turn(Turn::Both).cost(5);
    Puzzle::builder([4, 4, 4]).overflow(Overflow::Wrap).switch(left).switch(right).build().unwrap()
}

#[test]
fn a_puzzle_tells_of_its_clocks_and_switches() {
    let puzzle = chain();
    let clock = puzzle.clock(2).unwrap();
    assert_eq!((clock.name(), clock.modulus(), clock.face(3), clock.place()), ("2".into(), 4, "3".into(), (0, 2)));
    let switch = puzzle.switch(0).unwrap();
    assert_eq!((switch.name(), switch.turn(), switch.cost()), ("left".into(), Turn::Forward, 1));
    assert_eq!((switch.max_presses(), switch.period(), switch.home()), (Some(3), Some(4), None));
}

#[test]
fn a_file_tells_of_its_cases() {
    let file = parse("name = 'a'\ndescription = 'b'\nmodulus = 4\nmatrix = [[1]]\n[[case]]\nname = 'c'\nstart = 3");
    assert_eq!((file.name(), file.description(), file.start()), (Some("a"), Some("b"), None));
    assert_eq!(file.case("c").unwrap().start(), &State::new([3]));
    let report = file.check(Strategy::default(), &Limits::default()).unwrap();
    let case = &report.cases()[0];
    assert_eq!((case.name(), case.outcome().cost(), case.diagnostic()), ("c", Some(1), None));
}

#[test]
fn a_fault_has_its_place() {
    let Err(Error::Invalid(faults)) = PuzzleFile::parse("modulus = 2\nmatrix = [[1]]\nstrat = 1") else { panic!() };
    let fault = &faults[0];
    assert_eq!((fault.severity(), fault.code()), (Severity::Error, "unknown-key"));
    assert_eq!((fault.span(), fault.line(), fault.column()), (Some(27..32), Some(3), Some(1)));
}

#[test]
fn an_answer_tells_which_engines_were_not_chosen() {
    let puzzle = chain();
    let mut solver = Solver::new(&puzzle).strategy(Strategy::Only(Engine::Bfs));
    let answer = solver.solve(&State::new([2, 1, 3]), &Target::new([0, 0, 0])).unwrap();
    assert!(answer.engines().any(|engine| engine == (Engine::Linear, EngineStatus::Skipped(Skip::NotChosen))));
}

#[test]
fn a_count_knows_its_share_of_another() {
    let analysis = Analysis::new(&chain(), &Target::new([0, 0, 0]), Effort::default(), &Limits::default()).unwrap();
    assert_eq!(analysis.solvable_states().unwrap().share_of(analysis.states()), 16.0 / 64.0);
}
