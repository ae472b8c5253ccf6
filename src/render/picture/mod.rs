//! A picture of each start, beside the presses to make.

pub(super) mod arrangement;
mod block;
mod dial;
pub(super) mod geometry;
pub(super) mod goal;
mod habits;
pub(super) mod look;
mod sized;

use maud::{Markup, html};

use self::arrangement::{Arrangement, NAME_LETTERS};
use self::block::{ACCENT, Block, CELL, FAINT, INK, fitted_text, text_lines};
use self::geometry::{Point, Size, Tiling};
use self::look::Look;
use crate::model::{Goal, Order};
use crate::render::words;
use crate::{Challenge, PuzzleFile};
use crate::{Diagnostic, Error, Move, Outcome, Puzzle, Solution};

const MAX_DRAWN: usize = 20_000;
const MARGIN: usize = 24;
const LINE: usize = 24;
const NARROWEST_CAPTION: usize = 432;
const SHORTEST_LIST: usize = 10;
const BLANK: &str = "#eef1f8";

/// Refuses a puzzle that is too big for a picture or a page.
pub fn check_size(puzzle: &Puzzle) -> Result<(), Error> {
    if puzzle.clocks().len().max(puzzle.switches().len()) > MAX_DRAWN {
        let message = format!("this puzzle is too big to draw: the limit is {MAX_DRAWN} clocks and as many switches");
        return Err(Diagnostic::error("limit", message).into());
    }
    Ok(())
}

/// A level without an outcome is drawn without its presses and its cost.
pub fn svg(file: &PuzzleFile, levels: &[(Challenge, Option<Outcome>)]) -> String {
    let painter = Painter::new(file.puzzle());
    let figure = |(level, outcome): &(Challenge, Option<Outcome>)| {
        let moves = outcome.as_ref().and_then(Outcome::best).map(Solution::moves).unwrap_or_default();
        let verdict = outcome.as_ref().map(|outcome| words::verdict(file.puzzle(), level, outcome));
        painter.figure(&file.title(), level, &moves, verdict.map(|(verdict, rest)| verdict + &rest))
    };
    canvas(file, levels.iter().map(figure).collect())
}

/// One level with any moves and a caption, for an answer that is no longer at hand as an [`Outcome`].
pub fn svg_of_moves(file: &PuzzleFile, level: &Challenge, moves: &[Move], caption: &str) -> String {
    canvas(file, vec![Painter::new(file.puzzle()).figure(&file.title(), level, moves, Some(caption.into()))])
}

fn canvas(file: &PuzzleFile, figures: Vec<Block>) -> String {
    let figures = Block::column(figures, 2 * MARGIN);
    let width = figures.width + 2 * MARGIN;
    let height = figures.height + 2 * MARGIN;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            role="img" font-family="system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" {
            title { (file.title()) }
            rect width=(width) height=(height) rx="12" fill="#f8fafc" {}
            g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } { (figures.markup) }
        }
        "\n"
    };
    words::fit_for_xml(&picture.0)
}

fn pixels(cells: f64) -> usize {
    (cells * CELL as f64).round() as usize
}

fn centred(centre: Point, markup: Markup) -> Markup {
    html! { g transform={ "translate(" (pixels(centre.x)) " " (pixels(centre.y)) ")" } { (markup) } "\n" }
}

/// Around the origin, with its text at the top.
fn panel(text: &str, size: Size) -> Markup {
    let [width, height] = [size.width, size.height].map(|length| pixels(length) as i64);
    html! {
        rect x=(-width / 2) y=(-height / 2) width=(width) height=(height) rx="14" fill=(BLANK) {}
        g transform={ "translate(0 " (17 - height / 2) ")" } { (fitted_text(text, width as usize, 15.0, INK)) }
    }
}

struct Painter<'a> {
    puzzle: &'a Puzzle,
    arrangement: Arrangement,
}

