//! What group theory says of a start, before and beside the engines.

use super::findings::Question;
use super::terms::Terms;
use crate::diagnostic::Error;
use crate::group::{GROUP_THEORY, Group, Verdict};
use crate::model::{Outcome, PieceProof};
use crate::verify::Checker;

/// What the stabiliser chain has shown.
pub(super) enum Decision {
    Solvable,
    Refuted(Outcome),
    Open,
}

impl Terms<'_> {
    fn group(&self) -> Option<&Group> {
        self.budget.allows(GROUP_THEORY).then(|| self.engines.group()).flatten()
    }

    /// The outcome, if counting shows that there is no solution. That takes less than any search.
    pub fn refute_quickly(&self, checker: &mut Checker) -> Result<Option<Outcome>, Error> {
        let refute = |group: &Group| self.budget.measure(GROUP_THEORY, || group.refute_quickly(self.question.start));
        self.group().and_then(refute).map(|proof| self.question.refuted(Some(proof), checker)).transpose()
    }

    /// A limit leaves it open, and is for the race to notice.
    pub fn decide(&self, checker: &mut Checker) -> Result<Decision, Error> {
        let decide =
            |group: &Group| self.budget.measure(GROUP_THEORY, || group.decide(self.question.start, self.budget));
        Ok(match self.group().map(decide) {
            Some(Ok(Verdict::Solvable)) => Decision::Solvable,
            Some(Ok(Verdict::Unsolvable(proof))) => Decision::Refuted(self.question.refuted(proof, checker)?),
            Some(Ok(Verdict::Open) | Err(_)) | None => Decision::Open,
        })
    }
}

impl Question<'_> {
    fn refuted(&self, proof: Option<PieceProof>, checker: &mut Checker) -> Result<Outcome, Error> {
        let certificate = proof.map(|proof| checker.certify(self.start, proof)).transpose();
        let failed = |reason| self.bug(&format!("a proof by group theory failed its check: {reason}"), &[]);
        Ok(Outcome::Unsolvable(certificate.map_err(failed)?.flatten()))
    }
}
