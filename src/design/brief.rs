//! All that a design is to meet, and the words for its parts.

use std::ops::Range;

use super::DesignRequest;
use super::space::Space;
use super::write::Template;
use crate::analysis::check_states_quickly;
use crate::budget::{Budget, Limits};
use crate::check::check_requirements_apply;
use crate::diagnostic::{Error, quoted};
use crate::file::{Case, PuzzleFile, ReadOptions};

pub(super) struct Brief<'a> {
    pub request: &'a DesignRequest,
    pub file: &'a PuzzleFile,
    pub options: &'a ReadOptions,
    pub limits: &'a Limits,
    pub budget: Budget,
    pub template: Template<'a>,
    pub space: Space<'a>,
    /// The top-level `start`, as a case without a name.
    pub start: Option<Case>,
}

/// One thing that a brief asks for.
#[derive(Clone)]
pub(super) struct Demand {
    /// Such as "`unique` of case `finale`".
    pub title: String,
    pub span: Option<Range<usize>>,
}

impl<'a> Brief<'a> {
    pub fn new(
        request: &'a DesignRequest,
        file: &'a PuzzleFile,
        text: &'a str,
        options: &'a ReadOptions,
        limits: &'a Limits,
    ) -> Result<Self, Error> {
        check_requirements_apply(file)?;
        let template = Template::new(text)?;
        let space = Space::new(request, file, &template)?;
        let budget = Budget::new(limits);
        // The new switches may lead to any state.
        let own_targets = file.cases().iter().filter(|case| case.target_span.is_some()).map(Case::target);
        for target in own_targets.chain([file.target()]) {
            check_states_quickly(file.puzzle(), target, &budget)?;
        }
        let start =
            file.start.clone().map(|(start, span)| Case::new(String::new(), start, file.target().clone(), span));
        Ok(Brief { request, file, options, limits, budget, template, space, start })
    }

    /// The cases that have a start, and the top-level one.
    pub fn given(&self) -> impl Iterator<Item = &Case> + Clone {
        self.start.iter().chain(self.file.cases().iter().filter(|case| case.has_start))
    }
}

pub(super) fn subject(case: &Case) -> String {
    if case.name.is_empty() { "the start".into() } else { format!("case {}", quoted(&case.name)) }
}

impl Demand {
    pub fn new(title: impl Into<String>, span: impl Into<Option<Range<usize>>>) -> Self {
        Demand { title: title.into(), span: span.into() }
    }

    /// That a case is solvable at the cost that it expects, or unsolvable.
    pub fn expect(case: &Case) -> Self {
        match case.span == case.start_span {
            true => Demand::new(format!("the need for {} to be solvable", subject(case)), case.span.clone()),
            false => Demand::of_case("expect", case, case.span.clone()),
        }
    }

    pub fn of_case(key: &str, case: &Case, span: impl Into<Option<Range<usize>>>) -> Self {
        Demand::new(format!("`{key}` of {}", subject(case)), span)
    }

    /// A key of `[require]`, as it bears on one case.
    pub fn for_case(key: &str, case: &Case, span: impl Into<Option<Range<usize>>>) -> Self {
        Demand::new(format!("`{key}` for {}", subject(case)), span)
    }

    pub fn no_warnings(span: Option<Range<usize>>) -> Self {
        Demand::new("`check --deny-warnings`", span)
    }
}
