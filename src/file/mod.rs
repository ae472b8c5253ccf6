//! Puzzle files and written states, turned into the model.

mod case;
mod clocks;
mod drawing;
mod faults;
mod grid;
mod lines;
mod moves;
mod names;
mod node;
mod notation;
mod skim;
mod state;
mod syntax;
mod tally;
mod wiring;

use std::ops::Range;

use toml::de::DeTable;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::model::{Order, Puzzle, State, Target, name_fault};
pub use case::Case;
use case::Requirements;
use faults::Faults;
use grid::Grid;
use lines::Lines;
use node::{Node, Table};
pub(crate) use notation::{Notation, Written, whole_number};
use wiring::SwitchSpans;

/// The newest format that this version reads.
const FORMAT: u64 = 1;

/// A puzzle file: the puzzle, with its target, levels and requirements.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    name: Option<String>,
    description: Option<String>,
    puzzle: Puzzle,
    target: Target,
    pub(crate) start: Option<(State, Range<usize>)>,
    cases: Vec<Case>,
    pub(crate) requirements: Requirements,
    pub(crate) switch_spans: SwitchSpans,
    /// Where the clocks are declared.
    pub(crate) clocks_span: Range<usize>,
    pub(crate) lines: Lines,
}

impl PuzzleFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the text of a puzzle file.
    ///
    /// # Errors
    /// [`Error::Invalid`], with each independent fault and its place in `text`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.len() > Self::MAX_BYTES {
            return Err(Diagnostic::error("limit", "a puzzle file can have at most 64 MiB").into());
        }
        let mut faults = Faults::default();
        let file = faults.keep(skim::skim(text)).and_then(|skimmed| {
            let (entries, errors) = DeTable::parse_recoverable(&skimmed);
            if !errors.is_empty() {
                syntax::faults(text, errors).into_iter().for_each(|fault| faults.add(fault));
                return None;
            }
            read(&Table { source: text, entries: entries.get_ref(), header: 0..0 }, &mut faults)
        });
        file.ok_or_else(|| {
            let lines = Lines::new(text);
            faults.found.sort_by_key(|fault| fault.span().map(|span| span.start));
            Error::Invalid(faults.found.into_iter().map(|fault| lines.locate(fault)).collect())
        })
    }

    /// The `name` key.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The `description` key.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The clocks and switches.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The top-level `start`.
    pub fn start(&self) -> Option<&State> {
        self.start.as_ref().map(|(start, _)| start)
    }

    /// The top-level `target`, or else all clocks at position 0.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The `[[case]]` tables, in order.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The case with this name, in any letter case where that is unambiguous.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none, with the nearest name.
    pub fn case(&self, name: &str) -> Result<&Case, Error> {
        let known: Vec<&str> = self.cases.iter().map(Case::name).collect();
        names::find(name, &known).map(|index| &self.cases[index]).ok_or_else(|| {
            Diagnostic::error("unknown-case", format!("no case is called {}", quoted(name)))
                .suggest(name, &known)
                .into()
        })
    }
}

/// `None` just when there are faults.
fn read(top: &Table, faults: &mut Faults) -> Option<PuzzleFile> {
    if let Some(format) = faults.read(top, "format", |node| node.at_least(1)).filter(|&format| format > FORMAT) {
        let message =
            format!("this file is in format {format}, but this version of clocksolve reads only format {FORMAT}");
        faults
            .add(Diagnostic::error("newer-format", message).advise("upgrade clocksolve").at(top.get("format")?.span()));
        return None;
    }
    faults.check_all_keys(top);
    let name = faults.read(top, "name", |node| {
        let name = node.text()?;
        name_fault(name, "puzzle", false).map_or(Ok(name.into()), |fault| Err(fault.at(node.span())))
    });
    let description = faults.read(top, "description", Node::text).map(String::from);
    let grid = faults.table(top, "grid").and_then(|table| Grid::read(&table, faults));
    let clocks = clocks::read(top, grid.as_ref(), faults);
    let wiring = wiring::read(top, clocks.as_ref().map(|(clocks, _)| clocks), grid.as_ref(), faults);

    let notation = clocks.as_ref().filter(|(_, are_sound)| *are_sound).map(|(clocks, _)| Notation::new(clocks));
    if top.get("faces").is_some() && top.get("target").is_none() {
        let help = "add the face that all clocks should end on, a whole state, or \"same\"";
        faults.missing(&["target"], "`target` is required when `faces` is set", help, top.key_span("faces"));
    }
    let (start, target) = notation.as_ref().map_or((None, None), |notation| {
        let start = faults.read(top, "start", |node| Ok((notation.state(&notation.of_node(node)?)?, node.span())));
        let target = faults.read(top, "target", |node| notation.target(&notation.of_node(node)?));
        (start, target.or_else(|| Some(Target::new(vec![0; notation.clocks.count()]))))
    });
    let cases = case::cases(top, notation.as_ref(), target.as_ref(), faults);
    let blocks = wiring.as_ref().is_some_and(|(switches, _)| switches.order() == Order::Matters);
    let requirements = case::requirements(top, blocks, faults);
    if !faults.found.is_empty() {
        return None;
    }
    let (switches, switch_spans) = wiring?;
    let declaration = ["clocks", "grid", "matrix"].into_iter().find(|key| top.get(key).is_some())?;
    Some(PuzzleFile {
        name,
        description,
        puzzle: Puzzle::new(clocks?.0, switches),
        target: target?,
        start,
        cases,
        requirements,
        switch_spans,
        clocks_span: top.key_span(declaration),
        lines: Lines::new(top.source),
    })
}

/// For the project's own front ends.
pub mod unstable {}
