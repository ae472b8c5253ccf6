//! Runs the binary as a user would.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_clocksolve");

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().expect("no signal should end it"), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in {self:#?}");
        self
    }

    #[track_caller]
    pub fn complains_of(self, words: &str) {
        self.exits(2).says(words);
    }

    pub fn objects(&self) -> Vec<Value> {
        let objects: Vec<Value> = self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(objects.iter().all(|object| object["schema"] == 1));
        objects
    }

    #[track_caller]
    pub fn object(&self) -> Value {
        let [object] = self.objects().try_into().unwrap();
        object
    }
}

/// The words of `line` are separated by spaces; `_` stands for a space within one.
pub fn spawn_in(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(line.split(' ').map(|word| word.replace('_', " "))).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn spawn(line: &str) -> Child {
    spawn_in(Path::new(env!("CARGO_TARGET_TMPDIR")), line)
}

pub fn run_in(folder: &Path, line: &str) -> Run {
    Run::of(spawn_in(folder, line))
}

fn feed(mut child: Child, input: impl AsRef<[u8]> + Send) -> Run {
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command that refuses its input may not read it all.
        scope.spawn(move || stdin.write_all(input.as_ref()).ok());
        Run::of(child)
    })
}

pub fn run_with(input: impl AsRef<[u8]> + Send, line: &str) -> Run {
    feed(spawn(line), input)
}

pub fn run(line: &str) -> Run {
    run_with("", line)
}

/// A temporary folder to work in.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn run_with(&self, input: &str, line: &str) -> Run {
        feed(spawn_in(self.0.path(), line), input)
    }

    pub fn run(&self, line: &str) -> Run {
        run_in(self.0.path(), line)
    }
}
