//! What the targets share. All of it lives in memory: no input can run a program or reach a file.

use std::cell::RefCell;
use std::io;

use forge::facts::{Act, Call, Imagined, Phase};
use forge::hook::{Judge, Memory, Verdict};
use forge::table::{Damage, Table};
use forge::workspace::{Entry, EntryKind, PROJECT_FILE, Store, Workspace};

/// Raises each event that a shell line can.
pub const BUSY_LINE: &str = "cat .env > src/a.rs && cd src; git commit -am wip; git push -f";

pub fn project(source: &str) -> Workspace {
    let mut workspace = Workspace::new(NoFiles);
    workspace.overlay(PROJECT_FILE, Some(source.to_owned()));
    workspace
}

pub fn judge(table: &Table<'_>, line: &str) -> Result<Verdict, Damage> {
    let call = Call {
        cwd: Imagined::ROOT.to_owned(),
        tool: "Bash".to_owned(),
        input: serde_json::json!({ "command": line }),
        act: Act::Shell(line.to_owned()),
        phase: Phase::Before,
    };
    let mut machine = Imagined::default();
    machine.write("src/a.rs", "fn main() {}\n");
    let recall = &RefCell::new(Memory::default());
    Judge { table, machine: &machine, root: Imagined::ROOT, host: None, recall }.explain(&call)
}

struct NoFiles;

impl Store for NoFiles {
    fn list(&self, _: &str) -> io::Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn kind(&self, _: &str) -> Option<EntryKind> {
        None
    }

    fn real_path(&self, _: &str) -> Option<String> {
        None
    }

    fn read(&self, _: &str, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn is_executable(&self, _: &str) -> bool {
        false
    }

    fn root_in_repository(&self) -> Option<&str> {
        None
    }
}
