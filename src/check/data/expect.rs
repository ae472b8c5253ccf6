//! What a level expects, as a cell writes it.

use std::ops::RangeInclusive;

use crate::diagnostic::{Diagnostic, quoted};
use crate::file::whole_number;

/// One whole number.
pub(super) fn cost(text: &str) -> Option<u64> {
    // Where cells are separated by semicolons, a decimal has a comma.
    let whole = text.strip_suffix(",0").or(text.strip_suffix(",00")).unwrap_or(text);
    // `1.000` is a thousand in some places.
    if whole.ends_with(".000") { None } else { u64::try_from(whole_number(whole)?).ok() }
}

/// The least costs that pass; `None` if the level should be unsolvable.
pub(super) fn expectation(text: &str) -> Result<Option<RangeInclusive<u64>>, Diagnostic> {
    let bound = |text: &str, open: u64| if text.trim().is_empty() { Some(open) } else { cost(text.trim()) };
    let is_minus_one = text.strip_prefix(['-', '−']).and_then(cost) == Some(1);
    let bounds = match text.split_once("..") {
        Some((least, most)) => bound(least, 0).zip(bound(most, u64::MAX)),
        None if is_minus_one || text.eq_ignore_ascii_case("unsolvable") => return Ok(None),
        None if text.eq_ignore_ascii_case("solvable") => Some((0, u64::MAX)),
        None => cost(text).map(|cost| (cost, cost)),
    };
    match bounds {
        Some((least, most)) if least <= most => Ok(Some(least..=most)),
        _ => Err(Diagnostic::error("bad-value", format!("{} is no cost", quoted(text)))
            .advise("expected a whole number, a range such as 4..9, `solvable`, or `unsolvable` or -1")),
    }
}

/// `option` is the one that names the field.
pub(super) fn is_yes(text: &str, option: &str) -> Result<bool, Diagnostic> {
    match (&*text.to_lowercase(), cost(text)) {
        ("true" | "yes", _) | (_, Some(1)) => Ok(true),
        ("false" | "no", _) | (_, Some(0)) => Ok(false),
        _ => Err(Diagnostic::error("bad-value", format!("{} is neither true nor false", quoted(text)))
            .advise(format!("if this field means something else, give {option} ''"))),
    }
}
