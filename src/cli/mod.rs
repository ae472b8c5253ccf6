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
mod rewrite;
mod save;

use clap::{CommandFactory, FromArgMatches};
use clocksolve::render::words::escaped;

use command::Cli;
use context::Context;
use exit::Exit;

pub fn run() -> Exit {
    let command = || Cli::command().color(context::color_asked_for(std::env::args_os()));
    let matches = command().try_get_matches().unwrap_or_else(|error| {
        // clap quotes the argument at fault as it is, so it is asked again with harmless ones.
        let harmless = std::env::args_os().map(|argument| escaped(&argument.to_string_lossy()));
        command().try_get_matches_from(harmless).err().unwrap_or(error).exit()
    });
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let context = match Context::new(&cli.options) {
        Ok(context) => context,
        Err(error) => return exit::report(&error),
    };
    let exit = cli.command.run(&context).unwrap_or_else(|error| exit::report(&error));
    if context.is_interrupted() { exit.max(Exit::Interrupted) } else { exit }
}
