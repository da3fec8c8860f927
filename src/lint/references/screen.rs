//! Tells from the raw text that a page has no stale reference, which saves parsing it.
//!
//! A portable page can only be wrong about its own files and names, and most name few of them.
//! Debug builds parse the page anyway, and check that this was right.

use memchr::{memchr_iter, memmem};

use super::evidence::{BUNDLE, COMPONENTS, SHELVES, is_particular_page};
use super::mentions::{is_path_part, plain};
use super::names;
use super::page::Page;
use crate::base::path;
use crate::lint::inventory::Role;

pub fn is_sound(page: &Page<'_>) -> bool {
    let has = |word: &str| memmem::find(page.text.as_bytes(), word.as_bytes()).is_some();
    !page.is_local
        && matches!(page.file.role, Role::Skill | Role::SkillResource | Role::Agent | Role::Command)
        && page.context.history.is_none()
        && !["SKILL_DIR", "PLUGIN_ROOT", "baseDir"].into_iter().any(has)
        && destinations(page.text).all(|it| is_sound_link(page, it))
        && path_like(page.text).all(|it| is_sound_path(page, it))
        && !names::may_be_stale(page)
}

/// The word after each `](` and `]:`.
fn destinations(text: &str) -> impl Iterator<Item = &str> {
    memchr_iter(b']', text.as_bytes()).filter_map(|at| {
        let rest = text[at + 1..].strip_prefix(['(', ':'])?.trim_start();
        let word = rest.split(|c: char| c.is_ascii_whitespace() || c == ']').next()?;
        Some(word.split_once(')').filter(|(it, _)| !it.contains('(')).map_or(word, |(it, _)| it))
    })
}

fn is_sound_link(page: &Page<'_>, destination: &str) -> bool {
    !destination.contains(['.', '/', '#', '<'])
        || destination.contains("://") && !destination.contains(['#', '?'])
        || destination.starts_with("https://")
        || page.find(page.dir, destination).is_some()
}

/// Each run of path characters with a slash or `.md` in it.
fn path_like(text: &str) -> impl Iterator<Item = &str> {
    let mut marks: Vec<_> = memchr_iter(b'/', text.as_bytes()).collect();
    marks.extend(memmem::find_iter(text.as_bytes(), ".md"));
    marks.sort_unstable();
    let mut end = 0;
    marks.into_iter().filter_map(move |mark| {
        if mark < end {
            return None;
        }
        end = text.len() - text[mark..].trim_start_matches(is_path_part).len();
        Some(&text[text[..mark].trim_end_matches(is_path_part).len()..end])
    })
}

fn is_sound_path(page: &Page<'_>, run: &str) -> bool {
    let written = run.trim_end_matches('.');
    let is_folder = |name: &str| {
        let is_in = |dir| page.workspace.tree().in_any_case(&path::join(dir, name)).is_some();
        [BUNDLE, SHELVES, COMPONENTS, &[".."]].iter().any(|known| known.contains(&name))
            || is_in(page.dir)
            || page.skill.is_some_and(is_in)
    };
    // An underscore at either end may be emphasis.
    let is_own = match path::undotted(written).split_once('/') {
        Some(("", _)) => false,
        Some((first, _)) => is_folder(first) || first.starts_with('_'),
        None => is_particular_page(plain(written).trim_end_matches(['_', '.'])),
    };
    !is_own || page.bases.iter().any(|base| page.find(base, written).is_some())
}
