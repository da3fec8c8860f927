//! Workspace paths: relative to the root, separated by `/`, with `""` for the root itself.

use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A path of this system, written with `/`.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// What is left of a path of this system below `dir`, written with `/`.
pub fn slashed_below(path: &Path, dir: &Path) -> Option<String> {
    path.strip_prefix(dir).ok().map(slashed)
}

pub fn for_uri(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ESCAPED).to_string()
}

pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// Names are short, so a plain loop is several times quicker than `rfind`.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The folders that hold `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { [dir, "/", name].concat() }
}

/// What is left of `path` below `dir`.
pub fn below<'a>(path: &'a str, dir: &str) -> Option<&'a str> {
    if dir.is_empty() { Some(path) } else { path.strip_prefix(dir)?.strip_prefix('/') }
}

/// Follows `relative` from `dir`, folding `.` and `..`. `None` if it is absolute or leaves the root.
pub fn resolve(dir: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut path = String::with_capacity(dir.len() + 1 + relative.len());
    debug_assert!(dir.is_empty() || dir.split('/').all(|it| !["", ".", ".."].contains(&it)));
    path.push_str(dir);
    for part in relative.split(['/']) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(parent(&path).len()),
            name if path.is_empty() => path.push_str(name),
            name => path.extend(["/", name]),
        }
    }
    Some(path)
}

pub fn is_markdown(path: &str) -> bool {
    [".md", ".mdc", ".markdown", ".MD"].iter().any(|extension| path.ends_with(extension))
}

/// What starts a line comment in a file of this type.
pub fn comment_leader(path: &str) -> Option<&'static str> {
    Some(match file_name(path).rsplit('.').next()? {
        "forge" | "toml" | "yaml" | "yml" | "rules" | "sh" | "bash" | "zsh" | "fish" | "ps1"
        | "py" | "rb" | "pl" | "ex" | "exs" | "tf" | "mk" | "Makefile" | "Dockerfile" => "#",
        "rs" | "go" | "c" | "h" | "cc" | "cpp" | "hpp" | "cs" | "java" | "kt" | "kts" | "scala"
        | "swift" | "dart" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "proto" | "zig" => "//",
        "sql" | "lua" | "hs" => "--",
        _ => return None,
    })
}

/// Without any leading `./`.
pub fn undotted(mut path: &str) -> &str {
    // `trim_start_matches` would first build a searcher.
    while let Some(rest) = path.strip_prefix("./") {
        path = rest;
    }
    path
}

/// The path that leads from the folder `dir` to `to`.
pub fn relative(dir: &str, to: &str) -> String {
    let mut dirs = std::iter::once(dir).chain(ancestors(dir)).enumerate();
    let shared = dirs.find_map(|(up, dir)| Some("../".repeat(up) + below(to, dir)?));
    shared.unwrap_or_else(|| to.to_owned())
}
