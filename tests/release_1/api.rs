//! A client of its whole public API. The types are written out, since they are promised too.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Instant;

use clocksolve::{
    Analysis, Answer, Batch, Case, CaseReport, Certificate, Clock, Count, Diagnostic, Effort, Engine, EngineStatus,
    Error, Level, LevelRequest, Levels, Limits, Move, Outcome, Overflow, Puzzle, PuzzleBuilder, PuzzleFile, Replay,
    Report, Severity, Skip, Solution, Solver, State, Stop, Strategy, Switch, SwitchBuilder, Target, Turn, Unproved,
    Verdict, Watch,
};

use super::text_of;

/// Compiles only if each type has the traits.
macro_rules! assert_traits {
    ([$($bounds:tt)*] $($type:ty),+) => {{
        fn has_traits<T: $($bounds)*>() {}
        $(has_traits::<$type>();)+
    }};
}

const _: fn() = || {
    assert_traits!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
        Analysis, Answer, Case, CaseReport, Certificate, Clock, Count, Diagnostic, Level, LevelRequest, Levels, Limits,
        Outcome, Puzzle, PuzzleBuilder, PuzzleFile, Replay, Report, Solution, State, Switch, SwitchBuilder, Target,
        Unproved, Watch);
    assert_traits!([Copy + Debug + Eq + Send + Sync]
        Effort, Engine, EngineStatus, Move, Overflow, Severity, Skip, Stop, Strategy, Turn, Verdict);
    assert_traits!([Copy] Clock, Switch);
    assert_traits!([Eq] Certificate, Diagnostic, Outcome, Solution, Target, Unproved);
    assert_traits!([Ord] Count, State);
    assert_traits!([Hash] State, Turn);
    assert_traits!([Default] Effort, Limits, Overflow, Strategy, Turn);
    assert_traits!([Display] Count, Diagnostic, EngineStatus, Stop);
    assert_traits!([Debug] Batch);
    assert_traits!([Debug + Send + Sync] Solver);
    assert_traits!([std::error::Error + Send + Sync + From<Diagnostic> + From<Stop> + From<std::io::Error>] Error);
    let _ = [Skip::NotChosen, Skip::NotApplicable, Skip::TooMuchWork, Skip::BudgetSpent, Skip::NothingToCheck];
    let _ = [EngineStatus::Stopped(Stop::Memory), EngineStatus::Stopped(Stop::Work)];
    let _ = [Error::Bug(String::new()), Error::Io(std::io::Error::other("")), Error::Stopped(Stop::Time)];
};

/// Three clocks of four positions. Each switch turns two of them.
fn chain() -> Puzzle {
    let left: SwitchBuilder = SwitchBuilder::new([0, 1]).name("left").max_presses(3);
    let right: SwitchBuilder = SwitchBuilder::with_steps([(1, 1), (2, 1)]).turn(Turn::Both).cost(5);
    let builder: PuzzleBuilder = Puzzle::builder([4, 4, 4]).overflow(Overflow::Wrap);
    builder.switch(left).switch(right).build().unwrap()
}

fn zeros() -> Target {
    Target::new([0, 0, 0])
}

#[test]
fn a_puzzle_tells_of_its_clocks_and_switches() {
    let puzzle = chain();
    assert_eq!((puzzle.clocks().clone().len(), puzzle.switches().clone().len()), (3, 2));
    assert_eq!(
        (puzzle.overflow(), Overflow::default(), Turn::default()),
        (Overflow::Wrap, Overflow::Wrap, Turn::Forward)
    );

    let clock: Clock = puzzle.clock(2).unwrap();
    let about: (Cow<str>, u32, Cow<str>, (usize, usize)) =
        (clock.name(), clock.modulus(), clock.face(3), clock.place());
    assert_eq!(about, ("2".into(), 4, "3".into(), (0, 2)));

    let switch: Switch = puzzle.switch(0).unwrap();
    assert_eq!((switch.name(), switch.turn(), switch.wires().len()), (Cow::from("left"), Turn::Forward, 2));
    assert_eq!(switch.wires().collect::<Vec<(usize, i64)>>(), [(0, 1), (1, 1)]);
    let rules: (u64, Option<u64>, Option<u64>, Option<usize>) =
        (switch.cost(), switch.max_presses(), switch.period(), switch.home());
    assert_eq!(rules, (1, Some(3), Some(4), None));

    let state: State = puzzle.parse_state("2 1 3").unwrap();
    assert_eq!((state.positions(), puzzle.format_state(&state)), (&[2_u32, 1, 3][..], String::from("2 1 3")));
    assert_eq!(puzzle.parse_target("0 ? 1").unwrap(), Target::new([Some(0), None, Some(1)]));
    assert_eq!((zeros().positions(), Target::same().positions()), (Some(&[Some(0_u32); 3][..]), None));
    assert_eq!(puzzle.parse_moves("left*2, 1*-1").unwrap(), vec![Move::new(0, 2), Move::new(1, -1)]);
    assert!(puzzle.wiring_dot().contains("left"));
    assert!(puzzle.states_dot(&state, &zeros(), None::<&Solution>).unwrap().contains("2 1 3"));
}

