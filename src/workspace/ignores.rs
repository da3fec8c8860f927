//! The rules of `.gitignore` files. Only those count: they are committed, so every clone agrees.

use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Store;
use super::patterns::{MAX_PATTERNS, Patterns};
use crate::base::{BOM, path};

pub(super) const IGNORE_FILE: &str = ".gitignore";

/// Rules take far more time and memory than their text.
const MAX_BYTES: u64 = 1 << 20;

/// A file's rules, or why they cannot be used.
type Compiled = Result<Arc<Patterns>, String>;

/// Each file that has been read, by its folder.
#[derive(Default)]
pub(super) struct IgnoreFiles(Mutex<FxHashMap<String, Arc<OnceLock<Compiled>>>>);

/// The rules in force in a folder, outermost first.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<Layer>);

#[derive(Clone)]
struct Layer {
    rules: Arc<Patterns>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    /// In this folder of the project.
    Inside(String),
    /// In a folder of the repository from which this path leads down to the project.
    Above(String),
}

impl IgnoreFiles {
    /// The rules above the project, then those in `dirs`, which come innermost first.
    pub fn in_force<'d>(
        &self,
        store: &dyn Store,
        dirs: impl Iterator<Item = &'d str>,
    ) -> Result<Ignores, String> {
        let inside = dirs.map(|dir| (dir.to_owned(), Place::Inside(dir.to_owned())));
        let from_top = store.root_in_repository().unwrap_or_default();
        let above = path::ancestors(from_top).enumerate().filter_map(|(up, dir)| {
            let way_down = path::below(from_top, dir)?.to_owned();
            Some((vec![".."; up + 1].join("/"), Place::Above(way_down)))
        });
        let layers = inside.chain(above).map(|(dir, place)| self.layer(store, &dir, place));
        let mut layers = layers.collect::<Result<Vec<_>, _>>()?;
        layers.retain(|layer| !layer.rules.is_empty());
        layers.reverse();
        Ok(Ignores(layers))
    }

    /// `outer`, and the rules in `dir`.
    pub fn extend(&self, store: &dyn Store, outer: &Ignores, dir: &str) -> Result<Ignores, String> {
        let own = self.layer(store, dir, Place::Inside(dir.to_owned()))?;
        Ok(Ignores(outer.0.iter().cloned().chain([own]).collect()))
    }

    fn layer(&self, store: &dyn Store, dir: &str, place: Place) -> Result<Layer, String> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = Arc::clone(files.entry(dir.to_owned()).or_default());
        drop(files);
        let rules = file.get_or_init(|| compile(store, &path::join(dir, IGNORE_FILE))).clone()?;
        Ok(Layer { rules, place })
    }
}

/// Like git, this passes over a file that cannot be opened.
fn compile(store: &dyn Store, file: &str) -> Compiled {
    let bytes = match store.read(file, MAX_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            return Err(format!("{file} is larger than {} MiB", MAX_BYTES >> 20));
        }
        read => read.unwrap_or_default(),
    };
    let patterns = Patterns::new(String::from_utf8_lossy(&bytes).trim_start_matches(BOM));
    patterns.map(Arc::new).ok_or_else(|| format!("{file} has more than {MAX_PATTERNS} patterns"))
}

impl Ignores {
    /// Whether an entry of a folder that is not ignored is.
    pub fn hides(&self, path: &str, is_dir: bool) -> bool {
        self.verdict(path, |rules, path| rules.verdict(path, is_dir))
    }

    /// Whether `path` or a folder above it is ignored. Nothing says whether an absent path would be
    /// a folder, so rules for folders count too.
    pub fn covers(&self, path: &str) -> bool {
        self.verdict(path, |rules, path| {
            let folders = path::ancestors(path).filter(|dir| !dir.is_empty());
            [path].into_iter().chain(folders).find_map(|it| rules.verdict(it, true))
        })
    }

    fn verdict(&self, path: &str, ask: impl Fn(&Patterns, &str) -> Option<bool>) -> bool {
        let nearest = self.0.iter().rev().find_map(|Layer { rules, place }| match place {
            Place::Inside(dir) => ask(rules, path::below(path, dir)?),
            Place::Above(way_down) => ask(rules, &path::join(way_down, path)),
        });
        nearest.unwrap_or(false)
    }
}
