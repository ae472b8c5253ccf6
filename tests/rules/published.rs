//! Classic puzzles, and the figures that are known for them.

use clocksolve::{Effort, Engine, PuzzleFile};

use super::{analyse, assert_searches_find, parse, proved, solve_by};

fn switches(bodies: impl IntoIterator<Item = String>) -> String {
    bodies.into_iter().map(|body| format!("[[switch]]\n{body}\n")).collect()
}

/// Cells hold tiles, 0 is the gap, and the target has it last.
pub fn sliding(rows: usize, columns: usize) -> PuzzleFile {
    let cells = rows * columns;
    let are_neighbours =
        |&(a, b): &(usize, usize)| (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns) == 1;
    let pairs = (0..cells).flat_map(|a| (0..cells).map(move |b| (a, b))).filter(are_neighbours);
    let slides = switches(pairs.map(|(gap, tile)| format!("if = {{ {gap} = 0 }}\ncycle = [{gap}, {tile}]")));
    let target: Vec<usize> = (1..cells).chain([0]).collect();
    parse(&format!("clocks = {cells}\nmodulus = {cells}\ntarget = {target:?}\n{slides}"))
}

pub fn pancakes(count: usize) -> PuzzleFile {
    let flip = |top: usize| format!("cycle = {:?}", (0..top / 2).map(|at| [at, top - 1 - at]).collect::<Vec<_>>());
    let target: Vec<usize> = (0..count).collect();
    parse(&format!("clocks = {count}\nmodulus = {count}\ntarget = {target:?}\n{}", switches((2..=count).map(flip))))
}

/// Each clock is a disc, the smallest first, and shows its peg.
pub fn hanoi(discs: usize, pegs: u32) -> PuzzleFile {
    let mut bodies = Vec::new();
    for disc in 0..discs {
        for (from, to) in (0..pegs).flat_map(|from| (0..pegs).map(move |to| (from, to))).filter(|(from, to)| from != to)
        {
            let others: Vec<u32> = (0..pegs).filter(|&peg| peg != from && peg != to).collect();
            let smaller: String = (0..disc).map(|smaller| format!("{smaller} = {others:?}, ")).collect();
            bodies.push(format!("if = {{ {smaller}{disc} = {from} }}\nset = {{ {disc} = {to} }}"));
        }
    }
    parse(&format!("clocks = {discs}\nmodulus = {pegs}\ntarget = {}\n{}", pegs - 1, switches(bodies)))
}

