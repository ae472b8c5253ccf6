//! What a batch reads of a table's rows, beside the state.

use crate::diagnostic::{Diagnostic, quoted};
use crate::file::{Notation, PuzzleFile};
use crate::model::{Puzzle, State, Target};
use crate::table::{Row, Table, bad_input, check_no_target, check_spelling, files_called};

pub(super) struct Columns<'a> {
    puzzle: &'a Puzzle,
    file: Option<&'a PuzzleFile>,
    overrides_targets: bool,
    target_column: Option<usize>,
    puzzle_column: Option<usize>,
    /// The file's stem, or else the first name in that column.
    puzzle_name: Option<String>,
}

impl<'a> Columns<'a> {
    pub fn new(puzzle: &'a Puzzle, file: Option<&'a PuzzleFile>, overrides_targets: bool) -> Self {
        Columns { puzzle, file, overrides_targets, target_column: None, puzzle_column: None, puzzle_name: None }
    }

    /// Finds the columns in the table's header, and returns a warning if there is cause.
    pub fn find(&mut self, table: &Table) -> Result<Option<Diagnostic>, Diagnostic> {
        let Some(header) = table.header() else { return Ok(None) };
        self.puzzle_column = header.column("puzzle")?;
        self.target_column = header.column("target")?;
        let others = header.other_labels();
        if self.puzzle_column.is_none() {
            check_spelling("puzzle", &others)?;
        }
        if self.overrides_targets {
            let warning = Diagnostic::warning("unused-column", "--target takes the place of the column `target`");
            return Ok(self.target_column.take().map(|_| warning));
        }
        if self.target_column.is_none() {
            check_spelling("target", &others)?;
            let help = "put whole targets in one column called `target` or, if it means something else, rename it";
            check_no_target(&others).map_err(|fault| fault.advise(help))?;
        }
        Ok(None)
    }

    /// A row's start, and its own target if it has one.
    pub fn read(&mut self, notation: &Notation, row: &Row) -> Result<(State, Option<Target>), Diagnostic> {
        // Skipping another puzzle's rows would shift the answers.
        if let Some(name) = row.cell(self.puzzle_column) {
            let own = self.puzzle_name.get_or_insert_with(|| self.file.map_or(&*name.text, PuzzleFile::stem).into());
            let is_own = match self.file {
                Some(file) => !files_called(std::slice::from_ref(file), &name.text).is_empty(),
                None => own.to_lowercase() == name.text.to_lowercase(),
            };
            if !is_own {
                let message = format!("this row is for the puzzle {}, not for {}", quoted(&name.text), quoted(own));
                let help =
                    "a batch has one puzzle: keep only its rows or, if the column means something else, rename it";
                return Err(bad_input(message).advise(help).at(name.span.clone()));
            }
        }
        let start = row.start.state(notation)?;
        let target = row.cell(self.target_column).map(|cell| cell.target(self.puzzle, notation));
        Ok((start, target.transpose()?))
    }
}
