//! The switches that a user sets with `forge flag`, for each project.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::base::Failure;
use crate::eval::Value;
use crate::hook::memory::digest;
use crate::write;
use crate::write::private;

/// The folder's name is the version of the format.
const FOLDER: &str = "flags-1";

#[derive(Debug, Default)]
pub struct Flags(pub BTreeMap<String, String>);

impl Flags {
    pub fn read(root: &Path) -> Result<Self, Failure> {
        let Some(path) = path(root) else { return Ok(Self::default()) };
        let flags = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)),
        };
        flags.map(Self).map_err(Failure::io("read", &path))
    }

    /// The value of `flag(…)`.
    pub fn answer(&self, args: &[Value<'_>]) -> Option<Value<'static>> {
        Some(self.0.get(args.first()?.text()?).cloned().unwrap_or_default().into())
    }

    /// `None` turns the flag off.
    pub fn set(root: &Path, name: &str, value: Option<&str>) -> Result<Self, Failure> {
        let homeless =
            || Failure::unable("there is nowhere to keep flags", "set HOME or XDG_STATE_HOME");
        let path = path(root).ok_or_else(homeless)?;
        let lock = path.with_file_name("lock");
        let held = private::open(&lock, File::options().write(true));
        let _held =
            held.and_then(|file| file.lock().map(|()| file)).map_err(Failure::io("lock", &lock))?;

        let mut flags = Self::read(root)?;
        match value {
            Some(value) => flags.0.insert(name.to_owned(), value.to_owned()),
            None => flags.0.remove(name),
        };
        write::replace(&path, serde_json::json!(flags.0).to_string().as_bytes())?;
        Ok(flags)
    }
}

fn path(root: &Path) -> Option<PathBuf> {
    Some(private::folder()?.join(FOLDER).join(digest(&root.to_string_lossy())))
}
