//! `new`: a file to begin with.

use std::path::PathBuf;

use anyhow::Context as _;

use crate::cli::catalogue;
use crate::cli::context::print;
use crate::cli::exit::Exit;

#[derive(clap::Args)]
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
