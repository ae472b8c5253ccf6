//! Where the clocks stand in a picture and on the page.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::geometry::{Label, Point, RULER, Size, Tiling};
use super::look::{Look, has_places};
use super::sized::{self, Placed};
use crate::Puzzle;
use crate::model::Layout;

/// More clocks without a board are folded into rows.
const LONGEST_ROW: usize = 8;
/// The same where they are pieces, or the cells of one row.
const LONGEST_ROW_OF_CELLS: usize = 16;
/// A graph of up to this many clocks is drawn as a ring, unless its file places them.
const LARGEST_RING: usize = 24;
/// More edges than this hide the clocks.
const MAX_EDGES: usize = 200;
/// The letters of a name that fit in one line under a clock.
pub const NAME_LETTERS: usize = 9;
const NAME_LINE: f64 = 0.24;
/// The room for a caption above its clocks, and the margin on their other sides.
const CAPTION_LINE: f64 = 0.42;
const CAPTION_MARGIN: f64 = 0.08;
/// From one row of hexagons to the next: half the root of three.
const HEXAGON_PITCH: f64 = 0.866;

/// A panel behind some clocks, with a line of text above them.
#[derive(Serialize)]
pub struct Caption {
    pub text: String,
    #[serde(flatten)]
    pub centre: Point,
    #[serde(flatten)]
    pub size: Size,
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
    pub captions: Vec<Caption>,
    /// The foot of each peg that discs lie on.
    pub pegs: Vec<Point>,
    /// Whether the edges of the board join up.
    pub wraps: bool,
    /// Whether the places mean nothing, so that a narrow screen may take shorter rows.
    pub folds: bool,
    /// Of each clock. Those of discs are for all of them on the first peg.
    #[serde(skip)]
    pub centres: Vec<Point>,
    #[serde(skip)]
    pub sizes: Vec<Size>,
    #[serde(skip)]
    pub looks: Vec<Look>,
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
        let looks = Look::of_each_clock(puzzle, tiling);
        let is_piece = |look: &Look| matches!(look, Look::Tile { blank: Some(_), .. } | Look::Peg { .. });
        // Moves on such a board are named by rows and columns, and a number under a piece would be taken for its own.
        let is_square = tiling == Tiling::Loose && clocks.board.is_some() && clocks.layout.is_none();
        let is_square =
            is_square && clocks.names.is_empty() && (!puzzle.switches.stamps.is_empty() || looks.iter().any(is_piece));
        let (tiling, looks) =
            if is_square { (Tiling::Square, Look::of_each_clock(puzzle, Tiling::Square)) } else { (tiling, looks) };
        let is_named_below = |(_, look): &(_, &Look)| !matches!(look, Look::Slider | Look::Disc { .. });
        let longest = puzzle.clocks().zip(&looks).filter(is_named_below).map(|(clock, _)| clock.name().width()).max();
        let longest = longest.filter(|_| tiling == Tiling::Loose || !clocks.names.is_empty());
        let name_lines = longest.map_or(0, |longest| longest.div_ceil(NAME_LETTERS).clamp(1, 3));
        let name_room = name_lines as f64 * NAME_LINE;
        let pitch = if tiling == Tiling::Hexagonal { HEXAGON_PITCH } else { 1.0 + name_room };