impl<'a> Painter<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        Painter { puzzle, arrangement: Arrangement::new(puzzle) }
    }

    fn figure(&self, title: &str, level: &Challenge, moves: &[Move], verdict: Option<String>) -> Block {
        let wanted = match level.target.goal() {
            Goal::Positions(wanted) => Some(wanted),
            Goal::Same | Goal::Patterns(_) | Goal::Formulas(_) => None,
        };
        let start = level.start.positions();
        let shown: Vec<_> = start.iter().copied().map(Some).collect();
        let start =
            self.board(&shown, |clock| self.clock(clock, start[clock], wanted.and_then(|wanted| wanted[clock])));
        let mut panels = vec![start.titled("START")];
        let mut sentences = Vec::from_iter(goal::sentence(self.puzzle, &level.target));
        if let Some(wanted) = wanted.filter(|_| sentences.is_empty()) {
            let free = || dial::plate(BLANK, self.is_round(), "?", FAINT);
            let target = self.board(wanted, |clock| wanted[clock].map_or_else(free, |at| self.clock(clock, at, None)));
            panels.push(target.titled("TARGET"));
        }
        if self.puzzle.clocks.board.as_ref().is_some_and(|board| board.wraps) {
            sentences.push("The edges join up.".into());
        }
        panels.extend(self.presses(moves));
        sentences.extend(verdict);

        let panels = Block::row(panels, 2 * MARGIN);
        let width = panels.width.max(NARROWEST_CAPTION);
        let caption = Block::column(sentences.iter().map(|sentence| Block::paragraph(sentence, width)), 0);
        let title = level.name.as_ref().map_or(title.into(), |name| format!("{title}: {name}"));
        Block::column([Block::text(&title, 20, 700, INK), panels, caption], 12)
    }

    fn is_round(&self) -> bool {
        self.arrangement.tiling != Tiling::Square
    }

    fn clock(&self, index: usize, position: u32, wanted: Option<u32>) -> Markup {
        let clock = self.puzzle.clock(index);
        let (look, size) = (&self.arrangement.looks[index], self.arrangement.sizes[index]);
        clock.map(|clock| dial::draw(clock, look, size, self.is_round(), position, wanted)).unwrap_or_default()
    }

    /// A drawing for each clock, in the board's shape, with its names. Discs lie where `positions` has them.
    fn board(&self, positions: &[Option<u32>], cell: impl Fn(usize) -> Markup) -> Block {
        let Arrangement { width, height, name_lines, labels, edges, captions, pegs, centres, sizes, looks, .. } =
            &self.arrangement;
        let name = |clock: usize| {
            let name = text_lines(&self.puzzle.clocks.name(clock), NAME_LETTERS, *name_lines, FAINT, |_| 12.0);
            html! { g transform={ "translate(0 " (pixels(sizes[clock].height / 2.0) - 2 + 8 * name_lines) ")" } { (name) } }
        };
        let markup = html! {
            @for caption in captions { (centred(caption.centre, panel(&caption.text, caption.size))) }
            @for peg in pegs {
                path d={ "M" (pixels(peg.x)) " 8V" (pixels(peg.y) + 3) "m-70 0h140" } fill="none" stroke="#aab3c8"
                    stroke-width="6" stroke-linecap="round" {}
            }
            @for &(from, to) in edges {
                line x1=(pixels(centres[from].x)) y1=(pixels(centres[from].y))
                    x2=(pixels(centres[to].x)) y2=(pixels(centres[to].y)) stroke="#aab3c8" stroke-width="2" {}
            }
            @for label in labels { (centred(label.centre, text_lines(&label.text, usize::MAX, 1, FAINT, |_| 13.0))) }
            @for (clock, look) in looks.iter().enumerate() {
                @let is_named = *name_lines > 0 && *look != Look::Slider;
                (centred(self.arrangement.centre_in(positions, clock), html! { (cell(clock)) @if is_named { (name(clock)) } }))
            }
        };
        Block { markup, width: pixels(*width), height: pixels(*height) }
    }

    /// The presses in the board's shape where they can be, and as a list otherwise.
    fn presses(&self, moves: &[Move]) -> Vec<Block> {
        let mut counts = vec![0; self.puzzle.clocks.count()];
        let mut listed = Vec::new();
        for &step in moves {
            let home = self.puzzle.switch(step.switch).and_then(|switch| switch.home());
            match (self.puzzle.order(), home) {
                (Order::Irrelevant, Some(clock)) => counts[clock] = step.times,
                (Order::Irrelevant, None) | (Order::Unreduced | Order::Matters, _) => listed.push(step),
            }
        }
        let mut panels = Vec::new();
        if counts.iter().any(|&count| count != 0) {
            let board = self.board(&vec![None; counts.len()], |clock| match counts[clock] {
                0 => dial::plate(BLANK, self.is_round(), "", INK),
                count => dial::plate(ACCENT, self.is_round(), &count.to_string(), "#fff"),
            });
            panels.push(board.titled("PRESSES"));
        }
        if !listed.is_empty() {
            panels.push(self.list(&listed));
        }
        panels
    }

    /// In columns no higher than the board.
    fn list(&self, moves: &[Move]) -> Block {
        let (title, is_numbered) = match self.puzzle.order() {
            Order::Irrelevant | Order::Unreduced => ("PRESS, IN ANY ORDER", false),
            Order::Matters => ("PRESS, IN THIS ORDER", true),
        };
        let numbered: Vec<(usize, Move)> = (1..).zip(moves.iter().copied()).collect();
        let length = (pixels(self.arrangement.height) / LINE).max(SHORTEST_LIST).max(2 * moves.len().isqrt());
        let columns = numbered.chunks(length).map(|moves| {
            let labels = moves.iter().map(|&(number, step)| {
                let label = words::switch_label(self.puzzle, step.switch);
                Block::text(&if is_numbered { format!("{number}. {label}") } else { label }, 15, 400, INK)
            });
            let amounts =
                moves.iter().map(|&(_, step)| Block::text(&words::amount(self.puzzle, step), 15, 700, ACCENT));
            let notes: Vec<_> = moves.iter().map(|&(_, step)| words::instruction(self.puzzle, step)).collect();
            let has_notes = notes.iter().any(|note| !note.is_empty());
            let notes = has_notes.then(|| Block::column(notes.iter().map(|note| Block::text(note, 15, 400, FAINT)), 0));
            Block::row([Block::column(labels, 0), Block::column(amounts, 0)].into_iter().chain(notes), 16)
        });
        Block::row(columns, MARGIN).titled(title)
    }
}
