//! The project's files as the core sees them: one walk, and one read and parse of each file.

mod beyond;
pub mod bundled;
mod disk;
mod ignores;
mod patterns;
mod source;
mod tree;
mod walk;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub use disk::{Disk, find_root, marked_root};
use ignores::IgnoreFiles;
pub use source::{ReadFault, Source};
pub use tree::{Entry, EntryKind, Tree};

use crate::base::{FileId, Span, path};

pub const PROJECT_FILE: &str = "project.forge";

/// The largest file that forge reads as text.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Where files come from: the disk, or git's index.
pub trait Store: Send + Sync {
    /// What is directly in `dir`, ignored or not.
    fn list(&self, dir: &str) -> io::Result<Vec<Entry>>;

    /// What is at `path` once links are followed, whether or not it is ignored.
    fn kind(&self, path: &str) -> Option<EntryKind>;

    /// `path` with every link followed. `None` if it is absent or leads out of the repository.
    fn real_path(&self, path: &str) -> Option<String>;

    /// Fails with [`io::ErrorKind::FileTooLarge`] past `limit` bytes.
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>>;

    fn is_executable(&self, path: &str) -> bool;

    /// The root's path from the top of its git repository, which may hold more than the project.
    fn root_in_repository(&self) -> Option<&str>;
}

pub struct Workspace {
    store: Box<dyn Store>,
    tree: OnceLock<Tree>,
    ignore_files: IgnoreFiles,
    unreadable: Mutex<BTreeMap<String, String>>,
    ids: RwLock<FxHashMap<String, FileId>>,
    slots: boxcar::Vec<Slot>,
}

struct Slot {
    path: String,
    source: OnceLock<Source>,
}

impl Workspace {
    pub fn new(store: impl Store + 'static) -> Self {
        Self {
            store: Box::new(store),
            tree: OnceLock::new(),
            ignore_files: IgnoreFiles::default(),
            unreadable: Mutex::default(),
            ids: RwLock::default(),
            slots: boxcar::Vec::new(),
        }
    }

    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    /// Every path that is not ignored. The first call walks; a build never needs to.
    pub fn tree(&self) -> &Tree {
        self.tree.get().unwrap_or_else(|| {
            // Not under the cell's lock: a thread that waits for the walk takes up other work.
            let tree = Tree::new(self.walk(""));
            self.tree.get_or_init(|| tree)
        })
    }

    /// Everything below `dir`, sorted, even where `dir` itself is ignored or a link.
    pub fn list(&self, dir: &str) -> Vec<Entry> {
        if let Some(tree) = self
            .tree
            .get()
            .filter(|tree| tree.kind(dir) == Some(EntryKind::Dir) && !tree.below(dir).is_empty())
        {
            return tree.below(dir).to_vec();
        }
        // The rules of the place where the files are count, and not those beside a link to it.
        let real = self.real(dir);
        let mut entries = self.walk(&real);
        for entry in entries.iter_mut().filter(|_| real != dir) {
            entry.path =
                path::join(dir, path::below(&entry.path, &real).unwrap_or_default()).into();
        }
        tree::sorted(entries)
    }

    /// The file at `path`. One that cannot be read is empty and has a [`Source::fault`].
    pub fn open(&self, path: &str) -> &Source {
        self.source(self.id(path))
    }

    pub fn source(&self, id: FileId) -> &Source {
        let slot = &self.slots[id.0];
        slot.source.get_or_init(|| {
            let text = match bundled::text_at(&slot.path) {
                Some(text) => Ok(text.to_owned()),
                None => ReadFault::decode(self.store.read(&slot.path, MAX_FILE_BYTES)),
            };
            Source::new(id, slot.path.clone(), text)
        })
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source(span.file).text()[span.range()]
    }

    /// Lays an editor's buffer over `path`. With `None`, the store is read again when next needed.
    pub fn overlay(&mut self, path: &str, text: Option<String>) {
        let id = self.id(path);
        let source = text.map(|text| Source::new(id, path.to_owned(), Ok(text)));
        if let Some(slot) = self.slots.get_mut(id.0) {
            slot.source = source.map(OnceLock::from).unwrap_or_default();
        }
    }

    /// Resolves `relative` from the folder of the file `from`.
    pub fn resolve(&self, from: FileId, relative: &str) -> Option<String> {
        path::resolve(path::parent(&self.slots[from.0].path), relative)
    }

    fn real(&self, dir: &str) -> String {
        self.store.real_path(dir).unwrap_or_else(|| dir.to_owned())
    }

    fn id(&self, path: &str) -> FileId {
        if let Some(&id) = self.ids.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return id;
        }
        let mut ids = self.ids.write().unwrap_or_else(PoisonError::into_inner);
        *ids.entry(path.to_owned()).or_insert_with(|| {
            FileId(self.slots.push(Slot { path: path.to_owned(), source: OnceLock::new() }))
        })
    }
}
