//! Finds the text that has the shape of a path.

use super::commands::Command;
use super::page::{Page, extension};
use super::wording::Stance;
use crate::base::path;
use crate::parse::markdown::Extent;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Code,
    Prose,
    /// It is the script that a command runs.
    Run,
}

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    /// A slice of the page's text.
    pub written: &'a str,
    /// The folder that a variable before it stands for.
    pub base: Option<&'a str>,
    pub setting: Setting,
}

impl<'a> Mention<'a> {
    /// The folders that it may start from.
    pub fn bases<'s>(&'s self, page: &'s Page<'a>) -> &'s [&'a str] {
        if self.base.is_some() { self.base.as_slice() } else { &page.bases }
    }

    pub fn stance(&self, page: &Page<'_>) -> Stance {
        let range = page.range_of(self.written);
        match self.setting {
            Setting::Run if page.is_hedged_command(range.start) => Stance::Doubts,
            Setting::Run => Stance::Uses,
            Setting::Code | Setting::Prose => page.stance(&range),
        }
    }

    pub fn locate(&self, page: &Page<'a>) -> Option<String> {
        self.bases(page).iter().find_map(|base| page.find(base, self.written))
    }
}

pub fn find<'a>(page: &Page<'a>, commands: &[Command<'a>]) -> Vec<Mention<'a>> {
    let spans = page.markdown().code_spans.iter().map(|span| span.content.of(page.text));
    let scripts = commands.iter().filter(|it| it.dir.is_none()).filter_map(Command::script);
    (spans.map(|written| (written, Setting::Code)))
        .chain(scripts.map(|written| (written, Setting::Run)))
        .chain(in_prose(page).map(|written| (written, Setting::Prose)))
        .filter_map(|(written, setting)| {
            let (base, written) = page.anchor(written)?;
            let written = without_place(written);
            let is_label = || is_in_link(page, page.range_of(written).start);
            ((is_path(written) || page.is_spaced_path(written)) && !is_label()).then_some(Mention {
                written,
                base,
                setting,
            })
        })
        .collect()
}

/// The words of the prose that end in a file's type, and are Markdown files or have a folder.
fn in_prose<'a>(page: &Page<'a>) -> impl Iterator<Item = &'a str> {
    let text = page.text;
    // What follows a backslash is the rest of a word.
    let runs = page.markdown().prose.iter().filter(move |run| !text[..run.start()].ends_with('\\'));
    let runs = runs.map(move |run| run.of(text));
    let runs = runs.filter(|run| {
        let mut marks = memchr::memchr2_iter(b'/', b'.', run.as_bytes());
        marks.any(|at| run[at..].starts_with('/') || run[at..].starts_with(".md"))
    });
    runs.flat_map(str::split_ascii_whitespace)
        .filter(|word| word.bytes().any(|byte| byte == b'.'))
        .map(|word| word.trim_start_matches(['(', '"', '\'']))
        .map(|word| word.trim_end_matches([')', '"', '\'', '.', ',', ':', ';']))
        .filter(|word| extension(word).is_some_and(|it| it == "md" || word.contains('/')))
}

/// Drops the line, heading or item that follows a file: `a.rs:12`, `a.md#top`, `a.py::test`.
pub fn without_place(written: &str) -> &str {
    let file = written.split([':', '#']).next().unwrap_or(written);
    if extension(file).is_some() { file } else { written }
}

/// Without a leading `./` or a trailing `/`.
pub fn plain(written: &str) -> &str {
    path::undotted(written).trim_end_matches('/')
}

pub fn is_path_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '/')
}

fn is_path(written: &str) -> bool {
    written.chars().all(is_path_part)
        && !written.starts_with(['/', '-'])
        && written.contains(char::is_alphabetic)
        && (written.contains('/') || extension(written).is_some())
}

/// A link's label often repeats its destination, which is judged in its place.
fn is_in_link(page: &Page<'_>, offset: usize) -> bool {
    let before = Extent::from(0..offset + 1).select(&page.markdown().links, |link| link.extent);
    before.last().is_some_and(|link| link.extent.contains(offset))
}
