//! The command line: arguments, streams and exit codes. The library does the work and words it.

mod args;
mod command;
mod context;
mod exit;
mod folder;
mod input;
mod interrupt;
mod messages;
mod output;
mod progress;
mod save;

use clap::{CommandFactory, FromArgMatches};

use command::Cli;
use context::Context;
use exit::Exit;

pub fn run() -> Exit {
    let matches = Cli::command().color(context::color_asked_for(std::env::args_os())).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let context = match Context::new(&cli.options) {
        Ok(context) => context,
        Err(error) => return exit::report(&error),
    };
    let exit = cli.command.run(&context).unwrap_or_else(|error| exit::report(&error));
    if context.is_interrupted() { exit.max(Exit::Interrupted) } else { exit }
}
