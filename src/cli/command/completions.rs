//! `completions`: a completion script for a shell.

use crate::cli::exit::Exit;
use crate::cli::output::print;

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  source <(clocksolve completions bash)")]
pub struct Args {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, mut command_line: clap::Command) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command_line, "clocksolve", &mut script);
    print(script)?;
    Ok(Exit::Done)
}
