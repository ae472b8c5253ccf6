//! Reads `[grid]`, and makes a switch for each of its cells.

use std::collections::BTreeMap;

use super::drawing::Drawing;
use super::faults::Faults;
use super::node::{Node, Table};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, Clocks, MAX_COUNT, MAX_WIRES, Rule, Switches, too_many};

const SWITCH: u8 = b'#';
const HOLE: u8 = b'.';

/// Rows down, columns to the right, and the step there.
type Offset = (i64, i64, i64);

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Plus,
    Diagonal,
    King,
    Knight,
    RowColumn,
}

pub(super) struct Grid {
    pub columns: usize,
    rows: usize,
    /// The mark of each square of the rectangle.
    marks: Vec<u8>,
    /// No two reach the same square. On a torus none is negative.
    offsets: Vec<Offset>,
    wraps: bool,
}

impl Grid {
    pub fn read(table: &Table, faults: &mut Faults) -> Option<Self> {
        let mut wraps = faults.read(table, "wrap", Node::boolean).unwrap_or(false);
        let turns_self = faults.read(table, "self", Node::boolean).unwrap_or(true);
        let pattern = faults.read(table, "pattern", pattern).unwrap_or(Pattern::Plus);
        let stencil = faults.read(table, "stencil", stencil);
        faults.at_most_one(table, &["pattern", "stencil"]);
        if let (Some(_), Some(node)) = (&stencil, table.get("self")) {
            let fault = Diagnostic::error("conflict", "`self` applies to a named pattern, not to a stencil");
            faults.add(fault.advise("the centre of the stencil says what happens to the pressed cell").at(node.span()));
        }
        let Drawing { rows, columns, marks } = shape(table, faults)?;

        // A whole row and column are the same with or without joined edges.
        wraps |= stencil.is_none() && pattern == Pattern::RowColumn;
        let keeps_centre = turns_self || stencil.is_some();
        let (height, width) = (rows as i64, columns as i64);
        let mut steps = BTreeMap::new();
        for (down, right, step) in stencil.unwrap_or_else(|| pattern.offsets(height, width)) {
            let place = if wraps { (down.rem_euclid(height), right.rem_euclid(width)) } else { (down, right) };
            let is_wanted = place.0.abs() < height && place.1.abs() < width && (keeps_centre || place != (0, 0));
            if is_wanted && *steps.entry(place).or_insert(step) != step {
                let message = "on so narrow a torus, two marks of the stencil with different steps meet in one cell";
                faults.add(
                    Diagnostic::error("conflict", message)
                        .advise("widen the board, or narrow the stencil")
                        .at(table.key_span("stencil")),
                );
                return None;
            }
        }
        let offsets = steps.into_iter().map(|((down, right), step)| (down, right, step)).collect();
        let grid = Grid { columns, rows, marks, offsets, wraps };
        faults.keep(if grid.has_too_many_wires() {
            Err(too_many("wires", MAX_WIRES).at(table.header.clone()))
        } else {
            Ok(grid)
        })
    }

    fn squares(&self, is_wanted: fn(u8) -> bool) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.marks.chunks_exact(self.columns).enumerate();
        rows.flat_map(move |(row, marks)| {
            (0..marks.len()).filter(move |&column| is_wanted(marks[column])).map(move |column| (row, column))
        })
    }

    pub fn cell_count(&self) -> usize {
        self.marks.iter().filter(|&&mark| mark != HOLE).count()
    }

    pub fn board(&self) -> Board {
        Board::new(self.squares(|mark| mark != HOLE).map(|(row, column)| (row as u32, column as u32)).collect(), true)
    }

    /// The squares that a press turns, as indices of `marks`, with their steps.
    fn reach(&self, (row, column): (usize, usize)) -> impl Iterator<Item = (usize, i64)> {
        let shifted = |from: usize, by: i64, size: usize| {
            let to = from.checked_add_signed(by as isize)?;
            if to < size { Some(to) } else { self.wraps.then(|| to - size) }
        };
        self.offsets.iter().filter_map(move |&(down, right, step)| {
            let square = shifted(row, down, self.rows)? * self.columns + shifted(column, right, self.columns)?;
            (self.marks[square] != HOLE).then_some((square, step))
        })
    }

    fn has_too_many_wires(&self) -> bool {
        let is_switch = |mark| mark == SWITCH;
        let at_most = self.squares(is_switch).count().saturating_mul(self.offsets.len());
        // Even trying that many offsets takes too long, however many of them fall into holes.
        at_most > 16 * MAX_WIRES
            || at_most > MAX_WIRES && {
                let mut wires = 0;
                self.squares(is_switch).any(|square| {
                    wires += self.reach(square).count();
                    wires > MAX_WIRES
                })
            }
    }

    pub fn add_switches(&self, clocks: &Clocks, rule: Rule, switches: &mut Switches) {
        let cells_before =
            |count: &mut u32, &mark: &u8| Some(std::mem::replace(count, *count + u32::from(mark != HOLE)));
        let clock_of: Vec<u32> = self.marks.iter().scan(0, cells_before).collect();
        let mut wires = Vec::new();
        for (row, column) in self.squares(|mark| mark == SWITCH) {
            wires.extend(self.reach((row, column)).map(|(square, step)| (clock_of[square] as usize, step)));
            if self.wraps {
                wires.sort_unstable();
            }
            switches.homes.push(clock_of[row * self.columns + column]);
            switches.push(clocks, wires.drain(..), rule);
        }
    }
}

