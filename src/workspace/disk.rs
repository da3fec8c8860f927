#![expect(clippy::disallowed_methods, reason = "the edge where the workspace meets the disk")]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Entry, EntryKind, PROJECT_FILE, Store};
use crate::base::path;

/// The nearest folder at or above `start` with a `project.forge`, else the git root, else `start`.
pub fn find_root(start: &Path) -> &Path {
    match (holding(start, PROJECT_FILE), holding(start, ".git")) {
        // A project in git does not reach into its submodules and worktrees.
        (Some(project), Some(top))
            if top.starts_with(project) && holding(project, ".git").is_some() =>
        {
            top
        }
        (project, top) => project.or(top).unwrap_or(start),
    }
}

/// The root, if a `project.forge` or a repository says where it is.
pub fn marked_root(start: &Path) -> Option<&Path> {
    Some(find_root(start))
        .filter(|root| [PROJECT_FILE, ".git"].iter().any(|it| root.join(it).exists()))
}

fn holding<'p>(start: &'p Path, name: &str) -> Option<&'p Path> {
    start.ancestors().find(|dir| dir.join(name).exists())
}

pub struct Disk {
    root: PathBuf,
    /// The way to the root that files are opened by.
    way: PathBuf,
    /// `None` where there is no git repository.
    from_top: OnceLock<Option<String>>,
}

impl Disk {
    /// `root` must be absolute and free of links.
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), way: root.to_owned(), from_top: OnceLock::new() }
    }

    /// For a root that is the working folder, so that the system need not look it up for each file.
    pub fn here(root: &Path) -> Self {
        Self { way: ".".into(), ..Self::new(root) }
    }
}

impl Store for Disk {
    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let entry = |found: io::Result<fs::DirEntry>| {
            let found = found?;
            let kind = match found.file_type()? {
                kind if kind.is_dir() => EntryKind::Dir,
                kind if kind.is_symlink() => EntryKind::Link,
                _ => EntryKind::File,
            };
            Ok(Entry { path: path::join(dir, &found.file_name().to_string_lossy()).into(), kind })
        };
        fs::read_dir(self.way.join(dir))?.map(entry).collect()
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let is_dir = fs::metadata(self.way.join(path)).ok()?.is_dir();
        Some(if is_dir { EntryKind::Dir } else { EntryKind::File })
    }

    fn real_path(&self, path: &str) -> Option<String> {
        path::slashed_below(&dunce::canonicalize(self.root.join(path)).ok()?, &self.root)
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.way.join(path);
        // Asked before opening, because opening a named pipe would wait for ever.
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or(0));
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn root_in_repository(&self) -> Option<&str> {
        self.from_top
            .get_or_init(|| path::slashed_below(&self.root, holding(&self.root, ".git")?))
            .as_deref()
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> bool {
        use std::os::unix::fs::PermissionsExt;
        fs::metadata(self.way.join(path)).is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
    }

    #[cfg(not(unix))]
    fn is_executable(&self, path: &str) -> bool {
        // There is no run bit here, so a script is taken at its word.
        self.read(path, super::MAX_FILE_BYTES).is_ok_and(|bytes| bytes.starts_with(b"#!"))
    }
}
