//! `new`: a file to begin with.

use std::path::PathBuf;

use anyhow::Context as _;
use clocksolve::catalogue;

use crate::cli::exit::Exit;
use crate::cli::output::print;

/// Print a commented starter file, or a bundled puzzle's file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve new > lock.toml
  clocksolve new lights-out > board.toml")]
pub struct Args {
    /// A bundled puzzle to begin from
    bundled: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    print(match &args.bundled {
        None => include_str!("starter.toml"),
        Some(name) => catalogue::find(name).with_context(|| {
            format!(
                "no bundled puzzle is called `{}`; {}\nFor a starter file, run: clocksolve new > FILE",
                name.display(),
                catalogue::advice(name)
            )
        })?,
    })?;
    Ok(Exit::Done)
}
