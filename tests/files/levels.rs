//! Cases from level data.

use clocksolve::{Check, DataFormat, FieldNames, LevelData};
use clocksolve::{Error, Limits, PuzzleFile, Strategy};

use super::{parse, spots};

/// Faces that are other numbers than their positions.
const PUZZLE: &str = "clocks = 2\nfaces = [3, 2, 1, 0]\ntarget = 3\nswitches = [[0], [1]]";

/// An export with one level, which starts at positions 0 and 1.
fn export(goal: &str) -> String {
    let rules = r#""schema": 1, "name": "puzzle", "clocks": [], "options": ["start"]"#;
    format!(r#"{{{rules}, "levels": [{{"start": [0, 1], {goal}}}]}}"#)
}

/// The rules that such an export has.
fn no_rules(_: &PuzzleFile) -> Vec<u8> {
    b"{}".into()
}

fn least_cost(data: &str) -> Result<Option<u64>, Error> {
    let files = [parse(PUZZLE)];
    let mut fields = FieldNames::default();
    fields.expect = Some(String::new());
    let levels = LevelData::parse(&files, data, DataFormat::Json, fields, &no_rules)?;
    let report = Check::new(Strategy::Auto, &Limits::default()).levels(&levels)?;
    Ok(report.cases()[0].outcome().cost())
}

#[test]
fn an_exported_level_keeps_its_own_target() {
    for (goal, cost) in [
        (r#""target": [2, null]"#, 2),
        (r#""target": "same""#, 1),
        (r#""targets": [[{"clock": 0, "ranges": [[3, 3]]}], [{"clock": 1, "ranges": [[0, 1]]}]]"#, 0),
    ] {
        assert_eq!(least_cost(&export(goal)).unwrap(), Some(cost), "{goal}");
    }
}

#[test]
fn an_exported_target_of_another_puzzle_is_refused() {
    for goal in ["[0, 4]", "[0]", r#"[[{"clock": 2, "ranges": [[0, 0]]}]]"#] {
        let data = export(&format!(r#""target": {goal}"#));
        assert_eq!(spots(&data, least_cost(&data)), [format!("bad-state {goal}")]);
    }
}

#[test]
fn a_byte_order_mark_may_begin_any_line_of_a_table() {
    let files = [parse(PUZZLE)];
    for line_end in ["\n", "\r\n", "\r"] {
        let table = "expect,start\n1,0 3\n".replace('\n', &format!("{line_end}\u{feff}"));
        LevelData::parse(&files, &table, DataFormat::Csv, FieldNames::default(), &no_rules).unwrap();
    }
}
