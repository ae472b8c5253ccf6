//! One clock in SVG, for the picture and for the page: a dial, or a lamp at modulus 2.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::render::board;
use crate::{Clock, Diagnostic, Error, Overflow, Puzzle};

const MOST_DRAWN: usize = 20_000;
/// A clock is drawn within this square, around the origin.
pub const CELL: usize = 72;
pub const INK: &str = "#1f2937";
pub const ACCENT: &str = "#1d4ed8";
const GOAL: &str = "#15803d";
/// The arc between the ends of a clock that blocks.
const BLOCKED_SWEEP: f64 = 270.0;

pub fn check_size(puzzle: &Puzzle) -> Result<(), Error> {
    if puzzle.clocks().len().max(puzzle.switches().len()) > MOST_DRAWN {
        let message = format!("this puzzle is too big to draw: the limit is {MOST_DRAWN} clocks and as many switches");
        return Err(Diagnostic::error("limit", message).into());
    }
    Ok(())
}

/// Whether clocks need their names under them: those of a grid are plain from their places.
pub fn shows_names(puzzle: &Puzzle) -> bool {
    !board::has_cell_switches(puzzle) || puzzle.clock(0).is_some_and(|clock| !clock.name().starts_with('r'))
}

/// The angle of position 0, clockwise from the top, and the angle between positions.
pub fn scale(puzzle: &Puzzle, clock: Clock) -> (f64, f64) {
    let modulus = f64::from(clock.modulus());
    if puzzle.overflow() == Overflow::Block {
        (-BLOCKED_SWEEP / 2.0, BLOCKED_SWEEP / (modulus - 1.0))
    } else {
        (0.0, 360.0 / modulus)
    }
}

/// A size at which `text` fits into `room`.
pub fn font_size(text: &str, room: f64, largest: f64) -> String {
    format!("{:.1}", (room / (0.62 * text.width().max(1) as f64)).min(largest))
}

/// The page's script changes the parts that have a class.
pub fn draw(puzzle: &Puzzle, clock: Clock, position: u32, wanted: Option<u32>) -> Markup {
    let (origin, spacing) = scale(puzzle, clock);
    let turned = |position: u32| format!("rotate({:.2})", origin + spacing * f64::from(position));
    let visible = |is_shown: bool| if is_shown { "visible" } else { "hidden" };
    let face = clock.face(position);
    let widest = (0..clock.modulus().min(64))
        .chain([position])
        .map(|position| clock.face(position))
        .max_by_key(|face| face.width())
        .unwrap_or_default();
    html! {
        @if clock.modulus() == 2 {
            circle r="24" fill="#374151" stroke=(INK) stroke-width="2" {}
            g.lit visibility=(visible(position == 1)) {
                circle r="24" fill="#fde047" stroke="#a16207" stroke-width="2" {}
                circle r="30" fill="none" stroke="#ca8a04" stroke-width="6" stroke-dasharray="2.7 13.008" {}
            }
            @if clock.face(0) != "0" || clock.face(1) != "1" {
                text.face y="0" dy="0.35em" text-anchor="middle" font-size=(font_size(&widest, 40.0, 18.0)) font-weight="600"
                    fill=(if position == 1 { INK } else { "#fff" }) { (face) }
            }
        } @else {
            circle r="29" fill="#fff" stroke=(INK) stroke-width="2" {}
            @for tick in (0..clock.modulus()).take_while(|_| clock.modulus() <= 36) {
                @let is_end = puzzle.overflow() == Overflow::Block && (tick == 0 || tick + 1 == clock.modulus());
                path d=(if is_end { "M0-29v11" } else { "M0-29v5" }) stroke=(INK) stroke-width=(if is_end { 3 } else { 1 }) transform=(turned(tick)) {}
            }
            path.goal d="M0-29l-5-7h10z" fill=(GOAL) visibility=(visible(wanted.is_some())) transform=(turned(wanted.unwrap_or(0))) {}
            path.hand d="M0-27l6 17h-12z" fill=(ACCENT) transform=(turned(position)) {}
            circle r="13" fill="#eef2ff" stroke=(ACCENT) stroke-width="1.5" {}
            text.face y="0" dy="0.35em" text-anchor="middle" font-size=(font_size(&widest, 23.0, 14.0)) font-weight="600" fill=(INK) { (face) }
        }
    }
}