impl Pattern {
    fn offsets(self, rows: i64, columns: i64) -> Vec<Offset> {
        // Each pattern is the squares at certain squared distances.
        let distances: &[i64] = match self {
            Pattern::Plus => &[0, 1],
            Pattern::Diagonal => &[0, 2],
            Pattern::King => &[0, 1, 2],
            Pattern::Knight => &[0, 5],
            Pattern::RowColumn => {
                return (0..rows).map(|down| (down, 0, 1)).chain((1..columns).map(|right| (0, right, 1))).collect();
            }
        };
        let near = (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right, 1)));
        near.filter(|(down, right, _)| distances.contains(&(down * down + right * right))).collect()
    }
}

fn pattern(node: Node) -> Result<Pattern, Diagnostic> {
    if node.as_text().is_some_and(|text| text.trim().eq_ignore_ascii_case("cross")) {
        let help = "choose \"plus\" (the four neighbours), \"diagonal\" (the four corners) or \"row-column\" (the whole row and column)";
        return Err(Diagnostic::error("bad-value", "\"cross\" means different things to different people")
            .advise(help)
            .at(node.span()));
    }
    node.keyword(&[
        ("plus", Pattern::Plus),
        ("diagonal", Pattern::Diagonal),
        ("king", Pattern::King),
        ("knight", Pattern::Knight),
        ("row-column", Pattern::RowColumn),
    ])
}

fn stencil(node: Node) -> Result<Vec<Offset>, Diagnostic> {
    let legend = "in a stencil, `#` is step 1, a digit is that step, and `.` or `0` is nothing";
    let Drawing { rows, columns, marks } = Drawing::read(node, ".#0123456789", legend)?;
    if rows % 2 == 0 || columns % 2 == 0 {
        let message = format!(
            "a stencil needs an odd width and height, to have a centre; this one is {columns} wide and {rows} high"
        );
        return Err(Diagnostic::error("bad-drawing", message).advise("pad it with `.`").at(node.span()));
    }
    let offsets = marks.into_iter().enumerate().filter(|(_, mark)| !b".0".contains(mark)).map(|(index, mark)| {
        let step = if mark == b'#' { 1 } else { i64::from(mark - b'0') };
        ((index / columns) as i64 - rows as i64 / 2, (index % columns) as i64 - columns as i64 / 2, step)
    });
    let offsets: Vec<Offset> = offsets.take(MAX_COUNT + 1).collect();
    if offsets.len() > MAX_COUNT { Err(too_many("marks in a stencil", MAX_COUNT).at(node.span())) } else { Ok(offsets) }
}

fn shape(table: &Table, faults: &mut Faults) -> Option<Drawing> {
    let nodes = [table.get("rows"), faults.at_most_one(table, &["columns", "cols"]).map(|(_, node)| node)];
    let sizes = nodes.map(|node| faults.keep(node?.at_least(1)));
    let too_large = || too_many("clocks", MAX_COUNT).at(table.header.clone());
    let Some(node) = table.get("shape") else {
        if nodes.iter().any(Option::is_none) {
            let help = "give both `rows` and `columns`, or draw a `shape`";
            faults.missing(&["rows", "columns", "cols", "shape"], "[grid] has no size", help, table.header.clone());
        }
        let (rows, columns) = (sizes[0]?, sizes[1]?);
        let cells =
            faults.keep(rows.checked_mul(columns).filter(|&cells| cells <= MAX_COUNT as u64).ok_or_else(too_large))?;
        return Some(Drawing { rows: rows as usize, columns: columns as usize, marks: vec![SWITCH; cells as usize] });
    };
    let legend = "in a shape, `#` is a cell, `o` a clock with no switch, and `.` a hole";
    let drawing = faults.keep(Drawing::read(node, "#o.", legend))?;
    for ((node, stated), drawn) in nodes.into_iter().zip(sizes).zip([drawing.rows, drawing.columns]) {
        if let (Some(node), true) = (node, stated.is_some_and(|stated| stated != drawn as u64)) {
            let message = format!("this doesn't agree with `shape`, which has {drawn}");
            faults.add(Diagnostic::error("conflict", message).advise("correct it, or leave it out").at(node.span()));
        }
    }
    let cells = drawing.marks.iter().filter(|&&mark| mark != HOLE).count();
    faults.keep(if cells > MAX_COUNT { Err(too_large()) } else { Ok(drawing) })
}
