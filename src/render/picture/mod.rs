//! A picture of each start, beside the presses to make.

pub mod dial;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use self::dial::{ACCENT, CELL, INK};
use crate::render::{Challenge, Titled};
use crate::render::{board, words};
use crate::{Move, Outcome, Overflow, Puzzle, Solution};

const MARGIN: usize = 24;
const LINE: usize = 24;
/// About the width of a character of running text.
const CHARACTER: usize = 9;
/// A single row of clocks is folded at this many.
const LONGEST_ROW: usize = 12;
const FAINT: &str = "#6b7280";

/// Something drawn from the origin, with its size.
struct Block {
    markup: Markup,
    width: usize,
    height: usize,
}

impl Block {
    fn text(text: &str, size: usize, weight: u32, colour: &str) -> Self {
        let markup = html! { text y=(size) font-size=(size) font-weight=(weight) fill=(colour) { (text) } };
        Block { markup, width: text.width() * CHARACTER * size / 15, height: size * 8 / 5 }
    }

    fn stack(blocks: impl IntoIterator<Item = Block>, is_row: bool, gap: usize) -> Self {
        let mut whole = Block { markup: html! {}, width: 0, height: 0 };
        for (index, block) in blocks.into_iter().enumerate() {
            let gap = if index == 0 { 0 } else { gap };
            let (x, y) = if is_row { (whole.width + gap, 0) } else { (0, whole.height + gap) };
            whole.markup.0 += &html! { g transform={ "translate(" (x) " " (y) ")" } { (block.markup) } "\n" }.0;
            (whole.width, whole.height) = (whole.width.max(x + block.width), whole.height.max(y + block.height));
        }
        whole
    }

    fn titled(self, title: &str) -> Self {
        Block::stack([Block::text(title, 13, 600, FAINT), self], false, 4)
    }

    /// A drawing around the origin for each clock, in the board's shape.
    fn board(puzzle: &Puzzle, cell: impl Fn(usize) -> Markup) -> Self {
        let (is_one_row, shows_names) = (board::size(puzzle).0 == 1, dial::shows_names(puzzle));
        let row_height = CELL + if shows_names { 22 } else { 0 };
        let mut whole = Block { markup: html! {}, width: 0, height: 0 };
        for (index, clock) in puzzle.clocks().enumerate() {
            let (row, column) = if is_one_row { (index / LONGEST_ROW, index % LONGEST_ROW) } else { clock.place() };
            let markup = html! {
                g transform={ "translate(" (column * CELL + CELL / 2) " " (row * row_height + CELL / 2) ")" } {
                    (cell(index))
                    @if shows_names {
                        text y="46" text-anchor="middle" font-size=(dial::font_size(&clock.name(), 68.0, 11.0)) fill=(FAINT) { (clock.name()) }
                    }
                }
                "\n"
            };
            whole.markup.0 += &markup.0;
            (whole.width, whole.height) = (whole.width.max((column + 1) * CELL), (row + 1) * row_height);
        }
        whole
    }
}

pub fn picture(titled: &Titled, levels: &[(Challenge, Outcome)]) -> String {
    let figures = levels.iter().map(|(level, outcome)| figure(titled, level, outcome));
    let Block { markup, width, height } = Block::stack(figures, false, 2 * MARGIN);
    let (width, height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } role="img"
            font-family="system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" {
            title { (titled.title) }
            rect width=(width) height=(height) rx="12" fill="#f8fafc" {}
            g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } { (markup) }
        }
        "\n"
    };
    words::fit_for_xml(&picture.0)
}

