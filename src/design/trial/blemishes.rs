//! What no brief forbids in a wiring, but nobody wants.

use rustc_hash::FxHashSet;

use super::Trial;
use crate::analysis::{Effort, Survey, product};
use crate::budget::Stop;
use crate::design::space::parts;
use crate::file::Case;
use crate::model::Puzzle;
use crate::tuning::DESIGN_SURVEY_WORK;

impl Trial<'_> {
    /// Counts parts that could have been connected, clocks that always turn with another, and a quiet pattern where
    /// a case asks for one solution: that would give it others, though longer ones.
    pub(super) fn blemishes_of_wiring(&mut self) -> Result<usize, Stop> {
        let is_ambiguous = self.brief.file.cases().iter().any(Case::is_unique) && self.has_quiet_pattern()?;
        let spare_parts = parts(self.puzzle) - self.brief.space.fewest_parts();
        Ok(spare_parts + twin_clocks(self.puzzle) + usize::from(is_ambiguous))
    }

    /// Only where algebra shows one.
    fn has_quiet_pattern(&mut self) -> Result<bool, Stop> {
        let (puzzle, target) = (self.puzzle, self.brief.file.target());
        self.charge_setup();
        let effects = |budget: &_| Survey::new(puzzle, target, Effort::Quick, budget).map(|survey| survey.effects());
        let effects = match self.within(DESIGN_SURVEY_WORK, effects) {
            Err(Stop::Work | Stop::Memory) => None,
            effects => effects?,
        };
        Ok(effects.is_some_and(|effects| effects != product(puzzle.rules().iter().map(|rule| rule.period))))
    }
}

/// The clocks that are wired just like an earlier one with the same modulus.
fn twin_clocks(puzzle: &Puzzle) -> usize {
    let mut columns = vec![Vec::new(); puzzle.clocks.count()];
    for switch in 0..puzzle.rules().len() {
        puzzle.wires(switch).iter().for_each(|wire| columns[wire.clock as usize].push((switch, wire.step)));
    }
    let mut seen = FxHashSet::default();
    columns.iter().zip(puzzle.moduli()).filter(|&clock| !clock.0.is_empty() && !seen.insert(clock)).count()
}
