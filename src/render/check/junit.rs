//! Findings as a JUnit report: a suite for each file, with a test for the file and one per case.

use std::collections::HashSet;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Checked, Status};
use crate::render::diagnostic::{Finding, severity_name};
use crate::render::words;
use crate::{Error, Verdict};

pub fn report(all: &[Checked]) -> Result<String, Error> {
    let mut report = Report::new("clocksolve check");
    report.add_test_suites(all.iter().map(suite));
    Ok(words::fit_for_xml(&report.to_string().map_err(std::io::Error::other)?))
}

fn suite(checked: &Checked) -> TestSuite {
    let describe = |findings: &[&Finding]| {
        let placed = findings.iter().map(|finding| {
            let line = finding.line.map_or(String::new(), |line| format!(":{line}"));
            format!("{}{line}: {}: {}", checked.file, severity_name(finding.severity), finding.whole_text())
        });
        placed.collect::<Vec<_>>().join("\n")
    };
    let test = |name: &str, faults: &[&Finding], kind| {
        let mut status = TestCaseStatus::success();
        if let Some(first) = faults.first() {
            status = TestCaseStatus::non_success(kind);
            status.set_message(&first.message).set_type(&first.code).set_description(describe(faults));
        }
        let mut test = TestCase::new(name, status);
        test.set_classname(&checked.file);
        test
    };

    let of_cases: HashSet<&str> =
        checked.cases.iter().flat_map(|case| case.diagnostic()).map(|fault| fault.message()).collect();
    let of_file = checked.findings.iter().filter(|finding| !of_cases.contains(&*finding.message));
    let (passing, failing): (Vec<_>, Vec<_>) =
        of_file.partition(|finding| finding.is_warning() && !checked.denies_warnings);
    let is_refuted = checked.status == Status::Failed;
    let mut whole = test("(file)", &failing, if is_refuted { NonSuccessKind::Failure } else { NonSuccessKind::Error });
    if !passing.is_empty() {
        whole.set_system_out(describe(&passing));
    }
    let mut suite = TestSuite::new(&checked.file);
    suite.add_test_case(whole).add_test_cases(checked.cases.iter().map(|case| {
        let fault = case.diagnostic().map(Finding::from);
        let kind = if case.verdict() == Verdict::Failed { NonSuccessKind::Failure } else { NonSuccessKind::Error };
        test(case.name(), fault.as_ref().as_slice(), kind)
    }));
    suite
}
