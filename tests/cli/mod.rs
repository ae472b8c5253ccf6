//! Tests of the command line, run as a user would.

mod batch;
mod check;
#[cfg(unix)]
mod docs;
mod errors;
#[cfg(unix)]
mod escapes;
mod explain;
mod export;
mod helpers;
mod levels;
mod lints;
mod rules;
mod scripts;
mod solve;
#[cfg(target_os = "linux")]
mod streams;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_clocksolve");

/// Names that break out of any markup that doesn't escape them.
const AWKWARD_NAMES: &str = include_str!("awkward-names.toml");

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = in_project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// Lights Out with every lamp lit.
fn lit_board(side: usize) -> String {
    format!("modulus = 2\nstart = 1\n[grid]\nrows = {side}\ncolumns = {side}\n")
}

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().expect("no signal should end it"), stdout, stderr }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    fn complains_of(self, words: &str) {
        assert!(self.code == 2 && self.stderr.contains(words), "{self:#?}");
    }

    fn objects(&self) -> Vec<Value> {
        let objects: Vec<Value> = self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(objects.iter().all(|object| object["schema"] == 1));
        objects
    }

    #[track_caller]
    fn object(&self) -> Value {
        let [object] = self.objects().try_into().unwrap();
        object
    }
}

/// The words of `line` are parted by spaces; `_` stands for a space within one.
fn spawn_in(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(line.split(' ').map(|word| word.replace('_', " "))).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn spawn(line: &str) -> Child {
    spawn_in(Path::new(env!("CARGO_TARGET_TMPDIR")), line)
}

fn run_in(folder: &Path, line: &str) -> Run {
    Run::of(spawn_in(folder, line))
}

fn run_with(input: impl AsRef<[u8]> + Send, line: &str) -> Run {
    let mut child = spawn(line);
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command that refuses its input may not read it all.
        scope.spawn(move || stdin.write_all(input.as_ref()).ok());
        Run::of(child)
    })
}

fn run(line: &str) -> Run {
    run_with("", line)
}
