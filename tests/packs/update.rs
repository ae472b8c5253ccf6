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

#[test]
fn right_costs_for_another_target_or_puzzle_stay() {
    for data in ["start,target,expect\n011001000,011001000,0", "puzzle,start,expect\na,011001000,1\nking,111111111,1"] {
        let folder = Folder::with(&[("a.toml", BOARD), ("a.csv", data)]);
        folder.run("check a.toml --levels a.csv --update").exits(0);
        assert_eq!(folder.read("a.csv"), data.as_bytes());
    }
}

#[test]
fn bytes_that_are_not_utf_8_stay() {
    let data = |cost: &[u8]| {
        [b"name,start,expect,note\nCaf\xe9 \xef\xbf\xbd,011001000,", cost, b",\xe0\x80 \xe2\x82"].concat()
    };
    let folder = Folder::with(&[("a.toml", BOARD)]);
    folder.write("a.csv", data(b"10"));
    folder.run("check a.toml --levels a.csv --update").exits(0);
    assert_eq!(folder.read("a.csv"), data(b"1"));
}

#[test]
fn costs_of_a_changed_or_doubtful_wiring_are_never_written() {
    let slipped = "clocks = 2\nmodulus = 4\nswitches = [[0], [0]]\n[[case]]\nstart = '3 0'\nexpect = 5";
    let data = "start,expect\n3 0,5";
    let folder = Folder::with(&[("a.toml", slipped), ("a.csv", data)]);
    for levels in ["", " --levels a.csv"] {
        for option in ["--modulus 5", "--size 3x3", "--faces 1,2,3,0"] {
            folder.run(&format!("check a.toml{levels} --update {option}")).exits(2).says("cannot be used with");
        }
        folder.run(&format!("check a.toml{levels} --update --deny-warnings")).exits(1).says("no cost is updated");
    }
    assert_eq!([folder.read("a.toml"), folder.read("a.csv")], [slipped.as_bytes(), data.as_bytes()]);
}
