//! `solve --explain`. Its steps are replayed against the puzzle, and checked against a search by brute force.

use clocksolve::render::explanation::Reasoning;
use clocksolve::{Challenge, Overflow, PuzzleFile, Solver};
use rand::RngExt;
use serde_json::{Value, json};

use super::{lit_board, run, run_with};
use crate::oracle::games::Game;
use crate::oracle::{Random, Spec, all_lists, seeded};

#[track_caller]
fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

/// Each sentence is read back as a student would: is that switch the last to turn that clock, and
/// do so many presses bring it to 12?
#[test]
fn the_sentences_settle_clocksync_with_no_search() {
    let file = PuzzleFile::parse(&run("new clocksync").stdout).unwrap();
    let wires = |switch| file.puzzle().switch(switch).unwrap().wires().map(|(clock, _)| clock).collect::<Vec<_>>();
    let mut positions = file.start().unwrap().positions().to_vec();
    let mut unsettled: Vec<usize> = (0..10).collect();
    let text = run("solve --explain").exits(0).stdout;
    for sentence in text.lines().filter(|line| line.contains("nly switch")) {
        let number_after = |word: &str| -> usize {
            let rest = sentence.split_once(word).unwrap().1;
            rest.split(|mark: char| !mark.is_ascii_digit()).next().unwrap().parse().unwrap()
        };
        let (switch, clock) = (number_after("nly switch "), number_after(" clock "));
        let turning: Vec<_> = unsettled.iter().copied().filter(|&other| wires(other).contains(&clock)).collect();
        assert_eq!(turning, [switch], "{sentence}");
        let endings = ["not pressed.", "once.", "twice.", "3 times."];
        let count = endings.iter().position(|ending| sentence.ends_with(ending)).unwrap() as u32;
        wires(switch).into_iter().for_each(|clock| positions[clock] = (positions[clock] + count) % 4);
        assert_eq!(positions[clock], 0, "{sentence}");
        unsettled.retain(|&other| other != switch);
    }
    assert_eq!((unsettled, positions), (vec![], vec![0; 16]));
    says(&text, &["Only switch 4 turns clock 8", "nothing to search"]);
}

/// Anderson and Feil: a solvable 5×5 board has four solutions.
#[test]
fn a_board_is_chased_from_a_few_choices() {
    let text = run("solve lights-out --start 1 --explain").exits(0).stdout;
    says(&text, &["tried for 5 switches: r0c0, r0c1", "32 ways", "4 meet the target, at costs of 15, 15, 15 and 15"]);
}

#[test]
fn a_step_that_shares_a_factor_with_the_modulus_tells_only_part() {
    let text = run_with("modulus = [4, 3]\nstart = '21'\nmatrix = [[2, 1]]", "solve - --explain").exits(0).stdout;
    says(&text, &["the count of switch 0 is 1, 3 or 5", "switch 0 is pressed 5 times"]);
}

#[test]
fn a_lock_gets_its_net_counts_and_the_reasons_for_its_order() {
    let lock =
        "modulus = 3\noverflow = 'block'\nturn = 'both'\nmatrix = [[-1, 1], [0, 2]]\nstart = '12'\ntarget = '01'";
    let text = run_with(lock, "solve - --explain").exits(0).stdout;
    says(
        &text,
        &["net count of switch 0 is 1", "net count of switch 1 is -1", "push clock 1 past its end", "cheapest"],
    );
}

#[test]
fn counting_proves_what_it_can_under_any_rule() {
    let swaps =
        "clocks = 4\nmodulus = 2\nstart = '1010'\ntarget = '0101'\nswitch = [{ cycle = [0, 1] }, { cycle = [2, 3] }]";
    let text = run_with(swaps, "solve - --explain").exits(0).stdout;
    says(&text, &["With `cycle`", "4 clocks off target", "more than 2 of them", "It costs 2, so it is cheapest"]);
}

#[test]
fn an_unsolvable_start_gets_its_proof_worked_out() {
    let text = run_with("modulus = 4\nstart = '10'\nmatrix = [[1, 1]]", "solve - --explain").exits(1).stdout;
    says(&text, &["No press changes this sum", "switch 0 turns clock 0 and clock 1, which adds", "out of reach"]);
    let capped = "clocks = 1\nmodulus = 4\nstart = 1\n[[switch]]\nclocks = [0]\nmax_presses = 2";
    says(&run_with(capped, "solve - --explain").exits(1).stdout, &["pressed 3 times", "at most twice"]);
}

