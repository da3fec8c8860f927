//! Places that the tree does not describe, because what they hold differs from clone to clone.

use super::ignores::IGNORE_FILE;
use super::{EntryKind, Workspace};
use crate::base::path;

impl Workspace {
    /// Where `path` is in the tree, with links followed.
    pub fn find(&self, path: &str) -> Option<String> {
        let tree = self.tree();
        match tree.kind(path) {
            Some(EntryKind::File | EntryKind::Dir) => Some(path.to_owned()),
            _ if tree.crosses_link(path) => {
                self.store.real_path(path).filter(|real| tree.kind(real).is_some())
            }
            _ => None,
        }
    }

    /// Whether `path` may exist though the tree lacks it: it is ignored, in a submodule, another
    /// repository or an unreadable folder, or behind a link that leads to such a place.
    pub fn is_beyond_tree(&self, path: &str) -> bool {
        let tree = self.tree();
        let mut places = std::iter::once(path).chain(path::ancestors(path));
        match places.find_map(|place| Some((place, tree.kind(place)?))) {
            Some((link, EntryKind::Link)) => self.find(link).is_none_or(|target| {
                let rest = path::below(path, link).unwrap_or_default();
                self.is_beyond_tree(&path::join(&target, rest))
            }),
            Some((dir, EntryKind::Dir)) if self.is_closed(dir) => true,
            _ => self.is_ignored(path) || self.is_in_submodule(path),
        }
    }

    /// Whether the walk stopped at `dir`.
    fn is_closed(&self, dir: &str) -> bool {
        self.tree().below(dir).is_empty()
            && (self.store.kind(&path::join(dir, ".git")).is_some()
                || self.unreadable().iter().any(|(folder, _)| folder == dir))
    }

    fn is_in_submodule(&self, path: &str) -> bool {
        let settings = self.open(".gitmodules").text().lines().filter_map(|it| it.split_once('='));
        settings.filter(|(key, _)| key.trim() == "path").any(|(_, dir)| {
            let dir = dir.trim().trim_matches('"');
            path == dir || path::below(path, dir).is_some()
        })
    }

    fn is_ignored(&self, path: &str) -> bool {
        // One that ignores itself is in no other clone.
        let has_rules = |dir: &&str| self.tree().kind(&path::join(dir, IGNORE_FILE)).is_some();
        let ignores =
            self.ignore_files.in_force(self.store(), path::ancestors(path).filter(has_rules));
        ignores.is_ok_and(|ignores| ignores.covers(path))
    }
}
