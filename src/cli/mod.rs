//! The command line. It uses only the library's public API.

mod args;
mod catalogue;
mod command;
mod context;
mod exit;
mod export;
mod format;
mod input;
mod progress;

use clap::Parser;

use args::{Cli, Command};
use context::Context;
use exit::Exit;

pub fn run() -> Exit {
    let cli = Cli::parse();
    let ended = Context::new(&cli.options).map(|context| {
        let ended = match &cli.command {
            Command::Solve(args) => command::solve::run(args, &context),
            Command::Batch(args) => command::batch::run(args, &context),
            Command::Check(args) => command::check::run(args, &context),
            Command::Analyze(args) => command::analyze::run(args, &context),
            Command::Generate(args) => command::generate::run(args, &context),
            Command::Verify(args) => command::verify::run(args, &context),
            Command::Export(args) => command::export::run(args, &context),
            Command::List(args) => command::list::run(args),
            Command::New(args) => command::new::run(args),
            Command::Schema => command::schema::run(),
            Command::Completions(args) => command::completions::run(args),
        };
        let exit = ended.unwrap_or_else(|error| exit::report(&error));
        if context.is_interrupted() { exit.max(Exit::Interrupted) } else { exit }
    });
    ended.unwrap_or_else(|error| exit::report(&error))
}
