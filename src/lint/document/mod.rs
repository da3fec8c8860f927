//! Markdown files against the schemas that `document` declares.

mod field;
mod line;
mod outline;
mod refs;
mod section;
mod value;

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::File;
use super::{Context, Lint};
use crate::base::{Finding, Regex, Span, path, words};
use crate::model::{Document, Part};
use crate::parse::frontmatter::Dialect;
use crate::rule;
use crate::workspace::Source;
use outline::Section;
use value::Value;

rule! {
    /// A Markdown file does not follow the `document` that covers it.
    ///
    /// A `document` is a rule of the project's own: the frontmatter, sections, fields and patterns
    /// that some files must have. Each finding points to the part of the schema that it breaks.
    ///
    /// ```forge
    /// document plan "plans/*.md" {
    ///   section task /^Task (?<id>\d+):/ {
    ///     level = 3
    ///     field "Acceptance" { required }
    ///     field "Depends on" { refs = task, acyclic }
    ///   }
    /// }
    /// ```
    DOCUMENT_SCHEMA = "document-schema", Error
}

pub static LINTS: &[Lint] = &[Lint { rule: &DOCUMENT_SCHEMA, check }];

#[derive(Default)]
pub struct Index {
    /// The stems of each document's files.
    stems: OnceLock<FxHashMap<String, FxHashSet<String>>>,
}

fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    for document in &context.model.documents {
        if file.paths().any(|path| document.covers(path)) {
            let source = file.source(context.workspace);
            let whole = Section::of_file(source, &document.body);
            let judge = Judge { context, source, text: source.text(), document, whole: &whole };
            judge.file(findings);
        }
    }
}

/// One file and one schema for it.
struct Judge<'a> {
    context: &'a Context<'a>,
    source: &'a Source,
    text: &'a str,
    document: &'a Document,
    whole: &'a Section<'a>,
}

/// The part of a schema that a finding breaks: where it is declared, and its `help`.
#[derive(Clone, Copy)]
struct Clause<'a>(Span, Option<&'a str>);

impl Judge<'_> {
    fn file(&self, findings: &mut Vec<Finding>) {
        let clause = self.whole.clause();
        if let Some(fault) = self.source.fault() {
            return findings.push(self.fault(clause, 0..0, format!("this file {fault}")));
        }
        let name = path::file_name(self.source.path());
        if let Some(pattern) = self.document.filename.as_ref().filter(|it| !matches(it, name)) {
            let message = format!("this file's name must match {}", shown(pattern));
            findings.push(self.fault(clause, 0..0, message));
        }
        self.frontmatter(findings);
        self.section(self.whole, findings);
        self.references(findings);
    }

    fn frontmatter(&self, findings: &mut Vec<Finding>) {
        let (keys, clause) = (&self.document.frontmatter, self.whole.clause());
        let is_closed = self.document.body.closed.contains(&Part::Frontmatter);
        let frontmatter = self.source.frontmatter();
        let is_broken = frontmatter.is_some_and(|it| it.error(Dialect::Claude).is_some());
        if is_broken && (is_closed || !keys.is_empty()) {
            return findings.push(self.fault(clause, 0..0, "the frontmatter is not valid YAML"));
        }
        for key in keys {
            match frontmatter.and_then(|it| it.entry(&key.label)) {
                Some(entry) => self.value(key, &Value::of_entry(entry, self.text), findings),
                None if key.required => {
                    let message = format!("the frontmatter has no `{}`", key.label);
                    findings.push(self.fault(key.into(), 0..0, message));
                }
                None => {}
            }
        }
        for entry in frontmatter.filter(|_| is_closed).into_iter().flat_map(|it| it.entries()) {
            if !keys.iter().any(|key| key.label == entry.key) {
                let message =
                    format!("{} is not a key of this frontmatter", words::code(&entry.key));
                let nearest = words::nearest(&entry.key, keys.iter().map(|key| key.label.as_str()));
                findings
                    .push(self.fault(clause, entry.key_range.clone(), message).suggest(nearest));
            }
        }
    }

    fn fault(&self, clause: Clause<'_>, at: Range<usize>, message: impl Into<String>) -> Finding {
        let Clause(declared, help) = clause;
        let finding = DOCUMENT_SCHEMA.at(self.source.span(at), message);
        let finding = finding.note(declared, format!("from `document {}`", self.document.name));
        Finding { help: help.map(str::to_owned), ..finding }
    }

    fn has_file(&self, document: &str, wanted: &str) -> bool {
        let stems = self.context.survey.documents.stems.get_or_init(|| {
            let stems_of = |document: &Document| {
                let paths = self.context.workspace.tree().entries().iter().map(|it| &*it.path);
                paths.filter(|path| document.covers(path)).map(|it| stem(it).to_owned()).collect()
            };
            self.context.model.documents.iter().map(|it| (it.name.clone(), stems_of(it))).collect()
        });
        stems.get(document).is_some_and(|stems| stems.contains(wanted))
    }
}

fn stem(path: &str) -> &str {
    let name = path::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn matches(pattern: &Regex, text: &str) -> bool {
    pattern.matches(text) == Some(true)
}

fn shown(pattern: &Regex) -> String {
    words::code(&format!("/{}/", pattern.as_str()))
}

/// Each match in `text`: its group `id` where it has one, else all of it.
fn find_all<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let all = pattern.compiled().into_iter().flat_map(move |regex| regex.captures_iter(text));
    all.filter_map(|found| Some(found.get_group_by_name("id").or(found.get_group(0))?.range()))
}
