//! Lists of plain integers, which are read straight from the text. That is several times
//! faster than a parser, and takes no memory. TOML and JSON write such lists alike.

use std::ops::Range;

/// What is left of a source for the parser.
#[derive(Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// For each stretch of `text`, where it begins there and in the source.
    origins: Vec<(usize, usize)>,
}

impl Excerpt {
    pub fn copy(&mut self, source: &str, stretch: Range<usize>) {
        self.origins.push((self.text.len(), stretch.start));
        self.text.push_str(&source[stretch]);
    }

    /// The place in the source of a span of `text`.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        let origin = |at: usize| {
            let (start, origin) = self.origins[self.origins.partition_point(|&(start, _)| start <= at) - 1];
            origin + (at - start)
        };
        origin(span.start)..origin(span.end)
    }
}

/// The end of the list that opens at `start`, if it is one to skim.
pub(super) fn list_end(bytes: &[u8], start: usize) -> Option<usize> {
    plain_list_end(bytes, start, true)
}

/// The list must be valid TOML and hold only short decimal integers or, if it `may_nest`, lists of them.
fn plain_list_end(bytes: &[u8], start: usize, may_nest: bool) -> Option<usize> {
    let mut at = start + 1;
    let mut expects_value = true;
    loop {
        // Most of a matrix is single digits, and these need none of the checks below.
        while expects_value && let Some([b'0'..=b'9', b',', after]) = bytes.get(at..at + 3) {
            at += 2 + usize::from(*after == b' ');
        }
        match *bytes.get(at)? {
            b' ' | b'\t' | b'\n' => at += 1,
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => at += 2,
            b']' => return Some(at + 1),
            b',' if !expects_value => (at, expects_value) = (at + 1, true),
            b'[' if expects_value && may_nest => (at, expects_value) = (plain_list_end(bytes, at, false)?, false),
            first if expects_value => {
                at += usize::from(first == b'-');
                let digits = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if !(1..=18).contains(&digits) || (digits > 1 && bytes[at] == b'0') {
                    return None;
                }
                (at, expects_value) = (at + digits, false);
            }
            _ => return None,
        }
    }
}

/// Where the items are of a `list` that [`list_end`] has accepted. An empty range has none.
pub(super) fn items(bytes: &[u8], list: Range<usize>) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut at = list.start + 1;
    std::iter::from_fn(move || {
        let start = at + bytes.get(at..list.end)?.iter().position(|&byte| byte != b',' && byte > b' ')?;
        let length = match bytes[start] {
            b']' => return None,
            b'[' => memchr::memchr(b']', &bytes[start..])? + 1,
            _ => 1 + bytes[start + 1..].iter().position(|byte| !byte.is_ascii_digit())?,
        };
        at = start + length;
        Some(start..at)
    })
}

/// The items of a list that [`list_end`] has accepted, unless it holds a list.
pub(super) fn integers(list: &[u8]) -> Option<Vec<i64>> {
    let mut integers = Vec::with_capacity(list.len() / 2);
    let mut sign = 1;
    let mut size = None;
    for &byte in &list[1..] {
        match byte {
            b'0'..=b'9' => size = Some(10 * size.unwrap_or(0) + i64::from(byte - b'0')),
            b'-' => sign = -1,
            b'[' => return None,
            _ => {
                if let Some(size) = size.take() {
                    integers.push(sign * size);
                    sign = 1;
                }
            }
        }
    }
    Some(integers)
}
