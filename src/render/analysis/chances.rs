//! The chances of random play as text.

use std::io::{self, Write};

use super::Findings;
use super::screen::{Section, clipped};
use crate::analysis::Chance;
use crate::render::style::STRONG;
use crate::render::words::counted;

/// How many starts get a line, in each form.
const LISTED: [usize; 4] = [40, 20, 8, 1];

pub(super) fn section(findings: &Findings) -> io::Result<Section> {
    let mut section = Section::default();
    let Some((presses, chances)) = findings.random_play else { return Ok(section) };
    for listed in LISTED {
        section.add(|out| {
            let presses = counted(presses, "random press");
            writeln!(out, "{STRONG}Random play{STRONG:#}: the chance of reaching the target within {presses}.")?;
            for (start, chance) in findings.starts.iter().zip(chances).take(listed) {
                let origin =
                    start.name.as_ref().map_or("the start".into(), |name| format!("case \"{}\"", clipped(name)));
                let figure = chance.map_or_else(|stop| format!("not determined: {stop}"), in_words);
                writeln!(out, "  From {origin}: {figure}")?;
            }
            if chances.len() > listed {
                writeln!(out, "  The first {listed} of {}; --format json has all.", chances.len())?;
            }
            writeln!(out)
        })?;
    }
    Ok(section)
}

fn in_words(Chance { chance, margin }: Chance) -> String {
    if margin > 0.0 && chance == 0.0 {
        format!("under {}, with 99% confidence: no game of a sample was won", percent(margin))
    } else if margin > 0.0 {
        format!("{} ± {}, with 99% confidence, from a sample", percent(chance), percent(margin))
    } else if chance > 1e-12 && chance < 0.1 {
        format!("{}, or about 1 in {:.0}", percent(chance), 1.0 / chance)
    } else {
        percent(chance)
    }
}

/// To three digits, but never rounded to a certainty.
fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    if share == 0.0 || share == 1.0 {
        format!("{percent}%")
    } else if percent >= 99.95 {
        "over 99.9%".into()
    } else if percent < 1e-4 {
        format!("{percent:.2e}%")
    } else {
        format!("{percent:.*}%", (2.0 - percent.log10().floor()) as usize)
    }
}
