//! Files that so far exist only in the editor.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::base::path;
use crate::workspace::{Entry, EntryKind, Store};

/// A store as it will be once they are saved. The workspace has their text.
pub struct WithUnsaved {
    store: Arc<dyn Store>,
    /// The files, and the folders that saving them will make.
    added: BTreeMap<String, EntryKind>,
}

impl WithUnsaved {
    pub fn new<'a>(store: &Arc<dyn Store>, files: impl Iterator<Item = &'a str>) -> Self {
        let entries = files.flat_map(|file| {
            path::ancestors(file).map(|dir| (dir, EntryKind::Dir)).chain([(file, EntryKind::File)])
        });
        let absent = entries.filter(|(path, _)| !path.is_empty() && store.kind(path).is_none());
        let added = absent.map(|(path, kind)| (path.to_owned(), kind)).collect();
        Self { store: Arc::clone(store), added }
    }
}

impl Store for WithUnsaved {
    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let is_new = self.added.contains_key(dir);
        let mut entries = if is_new { Vec::new() } else { self.store.list(dir)? };
        entries.retain(|entry| !self.added.contains_key(&*entry.path));
        let added = self.added.iter().filter(|(path, _)| path::parent(path) == dir);
        entries.extend(added.map(|(path, &kind)| Entry { path: path.as_str().into(), kind }));
        Ok(entries)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.added.get(path).copied().or_else(|| self.store.kind(path))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.store.real_path(path).or_else(|| Some(self.added.get_key_value(path)?.0.clone()))
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.store.read(path, limit)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.store.is_executable(path)
    }

    fn root_in_repository(&self) -> Option<&str> {
        self.store.root_in_repository()
    }
}
