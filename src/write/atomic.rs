#![expect(clippy::disallowed_methods, reason = "the edge that writes files")]

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::base::Failure;

/// Gives `path` this content in one step, so that a reader sees all of the old or all of the new.
///
/// A file keeps its permissions, and a new one gets the usual ones and its folders. A link at `path`
/// is replaced, not followed.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    put(path, bytes, |_| Ok(()))
}

/// As [`replace`], for the user's own files: a link is followed, and a power cut cannot empty them.
pub fn edit(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    put(dunce::canonicalize(path).as_deref().unwrap_or(path), bytes, fs::File::sync_data)
}

fn put(path: &Path, bytes: &[u8], finish: fn(&fs::File) -> io::Result<()>) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut staged = tempfile::Builder::new()
            .prefix(".forge-")
            .make_in(folder, |staged| fs::File::create_new(staged))?;
        if let Ok(old) = fs::metadata(path) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.as_file_mut().write_all(bytes)?;
        finish(staged.as_file())?;
        staged.persist(path)?;
        Ok(())
    };
    write().map_err(Failure::io("write", path))
}
