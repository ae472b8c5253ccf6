//! `check`: checks files against their assertions.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::ValueEnum;
use clocksolve::render::check::{self as report, Checked, Status, github, junit};
use clocksolve::render::{json, page};
use clocksolve::{Check, DataFormat, FieldNames, LevelData};
use clocksolve::{Error, PuzzleFile, Report};

use crate::cli::args::{EngineArg, ReadingArgs};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::folder::files_under;
use crate::cli::input::{Source, origin_of};
use crate::cli::messages;
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;
use crate::cli::rewrite::rewrite;

/// Validate puzzle files: lints, cases and requirements
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve check levels/ --deny-warnings --format github
  clocksolve check board.toml --levels game/levels.csv --expect-field par")]
pub struct Args {
    /// Files, folders of .toml files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Rewrite each whole-number `expect` that is wrong, and no other byte
    #[arg(long, conflicts_with_all = ["size", "modulus", "faces"])]
    update: bool,
    /// Take the cases from a game's own .csv, .tsv, .json or .jsonl file
    #[arg(long, value_name = "DATA")]
    levels: Option<PathBuf>,
    /// The field of DATA that holds a level's start [default: start]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    start_field: Option<String>,
    /// The field that holds its least cost, or '' for none [default: expect]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    expect_field: Option<String>,
    /// The field that holds its name [default: name]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    name_field: Option<String>,
    /// The field that holds its own target, or '' for none [default: target]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    target_field: Option<String>,
    /// The field that holds its puzzle's name or file stem, or '' for none [default: puzzle]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    puzzle_field: Option<String>,
    /// The field that says whether it has just one cheapest solution, or '' for none [default: unique]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    unique_field: Option<String>,
    /// The field that holds moves which solve it at the least cost, or '' for none [default: solution]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    solution_field: Option<String>,
    /// The field that says whether it needs every switch, or '' for none [default: needs_every_switch]
    #[arg(long, value_name = "FIELD", requires = "levels")]
    needs_every_switch_field: Option<String>,
    #[command(flatten)]
    reading: ReadingArgs,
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
    let data = match &args.levels {
        Some(path) => Some((path, data_format(path)?)),
        None => None,
    };
    let mut run = Run {
        args,
        context,
        statuses: Vec::new(),
        unmentioned: 0,
        kept: Vec::new(),
        puzzles: Vec::new(),
        sources: Vec::new(),
    };
    let files: Vec<_> = args.paths.iter().flat_map(|path| files_under(path)).collect();
    let file_count = files.len();
    for (path, reached) in files {
        match reached.and_then(|()| if path.exists() { Source::read(&path) } else { Source::find(&path) }) {
            Ok(source) => run.check_puzzle(&path, source)?,
            Err(error) => run.unreadable(&path, &error)?,
        }
        if context.is_interrupted() {
            break;
        }
    }
    if let Some((path, format)) = data {
        run.check_levels(path, format, file_count)?;
    }
    run.finish()
}

fn data_format(path: &Path) -> anyhow::Result<DataFormat> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "csv" | "tsv" | "txt" => Ok(DataFormat::Csv),
        "json" | "jsonl" | "ndjson" => Ok(DataFormat::Json),
        _ => bail!("can't tell how {} is written: its name should end in .csv, .tsv, .json or .jsonl", path.display()),
    }
}

struct Run<'a> {
    args: &'a Args,
    context: &'a Context,
    statuses: Vec<Status>,
    /// The files that passed without a word, and have no status.
    unmentioned: usize,
    /// For the formats that describe a whole run at once.
    kept: Vec<Checked>,
    /// With `--levels`: those that could be read.
    puzzles: Vec<PuzzleFile>,
    sources: Vec<Source>,
}

