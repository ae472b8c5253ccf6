//! `schema`: the JSON Schema of puzzle files.

use crate::cli::exit::Exit;
use crate::cli::output::print;

/// Print the JSON Schema of puzzle files, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:
  clocksolve schema > clocksolve.schema.json")]
pub struct Args {}

pub fn run() -> anyhow::Result<Exit> {
    print(clocksolve::schema())?;
    Ok(Exit::Done)
}
