//! `diff` for a pull request. All users' text stands in code spans: only there does a site leave `@name`, `#1`
//! and addresses alone.

use super::summary::{self, Level, REINTERPRETED, Section, Summary, UNPROVED, shortened};
use crate::{ChangeKind, Detail, Diff, Impact};

/// `names` are what to call the old file and the new one. Puzzles that are the same need no `impact`.
pub fn markdown(diff: &Diff, impact: Option<&Impact>, names: [&str; 2]) -> String {
    let mut blocks = vec![format!("### {}", summary::headline(diff, names.map(code)))];
    if let Some(impact) = impact.filter(|_| !diff.is_same()) {
        let summary = Summary::new(diff, impact);
        summary.sections.iter().for_each(|own| blocks.extend(section(own)));
        blocks.extend(table(["Rule", "Before", "After"], diff.rules().iter().map(detail)));

        let edits = summary.levels.iter().filter_map(|level| level.change);
        let edits = edits.filter(|change| !matches!(change.kind, ChangeKind::Added | ChangeKind::Removed));
        let edits = edits.flat_map(|change| rows(code(&change.name), &change.kind, &change.details));
        blocks.extend(table(["Case", "Change", "Before", "After"], edits));
        let heads = ["Level", "Cost before", "Cost after", "Old solution", "New solution"];
        blocks.extend(table(heads, summary.levels.iter().map(level)));
        blocks.extend(Some(summary.other_levels.join(" ")).filter(|sentences| !sentences.is_empty()));

        let figures = summary.figures.into_iter().map(|(name, [old, new])| [name.into(), old, new]);
        blocks.extend(table(["All starts", "Before", "After"], figures));
    }
    blocks.extend(summary::presentation(diff));
    blocks.join("\n\n") + "\n"
}

/// The fence is longer than any run of backticks in the text.
fn code(text: &str) -> String {
    let text = shortened(text);
    let fence = "`".repeat(1 + text.split(|character| character != '`').map(str::len).max().unwrap_or(0));
    let padding = if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ', '\\']) { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// `None` without a row. A bar ends a cell even within a code span, unless it is escaped.
fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Option<String> {
    let rows: String =
        rows.map(|row| format!("\n| {} |", row.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect();
    (!rows.is_empty()).then(|| format!("| {} |\n|{}{rows}", heads.join(" | "), "---|".repeat(N)))
}

fn section(section: &Section) -> Vec<String> {
    let swap =
        |[one, other]: [&str; 2]| format!("Switches {} and {} have swapped what they do.", code(one), code(other));
    let mut blocks = Vec::from_iter(section.swaps().into_iter().map(swap));
    let rows = section.groups.iter().flat_map(|group| rows(group.title(code), group.kind, group.details));
    blocks.extend(table([section.title, "Change", "Before", "After"], rows));
    blocks.extend(section.rest.clone());
    blocks
}

/// Only the first row has the `title`.
fn rows(mut title: String, kind: &ChangeKind, details: &[Detail]) -> Vec<[String; 4]> {
    let mut rows = Vec::from_iter(details.iter().map(detail));
    match kind {
        ChangeKind::Added | ChangeKind::Removed => {
            let word = if *kind == ChangeKind::Added { "**added**" } else { "**removed**" };
            match rows.first_mut() {
                Some([key, ..]) => *key = format!("{word}: {key}"),
                None => rows.push([word.into(), String::new(), String::new()]),
            }
        }
        ChangeKind::RenamedFrom(old) => rows.insert(0, ["name".into(), code(old), title.clone()]),
        ChangeKind::Changed | ChangeKind::SwappedWith(_) if rows.is_empty() => rows.push(Default::default()),
        ChangeKind::Changed | ChangeKind::SwappedWith(_) => {}
    }
    rows.into_iter().map(|[key, old, new]| [std::mem::take(&mut title), key, old, new]).collect()
}

fn detail(detail: &Detail) -> [String; 3] {
    let key = match &detail.example {
        _ if !detail.is_proved => format!("{} ({UNPROVED})", detail.key),
        Some(state) => format!("{} with {}", detail.key, code(state)),
        None if detail.old == detail.new => format!("{} ({REINTERPRETED})", detail.key),
        None => detail.key.into(),
    };
    let [old, new] = [&detail.old, &detail.new].map(|value| value.as_deref().map(code).unwrap_or_default());
    [key, old, new]
}

fn level(level: &Level) -> [String; 5] {
    let [before, after] = level.costs.clone();
    let after = match after {
        Some(cost) if before.as_ref().is_some_and(|before| *before != cost) => format!("**{cost}**"),
        cost => cost.unwrap_or("*removed*".into()),
    };
    let [old, new] = level.solutions.each_ref().map(|moves| moves.as_deref().map(code));
    let old = match (level.fate.clone(), old) {
        (Some(fate), Some(moves)) => format!("**{fate}**: {moves}"),
        (fate, _) => fate.unwrap_or_default(),
    };
    [code(level.name), before.unwrap_or("*added*".into()), after, old, new.unwrap_or_default()]
}
