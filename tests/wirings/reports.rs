//! What the commands print of pins, requirements and chances.

use crate::support::binary::Folder;

const DIALS: &str = "clocks = 2\nmodulus = 4\n[switches]\nleft = [0]\nright = [1]\n
[require]\nno_mirrors = true\nnot_greedy = true\nrising = true\n";

/// Each code, with a part of its evidence.
const FAILURES: [(&str, &str); 5] = [
    ("wrong-solution", "it ends in"),
    ("spare-switch", "solves it at the least cost, 3"),
    ("greedy", "and each move leaves"),
    ("mirror-case", "plays just like"),
    ("not-rising", "at a cost of 1, and `b` takes 3"),
];

#[test]
fn each_failure_has_its_evidence_in_every_format_and_for_level_data() {
    let cases = "[[case]]\nname = 'a'\nstart = '1 0'\nsolution = 'right*3'\nneeds_every_switch = true\n
[[case]]\nname = 'b'\nstart = '0 1'\n[[case]]\nname = 'c'\nstart = '0 3'\n";
    let json = r#"[{"name": "a", "start": [1, 0], "solution": [{"switch": "right", "times": 3}], "needs_every_switch": true},
        {"name": "b", "start": [0, 1], "solution": ["right*2", "right"]}, {"name": "c", "start": [0, 3], "solution": "right"}]"#;
    let folder = Folder::with(&[
        ("all.toml", &format!("{DIALS}{cases}")),
        ("dials.toml", DIALS),
        ("a.csv", "name,start,solution,needs_every_switch\na,1 0,\"right, right*2\",yes\nb,0 1,,\nc,0 3,right,no\n"),
        ("a.json", json),
    ]);
    for input in ["all.toml", "dials.toml --levels a.csv", "dials.toml --levels a.json"] {
        for format in ["text", "json", "github", "junit"] {
            let run = folder.run(&format!("check {input} --format {format}")).exits(1);
            let output = run.stdout + &run.stderr;
            for (code, evidence) in FAILURES {
                assert!(
                    output.contains(evidence) && (format == "junit" || output.contains(code)),
                    "{code} in {output}"
                );
            }
            assert_eq!(output.matches("it ends in").count(), 1, "{output}");
        }
    }
}

#[test]
fn the_fields_of_level_data_can_be_renamed_or_set_aside() {
    let folder = Folder::with(&[
        ("dials.toml", "clocks = 2\nmodulus = 4\nswitches = [[0], [1]]"),
        ("counts.json", r#"[{"start": "1 0", "expect": 3, "solution": [3, 0]}]"#),
        ("named.csv", "start,expect,answer,all,solutions\n1 0,3,1*3,1,1\n"),
        ("slip.csv", "start,expect,solutoin\n1 0,3,1*3\n"),
    ]);
    let check = |options: &str| folder.run(&format!("check dials.toml --levels {options}"));
    check("counts.json").complains_of("--solution-field ''");
    check("counts.json --solution-field=").exits(0);
    check("slip.csv").complains_of("there is no field `solution`");
    check("named.csv").exits(0);
    check("named.csv --solution-field answer").exits(1).says("wrong-solution");
    check("named.csv --needs-every-switch-field all").exits(1).says("spare-switch");
}

#[test]
fn analyze_gives_each_start_its_chance() {
    let text = "modulus = 2\nstart = '1 0'\nswitches = [[0], [1]]\n[[case]]\nname = 'both'\nstart = '1 1'\n";
    let folder = Folder::with(&[("lamps.toml", text), ("bare.toml", "modulus = 2\nclocks = 1\nswitches = [[0]]")]);
    let found = folder.run("analyze lamps.toml --random-presses 3 --format json").exits(0).object();
    let expected = r#"[{"case":null,"chance":0.75,"margin":0.0},{"case":"both","chance":0.5,"margin":0.0}]"#;
    assert_eq!(found["random_play"].to_string(), expected);
    assert!(folder.run("analyze lamps.toml --random-presses 3").stdout.contains("From case \"both\": 50.0%"));
    folder.run("analyze bare.toml --random-presses 3").complains_of("give a state with --start");
    let late = folder.run("analyze lamps.toml --random-presses 3 --format json --time-limit 0s").exits(3).object();
    assert!(late["random_play"][0]["chance"].is_null());
}
