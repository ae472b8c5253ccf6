//! Where the clocks stand in a picture and on the page. Lengths count cells, the room for one clock.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::Puzzle;
use crate::model::Layout;

/// More clocks without a board are folded into rows.
const LONGEST_ROW: usize = 8;
/// A graph of up to this many clocks is drawn as a ring, unless its file places them.
const LARGEST_RING: usize = 24;
/// More edges than this hide the clocks.
const MAX_EDGES: usize = 200;
/// The letters of a name that fit in one line under a clock.
pub const NAME_LETTERS: usize = 9;
const NAME_LINE: f64 = 0.24;
/// The room for the labels of rows, and of columns.
const RULER: f64 = 0.5;
/// From one row of hexagons to the next: half the root of three.
const HEXAGON_PITCH: f64 = 0.866;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tiling {
    Square,
    Hexagonal,
    Loose,
}

/// The name of a row or a column.
#[derive(Serialize)]
pub struct Label {
    pub text: String,
    #[serde(flatten)]
    pub centre: Point,
}

#[derive(Serialize)]
pub struct Arrangement {
    pub width: f64,
    pub height: f64,
    pub tiling: Tiling,
    /// The room for a name under each clock. There is none where the labels tell the names.
    pub name_lines: usize,
    pub labels: Vec<Label>,
    /// Pairs of clocks that a graph joins.
    pub edges: BTreeSet<(usize, usize)>,
    /// Of each clock.
    #[serde(skip)]
    pub centres: Vec<Point>,
}

impl Arrangement {
    pub fn new(puzzle: &Puzzle) -> Self {
        let clocks = &puzzle.clocks;
        let is_grid = clocks.board.as_ref().is_some_and(|board| board.is_grid);
        let tiling = match &clocks.layout {
            None if is_grid => Tiling::Square,
            Some(layout) if is_grid && clocks.names.is_empty() && is_honeycomb(puzzle, layout) => Tiling::Hexagonal,
            None | Some(_) => Tiling::Loose,
        };
        let name_lines = if tiling == Tiling::Loose || !clocks.names.is_empty() {
            let longest = puzzle.clocks().map(|clock| clock.name().width()).max().unwrap_or(0);
            longest.div_ceil(NAME_LETTERS).clamp(1, 3)
        } else {
            0
        };
        let name_room = name_lines as f64 * NAME_LINE;
        let pitch = if tiling == Tiling::Hexagonal { HEXAGON_PITCH } else { 1.0 + name_room };

        let mut edges = if is_grid { BTreeSet::new() } else { graph_edges(puzzle) };
        let centres = match (&clocks.layout, &clocks.board) {
            (Some(layout), _) => as_laid_out(layout, clocks.count(), pitch),
            (None, None) if !edges.is_empty() && (3..=LARGEST_RING).contains(&clocks.count()) => {
                in_a_ring(clocks.count(), pitch)
            }
            (None, _) => {
                // In rows, an edge would run through the clocks between its ends.
                edges.clear();
                in_rows(puzzle, pitch)
            }
        };
        let labels = match tiling {
            Tiling::Square => square_labels(puzzle, pitch),
            Tiling::Hexagonal => hexagonal_labels(puzzle, &centres),
            Tiling::Loose => Vec::new(),
        };
        let mut arrangement = Arrangement { width: 0.0, height: 0.0, tiling, name_lines, labels, edges, centres };
        arrangement.frame(name_room);
        arrangement
    }

    /// Moves everything up against the origin, and takes its size.
    fn frame(&mut self, name_room: f64) {
        let clocks = self.centres.iter().map(|&centre| (centre, 0.5, name_room));
        let labels = self.labels.iter().map(|label| (label.centre, RULER / 2.0, 0.0));
        let mut least = Point { x: f64::MAX, y: f64::MAX };
        let mut most = Point { x: f64::MIN, y: f64::MIN };
        for (Point { x, y }, radius, below) in clocks.chain(labels) {
            least = Point { x: least.x.min(x - radius), y: least.y.min(y - radius) };
            most = Point { x: most.x.max(x + radius), y: most.y.max(y + radius + below) };
        }
        // Rounding keeps the output short, and the same under every library's sine.
        let rounded = |length: f64| (length * 100.0).round() / 100.0;
        for point in self.centres.iter_mut().chain(self.labels.iter_mut().map(|label| &mut label.centre)) {
            *point = Point { x: rounded(point.x - least.x), y: rounded(point.y - least.y) };
        }
        self.width = rounded(most.x - least.x);
        self.height = rounded(most.y - least.y);
    }
}

