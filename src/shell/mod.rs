//! Follows a shell line without running it: the commands that it could run, and the files that its
//! redirections open.
//!
//! This module knows the shell and its builtins. What any other program does is for the [`System`]
//! to say. All text here may be [partly known](crate::base::partial).

mod braces;
mod branches;
mod builtins;
mod command;
mod expand;
mod glob;
mod loops;
mod parse;
mod print;
mod redirects;
mod state;
mod syntax;
mod walk;

use std::rc::Rc;

use thiserror::Error;

use crate::base::partial::HOLE;
pub use walk::follow;

/// Why some of a line cannot be followed.
#[derive(Clone, Debug, Error)]
pub enum Gap {
    #[error("the line cannot be parsed ({0})")]
    Syntax(String),
    #[error("the line is longer than {} MiB", parse::LONGEST_LINE >> 20)]
    Long,
    #[error("the line nests too deeply")]
    Deep,
    #[error("the line expands to too many commands or words")]
    Large,
    #[error("a glob in the line names more than {} files", glob::MOST_FILES)]
    Crowded,
}

/// What a line runs on, and where what it does is reported.
pub trait System {
    /// A variable of the environment that the shell starts with.
    fn var(&self, name: &str) -> Option<String>;

    fn exists(&self, path: &str) -> bool;

    /// The names in a folder.
    fn list(&self, dir: &str) -> Vec<String>;

    fn run(&mut self, command: Command) -> Outcome;

    fn open(&mut self, path: &str, dir: &str, access: Access, history: &History);
}

/// One simple command, with its words expanded.
#[derive(Debug, PartialEq)]
pub struct Command {
    /// The same each time that one place in the line is reached.
    pub site: usize,
    /// Never empty.
    pub words: Vec<String>,
    pub dir: Rc<str>,
    /// What the line has put in its environment. The last of a name counts.
    pub env: Vec<(String, String)>,
    pub input: Rc<str>,
    /// The programs whose output it takes in.
    pub fed_by: Vec<String>,
    /// Whether anything takes in what it prints.
    pub is_heard: bool,
    /// The line cannot succeed unless this does.
    pub is_decisive: bool,
    pub history: History,
}

/// The [milestones](Outcome::milestone) on the way to a command, or `None` if there are too many
/// ways to tell apart.
pub type History = Option<Vec<usize>>;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Set if later commands depend on whether this one has run.
    pub milestone: Option<usize>,
    /// `None` leaves it to its children, or unknown if it has none.
    pub prints: Option<String>,
    pub children: Vec<Child>,
    /// The folder that the children start in, if it is not the command's.
    pub dir: Option<Rc<str>>,
    /// The children run once for each of some items, so perhaps never.
    pub repeats: bool,
}

#[derive(Clone, Debug)]
pub enum Child {
    /// A command's words, after any `NAME=value`.
    Words(Vec<String>),
    /// Shell text, then its `$0`, `$1`, …
    Script(Vec<String>),
}

#[derive(Debug)]
pub enum Access {
    Read,
    Write { content: String, appends: bool, is_decisive: bool },
}

/// Where `path` leads from `dir`, unless its own start is unknown.
pub fn absolute(dir: &str, path: &str) -> String {
    if path.starts_with('/') || path.starts_with(HOLE) {
        return path.to_owned();
    }
    [dir.trim_end_matches('/'), "/", path].concat()
}

/// An absolute path without `.`, `..` or doubled slashes, going by its text.
pub fn normal(path: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." if !steps.is_empty() => {}
            ".." if steps.last().is_some_and(|it| it.contains(HOLE)) => {
                steps = vec![HOLE];
            }
            ".." => steps.truncate(steps.len().saturating_sub(1).max(1)),
            _ => steps.push(step),
        }
    }
    if steps == [""] { "/".to_owned() } else { steps.join("/") }
}
