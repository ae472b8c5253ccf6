//! An analysis as text for people. It fits one screen, and leaves the rest to the JSON.

use std::io::{self, Write};

use super::screen::{self, Section, clipped, number};
use super::{Findings, chances, dead_ends, histogram};
use crate::analysis::{Analysis, Count, Effort};
use crate::model::{Certificate, Move, Order, Puzzle, Target};
use crate::render::board::{self, Layer};
use crate::render::style::STRONG;
use crate::render::words;

/// With the heading and the table of facts, that makes 60 lines.
const LINES_FOR_SECTIONS: usize = 48;
/// The most quiet patterns or invariants that are shown, and the most lines that either may take.
const MAX_SHOWN: usize = 8;
const MAX_LINES_FOR_BASIS: usize = 20;
/// More than a line has room for.
const MAX_MOVES_SHOWN: usize = 40;

/// Writes all but the heading.
pub fn write(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    write_facts(out, findings)?;
    let Findings { puzzle, analysis, .. } = findings;
    let by_importance = [
        chances::section(findings)?,
        dead_ends::section(findings)?,
        hardest_start(puzzle, analysis)?,
        costs(findings)?,
        quiet_basis(puzzle, analysis.quiet_basis().unwrap_or_default())?,
        invariants(puzzle, analysis.invariants().unwrap_or_default())?,
    ];
    let [chances, dead_ends, hardest_start, costs, quiet_basis, invariants] =
        screen::fit(by_importance, LINES_FOR_SECTIONS);
    let text = [chances, hardest_start, dead_ends, quiet_basis, invariants, costs].concat();
    out.write_all(text.trim_ascii_end())?;
    writeln!(out)
}

fn write_facts(out: &mut impl Write, findings: &Findings) -> io::Result<()> {
    let Findings { puzzle, analysis, .. } = findings;
    let states = analysis.states();
    let solvable = analysis.solvable_states().map(|count| format!("{} ({})", number(count), share(count, states)));
    let always_solvable = analysis.always_solvable().map(|always| if always { "yes" } else { "no" }.into());
    let quiet_patterns = match puzzle.order() {
        Order::Irrelevant => {
            analysis.quiet_patterns().map(|count| format!("{}, counting the empty one", number(count)))
        }
        Order::Unreduced => Some("don't apply: `uses` counts every press".into()),
        Order::Matters => words::why_order_matters(puzzle).map(|reason| format!("don't apply: {reason}")),
    };
    let worst_case = match analysis.solvable_states().and_then(Count::to_u64) {
        Some(0) => Some("none: no start is solvable".into()),
        Some(_) | None => analysis.worst_case().map(|cost| cost.to_string()),
    };
    let mut facts = vec![
        ("States", Some(number(states))),
        ("Solvable states", solvable),
        ("Always solvable", always_solvable),
        ("Quiet patterns", quiet_patterns),
    ];
    if let Some((rank, nullity)) = analysis.rank().zip(analysis.nullity()) {
        facts.extend([("Rank", Some(rank.to_string())), ("Nullity", Some(nullity.to_string()))]);
    }
    facts.extend([
        ("Independent parts", Some(analysis.parts().to_string())),
        ("Worst case", worst_case),
        ("Dead ends", dead_ends::summary(findings)),
    ]);
    for (name, fact) in facts {
        writeln!(out, "{name:18} {STRONG}{}{STRONG:#}", fact.as_deref().unwrap_or("not determined"))?;
    }
    writeln!(out)
}

pub(in crate::render) fn share(solvable: &Count, states: &Count) -> String {
    let share = solvable.share_of(states);
    let one_in = states.share_of(solvable);
    if solvable == states {
        "all".into()
    } else if solvable.to_u64() == Some(0) {
        "none".into()
    } else if (1.5..1e15).contains(&one_in) && one_in.fract() < 1e-9 {
        format!("1 in {one_in:.0}")
    } else if share > 0.999 {
        "over 99.9%".into()
    } else if share >= 0.001 {
        format!("about {:.1}%", 100.0 * share)
    } else {
        "under 0.1%".into()
    }
}

