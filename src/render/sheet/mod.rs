//! A page to print for a game master: the wiring, each level with its solution, and the way home from anywhere.

mod board;
mod levels;
mod sums;
mod wiring;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::board::Board;
use crate::render::words::{counted, escaped, fit_for_html};
use crate::{Challenge, Error, Limits, Outcome, PuzzleFile, Stop, Target};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// One HTML page with no script and no network use. Each puzzle begins on a new sheet of paper.
pub struct Sheet {
    title: String,
    puzzles: Vec<Markup>,
}

impl Sheet {
    /// One with no puzzle yet.
    pub fn new(title: &str) -> Self {
        Sheet { title: escaped(title), puzzles: Vec::new() }
    }

    /// Adds a puzzle and its levels. A level without an outcome is shown without a solution. The sums that lead from
    /// any position to each level's target, or without levels to `target`, are worked out within `limits`, and left
    /// out if there are none. Returns the limit that kept them off the sheet, if one did.
    ///
    /// # Errors
    /// [`Error::Bug`] if a sum fails its replay.
    pub fn add(
        &mut self,
        file: &PuzzleFile,
        target: &Target,
        levels: &[(Challenge, Option<Outcome>)],
        limits: Option<&Limits>,
    ) -> Result<Option<Stop>, Error> {
        let puzzle = file.puzzle();
        let board = Board::new(puzzle);
        let is_used = levels.is_empty() || levels.iter().any(|(level, _)| level.target == *target);
        let target = if is_used { target } else { &levels[0].0.target };
        let (sums, stop) = match limits.map(|limits| sums::section(&board, target, levels, limits)) {
            Some(Err(Error::Stopped(stop))) => (None, Some(stop)),
            sums => (sums.transpose()?, None),
        };
        let size =
            format!("{}, {}", counted(puzzle.clocks().len(), "clock"), counted(puzzle.switches().len(), "switch"));
        self.puzzles.push(html! {
            article {
                header {
                    h1 { (file.title()) }
                    p.size { (size) }
                }
                @if let Some(description) = file.description() { p.description { (description) } }
                (wiring::section(&board, target))
                (levels::section(&board, target, levels))
                @if let Some(sums) = sums { (sums) }
            }
            "\n"
        });
        Ok(stop)
    }

    /// The finished page.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("sheet.css"))) }
                }
                body { @for puzzle in &self.puzzles { (puzzle) } }
            }
            "\n"
        };
        fit_for_html(&page.0.replace('\r', ""))
    }
}
