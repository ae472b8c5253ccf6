//! Rules on grids and graphs, tiles, sizes and layouts.

use super::{after, parse, refusals};

#[test]
fn self_is_the_pressed_clock() {
    let rules = "self = false\nif = { self = [1, 2] }\nalso = [{ set = { self = 0 } }]\ncost = 3\nmax_presses = 1";
    for wiring in ["[grid]\nshape = '###'", "clocks = 3\n[graph]\nedges = [[0, 1], [1, 2]]"] {
        let file = parse(&format!("modulus = 3\n{wiring}\n{rules}"));
        let switches: Vec<_> = file.puzzle().switches().collect();
        assert_eq!(after(&file, "020", &switches[1].name()).unwrap(), "101");
        assert_eq!(after(&file, "020", &switches[0].name()), None);
        assert!(switches.iter().all(|switch| (switch.cost(), switch.max_presses()) == (3, Some(1))));
    }
}

#[test]
fn self_may_be_a_clock_that_is_also_named() {
    let file = parse(
        "modulus = 9\n[grid]\nshape = '##'\nstencil = '.'\nalso = [{ cycle = ['self', 0], clocks = ['self', 0] }]",
    );
    assert_eq!(after(&file, "15", "r0c0").unwrap(), "35");
    assert_eq!(after(&file, "15", "r0c1").unwrap(), "62");
}

#[test]
fn a_tile_overrides_only_the_keys_that_it_has() {
    let grid = "modulus = 5\n[grid]\nshape = 'x#→ / ###'\nself = false\ncost = 2\n[grid.tiles]\n";
    let file = parse(&format!("{grid}x = {{ pattern = 'diagonal', cost = 7 }}\n'→' = {{ stencil = '-3.' }}"));
    assert_eq!(["r0c0", "r0c1", "r0c2"].map(|cell| after(&file, "0", cell).unwrap()), ["000010", "101010", "043000"]);
    assert_eq!(file.puzzle().switches().map(|switch| switch.cost()).collect::<Vec<_>>(), [7, 2, 2, 2, 2, 2]);
    assert_eq!(
        refusals(&format!("{grid}x = {{}}\n'→' = {{}}\no = {{}}\nxy = {{}}")),
        ["bad-drawing o", "bad-drawing xy"]
    );
}

#[test]
fn tiles_need_a_shape() {
    assert_eq!(refusals("modulus = 2\n[grid]\nrows = 2\ncols = 2\ntiles.x = {}"), ["missing-key [grid]"]);
}

#[test]
fn a_rule_that_is_wrong_for_every_cell_is_one_error() {
    assert_eq!(refusals("modulus = 2\n[grid]\nshape = 'o##'\nif = { self = 2 }"), ["bad-state 2"]);
    assert_eq!(refusals("modulus = 2\nturn = 'any'\n[grid]\nshape = '###'\nmax_presses = 1"), ["conflict [grid]"]);
}

#[test]
fn a_grid_takes_its_size_from_a_start_in_rows() {
    let board = |start: &str| format!("faces = ['-', 'x']\ntarget = '-'\nstart = {start}\n[grid]");
    for start in ["'x-- / -xx'", "'''\nx - -\n- x x\n'''", "['x--', '-xx']", "[['x', '-', '-'], ['-', 'x', 'x']]"] {
        let file = parse(&board(start));
        assert_eq!(file.puzzle().clocks().last().unwrap().place(), (1, 2), "{start}");
        assert_eq!(file.start().unwrap().positions(), [1, 0, 0, 0, 1, 1]);
    }
    assert_eq!(refusals(&board("'x-- / -x'")), ["bad-state -x"]);
    assert_eq!(refusals(&board("'x--x'")), ["missing-key [grid]"]);
}

#[test]
fn a_layout_draws_each_clock_once() {
    let drawn =
        |layout: &str| refusals(&format!("clocks = ['a', 'b', 'c']\nmodulus = 2\nswitches = []\nlayout = {layout}"));
    assert!(drawn("'a . 1 / c'").is_empty() && drawn("['a b', 'c']").is_empty());
    assert_eq!(drawn("'a b / d'"), ["unknown-clock d"]);
    assert_eq!(drawn("'a b / c 0'"), ["bad-drawing 0"]);
    assert_eq!(drawn("'a b'"), ["bad-drawing 'a b'"]);
    assert_eq!(drawn("'centred'"), ["bad-drawing 'centred'"]);
}
