//! A conversation's memory on disk.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use crate::hook::Memory;
use crate::hook::memory::digest;
use crate::write::private;

/// The folder's name is the version of the format.
const FOLDER: &str = "sessions-1";

/// How long after its last change a conversation is forgotten.
const LIFETIME: Duration = Duration::from_hours(7 * 24);

/// Holds the file's lock, so that parallel calls take turns to read and change it.
pub struct Session {
    pub memory: Memory,
    as_read: Memory,
    file: File,
}

impl Session {
    pub fn lock(base: &Path, id: &str) -> io::Result<Self> {
        let folder = private::folder().ok_or(io::ErrorKind::NotFound)?.join(FOLDER);
        let path = folder.join(digest(&format!("{} {id}", base.display())));
        let mut file = private::open(&path, File::options().read(true).write(true))?;
        file.lock()?;
        let mut text = Vec::new();
        if !is_expired(file.metadata()) {
            file.read_to_end(&mut text)?;
        }
        let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let memory: Memory = serde_json::from_slice(line).unwrap_or_default();
        let session = Self { as_read: memory.clone(), memory, file };
        if text.is_empty() {
            session.save()?;
            forget_old(&folder);
        }
        Ok(session)
    }

    /// One write over the old text, so that a kill leaves either. Only the first line is ever read.
    fn save(&self) -> io::Result<()> {
        let mut file = &self.file;
        file.rewind()?;
        file.write_all((serde_json::to_string(&self.memory)? + "\n").as_bytes())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.memory != self.as_read {
            // A full disk must not change the verdict.
            _ = self.save();
        }
    }
}

fn forget_old(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_expired(entry.metadata()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_expired(file: io::Result<fs::Metadata>) -> bool {
    let changed = file.and_then(|file| file.modified());
    changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME))
}
