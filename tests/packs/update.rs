//! `check --update`.

use super::{BOARD, Folder};

/// Each case's `expect` is followed by what must stay as it is.
fn file(costs: [&str; 2]) -> String {
    let [first, second] = costs;
    let cases = format!(
        "[[case]]\r\nstart = '011001000'\r\nexpect  =  {first} # é 7\r\n[[case]]\nexpect={second}\nstart = '011101110'"
    );
    format!("\u{feff}{BOARD}{cases}")
}

#[test]
fn only_the_wrong_numbers_change_in_any_encoding() {
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let folder = Folder::with(&[]);
        for (before, after) in [(["1_000", "0"], ["1", "2"]), (["0x1", "7"], ["0x1", "2"])] {
            folder.write("a.toml", encode(file(before)));
            folder.run("check a.toml").exits(1);
            assert!(folder.run("check a.toml --update").exits(0).stdout.contains("updated"));
            assert_eq!(folder.read("a.toml"), encode(file(after)));
        }
    }
}

#[test]
fn what_is_no_wrong_number_still_fails() {
    let unsolvable = "clocks = 1\nmodulus = 4\nmatrix = [[2]]\n[[case]]\nstart = 1\nexpect = 3";
    let folder = Folder::with(&[("a.toml", &file(["5", "{ min = 3 }"])), ("b.toml", unsolvable)]);
    folder.run("check . --update").exits(1).says("at least 3").says("is unsolvable");
    assert_eq!(folder.read("a.toml"), file(["1", "{ min = 3 }"]).as_bytes());
    assert_eq!(folder.read("b.toml"), unsolvable.as_bytes());
}

#[test]
fn a_cost_that_is_not_proved_is_never_written() {
    let folder = Folder::with(&[("a.toml", &file(["5", "5"]))]);
    folder.run("check a.toml --update --time-limit 0s").exits(3);
    assert_eq!(folder.read("a.toml"), file(["5", "5"]).as_bytes());
    folder.run_with(&file(["5", "5"]), "check - --update").exits(2).says("not a file");
}

#[test]
fn with_levels_it_is_the_data_that_is_mended() {
    let puzzle = file(["5", "5"]);
    for (name, data) in
        [("a.csv", "start;expect\r\n011101110;\"#\"\r\n"), ("a.json", "[{\"expect\":#, \"start\": \"011101110\"}]")]
    {
        let folder = Folder::with(&[("a.toml", &puzzle), (name, &data.replace('#', "10"))]);
        folder.run(&format!("check a.toml --levels {name} --update")).exits(0);
        assert_eq!(folder.read(name), data.replace('#', "2").as_bytes());
        assert_eq!(folder.read("a.toml"), puzzle.as_bytes());
    }
}
