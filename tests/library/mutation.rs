//! Damaged input gets an error or an answer, and never a panic.

use std::time::{Duration, Instant};

use clocksolve::{Batch, Engine, Error, Limits, PuzzleFile, Solver, Strategy};
use rand::RngExt;

use super::{bundled, bundled_text};
use crate::oracle::{Random, one_of, seeded};

const NAMES: &[&str] = &[
    "clocksync",
    "flip-game",
    "geared-lock",
    "hex-arrows",
    "ioi-clocks",
    "lights-out-mini",
    "petersen-lights",
    "sliding-lock",
    "lit-only",
    "magic-squares",
    "trapped-lock",
];
const SCRAPS: &[&str] = &[
    "",
    "0",
    "1",
    "2",
    "-1",
    "-",
    "2147483647",
    "-2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "1.5",
    "[",
    "]",
    "[]",
    "[[]]",
    "{}",
    ",",
    "\"",
    "'''",
    "\"\"",
    "\n",
    "\r",
    "/",
    "?",
    "same",
    "#",
    ".",
    "o",
    "é",
    "↑\u{fe0f}",
    "\u{feff}",
    "\0",
    "\\u0000",
    "true",
    "*",
    "\nturn = 'any'\n",
    "\noverflow = 'block'\n",
    "\nfirst_id = 1\n",
    "\nwrap = true\n",
    "\ncolumns = 7\n",
    "\n[[switch]]\nclocks = [1]\nmax_presses = 1\ncost = 9\n",
    "\n[[case]]\nstart = 0\nunique = true\n",
    "\n[graph]\nedges = []\n",
    "\noverflow = 'clamp'\n",
    "\navoid = [{ 1 = { min = 1 } }]\n",
    "\nalso = [{ if = { self = 1 }, cycle = [1, 2], set = { 1 = 1 } }]\n",
    "\n[[switch]]\nseen = [1, 1]\n",
];

fn mutate(text: &str, random: &mut Random) -> String {
    let mut words = Vec::new();
    for piece in text.split_inclusive(|character: char| !character.is_alphanumeric()) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(|character: char| !character.is_alphanumeric()).len());
        words.extend([word, mark].into_iter().filter(|part| !part.is_empty()));
    }
    for _ in 0..random.random_range(1..=3) {
        let (at, scrap) = (random.random_range(0..words.len()), one_of(SCRAPS, random));
        match random.random_range(0..4) {
            0 => words.insert(at, scrap),
            1 => words[at] = one_of(&words, random),
            _ => words[at] = scrap,
        }
    }
    words.concat()
}

/// An error must be about the input, and point within it.
fn expect_sound<T>(result: Result<T, Error>, text: &str) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(Error::Invalid(faults)) if !faults.is_empty() => {
            assert!(faults.iter().filter_map(|fault| fault.span()).all(|span| text.get(span).is_some()), "{text}");
            None
        }
        Err(error) => panic!("{error:?} for:\n{text}"),
    }
}

#[test]
fn damaged_files_never_panic() {
    let (mut random, mut accepted) = (seeded(1), 0);
    let without_comments = |text: String| {
        text.lines().filter(|line| !line.starts_with("# ") || line.len() < 20).collect::<Vec<_>>().join("\n")
    };
    let texts: Vec<String> = NAMES.iter().map(|name| without_comments(bundled_text(name))).collect();
    for round in 0..8000 {
        let text = mutate(&texts[round % texts.len()], &mut random);
        if let Some(file) = expect_sound(PuzzleFile::parse(&text), &text) {
            // The limits only keep the test short.
            let limits = Limits::default().memory(1 << 20).deadline(Instant::now() + Duration::from_millis(10));
            expect_sound(file.check(Strategy::Auto, &limits), &text);
            accepted += 1;
        }
    }
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn damaged_states_moves_and_batches_never_panic() {
    let mut random = seeded(2);
    for file in NAMES.iter().map(|name| bundled(name)) {
        let puzzle = file.puzzle();
        let state = puzzle.format_state(file.start().unwrap());
        let mut solver = Solver::new(puzzle).strategy(Strategy::Only(if !puzzle.order_matters() {
            Engine::Linear
        } else {
            Engine::Bfs
        }));
        for round in 0..600 {
            let text = mutate(&if round % 2 == 0 { state.clone() } else { state.replace(' ', "") }, &mut random);
            expect_sound(puzzle.parse_state(&text), &text);
            expect_sound(puzzle.parse_target(&text), &text);
            expect_sound(puzzle.parse_moves(&text), &text);
            let ended = Batch::new(file.target()).run(&mut solver, text.as_bytes(), std::io::sink(), |_, _| {});
            assert!(matches!(ended, Ok(()) | Err(Error::Invalid(_))), "{text}");
        }
    }
}
