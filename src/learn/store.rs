//! The store on disk. Writers take turns under one lock, and a file changes in one step.

#![expect(clippy::disallowed_methods, reason = "the edge that keeps the store")]

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, slice};

use super::{Occurrence, Record, Sheet, index};
use crate::base::{BOM, Failure, words};
use crate::write::private;
use crate::{process, write};

/// A store without the file, as Crucible leaves it, has this version too.
const VERSION: &str = "1";
const VERSION_FILE: &str = "forge-version";
const ACKS_FILE: &str = ".acks";

/// How far back the occurrences are searched for a call that another hook has just recorded.
const RECENT_BYTES: u64 = 64 << 10;
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Failures,
    GoldenCases,
}

pub struct Store {
    pub root: PathBuf,
}

impl Store {
    pub fn open() -> Result<Self, Failure> {
        let named = env::var_os("CRUCIBLE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(env::home_dir()?.join(".claude/crucible")));
        let help = "set HOME or CRUCIBLE_HOME";
        let root = root.ok_or_else(|| Failure::unable("the store has no folder", help))?;
        match read(&root.join(VERSION_FILE))?.as_deref().map(str::trim) {
            None | Some("" | VERSION) => Ok(Self { root }),
            Some(other) => Err(Failure::unable(
                format!("the store at {} has version {other}, not {VERSION}", root.display()),
                "update forge",
            )),
        }
    }

    pub fn folder(&self, shelf: Shelf) -> PathBuf {
        self.root.join(match shelf {
            Shelf::Failures => "failed-directions",
            Shelf::GoldenCases => "golden-cases",
        })
    }

    pub fn path(&self, shelf: Shelf, id: &str) -> PathBuf {
        self.folder(shelf).join(format!("{id}.yaml"))
    }

    /// Sorted.
    pub fn ids(&self, shelf: Shelf) -> Result<Vec<String>, Failure> {
        let folder = self.folder(shelf);
        let entries = present(fs::read_dir(&folder)).map_err(Failure::io("read", &folder))?;
        let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let ids = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".yaml")?.to_owned()));
        let mut ids: Vec<_> = ids.filter(|id| !id.starts_with('.')).collect();
        ids.sort();
        Ok(ids)
    }

    /// The one id that is `start`, or starts with it.
    pub fn resolve(&self, shelf: Shelf, start: &str) -> Result<String, Failure> {
        let mut ids = self.ids(shelf)?;
        ids.retain(|id| id.starts_with(start));
        match &ids[..] {
            [] => Err(Failure::unable(
                format!("there is no record `{start}` in {}", self.folder(shelf).display()),
                "`forge learn list` shows what there is",
            )),
            [first, rest @ ..] if rest.is_empty() || first == start => Ok(first.clone()),
            _ => Err(Failure::unable(
                format!("{} start with `{start}`", words::count(ids.len(), "record")),
                "give more of the fingerprint",
            )),
        }
    }

    pub fn sheet(&self, shelf: Shelf, id: &str) -> Result<Sheet, Failure> {
        Ok(Sheet { text: read(&self.path(shelf, id))?.unwrap_or_default() })
    }

    pub fn record(&self, fingerprint: &str) -> Result<Record, Failure> {
        let sheet = self.sheet(Shelf::Failures, fingerprint)?;
        Ok(Record { fingerprint: fingerprint.to_owned(), sheet })
    }

    /// Oldest first. A line that was cut short is passed over.
    pub fn occurrences(&self, fingerprint: &str) -> impl Iterator<Item = Occurrence> + use<> {
        let file = File::open(self.occurrences_path(fingerprint));
        let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
        lines.map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok())
    }

    /// The fingerprints whose remedies the user has switched off.
    pub fn acknowledged(&self) -> Result<Vec<String>, Failure> {
        let text = read(&self.root.join(ACKS_FILE))?.unwrap_or_default();
        Ok(text.trim_start_matches(BOM).lines().map(|line| line.trim().to_owned()).collect())
    }

    /// Waits for the other writers. The lock goes with the process, however that ends.
    pub fn lock(&self) -> Result<Writer<'_>, Failure> {
        let path = self.root.join(VERSION_FILE);
        let lock = || -> io::Result<File> {
            let mut file = private::open(&path, File::options().append(true))?;
            file.lock()?;
            if file.metadata()?.len() == 0 {
                file.write_all(format!("{VERSION}\n").as_bytes())?;
            }
            Ok(file)
        };
        Ok(Writer { store: self, _lock: lock().map_err(Failure::io("write", &path))? })
    }

    fn occurrences_path(&self, fingerprint: &str) -> PathBuf {
        self.folder(Shelf::Failures).join(format!("{fingerprint}.occurrences.jsonl"))
    }
}

