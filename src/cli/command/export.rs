//! `export`: pictures, packs and models.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::ValueEnum;
use clocksolve::Challenge;
use clocksolve::catalogue;
use clocksolve::render::{json, lp, page, picture, sheet};
use clocksolve::{Error, Outcome, Puzzle, PuzzleFile, Stop};
use same_file::Handle;

use crate::cli::args::{EngineArg, PuzzleArg, StartArgs};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::folder::{self, files_under, is_toml};
use crate::cli::input::{STDIN, Source};
use crate::cli::messages;
use crate::cli::output::print;
use crate::cli::progress::watching;
use crate::cli::save;

/// Make a picture, a playable page, a sheet to print, data for a game, a graph or a model for another solver
#[derive(clap::Args)]
#[command(after_help = "For html, sheet and json, PUZZLE may be a folder, whose files become one pack.

Examples:
  clocksolve export lights-out --to html -o play.html
  clocksolve export lock.toml --to sheet -o sheet.html
  clocksolve export levels/ --to json -o pack.jsonl
  clocksolve export clocksync --to wiring-dot | dot -Tpng -o wiring.png")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// What to make
    #[arg(long, value_name = "KIND", ignore_case = true)]
    to: Kind,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out solutions and least costs
    #[arg(long)]
    no_solution: bool,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    engine: EngineArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Which switch turns which clock, for Graphviz
    WiringDot,
    /// The state graph with the solution's path, for Graphviz
    StatesDot,
    /// The start and the presses to make, as a picture
    Svg,
    /// A self-contained page to play on
    Html,
    /// A page to print for a game master: the wiring, the levels and their solutions
    Sheet,
    /// Clocks, switches and levels, for a game to load
    Json,
    /// An integer program, for solvers such as HiGHS
    Lp,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let output = args.output.as_deref().filter(|&path| path != "-");
    if let Some(path) = output {
        refuse_puzzle_file(path)?;
    }
    let mut export = Export { args, context, output, stop: None };
    let text = match args.to {
        Kind::WiringDot => export.one_puzzle()?.puzzle().wiring_dot(),
        Kind::StatesDot => export.states_dot()?,
        Kind::Svg => export.svg()?,
        Kind::Html => export.html()?,
        Kind::Sheet => export.sheet()?,
        Kind::Json => export.json()?,
        Kind::Lp => export.lp()?,
    };
    match output {
        // What was there is worth more than the result of a run that was called off.
        Some(_) if context.is_interrupted() => {}
        Some(path) => save::write(path, text.as_bytes())?,
        None => print(&text)?,
    }
    match export.stop {
        Some(stop) => Err(Error::Stopped(stop).into()),
        None => Ok(Exit::Done),
    }
}

/// With PUZZLE forgotten, `-o lock.toml` would put a picture of the default puzzle in the place of the lock.
fn refuse_puzzle_file(output: &Path) -> anyhow::Result<()> {
    if is_toml(output) || output.canonicalize().is_ok_and(|linked| is_toml(&linked)) {
        let output = output.display();
        bail!("-o {output} is a puzzle file, and no export is one; to export that puzzle, name it without -o");
    }
    Ok(())
}

/// What tells the file at `path`, or else behind `stream`, from all others. Only a regular file has it: a
/// terminal may well be both input and output, and opening a pipe would wait for its other end.
fn identity(path: Option<&Path>, stream: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    match path {
        Some(path) if path.is_file() => Handle::from_path(path).ok(),
        Some(_) => None,
        None => stream().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file())),
    }
}

struct Export<'a> {
    args: &'a Args,
    context: &'a Context,
    output: Option<&'a Path>,
    /// What stopped the search for some level's solution.
    stop: Option<Stop>,
}

