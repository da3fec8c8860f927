//! Findings, converted for people and for other programs.

pub mod concise;
pub mod github;
pub mod json;
pub mod manual;
pub mod sarif;
pub mod summary;
pub mod text;

use serde::Serialize;

use crate::base::{Finding, Span, path};
use crate::workspace::Workspace;

/// A span in 1-based lines and columns. The end is just past its last character.
#[derive(Serialize)]
struct Place<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl<'a> Place<'a> {
    fn new(workspace: &'a Workspace, span: Span) -> Self {
        let source = workspace.source(span.file);
        let (start, end) = (source.position(span.start), source.position(span.end));
        Self {
            path: source.path(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

/// Text from a user's file, unable to break a line or drive a terminal.
pub fn printable(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut shown, c| {
        if c.is_control() {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        shown
    })
}

/// A path as a code host reads it: from the top of the repository, which may be above the project.
fn from_repository(workspace: &Workspace, path: &str) -> String {
    path::join(workspace.store().root_in_repository().unwrap_or_default(), path)
}

/// For formats that have one text for each finding.
pub fn message_with_help(finding: &Finding) -> String {
    match &finding.help {
        Some(help) => format!("{}\nhelp: {help}", finding.message),
        None => finding.message.clone(),
    }
}
