//! The log of decisions that stopped something. A message can quote a file, so none is kept.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;

use crate::hook::Verdict;
use crate::host::Host;
use crate::host::protocol::Request;
use crate::model::{Action, Event};
use crate::write::private;

/// A log that has grown to this size replaces the one before it.
const MAX_BYTES: u64 = 1 << 20;
const LINES_PER_CALL: usize = 5;
const SUBJECT_BYTES: usize = 200;

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    time: &'a str,
    host: Host,
    project: &'a str,
    action: Action,
    guard: Option<&'a str>,
    unsure: bool,
    event: Event,
    subject: &'a str,
}

fn log_path() -> Option<PathBuf> {
    Some(private::folder()?.join("decisions.jsonl"))
}

/// The log's path, once it has been opened for writing.
pub fn writable_log() -> io::Result<PathBuf> {
    let path = log_path().ok_or_else(|| io::Error::other("HOME is not set"))?;
    private::open(&path, File::options().append(true)).map(|_| path)
}

pub fn log(request: &Request, project: &str, verdict: &Verdict) {
    if verdict.action() > Some(Action::Advise)
        && let Some(path) = log_path()
    {
        // The decision stands even if it cannot be logged.
        _ = append(&path, request.host, project, verdict);
    }
}

fn append(path: &Path, host: Host, project: &str, verdict: &Verdict) -> io::Result<()> {
    let now = jiff::Timestamp::try_from(SystemTime::now()).map_err(io::Error::other)?;
    let time = format!("{now:.0}");
    let mut lines = Vec::new();
    for found in verdict.decisive().take(LINES_PER_CALL) {
        let line = Line {
            version: 1,
            time: &time,
            host,
            project,
            action: found.action,
            guard: found.guard.as_deref(),
            unsure: found.unsure,
            event: found.event,
            subject: &found.subject[..found.subject.floor_char_boundary(SUBJECT_BYTES)],
        };
        serde_json::to_writer(&mut lines, &line)?;
        lines.push(b'\n');
    }
    let mut file = private::open(path, File::options().append(true))?;
    file.write_all(&lines)?;
    // Of several writers, just one crosses the limit.
    let size = io::Seek::stream_position(&mut file)?;
    if size > MAX_BYTES && size - lines.len() as u64 <= MAX_BYTES || size > 2 * MAX_BYTES {
        fs::rename(path, path.with_extension("old.jsonl"))?;
    }
    Ok(())
}
