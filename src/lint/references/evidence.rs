//! How well the tree shows that an absent path was meant to be in it.

use super::mentions::{Mention, Setting, plain};
use super::page::{MAX_NEIGHBOURS, Page, extension};
use super::surroundings::Surroundings;
use crate::base::path;
use crate::workspace::EntryKind;

/// The folders that the Agent Skills spec gives a skill.
pub const BUNDLE: &[&str] = &["references", "scripts", "assets"];

/// Where else skills are known to keep their pages.
pub const SHELVES: &[&str] = &["reference", "resources", "examples", "templates"];

/// The folders of a plugin that no other project is likely to have.
pub const COMPONENTS: &[&str] = &["skills", "agents", "commands", "rules"];

/// Any project may have these, so they name a kind of file.
const COMMON_FILES: &[&str] =
    &["AGENTS.md", "CLAUDE.md", "GEMINI.md", "SKILL.md", "README.md", "MEMORY.md", "CHANGELOG.md"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Enough where the text sends the reader there.
    Faint,
    /// Enough where the text tells the agent to use it.
    Weak,
    /// Enough unless the text says otherwise.
    Strong,
}

/// The folder that a path was most likely written from, and how likely that is.
pub type Guess<'a> = (&'a str, Evidence);

pub fn weigh<'a>(around: &Surroundings<'a>, mention: &Mention<'a>) -> Option<Guess<'a>> {
    let page = around.page;
    if let Some(base) = mention.base {
        let has_folder = page.find(base, path::parent(plain(mention.written))).is_some();
        let is_plain = has_folder || Some(base) == page.skill;
        return Some((base, if is_plain { Evidence::Strong } else { Evidence::Weak }));
    }
    let in_project = page.is_local.then(|| in_project(around, mention)).flatten();
    match (in_bundle(around, mention), in_project) {
        (Some(bundled), Some(local))
            if bundled.1 != Evidence::Strong && local.1 != Evidence::Faint =>
        {
            Some(local)
        }
        (bundled, local) => bundled.or(local).or_else(|| in_plugin(page, mention)),
    }
}

/// Whether a bare name is that of one particular page.
pub fn is_particular_page(name: &str) -> bool {
    name.ends_with(".md") && !is_common(name)
}

pub fn is_common(written: &str) -> bool {
    COMMON_FILES.contains(&plain(written))
}

/// Whether a portable page's path is one in the project where it is used.
pub fn is_users(page: &Page<'_>, written: &str) -> bool {
    let first = plain(written).split('/').next().unwrap_or(written);
    let is_own = BUNDLE.contains(&first) || page.find(page.dir, first).is_some();
    is_common(written) || !is_own && (first == "docs" || first == "src" || first.starts_with('.'))
}

fn in_bundle<'a>(around: &Surroundings<'a>, mention: &Mention<'_>) -> Option<Guess<'a>> {
    let (page, written) = (around.page, mention.written);
    let skill = page.skill?;
    let Some((first, _)) = path::undotted(written).split_once('/') else {
        let evidence = if written.starts_with("./") { Evidence::Weak } else { Evidence::Faint };
        return is_particular_page(written).then_some((page.dir, evidence));
    };
    let exists = !skill.is_empty() && page.find(skill, first).is_some();
    let is_listed = || page.series_led_by(page.range_of(written).start).is_some();
    let evidence = match first {
        ".." => return written.ends_with(".md").then_some((page.dir, Evidence::Weak)),
        _ if !exists && SHELVES.contains(&first) && written.ends_with(".md") => Evidence::Faint,
        _ if !exists && (!BUNDLE.contains(&first) || around.is_bundle_elsewhere()) => return None,
        _ if extension(written).is_none() => Evidence::Faint,
        _ if exists || first == "references" => Evidence::Strong,
        "assets" if is_listed() => Evidence::Strong,
        // Most projects have a `scripts` folder, and a guide's commands are run in the reader's.
        _ if mention.setting == Setting::Run && page.is_resource() => return None,
        _ => Evidence::Weak,
    };
    Some((skill, evidence))
}

fn in_plugin<'a>(page: &Page<'a>, mention: &Mention<'_>) -> Option<Guess<'a>> {
    let home = page.file.home.as_str();
    let (first, _) = mention.written.split_once('/')?;
    let is_own = COMPONENTS.contains(&first) && page.find(home, first).is_some();
    (is_own && mention.written.ends_with(".md")).then_some((home, Evidence::Weak))
}

fn in_project<'a>(around: &Surroundings<'a>, mention: &Mention<'_>) -> Option<Guess<'a>> {
    let (page, written) = (around.page, plain(mention.written));
    let (home, describes) = (page.file.home.as_str(), page.describes_repository());
    let is_file = extension(written).is_some();
    let is_folder = mention.written.ends_with('/');
    if describes && (is_file || is_folder) && around.is_listed_with_live(mention) {
        return Some((page.dir, Evidence::Strong));
    }
    let Some((first, _)) = written.split_once('/') else {
        let is_script = mention.written.starts_with("./") && is_file;
        let evidence = if is_script || describes { Evidence::Weak } else { Evidence::Faint };
        return (is_script || is_particular_page(written)).then_some((home, evidence));
    };
    let tree = page.workspace.tree();
    let is_dir = |base: &str, dir: &str| {
        page.find(base, dir).is_some_and(|dir| tree.kind(&dir) == Some(EntryKind::Dir))
    };
    let holding = |dir| page.bases.iter().copied().find(|base| is_dir(base, dir));
    let folder = path::parent(written);
    let guess = match (holding(folder), holding(first)) {
        _ if !is_file && !describes => return None,
        (Some(base), _) if is_file && (describes || has_peer(page, base, written)) => {
            (base, Evidence::Strong)
        }
        (Some(base), _) if is_folder || folder.contains('/') => (base, Evidence::Strong),
        (None, Some(base)) if describes && (is_file || is_folder) => (base, Evidence::Strong),
        (Some(base), _) | (None, Some(base)) => (base, Evidence::Weak),
        (None, None) if !is_file || first.contains('.') => return None,
        (None, None) if mention.setting == Setting::Prose && !written.ends_with(".md") => {
            return None;
        }
        (None, None) if describes && tree.ending_in(folder).next().is_some() => {
            (home, Evidence::Strong)
        }
        (None, None) if describes || mention.setting == Setting::Run => (home, Evidence::Weak),
        (None, None) if page.namesake(written).is_some() => (home, Evidence::Weak),
        (None, None) => (home, Evidence::Faint),
    };
    Some(guess)
}

/// Whether the folder of `written` holds files of its type.
fn has_peer(page: &Page<'_>, base: &str, written: &str) -> bool {
    let dir = page.find(base, path::parent(written)).unwrap_or_default();
    let mut near = page.workspace.tree().below(&dir).iter().take(MAX_NEIGHBOURS);
    near.any(|it| extension(&it.path) == extension(written) && path::parent(&it.path) == dir)
}
