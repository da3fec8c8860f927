//! What each piece of text stands for. Definitions, references, links and renames all follow from it.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::{View, is_forge, syntax};
use crate::base::path::is_markdown;
use crate::base::words::is_name_part;
use crate::base::{Span, path};
use crate::check::symbols::Definition;
use crate::emit::block;
use crate::lint::inventory::Role;
use crate::model::Type;
use crate::workspace::{EntryKind, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The name in a declaration of the language.
    Declared(Span),
    /// The skill, command, agent or rule that is written in this file.
    Page(String),
    /// A file or a folder.
    Path(String),
    Heading(Span),
    /// A make target, a just recipe or a package script.
    Task(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Declares,
    /// A link's destination, from the file's folder.
    Link,
    /// The same, from the root.
    RootedLink,
    /// A path in a hook's command, outside quotes.
    ShellWord,
    /// An `@path` import.
    Import,
    /// A path in a string of the language, from the file's folder.
    Quoted,
    /// A name, or a path from any folder above the file.
    Mention,
}

#[derive(Clone, Debug)]
pub struct Occurrence {
    pub span: Span,
    pub subject: Subject,
    pub usage: Usage,
}

impl View<'_> {
    /// Where the thing at `offset` is declared. For a file or a folder, its start.
    pub fn definition(&self, source: &Source, offset: usize) -> Option<Span> {
        match self.occurrence_at(source, offset)?.subject {
            Subject::Declared(span) | Subject::Heading(span) | Subject::Task(span) => Some(span),
            Subject::Page(path) => Some(self.start_of(&path)),
            Subject::Path(path) => Some(self.start_of(&self.file_for(&path)?)),
        }
    }

    pub fn references(&self, source: &Source, offset: usize, with_declaration: bool) -> Vec<Span> {
        let Some(asked) = self.occurrence_at(source, offset) else { return Vec::new() };
        let subject = self.owner(&asked.subject);
        let all = self.every_occurrence().into_iter();
        all.filter(|it| with_declaration || it.usage != Usage::Declares)
            .filter(|it| self.owner(&it.subject) == subject)
            .map(|it| it.span)
            .collect()
    }

    /// The text in a file that leads to another file, and that file's path.
    pub fn links(&self, source: &Source) -> Vec<(Span, String)> {
        let link = |it: Occurrence| match it.subject {
            Subject::Path(path) => Some((it.span, self.file_for(&path)?)),
            _ => None,
        };
        self.occurrences_in(source).into_iter().filter_map(link).collect()
    }

    pub(super) fn occurrence_at(&self, source: &Source, offset: usize) -> Option<Occurrence> {
        let touched = self.occurrences_in(source).into_iter().filter(|it| it.span.touches(offset));
        touched.min_by_key(|it| it.span.range().len())
    }

    /// Those in all that people write, which leaves out what forge generates.
    pub(super) fn every_occurrence(&self) -> Vec<Occurrence> {
        let tree = self.workspace.tree().entries().iter().filter(|it| it.kind == EntryKind::File);
        let markdown = tree.map(|entry| &*entry.path).filter(|path| is_markdown(path));
        let paths: BTreeSet<&str> = markdown.chain(self.linter.paths()).collect();
        let written = paths.into_par_iter().filter(|path| !self.survey.is_generated(path));
        let written = written.flat_map_iter(|path| {
            let source = self.workspace.open(path);
            let generated = block::find(source.text()).unwrap_or_default();
            self.written_in(source)
                .into_iter()
                .filter(move |it| !generated.contains(&it.span.start))
        });
        let mut all: Vec<_> = written.chain(self.compiled()).collect();
        all.sort_by_key(|it| (self.workspace.source(it.span.file).path(), it.span));
        all.dedup_by_key(|it| (it.span, it.usage == Usage::Declares));
        all
    }

    /// The skill or agent whose file or folder `subject` is, or else `subject` itself.
    pub(super) fn owner(&self, subject: &Subject) -> Subject {
        let Subject::Path(path) = subject else { return subject.clone() };
        let is_named = |file: &String| {
            let role = self.survey.find(file).map(|file| file.role);
            matches!(role, Some(Role::Skill | Role::Command | Role::Agent))
        };
        self.file_for(path).filter(is_named).map_or_else(|| subject.clone(), Subject::Page)
    }

    pub(super) fn subject_of(&self, definition: &Definition) -> Subject {
        let path = self.workspace.source(definition.span.file).path();
        if is_forge(path) || !definition.span.range().is_empty() {
            Subject::Declared(definition.span)
        } else {
            self.page(path)
        }
    }

    pub(super) fn declared_at(&self, name: Span) -> Option<&Definition> {
        self.checked.symbols.definitions.iter().find(|definition| definition.span == name)
    }

    /// The file at `path`, or the one that stands for the folder there.
    pub(super) fn file_for(&self, path: &str) -> Option<String> {
        let tree = self.workspace.tree();
        if tree.kind(path) != Some(EntryKind::Dir) {
            return Some(path.to_owned());
        }
        let fronts = ["SKILL.md", "AGENT.md", "_INDEX.md", "README.md"];
        fronts.iter().map(|name| path::join(path, name)).find(|file| tree.kind(file).is_some())
    }

    fn start_of(&self, path: &str) -> Span {
        self.workspace.open(path).span(0..0)
    }

    fn occurrences_in(&self, source: &Source) -> Vec<Occurrence> {
        let mut found = self.compiled();
        found.retain(|it| it.span.file == source.id());
        found.extend(self.written_in(source));
        found.sort_by_key(|it| it.span);
        found.dedup_by_key(|it| it.span);
        found
    }

    fn written_in(&self, source: &Source) -> Vec<Occurrence> {
        if is_forge(source.path()) { self.in_broken_code(source) } else { self.mentions(source) }
    }

    /// Those that the checker recorded.
    fn compiled(&self) -> Vec<Occurrence> {
        let symbols = &self.checked.symbols;
        let name = |span, definition, usage| Occurrence {
            span,
            subject: self.subject_of(definition),
            usage,
        };
        let declared = symbols.definitions.iter().filter(|it| !it.span.range().is_empty());
        let declared = declared.map(|it| name(it.span, it, Usage::Declares));
        let uses = symbols.uses.iter();
        let uses = uses.map(|&(span, at)| name(span, &symbols.definitions[at], Usage::Mention));
        let paths = symbols.paths.iter().filter_map(|(span, path)| self.named_path(*span, path));
        let patterns = symbols.expected.iter();
        let patterns =
            patterns.filter(|(_, ty)| matches!(ty.innermost(), Type::Glob | Type::Pattern));
        let folders =
            patterns.filter_map(|&(span, _)| self.start_of_glob(self.unquoted(span)?, ""));
        declared.chain(uses).chain(paths).chain(folders).collect()
    }

    fn named_path(&self, span: Span, path: &str) -> Option<Occurrence> {
        let is_bundled = crate::workspace::bundled::is_bundled(path);
        let span =
            if is_bundled { self.unquoted(span).unwrap_or(span) } else { self.unquoted(span)? };
        let path = if is_bundled { path.to_owned() } else { self.workspace.find(path)? };
        Some(Occurrence { span, subject: Subject::Path(path), usage: Usage::Quoted })
    }

    /// The literal folders that the glob at `span` starts with, if they are in `base`.
    pub(super) fn start_of_glob(&self, span: Span, base: &str) -> Option<Occurrence> {
        let glob = self.workspace.text(span);
        let literal = glob.find(['*', '?', '[', '{']).map_or(glob, |at| path::parent(&glob[..at]));
        let found = self.workspace.find(&path::resolve(base, literal)?).filter(|it| it != base)?;
        let span = Span { end: span.start + literal.len(), ..span };
        Some(Occurrence { span, subject: Subject::Path(found), usage: Usage::Mention })
    }

    fn unquoted(&self, string: Span) -> Option<Span> {
        let inner = self.workspace.text(string).strip_prefix('"')?.strip_suffix('"')?;
        let span = Span { start: string.start + 1, end: string.end - 1, ..string };
        (!inner.contains('"')).then_some(span)
    }

    /// In what does not parse, a word is taken for the one thing that has that name.
    fn in_broken_code(&self, source: &Source) -> Vec<Occurrence> {
        let guess = |word: Range<usize>| {
            let name = &source.text()[word.clone()];
            let is_field = source.text()[word.end..].trim_start().starts_with('=');
            let mut namesakes =
                self.checked.symbols.definitions.iter().filter(|it| it.name == name);
            let (only, span) = (namesakes.next()?, source.span(word));
            (namesakes.next().is_none() && only.span != span && !is_field).then(|| Occurrence {
                span,
                subject: self.subject_of(only),
                usage: Usage::Mention,
            })
        };
        let mut words = Vec::<Range<usize>>::new();
        for broken in syntax::broken(&syntax::parse(source)) {
            let mut nesting = syntax::Nesting::default();
            for (at, c) in source.text()[broken.range()].char_indices() {
                let at = broken.start + at;
                nesting.read(&source.text()[at..]);
                match words.last_mut() {
                    _ if !is_name_part(c) || !nesting.is_code() => {}
                    Some(word) if word.end == at => word.end += c.len_utf8(),
                    _ => words.push(at..at + c.len_utf8()),
                }
            }
        }
        words.into_iter().filter_map(guess).collect()
    }
}
