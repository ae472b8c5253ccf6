//! `cargo bench`: times the library beside a peer in the same run, and prints a table.
//!
//! Each measurement is a process of its own. So it pays for its set-up and its page faults, and its
//! peak memory includes tables that bypass the allocator.

mod work;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: usize = 7;
const WORKER: &str = "--worker";

#[derive(Clone)]
struct Measured {
    seconds: f64,
    /// Only Linux tells.
    peak_kibibytes: Option<u64>,
    result: String,
}

fn median(mut once: impl FnMut() -> Measured) -> Measured {
    let mut runs: Vec<Measured> = (0..RUNS).map(|_| once()).collect();
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(RUNS / 2)
}

fn run_as_worker(name: &str) {
    let (seconds, result) = work::run(name);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    print!("{seconds}\n{}\n{result}", peak.unwrap_or_default());
}

fn measure(name: &str) -> Measured {
    median(|| {
        let output = Command::new(std::env::current_exe().unwrap()).args([WORKER, name]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let [seconds, peak, result] = text.splitn(3, '\n').collect::<Vec<_>>().try_into().unwrap();
        Measured { seconds: seconds.parse().unwrap(), peak_kibibytes: peak.parse().ok(), result: result.into() }
    })
}

fn measure_plain_search() -> Measured {
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/plain_search");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/plain_search.c");
    let compiled = Command::new("cc").args(["-O2", "-o", program, source]).status();
    assert!(compiled.expect("the plain search needs a C compiler, `cc`").success());
    let input = work::judge_input();
    median(|| {
        let began = Instant::now();
        let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let result = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        Measured { seconds: began.elapsed().as_secs_f64(), peak_kibibytes: None, result }
    })
}

fn print_row(work: &str, ours: &Measured, peer: &str, peer_seconds: f64) {
    let rounded = |number: f64| format!("{number:.*}", if number < 10.0 { 2 } else { 0 });
    let memory = ours.peak_kibibytes.map_or("?".into(), |peak| format!("{} MiB", peak.div_ceil(1024)));
    let [time, peer_time, ratio] = [1e3 * ours.seconds, 1e3 * peer_seconds, peer_seconds / ours.seconds].map(rounded);
    println!("| {work} | {time} ms | {memory} | {peer} | {peer_time} ms | {ratio}× |");
}

fn main() {
    if let [_, flag, name] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == WORKER
    {
        return run_as_worker(name);
    }
    println!("| Work | Time | Memory | Peer | Peer's time | Speed-up |\n|---|--:|--:|---|--:|--:|");
    let plain = measure_plain_search();
    for engine in ["exhaustive", "bfs", "auto"] {
        let ours = measure(&format!("judge {engine}"));
        assert_eq!(ours.result, plain.result);
        print_row(&format!("30 CLOCKSYNC states, `{engine}`"), &ours, "plain search", plain.seconds);
    }
    let (clocksync, lights_out) = (measure("sweep clocksync"), measure("sweep lights-out"));
    print_row("BFS over CLOCKSYNC's 4^10 states", &clocksync, "`HashMap` BFS", measure("hash-map-sweep").seconds);
    print_row("BFS over the 2^23 states of Lights Out", &lights_out, "plain search, for scale", plain.seconds);
    print_row("Histogram of Lights Out", &measure("histogram"), "that BFS", lights_out.seconds);

    // Work that grows linearly has a speed-up of about 1 here.
    print_row(
        "`check` of 10,000 cases",
        &measure("check 10000"),
        "10 × 1,000 cases",
        10.0 * measure("check 1000").seconds,
    );
    print_row("Loading a 1000×1000 board", &measure("load 1000"), "100 × 100×100", 100.0 * measure("load 100").seconds);
}
