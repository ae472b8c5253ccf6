//! `batch` and `check --levels` read the same tables in the same way.

use serde_json::json;

use super::{BOARD, Folder, Run, each};

/// One press of the top right corner, and then one of the bottom left corner too.
const CLEAN: &str = "name,start,expect\nfirst,011001000,1\nsecond,011101110,2\n";

fn run_both(data: impl AsRef<[u8]>) -> [Run; 2] {
    let folder = Folder::with(&[("board", BOARD)]);
    folder.write("a.csv", data);
    ["batch board --input a.csv", "check board --levels a.csv --format json"].map(|line| folder.run(line))
}

#[test]
fn tables_as_they_are_really_saved_give_the_same_costs() {
    let cells = "r2c2,r2c1,r2c0,r1c2,r1c1,r1c0,r0c2,r0c1,r0c0";
    let per_clock = format!("{cells},expect\n0,0,0,1,0,0,1,1,0,1\n0,1,1,1,0,1,1,1,0,2");
    let texts = [
        CLEAN.replace(',', "|"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("start", "State"),
        CLEAN.replace("expect", "expect,\"note\r\n(long)\""),
        CLEAN.replace("first", "\"first,\nof \"\"two\"\"\""),
        CLEAN.replace("011001000", " \"0,1,1\n0,0,1\n0,0,0\""),
        CLEAN.replace("second", "\u{feff}name,start,expect\nsecond"),
        format!("sep=;\nLevels 1 and 2;;\n;;\n{}", CLEAN.replace(',', ";")),
        format!("Start, middle and end\nby Ann\n{CLEAN}"),
        "start\texpect\tnote\n011001000\t1\t7\" board\n011101110\t2\t\"hard\" one".into(),
        "start\n=\"011001000\"\n0,1,1,1,0,1,1,1,0".into(),
        // The second row's two presses, from the other end.
        "start,target,expect\n011001000,,1\n000000000,011101110,2".into(),
        per_clock.replace("\n0,0,0,1", "\nFALSE,FALSE,FALSE,TRUE"),
        per_clock.replace("\n0,0,0,1", "\n0.0,0.0,0.0E+00,1.000000e+00"),
        per_clock,
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let windows_1252 = b"name,start,expect\nCaf\xe9,011001000,1\n\xc9t\xe9,011101110,2".to_vec();
    for data in texts.into_iter().map(String::into_bytes).chain([utf16, windows_1252]) {
        let [batch, check] = run_both(&data);
        let shown = String::from_utf8_lossy(&data);
        assert_eq!((batch.code, &*batch.stdout), (0, "1\n2\n"), "{shown:?} {batch:?}");
        assert_eq!(each(&check.exits(0).objects()[0]["cases"], "cost"), json!([1, 2]), "{shown:?}");
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused() {
    let quoted = |first: &str, last: &str| format!("start\texpect\tnote\n011001000\t1\t{first}\n011101110\t9\t{last}");
    for (data, words) in [
        (quoted("\"easy", "7\" board"), "takes in the rows"),
        (quoted("\"easy", "size 7\""), "takes in the rows"),
        (quoted("\"", "\""), "takes in the rows"),
        (quoted("\"easy", "hard"), "never closed"),
        ("start,traget,expect\n000000000,011001000,0".into(), "`traget`"),
        ("start,puzzel,expect\n011001000,king,1".into(), "`puzzel`"),
        ("start,puzzle,expect\n011001000,king,1".into(), "`king`"),
        ("start,puzzle,expect\n011001000,7,1".into(), "`7`"),
        ("start,target state,expect\n000000000,011001000,0".into(), "`target state`"),
        ("start,Goal,expect\n000000000,011001000,0".into(), "`Goal`"),
        (format!("name,start,expect\nA,11001000,99\n{}", CLEAN.replace("name", "Name")), "leading zeros"),
        (format!("name,start,expect\nA,1011,99\n{}", CLEAN.replace("expect", "expect,note")), "leading zeros"),
        ("start,target,expect\n000000000,01100,0".into(), "leading zeros"),
        (CLEAN.replace("first", "first, easy"), "quotes around"),
    ] {
        let [batch, check] = run_both(&data);
        assert!(check.exits(2).stdout.contains(words), "{data:?}");
        assert_eq!(batch.exits(2).says(words).stdout, "", "{data:?}");
    }
}

#[test]
fn a_level_above_the_header_is_no_title() {
    for row in ["easy,011001000,1", "easy,110/100/00x,99"] {
        let [batch, check] = run_both(format!("{row}\n{CLEAN}"));
        assert!(check.exits(2).stdout.contains("above the header"));
        assert_eq!(batch.exits(2).says("line 1").stdout, "");
    }
}

#[test]
fn a_batch_has_one_puzzle_and_the_option_overrides_targets() {
    let folder = Folder::with(&[("board", BOARD)]);
    let two_puzzles = "puzzle,start\nboard,011001000\nking,111111111";
    assert_eq!(folder.run_with(two_puzzles, "batch board").exits(2).says("`king`").stdout, "1\n");
    let run = folder.run_with("start,target\n011001000,011001000", "batch board --target 0");
    assert_eq!(run.exits(0).says("--target takes the place").stdout, "1\n");
}

#[test]
fn a_line_is_either_skipped_aloud_or_refused() {
    let [batch, check] = run_both(format!("World 1 of 3\n{CLEAN}"));
    batch.exits(0).says("skipped `World 1 of 3`");
    assert!(check.exits(0).stdout.contains("skipped `World 1 of 3`"));
    for run in run_both(CLEAN.replace("first", "forgotten\nfirst")) {
        run.exits(2);
    }
    let [batch, _] = run_both("se,south,sw,east,centre,west,ne,north,nw\n0,1,1,0,0,1,0,0,0");
    assert!(!batch.exits(2).says("may be a header").stderr.contains("skipped"));
}
