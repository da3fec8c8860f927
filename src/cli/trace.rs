use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::columns::write_columns;
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::report::printable;
use crate::transcript::trace::{Trace, Uses, trace};
use crate::transcript::{Coverage, Tokens, Transcripts};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  forge trace\n  forge trace ~/.codex/sessions --format json")]
pub struct Args {
    /// Claude Code or Codex transcripts, or folders of them [default: this project's]
    transcripts: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    coverage: Coverage,
    #[serde(flatten)]
    trace: &'a Trace,
    unused_skills: Vec<&'a str>,
    unused_agents: Vec<&'a str>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let Some(catalogue) = session.catalogue(out)? else { return Ok(Outcome::Faulty) };
    let transcripts = Transcripts::chosen(&args.transcripts, &session.root)?;
    let (trace, coverage) = trace(&transcripts, &session.workspace, &session.root)?;
    let skills = catalogue.skills.iter().map(|skill| &*skill.name);
    let agents = catalogue.agents.iter().map(String::as_str);
    let mut report = Report {
        coverage,
        trace: &trace,
        unused_skills: skills.filter(|name| trace.skills.of(name) == 0).collect(),
        unused_agents: agents.filter(|name| trace.agents.of(name) == 0).collect(),
    };
    report.unused_skills.dedup();
    match args.format {
        Format::Json => write_json(out, &report)?,
        Format::Text => write_text(out, &report)?,
    }
    Ok(Outcome::Clean)
}

fn write_text(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let trace = report.trace;
    writeln!(out, "{} in {}\n", words::count(trace.turns, "turn"), report.coverage)?;
    let mut tools = Vec::from_iter(&trace.tools);
    tools.sort_by_key(|(_, tool)| Reverse(tool.calls));
    let rows = tools.iter().map(|(name, tool)| {
        let failed = tool.failures.total().to_string();
        [(*name).clone(), tool.calls.to_string(), failed, ranked(&tool.failures)]
    });
    write_columns(out, ["tool", "calls", "failed", "with"], rows)?;

    let Tokens { input, cache_read, cache_written, output } = trace.tokens;
    writeln!(
        out,
        "\nTokens: {input} in, {output} out, {cache_read} read from the cache, {cache_written} written to it"
    )?;
    let edited = words::count(trace.turns_with_edits, "turn");
    writeln!(
        out,
        "A check passed after the last edit in {} of {edited} with edits",
        trace.turns_checked
    )?;
    for (title, names) in [
        ("Skills and commands used", ranked(&trace.skills)),
        ("Skills never used", report.unused_skills.join(", ")),
        ("Agents used", ranked(&trace.agents)),
        ("Agents never used", report.unused_agents.join(", ")),
    ] {
        if !names.is_empty() {
            writeln!(out, "{title}: {}", printable(&names))?;
        }
    }
    Ok(())
}

fn ranked(uses: &Uses) -> String {
    let mut uses = Vec::from_iter(&uses.0);
    uses.sort_by_key(|(_, count)| Reverse(**count));
    uses.iter().map(|(name, count)| format!("{name} ({count})")).collect::<Vec<_>>().join(", ")
}