/// Whether a layout has the rows of the board, each set off from the last by half a cell.
fn is_honeycomb(puzzle: &Puzzle, layout: &Layout) -> bool {
    let widths: Vec<usize> = layout.rows.iter().map(Vec::len).collect();
    let in_order = (0..puzzle.clocks.count() as u32).map(Some);
    widths.len() > 1
        && widths.windows(2).all(|pair| pair[0] % 2 != pair[1] % 2)
        && puzzle.clocks.board.as_ref().is_some_and(|board| board.row_widths == widths)
        && layout.rows.iter().flatten().copied().eq(in_order)
}

fn graph_edges(puzzle: &Puzzle) -> BTreeSet<(usize, usize)> {
    let mut edges = BTreeSet::new();
    for switch in puzzle.switches() {
        let Some(home) = switch.home() else { break };
        let neighbours = switch.wires().map(|(clock, _)| clock).filter(|&clock| clock != home);
        edges.extend(neighbours.map(|clock| (home.min(clock), home.max(clock))));
        if edges.len() > MAX_EDGES {
            return BTreeSet::new();
        }
    }
    edges
}

fn as_laid_out(layout: &Layout, clock_count: usize, pitch: f64) -> Vec<Point> {
    let mut centres = vec![Point::default(); clock_count];
    for (clock, row, half_cells) in layout.places() {
        centres[clock] = Point { x: half_cells as f64 / 2.0, y: row as f64 * pitch };
    }
    centres
}

fn in_a_ring(clock_count: usize, pitch: f64) -> Vec<Point> {
    let between = TAU / clock_count as f64;
    let radius = 0.7 * pitch / (between / 2.0).sin();
    let angles = (0..clock_count).map(|clock| clock as f64 * between);
    angles.map(|angle| Point { x: radius * angle.sin(), y: -radius * angle.cos() }).collect()
}

fn in_rows(puzzle: &Puzzle, pitch: f64) -> Vec<Point> {
    let count = puzzle.clocks.count();
    let row_count = count.div_ceil(LONGEST_ROW.max(count.isqrt()));
    let width = count.div_ceil(row_count.max(1));
    let mut centres = Vec::new();
    for (index, clock) in puzzle.clocks().enumerate() {
        let (row, column) = if puzzle.clocks.board.is_some() { clock.place() } else { (index / width, index % width) };
        centres.push(Point { x: column as f64, y: row as f64 * pitch });
    }
    centres
}

fn label(puzzle: &Puzzle, letter: char, index: usize, centre: Point) -> Label {
    Label { text: format!("{letter}{}", index + puzzle.clocks.first_id), centre }
}

fn square_labels(puzzle: &Puzzle, pitch: f64) -> Vec<Label> {
    let (rows, columns): (BTreeSet<usize>, BTreeSet<usize>) = puzzle.clocks().map(|clock| clock.place()).unzip();
    let outside = 0.5 + RULER / 2.0;
    let left = columns.first().map_or(0.0, |&column| column as f64) - outside;
    let top = rows.first().map_or(0.0, |&row| row as f64 * pitch) - outside;
    let row_labels = rows.iter().map(|&row| label(puzzle, 'r', row, Point { x: left, y: row as f64 * pitch }));
    let column_labels = columns.iter().map(|&column| label(puzzle, 'c', column, Point { x: column as f64, y: top }));
    row_labels.chain(column_labels).collect()
}

/// Columns run aslant here, so each label continues the line of its column's first two clocks.
fn hexagonal_labels(puzzle: &Puzzle, centres: &[Point]) -> Vec<Label> {
    let mut rows: BTreeMap<usize, Point> = BTreeMap::new();
    let mut columns: BTreeMap<usize, Vec<Point>> = BTreeMap::new();
    for (clock, &centre) in puzzle.clocks().zip(centres) {
        let (row, column) = clock.place();
        rows.entry(row).or_insert(centre);
        columns.entry(column).or_default().push(centre);
    }
    let outside = 0.5 + RULER / 2.0;
    let mut labels = Vec::new();
    for (row, first) in rows {
        labels.push(label(puzzle, 'r', row, Point { x: first.x - outside, ..first }));
    }
    for (column, clocks) in columns {
        let first = clocks[0];
        let slant = clocks.get(1).map_or(0.0, |second| (first.x - second.x).clamp(-0.5, 0.5));
        let centre = Point { x: first.x + outside * slant, y: first.y - outside * HEXAGON_PITCH };
        labels.push(label(puzzle, 'c', column, centre));
    }
    labels
}
