//! One clock in SVG, around the origin.

use maud::{Markup, html};

use super::block::{ACCENT, CELL, INK, fitted_text};
use super::look::Look;
use crate::Clock;

const GOAL: &str = "#15803d";
const PLAIN_TILE: &str = "#e3e7f2";
/// The arc between the ends of a gauge, in degrees.
const GAUGE_SWEEP: f64 = 270.0;
const MAX_TICKS: u32 = 36;

/// `wanted` is marked on dials and gauges.
pub fn draw(clock: Clock, look: &Look, is_round: bool, position: u32, wanted: Option<u32>) -> Markup {
    let face = clock.face(position);
    let positions = f64::from(clock.modulus());
    match look {
        Look::Lamp { lit } => {
            let (fill, ink) = if position == *lit { ("#ffdf5e", INK) } else { ("#2b3347", "#fff") };
            let is_plain = clock.face(0) == "0" && clock.face(1) == "1";
            plate(fill, is_round, if is_plain { "" } else { &face }, ink)
        }
        Look::Tile { colours } => plate(colours.get(position as usize).unwrap_or(&PLAIN_TILE), false, &face, INK),
        Look::Dial => dial(clock, position, wanted, |position| 360.0 * f64::from(position) / positions),
        Look::Gauge => {
            let angle = |position: u32| GAUGE_SWEEP * (f64::from(position) / (positions - 1.0) - 0.5);
            html! {
                (dial(clock, position, wanted, angle))
                path d="M-18.4 18.4A26 26 0 0 0 18.4 18.4" fill="none" stroke="#8790a6" stroke-width="5" {}
            }
        }
    }
}

/// A square or a disc with some text on it.
pub fn plate(fill: &str, is_round: bool, text: &str, ink: &str) -> Markup {
    html! {
        rect x="-30" y="-30" width="60" height="60" rx=(if is_round { 30 } else { 11 }) fill=(fill) stroke="#68738f" {}
        @if !text.is_empty() { (fitted_text(text, CELL - 18, 24.0, ink)) }
    }
}

fn dial(clock: Clock, position: u32, wanted: Option<u32>, angle: impl Fn(u32) -> f64) -> Markup {
    let turned = |position: u32| format!("rotate({:.2})", angle(position));
    let tick_count = if clock.modulus() <= MAX_TICKS { clock.modulus() } else { 0 };
    html! {
        circle r="29" fill="#fff" stroke=(INK) stroke-width="2" {}
        @for tick in 0..tick_count { path d="M0-29v5" stroke=(INK) transform=(turned(tick)) {} }
        @if let Some(wanted) = wanted { path d="M0-29l-5-7h10z" fill=(GOAL) transform=(turned(wanted)) {} }
        path d="M0-28l8 18h-16z" fill=(ACCENT) transform=(turned(position)) {}
        circle r="15" fill="#eef2ff" stroke=(ACCENT) stroke-width="1.5" {}
        (fitted_text(&clock.face(position), 28, 15.0, INK))
    }
}
