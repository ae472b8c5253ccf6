//! `analyze`, `generate` and `verify`.

use serde_json::json;

use super::{run, run_with};

#[test]
fn analyze_writes_counts_as_strings_and_the_undetermined_as_null() {
    let found = run_with("modulus = 4\nmatrix = [[2], [2]]", "analyze - --format json").exits(0).object();
    let expected = json!({
        "schema": 1, "states": "4", "solvable_states": "2", "quiet_patterns": "2", "always_solvable": false, "parts": 1,
        "rank": null, "nullity": null,
        "worst_case": 1, "hardest_start": "2", "histogram": ["1", "1"], "quiet_basis": [[1, 1]],
        "invariants": [{ "modulus": 2, "weights": [1] }], "reversible": true, "dead_ends": [],
    });
    assert_eq!(found, expected);
    let found = run("analyze rubiks-clock --format json").exits(0).object();
    assert_eq!(json!([found["solvable_states"], found["worst_case"]]), json!([12_u64.pow(14).to_string(), null]));
}

#[test]
fn a_generated_pack_passes_check_until_one_level_is_broken() {
    for (puzzle, cost) in
        [("lights-out", 7), ("clocksync", 7), ("sliding-lock", 7), ("flip-game", 3), ("geared-lock", 7)]
    {
        let levels = run(&format!("generate {puzzle} --cost {cost} --count 12 --seed 3 --format toml")).exits(0).stdout;
        assert_eq!(levels.matches(&format!("expect = {cost}\n")).count(), 12);
        let file = run(&format!("new {puzzle}")).stdout;
        run_with(format!("{file}{levels}"), "check -").exits(0);
        let broken = levels.replacen(&format!("expect = {cost}"), "expect = 1", 1);
        assert!(run_with(file + &broken, "check -").exits(1).stdout.contains(&format!("`{puzzle} level 3-1`")));
    }
}

#[test]
fn generated_lines_feed_batch_and_too_few_is_exit_1() {
    let levels = run("generate lights-out-mini --cost 1 --count 20").exits(1);
    assert!(levels.stderr.contains("only 16"), "{levels:?}");
    assert_eq!(run_with(levels.stdout, "batch lights-out-mini").exits(0).stdout, "1\n".repeat(16));
    run("generate --cost 9..4").complains_of("rising range");
}

#[test]
fn verify_passes_any_legal_presses_that_reach_the_target() {
    let file = "clocks = 1\nmodulus = 4\nstart = 3\n[[switch]]\nname = 'up'\nclocks = [0]\ncost = 2\nmax_presses = 5";
    for (presses, code, state, legal, cost) in [
        ("--counts 1", 0, "0", true, 2),
        ("--sequence up*4_up", 0, "0", true, 10),
        ("--counts 2", 1, "1", true, 4),
        ("--counts -3", 1, "3", false, 0),
        ("--sequence up,up*8", 1, "0", false, 2),
    ] {
        let found = run_with(file, &format!("verify - {presses} --format json")).exits(code).object();
        let fields = ["state", "legal", "reaches_target", "cost", "least_cost"].map(|field| &found[field]);
        assert_eq!(json!(fields), json!([state, legal, code == 0, cost, 2]), "{presses}");
    }
    run_with(file, "verify - --counts 1,1").complains_of("1 count");
    run_with(file, "verify - --sequence down").complains_of("no switch is called `down`");
    run(&format!("verify --sequence {}", format!("0*{},", i64::MAX).repeat(3))).complains_of("64 bits");
    run("verify sliding-lock --counts 1,1,1,1").complains_of("--sequence");
}
