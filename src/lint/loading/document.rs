//! A file as each of its hosts reads it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::{Edit, Finding, Fix, Span, path};
use crate::host::Host;
use crate::host::formats::{Format, Key, Syntax};
use crate::lint::Context;
use crate::lint::inventory::{File, Place, Role};
use crate::parse::data::Node;
use crate::workspace::Source;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub file: &'a File,
    pub host: Host,
    pub format: &'static Format,
    pub source: &'a Source,
}

impl<'a> Document<'a> {
    /// One for each host that reads keys from `file`.
    pub fn all(context: &Context<'a>, file: &'a File) -> impl Iterator<Item = Self> + use<'a> {
        let workspace = context.workspace;
        // Gemini CLI asks more of a shared skill than Codex does, which matters only to its users.
        let is_bystander = move |host| {
            let has = |name| workspace.tree().kind(&path::join(&file.home, name)).is_some();
            host == Host::Gemini && file.hosts.len() > 1 && !has(".gemini") && !has("GEMINI.md")
        };
        let source = file.source(workspace);
        formats(file)
            .filter(move |&(host, _)| !is_bystander(host))
            .map(move |(host, format)| Self { file, host, format, source })
            .filter(|document| document.source.fault().is_none())
    }

    /// As `host` reads `file`, if it does.
    pub fn of(context: &Context<'a>, file: &'a File, host: Host) -> Option<Self> {
        Self::all(context, file).find(|document| document.host == host)
    }

    /// Adds what `check` finds for each host. Of several that find one fault, the first speaks.
    pub fn check_each(
        context: &Context<'a>,
        file: &'a File,
        findings: &mut Vec<Finding>,
        check: impl Fn(Self, &mut Vec<Finding>),
    ) {
        let mut found = Vec::new();
        for document in Self::all(context, file) {
            let earlier: FxHashSet<Span> = found.iter().map(|it: &Finding| it.span).collect();
            let mut own = Vec::new();
            check(document, &mut own);
            found.extend(own.into_iter().filter(|it| !earlier.contains(&it.span)));
        }
        findings.append(&mut found);
    }

    /// `None` where there is nothing that this host can parse.
    pub fn root(self) -> Option<&'a Node> {
        match self.format.syntax {
            Syntax::Frontmatter(dialect) => {
                let frontmatter = self.source.frontmatter()?;
                let is_read = dialect.is_none_or(|it| frontmatter.error(it).is_none());
                frontmatter.root.as_ref().filter(|_| is_read)
            }
            Syntax::Json | Syntax::JsonWithComments => self.source.json().root.as_ref(),
            Syntax::Toml => self.source.toml().root.as_ref().ok(),
        }
    }

    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.root()?.get(key)
    }

    pub fn items_of(self, key: &str) -> &'a [Node] {
        self.root().map_or(&[], |root| root.items_of(key))
    }

    pub fn has_frontmatter(self) -> bool {
        matches!(self.format.syntax, Syntax::Frontmatter(_))
    }

    pub fn span(self, range: &Range<usize>) -> Span {
        self.source.span(range.clone())
    }

    /// Where `part` of a string is written.
    pub fn span_of(self, node: &Node, part: &str) -> Span {
        self.source.span(node.range_of(part, self.source.text()))
    }

    /// `fault`, and the `outcome` that it has on this host.
    pub fn so(self, fault: impl std::fmt::Display, outcome: &str) -> String {
        format!("{fault}, so {} {outcome}", self.host.title())
    }

    /// What the file is called in messages.
    pub fn noun(self) -> &'static str {
        match self.file.role {
            Role::Skill => "skill",
            Role::Command => "command",
            Role::Agent => "agent",
            Role::Rule => "rule",
            _ => "file",
        }
    }
}

fn formats(file: &File) -> impl Iterator<Item = (Host, &'static Format)> {
    let in_plugin = file.place == Place::Plugin;
    file.hosts.iter().filter_map(move |&host| Some((host, host.format(file.role, in_plugin)?)))
}

/// The keys that any of its hosts reads in a file's frontmatter, each once.
pub fn frontmatter_keys(file: &File) -> Vec<&'static Key> {
    let markdown = formats(file).filter(|(_, it)| matches!(it.syntax, Syntax::Frontmatter(_)));
    let mut keys: Vec<&Key> = markdown.flat_map(|(_, format)| format.root.keys).collect();
    keys.sort_by_key(|key| key.name);
    keys.dedup_by_key(|key| key.name);
    keys
}

/// A fix of one edit.
pub fn replace(title: &str, range: Range<usize>, text: impl Into<String>, safe: bool) -> Fix {
    Fix { title: title.to_owned(), edits: vec![Edit { range, text: text.into() }], safe }
}
