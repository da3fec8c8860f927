//! Expands a glob against the files that are there now.

use super::{System, absolute};
use crate::base::partial;

pub const MOST_FILES: usize = 10_000;

/// The paths that `pattern` names from `dir`, or its own text if there are none. `None` if there are
/// more than [`MOST_FILES`].
pub fn expand(pattern: &str, dir: &str, system: &dyn System) -> Option<Vec<String>> {
    if !is_glob(pattern) || !partial::is_known(pattern) {
        return Some(vec![unescape(pattern)]);
    }
    if !pattern.starts_with('/') && !partial::is_known(dir) {
        return Some(vec![unescape(pattern)]);
    }
    let (mut paths, mut must_check) = (vec![String::new()], false);
    for step in pattern.split_inclusive('/') {
        let name = step.trim_end_matches('/');
        must_check = !is_glob(name) || name != step;
        if !is_glob(name) {
            paths.iter_mut().for_each(|path| path.push_str(&unescape(step)));
            continue;
        }
        let (glob, slash) = (literal_braces(name), &step[name.len()..]);
        let mut matched = Vec::new();
        for folder in &paths {
            let mut names = system.list(&absolute(dir, folder));
            names.retain(|it| {
                (name.starts_with('.') || !it.starts_with('.')) && fast_glob::glob_match(&glob, it)
            });
            names.sort_unstable();
            matched.extend(names.iter().map(|it| [folder, it, slash].concat()));
            if matched.len() > MOST_FILES {
                return None;
            }
        }
        paths = matched;
    }
    paths.retain(|path| !must_check || system.exists(&absolute(dir, path)));
    Some(if paths.is_empty() { vec![unescape(pattern)] } else { paths })
}

fn is_glob(pattern: &str) -> bool {
    let (mut bytes, mut is_open) = (pattern.bytes(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'*' | b'?' => return true,
            b']' if is_open => return true,
            _ => is_open |= byte == b'[',
        }
    }
    false
}

/// Braces and a leading `!` mean more to the matcher than they do to a shell.
fn literal_braces(name: &str) -> String {
    let escaped = name.replace("\\{", "{").replace('{', "\\{");
    if escaped.starts_with('!') { format!("\\{escaped}") } else { escaped }
}

fn unescape(pattern: &str) -> String {
    let mut characters = pattern.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|it| if it == '\\' { characters.next() } else { Some(it) })
    })
    .collect()
}
