//! Its bundled puzzles, and a file for each form of its format, keep their meaning.

use std::fmt::Write;

use clocksolve::{Limits, PuzzleFile, Strategy, Verdict};

use super::{here, text_of};

fn all_files() -> Vec<(String, PuzzleFile)> {
    let mut names = Vec::new();
    for folder in ["bundled", "forms"] {
        for entry in here().join(folder).read_dir().unwrap() {
            names.push(format!("{folder}/{}", entry.unwrap().file_name().display()));
        }
    }
    names.sort();
    assert_eq!(names.len(), 13 + 15);
    let parse = |name: &str| PuzzleFile::parse(&text_of(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    names.into_iter().map(|name| (name.clone(), parse(&name))).collect()
}

/// All that the API tells of a file.
fn meaning(file: &PuzzleFile) -> Result<String, std::fmt::Error> {
    let puzzle = file.puzzle();
    let mut text = format!("{:?}, {:?}, {:?}\n", file.name(), file.description(), puzzle.overflow());
    for clock in puzzle.clocks() {
        let faces: Vec<_> = (0..clock.modulus()).map(|position| clock.face(position)).collect();
        write!(text, "{} at {:?} shows {}; ", clock.name(), clock.place(), faces.join(" "))?;
    }
    for switch in puzzle.switches() {
        let mut wires: Vec<_> = switch.wires().collect();
        wires.sort_unstable();
        let rules = (switch.turn(), switch.cost(), switch.max_presses(), switch.period(), switch.home());
        write!(text, "\n{} {rules:?} {wires:?}", switch.name())?;
    }
    writeln!(text, "\n{:?} to {:?}", file.start().map(|start| start.positions()), file.target().positions())?;
    for case in file.cases() {
        writeln!(text, "{}: {:?} to {:?}", case.name(), case.start().positions(), case.target().positions())?;
    }
    Ok(text)
}

/// The snapshot was recorded by release 1. Never renew it.
#[test]
fn every_file_is_read_as_release_1_read_it() {
    let meanings: String =
        all_files().iter().map(|(name, file)| format!("# {name}\n{}\n", meaning(file).unwrap())).collect();
    let recorded = text_of("meanings.txt");
    for (ours, theirs) in meanings.lines().zip(recorded.lines()) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(meanings.lines().count(), recorded.lines().count());
}

#[test]
fn every_file_has_its_answers() {
    for (name, file) in all_files() {
        let report = file.check(Strategy::Auto, &Limits::default()).unwrap();
        assert_eq!(report.verdict(), Verdict::Passed, "{name}: {:?}", report.diagnostics());
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = text_of("forms/grid-shape.toml");
    let from_windows = format!("\u{feff}{}", text.lines().collect::<Vec<_>>().join("\r\n"));
    assert_eq!(meaning(&PuzzleFile::parse(&from_windows).unwrap()), meaning(&PuzzleFile::parse(&text).unwrap()));
}
