//! `generate --append`.

use super::{BOARD, Folder};

/// A dial that takes 4 − n presses from n, so each cost has one level.
const DIAL: &str = "modulus = 4\nmatrix = [[1]]\n";
const APPEND: &str = "generate a.toml --cost 2..3 --count 2 --ramp --append";

const TABLES: &str = r#"
[[case]]
name = "a level 0-1"
start = "2"
expect = 2

[[case]]
name = "a level 0-2"
start = "1"
expect = 3
"#;
const ITEMS: &str = r#"  { name = "a level 0-1", start = "2", expect = 2 },
  { name = "a level 0-2", start = "1", expect = 3 },
"#;

/// How a file ends before and after.
fn styles() -> Vec<(&'static str, String)> {
    vec![
        ("", TABLES.into()),
        ("# no line end, é", format!("# no line end, é\n{TABLES}")),
        ("[[case]] # ]\nstart = 3\n[require]\n", format!("[[case]] # ]\nstart = 3\n[require]\n{TABLES}")),
        ("description = 'case = []'\n", format!("description = 'case = []'\n{TABLES}")),
        ("case = []", format!("case = [\n{ITEMS}]")),
        (
            "'case' = [{ start = 3 }] # one\nname = 'x'",
            format!("'case' = [{{ start = 3 }},\n{ITEMS}] # one\nname = 'x'"),
        ),
        ("case = [ { start = 3 }, ]", format!("case = [ {{ start = 3 }},\n{ITEMS} ]")),
        (
            "case = [\n  { start = 3 } # easy, ]\n  # later, more\n]\n\n[require]\n",
            format!("case = [\n  {{ start = 3 }}, # easy, ]\n  # later, more\n{ITEMS}]\n\n[require]\n"),
        ),
        ("case = [\n\t{ start = 3 }\n,\n]", format!("case = [\n\t{{ start = 3 }}\n,\n{}]", ITEMS.replace("  ", "\t"))),
    ]
}

#[test]
fn the_file_keeps_its_style_its_comments_its_line_ends_and_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        // As PowerShell 5 writes it.
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::with(&[]);
    for (before, after) in styles() {
        for encode in encodings {
            folder.write("a.toml", encode(&format!("{DIAL}{before}")));
            assert_eq!(folder.run(APPEND).exits(0).says("added 2 levels to a.toml").stdout, "");
            let written = folder.read("a.toml");
            assert!(written == encode(&format!("{DIAL}{after}")), "{}", String::from_utf8_lossy(&written));
        }
        folder.run("check a.toml").exits(0);
    }
}

#[test]
fn each_run_adds_new_levels_or_else_none() {
    let folder = Folder::with(&[("a.toml", &format!("{BOARD}[require]\ndistinct_cases = true"))]);
    // Nine starts take one press.
    let line = "generate a.toml --cost 1 --count 4 --append";
    folder.run(line).exits(0);
    let printed = folder.run(&format!("{line} --format toml")).exits(0).stdout;
    assert!(folder.run("check a.toml").exits(0).stdout.contains("8 of 8"));
    let before = folder.read("a.toml");
    assert!(printed.matches("[[case]]").count() == 4 && before.ends_with(printed.as_bytes()));

    folder.run(line).exits(1).says("only 1 such level").says("left as it was");
    folder.run("generate a.toml --append --time-limit 0s").exits(3).says("left as it was");
    folder.run("generate a.toml --append --count 0").exits(0);
    assert_eq!(folder.read("a.toml"), before);
}

#[test]
fn new_levels_meet_the_requirements_of_the_file() {
    for key in ["no_mirrors", "not_greedy", "rising"] {
        let folder = Folder::with(&[("a.toml", &format!("{BOARD}[require]\n{key} = true\n"))]);
        for (format, field) in [("csv", "expect"), ("json", "cost")] {
            let levels = folder.run(&format!("generate a.toml --count 40 --format {format}")).exits(0).stdout;
            folder.write(&format!("levels.{format}"), levels);
            folder.run(&format!("check a.toml --levels levels.{format} --expect-field {field}")).exits(0);
        }
        for options in ["--cost 2..4 --count 12", "--cost 3..6 --count 4 --ramp", "--count 3"] {
            folder.run(&format!("generate a.toml {options} --append")).exits(0);
        }
        assert!(folder.run("check a.toml").exits(0).stdout.contains("19 of 19"), "{key}");
    }
}

#[test]
fn rising_levels_follow_the_last_solvable_case() {
    // Half of the states are solvable. The first case takes 4 presses, and only 5 other starts take as many or more.
    let cases = "case = [{ start = '1 3 0' }, { start = '0 0 1', expect = 'unsolvable' }]";
    let file = format!("modulus = [4, 4, 2]\nmatrix = [[1, 0, 0], [0, 1, 0]]\n{cases}\n[require]\nrising = true\n");
    let folder = Folder::with(&[("a.toml", &file)]);
    folder.run("generate a.toml --cost 1..3 --append").exits(2).says("its last solvable case costs 4");
    folder.run("generate a.toml --count 6 --append").exits(1).says("only 5 such levels").says("`rising`");
    assert_eq!(folder.read("a.toml"), file.as_bytes());
    folder.run("generate a.toml --count 8 --unsolvable 3 --append").exits(0);
    assert!(folder.run("check a.toml").exits(0).stdout.contains("10 of 10"));
}

#[test]
fn no_level_mirrors_a_case_with_another_target() {
    let case = "[[case]]\nstart = '0 2'\ntarget = '1 0'\n";
    let file = format!("modulus = 3\nmatrix = [[1, 0], [0, 1]]\ntarget = '0 1'\n[require]\nno_mirrors = true\n{case}");
    let folder = Folder::with(&[("a.toml", &file)]);
    folder.run("generate a.toml --count 9 --append").exits(1).says("the file's `no_mirrors` ruled out 1");
    folder.run("generate a.toml --count 8 --append").exits(0);
    folder.run("check a.toml").exits(0);
}

#[test]
fn levels_keep_their_target_in_tables_in_a_list_and_in_json() {
    let file = "modulus = 7\nmatrix = [[1, 0], [0, 1]]\n";
    for target in ["1", "1?", "[1,2]", "same", "{0=[1,2]}", "{0={min=1,max=2},1=3}", "[{0=1},{1=2}]", "['1?',{1=2}]"] {
        let folder = Folder::with(&[("a.toml", &format!("{file}case = []"))]);
        let line = format!("generate a.toml --target {target} --cost 2 --count 2");
        folder.write("tables.toml", file.to_owned() + &folder.run(&format!("{line} --format toml")).exits(0).stdout);
        folder.write("levels.json", folder.run(&format!("{line} --append --format json")).exits(0).stdout);
        for line in ["check tables.toml", "check a.toml", "check a.toml --levels levels.json --expect-field cost"] {
            assert!(folder.run(line).exits(0).stdout.contains("2 of 2 cases passed"), "{target}");
        }
    }
}

#[test]
fn it_needs_a_file_and_the_puzzle_as_that_has_it() {
    let folder = Folder::with(&[("a.toml", BOARD)]);
    for line in ["generate --append", "generate merlin --append", "generate - --append"] {
        folder.run_with(BOARD, line).exits(2).says("--append needs a file");
    }
    for option in ["--size 4x4", "--modulus 3", "--faces a,b"] {
        folder.run(&format!("generate a.toml --append {option}")).exits(2).says("cannot be used with");
    }
    assert_eq!(folder.read("a.toml"), BOARD.as_bytes());
}
