//! Keeps paths leading to files that move.

use percent_encoding::percent_decode_str;

use super::View;
use super::occurrence::{Occurrence, Subject, Usage};
use crate::base::{Span, path};
use crate::lint::references::relative;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: String,
    pub to: String,
}

impl Move {
    /// Where it takes `path`, if it takes it anywhere.
    pub fn apply(&self, path: &str) -> Option<String> {
        if path == self.from {
            Some(self.to.clone())
        } else {
            Some(path::join(&self.to, path::below(path, &self.from)?))
        }
    }
}

/// Edits to files as they are now, and perhaps a move.
#[derive(Debug, Default)]
pub struct Change {
    pub edits: Vec<(Span, String)>,
    pub moved: Option<Move>,
}

impl View<'_> {
    /// The edits that should go before these files or folders move.
    pub fn relocate(&self, moves: &[Move]) -> Change {
        let all = self.every_occurrence();
        Change {
            edits: all.iter().filter_map(|it| self.rerouted(it, moves)).collect(),
            moved: None,
        }
    }

    /// The path to write in place of an occurrence that would no longer lead where it does.
    pub(super) fn rerouted(
        &self,
        occurrence: &Occurrence,
        moves: &[Move],
    ) -> Option<(Span, String)> {
        let Subject::Path(target) = &occurrence.subject else { return None };
        let (span, usage) = (occurrence.span, occurrence.usage);
        let (file, raw) = (self.workspace.source(span.file).path(), self.workspace.text(span));
        let written = percent_decode_str(raw).decode_utf8_lossy().replace("\\ ", " ");
        let (base, reached) = path::ancestors(file).find_map(|base| {
            let reached = path::resolve(base, &written)?;
            (self.workspace.find(&reached)? == *target).then_some((base, reached))
        })?;

        let (new_file, new_target) = (after(moves, file), after(moves, &reached));
        let new_base = if matches!(usage, Usage::Link | Usage::Import | Usage::Quoted)
            && base == path::parent(file)
        {
            path::parent(&new_file).to_owned()
        } else {
            let is_above = |dir: &&str| path::below(&new_file, dir).is_some();
            let base = after(moves, base);
            [&*base].into_iter().chain(path::ancestors(&base)).find(is_above)?.to_owned()
        };
        if path::resolve(&new_base, &written).as_ref() == Some(&new_target) {
            return None;
        }
        let way = relative(&new_base, &new_target);
        let start = if raw.starts_with("./") && !way.starts_with("../") { "./" } else { "" };
        let end = if raw.ends_with('/') && !way.ends_with('/') { "/" } else { "" };
        let is_link = matches!(usage, Usage::Link | Usage::RootedLink) || raw.contains('%');
        let way = match usage {
            _ if is_link => for_link(&way),
            Usage::Import => way.replace(' ', "\\ "),
            Usage::ShellWord => for_command(&way)?,
            _ => way,
        };
        Some((span, format!("{start}{way}{end}")))
    }
}

/// Where `path` is once the moves are made.
fn after(moves: &[Move], path: &str) -> String {
    moves.iter().find_map(|it| it.apply(path)).unwrap_or_else(|| path.to_owned())
}

/// `path` as a link's destination. Letters of any script stay readable.
pub fn for_link(path: &str) -> String {
    let written = |c: char| match c {
        ' ' | '(' | ')' | '<' | '>' | '#' | '?' | '%' => format!("%{:X}", u32::from(c)),
        _ => c.to_string(),
    };
    path.chars().map(written).collect()
}

/// `path` as one word of a shell line that stands in a JSON string.
fn for_command(path: &str) -> Option<String> {
    let json = serde_json::to_string(&shlex::try_quote(path).ok()?).ok()?;
    Some(json[1..json.len() - 1].to_owned())
}
