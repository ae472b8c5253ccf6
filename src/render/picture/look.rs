//! What each clock is drawn as, in a picture and on the page.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::geometry::Tiling;
use super::habits;
use crate::model::EffectFormula;
use crate::{Effect, Overflow, Puzzle};

const LIT_FACES: [&str; 13] = ["1", "on", "lit", "light", "true", "yes", "y", "open", "white", "w", "x", "#", "*"];
const DARK_FACES: [&str; 13] = ["0", "off", "unlit", "dark", "false", "no", "n", "closed", "black", "b", "-", ".", "_"];
/// Among pieces that move, these are no piece but an empty place.
const BLANK_FACES: [&str; 7] = ["_", ".", "-", "empty", "gap", "blank", "none"];
/// For a dial, clockwise from the top.
const COMPASSES: [&[&str]; 2] = [&["n", "e", "s", "w"], &["n", "ne", "e", "se", "s", "sw", "w", "nw"]];
/// Pieces with more numbers than this all have one colour.
const MAX_COLOURED_NUMBERS: u32 = 6;
const NUMBERED_PIECE: &str = "#ffd9a0";
/// The most positions of a slider, and the most clocks beside one.
const MAX_STOPS: u32 = 12;
const MAX_SLIDERS: usize = 12;
/// Light enough for dark text. Neighbours differ in lightness too.
const PALETTE: [&str; 12] = [
    "#eef1f8", "#ff9d8a", "#8ee0a1", "#8fb4ff", "#ffe273", "#d2a1f5", "#8ae3ea", "#ffb45e", "#d3ee84", "#f79ccb",
    "#c9b79c", "#aab3c8",
];
const NAMED_COLOURS: [(&str, &str); 14] = [
    ("red", "#ff8a7d"),
    ("green", "#8ee0a1"),
    ("blue", "#8fb4ff"),
    ("yellow", "#ffe273"),
    ("purple", "#d2a1f5"),
    ("violet", "#d2a1f5"),
    ("cyan", "#8ae3ea"),
    ("orange", "#ffb45e"),
    ("pink", "#f79ccb"),
    ("brown", "#c9a27c"),
    ("grey", "#c3c9d9"),
    ("gray", "#c3c9d9"),
    ("white", "#ffffff"),
    ("black", "#8790a6"),
];
/// The cells of a square board are coloured lamps, up to this many positions. With more they are dials.
const MAX_LAMP_COLOURS: u32 = 6;
/// The letters that fit in the hub of a dial.
const HUB_LETTERS: usize = 4;

#[derive(PartialEq, Serialize)]
#[serde(tag = "look", rename_all = "lowercase")]
pub enum Look {
    /// It shines in one position of two.
    Lamp { lit: u32 },
    /// Its face is written large, on a colour for each position, unless there are too many.
    /// One of its positions may be an empty place.
    Tile {
        colours: Vec<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        blank: Option<u32>,
    },
    /// A hole, which is empty in one position of two.
    Peg { blank: u32 },
    /// A hand that goes round.
    Dial,
    /// A hand between two ends.
    Gauge,
    /// A knob on a track, with a stop for each position.
    Slider,
    /// It is filled as high as its position.
    Jug,
    /// It lies on the peg that its position names, above those of a higher rank.
    Disc { rank: usize, colour: &'static str },
}

impl Look {
    pub fn of_each_clock(puzzle: &Puzzle, tiling: Tiling) -> Vec<Look> {
        let mut is_stepped = vec![false; puzzle.clocks.count()];
        let mut is_shuffled = is_stepped.clone();
        let (mut may_shuffle_any, mut may_step_any) = (false, false);
        for switch in 0..puzzle.switches.count() {
            for wire in puzzle.wires(switch) {
                is_stepped[wire.clock as usize] = true;
            }
            for effect in puzzle.behaviour(switch).all_effects() {
                match effect {
                    Effect::Cycle(cycle) => cycle.iter().for_each(|&clock| is_shuffled[clock] = true),
                    &Effect::Set { clock, .. } => is_shuffled[clock] = true,
                    &Effect::Step { clock, .. } => is_stepped[clock] = true,
                    &Effect::Formula(EffectFormula::Face { clock, .. }) => is_shuffled[clock] = true,
                    Effect::Formula(EffectFormula::Cycle(_) | EffectFormula::Set(_)) => may_shuffle_any = true,
                    Effect::Formula(EffectFormula::Steps { .. }) => may_step_any = true,
                }
            }
        }
        let is_piece = |clock: usize| (is_shuffled[clock] || may_shuffle_any) && !(is_stepped[clock] || may_step_any);
        let count = puzzle.clocks.count();
        let mut looks: Vec<Look> = (0..count).map(|clock| Look::new(puzzle, clock, tiling, is_piece(clock))).collect();
        if !has_places(puzzle) {
            Look::resize(puzzle, &mut looks);
        }
        looks
    }

