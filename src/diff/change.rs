//! Differences, in the puzzle's own names and faces.

/// What became of a clock, a switch or a case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Its name in the new file or, if it was removed, in the old one.
    pub name: String,
    /// What happened to it.
    pub kind: ChangeKind,
    /// Each key that differs. Of very many changes, only the first few thousand have any.
    pub details: Vec<Detail>,
}

/// The ways in which a clock, a switch or a case can differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new file has it.
    Added,
    /// Only the old file has it.
    Removed,
    /// Both have it.
    Changed,
    /// The old file has it under this name.
    RenamedFrom(String),
    /// This switch and the one of that name each do what the other did.
    SwappedWith(String),
}

/// One key before and after, in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Detail {
    /// As a file writes it, but `turns` for `clocks` and `step` together, and `press` for all that a press does.
    pub key: &'static str,
    /// Its old value. `None` for something that was added.
    pub old: Option<String>,
    /// Its new value. `None` for something that was removed.
    pub new: Option<String>,
    /// Where the two values are what happens in one state that tells the files apart: that state.
    pub example: Option<String>,
    /// False if it is written differently, but the two may yet mean the same.
    pub is_proved: bool,
}

impl Change {
    pub(super) fn new(name: impl Into<String>, kind: ChangeKind, details: Vec<Detail>) -> Self {
        Change { name: name.into(), kind, details }
    }
}

impl Detail {
    pub(super) fn new(key: &'static str, [old, new]: [String; 2]) -> Self {
        Detail { key, old: Some(old), new: Some(new), example: None, is_proved: true }
    }

    /// `None` if the two values are equal.
    pub(super) fn of<T: PartialEq>(key: &'static str, values: [T; 2], words: impl Fn(T) -> String) -> Option<Self> {
        (values[0] != values[1]).then(|| Detail::new(key, values.map(words)))
    }

    /// A key of something that only one file has.
    pub(super) fn lone(key: &'static str, value: String, kind: &ChangeKind) -> Self {
        let (old, new) = if *kind == ChangeKind::Removed { (Some(value), None) } else { (None, Some(value)) };
        Detail { key, old, new, example: None, is_proved: true }
    }
}
