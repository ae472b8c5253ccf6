//! The wording of every error, hint and lint. Each fixture in `errors/` has a snapshot beside it.
//!
//! After a deliberate change, run with `SNAPSHOTS=overwrite` and read the difference.

use snapbox::Data;

use super::{files_in, run_in};

#[test]
fn each_fixture_gives_its_snapshot() {
    let mut count = 0;
    for path in files_in("tests/cli/errors") {
        let command = match path.extension().unwrap().to_str() {
            Some("toml") => "check",
            Some("txt") => "batch --input",
            _ => continue,
        };
        let run = run_in(path.parent().unwrap(), &format!("{command} {}", path.file_name().unwrap().display()));
        let printed = format!("{}{}exit {}\n", run.stderr, run.stdout, run.code);
        snapbox::assert_data_eq!(printed, Data::read_from(&path.with_extension("snap"), None).raw());
        count += 1;
    }
    assert!(count > 50);
}
