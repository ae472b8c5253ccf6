//! Reads the clocks: how many, their names, moduli and faces, and their board.

use super::faults::Faults;
use super::grid::Grid;
use super::node::{Node, Table};
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{Board, ClockFault, Clocks, FaceList, MAX_COUNT, too_many};

/// The clocks, if their number is known, and whether states can be read against them.
pub(super) fn read(top: &Table, grid: Option<&Grid>, faults: &mut Faults) -> Option<(Clocks, bool)> {
    let first_id = faults.read(top, "first_id", |node| match node.integer()? {
        id @ 0..=1 => Ok(id as usize),
        _ => Err(node.expected("0 or 1")),
    });
    let count = count(top, grid, faults);
    if top.get("modulus").is_none() && top.get("faces").is_none() {
        let help = "add `modulus = 4`, or name them: `faces = [12, 3, 6, 9]`";
        faults.missing(&["modulus", "faces"], "the file doesn't say how many positions a clock has", help, 0..0);
    }
    let count = count?;
    let names = faults.read(top, "clocks", |node| node.as_list().into_iter().flatten().map(name).collect());
    let columns = faults.read(top, "columns", |node| match (node.at_least(1)? as usize, grid) {
        (columns, Some(grid)) if columns != grid.columns => {
            Err(conflict(node, &format!("[grid] has {}", counted(grid.columns, "column"))))
        }
        (columns, _) => Ok(columns),
    });
    let board = grid.map(Grid::board).or(columns.map(|columns| Board::in_rows(count, columns)));

    let faults_before = faults.found.len();
    let faces: Vec<FaceList> = faults.read(top, "faces", |node| faces(node, count)).unwrap_or_default();
    let implied =
        (!faces.is_empty()).then(|| faces.iter().map(|list| list.names.len() as u32).cycle().take(count).collect());
    let moduli = faults.read(top, "modulus", |node| moduli(node, count, implied.as_ref())).or(implied);
    let has_moduli = moduli.is_some() && faults.found.len() == faults_before && !faults.has_strayed("faces");
    let moduli = moduli.unwrap_or_else(|| vec![2; count]);
    let clocks = Clocks {
        layout: None,
        moduli,
        names: names.unwrap_or_default(),
        faces,
        board,
        first_id: first_id.unwrap_or(0),
    };

    let mut has_faces = true;
    for (place, fault) in clocks.faults() {
        if faults.is_full() {
            return None;
        }
        let nth = |node: Node<'_>, index| node.as_list()?.nth(index).map(|item| item.span());
        let span = match place {
            ClockFault::Name(clock) => nth(top.get("clocks")?, clock),
            ClockFault::Face { list, position } => {
                has_faces = false;
                let all = top.get("faces")?;
                nth(all.as_list()?.nth(list).filter(|item| item.as_list().is_some()).unwrap_or(all), position)
            }
        };
        faults.add(fault.at(span.unwrap_or_default()));
    }
    Some((clocks, has_moduli && has_faces))
}

fn conflict(node: Node, other: &str) -> Diagnostic {
    Diagnostic::error("conflict", format!("this doesn't agree with the rest of the file: {other}"))
        .advise("correct it, or leave it out")
        .at(node.span())
}

fn name(node: Node) -> Result<String, Diagnostic> {
    let help = "`clocks` is a count, or a list of names; where clocks stand goes in `start`";
    node.as_text().map(String::from).ok_or_else(|| node.expected("a clock's name in quotes").advise(help))
}

fn count(top: &Table, grid: Option<&Grid>, faults: &mut Faults) -> Option<usize> {
    let first_row = top.get("matrix").and_then(|matrix| matrix.as_list()?.next());
    let implied = match (grid, first_row.and_then(|row| row.as_list())) {
        (Some(grid), _) => Some((grid.cell_count(), "[grid] has")),
        (None, Some(row)) => Some((row.count(), "the matrix has one row per switch, and its first row has steps for")),
        (None, None) => None,
    };
    let (count, node) = match (top.get("clocks"), implied) {
        (Some(node), _) => {
            let stated = node.as_list().map_or_else(|| node.at_least(1), |names| Ok(names.count() as u64));
            (usize::try_from(faults.keep(stated)?).unwrap_or(usize::MAX), node)
        }
        (None, Some((count, _))) => (count, top.get("grid").or(first_row)?),
        (None, None) => {
            if top.get("grid").is_none() {
                let help = "add `clocks = 4`, or name them: `clocks = [\"left\", \"right\"]`";
                faults.missing(
                    &["clocks", "matrix", "grid"],
                    "the file doesn't say how many clocks there are",
                    help,
                    0..0,
                );
            }
            return None;
        }
    };
    faults.keep(match implied {
        _ if count > MAX_COUNT => Err(too_many("clocks", MAX_COUNT).at(node.span())),
        _ if count == 0 => Err(Diagnostic::error("bad-value", "a puzzle needs a clock").at(node.span())),
        Some((implied, source)) if implied != count => {
            Err(conflict(node, &format!("{source} {}", counted(implied, "clock"))))
        }
        _ => Ok(count),
    })
}

fn one_per_clock(node: Node, found: usize, count: usize, thing: &str) -> Result<(), Diagnostic> {
    let message = format!("expected {thing} for each of {}, found {found}", counted(count, "clock"));
    if found == count { Ok(()) } else { Err(Diagnostic::error("conflict", message).at(node.span())) }
}

fn faces(node: Node, count: usize) -> Result<Vec<FaceList>, Diagnostic> {
    let one_list = |node: Node| {
        let face = |item: Node| {
            let name = item.as_text().map(String::from).or(item.as_integer().map(|number| number.to_string()));
            name.ok_or_else(|| item.expected("a face: an integer or text"))
        };
        let names: Vec<String> =
            node.list("a list of faces, such as [12, 3, 6, 9]")?.map(face).collect::<Result<_, _>>()?;
        Clocks::check_modulus(names.len() as i64).map_err(|fault| fault.at(node.span()))?;
        Ok(FaceList::new(names))
    };
    match node.as_list().filter(|items| items.clone().next().is_some_and(|first| first.as_list().is_some())) {
        Some(lists) => one_per_clock(node, lists.clone().count(), count, "a list of faces")
            .and_then(|()| lists.map(one_list).collect()),
        None => Ok(vec![one_list(node)?]),
    }
}

fn moduli(node: Node, count: usize, implied: Option<&Vec<u32>>) -> Result<Vec<u32>, Diagnostic> {
    let modulus = |node: Node| Clocks::check_modulus(node.integer()?).map_err(|fault| fault.at(node.span()));
    let moduli = match node.as_list() {
        Some(items) => one_per_clock(node, items.clone().count(), count, "a modulus")
            .and_then(|()| items.map(modulus).collect())?,
        None => vec![modulus(node)?; count],
    };
    match implied.into_iter().flatten().zip(&moduli).find(|(implied, stated)| implied != stated) {
        Some((&implied, _)) => Err(conflict(node, &format!("`faces` names {}", counted(implied as usize, "position")))),
        None => Ok(moduli),
    }
}
