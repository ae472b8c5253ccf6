//! The memory that reading a file may take. A few bytes of text can stand for a great deal.

use std::cell::Cell;

use crate::budget::Limits;
use crate::diagnostic::Diagnostic;

/// However low the limit on an engine's tables, the puzzle has to be read.
const LEAST_BYTES: u64 = 256 << 20;

pub(super) struct Allowance {
    limit: u64,
    left: Cell<usize>,
}

impl Allowance {
    /// Half of the limit, so that there is room to work on what was read.
    pub fn new(limit: Option<u64>) -> Self {
        let limit = limit.unwrap_or_else(|| Limits::default().memory_limit());
        let bytes = (limit / 2).max(LEAST_BYTES).min(isize::MAX as u64);
        Allowance { limit, left: Cell::new(bytes as usize) }
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }

    pub fn check(&self, bytes: usize) -> Result<(), Diagnostic> {
        if bytes <= self.left() {
            return Ok(());
        }
        let message = format!("reading this would take over half of the memory limit of {} MiB", self.limit >> 20);
        Err(Diagnostic::error("limit", message).advise("raise it with --memory-limit"))
    }

    pub fn claim(&self, bytes: usize) -> Result<(), Diagnostic> {
        self.check(bytes)?;
        self.left.set(self.left() - bytes);
        Ok(())
    }
}
