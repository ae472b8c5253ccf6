//! Clocks in one row: a line for each layer, under the clocks' names.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Content, LINE_WIDTH, Layer, count_fitting};
use crate::model::Puzzle;
use crate::render::style::STRONG;

const GAP: usize = 2;

/// A table that is too wide goes on below.
pub(super) fn draw(out: &mut impl Write, puzzle: &Puzzle, layers: &[Layer]) -> io::Result<()> {
    let names = Layer::names(puzzle);
    let layers: Vec<&Layer> = [&names].into_iter().chain(layers).collect();
    let title_width = layers.iter().map(|layer| layer.title.width()).max().unwrap_or(0);
    let mut widths = vec![0; puzzle.clocks().len()];
    for layer in &layers {
        if let Content::Cells(cells) = &layer.content {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = (*width).max(GAP + cell.text.width());
            }
        }
    }

    let mut first = 0;
    while first < widths.len() {
        let end = first + count_fitting(widths[first..].iter().copied(), LINE_WIDTH.saturating_sub(title_width));
        for Layer { title, content } in &layers {
            let row = match content {
                Content::Cells(cells) => (first..end).map(|clock| cells[clock].right_aligned(widths[clock])).collect(),
                Content::Remark(remark) => " ".repeat(GAP) + remark,
            };
            writeln!(out, "{STRONG}{title}{STRONG:#}{}{row}", " ".repeat(title_width - title.width()))?;
        }
        writeln!(out)?;
        first = end;
    }
    Ok(())
}
