//! Cuts a TOML text into pieces, each of which is TOML too.
//!
//! The parser takes up to a hundred times the size of its input, so it is given a piece at a time.
//! A piece ends by closing the brackets that are open, and the next begins by repeating the headers,
//! keys and brackets that lead to the cut. Skimmed lists are left empty.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::skim;

/// A piece ends at the first chance after this many bytes.
pub(super) const PIECE_BYTES: usize = 1 << 15;
/// Far more tables than a puzzle file has.
const MOST_HEADERS: usize = 16;

#[derive(Default)]
pub(super) struct Piece {
    pub text: String,
    /// For each stretch of `text`, where it begins there and in the source.
    origins: Vec<(usize, usize)>,
    /// Where the skimmed lists begin in the source.
    pub skimmed: Vec<usize>,
    /// How many tokens the parser will see.
    pub tokens: usize,
}

impl Piece {
    pub fn copy(&mut self, source: &str, stretch: Range<usize>) {
        self.origins.push((self.text.len(), stretch.start));
        self.text.push_str(&source[stretch]);
    }

    /// The place in the source of a span of `text`.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        let origin = |at: usize| {
            let stretches_begun = self.origins.partition_point(|&(start, _)| start <= at);
            let (start, origin) = self.origins[stretches_begun - 1];
            origin + (at - start)
        };
        let start = origin(span.start);
        start..if span.is_empty() { start } else { origin(span.end - 1) + 1 }
    }
}

#[derive(Default)]
pub(super) struct Pieces<'s> {
    source: &'s str,
    piece_bytes: usize,
    /// How far the source has been cut.
    at: usize,
    is_finished: bool,
    /// The headers of tables that later ones may add to, each with its number of dots.
    headers: Vec<(Range<usize>, usize)>,
    /// Each open bracket of a value, with the key before it.
    brackets: Vec<Range<usize>>,
    /// Where the statement or the item under way begins.
    item_start: Option<usize>,
    /// In a header: how far it goes, and its dots so far.
    header: Option<(usize, usize)>,
}

impl<'s> Pieces<'s> {
    pub fn new(source: &'s str, piece_bytes: usize) -> Self {
        Pieces { source, piece_bytes, ..Pieces::default() }
    }

    /// The next piece. It is cut short, and is no TOML, if it would have over `most_tokens`.
    pub fn next(&mut self, most_tokens: usize) -> Option<Piece> {
        if self.is_finished {
            return None;
        }
        let mut piece = self.reopening();
        // What is repeated never outweighs what is new, so the work stays linear.
        let full = 2 * piece.text.len() + self.piece_bytes;
        'after_list: loop {
            let from = self.at;
            for token in Source::new(&self.source[from..]).lex() {
                let span = from + token.span().start()..from + token.span().end();
                let may_cut = self.follow(token.kind(), span.clone());
                piece.tokens += 1;
                if piece.tokens > most_tokens || (may_cut && piece.text.len() + (span.end - from) >= full) {
                    piece.copy(self.source, from..span.end);
                    let closer = |open: &Range<usize>| if self.source[open.clone()].ends_with('[') { ']' } else { '}' };
                    piece.text.extend(self.brackets.iter().rev().map(closer));
                    self.at = span.end;
                    return Some(piece);
                }
                if token.kind() == TokenKind::LeftSquareBracket
                    && self.header.is_none()
                    && let Some(end) = skim::list_end(self.source.as_bytes(), span.start)
                {
                    piece.copy(self.source, from..span.end);
                    piece.skimmed.push(span.start);
                    self.at = end - 1;
                    continue 'after_list;
                }
            }
            piece.copy(self.source, from..self.source.len());
            self.is_finished = true;
            return Some(piece);
        }
    }

    fn reopening(&self) -> Piece {
        let mut piece = Piece::default();
        for (header, _) in &self.headers {
            piece.copy(self.source, header.clone());
            piece.text.push('\n');
        }
        for bracket in &self.brackets {
            piece.copy(self.source, bracket.clone());
        }
        piece
    }

    /// Takes note of a token, and says whether a piece may end after it.
    #[inline]
    fn follow(&mut self, kind: TokenKind, span: Range<usize>) -> bool {
        use TokenKind::*;
        match (kind, &mut self.header) {
            (Whitespace | Comment | Eof, _) => return false,
            (Newline, _) if self.brackets.is_empty() => self.end_statement(),
            (Newline, _) => {}
            (_, Some((end, dots))) => {
                *end = span.end;
                *dots += usize::from(kind == Dot);
            }
            (LeftSquareBracket, None) if self.brackets.is_empty() && self.item_start.is_none() => {
                self.header = Some((span.end, 0));
                self.item_start = Some(span.start);
            }
            (LeftSquareBracket | LeftCurlyBracket, None) => {
                self.brackets.push(self.item_start.take().unwrap_or(span.start)..span.end);
                return false;
            }
            (RightSquareBracket | RightCurlyBracket, None) => {
                self.brackets.pop();
                self.item_start = Some(span.start);
            }
            (Comma, None) => self.item_start = None,
            (_, None) => self.item_start = self.item_start.or(Some(span.start)),
        }
        self.item_start.is_none()
    }

    fn end_statement(&mut self) {
        let start = self.item_start.take().unwrap_or(0);
        let Some((end, dots)) = self.header.take() else { return };
        // A header ends the tables below the top that are as deep as its own, and one of its own name.
        let source = self.source;
        self.headers.retain(|(earlier, earlier_dots)| {
            *earlier_dots < dots || (*earlier_dots == 0 && source[earlier.clone()] != source[start..end])
        });
        if self.headers.len() == MOST_HEADERS {
            self.headers.remove(0);
        }
        self.headers.push((start..end, dots));
    }
}
