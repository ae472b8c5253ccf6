//! Finds a thing by the name that somebody typed.

/// The indices of the names that are `typed`: exactly, or else in any letter case. None if it is empty.
pub(crate) fn matching<'n>(names: impl Iterator<Item = &'n str> + Clone, typed: &str) -> Vec<usize> {
    if typed.is_empty() {
        return Vec::new();
    }
    let indices = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        names.clone().enumerate().filter(|(_, name)| is_match(name)).map(|(index, _)| index).collect()
    };
    let exact = indices(&|name| name == typed);
    if !exact.is_empty() {
        return exact;
    }
    let folded = typed.to_lowercase();
    indices(&|name| name.to_lowercase() == folded)
}

/// The index of the name that is `typed`, if that is unambiguous.
pub(super) fn find<S: AsRef<str>>(typed: &str, names: &[S]) -> Option<usize> {
    match matching(names.iter().map(S::as_ref), typed)[..] {
        [index] => Some(index),
        _ => None,
    }
}