#[test]
fn a_solver_solves_or_refutes() {
    let puzzle = chain();
    let mut solver: Solver = Solver::new(&puzzle).strategy(Strategy::All).limits(&Limits::default()).list_solutions(5);
    let answer: Answer = solver.solve(&State::new([2, 1, 3]), &zeros()).unwrap();
    let Outcome::Solved(solution) = answer.outcome() else { panic!("{answer:?}") };
    assert_eq!((solution.cost(), solution.presses()), (7_u64, &[2_i64, 1][..]));
    assert_eq!((answer.outcome().cost(), answer.outcome().best()), (Some(7), Some(solution)));
    assert_eq!(answer.solutions(), std::slice::from_ref(solution));
    let Move { switch, times, .. } = solution.moves()[1];
    assert_eq!((switch, times), (1_usize, 1_i64));
    assert!(answer.engines().clone().any(|engine| engine == (Engine::Linear, EngineStatus::Agreed)));
    assert_eq!([Engine::Exhaustive, Engine::Bfs, Engine::Linear].map(Engine::name), ["exhaustive", "bfs", "linear"]);

    let start = State::new([1, 0, 0]);
    let answer = solver.solve(&start, &zeros()).unwrap();
    let Outcome::Unsolvable(Some(certificate)) = answer.outcome() else { panic!("{answer:?}") };
    let (modulus, weights): (u32, &[u32]) = (certificate.modulus(), certificate.weights());
    assert!(weights[0] % modulus != 0 && (weights[0] + weights[1]) % modulus == 0);
    assert!(certificate.explain(&puzzle, &start, &zeros()).unwrap().contains(&certificate.formula(&puzzle)));
}

#[test]
fn limits_stop_a_solver() {
    let puzzle = chain();
    let stopped = |limits: &Limits| -> Unproved {
        let mut solver = Solver::new(&puzzle).strategy(Strategy::Only(Engine::Bfs)).limits(limits);
        let answer = solver.solve(&State::new([2, 1, 3]), &zeros()).unwrap();
        assert!(answer.engines().any(|engine| engine == (Engine::Linear, EngineStatus::Skipped(Skip::NotChosen))));
        let Outcome::Stopped(unproved) = answer.outcome() else { panic!("{answer:?}") };
        unproved.clone()
    };
    let unproved = stopped(&Limits::default().memory(1 << 30).deadline(Instant::now()));
    assert!(unproved.reason() == Stop::Time && unproved.lower_bound() <= 7_u64);

    let limits = Limits::default();
    let watch: Watch = limits.watch();
    assert_eq!((watch.is_interrupted(), watch.best_cost(), watch.lower_bound()), (false, None::<u64>, 0_u64));
    watch.interrupt();
    assert_eq!(stopped(&limits).reason(), Stop::Interrupted);
}

#[test]
fn a_replay_obeys_the_rules() {
    let slider = Puzzle::builder([3]).overflow(Overflow::Block).switch(SwitchBuilder::new([0]).turn(Turn::Any));
    let puzzle = slider.build().unwrap();
    let mut replay: Replay = Replay::new(&puzzle, &State::new([2])).unwrap();
    assert!(matches!(replay.press(Move::new(0, 1)), Err(Error::Invalid(_))));
    replay.press(Move::new(0, -2)).unwrap();
    assert_eq!((replay.state(), replay.cost(), replay.has_reached(&Target::new([0]))), (State::new([0]), 1_u64, true));
}

