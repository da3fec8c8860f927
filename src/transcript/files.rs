//! Finds transcripts and streams them, several at a time.

#![expect(clippy::disallowed_methods, reason = "the edge that reads transcripts")]

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::{cmp, env, fmt};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::conversation::Conversation;
use super::{Listener, claude, codex};
use crate::base::{BOM, Failure, words};
use crate::host::Host;

/// A longer line is passed over.
const MAX_LINE_BYTES: u64 = 32 << 20;
const BUFFER_BYTES: usize = 128 << 10;

/// Where in its own folder each host keeps transcripts.
const ARCHIVES: &[(Host, &str)] =
    &[(Host::Claude, "projects"), (Host::Codex, "sessions"), (Host::Codex, "archived_sessions")];

pub struct Transcripts {
    /// With their sizes, largest first so that no thread is left with a big one at the end.
    files: Vec<(PathBuf, u64)>,
}

/// How much was read.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Coverage {
    pub transcripts: usize,
    pub lines: usize,
    /// Those that were passed over, being too long, damaged or of no known host.
    pub unknown_lines: usize,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::count(self.transcripts, "transcript"))?;
        if self.unknown_lines > 0 {
            write!(f, " ({} of {} lines passed over)", self.unknown_lines, self.lines)?;
        }
        Ok(())
    }
}

/// What a command makes of transcripts. The order in which they are added must not matter.
pub(super) trait Digest: Default + Send {
    fn add(&mut self, other: Self);
}

impl Transcripts {
    /// These files and the `.jsonl` files in these folders, or with no paths the project's own.
    pub fn chosen(paths: &[PathBuf], project: &Path) -> Result<Self, Failure> {
        let mut files = Vec::new();
        for path in paths {
            let found = fs::metadata(path).map_err(Failure::io("read", path))?;
            if found.is_dir() {
                files.extend(below(path));
            } else {
                files.push((path.clone(), found.len()));
            }
        }
        if paths.len() > 1 {
            let mut seen = FxHashSet::default();
            files.retain(|(path, _)| fs::canonicalize(path).map_or(true, |it| seen.insert(it)));
        }
        let chosen = if paths.is_empty() { Self::kept(project) } else { Self::new(files) };
        let place = if paths.is_empty() { "of this project" } else { "there" };
        if chosen.is_empty() {
            return Err(Failure::unable(
                format!("there are no transcripts {place}"),
                "the hosts keep them in ~/.claude/projects and ~/.codex/sessions; name a file or a folder",
            ));
        }
        Ok(chosen)
    }

    /// Those that the hosts have kept, of conversations that started in `project`.
    pub fn kept(project: &Path) -> Self {
        let folders = ARCHIVES.iter().filter_map(|(host, folder)| {
            let (default, variable) = host.movable_folder()?;
            let named = env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
            Some(named.or_else(|| Some(env::home_dir()?.join(default)))?.join(folder))
        });
        let files: Vec<_> = folders.flat_map(|folder| below(&folder)).collect();
        let own = files.into_par_iter().filter(|(path, _)| {
            origin(path).is_ok_and(|origin| Path::new(&origin).starts_with(project))
        });
        Self::new(own.collect())
    }

    fn new(mut files: Vec<(PathBuf, u64)>) -> Self {
        files.sort_by(|a, b| (cmp::Reverse(a.1), &a.0).cmp(&(cmp::Reverse(b.1), &b.0)));
        files.dedup();
        Self { files }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Adds up what `digest` makes of each transcript. `prepare` gives it what threads cannot share.
    pub(super) fn digest<Own, D: Digest>(
        &self,
        prepare: impl Fn() -> Own + Sync + Send,
        digest: impl Fn(&Own, &mut Transcript<'_>) -> Result<D, Failure> + Sync + Send,
    ) -> Result<(D, Coverage), Failure> {
        let progress = ProgressBar::new(self.files.iter().map(|(_, size)| size).sum());
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}") {
            progress.set_style(style);
        }
        let digests = self.files.iter().par_bridge().map_init(prepare, |own, (path, _)| {
            let mut transcript =
                Transcript { path, progress: &progress, coverage: Coverage::default() };
            Ok((digest(own, &mut transcript)?, transcript.coverage))
        });
        let total = digests.try_reduce(Default::default, |mut total, (digest, coverage)| {
            total.0.add(digest);
            total.1.transcripts += coverage.transcripts;
            total.1.lines += coverage.lines;
            total.1.unknown_lines += coverage.unknown_lines;
            Ok(total)
        });
        progress.finish_and_clear();
        total
    }
}

pub(super) struct Transcript<'a> {
    pub path: &'a Path,
    progress: &'a ProgressBar,
    coverage: Coverage,
}

impl Transcript<'_> {
    pub fn play(&mut self, listener: &mut dyn Listener) -> Result<(), Failure> {
        let file = File::open(self.path).map_err(Failure::io("read", self.path))?;
        let mut lines =
            Lines::new(BufReader::with_capacity(BUFFER_BYTES, self.progress.wrap_read(file)));
        let mut conversation = Conversation::new(listener);
        self.coverage.transcripts = 1;
        while let Some(is_known) =
            lines.feed(&mut conversation).map_err(Failure::io("read", self.path))?
        {
            self.coverage.lines += 1;
            self.coverage.unknown_lines += usize::from(!is_known);
        }
        conversation.finish();
        Ok(())
    }
}

struct Lines<R> {
    reader: R,
    line: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    fn new(reader: R) -> Self {
        Self { reader, line: Vec::new() }
    }

    /// Reads a line into `conversation`, and says whether it was understood. `None` at the end.
    fn feed(&mut self, conversation: &mut Conversation<'_>) -> io::Result<Option<bool>> {
        self.line.clear();
        let length = (&mut self.reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        if length == 0 {
            return Ok(None);
        }
        conversation.line += 1;
        if length as u64 == MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
            return Ok(Some(false));
        }
        let Ok(line) = str::from_utf8(&self.line) else { return Ok(Some(false)) };
        let line = line.trim_start_matches(BOM).trim_ascii();
        // Only Codex's lines have a payload, so the first of them settles whose transcript it is.
        let is_undecided = conversation.origin.is_empty();
        let is_codex = conversation.host == Host::Codex;
        Ok(Some(
            line.is_empty()
                || (is_codex || is_undecided) && codex::read(line, conversation).is_some()
                || !is_codex && claude::read(line, conversation).is_some(),
        ))
    }
}

fn below(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let named = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "jsonl"));
    let files = named.filter_map(|entry| {
        let size = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?.len();
        Some((entry.into_path(), size))
    });
    files.collect()
}

/// The folder that a conversation started in.
fn origin(path: &Path) -> io::Result<String> {
    struct Nobody;
    impl Listener for Nobody {}

    let (mut lines, mut nobody) = (Lines::new(BufReader::new(File::open(path)?)), Nobody);
    let mut conversation = Conversation::new(&mut nobody);
    while conversation.origin.is_empty() && lines.feed(&mut conversation)?.is_some() {}
    Ok(conversation.origin)
}
