//! Reads `layout` and `captions`: where pictures put the clocks, and what they write over them.

use super::drawing::{bad_drawing, each_row};
use super::field::{Entries, Field};
use super::scope::Scope;
use super::shape::{ClockList, Drawing};
use crate::model::Layout;

const HELP: &str = "a layout is \"centred\", or names each clock once, in rows, with `.` for a gap";

impl Scope<'_> {
    pub fn is_centred(&self, layout: Field<Drawing>) -> bool {
        let text = self.reader.document.text(layout.spot).trim();
        ["centred", "centered"].iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
    }

    pub fn layout(&self, field: Field<Drawing>) -> Option<Layout> {
        if self.is_centred(field) { self.centred_layout(field) } else { self.drawn_layout(field) }
    }

    pub fn captions(&self, table: Field<Entries<ClockList>>) -> Option<Vec<(String, Vec<usize>)>> {
        let entries = self.reader.entries(table, "a table from texts to clocks, such as { Front = [0, 1] }")?;
        self.reader.all(entries.map(|(text, list)| Some((text.into(), self.clock_list(list)?))))
    }

    fn centred_layout(&self, field: Field<Drawing>) -> Option<Layout> {
        let Some(board) = &self.clocks.board else {
            let message = "there is no board whose rows could be centred";
            let help = "add `columns` or a [grid], or draw the rows: layout = \"a b / c d e\"";
            return self.reader.refuse(bad_drawing(message, help, field.span()));
        };
        let mut clocks = (0..).map(Some);
        Some(Layout { rows: board.row_widths.iter().map(|&width| clocks.by_ref().take(width).collect()).collect() })
    }

    fn drawn_layout(&self, field: Field<Drawing>) -> Option<Layout> {
        let reader = self.reader;
        let mut is_drawn = vec![false; self.clocks.count()];
        let mut rows = Vec::new();
        each_row(reader, field, |row, locate| {
            reader.claim(128 + 8 * row.len(), field.span())?;
            let place = |word: &str| {
                let span = locate(word);
                if word == "." {
                    return Some(None);
                }
                let clock = self.clock_by_key(word, span.clone())?;
                if std::mem::replace(&mut is_drawn[clock], true) {
                    let message = format!("clock {} is drawn twice", self.clocks.name(clock));
                    return reader.refuse(bad_drawing(message, HELP, span));
                }
                Some(Some(clock as u32))
            };
            rows.push(row.split_whitespace().map(place).collect::<Option<_>>()?);
            Some(())
        })?;
        if let Some(clock) = is_drawn.iter().position(|is_drawn| !is_drawn) {
            let message = format!("the layout leaves out clock {}", self.clocks.name(clock));
            return reader.refuse(bad_drawing(message, HELP, field.span()));
        }
        Some(Layout { rows })
    }
}
