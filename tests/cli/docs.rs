//! Runs the examples of the manual, each page in an empty folder.
//!
//! A `toml` block whose first line is `# NAME.toml` becomes that file, and so does a block that is
//! opened with a language and a name, such as `csv levels.csv`. A `console` block is a shell
//! transcript: what follows each `$` line must be what it prints, with `...` for omitted lines.

use std::path::Path;
use std::process::Command;

use super::{BINARY, files_in, in_project};

fn transcript(example: &str, folder: &Path) -> String {
    let echo_and_run = |command: &str| {
        let shown = format!("$ {command}").replace('\'', r"'\''");
        // The echo must not change the exit code that the next command sees.
        format!("status=$?; printf '%s\\n' '{shown}'; (exit $status)\n{command}\n")
    };
    let script: String = example.lines().filter_map(|line| line.strip_prefix("$ ")).map(echo_and_run).collect();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{script}")]).env("PATH", path).env_remove("CLICOLOR_FORCE");
    String::from_utf8(shell.current_dir(folder).output().unwrap().stdout).unwrap()
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let mut examples = 0;
    let mut mismatches = Vec::new();
    let pages = files_in("docs").into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    for page in pages.chain([in_project("README.md")]) {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        for block in text.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("toml", file) => {
                    let name = file.lines().next().and_then(|line| line.strip_prefix("# ")).expect("a file name");
                    let path = folder.path().join(name);
                    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                    std::fs::write(path, file).unwrap();
                    clocksolve::PuzzleFile::parse(file).unwrap();
                }
                ("console", example) => {
                    let compare =
                        snapbox::Assert::new().palette(snapbox::report::Palette::plain()).normalize_paths(false);
                    let compared = compare.try_eq(
                        Some(&page.display()),
                        transcript(example, folder.path()).into(),
                        example.into(),
                    );
                    mismatches.extend(compared.err().map(|mismatch| mismatch.to_string()));
                    examples += 1;
                }
                (kind, file) => {
                    if let Some((_, name)) = kind.split_once(' ') {
                        std::fs::write(folder.path().join(name), file).unwrap();
                    }
                }
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.concat());
    assert!(examples >= 10);
}