pub struct Writer<'s> {
    store: &'s Store,
    _lock: File,
}

impl Writer<'_> {
    /// Gives `change` the sheet, which is empty if there is none yet.
    pub fn edit(
        &self,
        shelf: Shelf,
        id: &str,
        change: impl FnOnce(&mut Sheet),
    ) -> Result<(), Failure> {
        let path = self.store.path(shelf, id);
        let mut sheet = self.store.sheet(shelf, id)?;
        // Bytes that were not UTF-8 could not be written back.
        if fs::read(&path).is_ok_and(|saved| saved != sheet.text.as_bytes()) {
            return Err(Failure::unable(
                format!("{} is not UTF-8", path.display()),
                "save it as UTF-8",
            ));
        }
        change(&mut sheet);
        write::edit(&path, sheet.text.as_bytes())?;
        index::forget(self.store);
        Ok(())
    }

    /// Leaves a record that is there as it is.
    pub fn add(&self, fingerprint: &str, record: impl FnOnce() -> Record) -> Result<(), Failure> {
        if self.store.path(Shelf::Failures, fingerprint).exists() {
            return Ok(());
        }
        self.edit(Shelf::Failures, fingerprint, |sheet| *sheet = record().sheet)
    }

    /// Does nothing for a call that is there already, as when both a project and its user record.
    pub fn note(&self, fingerprint: &str, occurrence: &Occurrence) -> Result<(), Failure> {
        let path = self.store.occurrences_path(fingerprint);
        let append = || -> io::Result<()> {
            let mut file = private::open(&path, File::options().read(true).append(true))?;
            let recent = process::tail(&file, RECENT_BYTES)?;
            let mut same = recent.lines().filter(|line| line.contains(&occurrence.call));
            let is_this_call = |line: &str| {
                serde_json::from_str::<Occurrence>(line).is_ok_and(|it| {
                    (&it.session, &it.call) == (&occurrence.session, &occurrence.call)
                })
            };
            if !occurrence.call.is_empty() && same.any(is_this_call) {
                return Ok(());
            }
            let start = if ends_mid_line(&file)? { "\n" } else { "" };
            file.write_all(format!("{start}{}\n", serde_json::to_string(occurrence)?).as_bytes())
        };
        append().map_err(Failure::io("write", &path))
    }

    pub fn acknowledge(&self, fingerprint: &str, is_acknowledged: bool) -> Result<(), Failure> {
        let mut lines = self.store.acknowledged()?;
        lines.retain(|line| line != fingerprint);
        lines.extend(is_acknowledged.then(|| fingerprint.to_owned()));
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        write::edit(&self.store.root.join(ACKS_FILE), text.as_bytes())
    }
}

pub fn now() -> jiff::Timestamp {
    jiff::Timestamp::try_from(SystemTime::now()).unwrap_or_default()
}

/// In UTC, as `2026-05-18`.
pub fn today() -> String {
    now().strftime("%F").to_string()
}

fn present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn read(path: &Path) -> Result<Option<String>, Failure> {
    let text = fs::metadata(path).and_then(|file| match file.is_file() {
        true if file.len() > LARGEST_FILE => Err(io::ErrorKind::FileTooLarge.into()),
        true => Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned()),
        false => Err(io::Error::other("it is not a regular file")),
    });
    present(text).map_err(Failure::io("read", path))
}

/// As a writer that was killed may leave it.
fn ends_mid_line(mut file: &File) -> io::Result<bool> {
    let mut last = b'\n';
    if io::Seek::seek(&mut file, io::SeekFrom::End(-1)).is_ok() {
        file.read_exact(slice::from_mut(&mut last))?;
    }
    Ok(last != b'\n')
}