#[test]
fn a_stopped_search_is_not_called_a_proof() {
    let text = run("solve lights-out --start 1 --explain --time-limit 0s").exits(3).stdout;
    assert!(text.contains("was stopped") && !text.contains("least") && !text.contains("cheapest"), "{text}");
}

#[test]
fn long_reasoning_is_cut() {
    for side in [20, 200] {
        let answer = run_with(lit_board(side), "solve - --explain --engine linear --format json").exits(0).object();
        let paragraphs = answer["explanation"]["paragraphs"].as_array().unwrap();
        let lines: usize = paragraphs.iter().map(|paragraph| 1 + paragraph["items"].as_array().unwrap().len()).sum();
        assert!((2..80).contains(&lines), "{answer}");
    }
}

/// A puzzle of a few switches whose periods divide 12, and the same as a game in which some clocks may block.
fn draw(random: &mut Random) -> (Spec, Game) {
    loop {
        let spec = Spec::random(false, 1300, random);
        if (1..=4).contains(&spec.switches.len()) && spec.switches.iter().all(|switch| 12 % spec.period(switch) == 0) {
            let mut game = spec.game();
            if random.random_bool(0.3) {
                game.ends.fill_with(|| if random.random_bool(0.7) { Overflow::Block } else { Overflow::Wrap });
            }
            return (spec, game);
        }
    }
}

/// Every list of net counts from -6 to 5 that meets the target, whatever the turns and caps.
fn all_solutions(spec: &Spec, ends: &[Overflow], start: &[u32], wanted: &[Option<u32>]) -> Vec<Vec<i64>> {
    let is_met = |counts: &Vec<i64>, clock: usize| {
        let turns = counts.iter().zip(&spec.switches).map(|(count, switch)| count * switch.steps[clock]);
        let end = i64::from(start[clock]) + turns.sum::<i64>();
        let end = if ends[clock] == Overflow::Block { end } else { end.rem_euclid(spec.moduli[clock].into()) };
        wanted[clock].is_none_or(|wanted| i64::from(wanted) == end)
    };
    let all = all_lists(spec.switches.iter().map(|_| -6..6)).into_iter();
    all.filter(|counts| (0..wanted.len()).all(|clock| is_met(counts, clock))).collect()
}

fn admits(step: &Value, counts: &[i64]) -> bool {
    let switch: usize = step["switch"].as_str().unwrap().parse().unwrap();
    let difference = counts[switch] - step["count"].as_i64().unwrap();
    step["modulo"].as_i64().map_or(difference, |modulo| difference % modulo) == 0
}

#[test]
fn every_step_holds_for_all_solutions_that_make_the_choices_before_it() {
    let mut random = seeded(14);
    let (mut by_sums, mut by_choice) = (0, 0);
    for _ in 0..600 {
        let (spec, game) = draw(&mut random);
        let start = if random.random_bool(0.5) { spec.scrambled(&mut random) } else { spec.any_state(&mut random) };
        let text = format!("start = {start:?}\n{}", game.toml());
        let file = PuzzleFile::parse(&text).unwrap();
        let challenge = Challenge::new(file.start().unwrap().clone(), file.target().clone());
        let answer = Solver::new(file.puzzle()).solve(&challenge.start, &challenge.target).unwrap();
        let reasoning = Reasoning::new(file.puzzle(), &challenge, &answer);
        let reasoning = json!(reasoning.unwrap_or_else(|error| panic!("{error}\n{text}")));
        let steps = reasoning["steps"].as_array().unwrap();

        let best = answer.outcome().best().map(|best| best.presses());
        let wanted = match (&spec.wanted, best) {
            (Some(wanted), _) => wanted.clone(),
            (None, Some(best)) => spec.after(&start, best).into_iter().map(Some).collect(),
            (None, None) => continue,
        };
        let mut solutions = all_solutions(&spec, &game.ends, &start, &wanted);
        for step in steps {
            if step["basis"] == "chosen" {
                solutions.retain(|counts| admits(step, counts));
                by_choice += 1;
            }
            assert!(solutions.iter().all(|counts| admits(step, counts)), "{step}\n{text}");
            assert!(best.is_none_or(|best| admits(step, best)), "{step}\n{text}");
            by_sums += usize::from(step["clocks"].as_array().unwrap().len() > 1);
        }
    }
    assert!(by_sums > 20 && by_choice > 20, "{by_sums} sums, {by_choice} choices");
}
