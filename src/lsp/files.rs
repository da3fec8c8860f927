//! The editor's folders and open documents, and the way between its URIs and real paths.
//!
//! The editor may reach a file through a link. The analysis knows it by its real path, and the
//! editor hears of it by the name that it used.

#![expect(clippy::disallowed_methods, reason = "the edge where URIs meet the disk")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::OnceLock;

use gen_lsp_types::Uri;
use percent_encoding::percent_decode_str;
use tempfile::TempDir;

use crate::base::path::{for_uri, slashed};
use crate::workspace::{Source, marked_root};

pub struct Files {
    folders: Vec<Folder>,
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// Copies of the bundled rulesets that the editor has been sent to.
    copies: OnceLock<Option<TempDir>>,
}

struct Folder {
    spelt: PathBuf,
    real: PathBuf,
}

pub struct Document {
    real: PathBuf,
    pub text: String,
    pub version: i32,
    /// The analysis has not seen this text.
    pub is_edited: bool,
}

impl Files {
    /// Without folders, the working folder stands in, as on the command line.
    pub fn new(folders: &[Uri], cwd: PathBuf) -> Self {
        let mut files =
            Self { folders: Vec::new(), documents: BTreeMap::new(), copies: OnceLock::new() };
        folders.iter().for_each(|folder| files.add_folder(folder));
        if files.folders.is_empty() {
            files.folders.push(Folder { real: real(&cwd), spelt: cwd });
        }
        files
    }

    pub fn add_folder(&mut self, uri: &Uri) {
        self.folders.extend(spelt(uri).map(|spelt| Folder { real: real(&spelt), spelt }));
    }

    pub fn remove_folder(&mut self, uri: &Uri) {
        self.folders.retain(|folder| Some(&folder.spelt) != spelt(uri).as_ref());
    }

    /// The roots of the folders that are in a project or a repository.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().filter_map(|folder| marked_root(&folder.real))
    }

    /// The root of the project that a file belongs to. A stray note in the home folder has none,
    /// since all that is there would have to be walked.
    pub fn root_of(&self, file: &Path) -> Option<PathBuf> {
        let dir = file.parent().filter(|_| self.bundled_at(file).is_none())?;
        let folders = self.folders.iter().map(|folder| &*folder.real);
        let folder =
            || folders.filter(|it| file.starts_with(it)).max_by_key(|it| it.as_os_str().len());
        let alone = || file.extension().is_some_and(|it| it == "forge").then_some(dir);
        marked_root(dir).or_else(folder).or_else(alone).map(Path::to_owned)
    }

    pub fn open(&mut self, uri: &Uri, version: i32, text: String) {
        if let Some(real) = self.real(uri) {
            self.documents
                .insert(uri.to_string(), Document { real, text, version, is_edited: true });
        }
    }

    pub fn document(&mut self, uri: &Uri) -> Option<&mut Document> {
        self.documents.get_mut(uri.as_ref())
    }

    /// The real path of the document, unless that is still open by another name.
    pub fn close(&mut self, uri: &Uri) -> Option<PathBuf> {
        let closed = self.documents.remove(uri.as_ref())?.real;
        match self.documents.values_mut().find(|other| other.real == closed) {
            Some(other) => other.is_edited = true,
            None => return Some(closed),
        }
        None
    }

    pub fn take_edits(&mut self) -> Vec<(PathBuf, String)> {
        let edited = self.documents.values_mut().filter_map(|document| {
            std::mem::take(&mut document.is_edited)
                .then(|| (document.real.clone(), document.text.clone()))
        });
        edited.collect()
    }

    pub fn replay_edits(&mut self) {
        self.documents.values_mut().for_each(|document| document.is_edited = true);
    }

    pub fn real(&self, uri: &Uri) -> Option<PathBuf> {
        let open = self.documents.get(uri.as_ref()).map(|document| document.real.clone());
        open.or_else(|| Some(real(&spelt(uri)?)))
    }

    /// Each name by which the editor knows a file, with the version where it is open.
    pub fn names(&self, real: &Path) -> Vec<(Uri, Option<i32>)> {
        let open = self.documents.iter().filter(|(_, document)| document.real == real);
        let open: Vec<_> = open.map(|(uri, it)| (uri.as_str().into(), Some(it.version))).collect();
        if open.is_empty() { vec![(self.uri(real), None)] } else { open }
    }

    /// By way of the folder as the editor spells it.
    pub fn uri(&self, real: &Path) -> Uri {
        let respelt =
            |folder: &Folder| Some(folder.spelt.join(real.strip_prefix(&folder.real).ok()?));
        uri(self.folders.iter().find_map(respelt).as_deref().unwrap_or(real))
    }

    /// Writes out a bundled ruleset for the editor to show.
    pub fn copy_of(&self, ruleset: &Source) -> Option<PathBuf> {
        let create = || tempfile::Builder::new().prefix("forge-std-").tempdir().ok();
        let (_, name) = ruleset.path().split_once('/')?;
        let copy = real(self.copies.get_or_init(create).as_ref()?.path()).join(name);
        if !copy.exists() {
            fs::create_dir_all(copy.parent()?).ok()?;
            fs::write(&copy, ruleset.text()).ok()?;
            let mut permissions = fs::metadata(&copy).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&copy, permissions).ok()?;
        }
        Some(copy)
    }

    /// The workspace path of the bundled ruleset that `file` is a copy of.
    pub fn bundled_at(&self, file: &Path) -> Option<String> {
        let name = relative(&real(self.copies.get()?.as_ref()?.path()), file)?;
        crate::workspace::bundled::path_of(&format!("std/{}", name.strip_suffix(".forge")?))
    }
}

/// The workspace path of `file` in the project at `root`.
pub fn relative(root: &Path, file: &Path) -> Option<String> {
    Some(file.strip_prefix(root).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/"))
}

/// The entry of a folder that `uri` names, which may itself be a link.
pub fn place(uri: &Uri) -> Option<PathBuf> {
    let spelt = spelt(uri)?;
    Some(real(spelt.parent()?).join(spelt.file_name()?))
}

pub fn exists(place: &Path) -> bool {
    place.exists()
}

/// With links followed, as far as it exists.
fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

fn spelt(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_ref().strip_prefix("file://")?;
    let path =
        percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8().ok()?;
    let from_root = path.strip_prefix('/')?;
    Some(PathBuf::from(if cfg!(windows) { from_root } else { &path }))
}

fn uri(path: &Path) -> Uri {
    let path = slashed(path);
    format!("file:///{}", for_uri(path.trim_start_matches('/'))).into()
}
