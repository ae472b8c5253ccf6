//! The number of starts of each cost, as bars.

use std::io::{self, Write};

use num_traits::Zero;

use super::screen::{Section, number};
use crate::analysis::Count;
use crate::render::style::{FAINT, PRESSED, STRONG};

const BAR_WIDTH: usize = 40;
/// The most rows in each form.
const ROW_LIMITS: [usize; 4] = [40, 24, 16, 8];

struct Row {
    costs: String,
    starts: Count,
}

pub(super) fn section(histogram: &[Count]) -> io::Result<Section> {
    let mut section = Section::default();
    for max_rows in ROW_LIMITS {
        section.add(|out| write(out, &rows(histogram, max_rows)))?;
    }
    Ok(section)
}

/// A row for each cost that occurs, or for each range of costs if those are too many.
fn rows(histogram: &[Count], max_rows: usize) -> Vec<Row> {
    let occurring = histogram.iter().filter(|starts| !starts.0.is_zero()).count();
    let width = if occurring <= max_rows { 1 } else { round_up(histogram.len().div_ceil(max_rows)) };
    let mut rows = Vec::new();
    for (index, range) in histogram.chunks(width).enumerate() {
        let starts = Count(range.iter().map(|starts| &starts.0).sum());
        if !starts.0.is_zero() {
            let first = index * width;
            let last = first + range.len() - 1;
            let costs = if first == last { first.to_string() } else { format!("{first}..{last}") };
            rows.push(Row { costs, starts });
        }
    }
    rows
}

/// The next of 1, 2, 5, 10, 20, 50 and so on.
fn round_up(width: usize) -> usize {
    let power = 10_usize.pow(width.ilog10());
    [power, 2 * power, 5 * power].into_iter().find(|&round| round >= width).unwrap_or(10 * power)
}

fn write(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let Some(largest) = rows.iter().map(|row| &row.starts).max() else { return Ok(()) };
    let numbers: Vec<String> = rows.iter().map(|row| number(&row.starts)).collect();
    let cost_width = rows.iter().map(|row| row.costs.len()).fold("Cost".len(), usize::max);
    let count_width = numbers.iter().map(|number| number.chars().count()).fold("Starts".len(), usize::max);
    writeln!(out, "{STRONG}{:>cost_width$}  {:>count_width$}{STRONG:#}", "Cost", "Starts")?;
    for (Row { costs, starts }, number) in rows.iter().zip(numbers) {
        let length = (starts.share_of(largest) * BAR_WIDTH as f64).round() as usize;
        let (bar, style) = if length == 0 { ("▏".into(), FAINT) } else { ("█".repeat(length), PRESSED) };
        writeln!(out, "{costs:>cost_width$}  {number:>count_width$}  {style}{bar}{style:#}")?;
    }
    Ok(())
}
