//! Turns a file's declared keys into the model, each after those that it depends on.

use std::cell::OnceCell;

use super::document::Kind;
use super::field::{Field, spot};
use super::formulas::Formulas;
use super::grid::Grid;
use super::lines::Lines;
use super::notation::Notation;
use super::options::ReadOptions;
use super::puzzle_file::PuzzleFile;
use super::reader::Reader;
use super::scope::{Reach, Scope};
use super::shape::{FORMAT, File, Switches};
use super::{case, clocks, keys, wiring};
use crate::diagnostic::Diagnostic;
use crate::model::{Clocks, Order, Puzzle, SettingDetails, Target, Vocabulary, name_fault};

pub(super) fn puzzle_file(reader: &Reader, options: &ReadOptions) -> Option<PuzzleFile> {
    check_format(reader)?;
    let mut file: File = reader.read(Field::new(reader.document.root()))?;
    reader.optional(file.format);
    let name = reader.optional(file.name);
    if let Some(fault) = name.as_deref().and_then(|name| name_fault(name, "puzzle", false)) {
        reader.report(fault.at(file.name?.span()));
    }
    let description = reader.optional(file.description);

    let positions = clocks::positions(reader, &file);
    let size_of_start = || Notation::for_any_count(positions.as_ref()?).size_of(reader, file.start?);
    let grid = file.grid.and_then(|field| Grid::read(reader, field, options.size, size_of_start));
    let implied = clocks::Implied::find(reader, &file, positions.as_ref());
    options.set_aside(reader, &mut file)?;
    let positions = positions.and_then(|positions| options.with_modulus(reader, &file, positions));
    let clocks = clocks::read(reader, &file, positions, grid.as_ref(), implied.as_ref());
    let count = clocks.as_ref().map(|(clocks, _)| clocks.count());
    let overflows = file.overflow.and_then(|field| clocks::overflows(reader, field, count)).unwrap_or_default();
    let Some((mut clocks, has_positions)) = clocks else {
        check_tables(reader, &file);
        return None;
    };

    clocks.is_one_row = clocks.board.is_none() && wiring::has_stamp(reader, &file);
    let notation = has_positions.then(|| Notation::new(&clocks));
    let by_name = &OnceCell::new();
    let formulas = &Formulas::new(Vocabulary::default(), options.origin.clone());
    let scope = Scope {
        reader,
        clocks: &clocks,
        overflows: &overflows,
        notation: notation.as_ref(),
        by_name,
        home: None,
        formulas,
        reach: Reach::Always,
    };
    let arcs = reader.optional(file.graph.filter(|_| grid.is_none())).map(|graph| scope.arcs(&graph));
    let quoted_numbers = clocks::quoted_numbers(reader, &file);
    formulas.vocabulary.borrow_mut().details =
        SettingDetails { quoted_numbers, size: grid.as_ref().map(Grid::size), arcs };
    if let Some(lets) = file.r#let.filter(|_| has_positions) {
        scope.define(lets)?;
        formulas.vocabulary.borrow_mut().lets = formulas.table.take().lets;
    }
    let start = file.start.and_then(|field| Some((scope.state(field)?, field.span())));
    let target = scope.goal(file.target, file.targets);
    let target_span = file.target.map(Field::span).or(file.targets.map(Field::span));
    if let Some(span) = target_span.as_ref().filter(|_| options.reshapes()) {
        reader.advise_within(span, "give a target that fits with --target");
    }
    let target = target.unwrap_or_else(|| Target::new(std::iter::repeat_n(0, clocks.count())));
    let cases = file.case.and_then(|list| case::cases(scope, list, &target));
    // The wiring comes after the states, so that the memory for reading those is free again.
    let wiring = wiring::read(scope, &file, grid.as_ref());
    if formulas.uses_cells.get() && clocks.board.is_none() && !clocks.is_one_row && has_positions {
        check_starts_in_one_row(scope, &file);
    }
    let order = wiring.as_ref().map_or(Order::Irrelevant, |(switches, _)| switches.order());
    let requirements = reader.optional(file.require).map(|table| case::requirements(reader, &table, order));
    // A drawn layout is for the board of the file's own size.
    let layout = file.layout.filter(|&field| options.size.is_none() || scope.is_centred(field));
    let captions = file.captions.filter(|_| options.size.is_none()).and_then(|table| scope.captions(table));
    clocks.layout = layout.and_then(|field| scope.layout(field));
    clocks.captions = captions.unwrap_or_default();
    clocks.is_one_row |= formulas.uses_cells.get() && clocks.board.is_none();
    let vocabulary = formulas.vocabulary.take();
    if options.faces.is_some() {
        // Formulas go by the file's own faces.
        vocabulary.setting(&clocks);
    }
    if has_positions {
        reader.keep(options.rename_faces(&mut clocks));
    }

    let (switches, switch_spans) = wiring?;
    let declaration =
        spot(file.clocks).or(spot(file.grid)).or(spot(file.matrix)).or(implied.map(|implied| implied.source))?;
    Some(PuzzleFile {
        name,
        stem: options.stem.clone(),
        description,
        puzzle: Puzzle::new(clocks, switches).with_vocabulary(vocabulary),
        target,
        target_span,
        avoid_span: file.avoid.map(Field::span),
        start,
        cases: cases.unwrap_or_default(),
        requirements: requirements.unwrap_or_default(),
        turn: reader.turn(file.turn).unwrap_or_default(),
        switch_spans,
        clocks_span: reader.document.key(declaration).span(),
        standard_board: grid.as_ref().and_then(Grid::standard_size),
        lines: Lines::new(reader.document.source),
    })
}

