//! The occurrences in Markdown, JSON and TOML.
//!
//! The linter's references come first. It has no use for a name that cannot be wrong, such as
//! `/release` in a sentence, but an editor has.

use std::ops::Range;

use super::View;
use super::occurrence::{Occurrence, Subject, Usage};
use crate::base::path::is_markdown;
use crate::base::words::is_name_part;
use crate::base::{path, words};
use crate::lint::inventory::{File, Role};
use crate::lint::references::{self, Kind, Reference};
use crate::parse::data::{Node, Value};
use crate::parse::markdown::Extent;
use crate::workspace::Source;

impl View<'_> {
    pub(super) fn mentions(&self, source: &Source) -> Vec<Occurrence> {
        self.with_file(source.path(), |file| {
            let mut found = Vec::from_iter(self.own_name(source, file));
            if is_markdown(source.path()) {
                let references = references::of(&self.linter.context(), file);
                found.extend(references.iter().filter_map(|it| self.resolved(source, it)));
                found.extend(self.names_in(source, file));
                let code = source.markdown().code_spans.iter().map(|span| span.content);
                found.extend(code.filter(|it| it.of(source.text()).contains("/*")).filter_map(
                    |glob| {
                        path::ancestors(&file.path)
                            .find_map(|it| self.start_of_glob(source.span(glob.range()), it))
                    },
                ));
                found.extend(source.markdown().headings.iter().map(|heading| Occurrence {
                    span: source.span(heading_words(heading.extent, source.text())),
                    subject: Subject::Heading(source.span(heading.extent.range())),
                    usage: Usage::Declares,
                }));
            } else if let Some(root) = fields(source) {
                self.paths_in(source, file, root, false, &mut found);
            }
            found
        })
    }

    fn resolved(&self, source: &Source, reference: &Reference) -> Option<Occurrence> {
        let location = reference.location()?;
        let place = || self.workspace.open(&location.path).span(location.range.clone());
        let path = || Subject::Path(location.path.clone());
        let is_rooted = source.text()[..reference.range.start].ends_with(['/', ':']);
        let (subject, usage) = match reference.kind {
            Kind::Link => (path(), if is_rooted { Usage::RootedLink } else { Usage::Link }),
            Kind::Import => (path(), Usage::Import),
            Kind::Anchor => (Subject::Heading(place()), Usage::Mention),
            Kind::Task => (Subject::Task(place()), Usage::Mention),
            Kind::Skill | Kind::Agent => (self.named_at(location), Usage::Mention),
            Kind::Path => (path(), Usage::Mention),
        };
        Some(Occurrence { span: source.span(reference.range.clone()), subject, usage })
    }

    fn own_name(&self, source: &Source, file: &File) -> Option<Occurrence> {
        let is_named = matches!(file.role, Role::Skill | Role::Command | Role::Agent);
        let node = fields(source).filter(|_| is_named)?.get("name")?;
        let span = source.span(node.range_of(node.as_str()?, source.text()));
        Some(Occurrence { span, subject: self.page(source.path()), usage: Usage::Declares })
    }

    fn names_in(&self, source: &Source, file: &File) -> Vec<Occurrence> {
        let occurrence = |word: &str| {
            let namesakes = Some(self.invoked_as(word)).filter(|it| !it.is_empty())?;
            let range = words::range_in(source.text(), word);
            let kinds = kinds_meant(source, range.clone(), file.role == Role::SkillIndex);
            let distance =
                |to: &str| path::ancestors(&file.path).position(|it| path::below(to, it).is_some());
            let meant = namesakes.iter().filter(|(kind, _)| kinds.contains(kind));
            let is_foreign = |to: &str| {
                self.survey
                    .find(to)
                    .is_some_and(|it| !it.hosts.iter().any(|&host| file.is_for(host)))
            };
            let (_, nearest) =
                meant.min_by_key(|(_, it)| (distance(&it.path), is_foreign(&it.path)))?;
            Some(Occurrence {
                span: source.span(range),
                subject: self.named_at(nearest),
                usage: Usage::Mention,
            })
        };
        source.text().split(|c| !is_name_part(c)).filter_map(occurrence).collect()
    }

    /// The paths in a settings file or a manifest: a plugin's folders, or a hook's script.
    fn paths_in(
        &self,
        source: &Source,
        file: &File,
        node: &Node,
        is_command: bool,
        found: &mut Vec<Occurrence>,
    ) {
        match &node.value {
            Value::Text(text) => {
                for word in
                    text.split([' ', '"', '\'', ';', '&', '|']).filter(|word| word.contains('/'))
                {
                    let after_variable =
                        word.split_once('/').filter(|_| word.starts_with(['$', '/']));
                    let written = after_variable.map_or(word, |(_, rest)| rest);
                    let path = path::resolve(&file.home, written);
                    let path = path.and_then(|path| self.workspace.find(&path));
                    let span = source.span(node.range_of(written, source.text()));
                    let quotes = text[..words::range_in(text, written).start].matches(['"', '\'']);
                    let is_bare = matches!(file.role, Role::Settings | Role::Hooks)
                        && is_command
                        && quotes.count().is_multiple_of(2);
                    if let Some(path) = path.filter(|_| self.workspace.text(span) == written) {
                        found.push(Occurrence {
                            span,
                            subject: Subject::Path(path),
                            usage: if is_bare { Usage::ShellWord } else { Usage::Mention },
                        });
                    }
                }
            }
            Value::List(items) => {
                items.iter().for_each(|it| self.paths_in(source, file, it, false, found))
            }
            _ => {
                for entry in node.entries() {
                    // With `args`, no shell reads it.
                    let is_command = entry.key == "command" && node.get("args").is_none();
                    self.paths_in(source, file, &entry.node, is_command, found);
                }
            }
        }
    }
}

