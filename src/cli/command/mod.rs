//! One file per command, each with its help, its arguments and its work.

mod analyze;
mod batch;
mod check;
mod completions;
mod design;
mod diff;
mod export;
mod generate;
mod list;
mod new;
mod schema;
mod solve;
mod verify;

use clap::{CommandFactory, Parser, Subcommand};

use super::context::{Context, Options};
use super::exit::Exit;

const AFTER_HELP: &str = "Example:
  clocksolve solve lights-out --start 00100/01110/00100/00000/00000

Exit codes: 0 done; 1 the answer is no; 2 bad input; 3 stopped by a limit; 4 a bug; 130 interrupted.";

/// Proved cheapest solutions for puzzles in which switches turn clocks
#[derive(Parser)]
#[command(name = "clocksolve", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Batch(batch::Args),
    Check(check::Args),
    Analyze(analyze::Args),
    Diff(diff::Args),
    Generate(generate::Args),
    Design(design::Args),
    Verify(verify::Args),
    Export(export::Args),
    List(list::Args),
    New(new::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> anyhow::Result<Exit> {
        match self {
            Command::Solve(args) => solve::run(args, context),
            Command::Batch(args) => batch::run(args, context),
            Command::Check(args) => check::run(args, context),
            Command::Analyze(args) => analyze::run(args, context),
            Command::Diff(args) => diff::run(args, context),
            Command::Generate(args) => generate::run(args, context),
            Command::Design(args) => design::run(args, context),
            Command::Verify(args) => verify::run(args, context),
            Command::Export(args) => export::run(args, context),
            Command::List(args) => list::run(args),
            Command::New(args) => new::run(args),
            Command::Schema(_) => schema::run(),
            Command::Completions(args) => completions::run(args, Cli::command()),
        }
    }
}
