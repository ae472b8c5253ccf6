//! Streams of written states.

use std::io::Read;
use std::time::{Duration, Instant};

use clocksolve::{Answer, Batch, Engine, Error, Limits, Puzzle, PuzzleFile, Solver, State, Strategy, Target};
use rand::RngExt;

use super::{bundled, on_threads, parse};
use crate::oracle::{Spec, one_of, seeded};

/// The samples of Algospot's CLOCKSYNC, which cost 2 and 9.
const TWO: &str = "12 6 6 6 6 6 12 12 12 12 12 12 12 12 12 12";
const NINE: &str = "12 9 3 12 6 6 9 3 12 9 12 9 12 12 6 6";

/// Hands over a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

/// The costs, and then the line of the error if there is one.
fn costs(file: &PuzzleFile, input: impl AsRef<[u8]>) -> String {
    let run = |at_a_time| {
        let render = |answer: &Answer, text: &mut Vec<u8>| {
            text.extend(format!("{} ", answer.outcome().cost().map_or(-1, |cost| cost as i64)).bytes());
        };
        let (mut solver, mut output) =
            (Solver::new(file.puzzle()).strategy(Strategy::Only(Engine::Linear)), Vec::new());
        let ended = Batch::new(file.target()).run(&mut solver, Trickle(input.as_ref(), at_a_time), &mut output, render);
        let error = match ended {
            Ok(()) => String::new(),
            Err(Error::Invalid(faults)) => format!("error on line {}", faults[0].line().unwrap()),
            Err(other) => panic!("{other}"),
        };
        (String::from_utf8(output).unwrap() + &error).trim().to_owned()
    };
    let whole = run(usize::MAX);
    // Later reads of a long input are shared between threads.
    for at_a_time in if input.as_ref().len() < 1000 { [1, 7] } else { [9973, 70_001] } {
        assert_eq!(run(at_a_time), whole);
    }
    whole
}

