//! All differences between two files as they are written.

use super::change::{Change, Detail};
use super::frame::Frame;
use super::judge::Judge;
use super::pairing::Pairing;
use super::{cases, rules, switches};
use crate::budget::{Budget, Limits};
use crate::file::PuzzleFile;

/// The differences between two puzzle files, whatever the order and the way in which they are written.
///
/// ```
/// use clocksolve::{Diff, Effort, Limits, PuzzleFile};
///
/// let lock = |wiring| PuzzleFile::parse(&format!("clocks = 2\nmodulus = 4\nstart = '3 2'\n{wiring}"));
/// let (old, limits) = (lock("switches = [[0, 1], [1]]")?, Limits::default());
/// assert!(Diff::new(&old, &lock("matrix = [[0, 5], [1, 1]]")?, &limits).is_same());
///
/// let new = lock("switches = [[0], [1]]")?;
/// let diff = Diff::new(&old, &new, &limits);
/// assert_eq!(diff.switches()[0].name, "0");
/// let start = &diff.impact(Effort::Quick, &limits)?.levels[0];
/// assert_eq!((start.old_cost(), start.new_cost(), start.old_solution_works), (Some(2), Some(3), Some(false)));
/// # Ok::<(), clocksolve::Error>(())
/// ```
#[derive(Debug)]
pub struct Diff<'a> {
    pub(super) files: [&'a PuzzleFile; 2],
    pub(super) clocks: Vec<Change>,
    pub(super) switches: Vec<Change>,
    pub(super) cases: Vec<Change>,
    pub(super) rules: Vec<Detail>,
    presentation: Vec<&'static str>,
    pub(super) switch_pairs: Pairing,
    pub(super) case_pairs: Pairing,
}

impl<'a> Diff<'a> {
    /// Compares the files as they stand, and solves nothing. Rules that can't be shown to be equal, within a fixed
    /// amount of work and `limits`, count as changed, with a [`Detail`] that is not proved.
    pub fn new(old: &'a PuzzleFile, new: &'a PuzzleFile, limits: &Limits) -> Self {
        let files = [old, new];
        let (frame, clocks) = Frame::new(files.map(PuzzleFile::puzzle));
        let mut judge = Judge::new(&frame, Budget::new(limits));
        let rules = rules::compare(files, &mut judge);
        let (switch_pairs, switches) = switches::compare(&mut judge);
        let (case_pairs, cases) = cases::compare(files, &switch_pairs, &mut judge);
        let presentation = rules::presentation(files, &frame, &switch_pairs, &case_pairs);
        Diff { files, clocks, switches, cases, rules, presentation, switch_pairs, case_pairs }
    }

    /// Whether they are the same puzzle, with the same targets, cases and requirements.
    pub fn is_same(&self) -> bool {
        self.clocks.is_empty() && self.switches.is_empty() && self.cases.is_empty() && self.rules.is_empty()
    }

    /// The old file and the new one.
    pub fn files(&self) -> [&'a PuzzleFile; 2] {
        self.files
    }

    /// The clocks that differ, in the order of the new file and then those that it lacks.
    pub fn clocks(&self) -> &[Change] {
        &self.clocks
    }

    /// The same for switches.
    pub fn switches(&self) -> &[Change] {
        &self.switches
    }

    /// The same for cases as they are written. [`Diff::impact`] has their costs.
    pub fn cases(&self) -> &[Change] {
        &self.cases
    }

    /// The other keys that differ: `start`, `target`, `avoid` and the requirements.
    pub fn rules(&self) -> &[Detail] {
        &self.rules
    }

    /// The keys that differ but have no effect on play, such as `description`.
    pub fn presentation(&self) -> &[&'static str] {
        &self.presentation
    }
}
