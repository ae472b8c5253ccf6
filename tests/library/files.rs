//! What puzzle files and written states mean. The wording of errors is tested with the command line.

use clocksolve::{Move, State, Target};

use super::{bundled, bundled_text, codes, parse};

/// For each switch, its step on every clock, as digits.
fn wiring(text: &str) -> Vec<String> {
    let file = parse(&format!("modulus = 10\n{text}"));
    let steps = |switch: clocksolve::Switch| {
        let mut steps = vec![0; file.puzzle().clocks().len()];
        switch.wires().for_each(|(clock, step)| steps[clock] = step.rem_euclid(10));
        steps.iter().map(i64::to_string).collect()
    };
    file.puzzle().switches().map(steps).collect()
}

#[test]
fn every_form_of_listed_wiring_means_the_same() {
    for text in [
        "clocks = 3\nswitches = [[0, 1], [2, 1]]",
        "clocks = 3\nfirst_id = 1\nswitches = [[1, 2], [2, 3]]",
        "clocks = ['a', 'b', 'c']\n[switches]\nz = ['a', 1]\ny = ['b', 'c']",
        "matrix = [[1, 1, 0], [0, 11, -9]]",
        "clocks = 3\n[[switch]]\nclocks = [0, 1]\n[[switch]]\nclocks = [2, 0, 1]\nstep = [1, 0, 1]",
    ] {
        assert_eq!(wiring(text), ["110", "011"], "{text}");
    }
}

#[test]
fn a_long_matrix_is_read_like_a_short_one() {
    let row: Vec<i64> = (-40..40).map(|step| step * 1_000_003).collect();
    let expected: String = row.iter().map(|step| step.rem_euclid(10).to_string()).collect();
    assert_eq!(wiring(&format!("matrix = [\r\n  {row:?},\r\n  {row:?},\r\n]")), [&*expected; 2]);
    assert_eq!(wiring(&format!("matrix = [ # rows\n{row:?}]")), [&*expected]);
}

#[test]
fn each_pattern_turns_the_cells_that_its_name_says() {
    let centre = |keys: &str| wiring(&format!("[grid]\nrows = 5\ncols = 5\n{keys}"))[12].clone();
    for (keys, turned) in [
        ("", "00000 00100 01110 00100 00000"),
        ("self = false", "00000 00100 01010 00100 00000"),
        ("pattern = 'diagonal'", "00000 01010 00100 01010 00000"),
        ("pattern = 'King'", "00000 01110 01110 01110 00000"),
        ("pattern = 'knight'", "01010 10001 00100 10001 01010"),
        ("pattern = 'row-column'", "00100 00100 11111 00100 00100"),
        ("stencil = '''\n2 # .\n. 0 3\n. . .'''", "00000 02100 00030 00000 00000"),
    ] {
        assert_eq!(centre(keys), turned.replace(' ', ""), "{keys}");
    }
}

#[test]
fn grids_wrap_and_skip_holes() {
    assert_eq!(wiring("[grid]\nrows = 3\ncols = 4\nwrap = true")[0], "110110001000");
    assert_eq!(wiring("[grid]\nrows = 2\ncols = 2\nwrap = true")[0], "1110", "each cell turns once");
    assert_eq!(wiring("[grid]\nshape = '''\n# . #\n# o .'''"), ["1010", "0100", "1011"]);
    assert_eq!(wiring("[grid]\nshape = '#.#'\npattern = 'row-column'"), ["11", "11"], "a hole stops nothing");
    assert_eq!(wiring("switches = [['r0c1']]\n[grid]\nshape = '#o'"), ["11", "01"], "listed switches come last");
}

#[test]
fn a_graph_turns_neighbours_and_counts_an_edge_once() {
    assert_eq!(wiring("clocks = 3\n[graph]\nedges = [[0, 1], [1, 0], [1, 2]]"), ["110", "111", "011"]);
    assert_eq!(wiring("clocks = 3\nfirst_id = 1\n[graph]\nedges = [[1, 3]]\nself = false"), ["001", "000", "100"]);
}

#[test]
fn every_way_to_write_a_state_means_the_same() {
    let board = "faces = ['o', 'x', '↑']\ntarget = 'o'\nclocks = 4\ncolumns = 2\nswitches = [[0]]\nstart = ";
    for start in [
        "'o x ↑ x'",
        "'ox↑x'",
        "'OX/↑X'",
        "'[[o, x], [↑, x]]'",
        "'o;x|↑,\tx'",
        "'''\r\n o x\r\n\r\n ↑ x\r\n'''",
        "['o', 'x', '↑', 'x']",
        "[['o', 'x'], ['↑', 'x']]",
        "['ox', '↑x']",
    ] {
        assert_eq!(parse(&format!("{board}{start}")).start(), Some(&State::new([0, 1, 2, 1])), "{start}");
    }
    for start in ["'ox↑'", "'o/x↑x'", "['x']", "[0, 1, 2, 1]", "'ox?x'", "'same'", "[['o'], ['x', '↑', 'x']]"] {
        assert_eq!(codes(clocksolve::PuzzleFile::parse(&format!("{board}{start}"))), ["bad-state"], "{start}");
    }
}

#[test]
fn faces_are_never_taken_for_positions_and_letter_case_counts_only_if_it_must() {
    let file = parse("clocks = 2\nfaces = [[2, 1, 0], ['a', 'A', 'b']]\ntarget = '2 a'\nswitches = [[0]]");
    let puzzle = file.puzzle();
    assert_eq!(puzzle.parse_state("0 A").unwrap(), State::new([2, 1]));
    assert_eq!(puzzle.parse_target("? B").unwrap(), Target::new([None, Some(2)]));
    assert_eq!(codes(puzzle.parse_state("0 0")), ["bad-state"]);
    assert_eq!(bundled("flip-game").puzzle().parse_target(" SAME ").unwrap(), Target::same());
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    for name in ["hex-arrows", "ioi-clocks", "rubiks-clock"] {
        let (clean, saved) = (bundled(name), parse(&format!("\u{feff}{}", bundled_text(name).replace('\n', "\r\n"))));
        assert_eq!((saved.puzzle().wiring_dot(), saved.start()), (clean.puzzle().wiring_dot(), clean.start()));
    }
}

#[test]
fn moves_are_parted_by_commas_or_else_by_spaces() {
    let file = parse("clocks = 1\nmodulus = 5\n[switches]\nup = [0]\n'big wheel' = [0]");
    let moves = |text| file.puzzle().parse_moves(text);
    assert_eq!(moves("up UP*-2").unwrap(), [Move::new(0, 1), Move::new(0, -2)]);
    assert_eq!(moves("big wheel * 3, up").unwrap(), [Move::new(1, 3), Move::new(0, 1)]);
    assert_eq!(moves("big wheel").unwrap(), [Move::new(1, 1)]);
    assert_eq!(codes(moves("down")), ["unknown-switch"]);
}

#[test]
fn an_invisible_character_is_spelt_out_in_a_message() {
    for invisible in ['\u{200c}', '\u{200d}', '\u{200e}', '\u{7}'] {
        let error = bundled("clocksync").puzzle().parse_state(&format!("12{invisible}")).unwrap_err();
        assert!(error.to_string().contains(&format!("`12{}`", invisible.escape_unicode())), "{error}");
    }
}