/// The frontmatter of a Markdown file, or all of a JSON or TOML file.
pub fn fields(source: &Source) -> Option<&Node> {
    match source.path().rsplit_once('.')?.1 {
        "json" => source.json().root.as_ref(),
        "toml" => source.toml().root.as_ref().ok(),
        _ => source.frontmatter()?.root.as_ref(),
    }
}

/// A heading without its `#`s or its underline.
pub fn heading_words(heading: Extent, text: &str) -> Range<usize> {
    let line = heading.of(text).lines().next().unwrap_or_default();
    let words = line.trim_start_matches('#').trim_start();
    let start = heading.start() + line.len() - words.len();
    start..start + words.trim_end().len()
}

/// What the text around a word allows it to be the name of. A plain word is the name of nothing.
fn kinds_meant(source: &Source, word: Range<usize>, is_index: bool) -> &'static [Kind] {
    const MARKS: [char; 4] = ['`', '*', '"', '\''];
    let text = source.text();
    let (before, name, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let is_distinct = name.contains('-');
    let is_cut = after.starts_with('/')
        || after.strip_prefix(['.', ':']).is_some_and(|it| it.starts_with(is_name_part))
        || before.ends_with(['.', ':']);
    if is_cut {
        return &[];
    }
    if let Some(lead) = before.strip_suffix(['/', '$']) {
        // In a script, `/build` is a folder and `$test` a variable.
        let is_shell = !is_distinct
            && source.markdown().is_in_code_block(word.start)
            && !before.ends_with("\n/");
        let opened = lead.trim_end_matches(MARKS);
        let stands_alone = opened.is_empty()
            || opened.ends_with(|c: char| c.is_whitespace() || "(（[|".contains(c));
        return if stands_alone && !is_shell && !lead.ends_with("](") {
            &[Kind::Skill]
        } else {
            &[]
        };
    }
    let is_marked = before.ends_with(MARKS) && after.starts_with(MARKS);
    let is_cell = before.trim_end().ends_with('|') && after.trim_start().starts_with('|');
    let is_label = after.trim_start_matches(MARKS).strip_prefix("](").is_some_and(|rest| {
        before.trim_end_matches(MARKS).ends_with('[')
            && rest
                .split([')', '\n'])
                .take(1)
                .flat_map(|it| it.split(['/', '.']))
                .any(|it| it == name)
    });
    let next = after.trim_start_matches(MARKS).strip_prefix(' ').unwrap_or_default();
    match next.split(|c| !is_name_part(c)).next() {
        Some("skill") if is_distinct || is_marked => &[Kind::Skill],
        Some("agent" | "subagent") if is_distinct || is_marked => &[Kind::Agent],
        _ if is_label || (is_marked || is_cell) && (is_distinct || is_index) => {
            &[Kind::Skill, Kind::Agent]
        }
        _ => &[],
    }
}
