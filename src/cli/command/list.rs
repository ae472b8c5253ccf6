//! `list`: the bundled puzzles.

use clocksolve::PuzzleFile;

use crate::cli::args::FormatArg;
use crate::cli::catalogue;
use crate::cli::context::print;
use crate::cli::exit::Exit;
use crate::cli::format::json;

#[derive(clap::Args)]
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
            let (clocks, switches) = (file.puzzle().clocks().len(), file.puzzle().switches().len());
            print(json::line(&json::Bundled { name, description, clocks, switches }))?;
        } else {
            print(format!("{name:width$}  {description}\n"))?;
        }
    }
    Ok(Exit::Done)
}