#[test]
fn input_as_people_and_programs_save_it_gives_the_same_answers() {
    let (file, clean) = (bundled("clocksync"), format!("2\n{TWO}\n{NINE}\n"));
    let in_rows = |state: &str| {
        state.split(' ').collect::<Vec<_>>().chunks(4).map(|row| row.join(" ") + "\n").collect::<String>()
    };
    let variants = [
        clean.clone(),
        clean.trim().into(),
        clean[2..].into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n;;;\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', ", "),
        clean.replace(' ', ";").replacen('\n', ";;;;\n", 1),
        clean.replace(' ', "\u{a0}"),
        clean.replace(" 6 ", " \"6\" ").replace(" 9 ", " 9.0 ").replace(" 3 ", " 03 "),
        format!("\u{feff}{clean}"),
        format!("My clocks\nfirst,second,third\n{clean}"),
        format!("[{TWO}]\n[{NINE}]"),
        format!("2\n{}\n{}", in_rows(TWO), in_rows(NINE)),
    ];
    for variant in variants {
        assert_eq!(costs(&file, &variant), "2 9", "{variant:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(costs(&file, utf16), "2 9");
}

#[test]
fn a_bad_line_ends_the_run_after_the_answers_before_it() {
    let file = bundled("clocksync");
    for (input, expected) in [
        (format!("{TWO}\n\n{NINE} 3\n{TWO}"), "2 error on line 3"),
        (format!("{TWO}\n12\n"), "2 error on line 2"),
        (format!("{TWO}\nthe end\n"), "2 error on line 2"),
        (TWO.replace('6', "7"), "error on line 1"),
        (format!("3\n{TWO}\n{NINE}"), "2 9 error on line 1"),
        (format!("1\n{TWO}\n{NINE}"), "2 error on line 3"),
        ("12 6 6 6\n6 6 12\n".into(), "error on line 2"),
        ("12 6 6 6\n".into(), "error on line 1"),
        ("only a title\n".into(), "error on line 1"),
        (String::new(), ""),
    ] {
        assert_eq!(costs(&file, &input), expected, "{input:?}");
    }
}

#[test]
fn columns_are_matched_by_name() {
    let file = parse("clocks = ['left', 'right']\nmodulus = 3\nswitches = [[0], [1]]");
    // Each has the left clock on 1 and the right one on 0.
    for (input, expected) in [
        ("Left,Right\n1,0", "2"),
        ("Right,Left\n0,1", "2"),
        ("right left\n0 1", "2"),
        ("c1,c2\n1,0", "2"),
        ("clock 2;clock 1\n0;1", "2"),
        ("my lock\n1,0", "2"),
        ("the left and the right clock\n1,0", "2"),
        ("Locks\nid,right,note,left\n7,0,\"one, two\nthree\",1\n,,,\n8,0,,1,", "2 2"),
        ("id\tright\tleft\n1\nfirst one\t0\t1", "2"),
        ("name,start\nfirst,10\nsecond,\"1,0\"", "2 2"),
        ("name,start\nfirst,10\nsecond,1", "2 error on line 3"),
        ("right,left,Target\n0,1,\n0,1,1 1\n0,1,\n0,1,? 0", "2 1 2 0"),
        ("right,lft\n0,1", "error on line 1"),
        ("right,left,left\n0,1,1", "error on line 1"),
        ("right,left\n0,1\n,1", "2 error on line 3"),
        ("right,left\n0,1\n0,1,1", "2 error on line 3"),
        ("right,left,note\n0,1,\n0,1,\"open\n0,1,", "2 error on line 3"),
    ] {
        assert_eq!(costs(&file, input), expected, "{input:?}");
    }
}

#[test]
fn a_header_of_just_the_state_still_makes_a_table() {
    let board = parse("modulus = 2\n[grid]\nrows = 3\ncolumns = 3");
    let lamps = parse("clocks = ['A', 'B', 'C', 'D']\nmodulus = 2\nswitches = [[0], [1], [2], [3]]");
    // Each good row takes one press.
    for (file, header, good, also_good, bad) in [
        (&board, "start", "110100000", "=\"011001000\"", &["1", "110\n100\n111", "none"][..]),
        (&lamps, "A,B,C,D", "1,0,0,0", "false,true,false,false", &["0,1,,0,0", ",0,1,0,0", "0,1, ,0,0", "0,1\n0,0"]),
        (&lamps, "A\tB\tC\tD", "1 0 0 0", "0100", &["0\t1\t\t0\t0"]),
    ] {
        for rows in [0, 1, 3000] {
            let (above, answers) = (format!("{header}\n{}", format!("{good}\n").repeat(rows)), "1 ".repeat(rows));
            assert_eq!(costs(file, format!("{above}{also_good}\n{header}\n{good}")), format!("{answers}1 1"));
            for bad in bad {
                let expected = format!("{answers}error on line {}", rows + 2);
                assert_eq!(costs(file, format!("{above}{bad}\n{good}")), expected, "{bad:?}");
            }
        }
        assert_eq!(costs(file, format!("{header}\n2\n{good}\n{good}")), "1 1");
    }
}

#[test]
fn a_title_is_neither_a_state_nor_a_header() {
    let board = parse("modulus = 2\n[grid]\nrows = 3\ncolumns = 3");
    let state = "true true false / true false false / false false false";
    for first in [state.into(), state.replace(" / ", "\n")] {
        assert_eq!(costs(&board, format!("{first}\n{first}\n000000000")), "1 1 0");
        let in_other_words = first.replace("true", "yes").replace("false", "no");
        assert_eq!(costs(&board, in_other_words + "\n000000000"), "error on line 1");
    }
    let dials = parse("clocks = ['A', 'B', 'C', 'D']\nmodulus = 4\nswitches = [[0], [1], [2], [3]]");
    assert_eq!(costs(&dials, "Levels for the game\n1 0 0 0"), "3");
    for first in ["clock_D clock_C clock_B clock_A", "Down Centre Back Ahead", "true false false false"] {
        assert_eq!(costs(&dials, format!("{first}\n1 0 0 0")), "error on line 1", "{first}");
    }
    assert_eq!(costs(&dials, "A,B,C,D\ntrue,0,0,0"), "error on line 2");
}

#[test]
fn a_bad_first_row_under_a_header_is_no_count() {
    let file = parse("clocks = ['a', 'b', 'c', 'd']\nmodulus = 3\nswitches = [[0], [1], [2], [3]]");
    for input in ["d,c,b,a\n7,1\n0,0,0,1", "id,a,b,c,d\n7,1\n8,0,0,0,1", "d,c,b,a\n7,0,0,0,1\n0,0,0,1"] {
        assert_eq!(costs(&file, input), "error on line 2", "{input:?}");
    }
}

#[test]
fn after_a_count_faces_may_be_spread_over_lines_in_any_way() {
    let file = bundled("clocksync");
    let faces = format!("{TWO} {NINE} {TWO}");
    let faces: Vec<&str> = faces.split(' ').collect();
    for width in 1..=faces.len() {
        let lines: Vec<String> = faces.chunks(width).map(|line| line.join(" ")).collect();
        assert_eq!(costs(&file, format!("3\n{}", lines.join("\n"))), "2 9 2", "{width} on a line");
    }
    assert_eq!(costs(&file, format!("3 {}", faces.join(" "))), "2 9 2");
    assert_eq!(costs(&file, format!("2 {TWO}\n{NINE}")), "2 9");

    // A missing face must not shift the later states into wrong answers.
    let short = &TWO[3..];
    assert_eq!(costs(&file, format!("4\n{NINE}\n{short}\n{TWO}\n{NINE}")), "9 error on line 3");
    assert_eq!(costs(&file, format!("3\n{NINE}\n{TWO} 12\n{TWO}")), "9 error on line 3");
    assert_eq!(costs(&file, format!("{TWO} {NINE}")), "error on line 1");
}

#[test]
fn a_board_is_read_in_every_notation_and_held_to_its_rows() {
    for faces in [["0", "1"], ["○", "●"], ["off", "on"]] {
        // Each cell's switch costs a power of two, so the cost tells how the state was read.
        let switches: Vec<String> =
            (0..6).map(|cell| format!("{{ clocks = [{cell}], cost = {} }}", 1 << cell)).collect();
        let file = parse(&format!(
            "clocks = 6\ncolumns = 3\nfaces = {faces:?}\ntarget = '{}'\nswitch = [{}]",
            faces[0],
            switches.join(", ")
        ));
        let gaps: &[&str] = if faces[0] == "off" { &[" "] } else { &["", " "] };
        for (gap, between_rows) in gaps.iter().flat_map(|gap| [" ", "/", " / ", "\n", "\r\n"].map(|other| (gap, other)))
        {
            let cells = |cost: usize, range: std::ops::Range<usize>| {
                range.map(|cell| faces[cost >> cell & 1]).collect::<Vec<_>>().join(gap)
            };
            let state = |cost, width| format!("{}{between_rows}{}\n", cells(cost, 0..width), cells(cost, width..6));
            let input: String = (0..3000).map(|index| state(index % 64, 3)).collect();
            let expected: String = (0..3000).map(|index| format!("{} ", index % 64)).collect();
            assert_eq!(costs(&file, &input), expected.trim(), "{faces:?} {gap:?} {between_rows:?}");
            if between_rows != " " {
                let line = input.lines().count() + 1;
                assert_eq!(costs(&file, input + &state(5, 2)), format!("{expected}error on line {line}"));
            }
        }
    }
}

#[test]
fn long_input_is_read_as_strictly_as_short_input() {
    let mut random = seeded(1);
    for faces in [["0", "1", "2"], ["7", "70", "x"], ["↑", "→", "↓"], ["north", "northeast", "n"]] {
        // A switch for each clock, so that the cost tells how the line was read.
        let switches: Vec<_> = (0..30).map(|clock| [clock]).collect();
        let file = parse(&format!("clocks = 30\nfaces = {faces:?}\ntarget = '{}'\nswitches = {switches:?}", faces[0]));
        let (mut lines, mut expected) = (Vec::new(), Vec::new());
        for _ in 0..2000 {
            let positions: Vec<usize> = (0..30).map(|_| random.random_range(0..3)).collect();
            let separator = one_of(&[" ", " ", ",", ", ", "\t", " / "], &mut random);
            let line = positions.iter().map(|&position| faces[position]).collect::<Vec<_>>().join(separator);
            lines.push(line + one_of(&["\n", "\n", "\r\n", " \n"], &mut random));
            expected.push(format!("{} ", positions.iter().map(|position| (3 - position) % 3).sum::<usize>()));
        }
        assert_eq!(costs(&file, lines.join("\n")), expected.concat().trim());
        assert_eq!(costs(&file, format!("1800\n{}", lines.concat())), expected[..1800].concat() + "error on line 1802");
        let good = lines[1500].clone();
        let glued = [faces[1], "0"].concat();
        for bad in [
            format!("{} {good}", faces[0]),
            format!("\0{good}"),
            good.replacen(faces[1], &glued, 1),
            good.replacen(faces[1], "", 1),
        ] {
            lines[1500] = bad;
            assert_eq!(
                costs(&file, lines.concat()),
                expected[..1500].concat() + "error on line 1501",
                "{:?}",
                lines[1500]
            );
        }
    }
}

fn outcomes(puzzle: &Puzzle, target: &Target, strategy: Strategy, input: &str) -> String {
    let (mut solver, mut output) = (Solver::new(puzzle).strategy(strategy), Vec::new());
    let render = |answer: &Answer, text: &mut Vec<u8>| text.extend(format!("{answer:?}\n").bytes());
    Batch::new(target).count_line(true).run(&mut solver, input.as_bytes(), &mut output, render).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn a_batch_gives_the_same_answers_as_one_start_at_a_time() {
    let mut random = seeded(2);
    for round in 0..400 {
        let spec = Spec::random(round % 8 == 0, 2000, &mut random);
        let (puzzle, target) = (spec.puzzle(), spec.target());
        let strategy = if round % 4 == 0 { Strategy::Auto } else { Strategy::Only(Engine::Linear) };
        let start =
            |index| State::new(if index % 2 == 0 { spec.scrambled(&mut random) } else { spec.any_state(&mut random) });
        let starts: Vec<State> = (0..300).map(start).collect();
        let input = starts.iter().fold("300\n".to_owned(), |input, start| input + &puzzle.format_state(start) + "\n");
        let mut solver = Solver::new(&puzzle).strategy(strategy);
        let batch = on_threads(1 + round % 3, || outcomes(&puzzle, &target, strategy, &input));
        assert_eq!(batch.lines().count(), starts.len());
        for (line, start) in batch.lines().zip(&starts) {
            assert_eq!(line, format!("{:?}", solver.solve(start, &target).unwrap()), "{spec:?} from {start:?}");
        }
    }
}

#[test]
fn a_batch_of_costs_matches_brute_force() {
    let mut random = seeded(3);
    for _ in 0..150 {
        let spec = Spec::random(false, 150, &mut random);
        let (puzzle, target) = (spec.puzzle(), spec.target());
        let starts: Vec<Vec<u32>> = (0..70)
            .map(|index| if index % 2 == 0 { spec.scrambled(&mut random) } else { spec.any_state(&mut random) })
            .collect();
        let input: String = starts.iter().map(|start| puzzle.format_state(&State::new(start.clone())) + "\n").collect();
        let cost = |start: &Vec<u32>| spec.cheapest(start).map_or("-1\n".into(), |(cost, _)| format!("{cost}\n"));
        let mut output = Vec::new();
        let solver = Solver::new(&puzzle).strategy(Strategy::Only(Engine::Linear));
        Batch::new(&target).write_costs(solver, input.repeat(3).as_bytes(), &mut output).unwrap();
        assert_eq!(
            String::from_utf8(output).unwrap(),
            starts.iter().map(cost).collect::<String>().repeat(3),
            "{spec:?}"
        );
    }
}

#[test]
fn costs_of_every_length_are_written_in_full() {
    let file = parse("clocks = 2\nmodulus = 128\nswitch = [{ clocks = [0], step = -1, cost = 9 }]");
    let states = || (0..128).flat_map(|position| [(position, 0), (position, 1)]).cycle().take(5000);
    let input: String = states().map(|(turned, stuck)| format!("{turned} {stuck}\n")).collect();
    let expected: String =
        states().map(|(turned, stuck)| format!("{}\n", if stuck == 0 { 9 * turned } else { -1 })).collect();
    let mut output = Vec::new();
    let solver = Solver::new(file.puzzle()).strategy(Strategy::Only(Engine::Linear));
    Batch::new(file.target()).write_costs(solver, input.as_bytes(), &mut output).unwrap();
    assert!(output == expected.as_bytes());
}

#[test]
fn starts_after_the_deadline_take_no_time() {
    // Even the counting bound would try a million faces for each.
    let file = parse("clocks = 2\nmodulus = 1000000\ntarget = 'same'\nswitches = [[0], [1]]");
    let began = Instant::now();
    let solver = Solver::new(file.puzzle()).limits(&Limits::default().deadline(began));
    let mut output = Vec::new();
    let ended = Batch::new(file.target()).write_costs(solver, "1 2\n".repeat(1000).as_bytes(), &mut output);
    assert!(matches!(ended, Err(Error::Stopped(_))));
    assert_eq!(output, b"?\n".repeat(1000));
    assert!(began.elapsed() < Duration::from_secs(20));
}

#[test]
fn states_in_memory_get_their_answers_in_order() {
    // Each clock has its own switch, but the last has none. There are enough starts to outlast the cross-checks.
    let file = parse("modulus = 4\nclocks = 4\nswitches = [[0], [1], [2]]");
    let starts: Vec<State> = (0..40_000).map(|number| State::new([0, 2, 4, 6].map(|bit| number >> bit & 3))).collect();
    let answers = Solver::new(file.puzzle()).solve_all(&starts, file.target()).unwrap();
    assert_eq!(answers.len(), starts.len());
    for (start, answer) in starts.iter().zip(&answers) {
        let presses = start.positions()[..3].iter().map(|&position| i64::from((4 - position) % 4)).collect();
        let found = answer.solution().map(|solution| solution.presses().to_vec());
        assert_eq!(found, (start.positions()[3] == 0).then_some(presses));
    }
    assert!(matches!(Solver::new(file.puzzle()).solve_all(&[State::new([0])], file.target()), Err(Error::Invalid(_))));
}
