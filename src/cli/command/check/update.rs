//! Writes a file again with its corrections, in the encoding that it had.

use std::path::Path;

use anyhow::{Context as _, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::cli::input::{STDIN, Source};
use crate::cli::save;

/// Replaces `source`, which was read from `path`, with `text`.
pub fn rewrite(path: &Path, source: &Source, text: &str) -> anyhow::Result<()> {
    let origin = &source.origin;
    if path == STDIN || !path.is_file() {
        bail!("can't update {origin}, which is not a file");
    }
    let old = std::fs::read(path).with_context(|| format!("can't read {origin}"))?;
    let (encoding, mark_length) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let (byte_order_mark, old_text) = old.split_at(mark_length);
    if encoding.decode_without_bom_handling(old_text).0 != source.text {
        bail!("{origin} changed while it was being checked, so it is left as it is");
    }
    let mut new = byte_order_mark.to_vec();
    if encoding == UTF_16LE {
        new.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        new.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        new.extend_from_slice(text.as_bytes());
    }
    save::write(path, &new)
}
