//! Cuts a stream into JSON objects, which follow one another or stand in an array.

use serde::de::IgnoredAny;

use super::buffer::MAX_LINE_BYTES;
use crate::diagnostic::Diagnostic;
use crate::text::advise_encoding;

/// One object's text, and where it begins.
pub(super) struct Object {
    /// serde_json has checked its syntax.
    pub text: String,
    pub line: usize,
    column: usize,
}

impl Object {
    /// Moves a diagnostic from its place in the object to that in the stream.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let (line, column) = (diagnostic.line().unwrap_or(1), diagnostic.column().unwrap_or(1));
        let column = if line == 1 { self.column + column - 1 } else { column };
        advise_encoding(diagnostic).on_line(self.line + line - 1, column)
    }
}

#[derive(Default)]
pub(super) struct Objects {
    /// The text of an object whose end has not arrived.
    waiting: String,
    /// The lines before that, and the characters before it on its own line.
    lines_before: usize,
    indent: usize,
    is_in_array: bool,
}

impl Objects {
    pub fn lines_read(&self) -> usize {
        self.lines_before + self.waiting.matches('\n').count()
    }

    /// Adds to `found` the objects that end in this further text, up to the first fault.
    pub fn read(&mut self, lines: &str, found: &mut Vec<Object>) -> Result<(), Diagnostic> {
        let mut text = std::mem::take(&mut self.waiting);
        if lines.contains('\r') {
            text += &lines.replace("\r\n", "\n").replace('\r', "\n");
        } else {
            text += lines;
        }
        let mut rest = &*text;
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '[' if !self.is_in_array => self.is_in_array = true,
                ']' if self.is_in_array => self.is_in_array = false,
                ',' | '\u{feff}' => {}
                _ if first.is_whitespace() => {}
                _ => {
                    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
                    match values.next() {
                        Some(Err(error)) if error.is_eof() && rest.len() <= MAX_LINE_BYTES => break,
                        Some(Err(error)) => return Err(self.not_json(&error)),
                        Some(Ok(_)) => length = values.byte_offset(),
                        None => break,
                    }
                    let (line, column) = (self.lines_before + 1, self.indent + 1);
                    found.push(Object { text: rest[..length].into(), line, column });
                }
            }
            let (passed, later) = rest.split_at(length);
            self.indent = match memchr::memrchr(b'\n', passed.as_bytes()) {
                Some(last_break) => {
                    self.lines_before += passed.matches('\n').count();
                    passed[last_break + 1..].chars().count()
                }
                None => self.indent + passed.chars().count(),
            };
            rest = later;
        }
        self.waiting = rest.into();
        Ok(())
    }

    /// A missing bracket shows only on a later line, so the fault is put where its object begins.
    fn not_json(&self, error: &serde_json::Error) -> Diagnostic {
        let fault = match error.line() {
            _ if error.is_eof() => Diagnostic::error("limit", "a puzzle can have at most 16 MiB"),
            1 => {
                return Diagnostic::not_json(error).on_line(self.lines_before + 1, self.indent + error.column().max(1));
            }
            line => Diagnostic::not_json(error).advise(format!("that shows on line {}", self.lines_before + line)),
        };
        fault.on_line(self.lines_before + 1, self.indent + 1)
    }

    /// Checks that the input didn't end too soon.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        let (message, line) = match (self.waiting.is_empty(), self.is_in_array) {
            (true, false) => return Ok(()),
            (true, true) => ("the input ends inside an array", self.lines_before),
            (false, _) => ("the input ends inside this puzzle", self.lines_before + 1),
        };
        Err(Diagnostic::error("syntax", message).on_line(line, self.indent + 1))
    }
}