#[test]
fn a_file_is_read_and_checked() {
    assert_eq!(PuzzleFile::MAX_BYTES, 64_usize << 20);
    let file: PuzzleFile = PuzzleFile::parse(&text_of("forms/switch-tables.toml")).unwrap();
    assert_eq!((file.name(), file.description()), (Some("Safe"), Some("Every key of a switch")));
    assert_eq!((file.start(), file.puzzle().clocks().len()), (Some(&State::new([7, 2, 4])), 3));
    let (cases, case): (&[Case], &Case) = (file.cases(), file.case("Crank and lever").unwrap());
    assert_eq!((case.name(), case.start(), case.target()), (cases[0].name(), &State::new([1, 4, 0]), file.target()));

    let report: Report = file.check(Strategy::default(), &Limits::default()).unwrap();
    let first: &CaseReport = &report.cases()[0];
    assert_eq!((report.verdict(), first.verdict(), first.name()), (Verdict::Passed, Verdict::Passed, case.name()));
    assert_eq!((first.outcome().cost(), first.diagnostic()), (Some(7), None::<&Diagnostic>));
    let hurried = Limits::default().deadline(Instant::now());
    assert_eq!(file.check(Strategy::Auto, &hurried).unwrap().verdict(), Verdict::Undecided);

    let failing = PuzzleFile::parse("modulus = 2\nstart = '01'\nmatrix = [[1, 0]]").unwrap();
    let report = failing.check(Strategy::Auto, &Limits::default()).unwrap();
    assert_eq!(report.verdict(), Verdict::Failed);
    assert!(report.diagnostics().iter().any(|diagnostic| diagnostic.severity() == Severity::Warning));
}

#[test]
fn a_fault_has_its_place() {
    let Err(Error::Invalid(faults)) = PuzzleFile::parse("modulus = 2\nmatrix = [[1]]\nstrat = 1") else { panic!() };
    let fault: &Diagnostic = &faults[0];
    let place: (Option<Range<usize>>, Option<usize>, Option<usize>) = (fault.span(), fault.line(), fault.column());
    assert_eq!(
        (fault.severity(), fault.code(), place),
        (Severity::Error, "unknown-key", (Some(27..32), Some(3), Some(1)))
    );
    assert!(fault.message().contains("strat") && fault.help().unwrap().contains("start"));
}

#[test]
fn an_analysis_covers_all_starts() {
    let analysis: Analysis = Analysis::new(&chain(), &zeros(), Effort::Full, &Limits::default()).unwrap();
    let (states, solvable): (&Count, &Count) = (analysis.states(), analysis.solvable_states().unwrap());
    assert_eq!((states.to_u64(), solvable.to_string(), solvable.share_of(states)), (Some(64), "16".into(), 0.25));
    assert_eq!(
        (analysis.always_solvable(), analysis.parts(), analysis.stopped()),
        (Some(false), 1_usize, None::<Stop>)
    );
    assert_eq!(analysis.quiet_patterns().and_then(Count::to_u64), Some(1));
    let (basis, invariants): (&[Vec<i64>], &[Certificate]) =
        (analysis.quiet_basis().unwrap(), analysis.invariants().unwrap());
    assert!(basis.is_empty() && !invariants.is_empty());
    // Three presses of the first switch, and two of the second.
    assert_eq!((analysis.worst_case(), analysis.hardest_start()), (Some(13_u64), Some(&State::new([1, 3, 2]))));
    assert_eq!(analysis.histogram().map(<[Count]>::len), Some(14));
    assert_eq!(Effort::default(), Effort::Quick);
}

#[test]
fn levels_are_generated() {
    let request: LevelRequest = LevelRequest::new(2).cost(13..=13).unique(true).seed(1);
    let levels: Levels = request.generate(&chain(), &zeros(), &Limits::default()).unwrap();
    let found: &[Level] = levels.found();
    assert_eq!((found.len(), levels.stopped()), (1, None::<Stop>));
    assert_eq!((found[0].start(), found[0].cost()), (&State::new([1, 3, 2]), Some(13_u64)));
}

#[test]
fn a_batch_streams() {
    let (puzzle, target) = (chain(), zeros());
    let mut notes: Vec<Diagnostic> = Vec::new();
    let mut output = Vec::new();
    let render = |answer: &Answer, text: &mut Vec<u8>| text.extend(format!("{:?} ", answer.outcome().cost()).bytes());
    let batch: Batch = Batch::new(&target).count_line(true).on_note(|note| notes.push(note));
    batch.run(&mut Solver::new(&puzzle), &b"A title\n2\n2 1 3\n1 0 0\n"[..], &mut output, render).unwrap();
    assert_eq!((&output[..], notes.len()), (&b"Some(7) None "[..], 1));
}
