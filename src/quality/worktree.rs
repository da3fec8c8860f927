//! A checkout of the last commit in which a trial's commands run, away from the user's files.

#![expect(clippy::disallowed_methods, reason = "the edge where a trial meets git")]

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::base::Failure;
use crate::write::private;
use crate::{git, write};

/// Unlike `git diff`, this gives a patch that applies whatever the user has configured.
const PLAIN_DIFF: &[&str] = &["diff-index", "--cached", "--patch", "--binary"];

/// Any of these would turn a reset of the worktree on the user's own files or index.
const REDIRECTIONS: &[&str] = &["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

pub struct Worktree {
    /// The top of the user's checkout.
    pub source: PathBuf,
    pub top: PathBuf,
    pub commit: String,
    /// The skill's files, from the top.
    pathspec: String,
    /// Held so that two trials of one skill cannot share the folder.
    _lock: File,
}

impl Worktree {
    /// `skill` is the folder or file under trial, from the top of the repository that holds `root`.
    pub fn add(root: &Path, skill: &str, shelf: &Path) -> Result<Self, Failure> {
        if let Some(name) = REDIRECTIONS.iter().find(|name| env::var_os(name).is_some()) {
            let message = format!("a trial cannot have a worktree of its own while {name} is set");
            return Err(Failure::unable(message, format!("unset {name}")));
        }
        let commit = line(root, &["rev-parse", "--verify", "HEAD"]).map_err(|_| {
            Failure::unable(
                "a trial needs a git repository with a commit",
                "commit the skill first",
            )
        })?;
        let source = PathBuf::from(line(root, &["rev-parse", "--show-toplevel"])?);
        let name = xxhash_rust::xxh3::xxh3_64(format!("{} {skill}", source.display()).as_bytes());
        let top = shelf.join(format!("worktree-{name:016x}"));
        let lock_path = top.with_extension("lock");
        let lock = private::open(&lock_path, File::options().write(true))
            .map_err(Failure::io("write", &lock_path))?;
        lock.try_lock().map_err(|_| {
            Failure::unable(format!("another trial of {skill} is running"), "wait for it to end")
        })?;

        let worktree =
            Self { source, top, commit, pathspec: format!(":(literal){skill}"), _lock: lock };
        // An interrupted trial leaves its checkout behind.
        worktree.remove();
        let (top, commit) = (worktree.top.to_string_lossy(), &worktree.commit);
        run(&worktree.source, &["worktree", "add", "--detach", &top, commit])?;
        Ok(worktree)
    }

    /// Puts back the commit, with `patch` on top.
    pub fn lay(&self, patch: &[u8]) -> Result<(), Failure> {
        self.run_on(&self.top, &["reset", "--hard", &self.commit])?;
        self.run_on(&self.top, &["clean", "-ffdx"])?;
        if patch.is_empty() {
            return Ok(());
        }
        let file = self.top.with_extension("patch");
        write::replace(&file, patch)?;
        apply(&self.top, &file)
    }

    /// How the skill in `checkout` differs from the commit. Only this worktree's index is used.
    pub fn changes_in(&self, checkout: &Path) -> Result<Vec<u8>, Failure> {
        self.run_on(checkout, &["add", "--all", "--", &self.pathspec])?;
        self.run_on(checkout, &[PLAIN_DIFF, &[&self.commit, "--", &self.pathspec]].concat())
    }

    /// Names the repository, so that git never looks for one above a worktree that was damaged.
    fn run_on(&self, checkout: &Path, args: &[&str]) -> Result<Vec<u8>, Failure> {
        let own = format!("--git-dir={}", self.top.join(".git").display());
        run(checkout, &[&[&own, "--work-tree=."], args].concat())
    }

    fn remove(&self) {
        _ = fs::remove_dir_all(&self.top);
        _ = fs::remove_file(self.top.with_extension("patch"));
        _ = run(&self.source, &["worktree", "remove", "--force", &self.top.to_string_lossy()]);
    }
}

impl Drop for Worktree {
    fn drop(&mut self) {
        self.remove();
    }
}

/// Changes every file or none, and leaves the index alone.
pub fn apply(checkout: &Path, patch: &Path) -> Result<(), Failure> {
    run(checkout, &["apply", "--whitespace=nowarn", &patch.to_string_lossy()]).map(drop)
}

/// Without the repository's hooks, which a checkout would run.
fn run(dir: &Path, args: &[&str]) -> Result<Vec<u8>, Failure> {
    git::output(dir, &[&["-c", "core.hooksPath=/dev/null"], args].concat())
}

fn line(dir: &Path, args: &[&str]) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&run(dir, args)?).trim_end_matches(['\r', '\n']).to_owned())
}
