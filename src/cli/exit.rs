//! Exit codes, and the last words that go with an error.

use std::io::ErrorKind;

use clocksolve::{Error, Outcome};

use super::interrupt;
use super::messages::{self, Located};

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    Stopped,
    No,
    BadInput,
    Interrupted,
    Bug,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Exit::Done => 0,
            Exit::No => 1,
            Exit::BadInput => 2,
            Exit::Stopped => 3,
            Exit::Bug => 4,
            Exit::Interrupted => interrupt::EXIT_CODE,
        }
    }

    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Solved(_) => Exit::Done,
            Outcome::Unsolvable(_) => Exit::No,
            Outcome::Stopped(_) => Exit::Stopped,
        }
    }

    fn of_error(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<Error>() {
            Some(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Exit::Done,
            Some(Error::Stopped(_)) => Exit::Stopped,
            Some(Error::Bug(_)) => Exit::Bug,
            _ => Exit::BadInput,
        }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}

/// Prints an error, and says what it means for the exit code.
pub fn report(error: &anyhow::Error) -> Exit {
    if let Some(located) = error.downcast_ref::<Located>() {
        located.print();
        return Exit::BadInput;
    }
    match error.downcast_ref::<Error>() {
        Some(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
        Some(Error::Invalid(faults)) => faults.iter().for_each(|fault| messages::print(fault, None, None)),
        Some(Error::Stopped(stop)) => messages::note(&format!("stopped: {stop}")),
        Some(Error::Bug(details)) => messages::bug(details),
        _ => messages::error(&format!("{error:#}")),
    }
    Exit::of_error(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disagreement_is_exit_4_and_outranks_everything() {
        let exit = Exit::of_error(&Error::Bug("the engines disagree".into()).into());
        assert_eq!(exit.code(), 4);
        let mut all = [Exit::No, exit, Exit::Done, Exit::BadInput, Exit::Stopped];
        all.sort();
        assert_eq!(all.map(Exit::code), [0, 3, 1, 2, 4]);
    }
}
