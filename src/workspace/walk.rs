//! Lists folders in parallel, and leaves out what is ignored.
//!
//! The walker of `ignore` is not used: it reads only the disk, takes in a `.gitignore` of any size,
//! and has threads of its own that sleep for a fifth of the time that a usual project takes.

use std::cell::LazyCell;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::Scope;

use super::ignores::{IGNORE_FILE, Ignores};
use super::{Entry, EntryKind, Workspace};
use crate::base::path;

const GIT: &str = ".git";

impl Workspace {
    /// Everything below `dir` that is not ignored, in no order. Links and other repositories are
    /// listed and not entered.
    pub(super) fn walk(&self, dir: &str) -> Vec<Entry> {
        let walk = Walk { workspace: self, start: dir, found: Mutex::default() };
        match self.ignore_files.in_force(self.store(), path::ancestors(dir)) {
            Ok(ignores) => rayon::in_place_scope(|scope| walk.visit(scope, dir, Arc::new(ignores))),
            Err(cause) => self.note_unreadable(dir, cause),
        }
        walk.found.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The folders that a walk could not enter, each with the reason.
    pub fn unreadable(&self) -> Vec<(String, String)> {
        self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }

    /// Those of them that a listing of `dir` lacks.
    pub fn unreadable_in(&self, dir: &str) -> Vec<(String, String)> {
        let mut folders = self.unreadable();
        let real = LazyCell::new(|| self.real(dir));
        folders.retain(|(folder, _)| *folder == *real || path::below(folder, &real).is_some());
        folders
    }

    fn note_unreadable(&self, dir: &str, cause: String) {
        let mut unreadable = self.unreadable.lock().unwrap_or_else(PoisonError::into_inner);
        unreadable.insert(dir.to_owned(), cause);
    }
}

struct Walk<'a> {
    workspace: &'a Workspace,
    start: &'a str,
    found: Mutex<Vec<Entry>>,
}

impl Walk<'_> {
    fn visit<'s>(&'s self, scope: &Scope<'s>, dir: &str, mut ignores: Arc<Ignores>) {
        let entries = match self.list(dir, &mut ignores) {
            Ok(entries) => entries,
            Err(cause) => return self.workspace.note_unreadable(dir, cause),
        };
        for folder in entries.iter().filter(|entry| entry.kind == EntryKind::Dir) {
            let (folder, ignores) = (folder.path.clone(), Arc::clone(&ignores));
            scope.spawn(move |scope| self.visit(scope, &folder, ignores));
        }
        self.found.lock().unwrap_or_else(PoisonError::into_inner).extend(entries);
    }

    /// Adds the rules of `dir` to `ignores`.
    fn list(&self, dir: &str, ignores: &mut Arc<Ignores>) -> Result<Vec<Entry>, String> {
        let store = self.workspace.store();
        let mut entries = store.list(dir).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound if dir.contains(char::REPLACEMENT_CHARACTER) => {
                Err("its name is not UTF-8".to_owned())
            }
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(Vec::new()),
            cause => Err(cause.to_string()),
        })?;
        let has = |name| entries.iter().any(|it| path::below(&it.path, dir) == Some(name));
        // A submodule or a worktree is there on one machine and not on the next.
        if has(GIT) && dir != self.start && store.root_in_repository().is_some() {
            return Ok(Vec::new());
        }
        if has(IGNORE_FILE) {
            *ignores = Arc::new(self.workspace.ignore_files.extend(store, ignores, dir)?);
        }
        entries.retain(|Entry { path, kind }| {
            path::below(path, dir) != Some(GIT) && !ignores.hides(path, *kind == EntryKind::Dir)
        });
        Ok(entries)
    }
}
