//! Reads a written sequence of moves.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::model::{Move, Puzzle};

impl Puzzle {
    /// Reads moves such as `left, right*2, left*-1`: a switch's name, and perhaps `*` and a signed
    /// number of presses. They are separated by commas or, if there are none, by spaces.
    ///
    /// # Errors
    /// [`Error::Invalid`], with a span in `text`.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        let names: Vec<_> = self.switches().map(|switch| switch.name()).collect();
        let by_name: FxHashMap<&str, usize> = names.iter().map(|name| &**name).zip(0..).collect();
        let named = |name: &str| by_name.get(name).copied().or_else(|| super::names::find(name, &names));
        // `solve` shows a switch that goes by its number as "switch 8".
        let switch = |name: &str| {
            let after_title = name.split_once(' ').filter(|(title, _)| title.eq_ignore_ascii_case("switch"));
            named(name).or_else(|| named(after_title?.1.trim()))
        };
        let one_move = |word: &str| {
            let (name, times) = word.rsplit_once('*').filter(|_| !by_name.contains_key(word)).unwrap_or((word, "1"));
            let unknown =
                || Diagnostic::error("unknown-switch", format!("no switch is called {}", quoted(name.trim())));
            let switch = switch(name.trim()).ok_or_else(|| unknown().suggest(name.trim(), &names))?;
            let not_a_count = |_| {
                Diagnostic::error(
                    "bad-value",
                    format!("expected a number of presses after `*`, found {}", quoted(times)),
                )
            };
            Ok::<_, Diagnostic>(Move::new(switch, times.trim().parse().map_err(not_a_count)?))
        };
        let has_commas = text.contains(',');
        let (mut moves, mut start) = (Vec::new(), 0);
        for piece in text
            .split_inclusive(|character: char| if has_commas { character == ',' } else { character.is_whitespace() })
        {
            let word = piece.trim_end_matches(',').trim();
            let word_start = start + piece.len() - piece.trim_start().len();
            start += piece.len();
            if !word.is_empty() {
                match one_move(word) {
                    Ok(step) => moves.push(step),
                    // A lone move whose name holds a space or a comma.
                    Err(fault) => {
                        return Ok(vec![one_move(text.trim()).or(Err(fault.at(word_start..word_start + word.len())))?]);
                    }
                }
            }
        }
        Ok(moves)
    }
}
