use std::ops::Range;

use super::BOM;

/// A 1-based line and column. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Where each line of a text starts.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    len: usize,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self::ending_at(text, memchr::memchr_iter(b'\n', text.as_bytes()))
    }

    /// To an editor, a carriage return alone ends a line too.
    pub fn for_editor(text: &str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        Self::ending_at(text, ends.filter(|&end| !text[end..].starts_with("\r\n")))
    }

    fn ending_at(text: &str, ends: impl Iterator<Item = usize>) -> Self {
        let first = if text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        Self {
            starts: std::iter::once(first).chain(ends.map(|end| end + 1)).collect(),
            len: text.len(),
        }
    }

    /// The 0-based line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// The bytes of a 0-based line, with its line end. Past the last line, the end of the text.
    pub fn range(&self, line: usize) -> Range<usize> {
        let start = |line: usize| self.starts.get(line).copied().unwrap_or(self.len);
        start(line)..start(line + 1)
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.line_of(offset);
        let before = text.get(self.range(line).start..offset).unwrap_or_default();
        Position { line: line + 1, column: before.chars().count() + 1 }
    }
}
