use std::io::{self, Write};
use std::path::PathBuf;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::report::printable;
use crate::transcript::Transcripts;
use crate::transcript::replay::{Hits, Replay, replay};

#[derive(clap::Args)]
#[command(after_help = "Nothing is run, and the guards need not be built yet.\n\nExamples:\n  \
    forge replay\n  forge replay ~/.claude/projects --examples 10")]
pub struct Args {
    /// Claude Code or Codex transcripts, or folders of them [default: this project's]
    transcripts: Vec<PathBuf>,
    /// How many calls to show for each guard
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let Some(model) = session.compile(out)? else { return Ok(Outcome::Faulty) };
    if model.guards.is_empty() {
        let help = "add a `guard`, or `use std/git-safety`, to project.forge";
        return Err(Failure::unable("the project has no guards to replay", help));
    }
    let transcripts = Transcripts::chosen(&args.transcripts, &session.root)?;
    let replay = replay(&transcripts, &model, &session.root, args.examples)?;
    match args.format {
        Format::Json => write_json(out, &replay)?,
        Format::Text => write_text(out, &replay)?,
    }
    Ok(Outcome::Clean)
}

fn write_text(out: &mut dyn Write, replay: &Replay) -> io::Result<()> {
    let (fired, quiet): (Vec<_>, Vec<_>) =
        replay.guards.iter().partition(|guard| guard.hits.matched + guard.hits.unsure > 0);
    for guard in fired {
        let Hits { matched, unsure, .. } = guard.hits;
        let doubt =
            if unsure > 0 { format!(", and cannot tell for {unsure}") } else { String::new() };
        writeln!(out, "{} would {} {}{doubt}", guard.name, guard.action, times(matched))?;
        write_examples(out, &guard.hits)?;
    }
    if replay.unanalysed.unsure > 0 {
        let calls = words::count(replay.unanalysed.unsure, "call");
        writeln!(out, "forge would ask about {calls} that it cannot analyse")?;
        write_examples(out, &replay.unanalysed)?;
    }
    if !quiet.is_empty() {
        let names: Vec<_> = quiet.iter().map(|guard| &*guard.name).collect();
        writeln!(out, "Never fired: {}\n", names.join(", "))?;
    }
    writeln!(out, "{} in {}", words::count(replay.calls, "tool call"), replay.coverage)
}

fn times(count: usize) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}

fn write_examples(out: &mut dyn Write, hits: &Hits) -> io::Result<()> {
    for example in &hits.examples {
        let doubt = if example.unsure { " (unsure)" } else { "" };
        writeln!(out, "  {}{doubt}", example.call)?;
        writeln!(out, "    {}:{}", printable(&example.transcript), example.line)?;
    }
    writeln!(out)
}
