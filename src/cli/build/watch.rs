use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::{Args, once};
use crate::base::{Failure, path};
use crate::check::check;
use crate::cli::session::Session;
use crate::cli::{Outcome, report};
use crate::model::Project;
use crate::workspace::{EntryKind, bundled};

/// An editor's save, or a checkout, is a burst of events.
const QUIET: Duration = Duration::from_millis(50);

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let cannot = |error| {
        Failure::unable(
            format!("cannot watch the project: {error}"),
            "run `forge build` after each change",
        )
    };
    let mut said = Vec::new();
    loop {
        let (sender, events) = mpsc::channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    _ = sender.send(());
                }
            })
            .map_err(cannot)?;
        // The watch starts before the build reads anything, so that no change is missed.
        for folder in folders(&Session::open()?) {
            match watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Err(error) if !matches!(error.kind, notify::ErrorKind::PathNotFound) => {
                    return Err(cannot(error));
                }
                _ => {}
            }
        }
        let mut says = Vec::new();
        let has_written = match once(args, &Session::open()?, &mut says) {
            Err(Failure::NoProject) if said.is_empty() => return Err(Failure::NoProject),
            Err(failure) => report(&failure, &mut io::stderr()).map(|()| false)?,
            Ok((_, has_written)) => has_written,
        };
        // A build's own writes bring on another, which has no news.
        if says != said || has_written {
            out.write_all(&says)?;
            out.flush()?;
        }
        said = says;
        _ = events.recv();
        while events.recv_timeout(QUIET).is_ok() {}
    }
}

/// Each folder that has something the build reads, or would have if a missing file were made.
fn folders(session: &Session) -> BTreeSet<PathBuf> {
    let workspace = &session.workspace;
    let model = check(workspace).model;
    let adopted = model.project.iter().flat_map(Project::folders);
    let below = adopted
        .clone()
        .flat_map(|folder| workspace.list(folder))
        .filter(|it| it.kind != EntryKind::File);
    let inputs = model
        .inputs
        .iter()
        .map(|&id| workspace.source(id).path())
        .filter(|it| !bundled::is_bundled(it));
    let copied = model.skills.iter().flat_map(|skill| &skill.files).map(|(_, file)| &**file);
    let files = inputs.chain(copied).chain(model.scripts.iter().map(|script| &*script.path));
    let folders = files.flat_map(path::ancestors).chain([""]).map(str::to_owned);
    let all = folders.chain(adopted.cloned()).chain(below.map(|entry| entry.path.into()));
    all.map(|folder| session.root.join(folder)).collect()
}
