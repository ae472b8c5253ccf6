//! `diff` for a terminal.

use unicode_width::UnicodeWidthStr;

use super::summary::{self, Level, REINTERPRETED, Summary, UNDETERMINED, UNPROVED, shortened};
use crate::render::style::STRONG;
use crate::{ChangeKind, Detail, Diff, Impact};

/// A longer name gets a line of its own.
const WIDEST_NAME: usize = 32;
/// Old and new values that are longer together stand one below the other.
const WIDEST_VALUES: usize = 72;

/// `names` are what to call the old file and the new one. Puzzles that are the same need no `impact`.
pub fn text(diff: &Diff, impact: Option<&Impact>, names: [&str; 2]) -> String {
    let mut paragraphs = vec![format!("{STRONG}{}{STRONG:#}\n", summary::headline(diff, names.map(shortened)))];
    if let Some(impact) = impact.filter(|_| !diff.is_same()) {
        let summary = Summary::new(diff, impact);
        for section in &summary.sections {
            let name = |name: &str| label(section.noun, name);
            let swap =
                |[one, other]: [&str; 2]| format!("{} and {} have swapped what they do.", name(one), name(other));
            let rows = section.groups.iter().map(|group| {
                (group.title(name), kind(group.kind).into_iter().chain(group.details.iter().flat_map(detail)).collect())
            });
            let swaps = Vec::from_iter(section.swaps().into_iter().map(swap));
            paragraphs.push(paragraph(section.title, &swaps, rows.collect(), section.rest.as_slice()));
        }
        if !diff.rules().is_empty() {
            let lines = Vec::from_iter(diff.rules().iter().flat_map(detail));
            paragraphs.push(paragraph("Rules", &lines, Vec::new(), &[]));
        }
        if !impact.levels.is_empty() {
            let rows = summary.levels.iter().map(|own| (shortened(own.name), level(own))).collect();
            paragraphs.push(paragraph("Levels", &[], rows, &summary.other_levels));
        }
        let figure =
            |(name, [old, new]): &(&str, [String; 2])| format!("{STRONG}{name:15}{STRONG:#}  {}\n", now(old, new));
        paragraphs.push(summary.figures.iter().map(figure).collect());
    }
    paragraphs.extend(summary::presentation(diff).map(|sentence| sentence + "\n"));
    paragraphs.join(if diff.is_same() { "" } else { "\n" })
}

/// A name that is only a number needs saying what it numbers.
fn label(noun: &str, name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_digit()) { format!("{noun} {name}") } else { shortened(name) }
}

/// Each row is a name and its lines.
fn paragraph(title: &str, before: &[String], rows: Vec<(String, Vec<String>)>, after: &[String]) -> String {
    let width = rows.iter().map(|(name, _)| name.width()).filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0);
    let mut lines = before.to_vec();
    for (mut name, own) in rows {
        if name.width() > width || own.is_empty() {
            lines.push(std::mem::take(&mut name));
        }
        for line in own {
            let padding = " ".repeat(width - name.width());
            lines.push(format!("{}{padding}  {line}", std::mem::take(&mut name)));
        }
    }
    let lines: String = lines.iter().chain(after).map(|line| format!("  {line}\n")).collect();
    format!("{STRONG}{title}{STRONG:#}\n{lines}")
}

fn kind(kind: &ChangeKind) -> Option<String> {
    match kind {
        ChangeKind::Added => Some("added".into()),
        ChangeKind::Removed => Some("removed".into()),
        ChangeKind::RenamedFrom(old) => Some(format!("was called {}", shortened(old))),
        ChangeKind::Changed | ChangeKind::SwappedWith(_) => None,
    }
}

fn detail(detail: &Detail) -> Vec<String> {
    let key = match &detail.example {
        Some(state) => format!("{} with {}:", detail.key, shortened(state)),
        None if ["turns", "if"].contains(&detail.key) => detail.key.into(),
        None => format!("{}:", detail.key),
    };
    let mut lines = match [&detail.old, &detail.new].map(|value| value.as_deref().map(shortened)) {
        [Some(_), Some(new)] if detail.old == detail.new && detail.is_proved => {
            vec![format!("{key} {new} ({REINTERPRETED})")]
        }
        [Some(old), Some(new)] if old.width() + new.width() > WIDEST_VALUES => {
            vec![format!("{key} {new}"), format!("{:>width$} {old}", "was", width = key.width().min(WIDEST_NAME))]
        }
        [Some(old), Some(new)] => vec![format!("{key} {new} (was {old})")],
        [old, new] => vec![format!("{key} {}", new.or(old).unwrap_or_default())],
    };
    lines.extend((!detail.is_proved).then(|| format!("{UNDETERMINED}: {UNPROVED}")));
    lines
}

fn now(old: &str, new: &str) -> String {
    match new {
        UNDETERMINED if old == new => new.into(),
        // Equal bounds or rounded counts don't show that the values are equal.
        _ if old == new && !new.starts_with("at most") && !new.contains('…') => format!("{new}, as before"),
        _ => format!("{new}, was {old}"),
    }
}

fn level(level: &Level) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(change) = level.change {
        lines.extend(kind(&change.kind).into_iter().chain(change.details.iter().flat_map(detail)));
    }
    let cost = match &level.costs {
        [Some(old), Some(new)] => now(old, new),
        [old, new] => new.clone().or(old.clone()).unwrap_or_default(),
    };
    let word = if cost.starts_with("unsolvable") { "" } else { "cost " };
    let fate = level.fate.as_ref().map_or(String::new(), |fate| format!("; the old solution {fate}"));
    lines.push(format!("{word}{cost}{fate}"));
    for (age, moves) in ["old", "new"].into_iter().zip(&level.solutions) {
        lines.extend(moves.as_ref().map(|moves| format!("{age}: {}", shortened(moves))));
    }
    lines
}
