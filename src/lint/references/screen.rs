//! Tells from the raw text that a page has no stale reference, which saves parsing it.
//!
//! A portable page can only be wrong about its own files and names, and most name few of them.
//! Debug builds parse the page anyway, and check that this was right.

use memchr::{memchr_iter, memmem};

use super::evidence::{BUNDLE, COMPONENTS, SHELVES, is_particular_page};
use super::mentions::{is_path_part, plain};
use super::names;
use super::page::{Page, extension};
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

/// The word after each `](`, and after each `]:` that can be a definition.
fn destinations(text: &str) -> impl Iterator<Item = &str> {
    memchr_iter(b']', text.as_bytes()).filter_map(|at| {
        let rest = text[at + 1..].strip_prefix(['(', ':'])?.trim_start();
        if text[at..].starts_with("]:") && !may_start_block(&text[..at]) {
            return None;
        }
        let word = rest.split(|c: char| c.is_ascii_whitespace() || c == ']').next()?;
        Some(word.split_once(')').filter(|(it, _)| !it.contains('(')).map_or(word, |(it, _)| it))
    })
}

/// Whether no word stands right before the bracket that is open at the end of `text`.
fn may_start_block(text: &str) -> bool {
    let open = memchr::memrchr2(b'[', b']', text.as_bytes()).unwrap_or(0);
    !text[open..].starts_with('[') || !text[..open].ends_with(char::is_alphanumeric)
}

fn is_sound_link(page: &Page<'_>, destination: &str) -> bool {
    !destination.contains(['.', '/', '#', '<'])
        || ["#", "..."].contains(&destination)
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
    // An underscore at either end may be emphasis.
    let bare = written.trim_start_matches('_').trim_end_matches(['_', '.']);
    let is_sound = |written| {
        !may_be_own(page, written) || page.bases.iter().any(|it| page.find(it, written).is_some())
    };
    is_sound(written) && (bare == written || is_sound(bare))
}

/// Whether [`super::evidence`] could take it for one of the page's own files, or it is miscased.
fn may_be_own(page: &Page<'_>, written: &str) -> bool {
    let tree = page.workspace.tree();
    let is_in = |dir, name| tree.in_any_case(&path::join(dir, name)).is_some();
    let is_page = written.ends_with(".md") && extension(written).is_some();
    match (path::undotted(written).split_once('/'), page.skill) {
        (Some(("", _)), _) => false,
        (Some(("..", _)), _) => {
            let mut bases = std::iter::once(page.dir).chain(page.skill);
            is_page && page.skill.is_some() || bases.any(|it| page.recased(it, written).is_some())
        }
        (Some((first, _)), _) if is_page && COMPONENTS.contains(&first) => true,
        (Some((first, _)), None) => is_in(page.dir, first),
        (Some((first, _)), Some(skill)) => {
            BUNDLE.contains(&first)
                || is_page && SHELVES.contains(&first)
                || is_in(page.dir, first)
                || is_in(skill, first)
        }
        (None, None) => is_page && is_in(page.dir, plain(written)),
        (None, Some(_)) => is_page && is_particular_page(written),
    }
}