fn histogram(file: &PuzzleFile) -> Vec<String> {
    analyse(file, Effort::Full).histogram().unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn the_eight_puzzle_takes_31_moves_at_worst_and_half_its_states_are_unsolvable() {
    // Reinefeld, "Complete solution of the eight-puzzle", 1993.
    let file = sliding(3, 3);
    assert_searches_find(&file, &[8, 6, 7, 2, 5, 4, 3, 0, 1], Some(31));
    assert_searches_find(&file, &[1, 2, 3, 4, 5, 6, 8, 7, 0], None);
    let counts = histogram(&file);
    assert_eq!((counts.len(), &counts[31][..]), (32, "2"));
    assert_eq!(counts.iter().map(|count| count.parse::<u32>().unwrap()).sum::<u32>(), 181_440);
}

#[test]
fn stacks_of_pancakes_take_the_known_flips_at_worst() {
    // OEIS A058986.
    for (count, worst) in [(3, 3), (4, 4), (5, 5), (6, 7), (7, 8), (8, 9)] {
        assert_eq!(histogram(&pancakes(count)).len(), worst + 1);
    }
}

#[test]
fn the_tower_of_hanoi_takes_the_known_moves_on_three_pegs_and_on_four() {
    assert_searches_find(&hanoi(9, 3), &[0; 9], Some((1 << 9) - 1));
    // The Frame-Stewart numbers, OEIS A007664.
    assert_searches_find(&hanoi(6, 4), &[0; 6], Some(17));
    assert_searches_find(&hanoi(9, 4), &[0; 9], Some(41));
}

#[test]
fn chinese_rings_take_two_thirds_of_their_states() {
    // OEIS A000975. A ring moves if the one before it is on, and all before that are off.
    for (rings, moves) in [(5, 21), (8, 170), (14, 10_922)] {
        let ring = |ring: usize| {
            let before: Vec<String> = (0..ring).map(|at| format!("{at} = {}", u32::from(at + 1 == ring))).collect();
            let condition = if ring == 0 { String::new() } else { format!("if = {{ {} }}", before.join(", ")) };
            format!("clocks = [{ring}]\n{condition}")
        };
        let file = parse(&format!("clocks = {rings}\nmodulus = 2\n{}", switches((0..rings).map(ring))));
        assert_searches_find(&file, &vec![1; rings], Some(moves));
    }
}

#[test]
fn contest_samples_get_their_answers() {
    // IOI 1996, Magic Squares.
    let squares = ["[[0, 7], [1, 6], [2, 5], [3, 4]]", "[[0, 1, 2, 3], [7, 6, 5, 4]]", "[1, 2, 5, 6]"];
    let squares = switches(squares.map(|cycles| format!("cycle = {cycles}")));
    let file = parse(&format!("clocks = 8\nmodulus = 8\ntarget = '15734620'\n{squares}"));
    assert_searches_find(&file, &[0, 1, 2, 3, 4, 5, 6, 7], Some(7));

    // LeetCode 752, Open the Lock.
    let avoid = "avoid = ['0201', '0101', '0102', '1212', '2002']";
    let lock = format!("clocks = 4\nmodulus = 10\nturn = 'both'\nswitches = [[0], [1], [2], [3]]\n{avoid}");
    let file = parse(&format!("{lock}\ntarget = '0202'"));
    assert_searches_find(&file, &[0; 4], Some(6));
    assert_searches_find(&parse(&format!("{lock}\ntarget = '0201'")), &[0, 2, 0, 1], None);

    // UVa 658, It's not a Bug, it's a Feature.
    let patches = [
        "set = { 2 = 0 }",
        "if = '??0'\nset = { 1 = 0, 2 = 1 }",
        "if = '?00'\nset = { 0 = 0, 1 = 1, 2 = 1 }\ncost = 2",
    ];
    let file = parse(&format!("clocks = 3\nmodulus = 2\n{}", switches(patches.map(String::from))));
    assert_searches_find(&file, &[1; 3], Some(8));
}

#[test]
fn the_rotation_game_gets_its_sample_answers() {
    // POJ 2286.
    let lines = [
        "[0, 2, 6, 11, 15, 20, 22]",
        "[1, 3, 8, 12, 17, 21, 23]",
        "[4, 5, 6, 7, 8, 9, 10]",
        "[13, 14, 15, 16, 17, 18, 19]",
    ];
    let targets = ["0", "1", "2"].map(|face| "??????xxx??xx??xxx??????".replace('x', face));
    let lines = switches(lines.map(|line| format!("cycle = {line}")));
    let file = parse(&format!("clocks = 24\nmodulus = 3\nturn = 'both'\ntargets = {targets:?}\n{lines}"));
    for (start, cost) in [("111111112222222233333333", 4), ("111132323132231222312133", 2)] {
        let start: Vec<u32> = start.bytes().map(|digit| u32::from(digit - b'1')).collect();
        assert_searches_find(&file, &start, Some(cost));
    }
}

#[test]
fn a_lit_board_takes_its_15_presses_even_if_only_lit_cells_may_be_pressed() {
    // OEIS A075464 gives 15 without the rule, so no fewer can do, and the replay holds them to it.
    let file = parse("modulus = 2\n[grid]\nrows = 5\ncolumns = 5\nif = { self = 1 }");
    assert_eq!(proved(&solve_by(Engine::Bfs, &file, &[1; 25])), Some(15));
}