    /// Gives the looks that don't fit a cell.
    fn resize(puzzle: &Puzzle, looks: &mut [Look]) {
        if let Some(pile) = habits::pile(puzzle) {
            for (rank, clock) in pile.into_iter().enumerate() {
                looks[clock] = Look::Disc { rank, colour: PALETTE[1 + rank % (PALETTE.len() - 1)] };
            }
            return;
        }
        let has_room = looks.len() <= MAX_SLIDERS;
        for ((look, is_jug), &modulus) in looks.iter_mut().zip(habits::jugs(puzzle)).zip(puzzle.moduli()) {
            if is_jug {
                *look = Look::Jug;
            } else if *look == Look::Gauge && has_room && modulus <= MAX_STOPS {
                *look = Look::Slider;
            }
        }
    }

    /// A piece is a clock that is moved about or set, but never turned.
    fn new(puzzle: &Puzzle, clock: usize, tiling: Tiling, is_piece: bool) -> Self {
        let modulus = puzzle.moduli()[clock];
        let face = |position: u32| puzzle.clocks.face(clock, position).to_lowercase();
        let named = puzzle.clocks.faces_of(clock);
        let few = if modulus as usize <= PALETTE.len() { modulus } else { 0 };
        let blank = named.filter(|_| is_piece).and_then(|faces| blank_position(&faces.names));
        if let (2, Some(blank)) = (modulus, blank) {
            return Look::Peg { blank };
        }
        if modulus == 2
            && let Some(lit) = lit_position([&face(0), &face(1)])
        {
            return Look::Lamp { lit };
        }
        let faces: Vec<String> = (0..few).map(face).collect();
        let wraps = puzzle.overflow_of(clock) == Overflow::Wrap;
        if wraps && !is_piece && COMPASSES.iter().any(|compass| faces == *compass) {
            return Look::Dial;
        }
        let fits_hub = |face: &String| face.width() <= HUB_LETTERS && face.parse::<f64>().is_ok();
        let has_short_numbers = named.map_or(fits_hub(&face(modulus - 1)), |faces| faces.names.iter().all(fits_hub));
        let is_coloured_lamp = tiling == Tiling::Square && named.is_none() && modulus <= MAX_LAMP_COLOURS;
        if modulus == 2 || is_piece || is_coloured_lamp || !has_short_numbers {
            let is_numbered = |position| Some(position) == blank || face(position).parse::<i64>().is_ok();
            let is_plain = is_piece && modulus > MAX_COLOURED_NUMBERS && (0..few).all(is_numbered);
            let colours = if is_plain { vec![NUMBERED_PIECE; faces.len()] } else { colours(&faces) };
            return Look::Tile { colours, blank };
        }
        if wraps { Look::Dial } else { Look::Gauge }
    }
}

/// Whether the file says where its clocks lie, by a layout, a board, or rules that take them for a row of cells.
pub fn has_places(puzzle: &Puzzle) -> bool {
    let clocks = &puzzle.clocks;
    clocks.layout.is_some() || clocks.board.is_some() || clocks.is_one_row || !puzzle.switches.homes.is_empty()
}

fn blank_position(faces: &[String]) -> Option<u32> {
    let is_blank = |face: &String| BLANK_FACES.iter().any(|blank| face.eq_ignore_ascii_case(blank));
    faces.iter().position(is_blank).map(|position| position as u32)
}

/// The position that two faces in lower case mean as shining, if they are those of a lamp.
fn lit_position(faces: [&str; 2]) -> Option<u32> {
    let brightness = |face: &str| i32::from(LIT_FACES.contains(&face)) - i32::from(DARK_FACES.contains(&face));
    let [first, second] = faces.map(brightness);
    let has_colour = faces.iter().any(|face| brightness(face) == 0 && named_colour(face).is_some());
    let has_other_number = faces.iter().any(|face| face.parse().is_ok_and(|number: i64| number > 1));
    (first != second && !has_colour && !has_other_number).then_some(u32::from(second > first))
}

fn named_colour(face: &str) -> Option<&'static str> {
    NAMED_COLOURS.iter().find(|(name, _)| *name == face).map(|&(_, colour)| colour)
}

/// Faces in lower case have the colours that they name, by a word or, if three or more all do, by its initial.
fn colours(faces: &[String]) -> Vec<&'static str> {
    let by_initial = |face: &String| NAMED_COLOURS.iter().find(|(name, _)| name[..1] == **face).map(|named| named.1);
    let initials: Option<Vec<_>> = faces.iter().map(by_initial).collect();
    let by_name = || faces.iter().zip(PALETTE).map(|(face, plain)| named_colour(face).unwrap_or(plain)).collect();
    initials.filter(|colours| colours.len() > 2).unwrap_or_else(by_name)
}

#[cfg(test)]
mod tests {
    use super::lit_position;

    #[test]
    fn a_lamp_shines_on_the_face_that_means_on() {
        assert_eq!([["0", "1"], ["on", "off"], ["-", "x"], ["w", "b"]].map(lit_position), [1, 0, 1, 0].map(Some));
        assert_eq!([["1", "2"], ["left", "right"], ["white", "red"]].map(lit_position), [None; 3]);
    }
}
