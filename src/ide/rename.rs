//! Gives something a new name wherever it is mentioned. A refusal is a sentence for the user.

use super::View;
use super::mentions::heading_words;
use super::occurrence::{Occurrence, Subject, Usage};
use super::relocate::{Change, Move};
use crate::base::{Span, path, words};
use crate::check::symbols::Meaning;
use crate::model::{Builtin, Kind};
use crate::parse::markdown::{Heading, Markdown, slug};
use crate::workspace::{EntryKind, Source, bundled};

/// These would be read as something else where a name is used.
const RESERVED: &[&str] =
    &["true", "false", "not", "and", "or", "if", "then", "else", "on", "after"];

impl View<'_> {
    /// The text at `offset` that stands for something that can be renamed, and its present name.
    pub fn renamable(
        &self,
        source: &Source,
        offset: usize,
    ) -> Result<Option<(Span, String)>, String> {
        let Some(occurrence) = self.occurrence_at(source, offset) else { return Ok(None) };
        self.rename_target(occurrence).map(|(occurrence, name)| Some((occurrence.span, name)))
    }

    pub fn rename(&self, source: &Source, offset: usize, new: &str) -> Result<Change, String> {
        let (Occurrence { subject, .. }, old) =
            self.rename_target(self.occurrence_at(source, offset).ok_or_else(nothing)?)?;
        if new == old {
            return Ok(Change::default());
        }
        let moved = match &subject {
            Subject::Heading(heading) => return self.retitle(*heading, new),
            Subject::Path(from) => Some(self.sibling(from, new)?),
            Subject::Page(page) => {
                self.check_name(&subject, new)?;
                self.carrier(page, &old, new)?
            }
            _ => self.check_name(&subject, new).map(|()| None)?,
        };
        let mut edits = Vec::new();
        for occurrence in self.every_occurrence() {
            let span = occurrence.span;
            let is_name = !matches!(subject, Subject::Path(_)) && self.workspace.text(span) == old;
            if is_name && occurrence.subject == subject {
                self.check_editable(self.workspace.source(span.file).path())?;
                edits.push((span, new.to_owned()));
            } else {
                edits.extend(self.rerouted(&occurrence, moved.as_slice()));
            }
        }
        Ok(Change { edits, moved })
    }

    fn rename_target(&self, mut occurrence: Occurrence) -> Result<(Occurrence, String), String> {
        let written = self.workspace.text(occurrence.span);
        let path_of = |span: &Span| self.workspace.source(span.file).path();
        let (home, name) = match &occurrence.subject {
            Subject::Declared(name) => (path_of(name), written),
            Subject::Page(page) => (&**page, written),
            Subject::Path(path) if path.is_empty() => return Err(nothing()),
            Subject::Path(path) => (&**path, path::file_name(path)),
            Subject::Heading(heading) => {
                let target = self.workspace.source(heading.file);
                let mut headings = target.markdown().headings.iter();
                let found =
                    headings.find(|it| it.extent.range() == heading.range()).ok_or_else(nothing)?;
                (target.path(), &target.text()[heading_words(found.extent, target.text())])
            }
            Subject::Task(_) => return Err(nothing()),
        };
        self.check_editable(home)?;
        let mut name = name.to_owned();
        // A skill's file and folder follow its name.
        if let (Subject::Path(_), Subject::Page(page)) =
            (&occurrence.subject, self.owner(&occurrence.subject))
        {
            split_carrier(&page).1.clone_into(&mut name);
            occurrence.subject = Subject::Page(page);
        }
        Ok((occurrence, name))
    }

    fn check_editable(&self, path: &str) -> Result<(), String> {
        if bundled::is_bundled(path) {
            Err(format!("a bundled ruleset, {}, has this name", words::code(path::file_name(path))))
        } else if self.survey.is_generated(path) {
            Err(format!("{} is generated; rename its source", words::code(path)))
        } else {
            Ok(())
        }
    }

    fn check_name(&self, subject: &Subject, new: &str) -> Result<(), String> {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
        };
        if !new.split('-').all(is_word) || !new.contains(char::is_alphabetic) {
            return Err("names are in lower case, with `-` between words".to_owned());
        }
        let definitions = &self.checked.symbols.definitions;
        let own = definitions.iter().find(|it| self.subject_of(it) == *subject);
        let own = own.map_or(&Meaning::Declaration(Kind::Skill), |definition| &definition.meaning);
        let clashes = |other: &Meaning| match (own, other) {
            (Meaning::Declaration(a), Meaning::Declaration(b)) => {
                a == b || Kind::INVOKED.contains(a) && Kind::INVOKED.contains(b)
            }
            _ => true,
        };
        let hides_a_fact =
            !matches!(own, Meaning::Declaration(_)) && new.parse::<Builtin>().is_ok();
        if RESERVED.contains(&new) || hides_a_fact {
            return Err(format!("`{new}` has a meaning in the language"));
        }
        let is_bundled = |span: Span| bundled::is_bundled(self.workspace.source(span.file).path());
        let rivals = definitions.iter().filter(|it| it.name == new && clashes(&it.meaning));
        let mut rivals = rivals
            .filter(|it| matches!(it.meaning, Meaning::Declaration(_)) || !is_bundled(it.span));
        let is_invoked = matches!(own, Meaning::Declaration(kind) if Kind::INVOKED.contains(kind));
        if rivals.any(|it| self.subject_of(it) != *subject)
            || is_invoked
                && self.invoked_as(new).iter().any(|(_, it)| self.named_at(it) != *subject)
        {
            return Err(format!("something is already named `{new}`"));
        }
        Ok(())
    }

    /// The move of the file or folder that gives a page its name.
    fn carrier(&self, page: &str, old: &str, new: &str) -> Result<Option<Move>, String> {
        let (from, stem) = split_carrier(page);
        let renamed = || self.sibling(from, &path::file_name(from).replacen(stem, new, 1));
        (stem == old).then(renamed).transpose()
    }

    fn sibling(&self, from: &str, name: &str) -> Result<Move, String> {
        if name.contains(|c: char| c.is_control() || "/\\\"".contains(c))
            || name.trim_matches(['.', ' ']).is_empty()
        {
            return Err(format!("{} cannot be a file's name", words::code(name)));
        }
        let to = path::join(path::parent(from), name);
        if self.workspace.store().kind(&to).is_some() {
            return Err(format!("{} already exists", words::code(&to)));
        }
        let mut links =
            self.workspace.tree().entries().iter().filter(|it| it.kind == EntryKind::Link);
        let is_moved = |path: &str| path == from || path::below(path, from).is_some();
        let breaks = |link: &str| {
            !is_moved(link) && self.workspace.find(link).is_some_and(|it| is_moved(&it))
        };
        match links.find(|link| breaks(&link.path)) {
            Some(link) => {
                Err(format!("the link {} would break; remove it first", words::code(&link.path)))
            }
            None => Ok(Move { from: from.to_owned(), to }),
        }
    }

    fn retitle(&self, heading: Span, title: &str) -> Result<Change, String> {
        let source = self.workspace.source(heading.file);
        let mut text = source.text().to_owned();
        text.replace_range(heading_words(heading.range().into(), source.text()), title);
        let (old, new) = (source.markdown(), Markdown::parse(&text));
        let is_this = |it: &Heading| it.extent.range() == heading.range();
        let place = old.headings.iter().position(is_this).ok_or_else(nothing)?;
        let anchor = new.headings.get(place).map(|it| slug(&it.text)).unwrap_or_default();
        if anchor.is_empty() || title.contains('\n') || old.headings.len() != new.headings.len() {
            return Err("a heading is one line, with words in it".to_owned());
        }
        let (old_anchors, new_anchors) = (old.anchors(source.text()), new.anchors(&text));
        if old_anchors.iter().any(|(name, at)| *name == anchor && at.range() != heading.range()) {
            return Err(format!("another heading has the anchor `{anchor}`"));
        }
        // The later headings of the old title are numbered afresh.
        let anchors = old_anchors.iter().zip(&new_anchors).take(old.headings.len());
        let changed: Vec<_> = anchors.filter(|(old, new)| old.0 != new.0).collect();
        let edits = self.every_occurrence().into_iter().filter_map(|it| {
            let Subject::Heading(to) = it.subject else { return None };
            if it.usage == Usage::Declares {
                return (to == heading).then(|| (it.span, title.to_owned()));
            }
            let (_, (name, _)) =
                changed.iter().find(|((_, at), _)| source.span(at.range()) == to)?;
            Some((it.span, name.clone()))
        });
        Ok(Change { edits: edits.collect(), moved: None })
    }
}

fn nothing() -> String {
    "there is nothing to rename here".to_owned()
}

/// The file or folder that a page is named after, and that name.
fn split_carrier(page: &str) -> (&str, &str) {
    match path::file_name(page) {
        "SKILL.md" | "AGENT.md" => (path::parent(page), path::file_name(path::parent(page))),
        name => (page, name.split('.').next().unwrap_or(name)),
    }
}
