//! The clocks in their places, in black and grey. Lengths count hundredths of a cell.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::render::picture::arrangement::{Arrangement, Caption, NAME_LETTERS};
use crate::render::picture::geometry::{Point, Tiling};
use crate::render::picture::look::{Look, has_places};
use crate::{Puzzle, State};

/// The width of a letter in a font of size 1, about.
const LETTER_WIDTH: f64 = 0.6;
/// The widest drawing that fits a sheet of paper, in millimetres.
const WIDEST: f64 = 170.0;
/// From the top of a caption's panel to the middle of its text, in cells.
const CAPTION_DROP: f64 = 0.22;
/// So many clocks fit side by side in a table.
const MAX_COLUMNS: usize = 16;

/// What one clock's place shows.
#[derive(Default)]
pub struct Cell {
    pub text: String,
    pub is_shaded: bool,
    pub is_ringed: bool,
}

impl Cell {
    /// Shaded, unless it is 0 and so left blank.
    pub fn number(number: i64, text: String) -> Self {
        if number == 0 { Cell::default() } else { Cell { text, is_shaded: true, is_ringed: false } }
    }
}

pub struct Board<'a> {
    pub puzzle: &'a Puzzle,
    arrangement: Arrangement,
}

impl<'a> Board<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Board { puzzle, arrangement: Arrangement::new(puzzle) }
    }

    /// Whether the clocks are best shown as the columns of a table, as those of a lock are.
    pub fn is_list(&self) -> bool {
        self.arrangement.tiling == Tiling::Loose && self.puzzle.clocks.count() <= MAX_COLUMNS
    }

    /// A face, shaded if it is that of a lamp that is lit.
    pub fn face(&self, clock: usize, position: u32) -> Cell {
        let is_shaded = matches!(self.arrangement.looks[clock], Look::Lamp { lit } if lit == position);
        Cell { text: self.puzzle.clocks.face(clock, position).into(), is_shaded, is_ringed: false }
    }

    pub fn state(&self, caption: &str, state: &State) -> Markup {
        self.figure(caption, &|clock| self.face(clock, state.positions()[clock]))
    }

    /// A drawing of all clocks, under a caption.
    pub fn figure(&self, caption: &str, cell: &dyn Fn(usize) -> Cell) -> Markup {
        let drawing = if has_places(self.puzzle) { self.in_places(cell) } else { self.in_a_row(cell) };
        html! { figure { figcaption { (caption) } (drawing) } }
    }

    /// Clocks that the file gives no place stand side by side, each above its name.
    fn in_a_row(&self, cell: &dyn Fn(usize) -> Cell) -> Markup {
        html! {
            div.dials { @for (index, clock) in self.puzzle.clocks().enumerate() {
                @let cell = cell(index);
                div { strong.shaded[cell.is_shaded] { (cell.text) } span { (clock.name()) } }
            } }
        }
    }

    fn in_places(&self, cell: &dyn Fn(usize) -> Cell) -> Markup {
        let Arrangement { width, height, tiling, name_lines, labels, edges, centres, captions, .. } = &self.arrangement;
        let cells = Vec::from_iter((0..centres.len()).map(cell));
        let longest = cells.iter().map(|cell| cell.text.width()).max().unwrap_or(0);
        let millimetres = match (name_lines, longest) {
            (0, ..=2) => 5.6,
            (_, ..=3) => 11.0,
            _ => 14.0,
        };
        let length = |cells: f64| (cells * 100.0).round();
        let at = |centre: &Point| format!("translate({} {})", length(centre.x), length(centre.y));
        let size =
            |text: &str, room: f64, largest: f64| (room / (LETTER_WIDTH * text.width() as f64)).min(largest).round();
        let style = format!("width:{:.1}mm", (width * millimetres).min(WIDEST));
        html! {
            svg viewBox={ "-4 -4 " (length(*width) + 8.0) " " (length(*height) + 8.0) } style=(style) role="img" {
                @for &(from, to) in edges {
                    line x1=(length(centres[from].x)) y1=(length(centres[from].y))
                        x2=(length(centres[to].x)) y2=(length(centres[to].y)) {}
                }
                @for Caption { text, centre, size: panel } in captions {
                    @let top = Point { y: centre.y - panel.height / 2.0 + CAPTION_DROP, ..*centre };
                    text.label transform=(at(&top)) font-size=(size(text, length(panel.width), 26.0)) { (text) }
                }
                @for label in labels { text.label transform=(at(&label.centre)) font-size="40" { (label.text) } }
                @for (clock, (cell, centre)) in cells.iter().zip(centres).enumerate() {
                    g.cell.shaded[cell.is_shaded].ringed[cell.is_ringed] transform=(at(centre)) {
                        @if *tiling == Tiling::Square && *name_lines == 0 {
                            rect x="-50" y="-50" width="100" height="100" {}
                        } @else {
                            circle r=(if *name_lines == 0 { 48 } else { 43 }) {}
                        }
                        @if cell.is_ringed { circle.ring r="44" {} }
                        text font-size=(size(&cell.text, if cell.is_ringed { 54.0 } else { 72.0 }, if *name_lines == 0 { 56.0 } else { 42.0 })) { (cell.text) }
                        @if *name_lines > 0 {
                            @let name = self.puzzle.clocks.name(clock);
                            @let lines = in_lines(&name, *name_lines);
                            @for (index, line) in lines.iter().enumerate() {
                                text.label y=(59 + 23 * index) font-size=(size(line, 104.0, 23.0)) { (line) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A name in at most so many lines, broken at spaces. The last takes all the rest, in smaller type.
fn in_lines(name: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in name.split(' ') {
        let is_full = lines.len() == most;
        match lines.last_mut().filter(|line| is_full || line.width() + word.width() < NAME_LETTERS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// With a true minus sign, which is as wide as a plus.
pub fn signed(number: i64) -> String {
    format!("{number:+}").replace('-', "−")
}
