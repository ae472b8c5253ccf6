//! `list`: the bundled puzzles.

use clocksolve::PuzzleFile;
use clocksolve::catalogue;
use clocksolve::render::json;
use serde_json::json;

use crate::cli::args::FormatArg;
use crate::cli::exit::Exit;
use crate::cli::output::print;

/// List the bundled puzzles
#[derive(clap::Args)]
#[command(after_help = "Example:
  clocksolve list")]
pub struct Args {
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let all = catalogue::all();
    let width = all.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, text) in all {
        let file = PuzzleFile::parse(text)?;
        let description = file.description().unwrap_or_default();
        if args.format.is_json() {
            let clocks = file.puzzle().clocks().len();
            let switches = file.puzzle().switches().len();
            print(json::line(
                &json!({ "name": name, "description": description, "clocks": clocks, "switches": switches }),
            ))?;
        } else {
            print(format!("{name:width$}  {description}\n"))?;
        }
    }
    Ok(Exit::Done)
}
