//! Where clocks stand that take more room than a cell, or less: sliders, jugs and discs.

use super::geometry::{Label, Point, Size};
use super::look::Look;
use crate::Puzzle;

const SLIDER_STOP: f64 = 0.62;
const SHORTEST_SLIDER: f64 = 3.0;
const SLIDER_HEIGHT: f64 = 0.8;
const SLIDER_PITCH: f64 = 0.9;
const JUG_PITCH: f64 = 1.3;
const TALLEST_JUG: f64 = 2.4;
const PEG_PITCH: f64 = 2.1;
const DISC_HEIGHT: f64 = 0.4;
const DISC_WIDTHS: [f64; 2] = [0.6, 2.0];

/// Clocks with their sizes, and what goes with them.
#[derive(Default)]
pub struct Placed {
    pub centres: Vec<Point>,
    pub sizes: Vec<Size>,
    pub labels: Vec<Label>,
    pub pegs: Vec<Point>,
}

/// The others stand side by side on a shelf, and below them each slider has a row, with its name before it.
pub fn on_shelves(puzzle: &Puzzle, looks: &[Look], name_room: f64) -> Placed {
    let moduli = puzzle.moduli();
    let largest = |look: Look| (0..looks.len()).filter(|&at| looks[at] == look).map(|at| moduli[at]).max().unwrap_or(2);
    let length = (f64::from(largest(Look::Slider)) * SLIDER_STOP).max(SHORTEST_SLIDER);
    let most_water = f64::from(largest(Look::Jug) - 1);
    let on_shelf = looks.iter().filter(|&look| *look != Look::Slider).count();
    let pitch = if looks.contains(&Look::Jug) { JUG_PITCH } else { 1.0 };

    let mut placed = Placed::default();
    let mut x = -pitch * (on_shelf as f64 - 1.0) / 2.0;
    let mut y = name_room + SLIDER_PITCH / 2.0;
    for (clock, look) in puzzle.clocks().zip(looks) {
        if *look == Look::Slider {
            let mut label = Label { text: clock.name().into(), centre: Point { x: 0.0, y } };
            label.centre.x -= length / 2.0 + label.radius();
            placed.labels.push(label);
            placed.centres.push(Point { x: 0.0, y });
            placed.sizes.push(Size { width: length, height: SLIDER_HEIGHT });
            y += SLIDER_PITCH;
        } else {
            let share = if *look == Look::Jug { f64::from(clock.modulus() - 1) / most_water } else { 0.0 };
            let height = (TALLEST_JUG * share).max(1.0);
            placed.centres.push(Point { x, y: -height / 2.0 });
            placed.sizes.push(Size { width: 1.0, height });
            x += pitch;
        }
    }
    placed
}

/// All discs on the first peg. The point of a peg is its foot, and the face that it stands for is written below.
pub fn on_pegs(puzzle: &Puzzle, looks: &[Look]) -> Placed {
    let mut placed = Placed::default();
    for position in 0..puzzle.moduli()[0] {
        let x = PEG_PITCH * f64::from(position);
        placed.pegs.push(Point { x, y: 0.0 });
        placed.labels.push(Label { text: puzzle.clocks.face(0, position).into(), centre: Point { x, y: 0.35 } });
    }
    let [narrowest, widest] = DISC_WIDTHS;
    for look in looks {
        let &Look::Disc { rank, .. } = look else { continue };
        let width = narrowest + (widest - narrowest) * rank as f64 / (looks.len() - 1) as f64;
        placed.centres.push(Point { x: 0.0, y: -DISC_HEIGHT * ((looks.len() - rank) as f64 - 0.5) });
        placed.sizes.push(Size { width, height: DISC_HEIGHT });
    }
    placed
}

/// The corners of the room that pegs take, with all discs on any one of them.
pub fn room_of_pegs(pegs: &[Point], discs: usize) -> impl Iterator<Item = Point> {
    let height = DISC_HEIGHT * (discs + 1) as f64;
    pegs.iter().flat_map(move |&Point { x, y }| {
        [Point { x: x - PEG_PITCH / 2.0, y: y - height }, Point { x: x + PEG_PITCH / 2.0, y }]
    })
}
