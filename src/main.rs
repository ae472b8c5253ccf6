//! The `clocksolve` command.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run(&Vec::from_iter(std::env::args_os())).into()
}
