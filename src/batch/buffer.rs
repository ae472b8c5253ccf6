//! Hands out whole lines as soon as they have arrived, many at a time.

use std::io::{ErrorKind, Read};

use crate::diagnostic::{Diagnostic, Error};

const CHUNK: usize = 1 << 20;
pub(super) const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct LineBuffer<R> {
    input: R,
    bytes: Vec<u8>,
    /// The part of `bytes` that has been read and not handed out.
    waiting: std::ops::Range<usize>,
    /// Whether the last lines ended in a CR, whose LF may be still to come.
    after_return: bool,
    /// A byte after which a long line may be cut.
    cut_after: Option<u8>,
}

impl<R: Read> LineBuffer<R> {
    pub fn new(input: R) -> Self {
        LineBuffer { input, bytes: vec![0; CHUNK], waiting: 0..0, after_return: false, cut_after: None }
    }

    /// Hands out a long line in parts that end in `byte`, so that the limit is for each part.
    pub fn cutting_after(self, byte: u8) -> Self {
        LineBuffer { cut_after: Some(byte), ..self }
    }

    /// Lines that each end in LF, CR LF or CR; `None` at the end of the input. They follow
    /// `lines_read` others.
    pub fn next_lines(&mut self, lines_read: usize) -> Result<Option<&[u8]>, Error> {
        self.bytes.copy_within(self.waiting.clone(), 0);
        let mut filled = self.waiting.len();
        loop {
            self.bytes.resize(self.bytes.len().max(filled + CHUNK / 2), 0);
            let room = self.bytes.len().min(filled + CHUNK).min(MAX_LINE_BYTES + 1);
            if filled == room {
                return Err(Diagnostic::error("limit", "a line can have at most 16 MiB")
                    .on_line(lines_read + 1, 1)
                    .into());
            }
            let count = match self.input.read(&mut self.bytes[filled..room]) {
                Ok(0) if filled == 0 => return Ok(None),
                Ok(0) => {
                    self.bytes[filled] = b'\n';
                    1
                }
                Ok(count) => count,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            filled += count;
            let new = &self.bytes[filled - count..filled];
            let cut = || memchr::memrchr(self.cut_after.filter(|_| filled >= CHUNK)?, new);
            if let Some(last) = memchr::memrchr2(b'\n', b'\r', new).or_else(cut) {
                let end = filled - count + last + 1;
                let start = usize::from(self.after_return && self.bytes[0] == b'\n');
                self.waiting = end..filled;
                self.after_return = self.bytes[end - 1] == b'\r';
                return Ok(Some(&self.bytes[start..end]));
            }
        }
    }
}

/// The first line of whole `lines`, and the rest of them.
#[inline]
pub(super) fn split_line(lines: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memchr::memchr2(b'\n', b'\r', lines)?;
    let break_length = if lines[end..].starts_with(b"\r\n") { 2 } else { 1 };
    Some((&lines[..end], &lines[end + break_length..]))
}
