mod destination;
mod summary;
mod watch;

use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::thread;

pub(super) use destination::Destination;
pub(super) use summary::Summary;

use super::session::Session;
use super::{Format, Outcome};
use crate::base::{Failure, Finding};
use crate::check::check;
use crate::emit::update::{Policy, Update, update};
use crate::emit::{Plan, series};
use crate::hook::registration::Scope;
use crate::lint::{Levels, Selection};
use crate::model::Model;
use crate::workspace::{PROJECT_FILE, Workspace};
use crate::write;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  forge build\n  forge build --diff\n  forge build --plugin dist/plugin"
)]
pub struct Args {
    /// Write nothing, and fail if a build would change something
    #[arg(long)]
    check: bool,
    /// Write nothing, and show what a build would change
    #[arg(long)]
    diff: bool,
    /// Build again whenever the source changes
    #[arg(long, conflicts_with_all = ["check", "diff", "force", "upgrade"])]
    watch: bool,
    /// Overwrite edits and hand-written files that are in the way, keeping a backup of each
    #[arg(long)]
    force: bool,
    /// Move the project's pin to this series of forge
    #[arg(long, conflicts_with = "check")]
    upgrade: bool,
    /// Install into your home folder, for all your projects
    #[arg(long)]
    user: bool,
    /// Package the set-up as a plugin for Claude Code and Codex
    #[arg(long, value_name = "DIR", conflicts_with = "user")]
    plugin: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    if args.watch {
        return watch::run(args, out);
    }
    // The process is about to end, which frees every file's text at once.
    once(args, &ManuallyDrop::new(Session::open()?), out).map(|(outcome, _)| outcome)
}

/// Also says whether it wrote anything.
fn once(args: &Args, session: &Session, out: &mut dyn Write) -> Result<(Outcome, bool), Failure> {
    let workspace = &session.workspace;
    session.require_project()?;
    let destination = Destination::new(session, args.user, args.plugin.as_deref())?;
    let is_dry = args.check || args.diff;
    // A plugin's folder may not be there yet.
    let project = Destination::project(session);
    let _lock = if args.user { &destination } else { &project }.folder.lock()?;

    let checked = check(workspace);
    let (mut build, mut ignored) = (Build::default(), None);
    if !checked.has_errors() {
        let plan = destination.plan(workspace, &checked.model);
        thread::scope(|scope| {
            scope.spawn(|| ignored = destination.ignored(&plan));
            build = Build::of(&plan, workspace, &checked.model, &destination, args.force);
        });
        build.findings.extend(series::mismatch(&checked.model).filter(|_| !args.upgrade));
    }
    build.findings.splice(..0, checked.findings);

    let mut summary = Summary::new(workspace, &destination, &build.update, &build.findings);
    if !summary.is_blocked() && !is_dry {
        summary.backups = write::apply(&destination.folder, &build.update)?;
        if let Some(moved) = series::moved(workspace, &checked.model).filter(|_| args.upgrade) {
            write::edit(&session.root.join(PROJECT_FILE), moved.as_bytes())?;
            summary.notes.push(format!("{PROJECT_FILE} now pins forge {}.", series::CURRENT));
        }
        summary.is_written = true;
        summary.notes.extend(destination.caveats(&build.update));
    }
    summary.notes.extend(ignored);
    summary.write(args.format, args.diff, out)?;
    let is_stale = args.check && build.update.stale().next().is_some();
    let outcome = if summary.is_blocked() || is_stale { Outcome::Faulty } else { Outcome::Clean };
    Ok((outcome, summary.is_written && !build.update.changes.is_empty()))
}

/// A build that is worked out and not yet written.
#[derive(Default)]
pub(super) struct Build {
    pub update: Update,
    pub findings: Vec<Finding>,
}

impl Build {
    pub fn prepare(workspace: &Workspace, model: &Model, to: &Destination) -> Self {
        Self::of(&to.plan(workspace, model), workspace, model, to, false)
    }

    fn of(
        plan: &Plan,
        workspace: &Workspace,
        model: &Model,
        to: &Destination,
        force: bool,
    ) -> Self {
        let update =
            update(plan, &to.folder, Policy { force, skip_links: to.scope == Scope::User });
        let selection = Selection::default();
        let levels = Levels::new(&model.lints, &selection);
        let at_its_level = |finding: Finding| {
            let path = workspace.source(finding.span.file).path();
            if finding.is_error() { Some(finding) } else { levels.apply(finding, path) }
        };
        Self { update, findings: plan.findings.iter().cloned().filter_map(at_its_level).collect() }
    }
}
