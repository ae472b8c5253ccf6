//! The one way from bytes to text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::diagnostic::Diagnostic;

/// Reads UTF-8, or UTF-16 with a byte order mark, as UTF-8 without a mark.
///
/// Bytes that are not UTF-8 pass as they are. A table may have them in cells that nothing depends on,
/// and is then read with [`String::from_utf8_lossy`].
pub fn as_utf8(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Names the cause of a fault that quotes text from a file in another encoding.
pub(crate) fn advise_encoding(fault: Diagnostic) -> Diagnostic {
    let message = fault.message();
    // Without its byte order mark, UTF-16 reads as a NUL beside each letter.
    if message.contains(char::REPLACEMENT_CHARACTER) || message.matches(r"\u{0}").count() > 1 {
        return fault.advise("this text is not UTF-8: save the file as UTF-8, or in a spreadsheet as \"CSV UTF-8\"");
    }
    fault
}
