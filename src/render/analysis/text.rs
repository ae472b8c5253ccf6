//! An analysis as text for people.

use std::io::{self, Write};

use crate::render::board::{self, Layer};
use crate::render::style::{FAINT, PRESSED, STRONG};
use crate::render::words;
use crate::{Analysis, Count, Effort, Move, Overflow, Puzzle, Target};

const MOST_SHOWN: usize = 8;
const MOST_MOVES_SHOWN: usize = 40;
const BAR_WIDTH: usize = 40;
const UNKNOWN: &str = "not determined";

/// Exact, or in scientific form if it is too long to take in.
fn number(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() <= 24 { digits } else { format!("{}.{}…e{}", &digits[..1], &digits[1..6], digits.len() - 1) }
}

pub fn write(out: &mut impl Write, puzzle: &Puzzle, analysis: &Analysis, effort: Effort) -> io::Result<()> {
    let share = |solvable: &Count| match (solvable.share_of(analysis.states()), analysis.states().share_of(solvable)) {
        _ if solvable == analysis.states() => "all".into(),
        (_, one_in) if one_in < 1e15 && one_in > 1.5 && one_in.fract() < 1e-9 => format!("1 in {one_in:.0}"),
        (share, _) if share >= 0.001 => format!("about {:.1}%", 100.0 * share),
        _ => "under 0.1%".into(),
    };
    let wraps = puzzle.overflow() == Overflow::Wrap;
    let quiet = analysis.quiet_patterns().map(|count| format!("{}, counting the empty one", number(count)));
    let facts = [
        ("States", Some(number(analysis.states()))),
        (
            "Solvable states",
            analysis.solvable_states().map(|solvable| format!("{} ({})", number(solvable), share(solvable))),
        ),
        ("Always solvable", analysis.always_solvable().map(|always| if always { "yes" } else { "no" }.into())),
        ("Quiet patterns", if wraps { quiet } else { Some("don't apply to clocks that block".into()) }),
        ("Independent parts", Some(analysis.parts().to_string())),
        ("Worst case", analysis.worst_case().map(|cost| cost.to_string())),
    ];
    for (name, fact) in facts {
        writeln!(out, "{name:18} {STRONG}{}{STRONG:#}", fact.as_deref().unwrap_or(UNKNOWN))?;
    }
    writeln!(out)?;
    if let Some(start) = analysis.hardest_start() {
        board::draw(out, puzzle, [Layer::state("A hardest start", puzzle, start, &Target::same())])?;
    }
    write_quiet_basis(out, puzzle, analysis.quiet_basis().unwrap_or_default())?;
    write_invariants(out, puzzle, analysis.invariants().unwrap_or_default())?;
    match analysis.histogram() {
        Some(histogram) => write_histogram(out, histogram),
        None if effort == Effort::Quick && analysis.stopped().is_none() => match analysis.worst_case() {
            Some(worst) => writeln!(out, "The histogram is left out, since it runs up to {worst}; --full insists."),
            None => writeln!(out, "The histogram was {UNKNOWN} within the default budget; --full insists."),
        },
        None => writeln!(out, "The histogram was {UNKNOWN}."),
    }
}

fn write_title(out: &mut impl Write, title: &str, explanation: &str, count: usize) -> io::Result<()> {
    let part = if count > MOST_SHOWN {
        format!(" The first {MOST_SHOWN} of {count}; --format json has all.")
    } else {
        String::new()
    };
    writeln!(out, "{STRONG}{title}{STRONG:#}: {explanation}{part}")
}

fn write_quiet_basis(out: &mut impl Write, puzzle: &Puzzle, basis: &[Vec<i64>]) -> io::Result<()> {
    if basis.is_empty() {
        return Ok(());
    }
    write_title(out, "Quiet patterns", "presses that make no difference. All are sums of these.", basis.len())?;
    let shown = (1..).zip(basis).take(MOST_SHOWN);
    if board::shows_all_presses(puzzle) {
        return board::draw(
            out,
            puzzle,
            shown.map(|(number, counts)| Layer::presses(&format!("{number}."), puzzle, counts)),
        );
    }
    for (number, counts) in shown {
        let mut moves = counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count != 0)
            .map(|(switch, &count)| words::describe(puzzle, Move::new(switch, count)));
        let listed: Vec<String> = moves.by_ref().take(MOST_MOVES_SHOWN).collect();
        writeln!(out, "  {number}. {}{}", listed.join(", "), if moves.next().is_some() { ", …" } else { "" })?;
    }
    writeln!(out)
}

fn write_invariants(out: &mut impl Write, puzzle: &Puzzle, invariants: &[crate::Certificate]) -> io::Result<()> {
    if invariants.is_empty() {
        return Ok(());
    }
    write_title(out, "Invariants", "weighted sums of positions that no press changes.", invariants.len())?;
    let shown = (1..).zip(invariants).take(MOST_SHOWN);
    if board::size(puzzle).0 > 1 && board::is_drawable(puzzle) {
        let layers = shown.map(|(number, invariant)| {
            Layer::numbers(&format!("{number}. modulo {}", invariant.modulus()), puzzle, |clock| {
                invariant.weights()[clock].into()
            })
        });
        return board::draw(out, puzzle, layers);
    }
    for (number, invariant) in shown {
        writeln!(out, "  {number}. {}, modulo {}", invariant.formula(puzzle), invariant.modulus())?;
    }
    writeln!(out)
}

fn write_histogram(out: &mut impl Write, histogram: &[Count]) -> io::Result<()> {
    let Some(largest) = histogram.iter().max() else { return Ok(()) };
    let (cost_width, count_width) = (
        (histogram.len() - 1).to_string().len().max(4),
        histogram.iter().map(|count| number(count).chars().count()).fold(6, usize::max),
    );
    writeln!(out, "{STRONG}{:>cost_width$}  {:>count_width$}{STRONG:#}", "Cost", "Starts")?;
    for (cost, count) in histogram.iter().enumerate().filter(|(_, count)| count.to_u64() != Some(0)) {
        let length = (count.share_of(largest) * BAR_WIDTH as f64).round() as usize;
        let (bar, style) = if length == 0 { ("▏".into(), FAINT) } else { ("█".repeat(length), PRESSED) };
        writeln!(out, "{cost:>cost_width$}  {:>count_width$}  {style}{bar}{style:#}", number(count))?;
    }
    Ok(())
}
