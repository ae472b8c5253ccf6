//! The memory that reading a file may take. A few bytes of text can stand for a great deal.

use std::cell::Cell;

use crate::budget::Limits;
use crate::diagnostic::Diagnostic;

/// However low the limit on an engine's tables, the puzzle has to be read.
const MIN_BYTES: u64 = 256 << 20;

pub(super) struct Allowance {
    limit: u64,
    claimed: Cell<u64>,
}

impl Allowance {
    pub fn new(limit: Option<u64>) -> Self {
        Allowance { limit: limit.unwrap_or_else(|| Limits::default().memory_limit()), claimed: Cell::new(0) }
    }

    /// Reading may take half of the limit, so that there is room to work on what was read.
    pub fn check(&self, bytes: u64) -> Result<(), Diagnostic> {
        let needed = self.claimed.get().saturating_add(bytes);
        if needed <= (self.limit / 2).clamp(MIN_BYTES, isize::MAX as u64) {
            return Ok(());
        }
        let message = format!("reading this would take over half of the memory limit of {} MiB", self.limit >> 20);
        let help = format!("raise it with --memory-limit {}GiB", 2 * needed.div_ceil(1 << 30));
        Err(Diagnostic::error("limit", message).advise(help))
    }

    pub fn claimed(&self) -> u64 {
        self.claimed.get()
    }

    pub fn claim(&self, bytes: u64) -> Result<(), Diagnostic> {
        self.check(bytes)?;
        self.claimed.set(self.claimed.get() + bytes);
        Ok(())
    }
}