/// Only once the formulas have been read is it known that they take the puzzle for one row of cells.
fn check_starts_in_one_row(scope: Scope, file: &File) {
    let reader = scope.reader;
    let clocks = Clocks { is_one_row: true, ..scope.clocks.clone() };
    let scope = Scope { notation: Some(&Notation::new(&clocks)), ..scope };
    let cases = file.case.and_then(|list| reader.tables(list)).into_iter().flatten();
    for start in file.start.into_iter().chain(cases.filter_map(|case| reader.read(case)?.start)) {
        scope.state(start);
    }
}

/// A newer format may have any keys, so nothing else is looked at.
fn check_format(reader: &Reader) -> Option<()> {
    let document = reader.document;
    let is_table = document.kind(document.root()) == Kind::Table;
    let stated =
        document.values(document.root()).find(|&value| is_table && document.text(document.key(value)) == "format");
    match stated.map(|spot| (spot, reader.try_read(Field::<i64>::new(spot)))) {
        Some((spot, Ok(format))) if format > FORMAT => {
            let message =
                format!("this file is in format {format}, but this version of clocksolve reads only format {FORMAT}");
            reader.refuse(Diagnostic::error("newer-format", message).advise("upgrade clocksolve").at(spot.span()))
        }
        _ => Some(()),
    }
}

/// Without clocks little can be read, but a key that slipped into a table may be why there are none.
fn check_tables(reader: &Reader, file: &File) {
    reader.turn(file.turn);
    reader.optional(file.graph);
    reader.optional(file.require);
    for table in file.switch.and_then(|list| reader.tables(list)).into_iter().flatten() {
        reader.read(table);
    }
    for table in file.case.and_then(|list| reader.tables(list)).into_iter().flatten() {
        reader.read(table);
    }
    if let Some(Switches::Named(table)) = reader.optional(file.switches) {
        let entries = reader.entries(table, "a table").into_iter().flatten();
        for (name, list) in entries.filter(|(name, _)| !keys::ALSO_SWITCH_NAMES.contains(name)) {
            if let Some(fault) = reader.slipped_switch(name, list) {
                reader.report(fault);
            }
        }
    }
}