fn hardest_start(puzzle: &Puzzle, analysis: &Analysis) -> io::Result<Section> {
    let mut section = Section::default();
    let Some(start) = analysis.hardest_start() else { return Ok(section) };
    if board::is_drawable(puzzle) {
        section
            .add(|out| board::draw(out, puzzle, [Layer::state("A hardest start", puzzle, start, &Target::same())]))?;
    }
    section.add_remark("A hardest start is too large to draw here; --format json has it.");
    Ok(section)
}

/// The histogram, or why there is none.
fn costs(Findings { analysis, effort, .. }: &Findings) -> io::Result<Section> {
    let excuse = match (analysis.histogram(), effort, analysis.stopped(), analysis.worst_case()) {
        (Some(counts), ..) => return histogram::section(counts),
        (None, Effort::Quick, None, Some(_)) => "The histogram is beyond the default budget; --full insists.",
        (None, Effort::Quick, None, None) => "Worst case and histogram are beyond the default budget; --full insists.",
        (None, Effort::Full, ..) | (None, _, Some(_), _) => "The histogram was not determined.",
    };
    let mut section = Section::default();
    section.add_remark(excuse);
    Ok(section)
}

/// A section on `count` things that generate others, whose forms show fewer and fewer of them.
fn basis(
    (title, explanation): (&str, &str),
    count: usize,
    write_first: impl Fn(&mut Vec<u8>, usize) -> io::Result<()>,
) -> io::Result<Section> {
    let mut section = Section::default();
    if count == 0 {
        return Ok(section);
    }
    let heading = format!("{STRONG}{title}{STRONG:#}: {explanation}");
    for shown in (1..=count.min(MAX_SHOWN)).rev() {
        section.add(|out| {
            writeln!(out, "{heading}")?;
            if shown < count {
                writeln!(out, "The first {shown} of {count}; --format json has all.")?;
            }
            write_first(out, shown)
        })?;
    }
    section.drop_forms_over(MAX_LINES_FOR_BASIS);
    section.add_remark(&format!("{STRONG}{title}{STRONG:#}: --format json has a basis of {count}."));
    Ok(section)
}

fn quiet_basis(puzzle: &Puzzle, patterns: &[Vec<i64>]) -> io::Result<Section> {
    let heading = ("Quiet patterns", "presses that make no difference. All are sums of these.");
    let is_drawn = board::shows_all_presses(puzzle);
    basis(heading, patterns.len(), |out, shown| {
        let numbered = (1..).zip(&patterns[..shown]);
        if is_drawn {
            let layers = numbered.map(|(number, counts)| Layer::presses(&format!("{number}."), puzzle, counts));
            return board::draw(out, puzzle, layers);
        }
        for (number, counts) in numbered {
            let pressed = counts.iter().enumerate().filter(|(_, count)| **count != 0).take(MAX_MOVES_SHOWN);
            let moves: Vec<String> =
                pressed.map(|(switch, &count)| words::describe(puzzle, Move::new(switch, count))).collect();
            writeln!(out, "  {number}. {}", clipped(&moves.join(", ")))?;
        }
        writeln!(out)
    })
}

fn invariants(puzzle: &Puzzle, invariants: &[Certificate]) -> io::Result<Section> {
    let heading = ("Invariants", "weighted sums of positions that no press changes.");
    let (rows, _) = board::size(puzzle);
    let is_drawn = rows > 1 && board::is_drawable(puzzle);
    basis(heading, invariants.len(), |out, shown| {
        let numbered = (1..).zip(&invariants[..shown]);
        if is_drawn {
            let layers = numbered.map(|(number, invariant)| {
                let title = format!("{number}. modulo {}", invariant.modulus());
                Layer::numbers(&title, puzzle, |clock| invariant.weights()[clock].into())
            });
            return board::draw(out, puzzle, layers);
        }
        for (number, invariant) in numbered {
            writeln!(out, "  {number}. {}, modulo {}", clipped(&invariant.formula(puzzle)), invariant.modulus())?;
        }
        writeln!(out)
    })
}
