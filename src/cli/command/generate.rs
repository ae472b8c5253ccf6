//! `generate`: new levels.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::bail;
use clap::ValueEnum;
use clocksolve::render::cases::{CaseWriter, LevelNames};
use clocksolve::render::spreadsheet::RowWriter;
use clocksolve::render::words::counted;
use clocksolve::render::{json, levels};
use clocksolve::{Batch, catalogue};
use clocksolve::{Level, LevelRequest, LevelSummary, Puzzle, PuzzleFile, Target};

use crate::cli::args::{PuzzleArg, TargetArg, rising_range};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::{STDIN, Source};
use crate::cli::messages;
use crate::cli::output::{print, raw_stdout};
use crate::cli::progress::watching;
use crate::cli::rewrite::rewrite;

/// Make levels: distinct starts of a wanted cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve generate lights-out --cost 6..9 --count 20 --seed 7
  clocksolve generate pack.toml --cost 3..12 --ramp --count 10 --no-mirrors --not-greedy --append
  clocksolve generate --count 30 --unsolvable 5 --format judge | clocksolve batch")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// The least cost of each level, or a range that includes its bounds [default: any]
    #[arg(long, value_name = "N|A..B", value_parser = cost_range)]
    cost: Option<RangeInclusive<u64>>,
    /// Let the costs rise evenly from A to B, in order
    #[arg(long, requires = "cost")]
    ramp: bool,
    /// How many levels to make [default: 1, or as many as --unsolvable]
    #[arg(long, value_name = "K")]
    count: Option<usize>,
    /// The same seed gives the same levels on every platform, within one release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only levels with exactly one cheapest solution
    #[arg(long)]
    unique: bool,
    /// No level is a rotation or mirror image of another
    #[arg(long)]
    no_mirrors: bool,
    /// No level is solved by always making a move that looks best, however ties are broken
    #[arg(long)]
    not_greedy: bool,
    /// Make this many of the levels unsolvable, each one clock away from a solvable start
    #[arg(long, value_name = "K", default_value_t = 0, hide_default_value = true)]
    unsolvable: usize,
    #[command(flatten)]
    target: TargetArg,
    /// Add the levels to the puzzle's own file as cases, all of them or none
    #[arg(long, conflicts_with_all = ["size", "modulus", "faces"])]
    append: bool,
    /// How to print results [default: text, or nothing with --append]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// [[case]] tables, none of which the puzzle's file has yet
    Toml,
    /// A table for a spreadsheet, which `check --levels` reads
    Csv,
    /// A line with their number, and then the states, as `batch` reads them
    Judge,
}

fn cost_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    rising_range(text).ok_or("expected a cost such as 7, or a rising range such as 4..9")
}

impl Args {
    fn request(&self, file: &PuzzleFile, target: &Target) -> LevelRequest {
        let request = LevelRequest::new(self.count.unwrap_or(self.unsolvable.max(1)))
            .unsolvable(self.unsolvable)
            .ramp(self.ramp)
            .unique(self.unique)
            .no_mirrors(self.no_mirrors)
            .not_greedy(self.not_greedy)
            .seed(self.seed);
        // Only these levels are meant to join the file's own.
        let joins = self.append || self.format == Some(Format::Toml);
        let request = if joins { request.following(file, target) } else { request.meeting(file) };
        match &self.cost {
            Some(costs) => request.cost(costs.clone()),
            None => request,
        }
    }
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let path = &args.puzzle.puzzle;
    let source = if args.append { own_file(path)? } else { Source::find(path)? };
    let file = &args.puzzle.parse(path, &source, &args.target)?;
    let puzzle = file.puzzle();
    let target = args.target.or(puzzle, file.target())?;
    let request = args.request(file, &target);
    let limits = &context.limits;

