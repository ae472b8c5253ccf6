//! Pieces of SVG that know their size, and ways to put them together.

use maud::{Markup, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A clock is drawn within a square of this side.
pub const CELL: usize = 72;
pub const INK: &str = "#1f2937";
pub const FAINT: &str = "#566078";
pub const ACCENT: &str = "#1d4ed8";
/// About the width of a character of running text.
pub const CHARACTER: usize = 9;
/// The same for a font of size 1, in semibold.
const LETTER_WIDTH: f64 = 0.62;
/// Text that would have to be smaller is broken into lines.
const SMALLEST_FONT: f64 = 11.0;
const MAX_LINES: usize = 4;

/// Something drawn from the origin, with its size.
#[derive(Default)]
pub struct Block {
    pub markup: Markup,
    pub width: usize,
    pub height: usize,
}

impl Block {
    pub fn text(text: &str, size: usize, weight: u32, colour: &str) -> Self {
        let markup = html! { text y=(size) font-size=(size) font-weight=(weight) fill=(colour) { (text) } };
        Block { markup, width: text.width() * CHARACTER * size / 15, height: size * 8 / 5 }
    }

    /// Running text, broken between words to fit `width`.
    pub fn paragraph(text: &str, width: usize) -> Self {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| line.width() + word.width() < width / CHARACTER) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.into()),
            }
        }
        Block::column(lines.iter().map(|line| Block::text(line, 15, 400, INK)), 0)
    }

    pub fn row(blocks: impl IntoIterator<Item = Block>, gap: usize) -> Self {
        let mut whole = Block::default();
        let mut x = 0;
        for block in blocks {
            whole.place(block, x, 0);
            x = whole.width + gap;
        }
        whole
    }

    pub fn column(blocks: impl IntoIterator<Item = Block>, gap: usize) -> Self {
        let mut whole = Block::default();
        let mut y = 0;
        for block in blocks {
            whole.place(block, 0, y);
            y = whole.height + gap;
        }
        whole
    }

    fn place(&mut self, block: Block, x: usize, y: usize) {
        self.markup.0 += &html! { g transform={ "translate(" (x) " " (y) ")" } { (block.markup) } "\n" }.0;
        self.width = self.width.max(x + block.width);
        self.height = self.height.max(y + block.height);
    }

    pub fn titled(self, title: &str) -> Self {
        // Capitals are wider than running text.
        let heading = Block::text(title, 13, 600, FAINT);
        Block::column([Block { width: heading.width * 9 / 8, ..heading }, self], 4)
    }
}

/// Text around the origin, as large as `width` allows, and in several lines rather than too small.
pub fn fitted_text(text: &str, width: usize, largest: f64, colour: &str) -> Markup {
    let letters_in_line = (width as f64 / (LETTER_WIDTH * SMALLEST_FONT)) as usize;
    text_lines(text, letters_in_line, MAX_LINES, colour, |letters| {
        (width as f64 / (LETTER_WIDTH * letters as f64)).min(largest)
    })
}

/// Text around the origin, in lines of so many letters. What doesn't fit shows when it is pointed at.
pub fn text_lines(
    text: &str,
    letters_in_line: usize,
    max_lines: usize,
    colour: &str,
    font_size: impl Fn(usize) -> f64,
) -> Markup {
    let mut lines = broken(text, letters_in_line);
    if lines.len() > max_lines {
        lines.truncate(max_lines);
        lines[max_lines - 1].pop();
        lines[max_lines - 1].push('…');
    }
    let size = font_size(lines.iter().map(|line| line.width()).fold(1, usize::max));
    let first_baseline = size * (0.35 - 0.55 * (lines.len() - 1) as f64);
    html! {
        g text-anchor="middle" font-size=(format!("{size:.1}")) font-weight="600" fill=(colour) {
            @if lines.len() > 1 || lines[0] != text { title { (text) } }
            @for (index, line) in lines.iter().enumerate() {
                text y=(format!("{:.1}", first_baseline + 1.1 * size * index as f64)) { (line) }
            }
        }
    }
}

/// At least one line. It breaks after a space or a hyphen, and inside a word only if that is too long.
fn broken(text: &str, letters_in_line: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive([' ', '-']) {
        if !line.is_empty() && line.width() + word.trim_end().width() > letters_in_line {
            lines.push(std::mem::take(&mut line));
        }
        for letter in word.chars() {
            if letter != ' ' && line.width() + letter.width().unwrap_or(0) > letters_in_line {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    lines
}
