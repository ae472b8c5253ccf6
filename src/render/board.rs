//! Draws something for each clock, in the shape of the board.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, PLAIN, PRESSED, STRONG, Style, UNSETTLED};
use crate::{Puzzle, State, Target};

const LINE_WIDTH: usize = 100;
const GAP: usize = 4;
/// Bounds the memory that a long list of boards takes.
const LAYERS_AT_A_TIME: usize = 120;
/// The largest side of a board that is drawn, and the most clocks in one row.
const LARGEST_SIDE: usize = 64;
const LONGEST_ROW: usize = 256;

type Cell = (String, Style);

/// One picture: a cell for each clock, or a remark in place of them.
pub struct Layer {
    title: String,
    cells: Result<Vec<Cell>, &'static str>,
}

/// The rows and columns that the clocks take up.
pub fn size(puzzle: &Puzzle) -> (usize, usize) {
    puzzle
        .clocks()
        .map(|clock| clock.place())
        .fold((0, 0), |size, (row, column)| (size.0.max(row + 1), size.1.max(column + 1)))
}

pub fn is_drawable(puzzle: &Puzzle) -> bool {
    puzzle.clocks().len() <= LARGEST_SIDE * LARGEST_SIDE
        && match size(puzzle) {
            (1, columns) => columns <= LONGEST_ROW,
            (rows, columns) => rows.max(columns) <= LARGEST_SIDE,
        }
}

/// Whether switches sit on the cells of a board, so that presses can be drawn in its shape.
pub fn has_cell_switches(puzzle: &Puzzle) -> bool {
    puzzle.switch(0).is_some_and(|switch| switch.home().is_some()) && size(puzzle).0 > 1
}

/// Whether a drawing of the board shows the count of every switch.
pub fn shows_all_presses(puzzle: &Puzzle) -> bool {
    has_cell_switches(puzzle) && is_drawable(puzzle) && puzzle.switches().all(|switch| switch.home().is_some())
}

impl Layer {
    fn new(title: &str, puzzle: &Puzzle, cell: impl FnMut(usize) -> Cell) -> Self {
        let count = if is_drawable(puzzle) { puzzle.clocks().len() } else { 0 };
        Layer { title: title.into(), cells: Ok((0..count).map(cell).collect()) }
    }

    fn face(puzzle: &Puzzle, clock: usize, position: u32) -> String {
        puzzle.clock(clock).map(|clock| clock.face(position).into()).unwrap_or_default()
    }

    /// Clocks that are not yet right stand out.
    pub fn state(title: &str, puzzle: &Puzzle, state: &State, target: &Target) -> Self {
        Layer::new(title, puzzle, |clock| {
            let position = state.positions()[clock];
            let is_wrong =
                target.positions().is_some_and(|wanted| wanted[clock].is_some_and(|wanted| wanted != position));
            (Layer::face(puzzle, clock, position), if is_wrong { UNSETTLED } else { PLAIN })
        })
    }

    pub fn target(puzzle: &Puzzle, target: &Target) -> Self {
        let Some(wanted) = target.positions() else {
            return Layer { title: "Target".into(), cells: Err("all the same") };
        };
        Layer::new("Target", puzzle, |clock| {
            wanted[clock].map_or(("?".into(), FAINT), |position| (Layer::face(puzzle, clock, position), PLAIN))
        })
    }

    /// A number for each clock, with a dot for zero.
    pub fn numbers(title: &str, puzzle: &Puzzle, number: impl Fn(usize) -> i64) -> Self {
        Layer::new(title, puzzle, |clock| {
            if number(clock) == 0 { (".".into(), FAINT) } else { (number(clock).to_string(), PRESSED) }
        })
    }

    /// The counts of the switches that sit on clocks.
    pub fn presses(title: &str, puzzle: &Puzzle, counts: &[i64]) -> Self {
        let mut by_clock = vec![0; puzzle.clocks().len()];
        for (home, &count) in puzzle.switches().map_while(|switch| switch.home()).zip(counts) {
            by_clock[home] = count;
        }
        Layer::numbers(title, puzzle, |clock| by_clock[clock])
    }
}

fn right_aligned((text, style): &Cell, width: usize) -> String {
    format!("{}{style}{text}{style:#}", " ".repeat(width.saturating_sub(text.width())))
}

