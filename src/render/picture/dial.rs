//! One clock in SVG, around the origin.

use maud::{Markup, html};

use super::block::{ACCENT, CELL, INK, fitted_text};
use super::geometry::Size;
use super::look::Look;
use crate::Clock;

const GOAL: &str = "#15803d";
const HOLE: &str = "#dfe3ee";
const RIM: &str = "#68738f";
const PLAIN_TILE: &str = "#e3e7f2";
/// The arc between the ends of a gauge, in degrees.
const GAUGE_SWEEP: f64 = 270.0;
const MAX_TICKS: u32 = 36;

/// `wanted` is marked on dials, gauges, sliders and jugs.
pub fn draw(clock: Clock, look: &Look, size: Size, is_round: bool, position: u32, wanted: Option<u32>) -> Markup {
    let [width, height] = [size.width, size.height].map(|length| (length * CELL as f64).round());
    let face = clock.face(position);
    let positions = f64::from(clock.modulus());
    match look {
        Look::Lamp { lit } => {
            let (fill, ink) = if position == *lit { ("#ffdf5e", INK) } else { ("#2b3347", "#fff") };
            let is_plain = clock.face(0) == "0" && clock.face(1) == "1";
            plate(fill, is_round, if is_plain { "" } else { &face }, ink)
        }
        Look::Tile { blank, .. } if *blank == Some(position) => html! {
            rect x="-26" y="-26" width="52" height="52" rx="11" fill=(HOLE) {}
        },
        Look::Peg { blank } if *blank == position => html! { circle r="12" fill=(HOLE) stroke=(RIM) {} },
        Look::Peg { .. } => html! { circle r="26" fill=(ACCENT) stroke=(INK) {} },
        Look::Slider => slider(clock, width, position, wanted),
        Look::Jug => jug(clock, height, position, wanted),
        Look::Disc { colour, .. } => html! {
            rect x=(-width / 2.0) y=(1.0 - height / 2.0) width=(width) height=(height - 2.0) rx="12" fill=(colour) stroke=(RIM) {}
            (fitted_text(&clock.name(), width as usize, 15.0, INK))
        },
        Look::Tile { colours, .. } => plate(colours.get(position as usize).unwrap_or(&PLAIN_TILE), false, &face, INK),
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
        rect x="-30" y="-30" width="60" height="60" rx=(if is_round { 30 } else { 11 }) fill=(fill) stroke=(RIM) {}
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

fn slider(clock: Clock, width: f64, position: u32, wanted: Option<u32>) -> Markup {
    let x = |position: u32| (width * ((f64::from(position) + 0.5) / f64::from(clock.modulus()) - 0.5)).round();
    html! {
        rect x=(4.0 - width / 2.0) y="-12" width=(width - 8.0) height="24" rx="12" fill=(HOLE) stroke=(RIM) {}
        @for stop in 0..clock.modulus() { circle cx=(x(stop)) r="3" fill=(RIM) {} }
        @if let Some(wanted) = wanted {
            rect x=(x(wanted) - 21.0) y="-27" width="42" height="54" rx="11" fill="none" stroke=(GOAL) stroke-width="2" {}
        }
        g transform={ "translate(" (x(position)) ")" } {
            rect x="-17" y="-23" width="34" height="46" rx="8" fill=(ACCENT) {}
            (fitted_text(&clock.face(position), 30, 20.0, "#fff"))
        }
    }
}

fn jug(clock: Clock, height: f64, position: u32, wanted: Option<u32>) -> Markup {
    let bottom = (height / 2.0 - 4.0).round();
    let level =
        |position: u32| (bottom - (2.0 * bottom - 4.0) * f64::from(position) / f64::from(clock.modulus() - 1)).round();
    html! {
        rect x="-30" y=(level(position)) width="60" height=(bottom - level(position)) fill="#8fc7ff" {}
        path d={ "M-30 " (-bottom) "V" (bottom) "h60V" (-bottom) } fill="none" stroke=(INK) stroke-width="2" {}
        @if let Some(wanted) = wanted {
            path d={ "M-35 " (level(wanted)) "h70" } stroke=(GOAL) stroke-width="2" stroke-dasharray="5 3" {}
        }
        g transform={ "translate(0 " (bottom - 18.0) ")" } { (fitted_text(&clock.face(position), 54, 22.0, INK)) }
    }
}