        let mut edges = if is_grid { BTreeSet::new() } else { graph_edges(puzzle) };
        let in_cells =
            |centres: Vec<Point>| Placed { sizes: vec![Size::CELL; centres.len()], centres, ..Placed::default() };
        let Placed { centres, sizes, mut labels, pegs } = match (&clocks.layout, &clocks.board) {
            (Some(layout), _) => in_cells(as_laid_out(layout, clocks.count(), pitch)),
            (None, None) if !edges.is_empty() && (3..=LARGEST_RING).contains(&clocks.count()) => {
                in_cells(in_a_ring(clocks.count(), pitch))
            }
            (None, _) if matches!(looks.first(), Some(Look::Disc { .. })) => sized::on_pegs(puzzle, &looks),
            (None, _) if looks.iter().any(|look| matches!(look, Look::Slider | Look::Jug)) => {
                sized::on_shelves(puzzle, &looks, name_room)
            }
            (None, _) => {
                // In rows, an edge would run through the clocks between its ends.
                edges.clear();
                in_cells(in_rows(puzzle, pitch))
            }
        };
        match tiling {
            Tiling::Square => labels = square_labels(puzzle, pitch),
            Tiling::Hexagonal => labels = hexagonal_labels(puzzle, &centres),
            Tiling::Loose => {}
        }
        let has_hands = looks.iter().all(|look| matches!(look, Look::Dial | Look::Gauge));
        let mut arrangement = Arrangement {
            width: 0.0,
            height: 0.0,
            tiling,
            name_lines,
            labels,
            edges,
            captions: Vec::new(),
            pegs,
            wraps: clocks.board.as_ref().is_some_and(|board| board.wraps),
            folds: has_hands && !has_places(puzzle) && clocks.captions.is_empty(),
            centres,
            sizes,
            looks,
        };
        let captions = clocks.captions.iter().filter(|(_, members)| !members.is_empty());
        arrangement.captions = captions.map(|(text, members)| arrangement.caption(text, members)).collect();
        arrangement.frame();
        arrangement
    }

    /// Whether the clocks go by numbers, while the picture shows only their rows and columns.
    pub fn has_unseen_numbers(&self, puzzle: &Puzzle) -> bool {
        let is_grid = puzzle.clocks.board.as_ref().is_some_and(|board| board.is_grid);
        self.tiling == Tiling::Square && !is_grid
    }

    /// Where a clock is drawn in a state. Only a disc moves: it falls onto those below it on its peg.
    pub fn centre_in(&self, positions: &[Option<u32>], clock: usize) -> Point {
        let (own, Some(peg)) = (self.centres[clock], positions[clock].and_then(|at| self.pegs.get(at as usize))) else {
            return self.centres[clock];
        };
        let is_below = |&other: &usize| positions[other] == positions[clock] && self.centres[other].y > own.y;
        let below = (0..positions.len()).filter(is_below).count();
        Point { x: peg.x, y: peg.y - self.sizes[clock].height * (below as f64 + 0.5) }
    }

    /// Two opposite corners of a clock with its name.
    fn corners_of(&self, clock: usize) -> [Point; 2] {
        let [least, most] = corners(self.centres[clock], self.sizes[clock]);
        let name_lines = if self.looks[clock] == Look::Slider { 0 } else { self.name_lines };
        [least, Point { y: most.y + name_lines as f64 * NAME_LINE, ..most }]
    }

    fn caption(&self, text: &str, members: &[usize]) -> Caption {
        let [least, most] = bounds(members.iter().flat_map(|&clock| self.corners_of(clock)));
        let (top, bottom) = (least.y - CAPTION_LINE, most.y + CAPTION_MARGIN);
        Caption {
            text: text.into(),
            centre: Point { x: (least.x + most.x) / 2.0, y: (top + bottom) / 2.0 },
            size: Size { width: most.x - least.x + 2.0 * CAPTION_MARGIN, height: bottom - top },
        }
    }

    /// Moves everything up against the origin, and takes its size.
    fn frame(&mut self) {
        let clocks = (0..self.centres.len()).flat_map(|clock| self.corners_of(clock));
        let size_of = |label: &Label| Size { width: 2.0 * label.radius(), height: RULER };
        let labels = self.labels.iter().flat_map(|label| corners(label.centre, size_of(label)));
        let captions = self.captions.iter().flat_map(|caption| corners(caption.centre, caption.size));
        let pegs = sized::room_of_pegs(&self.pegs, self.centres.len());
        let [least, most] = bounds(clocks.chain(labels).chain(captions).chain(pegs));

        // Rounding keeps the output short, and the same under every library's sine.
        let rounded = |length: f64| (length * 100.0).round() / 100.0;
        let labels = self.labels.iter_mut().map(|label| &mut label.centre);
        let (captions, panels): (Vec<_>, Vec<_>) =
            self.captions.iter_mut().map(|at| (&mut at.centre, &mut at.size)).unzip();
        for point in self.centres.iter_mut().chain(&mut self.pegs).chain(labels).chain(captions) {
            *point = Point { x: rounded(point.x - least.x), y: rounded(point.y - least.y) };
        }
        for size in self.sizes.iter_mut().chain(panels) {
            *size = Size { width: rounded(size.width), height: rounded(size.height) };
        }
        self.width = rounded(most.x - least.x);
        self.height = rounded(most.y - least.y);
    }
}

fn corners(Point { x, y }: Point, Size { width, height }: Size) -> [Point; 2] {
    [Point { x: x - width / 2.0, y: y - height / 2.0 }, Point { x: x + width / 2.0, y: y + height / 2.0 }]
}

/// The top left and the bottom right corner of the rectangle round some points.
fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let mut least = Point { x: f64::MAX, y: f64::MAX };
    let mut most = Point { x: f64::MIN, y: f64::MIN };
    for Point { x, y } in points {
        least = Point { x: least.x.min(x), y: least.y.min(y) };
        most = Point { x: most.x.max(x), y: most.y.max(y) };
    }
    [least, most]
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
    let is_line = puzzle.clocks.is_one_row || !puzzle.switches.behaviours.is_empty() && puzzle.clocks.names.is_empty();
    let longest = if is_line { LONGEST_ROW_OF_CELLS } else { LONGEST_ROW };
    let row_count = count.div_ceil(longest.max(count.isqrt()));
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
