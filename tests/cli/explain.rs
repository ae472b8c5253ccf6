//! `solve --explain`. Its steps are replayed against the puzzle, and held to a search by brute force.

use clocksolve::Challenge;
use clocksolve::render::explanation::Reasoning;
use clocksolve::{PuzzleFile, Solver};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::{lit_board, run, run_with};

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

/// A small puzzle in plain numbers.
struct Drawn {
    moduli: Vec<i64>,
    blocks: Vec<bool>,
    /// One row for each switch.
    steps: Vec<Vec<i64>>,
    start: Vec<i64>,
    /// `None` is "same".
    target: Option<Vec<Option<i64>>>,
    text: String,
}

impl Drawn {
    fn new(random: &mut Pcg64) -> Self {
        let clock_count = random.random_range(1..=4);
        let is_same = random.random_bool(0.15);
        let shared = (is_same || random.random_bool(0.6)).then(|| *[2, 3, 4, 6].choose(random).unwrap());
        let moduli: Vec<i64> = (0..clock_count).map(|_| shared.unwrap_or(*[2, 3, 4].choose(random).unwrap())).collect();
        let has_order = random.random_bool(0.3);
        let blocks: Vec<bool> = moduli.iter().map(|_| has_order && random.random_bool(0.7)).collect();
        let start: Vec<i64> = moduli.iter().map(|&modulus| random.random_range(0..modulus)).collect();
        let wanted = |&modulus: &i64| random.random_bool(0.85).then(|| random.random_range(0..modulus));
        let target: Option<Vec<_>> = (!is_same).then(|| moduli.iter().map(wanted).collect());

        let face = |wanted: &Option<i64>| wanted.map_or("?".into(), |position| position.to_string());
        let written = target.as_ref().map_or("same".into(), |wanted| wanted.iter().map(face).collect::<String>());
        let overflow: Vec<_> = blocks.iter().map(|&blocks| if blocks { "block" } else { "wrap" }).collect();
        let mut text = format!("clocks = {clock_count}\nmodulus = {moduli:?}\noverflow = {overflow:?}\n");
        text += &format!("start = {start:?}\ntarget = '{written}'\n");
        let mut steps = Vec::new();
        for _ in 0..random.random_range(1..=4) {
            let row: Vec<i64> = moduli.iter().map(|_| *[0, 0, 0, 1, 1, -1, 2].choose(random).unwrap()).collect();
            let turn = *["forward", "both", "any"].choose(random).unwrap();
            text += &format!("[[switch]]\nclocks = {:?}\nstep = {row:?}\n", Vec::from_iter(0..clock_count));
            text += &format!("turn = '{turn}'\ncost = {}\n", random.random_range(1..=3));
            if turn != "any" && random.random_bool(0.2) {
                text += &format!("max_presses = {}\n", random.random_range(0..3));
            }
            steps.push(row);
        }
        Drawn { moduli, blocks, steps, start, target, text }
    }

    /// Every list of net counts from -6 to 5 that meets the target, whatever the turns and caps.
    fn all_solutions(&self, wanted: &[Option<i64>]) -> Vec<Vec<i64>> {
        let counts_of =
            |code: i64| (0..self.steps.len() as u32).map(|digit| code / 12_i64.pow(digit) % 12 - 6).collect();
        let is_met = |counts: &Vec<i64>, clock: usize| {
            let end =
                self.start[clock] + counts.iter().zip(&self.steps).map(|(count, row)| count * row[clock]).sum::<i64>();
            let end = if self.blocks[clock] { end } else { end.rem_euclid(self.moduli[clock]) };
            wanted[clock].is_none_or(|wanted| wanted == end)
        };
        let all = (0..12_i64.pow(self.steps.len() as u32)).map(counts_of);
        all.filter(|counts| (0..wanted.len()).all(|clock| is_met(counts, clock))).collect()
    }
}

fn admits(step: &Value, counts: &[i64]) -> bool {
    let switch: usize = step["switch"].as_str().unwrap().parse().unwrap();
    let difference = counts[switch] - step["count"].as_i64().unwrap();
    step["modulo"].as_i64().map_or(difference, |modulo| difference % modulo) == 0
}

#[test]
fn every_step_holds_for_all_solutions_that_make_the_choices_before_it() {
    let mut random = Pcg64::seed_from_u64(14);
    let (mut by_sums, mut by_choice) = (0, 0);
    for _ in 0..600 {
        let drawn = Drawn::new(&mut random);
        let file = PuzzleFile::parse(&drawn.text).unwrap();
        let challenge = Challenge::new(file.start().unwrap().clone(), file.target().clone());
        let answer = Solver::new(file.puzzle()).solve(&challenge.start, &challenge.target).unwrap();
        let reasoning = Reasoning::new(file.puzzle(), &challenge, &answer);
        let reasoning = json!(reasoning.unwrap_or_else(|error| panic!("{error}\n{}", drawn.text)));
        let steps = reasoning["steps"].as_array().unwrap();

        let best = answer.outcome().best().map(|best| best.presses());
        let wanted = match (&drawn.target, best) {
            (Some(wanted), _) => wanted.clone(),
            (None, Some(best)) => {
                let turned: i64 = best.iter().zip(&drawn.steps).map(|(count, row)| count * row[0]).sum();
                vec![Some((drawn.start[0] + turned).rem_euclid(drawn.moduli[0])); drawn.start.len()]
            }
            (None, None) => continue,
        };
        let mut solutions = drawn.all_solutions(&wanted);
        for step in steps {
            if step["basis"] == "chosen" {
                solutions.retain(|counts| admits(step, counts));
                by_choice += 1;
            }
            assert!(solutions.iter().all(|counts| admits(step, counts)), "{step}\n{}", drawn.text);
            assert!(best.is_none_or(|best| admits(step, best)), "{step}\n{}", drawn.text);
            by_sums += usize::from(step["clocks"].as_array().unwrap().len() > 1);
        }
    }
    assert!(by_sums > 20 && by_choice > 20, "{by_sums} sums, {by_choice} choices");
}
