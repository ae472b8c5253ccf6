//! Writes a file again after an edit of its text, in the encoding that it had.

use std::path::Path;

use anyhow::{Context as _, bail};
use clocksolve::PuzzleFile;

use super::input::{STDIN, Source};
use super::save;

/// Replaces `source`, which was read from `path`, with `text`.
pub fn rewrite(path: &Path, source: &Source, text: &str) -> anyhow::Result<()> {
    let origin = &source.origin;
    if path == STDIN || !path.is_file() {
        bail!("can't update {origin}, which is not a file");
    }
    let old = std::fs::read(path).with_context(|| format!("can't read {origin}"))?;
    if encode_like(&old, &source.text) != old {
        bail!("{origin} changed since it was read, so it is left as it is");
    }
    let new = encode_like(&old, text);
    if new.len() > PuzzleFile::MAX_BYTES {
        bail!("{origin} would be too large to read, so it is left as it is");
    }
    save::write(path, &new)
}

/// `text` as the file `old` would hold it: an edit of that file's text, which leaves each U+FFFD in its place.
fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let mut new = match old {
        [0xff, 0xfe, ..] => return units.flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => return units.flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => old[..3].to_vec(),
        _ => Vec::new(),
    };
    // Each U+FFFD stands for itself, or for bytes that are not UTF-8.
    let mut originals = old.utf8_chunks().flat_map(|chunk| {
        let replaced = Some(chunk.invalid()).filter(|bytes| !bytes.is_empty());
        chunk.valid().matches(char::REPLACEMENT_CHARACTER).map(str::as_bytes).chain(replaced)
    });
    for (index, piece) in text.split(char::REPLACEMENT_CHARACTER).enumerate() {
        if index > 0 {
            new.extend_from_slice(originals.next().unwrap_or("\u{fffd}".as_bytes()));
        }
        new.extend_from_slice(piece.as_bytes());
    }
    new
}
