use std::io::{self, Write};

use serde_json::json;

use super::build::{Build, Destination};
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, Finding, Severity, words};
use crate::check::{Checked, check};
use crate::doctor::{self, Check, HookFile, Places, Problem};
use crate::emit::series;
use crate::hook::state;
use crate::lint::lint;
use crate::report::printable;
use crate::workspace::{PROJECT_FILE, Workspace};
use crate::write::private;

/// A first build would otherwise list every file that it writes.
const SHOWN_PER_CHECK: usize = 10;

#[derive(clap::Args)]
#[command(
    after_help = "It sends a probe through each of forge's own hooks, and runs nothing from \
    the project.\n\nExamples:\n  forge doctor\n  forge doctor --user"
)]
pub struct Args {
    /// Compare the source with what `forge build --user` installed
    #[arg(long)]
    user: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let (workspace, home) = (&session.workspace, std::env::home_dir());
    let places = Places { cwd: &session.cwd, root: &session.root, home: home.as_deref() };
    let destination = Destination::new(&session, args.user, None)?;
    let base = destination.folder.root();
    let checked = check(workspace);

    let files = HookFile::all(places);
    let is_called = files.iter().any(HookFile::calls_forge);
    let mut checks = Vec::from_iter(is_called.then(|| doctor::program(&session.cwd)));
    if workspace.store().kind(PROJECT_FILE).is_some() {
        checks.extend(source_and_output(places, workspace, &checked, &destination));
    }
    checks.extend([
        doctor::loose_ends(places, base, workspace, &checked.model),
        doctor::skipping(places, &files, workspace, &lint(workspace, &checked).findings),
        doctor::probes(places, &files),
        state_check(&session),
    ]);

    match args.format {
        Format::Json => write_json(out, &json!({ "checks": checks }))?,
        Format::Text => write_text(out, &checks)?,
    }
    let mut problems = checks.iter().flat_map(|check| &check.problems);
    Ok(if problems.any(|it| it.severity == Severity::Error) {
        Outcome::Faulty
    } else {
        Outcome::Clean
    })
}

fn source_and_output(
    places: Places<'_>,
    workspace: &Workspace,
    checked: &Checked,
    to: &Destination,
) -> Vec<Check> {
    let mut findings = checked.findings.clone();
    findings.extend(series::mismatch(&checked.model));
    let mut output = None;
    if !findings.iter().any(Finding::is_error) {
        let build = Build::prepare(workspace, &checked.model, to);
        output = Some(doctor::built(places, to.folder.root(), to.scope, &build.update));
        findings.extend(build.findings);
    }
    let problems = findings.iter().filter(|it| it.is_error()).map(|it| Problem::of(workspace, it));
    [Check::new("source", "it compiles", problems)].into_iter().chain(output).collect()
}

fn state_check(session: &Session) -> Check {
    let fix = "make that folder writable, or set XDG_STATE_HOME to one that is";
    let log = state::writable_log().map_err(|error| {
        let folder =
            private::folder().map(|it| format!(" in {}", it.display())).unwrap_or_default();
        Problem::error("no-state", format!("the hook can remember nothing{folder}: {error}"), fix)
    });
    let flags = state::Flags::read(&session.root)
        .map_err(|failure| Problem::error("no-state", failure.to_string(), "delete that file"));
    match (log, flags) {
        (Ok(log), Ok(flags)) => {
            let set: String = flags.0.keys().map(|name| format!("; `{name}` is set")).collect();
            Check::new("state", format!("the log is {}{set}", log.display()), None)
        }
        (log, flags) => Check::new("state", "", log.err().into_iter().chain(flags.err())),
    }
}

fn write_text(out: &mut dyn Write, checks: &[Check]) -> io::Result<()> {
    for Check { name, all_well, problems } in checks {
        if problems.is_empty() {
            writeln!(out, "ok       {name}: {}", printable(all_well))?;
        }
        for Problem { severity, message, fix, .. } in problems.iter().take(SHOWN_PER_CHECK) {
            writeln!(out, "{severity:<8} {name}: {}", printable(message))?;
            writeln!(out, "         fix: {}", printable(fix))?;
        }
        if problems.len() > SHOWN_PER_CHECK {
            let more = problems.len() - SHOWN_PER_CHECK;
            writeln!(out, "         and {more} more, which `--format json` lists")?;
        }
    }
    match checks.iter().map(|check| check.problems.len()).sum() {
        0 => writeln!(out, "\nNo problems."),
        total => writeln!(out, "\n{}.", words::count(total, "problem")),
    }
}
