//! The flags and the output that `lint` and `check` share.

#![expect(clippy::disallowed_methods, reason = "the edge that reads the baseline")]

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::{Outcome, write_json};
use crate::base::{Failure, secrets, words};
use crate::lint::Report;
use crate::lint::baseline::Baseline;
use crate::report::{self, json::Diagnostic, summary};
use crate::workspace::Workspace;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Fail on warnings too, on a folder that cannot be read, and when there is nothing to check
    #[arg(long)]
    strict: bool,
    /// Leave out the findings that this file records
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Sarif,
    Github,
}

/// What a command did besides finding faults.
#[derive(Default, Serialize)]
pub struct Tally {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<usize>,
}

#[derive(Serialize)]
struct JsonReport<'a> {
    files: usize,
    #[serde(flatten)]
    tally: &'a Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    baselined: Option<usize>,
    diagnostics: Vec<Diagnostic<'a>>,
}

impl Args {
    pub fn print(
        &self,
        out: &mut dyn Write,
        workspace: &Workspace,
        mut report: Report,
        tally: &Tally,
    ) -> Result<Outcome, Failure> {
        let has_gaps = report_unreadable(workspace)?;
        let baselined =
            self.read_baseline()?.map(|known| known.remove_from(workspace, &mut report.findings));
        // A message may quote a line that holds a credential, and reports end up in public logs.
        for finding in &mut report.findings {
            finding.help.iter_mut().chain([&mut finding.message]).for_each(secrets::mask);
        }
        let findings = &report.findings;
        match self.format {
            Format::Text => report::text::write(out, workspace, findings)?,
            Format::Concise => report::concise::write(out, workspace, findings)?,
            Format::Github => report::github::write(out, workspace, findings)?,
            Format::Sarif => write_json(out, &report::sarif::log(workspace, findings))?,
            Format::Json => {
                let diagnostics = report::json::diagnostics(workspace, findings);
                let files = report.files.len();
                write_json(out, &JsonReport { files, tally, baselined, diagnostics })?;
            }
        }
        let fails = findings.iter().any(|finding| self.strict || finding.is_error())
            || self.strict && (report.files.is_empty() || has_gaps);
        if report.files.is_empty() {
            let severity = if self.strict { "error" } else { "warning" };
            writeln!(io::stderr(), "{severity}: {}", summary::NOTHING_CHECKED)?;
        } else if !matches!(self.format, Format::Json | Format::Sarif) {
            summary::write(out, &report)?;
            if let Some(known) = baselined.filter(|&known| known > 0) {
                writeln!(out, "The baseline holds {}.", words::count(known, "more finding"))?;
            }
            if let Some(fixed) = tally.fixed {
                writeln!(out, "Fixed {}.", words::count(fixed, "finding"))?;
            }
            if let Some(tests) = tally.tests.filter(|_| !fails) {
                writeln!(
                    out,
                    "The output is up to date, and {} passed.",
                    words::count(tests, "test")
                )?;
            }
        }
        Ok(if fails { Outcome::Faulty } else { Outcome::Clean })
    }

    fn read_baseline(&self) -> Result<Option<Baseline>, Failure> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let text = fs::read_to_string(path).map_err(|error| error.to_string());
        text.and_then(|text| Baseline::parse(&text)).map(Some).map_err(|reason| {
            let path = path.display();
            Failure::unable(
                format!("cannot read the baseline {path}: {reason}"),
                format!("`forge lint --baseline {path} --update-baseline` writes it"),
            )
        })
    }
}

/// Names the folders that could not be looked at, and says whether there are any.
pub fn report_unreadable(workspace: &Workspace) -> Result<bool, Failure> {
    let folders = workspace.unreadable();
    for (folder, cause) in &folders {
        if folder.is_empty() {
            let message = format!("cannot list the project's files: {cause}");
            return Err(Failure::unable(message, "correct that, and run the command again"));
        }
        let gap = report::printable(&format!("nothing in `{folder}/` was checked: {cause}"));
        writeln!(io::stderr(), "warning: {gap}")?;
    }
    Ok(!folders.is_empty())
}
