//! The command line: arguments, streams and exit codes. The library does the work and words it.
//!
//! The Python package compiles this folder too, as its command, so `python/Cargo.toml` lists the crates that it uses.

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

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches};
use clocksolve::render::words::escaped;

use command::Cli;
use context::Context;
use exit::Exit;

/// `arguments` begin with the program's name.
pub fn run(arguments: &[OsString]) -> Exit {
    let command = || Cli::command().color(context::color_asked_for(arguments.iter().cloned()));
    let matches = command().try_get_matches_from(arguments).unwrap_or_else(|error| {
        // clap quotes the argument at fault as it is, so it is asked again with harmless ones.
        let harmless = arguments.iter().map(|argument| escaped(&argument.to_string_lossy()));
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
