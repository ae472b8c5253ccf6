//! Clocks in several rows: a panel for each layer, side by side.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Cell, Content, LARGEST_SIDE, LINE_WIDTH, LONGEST_ROW, Layer, count_fitting, size};
use crate::model::{Layout, Puzzle};
use crate::render::style::{FAINT, PLAIN, STRONG};

const GAP: usize = 4;
/// A wider grid isn't spread out to make room for a label on every column, and gets one on some.
const MAX_LABELLED_COLUMNS: usize = 10;
const COLUMNS_PER_LABEL: usize = 5;

/// Where a clock is drawn within its row.
#[derive(Clone, Copy)]
struct Place {
    clock: usize,
    /// From the left, in half cells, since a `layout` centres its rows.
    offset: usize,
}

/// Where a puzzle's clocks are drawn.
pub(super) struct Shape {
    /// Each from left to right.
    rows: Vec<Vec<Place>>,
    /// A grid has labels, which make up the names of its cells.
    labels: Option<Labels>,
}

struct Labels {
    rows: Vec<String>,
    columns: Vec<String>,
}

/// Styled text, and its width on screen.
#[derive(Clone, Default)]
struct Line {
    text: String,
    width: usize,
}

impl Line {
    fn of(cell: Cell) -> Self {
        let mut line = Line::default();
        line.put(&cell, cell.text.width());
        line
    }

    /// Adds a cell whose right edge is at `end`.
    fn put(&mut self, cell: &Cell, end: usize) {
        let room = end.saturating_sub(self.width).max(cell.text.width());
        self.text += &cell.right_aligned(room);
        self.width += room;
    }
}

struct Panel {
    lines: Vec<Line>,
    /// With the gap after it.
    width: usize,
}

impl Panel {
    fn new(lines: Vec<Line>, gap: usize) -> Self {
        Panel { width: lines.iter().map(|line| line.width).max().unwrap_or(0) + gap, lines }
    }
}

impl Shape {
    /// `None` if the clocks lie in one row.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let fits = |layout: &&Layout| layout.rows.len() <= LARGEST_SIDE && layout.width() <= LONGEST_ROW;
        let shape = match puzzle.clocks.layout.as_ref().filter(fits) {
            Some(layout) => Shape::of_layout(layout),
            None => Shape::of_board(puzzle),
        };
        (shape.rows.len() > 1).then_some(shape)
    }

    fn of_board(puzzle: &Puzzle) -> Self {
        let (row_count, column_count) = size(puzzle);
        let mut rows = vec![Vec::new(); row_count];
        for (clock, (row, column)) in puzzle.clocks().map(|clock| clock.place()).enumerate() {
            rows[row].push(Place { clock, offset: 2 * column });
        }
        let clocks = &puzzle.clocks;
        let numbered = |letter, count| (0..count).map(|index| format!("{letter}{}", index + clocks.first_id)).collect();
        let labels = Labels { rows: numbered('r', row_count), columns: numbered('c', column_count) };
        Shape { rows, labels: clocks.cell_name(0).is_some().then_some(labels) }
    }

    fn of_layout(layout: &Layout) -> Self {
        let mut rows = vec![Vec::new(); layout.rows.len()];
        for (clock, row, offset) in layout.places() {
            rows[row].push(Place { clock, offset });
        }
        Shape { rows, labels: None }
    }

    pub fn labels_cells(&self) -> bool {
        self.labels.is_some()
    }

    /// As many panels side by side as fit, and the rest below.
    pub fn draw(&self, out: &mut impl Write, layers: &[Layer]) -> io::Result<()> {
        let margin = self.margin();
        let panels: Vec<Panel> = layers.iter().map(|layer| self.panel(layer)).collect();
        let mut left = &panels[..];
        while !left.is_empty() {
            let count = count_fitting(left.iter().map(|panel| panel.width), LINE_WIDTH + GAP - margin.width);
            let (shelf, rest) = left.split_at(count);
            for row in 0..shelf.iter().map(|panel| panel.lines.len()).max().unwrap_or(0) {
                let mut text = String::new();
                for panel in [&margin].into_iter().chain(shelf) {
                    let line = panel.lines.get(row).cloned().unwrap_or_default();
                    text += &line.text;
                    text += &" ".repeat(panel.width - line.width);
                }
                writeln!(out, "{}", text.trim_end())?;
            }
            writeln!(out)?;
            left = rest;
        }
        Ok(())
    }

    /// The labels of the rows, level with those rows in a panel.
    fn margin(&self) -> Panel {
        let Some(labels) = &self.labels else { return Panel::new(Vec::new(), 0) };
        let mut lines = vec![Line::default(); 2];
        lines.extend(labels.rows.iter().map(|label| Line::of(Cell::new(label, FAINT))));
        Panel::new(lines, 2)
    }

    fn panel(&self, Layer { title, content }: &Layer) -> Panel {
        let mut lines = vec![Line::of(Cell::new(title, STRONG))];
        match content {
            Content::Remark(remark) => lines.push(Line::of(Cell::new(remark, PLAIN))),
            Content::Cells(cells) => lines.extend(self.lines(cells)),
        }
        Panel::new(lines, GAP)
    }

    fn lines(&self, cells: &[Cell]) -> Vec<Line> {
        let columns = self.labels.as_ref().map_or(&[][..], |labels| &labels.columns);
        let labels_all = columns.len() <= MAX_LABELLED_COLUMNS;
        let mut cell_width = cells.iter().map(|cell| cell.text.width()).max().unwrap_or(0);
        if labels_all {
            cell_width = cell_width.max(columns.last().map_or(0, String::len));
        }
        // Half a cell must be a whole number of characters.
        let has_halves = self.rows.iter().flatten().any(|place| place.offset % 2 == 1);
        let pitch = (cell_width + 1).next_multiple_of(if has_halves { 2 } else { 1 });
        let right_edge = |offset: usize| offset * pitch / 2 + cell_width;

        let mut lines = Vec::new();
        if !columns.is_empty() {
            let mut heading = Line::default();
            for (column, label) in columns.iter().enumerate().step_by(if labels_all { 1 } else { COLUMNS_PER_LABEL }) {
                // A label that is wider than its cell begins where the cell does.
                heading.put(&Cell::new(label, FAINT), right_edge(2 * column) + label.len().saturating_sub(cell_width));
            }
            lines.push(heading);
        }
        for row in &self.rows {
            let mut line = Line::default();
            for place in row {
                line.put(&cells[place.clock], right_edge(place.offset));
            }
            lines.push(line);
        }
        lines
    }
}
