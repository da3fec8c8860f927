//! The lines of one `.gitignore`.
//!
//! Compiling them all would take longer than a usual walk, and most never come close to a match. So
//! each waits for a path that holds its longest plain part.

use std::cmp::Reverse;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::base::path;

/// At worst, every line is tried on every path.
pub(super) const MAX_PATTERNS: usize = 10_000;

pub(super) struct Patterns {
    lines: Vec<Line>,
    /// The lines without a folder, whose plain part is in the name itself.
    of_names: Parts,
    of_paths: Parts,
}

/// Finds the plain parts of some lines.
struct Parts {
    searcher: AhoCorasick,
    places: Vec<usize>,
}

struct Line {
    text: String,
    compiled: OnceLock<Option<Box<Gitignore>>>,
}

impl Patterns {
    /// `None` if there are too many.
    pub fn new(text: &str) -> Option<Self> {
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let lines: Vec<_> =
            lines.map(|it| Line { text: it.to_owned(), compiled: OnceLock::new() }).collect();
        if lines.len() > MAX_PATTERNS {
            return None;
        }
        // A class or a group may stand for a slash too.
        let (paths, names) = (0..lines.len())
            .partition(|&place| lines[place].text.trim_end_matches('/').contains(['/', '[', '{']));
        Some(Self {
            of_names: Parts::new(&lines, names)?,
            of_paths: Parts::new(&lines, paths)?,
            lines,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the last line that matches `path` ignores it.
    pub fn verdict(&self, path: &str, is_dir: bool) -> Option<bool> {
        let found = self.of_names.find(path::file_name(path)).chain(self.of_paths.find(path));
        let mut places: Vec<_> = found.map(Reverse).collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().find_map(|Reverse(place)| {
            let rule = self.lines[place].compiled()?.matched(path, is_dir);
            rule.inner().map(|rule| !rule.is_whitelist())
        })
    }
}

impl Parts {
    fn new(lines: &[Line], places: Vec<usize>) -> Option<Self> {
        let parts = places.iter().map(|&place| plain_part(&lines[place].text));
        let mut builder = AhoCorasick::builder();
        Some(Self {
            searcher: builder
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .prefilter(false)
                .build(parts)
                .ok()?,
            places,
        })
    }

    fn find(&self, text: &str) -> impl Iterator<Item = usize> {
        let found = (!self.places.is_empty()).then(|| self.searcher.find_overlapping_iter(text));
        found.into_iter().flatten().map(|part| self.places[part.pattern()])
    }
}

impl Line {
    /// Like git, this passes over a line that is no pattern.
    fn compiled(&self) -> Option<&Gitignore> {
        let compile = || GitignoreBuilder::new(".").add_line(None, &self.text).ok()?.build().ok();
        self.compiled.get_or_init(|| compile().map(Box::new)).as_deref()
    }
}

/// Text that is in every path that `line` matches.
fn plain_part(line: &str) -> &str {
    let (before, rest) = line.split_once(['[', '{', '\\']).unwrap_or((line, ""));
    let after = rest.rsplit_once([']', '}']).map_or("", |(_, after)| after);
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
    let parts = [before, after].into_iter().flat_map(|text| text.split(|c| !is_plain(c)));
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn it_agrees_with_the_whole_file_compiled() {
        let line =
            r"!?/?(a|b|é|\.a|\*|\*|\*\*/|/|\?|\[ab\]|\[!a\]|\[\]a\]|\{a,b\}|\\a|[]\[{}# ]){1,3}/?";
        let paths = prop::collection::vec("[abé]{1,2}(\\.a)?(/[ab\\]]{1,2})?", 20);
        let matched = Cell::new(0);
        let inputs = (prop::collection::vec(line, 1..6), paths, any::<bool>());
        let result = crate::base::seeded(500).run(&inputs, |(lines, paths, is_dir)| {
            let mut whole = GitignoreBuilder::new(".");
            lines.iter().for_each(|line| _ = whole.add_line(None, line));
            let (whole, lazy) = (whole.build()?, Patterns::new(&lines.join("\n")).unwrap());
            for path in &paths {
                let expected = whole.matched(path, is_dir).inner().map(|it| !it.is_whitelist());
                matched.update(|count| count + usize::from(expected.is_some()));
                prop_assert_eq!(lazy.verdict(path, is_dir), expected, "{}", path);
            }
            Ok(())
        });
        result.unwrap();
        assert!(matched.get() > 1000, "only {matched:?} paths matched");
    }
}
