//! `completions`: a completion script for a shell.

use clap::CommandFactory;

use crate::cli::args::Cli;
use crate::cli::context::print;
use crate::cli::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "clocksolve", &mut script);
    print(script)?;
    Ok(Exit::Done)
}
