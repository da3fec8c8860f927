//! The lines of one `.gitignore`.
//!
//! Compiling them all would take longer than a usual walk, and most never come close to a match. So
//! each waits for a path that holds its longest plain part.

use std::cmp::Reverse;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(super) struct Patterns {
    lines: Vec<Line>,
    /// Finds the plain part of each line.
    parts: AhoCorasick,
}

struct Line {
    text: String,
    compiled: OnceLock<Option<Box<Gitignore>>>,
}

impl Patterns {
    pub fn new(text: &str) -> Result<Self, BuildError> {
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).prefilter(false).dense_depth(1);
        Ok(Self {
            parts: builder.build(lines.clone().map(plain_part))?,
            lines: lines
                .map(|it| Line { text: it.to_owned(), compiled: OnceLock::new() })
                .collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the last line that matches `path` ignores it.
    pub fn verdict(&self, path: &str, is_dir: bool) -> Option<bool> {
        let found = self.parts.find_overlapping_iter(path);
        let mut places: Vec<_> = found.map(|part| Reverse(part.pattern().as_usize())).collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().find_map(|Reverse(place)| {
            let rule = self.lines[place].compiled()?.matched(path, is_dir);
            rule.inner().map(|rule| !rule.is_whitelist())
        })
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
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn it_agrees_with_the_whole_file_compiled() {
        let line =
            r"!?/?(a|b|é|\.a|\*|\*|\*\*/|/|\?|\[ab\]|\[!a\]|\[\]a\]|\{a,b\}|\\a|[]\[{}# ]){1,3}/?";
        let paths = prop::collection::vec("[abé]{1,2}(\\.a)?(/[ab\\]]{1,2})?", 20);
        let config = Config {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let matched = Cell::new(0);
        let inputs = (prop::collection::vec(line, 1..6), paths, any::<bool>());
        let result = TestRunner::new(config).run(&inputs, |(lines, paths, is_dir)| {
            let mut whole = GitignoreBuilder::new(".");
            lines.iter().for_each(|line| _ = whole.add_line(None, line));
            let (whole, lazy) = (whole.build()?, Patterns::new(&lines.join("\n"))?);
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