    let typed_target = args.target.target.as_deref();
    let options = args.puzzle.reading.options(path);
    let names = LevelNames::new(file, &options, &request);
    let mut printer = Printer {
        format: args.format.unwrap_or(Format::Text),
        puzzle,
        request: &request,
        target: typed_target.map(|typed| levels::target_in_full(puzzle, &target, typed)),
        cases: CaseWriter::new(file, &request, names.clone(), typed_target),
        rows: RowWriter::new(file, names.clone(), typed_target.map(|typed| (&target, typed))),
        has_begun: false,
        held_back: String::new(),
    };
    if !args.append {
        let sink = |level| Ok(printer.print(&level)?);
        let summary = watching(limits, "Generating", || request.stream(puzzle, &target, limits, sink))?;
        printer.finish(summary.made())?;
        return Ok(conclude(&request, &summary));
    }

    let levels = watching(limits, "Generating", || request.generate(puzzle, &target, limits))?;
    let exit = conclude(&request, levels.summary());
    if exit != Exit::Done || context.is_interrupted() {
        messages::note(&format!("{} is left as it was", source.origin));
        return Ok(exit);
    }
    let text = CaseWriter::new(file, &request, names, typed_target).append(&source.text, levels.found())?;
    if let Err(error) = PuzzleFile::parse_with(&text, &options) {
        bail!("{} is left as it was, since it couldn't be read with these levels: {error}", source.origin);
    }
    rewrite(path, &source, &text)?;
    messages::note(&format!("added {} to {}", counted(levels.found().len(), "level"), source.origin));
    if args.format.is_some() {
        levels.found().iter().try_for_each(|level| printer.print(level)).map_err(clocksolve::Error::Io)?;
        printer.finish(levels.found().len())?;
    }
    Ok(Exit::Done)
}

/// The text of a puzzle that has a file to add to.
fn own_file(path: &Path) -> anyhow::Result<Source> {
    let name = path.display();
    if catalogue::find(path).is_some() {
        bail!("--append needs a file, and {name} is a bundled puzzle; make one: clocksolve new {name} > FILE.toml");
    }
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    if path == STDIN || is_stream {
        bail!("--append needs a file, not a stream");
    }
    Source::find(path)
}

/// Says why there are fewer levels than were asked for, if there are.
fn conclude(request: &LevelRequest, summary: &LevelSummary) -> Exit {
    for note in levels::notes(request, summary) {
        messages::note(&note);
    }
    match (summary.shortfalls().is_empty(), summary.stopped()) {
        (true, None) => Exit::Done,
        (true, Some(_)) => Exit::Stopped,
        (false, _) => Exit::No,
    }
}

struct Printer<'a> {
    format: Format,
    puzzle: &'a Puzzle,
    request: &'a LevelRequest,
    /// That of `--target`.
    target: Option<String>,
    cases: CaseWriter<'a>,
    rows: RowWriter<'a>,
    /// Whether a level has been printed.
    has_begun: bool,
    /// The judge's count comes first, and is known only at the end.
    held_back: String,
}

impl Printer<'_> {
    fn print(&mut self, level: &Level) -> io::Result<()> {
        let state = || self.puzzle.format_state(level.start()) + "\n";
        let bytes = match self.format {
            Format::Text => state().into_bytes(),
            Format::Json => json::line(&levels::Json::new(self.puzzle, self.request, level, self.target.as_deref())),
            Format::Toml => self.cases.table(level).into_bytes(),
            Format::Csv if self.has_begun => self.rows.row(level),
            Format::Csv => [self.rows.header(), self.rows.row(level)].concat(),
            Format::Judge => {
                self.held_back += &state();
                return Ok(());
            }
        };
        self.has_begun = true;
        let mut out = raw_stdout();
        out.write_all(&bytes)?;
        out.flush()
    }

    fn finish(self, count: usize) -> io::Result<()> {
        if self.format == Format::Csv && !self.has_begun {
            print(self.rows.header())?;
        }
        if self.format == Format::Judge {
            print(format!("{count}\n{}", self.held_back))?;
            if Batch::is_ambiguous_count(self.puzzle, count) {
                messages::note("this count looks like faces of the puzzle, so read it with `batch --count-line`");
            }
        }
        Ok(())
    }
}
