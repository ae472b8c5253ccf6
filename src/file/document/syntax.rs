//! Errors of TOML syntax, with hints for the slips that puzzles invite.

use super::skim::Excerpt;
use crate::diagnostic::Diagnostic;
use crate::sort;

const TEXT_KEYS: &[&str] =
    &["start", "target", "name", "description", "turn", "overflow", "pattern", "expect", "if", "avoid", "layout"];

/// One error per line. An unclosed bracket or quote upsets all that follows, so only lines that
/// make sense alone are added to the first.
pub(super) fn faults(text: &str, excerpt: &Excerpt, errors: &[toml::de::Error]) -> Vec<Diagnostic> {
    let mut errors: Vec<_> = errors.iter().map(|error| (excerpt.origin(error.span().unwrap_or(0..0)), error)).collect();
    sort::by_key(&mut errors, |(span, _)| span.start);
    let mut faults = Vec::new();
    let mut reported_up_to = None;
    for (span, error) in errors {
        let at = text.floor_char_boundary(span.start);
        if reported_up_to.is_some_and(|end| at <= end) {
            continue;
        }
        let start = text[..at].rfind('\n').map_or(0, |before| before + 1);
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        reported_up_to = Some(end);
        let fault = Diagnostic::error("syntax", error.message()).at(span);
        match hint(&text[start..end]) {
            Some(hint) => faults.push(fault.advise(hint)),
            None if faults.is_empty() => faults.push(fault),
            None => break,
        }
    }
    faults
}

fn hint(line: &str) -> Option<String> {
    let is_odd_space = |character: char| character.is_whitespace() && !character.is_ascii();
    let slips = [
        (line.trim_end().contains('\r'), "lines end in a lone CR here; save the file with LF or CR LF line ends"),
        (line.trim_start().starts_with("```"), "this is a Markdown fence: remove the line"),
        (line.contains(['“', '”', '‘', '’']), "TOML needs straight quotes, \" or ', not curly ones"),
        (line.contains(is_odd_space), "this line holds a no-break or wide space; type a plain one"),
    ];
    if let Some((_, hint)) = slips.into_iter().find(|slip| slip.0) {
        return Some(hint.into());
    }
    let (key, value) = line.split_once('=')?;
    let (key, value) = (key.trim(), value.split(" #").next()?.trim());
    let is_bare = !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']) && !value.contains(char::is_control);
    if is_bare && TEXT_KEYS.contains(&key) {
        Some(if value.len() <= 60 {
            format!("put it in quotes: {key} = \"{value}\"")
        } else {
            "put it in quotes".into()
        })
    } else if ["true", "false"].iter().any(|word| value != *word && value.eq_ignore_ascii_case(word)) {
        Some(format!("write it in small letters: {}", value.to_lowercase()))
    } else {
        None
    }
}
