//! `schema`: the JSON Schema of puzzle files.

use crate::cli::context::print;
use crate::cli::exit::Exit;

pub fn run() -> anyhow::Result<Exit> {
    print(include_str!("schema.json"))?;
    Ok(Exit::Done)
}