/// Draws the layers, and a blank line after them; or nothing, if the board is huge.
pub fn draw(out: &mut impl Write, puzzle: &Puzzle, layers: impl IntoIterator<Item = Layer>) -> io::Result<()> {
    if !is_drawable(puzzle) {
        return Ok(());
    }
    let (size, mut layers) = (size(puzzle), layers.into_iter().peekable());
    while layers.peek().is_some() {
        let some = layers.by_ref().take(LAYERS_AT_A_TIME);
        match size {
            (1, _) => draw_table(out, puzzle, &some.collect::<Vec<_>>())?,
            _ => draw_boards(out, &some.map(|layer| Panel::new(puzzle, size, layer)).collect::<Vec<_>>())?,
        }
    }
    Ok(())
}

/// Clocks in one row: a line for each layer, under the clocks' names.
fn draw_table(out: &mut impl Write, puzzle: &Puzzle, layers: &[Layer]) -> io::Result<()> {
    let names = Layer::new("Clock", puzzle, |clock| {
        (puzzle.clock(clock).map(|clock| clock.name().into()).unwrap_or_default(), FAINT)
    });
    let layers: Vec<&Layer> = [&names].into_iter().chain(layers).collect();
    let title_width = layers.iter().map(|layer| layer.title.width()).max().unwrap_or(0);
    let width_of = |clock: usize| {
        2 + layers.iter().flat_map(|layer| &layer.cells).map(|cells| cells[clock].0.width()).max().unwrap_or(0)
    };
    let (mut first, count) = (0, puzzle.clocks().len());
    while first < count {
        let mut used = title_width;
        let fitting = (first..count).take_while(|&clock| {
            used += width_of(clock);
            used <= LINE_WIDTH
        });
        let clocks = first..first + fitting.count().max(1);
        for Layer { title, cells } in &layers {
            let row = match cells {
                Ok(cells) => clocks.clone().map(|clock| right_aligned(&cells[clock], width_of(clock))).collect(),
                Err(remark) => format!("  {remark}"),
            };
            writeln!(out, "{STRONG}{title}{STRONG:#}{}{row}", " ".repeat(title_width - title.width()))?;
        }
        writeln!(out)?;
        first = clocks.end;
    }
    Ok(())
}

/// A layer as lines of text, each with its width on screen.
struct Panel {
    lines: Vec<(String, usize)>,
    width: usize,
}

impl Panel {
    fn new(puzzle: &Puzzle, (rows, _): (usize, usize), Layer { title, cells }: Layer) -> Self {
        let mut lines = vec![(format!("{STRONG}{title}{STRONG:#}"), title.width())];
        match cells {
            Err(remark) => lines.push((remark.into(), remark.width())),
            Ok(cells) => {
                lines.resize(1 + rows, (String::new(), 0));
                let cell_width = cells.iter().map(|cell| cell.0.width()).max().unwrap_or(0);
                for ((row, column), cell) in puzzle.clocks().map(|clock| clock.place()).zip(&cells) {
                    let ((line, width), end) = (&mut lines[1 + row], column * (cell_width + 1) + cell_width);
                    *line += &right_aligned(cell, end - *width);
                    *width = end;
                }
            }
        }
        Panel { width: lines.iter().map(|line| line.1).max().unwrap_or(0), lines }
    }
}

/// Side by side, as many as fit.
fn draw_boards(out: &mut impl Write, mut panels: &[Panel]) -> io::Result<()> {
    while !panels.is_empty() {
        let mut used = 0;
        let fitting = panels.iter().take_while(|panel| {
            used += panel.width + GAP;
            used <= LINE_WIDTH + GAP
        });
        let (shelf, rest) = panels.split_at(fitting.count().max(1));
        for row in 0..shelf.iter().map(|panel| panel.lines.len()).max().unwrap_or(0) {
            let padded = |panel: &Panel| {
                let (line, width) = panel.lines.get(row).cloned().unwrap_or_default();
                line + &" ".repeat(panel.width + GAP - width)
            };
            writeln!(out, "{}", shelf.iter().map(padded).collect::<String>().trim_end())?;
        }
        writeln!(out)?;
        panels = rest;
    }
    Ok(())
}
