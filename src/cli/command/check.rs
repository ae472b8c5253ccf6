//! `check`: holds files to their assertions.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::ValueEnum;
use clocksolve::unstable::render::check::{self as report, Checked, Status, github, junit};
use clocksolve::unstable::render::diagnostic::Finding;
use clocksolve::unstable::render::json;
use clocksolve::{Error, PuzzleFile, Severity, Verdict};

use crate::cli::args::EngineArg;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::{Source, origin_of};
use crate::cli::messages;
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;

/// Validate puzzle files: lints, cases and requirements
#[derive(clap::Args)]
#[command(after_help = "Example:
  clocksolve check levels/ --deny-warnings --format github")]
pub struct Args {
    /// Files, folders of .toml files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    engine: EngineArg,
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A JUnit XML report
    Junit,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let mut all = Vec::new();
    for (path, trouble) in args.paths.iter().flat_map(|path| files_under(path)) {
        let source = trouble.map_or_else(|| if path.exists() { Source::read(&path) } else { Source::find(&path) }, Err);
        let checked = match &source {
            Ok(source) => check(source, args, context),
            Err(error) => Checked::broken(
                origin_of(&path),
                Status::Invalid,
                vec![Finding::plain("unreadable", format!("{error:#}"))],
            ),
        };
        match args.format {
            Format::Text => {
                let text = source.as_ref().ok().map(|source| &*source.text);
                messages::print_findings(&checked.findings, &checked.file, text);
                let mut out = stdout();
                report::text::write_summary(&mut out, &checked).and_then(|()| out.flush())
            }
            Format::Json => print(json::line(&report::json::Check::new(&checked))),
            Format::Github => print(github::annotations(&checked)),
            Format::Junit => Ok(()),
        }?;
        all.push(checked);
        if context.is_interrupted() {
            break;
        }
    }
    let passed = all.iter().filter(|checked| checked.status == Status::Passed).count();
    match args.format {
        Format::Junit => print(junit::report(&all)?),
        Format::Json => Ok(()),
        Format::Text if all.len() == 1 => Ok(()),
        Format::Text | Format::Github => print(format!("{passed} of {} files passed\n", all.len())),
    }?;
    Ok(all.iter().map(|checked| exit_of(checked.status)).max().unwrap_or(Exit::Done))
}

fn exit_of(status: Status) -> Exit {
    match status {
        Status::Passed => Exit::Done,
        Status::Undecided => Exit::Stopped,
        Status::Failed => Exit::No,
        Status::Invalid => Exit::BadInput,
        Status::Bug => Exit::Bug,
    }
}

/// Each file to check, with the reason if it can't be.
fn files_under(path: &Path) -> Vec<(PathBuf, Option<anyhow::Error>)> {
    if !path.is_dir() {
        return vec![(path.into(), None)];
    }
    let is_toml = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir() && is_toml(entry.path())).then(|| (entry.into_path(), None)),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            let at = error.path().unwrap_or(path).to_owned();
            (is_toml(&at) || at.is_dir()).then(|| (at, Some(error.into())))
        }
    });
    let files: Vec<_> = found.collect();
    if files.is_empty() {
        vec![(path.into(), Some(anyhow!("there is no .toml file under {}", path.display())))]
    } else {
        files
    }
}

fn check(source: &Source, args: &Args, context: &Context) -> Checked {
    let file = source.origin.clone();
    let work = || PuzzleFile::parse(&source.text)?.check(args.engine.strategy(), &context.limits);
    let report = match watching(&context.limits, "Checking", work) {
        Ok(report) => report,
        Err(Error::Invalid(faults)) => {
            return Checked::broken(file, Status::Invalid, faults.iter().map(Finding::from).collect());
        }
        Err(error) => {
            return Checked::broken(
                file,
                Status::Bug,
                vec![Finding::plain("bug", format!("this is a bug in clocksolve: {error}"))],
            );
        }
    };
    let has_warnings = report.diagnostics().iter().any(|diagnostic| diagnostic.severity() == Severity::Warning);
    let status = match report.verdict() {
        _ if has_warnings && args.deny_warnings => Status::Failed,
        Verdict::Passed => Status::Passed,
        Verdict::Failed => Status::Failed,
        _ => Status::Undecided,
    };
    Checked {
        file,
        status,
        denies_warnings: args.deny_warnings,
        findings: report.diagnostics().iter().map(Finding::from).collect(),
        cases: report.cases().to_vec(),
    }
}
