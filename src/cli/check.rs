use std::io::Write;

use super::Outcome;
use super::build::{Build, Destination};
use super::findings::{self, Tally};
use super::session::Session;
use crate::base::Failure;
use crate::check::check;
use crate::emit::series;
use crate::hook::testing;
use crate::lint;

#[derive(clap::Args)]
#[command(
    after_help = "It writes nothing and runs nothing from the project.\n\nExample:\n  forge check --format github"
)]
pub struct Args {
    #[command(flatten)]
    output: findings::Args,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let workspace = &session.workspace;
    session.require_project()?;
    let checked = check(workspace);
    let mut report = lint::lint(workspace, &checked);
    let mut tests = 0;
    if !checked.has_errors() {
        let model = &checked.model;
        // Another series would find all the output stale.
        match series::mismatch(model) {
            Some(mismatch) => report.findings.push(mismatch),
            None => {
                let build = Build::prepare(workspace, model, &Destination::project(&session));
                report
                    .findings
                    .extend(build.findings.into_iter().chain(build.update.findings(workspace)));
            }
        }
        let outcomes = testing::run(model, &model.tests);
        tests = outcomes.len();
        report.findings.extend(outcomes.into_iter().filter_map(|outcome| outcome.failure));
    }
    report.findings.sort_by_key(|it| (workspace.source(it.span.file).path(), it.span.start));
    args.output.print(out, workspace, report, &Tally { tests: Some(tests), ..Tally::default() })
}
