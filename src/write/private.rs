//! The folder in which forge keeps its state, and files that only the user can read.

#![expect(clippy::disallowed_methods, reason = "the edge where state is kept")]

use std::fs::{DirBuilder, File, OpenOptions};
use std::path::{Path, PathBuf};
use std::{env, io};

pub fn folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    Some(named.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("forge"))
}

/// Opens a file, creating it and its folders for the user alone.
pub fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        options.mode(0o600);
        folders.mode(0o700);
    }
    match options.create(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            folders.recursive(true).create(path.parent().unwrap_or(path))?;
            options.open(path)
        }
        opened => opened,
    }
}