impl Export<'_> {
    fn states_dot(&mut self) -> anyhow::Result<String> {
        let file = self.one_puzzle()?;
        let puzzle = file.puzzle();
        let level = self.args.starts.one(&file)?;
        // A graph that is too big is refused before a long search for its path.
        puzzle.states_dot(&level.start, &level.target, None)?;
        let (level, outcome) = &self.solve(puzzle, vec![level])?[0];
        Ok(puzzle.states_dot(&level.start, &level.target, outcome.as_ref().and_then(Outcome::best))?)
    }

    fn svg(&mut self) -> anyhow::Result<String> {
        let file = self.one_puzzle()?;
        picture::check_size(file.puzzle())?;
        let levels = self.solve(file.puzzle(), self.args.starts.chosen(&file)?)?;
        Ok(picture::svg(&file, &levels))
    }

    fn html(&mut self) -> anyhow::Result<String> {
        let puzzles = self.puzzles()?;
        let title = self.title(&puzzles);
        let mut pack = Vec::new();
        for file in puzzles {
            picture::check_size(file.puzzle())?;
            // A board with nothing to play would be left out without a word, so it is an error.
            let levels = self.solve(file.puzzle(), self.args.starts.all(&file)?)?;
            pack.push((file, levels));
        }
        Ok(page::html(&title, &pack))
    }

    fn sheet(&mut self) -> anyhow::Result<String> {
        let puzzles = self.puzzles()?;
        let title = self.title(&puzzles);
        let mut sheet = sheet::Sheet::new(&title);
        for file in puzzles {
            picture::check_size(file.puzzle())?;
            let levels = self.solve(file.puzzle(), self.args.starts.all_or_none(&file)?)?;
            let target = self.args.starts.target.or(file.puzzle(), file.target())?;
            let limits = Some(&self.context.limits).filter(|_| !self.args.no_solution);
            self.stop = sheet.add(&file, &target, &levels, limits)?.or(self.stop);
        }
        Ok(sheet.html())
    }

    /// That of a folder, or else of the one puzzle.
    fn title(&self, puzzles: &[PuzzleFile]) -> String {
        match self.args.puzzle.puzzle.canonicalize() {
            Ok(folder) if self.is_folder() => folder.file_name().unwrap_or("pack".as_ref()).to_string_lossy().into(),
            _ => puzzles[0].title(),
        }
    }

    fn json(&mut self) -> anyhow::Result<String> {
        let starts = &self.args.starts;
        let given = [
            ("start", starts.has_own_start()),
            ("case", starts.case.is_some()),
            ("target", starts.target.target.is_some()),
        ];
        let options: Vec<&str> =
            given.into_iter().filter_map(|(option, is_given)| is_given.then_some(option)).collect();
        let mut lines = Vec::new();
        for file in self.puzzles()? {
            let levels = self.solve(file.puzzle(), self.args.starts.all_or_none(&file)?)?;
            json::append(&page::Game::new(&file, &levels).chosen_with(options.clone()), &mut lines);
        }
        Ok(String::from_utf8(lines)?)
    }

    fn lp(&self) -> anyhow::Result<String> {
        let file = self.one_puzzle()?;
        let model = lp::export(&file, &self.args.starts.one(&file)?)?;
        if let Some(warning) = &model.warning {
            messages::print(warning, None, None);
        }
        Ok(model.text)
    }

    fn one_puzzle(&self) -> anyhow::Result<PuzzleFile> {
        let path = &self.args.puzzle.puzzle;
        if self.is_folder() {
            folder::refuse(path).context("only --to html, sheet and json take a folder")?;
        }
        self.refuse_to_overwrite(path)?;
        self.args.puzzle.load_for(&self.args.starts.target)
    }

    /// Never empty.
    fn puzzles(&self) -> anyhow::Result<Vec<PuzzleFile>> {
        if !self.is_folder() {
            return Ok(vec![self.one_puzzle()?]);
        }
        if self.args.starts.has_own_start() || self.args.starts.case.is_some() {
            bail!("--start, --scramble and --case choose a level of one puzzle, not of a folder");
        }
        let mut puzzles = Vec::new();
        for (path, reached) in files_under(&self.args.puzzle.puzzle) {
            reached?;
            self.refuse_to_overwrite(&path)?;
            puzzles.push(self.args.puzzle.parse(&path, &Source::read(&path)?, &self.args.starts.target)?);
        }
        Ok(puzzles)
    }

    /// A bundled name comes first, as for any PUZZLE.
    fn is_folder(&self) -> bool {
        let path = &self.args.puzzle.puzzle;
        path.is_dir() && catalogue::find(path).is_none()
    }

    fn refuse_to_overwrite(&self, puzzle: &Path) -> anyhow::Result<()> {
        let output = identity(self.output, Handle::stdout);
        let input = identity(Some(puzzle).filter(|&path| path != STDIN), Handle::stdin);
        if output.is_some() && output == input {
            bail!("the output is the puzzle file itself; choose another name");
        }
        Ok(())
    }

    /// Each level with its outcome, unless solutions are to be left out.
    fn solve(&mut self, puzzle: &Puzzle, levels: Vec<Challenge>) -> Result<Vec<(Challenge, Option<Outcome>)>, Error> {
        if self.args.no_solution {
            return Ok(levels.into_iter().map(|level| (level, None)).collect());
        }
        let mut solver = self.context.solver(puzzle, self.args.engine.strategy());
        let solve_one = |level: Challenge| {
            let outcome = solver.solve(&level.start, &level.target)?.outcome().clone();
            if let Outcome::Stopped(unproved) = &outcome {
                self.stop = Some(unproved.reason());
            }
            Ok((level, Some(outcome)))
        };
        watching(&self.context.limits, "Solving", || levels.into_iter().map(solve_one).collect())
    }
}
