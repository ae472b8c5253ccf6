//! The binary among other programs: `-o` and signals.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use super::{BINARY, lit_board};

/// What a script prints, run in an empty folder. It has `clocksolve`, and `model`, which exports one.
#[track_caller]
fn shell(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let functions = r#"clocksolve() { "$0" "$@"; }; model() { clocksolve export merlin --to lp "$@"; }"#;
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{functions}\n{script}"), BINARY]).current_dir(folder.path());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{script}\n{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_stream_is_written_to_and_not_replaced() {
    let model = shell("model");
    for output in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "link >> log"] {
        let script = format!("ln -s /dev/stdout link; echo earlier > log; model -o {output}; cat log");
        assert_eq!(shell(&script), format!("earlier\n{model}"), "{output}");
    }
    assert_eq!(shell("{ echo a; model -o /dev/stdout; echo b; } > log; cat log"), format!("a\n{model}b\n"));
    assert_eq!(shell("mkfifo pipe; cat pipe & model -o pipe; wait; test -p pipe"), model);
}

#[test]
fn links_and_permissions_outlast_a_write() {
    let model = shell("model");
    assert_eq!(shell("mkdir d; ln -s new d/link; model -o d/link; test -L d/link; cat d/new"), model);
    let linked = shell("echo old > one; ln one two; model -o one 2> log; grep -c 'hard links' log; cat two one");
    assert_eq!(linked, format!("1\nold\n{model}"));
    assert_eq!(shell("echo old > file; chmod 640 file; model -o file; stat -c %a file"), "640\n");
    assert_eq!(shell("echo old > file; chmod 444 file; model -o file || echo $?; cat file"), "2\nold\n");
    // Root may write to any folder.
    let closed = shell("mkdir d; echo old > d/f; chmod 555 d; test -w d || model -o d/f || :; chmod 755 d; cat d/f");
    assert_eq!(closed, "old\n");
    assert_eq!(shell("ln -s loop loop; model -o loop || echo $?"), "2\n");
}

#[test]
fn a_write_that_fails_halfway_changes_nothing_and_leaves_nothing() {
    let file = "{ seq 3000 | sed 's/^/# /'; clocksolve new merlin; printf '[[case]]\\nstart = 0\\nexpect = 99'; }";
    let commands =
        ["export --to html -o page", "export --to html -o new", "check a.toml --update", "generate a.toml --append"];
    for command in commands {
        for link in [":", "ln a.toml b; ln page c"] {
            let script = format!(
                "{file} > a.toml; cp a.toml page; {link}; before=$(ls -A; cksum *)
                (ulimit -f 8; clocksolve {command} 2>&1 || echo exit $?) | grep -o 'too large\\|exit .*'
                test \"$before\" = \"$(ls -A; cksum *)\""
            );
            assert_eq!(shell(&script), "too large\nexit 2\n", "{command}");
        }
    }
}

#[test]
fn no_export_takes_the_place_of_its_input_under_any_name() {
    for slip in [
        "ln in link; clocksolve export in --to svg -o link",
        "ln -s in link; clocksolve export link --to svg -o in",
        "ln in lock.toml; ln -s lock.toml link; clocksolve export --to svg -o link",
        "mkdir d; ln in d/a.toml; clocksolve export d --to json -o in",
        "clocksolve export - --to svg -o in < in",
        "clocksolve export in --to svg >> in",
    ] {
        let script = format!("clocksolve new merlin > in; {slip} || echo $?; clocksolve new merlin | cmp - in");
        assert_eq!(shell(&script), "2\n", "{slip}");
    }
}

#[test]
fn hidden_files_and_folders_are_passed_over() {
    let script = "mkdir -p .pack/.cache; cd .pack; clocksolve new merlin > a.toml
        echo junk | tee ._a.toml > .cache/b.toml; ln -s absent .#a.toml
        clocksolve check . ../.pack > ../log; clocksolve export . --to json | wc -l
        clocksolve check ._a.toml > ../log || echo $?";
    assert_eq!(shell(script), "1\n2\n");
}

/// `disposition` tells `env` what to do about SIGINT, which the tests' own parent may ignore.
fn spawn_with(disposition: &str, line: &str) -> Child {
    let mut command = Command::new("env");
    command.args([disposition, BINARY]).args(line.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// Interrupts a command once it has begun to print, and then stops reading what it prints.
fn interrupt_with_a_stalled_reader(disposition: &str, line: &str) -> Child {
    let mut child = spawn_with(disposition, line);
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    shell(&format!("kill -INT {}", child.id()));
    child
}

#[test]
fn ctrl_c_prints_the_answer_as_stopped() {
    // The first case's answer shows that the second, with its 2^80 solutions, is under way.
    let cases = "[[case]]\nstart = 0\n[[case]]\nstart = 1";
    let mut child = spawn_with("--default-signal=INT", "solve - --format json");
    child.stdin.take().unwrap().write_all((lit_board(123).replace("start = 1", "") + cases).as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("\"solved\""));
    std::thread::sleep(std::time::Duration::from_millis(200));
    shell(&format!("kill -INT {}", child.id()));
    assert!(lines.next().unwrap().contains("\"status\":\"stopped\""));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

const LONG_OUTPUT: &str = "export lights-out --size 60x60 --start 1 --to lp";

#[test]
fn ctrl_c_ends_a_run_whose_reader_has_stalled() {
    for line in [LONG_OUTPUT, "generate lights-out --count 50000"] {
        assert_eq!(interrupt_with_a_stalled_reader("--default-signal=INT", line).wait().unwrap().code(), Some(130));
    }
}

#[test]
fn an_interrupt_that_the_parent_ignores_stays_ignored() {
    let output = interrupt_with_a_stalled_reader("--ignore-signal=INT", LONG_OUTPUT).wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.ends_with(b"End\n"));
}
