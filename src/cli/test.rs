use std::io::Write;

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, Finding, words};
use crate::check::check;
use crate::hook::testing;
use crate::report;
use crate::workspace::Workspace;

#[derive(clap::Args)]
#[command(
    after_help = "Nothing that a test names is executed.\n\nExample:\n  forge test \"force push\""
)]
pub struct Args {
    /// Run only the tests whose name has this text
    filter: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let workspace = &session.workspace;
    session.require_project()?;
    let checked = check(workspace);
    if checked.has_errors() {
        match args.format {
            Format::Text => report::text::write(out, workspace, &checked.findings)?,
            Format::Json => write_as_json(workspace, &[], &checked.findings, out)?,
        }
        return Ok(Outcome::Faulty);
    }

    let filter = args.filter.as_deref().unwrap_or_default();
    let tests = checked.model.tests.iter().filter(|test| test.name.contains(filter));
    let outcomes = testing::run(&checked.model, tests);
    if outcomes.is_empty() && !filter.is_empty() {
        let message = format!("no test has {filter:?} in its name");
        return Err(Failure::unable(message, "`forge test --format json` lists them all"));
    }
    match args.format {
        Format::Text => write_as_text(workspace, &outcomes, out)?,
        Format::Json => write_as_json(workspace, &outcomes, &failures(&outcomes), out)?,
    }
    Ok(overall(&outcomes))
}

fn failures(outcomes: &[testing::Outcome<'_>]) -> Vec<Finding> {
    outcomes.iter().filter_map(|outcome| outcome.failure.clone()).collect()
}

fn overall(outcomes: &[testing::Outcome<'_>]) -> Outcome {
    if outcomes.iter().all(|it| it.failure.is_none()) { Outcome::Clean } else { Outcome::Faulty }
}

fn write_as_text(
    workspace: &Workspace,
    outcomes: &[testing::Outcome<'_>],
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let failures = failures(outcomes);
    report::text::write(out, workspace, &failures)?;
    for outcome in outcomes.iter().filter(|outcome| !outcome.skipped.is_empty()) {
        let hosts = words::series(outcome.skipped.iter().map(|host| host.title().to_owned()), "or");
        writeln!(out, "note: test {:?} has no equivalent on {hosts}", outcome.test.name)?;
    }
    match (outcomes.len(), failures.len()) {
        (0, _) => writeln!(out, "There are no tests."),
        (all, 0) => writeln!(out, "{} passed.", words::count(all, "test")),
        (all, failed) => writeln!(out, "{failed} of {} failed.", words::count(all, "test")),
    }
}

fn write_as_json(
    workspace: &Workspace,
    outcomes: &[testing::Outcome<'_>],
    findings: &[Finding],
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let tests = outcomes.iter().map(|it| {
        json!({ "name": it.test.name, "passed": it.failure.is_none(), "skipped_on": it.skipped })
    });
    let diagnostics = report::json::diagnostics(workspace, findings);
    write_json(out, &json!({ "tests": tests.collect::<Vec<_>>(), "diagnostics": diagnostics }))
}