impl Run<'_> {
    fn check_puzzle(&mut self, path: &Path, source: Source) -> io::Result<()> {
        let file = match self.watching(|| PuzzleFile::parse_with(&source.text, &self.args.reading.options(path))) {
            Ok(file) => file,
            Err(error) => return self.show(Checked::of_error(&source.origin, error), Some(&source)),
        };
        if self.args.levels.is_none() {
            let result = self.watching(|| self.check().whole_file(&file));
            drop(file);
            return self.conclude(path, &source, result);
        }
        self.puzzles.push(file);
        self.sources.push(source);
        Ok(())
    }

    /// Checks the puzzles that were read, and then their levels.
    fn check_levels(&mut self, path: &Path, format: DataFormat, file_count: usize) -> io::Result<()> {
        let puzzles = std::mem::take(&mut self.puzzles);
        // The levels of a puzzle that couldn't be read would only add errors that mislead.
        if puzzles.len() < file_count {
            return self.check_wirings(&puzzles, None).map(drop);
        }
        let source = match Source::read_data(path) {
            Ok(source) => source,
            Err(error) => return self.check_wirings(&puzzles, None).and_then(|_| self.unreadable(path, &error)),
        };
        let data = self.watching(|| LevelData::parse(&puzzles, &source.text, format, self.fields(), &page::rules));
        if !self.check_wirings(&puzzles, data.as_ref().ok())? {
            return Ok(());
        }
        let result = self.watching(|| self.check().levels(&data?));
        self.conclude(path, &source, result)
    }

    /// Returns whether each could be checked.
    fn check_wirings(&mut self, puzzles: &[PuzzleFile], data: Option<&LevelData>) -> io::Result<bool> {
        let mut are_checked = true;
        for (file, source) in puzzles.iter().zip(std::mem::take(&mut self.sources)) {
            let result = self.watching(|| self.check().all_but_cases(file, data));
            are_checked &= result.is_ok();
            // The levels are the subject, so a puzzle with nothing to report goes unmentioned.
            if result.as_ref().is_ok_and(|report| report.diagnostics().is_empty()) {
                self.unmentioned += 1;
            } else {
                self.show(Checked::new(&source.origin, result, self.args.deny_warnings), Some(&source))?;
            }
        }
        Ok(are_checked)
    }

    fn fields(&self) -> FieldNames {
        let mut fields = FieldNames::default();
        fields.start = self.args.start_field.clone();
        fields.expect = self.args.expect_field.clone();
        fields.name = self.args.name_field.clone();
        fields.target = self.args.target_field.clone();
        fields.puzzle = self.args.puzzle_field.clone();
        fields.unique = self.args.unique_field.clone();
        fields.solution = self.args.solution_field.clone();
        fields.needs_every_switch = self.args.needs_every_switch_field.clone();
        fields
    }

    fn check(&self) -> Check<'_> {
        let mut check = Check::new(self.args.engine.strategy(), &self.context.limits);
        check.corrects = self.args.update;
        check.denies_warnings = self.args.deny_warnings;
        check
    }

    fn watching<T>(&self, work: impl FnOnce() -> T) -> T {
        watching(&self.context.limits, "Checking", work)
    }

    /// Writes the corrections, if there are any, and shows the result.
    fn conclude(&mut self, path: &Path, source: &Source, result: Result<Report, Error>) -> io::Result<()> {
        let written = match result.as_ref().ok().and_then(|report| report.corrected(&source.text)) {
            None => Ok(()),
            Some(_) if self.context.is_interrupted() => Err(anyhow::anyhow!("interrupted, so nothing is updated")),
            Some(text) => rewrite(path, source, &text),
        };
        let checked = match written {
            Ok(()) => Checked::new(&source.origin, result, self.args.deny_warnings),
            Err(error) => Checked::invalid(&source.origin, "unwritable", format!("{error:#}")),
        };
        self.show(checked, Some(source))
    }

    fn unreadable(&mut self, path: &Path, error: &anyhow::Error) -> io::Result<()> {
        self.show(Checked::invalid(&origin_of(path), "unreadable", format!("{error:#}")), None)
    }

    fn show(&mut self, checked: Checked, source: Option<&Source>) -> io::Result<()> {
        self.statuses.push(checked.status);
        match self.args.format {
            Format::Text => {
                messages::print_findings(&checked.findings, &checked.file, source.map(|source| &*source.text));
                let mut out = stdout();
                report::text::write_summary(&mut out, &checked)?;
                out.flush()?;
            }
            Format::Json => print(json::line(&report::json::Check::new(&checked)))?,
            Format::Github | Format::Junit => self.kept.push(checked),
        }
        Ok(())
    }

    fn finish(self) -> anyhow::Result<Exit> {
        let passed = self.statuses.iter().filter(|&&status| status == Status::Passed).count();
        let total = self.unmentioned + self.statuses.len();
        let tally = format!("{} of {total} files passed\n", self.unmentioned + passed);
        match self.args.format {
            Format::Text if self.statuses.len() > 1 => print(tally)?,
            Format::Text | Format::Json => {}
            Format::Github => print(github::annotations(&self.kept) + &tally)?,
            Format::Junit => print(junit::report(&self.kept)?)?,
        }
        Ok(self.statuses.into_iter().map(exit_of).max().unwrap_or(Exit::Done))
    }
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
