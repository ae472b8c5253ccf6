//! The binary among other programs: `-o`, signals, and the logs that it writes to.

use std::process::Command;

use crate::{BINARY, run, run_with};

/// What a script prints, run in an empty folder. It has `clocksolve`, and `model`, which exports one.
#[cfg(target_os = "linux")]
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

#[cfg(target_os = "linux")]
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

#[cfg(target_os = "linux")]
#[test]
fn links_and_permissions_outlast_a_write() {
    let model = shell("model");
    assert_eq!(shell("mkdir d; ln -s new d/link; model -o d/link; test -L d/link; cat d/new"), model);
    for old in ["echo short", "seq 9999"] {
        assert_eq!(shell(&format!("{old} > one; ln one two; model -o one; cat two")), model);
    }
    assert_eq!(shell("echo old > file; chmod 640 file; model -o file; stat -c %a file"), "640\n");
    assert_eq!(shell("echo old > file; chmod 444 file; model -o file || echo $?; cat file"), "2\nold\n");
    assert_eq!(shell("mkdir d; echo old > d/file; chmod 555 d; model -o d/file; chmod 755 d; cat d/*"), model);
    assert_eq!(shell("ln -s loop loop; model -o loop || echo $?"), "2\n");
}

/// Interrupts a command once it has begun to print, and then stops reading what it prints.
#[cfg(target_os = "linux")]
fn interrupt_with_a_stalled_reader(disposition: &str, line: &str) -> std::process::Child {
    use std::io::Read;
    use std::process::Stdio;

    let mut command = Command::new("env");
    let mut child = command.args([disposition, BINARY]).args(line.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    shell(&format!("kill -INT {}", child.id()));
    child
}

#[cfg(target_os = "linux")]
const LONG_OUTPUT: &str = "export lights-out --size 60x60 --start 1 --to lp";

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_a_run_whose_reader_has_stalled() {
    for line in [LONG_OUTPUT, "generate lights-out --count 50000"] {
        assert_eq!(interrupt_with_a_stalled_reader("--default-signal=INT", line).wait().unwrap().code(), Some(130));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_that_the_parent_ignores_stays_ignored() {
    let output = interrupt_with_a_stalled_reader("--ignore-signal=INT", LONG_OUTPUT).wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.ends_with(b"End\n"));
}

#[test]
fn the_choice_of_colour_reaches_help_and_usage_errors() {
    for line in ["--help", "solve --help", "solve --absent"] {
        let has_colour = |choice: &str| {
            let mut command = Command::new(BINARY);
            command.args(line.split(' ')).args(choice.split(' ')).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
            let output = command.output().unwrap();
            output.stdout.contains(&0x1b) || output.stderr.contains(&0x1b)
        };
        assert_eq!(["--color auto", "--color never", "--color=Never"].map(has_colour), [true, false, false], "{line}");
    }
    assert!(run("--color always --help").stdout.contains('\x1b'));
}

#[test]
fn a_capital_m_is_no_unit_of_time() {
    for time in ["1M", "1h_30M", "2_M"] {
        run(&format!("solve --time-limit {time}")).complains_of("minutes or months");
    }
    run("solve --time-limit 1m").exits(0);
}

#[test]
fn names_cannot_pose_as_commands_in_a_ci_log() {
    let file = "name = '::error::a'\nclocks = ['x', '##[error]b']\nmodulus = 2\nswitches = [[0]]\n\
                [[case]]\nname = '##[error]c'\nstart = '10'";
    for format in ["text", "json"] {
        let run = run_with(file, &format!("solve - --format {format}")).exits(0);
        let log = run.stdout + &run.stderr;
        assert!(log.contains("error]c") && log.contains("error]b"), "{log}");
        assert!(!log.contains("##[") && !log.lines().any(|line| line.trim_start().starts_with("::")), "{log}");
    }
    assert_eq!(run_with(file, "solve - --format json").object()["case"], "##[error]c");
}
