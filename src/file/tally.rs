//! Counts the clocks and switches that a file lists, from its tokens alone. So a file with too many
//! is refused before the parser has built them all.

use toml_parser::lexer::TokenKind;

use crate::diagnostic::Diagnostic;
use crate::model::{MAX_COUNT, too_many};

#[derive(Default)]
pub(super) struct Tally<'t> {
    /// The last table header; empty at the top level.
    header: &'t str,
    key: &'t str,
    /// Whether the statement has got past its `=`.
    is_in_value: bool,
    /// Brackets and braces that are open.
    depth: usize,
    expects_item: bool,
    /// In the list that is the value of `key`.
    items: usize,
    switches: usize,
}

impl<'t> Tally<'t> {
    #[inline]
    pub fn count(&mut self, kind: TokenKind, text: &'t str) -> Result<(), Diagnostic> {
        use TokenKind::*;
        match kind {
            Newline if self.depth == 0 => (self.is_in_value, self.items) = (false, 0),
            Newline | Whitespace | Comment => {}
            RightSquareBracket | RightCurlyBracket => self.depth = self.depth.saturating_sub(1),
            Comma => self.expects_item = true,
            Equals if self.depth == 0 => {
                self.is_in_value = true;
                self.switches += usize::from(self.header == "switches");
            }
            _ => {
                let opens = matches!(kind, LeftSquareBracket | LeftCurlyBracket);
                if self.is_in_value {
                    self.items += usize::from(self.depth == 1 && self.expects_item);
                } else if !opens {
                    let name = text.trim_matches(['"', '\'']);
                    *(if self.depth == 0 { &mut self.key } else { &mut self.header }) = name;
                    self.switches += usize::from(self.depth == 2 && name == "switch");
                }
                (self.depth, self.expects_item) = (self.depth + usize::from(opens), opens);
            }
        }
        match self.key {
            _ if self.switches > MAX_COUNT => Err(too_many("switches", MAX_COUNT)),
            _ if self.items <= MAX_COUNT || !self.header.is_empty() => Ok(()),
            "switches" | "switch" | "matrix" => Err(too_many("switches", MAX_COUNT)),
            "clocks" | "modulus" => Err(too_many("clocks", MAX_COUNT)),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::skim::skim;
    use super::MAX_COUNT;

    #[test]
    fn every_way_to_list_one_too_many_is_refused_before_parsing() {
        for (opening, item, ending) in [
            ("clocks = [", "'',", "]"),
            ("switches = [ # all\n", "[],", "]"),
            ("[switches]\n", "a=0\n", ""),
            ("", "[[ switch ]]\n", ""),
        ] {
            let is_refused = |count| skim(&format!("{opening}{}{ending}", item.repeat(count))).is_err();
            assert_eq!([MAX_COUNT, MAX_COUNT + 1].map(is_refused), [false, true], "{item}");
        }
    }
}
