//! Finds a thing by the name that somebody typed.

/// Looking for a near miss among more names than this takes too long.
pub(super) const MOST_SUGGESTED: usize = 10_000;

/// The index of the name that is exactly `typed`, or else of the only one that is in some letter case.
pub(super) fn find<S: AsRef<str>>(typed: &str, names: &[S]) -> Option<usize> {
    names.iter().position(|name| name.as_ref() == typed).or_else(|| {
        let folded = typed.to_lowercase();
        let mut alike = (0..names.len()).filter(|&index| names[index].as_ref().to_lowercase() == folded);
        alike.next().filter(|_| alike.next().is_none())
    })
}
