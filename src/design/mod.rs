//! Invents switches to order. The brief is a puzzle file, whose cases and requirements the result must pass.
//!
//! `refute` first looks for a reason why nothing in the `space` of wirings can do. Then `search` goes from wiring to
//! wiring, helped by `plant`, which fits wires to given starts. A `trial` tells how far one gets, and finds `starts`
//! for the cases that have none. What passes is put into the user's text by `write`, and has to pass `check`.
//!
//! A seed gives the same design on every platform and on any number of threads, unless a time limit cuts in.

mod brief;
mod plant;
mod refute;
mod search;
mod space;
mod starts;
mod trial;
mod write;

use std::ops::RangeInclusive;

use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Error};
use crate::file::{PuzzleFile, ReadOptions};
use brief::Brief;

/// What switches to add to a brief.
///
/// ```
/// use clocksolve::{DesignOutcome, DesignRequest, Limits, PuzzleFile, ReadOptions};
///
/// let brief = "clocks = 4\nmodulus = 6\n\n[[case]]\nexpect = 7\nunique = true\n";
/// let outcome = DesignRequest::new(3, 2..=3).design(brief, &ReadOptions::default(), &Limits::default())?;
/// let DesignOutcome::Found(design) = outcome else { panic!("there are many") };
/// assert_eq!(PuzzleFile::parse(&design.text)?.puzzle().switches().len(), 3);
/// # Ok::<(), clocksolve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DesignRequest {
    switches: usize,
    wires: RangeInclusive<usize>,
    steps: Vec<i32>,
    seed: u64,
    maximises_worst_case: bool,
}

/// How the search for a design ended.
#[derive(Clone, Debug)]
pub enum DesignOutcome {
    /// It has passed `check`, with no warning.
    Found(Design),
    /// No wiring meets the brief. The diagnostic is at the requirement that stands in the way.
    Impossible(Diagnostic),
    /// None was found. The diagnostic is at the requirement that the closest wiring failed.
    GaveUp(Diagnostic),
}

/// A brief with its switches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Design {
    /// The brief's text, from which nothing is removed. It has gained the switches, and each case the `start` and the
    /// `solution` that it lacked.
    pub text: String,
    /// The worst case, if that was to be maximised.
    pub worst_case: Option<u64>,
    /// Whether it was shown that no design has a higher one.
    pub is_maximal: bool,
    /// The pairs of new switches, by name, whose wires could be swapped with every case's `solution` still right.
    /// The search prefers few. They are sought only where a case has a solution, and among at most 16 new switches.
    pub unnoticed_swaps: Vec<[String; 2]>,
}

impl DesignRequest {
    /// So many `switches`, each of which turns a number of clocks within `wires`. The seed is 0.
    pub fn new(switches: usize, wires: RangeInclusive<usize>) -> Self {
        DesignRequest { switches, wires, steps: Vec::new(), seed: 0, maximises_worst_case: false }
    }

    /// The steps that a wire may have. With none, it is 1, or on a clock that doesn't wrap 1 or −1.
    pub fn steps(mut self, steps: impl IntoIterator<Item = i32>) -> Self {
        self.steps = steps.into_iter().collect();
        self
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Goes on past the first design, for one with a higher worst case.
    pub fn maximise_worst_case(mut self, maximises: bool) -> Self {
        self.maximises_worst_case = maximises;
        self
    }

    /// Works from the text of a puzzle file, which may lack switches, and whose cases may lack their starts.
    ///
    /// It gives up after a fixed amount of work or, if `limits` have a deadline, only then.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the brief or the request is, with places in `text`. [`Error::Stopped`] if a limit is
    /// reached before any wiring has been tried. [`Error::Bug`] if `check` refutes a design.
    pub fn design(&self, text: &str, options: &ReadOptions, limits: &Limits) -> Result<DesignOutcome, Error> {
        if options.size.is_some() || options.modulus.is_some() || options.faces.is_some() {
            return Err(Diagnostic::error("usage", "a brief is read as it is written: change its file instead").into());
        }
        let file = PuzzleFile::parse_brief(text, options)?;
        let brief = Brief::new(self, &file, text, options, limits)?;
        Ok(match refute::reason(&brief)? {
            Some(reason) => DesignOutcome::Impossible(file.lines.locate(reason)),
            None => search::run(&brief)?,
        })
    }
}
