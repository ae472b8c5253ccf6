//! What the engines and their methods did for one start, as a table or as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::style::STRONG;
use crate::model::{Order, Puzzle};
use crate::stats::Stats;

/// A product of more distinct powers than this is not written out.
const MAX_POWERS: usize = 4;

#[derive(Serialize)]
pub struct Json {
    name: &'static str,
    work: u64,
    states: u64,
    seconds: f64,
    memory: u64,
    methods: Vec<Json>,
}

impl Json {
    pub fn list(all: &[Stats]) -> Vec<Json> {
        let json = |stats: &Stats| Json {
            name: stats.name(),
            work: stats.work(),
            states: stats.states(),
            seconds: stats.time().as_secs_f64(),
            memory: stats.memory(),
            methods: Json::list(stats.methods()),
        };
        all.iter().map(json).collect()
    }
}

/// A row for each engine and its methods, and the size of the puzzle for scale.
pub fn write(out: &mut impl Write, puzzle: &Puzzle, engines: &[Stats]) -> io::Result<()> {
    let (name, states, work, time, memory) = ("Engine and method", "States", "Work", "Time", "Memory");
    writeln!(out, "\n{STRONG}{name:<22} {states:>15} {work:>15} {time:>12} {memory:>13}{STRONG:#}")?;
    write_rows(out, engines, "")?;
    write!(out, "For scale: {} states", product(puzzle.moduli().iter().map(|&modulus| modulus.into())))?;
    if puzzle.order() == Order::Irrelevant {
        let counts = puzzle.rules().iter().map(|rule| rule.choice_count());
        write!(out, ", and {} combinations of presses", product(counts))?;
    }
    writeln!(out, ".")
}

fn write_rows(out: &mut impl Write, all: &[Stats], indent: &str) -> io::Result<()> {
    for stats in all {
        let name = format!("{indent}{}", stats.name());
        let (states, work) = (with_commas(stats.states()), with_commas(stats.work()));
        let milliseconds = 1000.0 * stats.time().as_secs_f64();
        let kibibytes = with_commas(stats.memory().div_ceil(1024));
        writeln!(out, "{name:<22} {states:>15} {work:>15} {milliseconds:>9.2} ms {kibibytes:>9} KiB")?;
        write_rows(out, stats.methods(), &format!("{indent}  "))?;
    }
    Ok(())
}

/// As powers if they are few, and as one number.
fn product(factors: impl Iterator<Item = u64> + Clone) -> String {
    let value = match factors.clone().try_fold(1, u64::checked_mul) {
        Some(value) => with_commas(value),
        None => format!("about 10^{:.0}", factors.clone().map(|factor| (factor as f64).log10()).sum::<f64>()),
    };
    let mut exponents = BTreeMap::new();
    for factor in factors.filter(|&factor| factor > 1) {
        *exponents.entry(factor).or_insert(0) += 1;
    }
    if exponents.len() > MAX_POWERS || exponents.values().all(|&exponent| exponent == 1) {
        return value;
    }
    let powers: Vec<String> = exponents.iter().map(|(factor, exponent)| format!("{factor}^{exponent}")).collect();
    format!("{} = {value}", powers.join(" × "))
}

fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
