//! `diff`: what changed between two versions of a puzzle.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::ValueEnum;
use clocksolve::render::diff::{Json, markdown, text};
use clocksolve::render::json;
use clocksolve::{Diff, Effort, PuzzleFile};

use crate::cli::args::ReadingArgs;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::{STDIN, Source};
use crate::cli::messages::{self, Located};
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;

/// Say what changed for a player between two versions of a puzzle
#[derive(clap::Args)]
#[command(after_help = "Order and the way of writing don't count. The exit code is 0 if they are the same, and else 1.

Examples:
  clocksolve diff old.toml lock.toml
  git show main:lock.toml | clocksolve diff - lock.toml --format markdown")]
pub struct Args {
    /// The old version: a bundled puzzle's name, a file, or - for standard input
    old: PathBuf,
    /// The new version
    new: PathBuf,
    /// Go past the default budget of work, until every cost is known
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    reading: ReadingArgs,
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// For a pull request
    Markdown,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    if args.old == Path::new(STDIN) && args.new == Path::new(STDIN) {
        bail!("only one of the two puzzles can come from standard input");
    }
    let (old_source, old) = load(&args.old, &args.reading)?;
    let (new_source, new) = load(&args.new, &args.reading)?;
    // Slips in the old version are no longer anybody's to mend.
    messages::warn_of_slips(&new, &new_source.origin, &new_source.text);

    let limits = &context.limits;
    let diff = watching(limits, "Comparing", || Diff::new(&old, &new, limits));
    let effort = if args.full { Effort::Full } else { Effort::Quick };
    let needs_impact = !diff.is_same() || args.format == Format::Json;
    let impact = needs_impact.then(|| watching(limits, "Solving", || diff.impact(effort, limits))).transpose()?;

    let old_name = if args.old == Path::new(STDIN) { "its old version" } else { &old_source.origin };
    let new_name = if args.new == Path::new(STDIN) { "the new version" } else { &new_source.origin };
    let words = match (args.format, &impact) {
        (Format::Json, Some(impact)) => {
            print(json::line(&Json::new(&diff, impact)))?;
            String::new()
        }
        (Format::Markdown, impact) => markdown(&diff, impact.as_ref(), [old_name, new_name]),
        (Format::Text | Format::Json, impact) => text(&diff, impact.as_ref(), [old_name, new_name]),
    };
    let mut out = stdout();
    out.write_all(words.as_bytes())?;
    out.flush()?;
    if let Some(stop) = impact.and_then(|impact| impact.stopped) {
        messages::note(&format!("some figures are not determined: {stop}"));
    }
    Ok(if diff.is_same() { Exit::Done } else { Exit::No })
}

fn load(path: &Path, reading: &ReadingArgs) -> anyhow::Result<(Source, PuzzleFile)> {
    let source = Source::find(path)?;
    let located = |error| Located::wrap(error, &source.origin, Some(source.text.clone()));
    let file = PuzzleFile::parse_with(&source.text, &reading.options(path)).map_err(located)?;
    Ok((source, file))
}
