//! The text of a skill or a command, and the `$1` in it.

use std::ops::Range;

use crate::base::path;
use crate::host::Host;
use crate::lint::Context;
use crate::lint::inventory::{File, Place, Role};
use crate::parse::markdown::{CodeBlock, Extent};
use crate::workspace::Source;

pub struct Prompt<'a> {
    pub source: &'a Source,
    pub role: Role,
    pub body_start: usize,
}

/// A `$` and one digit. With more digits there is no such argument, and the text stays as it is.
pub struct Placeholder {
    pub range: Range<usize>,
    pub index: usize,
}

impl<'a> Prompt<'a> {
    pub fn of(context: &Context<'a>, file: &File) -> Option<Self> {
        // In `.opencode/skills` and the like, it is another tool that loads the text.
        let is_anothers =
            file.place == Place::Loose && path::file_name(&file.home).starts_with('.');
        let is_prompt = matches!(file.role, Role::Skill | Role::Command);
        (is_prompt && file.is_for(Host::Claude) && !is_anothers).then(|| {
            let source = file.source(context.workspace);
            Self {
                source,
                role: file.role,
                body_start: source.frontmatter().map_or(0, |it| it.body_start),
            }
        })
    }

    /// Where `byte` is in the body.
    pub fn places_of(&self, byte: u8) -> impl Iterator<Item = usize> {
        let body = &self.source.text().as_bytes()[self.body_start..];
        memchr::memchr_iter(byte, body).map(|at| self.body_start + at)
    }

    pub fn placeholders(&self) -> impl Iterator<Item = Placeholder> {
        let text = self.source.text();
        self.places_of(b'$').filter_map(move |at| {
            let index = text[at + 1..].chars().next()?.to_digit(10)? as usize;
            let is_longer =
                text[at + 2..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
            (!is_longer && !text[..at].ends_with('\\'))
                .then_some(Placeholder { range: at..at + 2, index })
        })
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Extent> {
        let started =
            Extent::from(0..offset).select(&self.source.markdown().code_spans, |it| it.extent);
        started.last().map(|span| span.extent).filter(|extent| extent.contains(offset))
    }

    pub fn code_block_at(&self, offset: usize) -> Option<&'a CodeBlock> {
        let started =
            Extent::from(0..offset + 1).select(&self.source.markdown().code_blocks, |it| it.extent);
        started.last().filter(|block| block.extent.contains(offset))
    }
}
