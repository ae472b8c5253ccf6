//! Findings as a JUnit report: a suite for each file, with a test for the file and one per case.

use std::collections::{HashMap, HashSet};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Checked, Status};
use crate::render::words;
use crate::{Diagnostic, Error, Verdict};

/// The XML for a whole run.
pub fn report(all: &[Checked]) -> Result<String, Error> {
    let mut report = Report::new("clocksolve check");
    let mut names = TestNames::default();
    for checked in all {
        report.add_test_suite(suite(checked, &mut names));
    }
    let xml = report.to_string().map_err(std::io::Error::other)?;
    Ok(words::fit_for_xml(&xml).replace("##[", "##&#91;"))
}

/// GitLab keeps only the first test of each file and name, so a repeat gets a number.
#[derive(Default)]
struct TestNames<'a> {
    /// For each name that was given out, the last number tried after it.
    taken: HashMap<(&'a str, String), usize>,
}

impl<'a> TestNames<'a> {
    fn unique(&mut self, file: &'a str, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&(file, name.clone())) {
            let number = self.taken.entry((file, wanted.to_owned())).or_default();
            *number += 1;
            name = format!("{wanted} ({number})");
        }
        self.taken.insert((file, name.clone()), 1);
        name
    }
}

fn suite<'a>(checked: &'a Checked, names: &mut TestNames<'a>) -> TestSuite {
    let file = &words::escaped(&checked.file);
    let describe = |findings: &[&Diagnostic]| {
        findings.iter().map(|finding| super::describe(file, finding)).collect::<Vec<_>>().join("\n")
    };
    let mut test = |name: &str, faults: &[&Diagnostic], is_refuted: bool| {
        let mut status = TestCaseStatus::success();
        if let Some(first) = faults.first() {
            status =
                TestCaseStatus::non_success(if is_refuted { NonSuccessKind::Failure } else { NonSuccessKind::Error });
            status.set_message(first.message()).set_type(first.code()).set_description(describe(faults));
        }
        let mut test = TestCase::new(names.unique(&checked.file, name), status);
        test.set_classname(file);
        test.extra.insert("file".into(), file.strip_prefix("./").unwrap_or(file).into());
        test
    };

    let of_cases: HashSet<&str> =
        checked.cases().iter().flat_map(|case| case.faults()).map(|fault| fault.message()).collect();
    let of_file = checked.findings.iter().filter(|finding| !of_cases.contains(finding.message()));
    let (failing, passing): (Vec<_>, Vec<_>) = of_file.partition(|finding| checked.fails_on(finding));
    let mut whole = test("(file)", &failing, checked.status == Status::Failed);
    if !passing.is_empty() {
        whole.set_system_out(describe(&passing));
    }
    let mut suite = TestSuite::new(file);
    suite.add_test_case(whole);
    for case in checked.cases() {
        suite.add_test_case(test(case.name(), &Vec::from_iter(case.faults()), case.verdict() == Verdict::Failed));
    }
    suite
}
