//! Points, sizes and labels. Lengths count cells, the room for one clock.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// The room for the labels of rows, and of columns.
pub const RULER: f64 = 0.5;
/// Half the width of a letter in a label.
const HALF_LETTER: f64 = 0.09;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub const CELL: Size = Size { width: 1.0, height: 1.0 };
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tiling {
    Square,
    Hexagonal,
    Loose,
}

/// The name of a row, a column, a slider or a peg.
#[derive(Serialize)]
pub struct Label {
    pub text: String,
    #[serde(flatten)]
    pub centre: Point,
}

impl Label {
    /// Half its width.
    pub fn radius(&self) -> f64 {
        (HALF_LETTER * self.text.width().saturating_sub(2) as f64 + HALF_LETTER).max(RULER / 2.0)
    }
}
