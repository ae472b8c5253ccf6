//! Numbers, names and keys as people type them.

use clocksolve::{Move, PuzzleFile};

use super::{parse, refusals};

fn start_of(keys: &str) -> Vec<u32> {
    parse(&format!("matrix = [[1]]\n{keys}")).start().unwrap().positions().to_vec()
}

#[test]
fn an_integer_is_read_by_its_value_unless_a_face_is_spelt_like_it() {
    assert_eq!(start_of("modulus = 2_000\nstart = [1_000]"), [1000]);
    assert_eq!(start_of("modulus = 4\nstart = 0b11"), [3]);
    assert_eq!(start_of("faces = [0x0A, 0x0B]\ntarget = 10\nstart = 0x0B"), [1]);
    assert_eq!(start_of("faces = ['-1', '+1', '1']\ntarget = 1\nstart = +1"), [1]);
    assert_eq!(start_of("faces = ['0.5', 'true']\ntarget = 0.5\nstart = true"), [1]);
}

#[test]
fn what_is_no_number_is_no_toml() {
    assert_eq!(refusals("matrix = [[1]]\nfaces = ['1_a', 'b']\ntarget = 'b'\nstart = 1_a"), ["syntax 1_a"]);
}

#[test]
fn a_key_from_everyday_speech_gets_one_error_with_the_right_key() {
    let error = PuzzleFile::parse("dials = 2\nmodulus = 2\nbuttons = [[0]]").unwrap_err().to_string();
    let expected = "line 1: unknown key `dials` (did you mean `clocks`?)\n\
                    line 3: unknown key `buttons` (did you mean `switches`?)";
    assert_eq!(error, expected);
}

#[test]
fn a_key_that_slipped_into_a_table_is_not_missed_as_well() {
    for table in ["[switches]\na = [0]", "[[switch]]\nname = 'a'\nclocks = [0]", "[graph]\nedges = []"] {
        assert_eq!(refusals(&format!("clocks = 1\n{table}\nmodulus = 2")), ["misplaced-key modulus"]);
    }
    assert_eq!(refusals("modulus = 2\n[switches]\na = [0]\nclocks = 1"), ["misplaced-key clocks"]);
    assert_eq!(refusals("modulus = 2\nstart = 'x'\n[grid]\nshape = '#'\nfaces = ['o', 'x']"), ["misplaced-key faces"]);
}

#[test]
fn a_switch_is_found_by_the_name_that_is_printed() {
    let file = parse("modulus = 5\nmatrix = [[1], [2]]");
    let moves = |text| file.puzzle().parse_moves(text).unwrap();
    assert_eq!(moves("switch 1*2"), [Move::new(1, 2)]);
    for text in ["Switch 1*2, switch 0", "switch 1*2 switch 0", "switch 1 ×2, 0"] {
        assert_eq!(moves(text), [Move::new(1, 2), Move::new(0, 1)], "{text}");
    }
}

#[test]
fn a_long_file_keeps_every_table_and_the_place_of_an_error() {
    let cases = "[[case]]\nstart = ['0', # first\n 1]\n[case.expect]\nmin = 1\n".repeat(5000);
    let text = format!("modulus = 2\nmatrix = [[1, 1]]\n{cases}");
    assert_eq!(parse(&text).cases().len(), 5000);
    assert_eq!(refusals(&format!("{text}[[case]]\nstart = [0, 7]")), ["bad-state 7"]);
    assert_eq!(refusals(&format!("{text}[matrix]")), ["syntax matrix"]);
}

#[test]
fn a_list_of_plain_integers_hides_no_error_and_moves_no_spot() {
    let row = "1, -20, 0, ".repeat(20);
    for odd in ["01", "1 2", ",", "1_a", "-", "[1", "1]", "\r1"] {
        let found = refusals(&format!("modulus = 2\nmatrix = [[{row}{odd}]]"));
        assert!(found[0].starts_with("syntax"), "{odd}: {found:?}");
    }
    let lists = format!("modulus = 2\nmatrix = [ # rows\r\n[{row}], [{row}]]\nfaces = [0, 1]\ntarget = 0\n");
    assert_eq!(parse(&lists).puzzle().switches().len(), 2);
    assert_eq!(refusals(&format!("{lists}cots = [1]")), ["unknown-key cots"]);
    assert_eq!(refusals(&format!("{lists}name = [1, 2]")), ["bad-value [1, 2]"]);
    assert_eq!(refusals(&format!("{lists}matrix = [1]")), ["syntax matrix"]);
    assert_eq!(refusals(&format!("{lists}[1]")), ["unknown-key 1"]);
}

#[test]
fn a_hint_is_neither_sought_among_huge_names_nor_filled_with_them() {
    let names: Vec<String> = (0..10).map(|clock| format!("{}{clock}", "x".repeat(100_000))).collect();
    let text = format!("modulus = 2\nclocks = {names:?}\nswitches = [['{}']]", "x".repeat(60));
    let error = PuzzleFile::parse(&text).unwrap_err().to_string();
    assert!(error.contains("no clock is called") && error.len() < 1000, "{error:.1000}");
}
