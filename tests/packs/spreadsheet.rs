//! `generate --format csv`, and the names of new levels.

use std::collections::BTreeSet;

use super::{BOARD, Folder, each};

fn rows(table: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// Whether a spreadsheet takes a cell for a formula, a number, a fraction or a date.
fn is_converted(cell: &str) -> bool {
    let parts = Vec::from_iter(cell.split([' ', '/', '-']).filter(|part| !part.is_empty()));
    cell.starts_with(['=', '+', '-', '@']) || (parts.len() < 4 && parts.iter().all(|part| part.parse::<f64>().is_ok()))
}

#[test]
fn a_spreadsheet_keeps_the_levels_and_check_reads_them_back() {
    let signed = "faces = [-1, 0, 1]\ntarget = 0\nmatrix = [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]";
    let awkward = "faces = ['=A1', '@열', 'a\"b']\ntarget = '@열'\nmatrix = [[1, 1], [0, 1]]";
    let packs = [
        ("lamps", BOARD, ""),
        ("=1+1", BOARD, " --target 1????????"),
        ("@a,b;c", BOARD, " --target =sum(x)==1"),
        ("007", "modulus = 10\nmatrix = [[1]]", " --target 0"),
        ("1-2", "modulus = 12\nmatrix = [[1, 1, 0], [0, 1, 1]]", " --unsolvable 2"),
        ("-signs", signed, " --target same"),
        ("faces", awkward, " --target ?_@열"),
    ];
    for (stem, puzzle, options) in packs {
        let folder = Folder::with(&[(&format!("pack/{stem}.toml"), puzzle), ("pack/other.toml", BOARD)]);
        let generate = |format| folder.run(&format!("generate pack/{stem}.toml --count 5{options} --format {format}"));
        let table = generate("csv").exits(0).stdout;
        let header =
            if options.contains("target") { "name,puzzle,start,expect,target" } else { "name,puzzle,start,expect" };
        assert_eq!(table.trim_start_matches('\u{feff}').lines().next(), Some(header));
        assert_eq!(table.starts_with('\u{feff}'), !table.is_ascii());
        for row in rows(&table) {
            assert!(row.iter().enumerate().all(|(column, cell)| column == 3 || !is_converted(cell)), "{row:?}");
        }
        let costs = each(&generate("json").objects().into(), "cost");
        // Some spreadsheets save the apostrophe that keeps a cell from being a formula, and others drop it.
        for saved in [table.clone(), table.replace('\'', "")] {
            folder.write("levels.csv", saved);
            let report = folder.run("check pack --levels levels.csv --format json").exits(0).objects().pop().unwrap();
            assert_eq!(report["cases"][4]["name"], format!("{stem} level 0-5"));
            assert_eq!(each(&report["cases"], "cost"), costs, "{table}");
        }
    }
}

#[test]
fn levels_for_a_puzzle_from_a_pipe_fit_its_file() {
    for puzzle in [BOARD.into(), format!("name = 'Nine lamps'\n{BOARD}")] {
        let folder = Folder::with(&[("lamps.toml", &puzzle)]);
        folder.write("levels.csv", folder.run_with(&puzzle, "generate - --count 3 --format csv").exits(0).stdout);
        assert!(folder.run("check lamps.toml --levels levels.csv").exits(0).stdout.contains("3 of 3"));
    }
}

#[test]
fn a_table_with_no_level_still_has_its_header() {
    let run = Folder::with(&[("lamps.toml", BOARD)]).run("generate lamps.toml --cost 10 --format csv");
    assert_eq!(run.exits(1).stdout, "name,puzzle,start,expect\n");
}

#[test]
fn the_levels_of_several_boards_have_different_names() {
    let folder = Folder::with(&[("pack/a.toml", BOARD), ("pack/b.toml", BOARD)]);
    let mut names = Vec::new();
    for board in ["a", "b", "a"] {
        folder.run(&format!("generate pack/{board}.toml --count 2 --append")).exits(0);
    }
    for report in folder.run("check pack --format json").exits(0).objects() {
        names.extend(
            each(&report["cases"], "name").as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned()),
        );
    }
    for board in ["pack/a.toml", "pack/b.toml", "pack/a.toml --size 4x4", "pack/a.toml --modulus 3"] {
        let table = folder.run(&format!("generate {board} --count 2 --format csv")).exits(0).stdout;
        names.extend(rows(&table).into_iter().map(|row| row[0].clone()));
    }
    assert_eq!(BTreeSet::from_iter(&names).len(), 14, "{names:?}");
}