fn figure(titled: &Titled, level: &Challenge, outcome: &Outcome) -> Block {
    let puzzle = titled.file.puzzle();
    let start = Block::board(puzzle, |index| {
        let wanted = level.target.positions().and_then(|wanted| wanted[index]);
        html! { @if let Some(clock) = puzzle.clock(index) { (dial::draw(puzzle, clock, level.start.positions()[index], wanted)) } }
    });
    let height = start.height;
    let panels = [start.titled("START")]
        .into_iter()
        .chain(outcome.best().into_iter().flat_map(|best| presses(puzzle, best, height)));
    let panels = Block::stack(panels, true, 2 * MARGIN);

    let title = level.name.as_ref().map_or(titled.title.clone(), |name| format!("{}: {name}", titled.title));
    let (verdict, rest) = words::verdict(puzzle, level, outcome);
    let columns = (panels.width / CHARACTER).max(48);
    let lines = [target_in_words(puzzle, level), verdict + &rest].into_iter().flat_map(|text| wrapped(&text, columns));
    let caption = Block::stack(lines.map(|line| Block::text(&line, 15, 400, INK)), false, 0);
    Block::stack([Block::text(&title, 20, 700, INK), panels, caption], false, 12)
}

fn target_in_words(puzzle: &Puzzle, level: &Challenge) -> String {
    let Some(wanted) = level.target.positions() else { return "Target: all the same.".into() };
    let faces: Vec<_> =
        puzzle.clocks().zip(wanted).map(|(clock, wanted)| wanted.map_or("?".into(), |at| clock.face(at))).collect();
    let are_lamps = puzzle.clocks().all(|clock| clock.modulus() == 2);
    match &*faces[0] {
        _ if faces.iter().any(|face| *face != faces[0]) => format!("Target: {}.", faces.join(" ")),
        "0" if are_lamps => "Target: all off.".into(),
        "1" if are_lamps => "Target: all lit.".into(),
        face => format!("Target: all at {face}."),
    }
}

/// The presses in the board's shape where they can be, and as a list otherwise.
fn presses(puzzle: &Puzzle, solution: &Solution, height: usize) -> Vec<Block> {
    let is_ordered = puzzle.overflow() == Overflow::Block;
    let is_on_board = board::has_cell_switches(puzzle) && !is_ordered;
    let home = |step: &Move| puzzle.switch(step.switch)?.home().filter(|_| is_on_board);
    let mut counts = vec![0; puzzle.clocks().len()];
    let mut listed = Vec::new();
    for step in solution.moves() {
        match home(&step) {
            Some(clock) => counts[clock] = step.times,
            None => listed.push(step),
        }
    }
    let on_board = is_on_board.then(|| {
        Block::board(puzzle, |clock| {
            let count = counts[clock].to_string();
            html! {
                rect x="-30" y="-30" width="60" height="60" rx="12" fill=(if count == "0" { "#e5e7eb" } else { ACCENT }) {}
                @if count != "0" {
                    text dy="0.35em" text-anchor="middle" font-size=(dial::font_size(&count, 52.0, 24.0)) font-weight="700" fill="#fff" { (count) }
                }
            }
        })
    });
    let lines = (1..).zip(&listed).map(|(number, &step)| {
        let number = if is_ordered { format!("{number}. ") } else { String::new() };
        let label = Block::text(&format!("{number}{}", words::switch_label(puzzle, step.switch)), 15, 400, INK);
        (label, Block::text(&words::amount(puzzle, step), 15, 700, ACCENT))
    });
    let (mut lines, mut columns) = (lines.peekable(), Vec::new());
    while lines.peek().is_some() {
        let (labels, amounts): (Vec<_>, Vec<_>) = lines.by_ref().take((height / LINE).max(10)).unzip();
        columns.push(Block::stack([labels, amounts].map(|column| Block::stack(column, false, 0)), true, 16));
    }
    let list = (!listed.is_empty()).then(|| {
        Block::stack(columns, true, MARGIN).titled(if is_ordered {
            "PRESS, IN THIS ORDER"
        } else {
            "PRESS, IN ANY ORDER"
        })
    });
    let list = list.map(|list| Block { width: (list.width + 12).max(165), ..list });
    on_board.map(|board| board.titled("PRESSES")).into_iter().chain(list).collect()
}

fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < columns) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
