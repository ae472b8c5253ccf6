//! Long rows and long lists, within limits on memory that only about linear growth can keep.

use clocksolve::{Analysis, Effort, Engine, Limits, PuzzleFile, Strategy};

use super::{parse, proved, solve_within};

/// A row of plates that stop at their ends. Each switch moves one plate up and the next down.
fn plates(positions: u32, start: &[u32], target: &[u32]) -> PuzzleFile {
    let pair = |plate| format!("[[switch]]\nclocks = [{}, {plate}]\nstep = [1, -1]\n", plate - 1);
    let pairs: String = (1..start.len()).map(pair).collect();
    let clocks = format!("clocks = {}\nmodulus = {positions}\noverflow = 'block'", start.len());
    parse(&format!("{clocks}\nturn = 'both'\nstart = {start:?}\ntarget = {target:?}\n{pairs}"))
}

fn least_cost(file: &PuzzleFile, strategy: Strategy, bytes: u64) -> Option<u64> {
    proved(&solve_within(file, strategy, &Limits::default().memory(bytes)))
}

#[test]
fn a_row_of_plates_takes_memory_in_proportion_to_its_length() {
    for length in [2000, 20_000] {
        // Each pair of plates needs one press.
        let file = plates(9, &[3, 5].repeat(length / 2), &vec![4; length]);
        assert_eq!(least_cost(&file, Strategy::Auto, 2048 * length as u64), Some(length as u64 / 2));
    }
}

#[test]
fn a_wave_may_run_against_the_order_of_the_switches() {
    // Only the last switch can be pressed at first, and each press frees the switch before it.
    let (mut start, mut target) = (vec![0; 20_000], vec![0; 20_000]);
    (start[19_999], target[0]) = (1, 1);
    assert_eq!(least_cost(&plates(2, &start, &target), Strategy::Only(Engine::Linear), 40 << 20), Some(19_999));
}

#[test]
fn forced_counts_may_be_large() {
    let file = plates(1_000_000, &[0, 0, 700_000], &[600_000, 100_000, 0]);
    assert_eq!(least_cost(&file, Strategy::Only(Engine::Linear), 40 << 20), Some(1_300_000));
}

#[test]
fn every_engine_finds_the_one_gap_in_a_wall_of_ten_thousand_codes() {
    // The first dial can pass 1 only while the others show 0700, and it can't pass 9.
    let mut avoid: Vec<String> = (10_000..20_000).filter(|&code| code != 10_700).map(|code| code.to_string()).collect();
    avoid.push("9????".into());
    let file = parse(&format!(
        "clocks = 5\nmodulus = 10\nturn = 'both'\nswitches = [[0], [1], [2], [3], [4]]\n\
         start = '00000'\ntarget = '20000'\navoid = {avoid:?}"
    ));
    assert_eq!(least_cost(&file, Strategy::All, 64 << 20), Some(8));
}

#[test]
fn a_quick_analysis_gives_up_on_wide_states_before_memory_runs_out() {
    let links: String =
        (1..500).map(|lamp| format!("[[switch]]\nclocks = [{lamp}]\nif = {{ {} = 1 }}\n", lamp - 1)).collect();
    let chain = parse(&format!("clocks = 500\nmodulus = 2\n[[switch]]\nclocks = [0]\n{links}"));
    for file in [plates(9, &[4; 100], &[4; 100]), chain] {
        let limits = Limits::default().memory(256 << 20);
        let analysis = Analysis::new(file.puzzle(), file.target(), Effort::Quick, &limits).unwrap();
        assert_eq!((analysis.worst_case(), analysis.stopped()), (None, None));
    }
}
