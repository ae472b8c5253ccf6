//! Claims on memory, which come before allocations.

use std::sync::atomic::Ordering::Relaxed;

use super::limits::{Limits, Watch};
use super::stop::Stop;

/// A claim on part of the memory limit, given back when dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    watch: Watch,
    limit: u64,
    bytes: u64,
}

impl Reservation {
    pub(super) fn empty(limits: &Limits) -> Self {
        Reservation { watch: limits.watch(), limit: limits.memory, bytes: 0 }
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        let bytes = bytes as u64;
        let within_limit = |used: u64| used.checked_add(bytes).filter(|&total| total <= self.limit);
        let memory = &self.watch.0.memory;
        let before = memory.used.fetch_update(Relaxed, Relaxed, within_limit).map_err(|_| {
            self.watch.0.shortages.fetch_add(1, Relaxed);
            Stop::Memory
        })?;
        if before + bytes > memory.peak.load(Relaxed) {
            memory.peak.fetch_max(before + bytes, Relaxed);
        }
        self.bytes += bytes;
        Ok(())
    }

    /// Raises the claim to `bytes`, if it is lower.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Stop> {
        match bytes.checked_sub(self.bytes as usize) {
            None | Some(0) => Ok(()),
            Some(missing) => self.grow(missing),
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.watch.0.memory.used.fetch_sub(self.bytes, Relaxed);
    }
}
