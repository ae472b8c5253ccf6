//! Reads the usual lines, exact faces with plain separators, many times faster than the general
//! reader can. It stops before any other line, so it never decides what is an error.

use multiversion::multiversion;

use super::buffer::split_line;
use super::tokens::{BLOCK, BREAK, MAX_FACES, SLASH, Tokenizer, UNKNOWN};
use crate::file::Notation;

/// Tokens are checked and copied so many at a time.
const LANES: usize = 16;

pub(super) struct QuickReader {
    tokenizer: Tokenizer,
    /// All clocks.
    whole: Run,
    /// Empty unless the clocks are on a board.
    rows: Vec<Run>,
    /// In a table, each line is a whole state.
    is_in_table: bool,
}

/// Some clocks that are written one after another.
struct Run {
    length: usize,
    /// The highest token that each may have. Any will do in the lanes past the last.
    highest: Vec<[u16; LANES]>,
}

/// How much of a text was read.
#[derive(Default)]
pub(super) struct Progress {
    pub bytes: usize,
    pub lines: usize,
    /// Whether some state took several lines.
    pub has_rows: bool,
}

impl Run {
    fn new(moduli: &[u32]) -> Self {
        let highest = |modulus: Option<&u32>| modulus.map_or(u16::MAX, |&modulus| (modulus.min(MAX_FACES) - 1) as u16);
        let lanes = |moduli: &[u32]| std::array::from_fn(|lane| highest(moduli.get(lane)));
        Run { length: moduli.len(), highest: moduli.chunks(LANES).map(lanes).collect() }
    }

    /// Copies the first tokens, and returns whether they are faces of these clocks, followed by
    /// `end`. Both slices must have [`LANES`] to spare.
    #[inline(always)]
    fn copy(&self, tokens: &[u16], end: u16, positions: &mut [u32]) -> bool {
        let mut is_sound = tokens[self.length] == end;
        for index in 0..self.highest.len() {
            let tokens = tokens.as_chunks::<LANES>().0[index];
            let mut widened = [0; LANES];
            let mut excess = 0;
            for lane in 0..LANES {
                widened[lane] = u32::from(tokens[lane]);
                excess |= tokens[lane].saturating_sub(self.highest[index][lane]);
            }
            positions.as_chunks_mut::<LANES>().0[index] = widened;
            is_sound &= excess == 0;
        }
        is_sound
    }
}

impl QuickReader {
    pub fn new(notation: &Notation) -> Option<Self> {
        let clocks = notation.clocks;
        if clocks.faces.len() > 1 {
            return None;
        }
        let faces = 0..notation.largest_modulus.min(MAX_FACES);
        let names: Vec<String> = faces.map(|position| clocks.face(0, position).into()).collect();
        let mut rows = Vec::new();
        let mut moduli = &clocks.moduli[..];
        for &width in clocks.board.iter().flat_map(|board| &board.row_widths) {
            rows.push(Run::new(moduli.split_off(..width)?));
        }
        let tokenizer = Tokenizer::new(&names, notation.runs_together);
        Some(QuickReader { tokenizer, whole: Run::new(&clocks.moduli), rows, is_in_table: false })
    }

    /// From now on, reads only lines that are one whole state with no empty cell.
    pub fn enter_table(&mut self, delimiter: Option<char>) {
        self.is_in_table = true;
        self.tokenizer.delimiter = delimiter.map(|delimiter| delimiter as u8);
    }

    /// Replaces `positions` with the states at the start of `text`, each on a line or in rows.
    /// `text` is whole lines.
    pub fn read(&self, text: &[u8], positions: &mut Vec<u32>) -> Progress {
        let mut progress = Progress::default();
        if read_states(self, text, positions, &mut progress) {
            progress.bytes = text.len();
        } else {
            let mut rest = text;
            for _ in 0..progress.lines {
                rest = split_line(rest).map_or(rest, |(_, after)| after);
            }
            progress.bytes = text.len() - rest.len();
        }
        progress
    }

    /// Copies the state that `tokens` begin with, and returns how many it took.
    #[inline(always)]
    fn copy_state(&self, tokens: &[u16], positions: &mut [u32], progress: &mut Progress) -> Option<usize> {
        if self.whole.copy(tokens, BREAK, positions) {
            progress.lines += 1;
            return Some(self.whole.length + 1);
        }
        let between_rows = tokens[self.rows.first()?.length];
        let mut filled = 0;
        for (index, row) in self.rows.iter().enumerate() {
            let end = if index + 1 == self.rows.len() { BREAK } else { between_rows };
            if !row.copy(&tokens[filled + index..], end, &mut positions[filled..]) {
                return None;
            }
            filled += row.length;
        }
        match between_rows {
            BREAK if !self.is_in_table => {
                progress.lines += self.rows.len();
                progress.has_rows = true;
            }
            SLASH => progress.lines += 1,
            _ => return None,
        }
        Some(filled + self.rows.len())
    }
}

/// Returns whether it read all of `text`.
#[multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
fn read_states(reader: &QuickReader, text: &[u8], positions: &mut Vec<u32>, progress: &mut Progress) -> bool {
    let clock_count = reader.whole.length;
    let longest_state = clock_count + reader.rows.len() + 1;
    // Room for an unfinished state, a token for each byte of a block, and what `copy_state` reads past
    // the end when the last state is cut short.
    let mut tokens = vec![UNKNOWN; 2 * longest_state + BLOCK + 2 * LANES];
    let mut token_count = 0;
    let mut filled = 0;
    let mut is_usual = true;
    let mut from = 0;
    while is_usual && from < text.len() {
        let added = reader.tokenizer.add_block(text, from, &mut tokens[token_count..]);
        is_usual = added.is_some();
        token_count += added.unwrap_or(0);
        from += BLOCK;
        let is_last = !is_usual || from >= text.len();
        let whole_states_end = if is_last { token_count } else { token_count.saturating_sub(longest_state) };
        tokens[token_count] = UNKNOWN;
        if positions.len() < filled + tokens.len() {
            positions.resize(filled + tokens.len(), 0);
        }

        let mut at = 0;
        while at < whole_states_end {
            if tokens[at] == BREAK {
                progress.lines += 1;
                at += 1;
            } else if let Some(taken) = reader.copy_state(&tokens[at..], &mut positions[filled..], progress) {
                filled += clock_count;
                at += taken;
            } else {
                is_usual = false;
                break;
            }
        }
        tokens.copy_within(at..token_count, 0);
        token_count -= at;
    }
    positions.truncate(filled);
    is_usual
}
