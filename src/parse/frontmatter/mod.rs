//! The YAML between two `---` lines at the top of a Markdown file, as the hosts read it.

mod plain;
mod repair;
mod yaml;

use std::ops::Range;

pub use repair::Dialect;

use super::data::{Entry, Node, SyntaxError};
use crate::base::BOM;

/// Where frontmatter is, before any of it is read.
#[derive(Debug)]
pub struct Fences {
    /// The YAML, without its fences.
    pub yaml: Range<usize>,
    /// Where the text after the closing fence starts.
    pub body_start: usize,
}

impl Fences {
    pub fn find(text: &str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n');
        let opening = lines.next().filter(|line| is_fence(line.trim_start_matches(BOM)))?;
        let mut end = opening.len();
        for line in lines {
            if is_fence(line) {
                return Some(Self { yaml: opening.len()..end, body_start: end + line.len() });
            }
            end += line.len();
        }
        None
    }
}

pub fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

#[derive(Debug)]
pub struct Frontmatter {
    /// The YAML, without its fences.
    pub yaml: Range<usize>,
    /// Where the text after the closing fence starts.
    pub body_start: usize,
    /// What the first host that can read it makes of it.
    pub root: Option<Node>,
    /// The values that are text only because that host put quotes around them.
    pub repaired: Vec<Range<usize>>,
    errors: Vec<(Dialect, SyntaxError)>,
}

impl Frontmatter {
    pub fn parse(text: &str) -> Option<Self> {
        let Fences { yaml, body_start } = Fences::find(text)?;
        let root = plain::read(text, yaml.clone());
        let mut parsed = Self { yaml, body_start, root, repaired: vec![], errors: vec![] };
        if parsed.root.is_some() {
            return Some(parsed);
        }
        for dialect in [Dialect::Strict, Dialect::Claude, Dialect::Codex] {
            let repair = dialect.repair(text, parsed.yaml.clone());
            match yaml::read(text, &repair) {
                Ok(root) if parsed.root.is_none() => {
                    (parsed.root, parsed.repaired) = (Some(root), repair.quoted);
                }
                Ok(_) => {}
                Err(error) => parsed.errors.push((dialect, error)),
            }
            if parsed.errors.is_empty() {
                break;
            }
        }
        Some(parsed)
    }

    /// Why a host of this dialect cannot read it.
    pub fn error(&self, dialect: Dialect) -> Option<&SyntaxError> {
        self.errors.iter().find(|(failed, _)| *failed == dialect).map(|(_, error)| error)
    }

    pub fn entries(&self) -> &[Entry] {
        self.root.as_ref().map_or(&[], Node::entries)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.root.as_ref()?.entry(key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.as_ref()?.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of a list, or of a string with commas between them.
    pub fn names(&self, key: &str) -> Vec<&str> {
        let items = self.get(key).map_or(&[][..], Node::items).iter().filter_map(Node::as_str);
        items.flat_map(|item| split_list(item, &[','])).collect()
    }
}

/// Splits at each of `separators` that is outside parentheses and braces.
pub fn split_list<'a>(list: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0_usize;
    let parts = list.split(move |c| {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&c)
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests;
