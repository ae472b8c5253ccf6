//! Dead ends as text: from where they were sought, how many there are, and the nearest.

use std::io::{self, Write};

use super::Findings;
use super::screen::{Section, clipped};
use crate::analysis::{DeadEnd, DeadEnds, Effort, Reach};
use crate::budget::Stop;
use crate::model::{Puzzle, Target};
use crate::render::board::{self, Layer};
use crate::render::style::STRONG;
use crate::render::words::{self, counted};
use crate::sort;

/// How many starts get a line, in the fuller forms and in the briefest.
const MAX_LISTED: usize = 8;
const FEWEST_LISTED: usize = 1;

/// One search for dead ends.
struct Entry<'a> {
    /// Such as `case "hard"`.
    origin: String,
    reach: &'a Result<Reach, Stop>,
}

impl Entry<'_> {
    fn nearest(&self) -> Option<&DeadEnd> {
        self.reach.as_ref().ok()?.nearest.as_ref()
    }
}

fn entries<'a>(findings: &Findings<'a>) -> Vec<Entry<'a>> {
    match findings.dead_ends {
        DeadEnds::Reversible => Vec::new(),
        DeadEnds::FromAnySolvable(reach) => vec![Entry { origin: "the solvable starts".into(), reach }],
        DeadEnds::FromEach(reaches) => {
            let origins = findings.starts.iter().map(|start| match &start.name {
                Some(name) => format!("case \"{}\"", clipped(name)),
                None => "the start".into(),
            });
            origins.zip(reaches).map(|(origin, reach)| Entry { origin, reach }).collect()
        }
    }
}

/// The gist, for the table of facts. `None` if it is not determined.
pub(super) fn summary(findings: &Findings) -> Option<String> {
    let entries = entries(findings);
    let with_dead_ends = entries.iter().filter(|entry| entry.nearest().is_some()).count();
    let is_complete = entries.iter().all(|entry| entry.reach.is_ok());
    Some(match &entries[..] {
        [] => "none from a solvable start: every press can be undone".into(),
        _ if with_dead_ends == 0 && !is_complete => return None,
        [Entry { origin, reach: Ok(reach) }] if reach.dead_ends == 0 => format!("none from {origin}"),
        [Entry { origin, reach: Ok(reach) }] => format!("{} from {origin}", reach.dead_ends),
        _ if with_dead_ends == 0 => format!("none from any of the {} starts", entries.len()),
        _ if is_complete => format!("from {with_dead_ends} of the {} starts", entries.len()),
        _ => format!("from at least {with_dead_ends} of the {} starts", entries.len()),
    })
}

/// The details, for the starts that have dead ends or may have.
pub(super) fn section(findings: &Findings) -> io::Result<Section> {
    let mut entries = entries(findings);
    entries.retain(|entry| entry.nearest().is_some() || entry.reach.is_err());
    // A start that is unsolvable itself says less about the wiring than a trap does.
    sort::by_key(&mut entries, |entry| match entry.nearest() {
        Some(dead_end) if dead_end.way.moves().is_empty() => 1,
        Some(_) => 0,
        None => 2,
    });
    let mut section = Section::default();
    let Some(first) = entries.first() else { return Ok(section) };
    if let Some(dead_end) = first.nearest().filter(|dead_end| !dead_end.way.moves().is_empty()) {
        section.add(|out| {
            write_list(out, findings, &entries, MAX_LISTED)?;
            draw(out, findings.puzzle, dead_end)
        })?;
    }
    for most in [MAX_LISTED, FEWEST_LISTED] {
        section.add(|out| write_list(out, findings, &entries, most))?;
    }
    Ok(section)
}

fn write_list(out: &mut impl Write, findings: &Findings, entries: &[Entry], most: usize) -> io::Result<()> {
    writeln!(out, "{STRONG}Dead ends{STRONG:#}: states that can be reached, but from which the target can't.")?;
    for Entry { origin, reach } in entries.iter().take(most) {
        match reach {
            Ok(reach) => write_reach(out, findings.puzzle, origin, reach)?,
            Err(stop) => writeln!(out, "  From {origin}: {}", why_unknown(*stop, findings.effort))?,
        }
    }
    if entries.len() > most {
        writeln!(out, "  And {} more; --format json has all.", entries.len() - most)?;
    }
    writeln!(out)
}

fn why_unknown(stop: Stop, effort: Effort) -> String {
    match (stop, effort) {
        (Stop::Work, Effort::Quick) => "not determined within the default budget; --full insists.".into(),
        (Stop::Work, Effort::Full) => "not determined: too many states can be reached.".into(),
        (Stop::Time | Stop::Memory | Stop::Interrupted, _) => format!("not determined: {stop}."),
    }
}

fn write_reach(out: &mut impl Write, puzzle: &Puzzle, origin: &str, reach: &Reach) -> io::Result<()> {
    write!(out, "  From {origin}: {} of {}.", reach.dead_ends, counted(reach.states, "reachable state"))?;
    let Some(DeadEnd { way, .. }) = &reach.nearest else { return writeln!(out) };
    let moves: Vec<String> = way.moves().into_iter().map(|step| words::describe(puzzle, step)).collect();
    if moves.is_empty() {
        return writeln!(out, " It is unsolvable itself.");
    }
    writeln!(out, " The nearest takes {}:", words::total(puzzle, way))?;
    writeln!(out, "    {}", clipped(&moves.join(", ")))
}

fn draw(out: &mut impl Write, puzzle: &Puzzle, dead_end: &DeadEnd) -> io::Result<()> {
    // Marking the clocks that differ from the start shows what the presses did.
    let start = Target::new(dead_end.start.positions().iter().copied());
    let before = Layer::state("From", puzzle, &dead_end.start, &start);
    let after = Layer::state("Dead end", puzzle, &dead_end.state, &start);
    board::draw(out, puzzle, [before, after])
}
