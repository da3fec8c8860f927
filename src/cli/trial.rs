use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::columns::write_columns;
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::process::Delegate;
use crate::quality::catalogue::{Catalogue, Skill};
use crate::quality::trial::{self, Record, Trial};
use crate::quality::{MAX_RUNS, Sample};

const MAX_ROUNDS: u64 = 6;

#[derive(clap::Args)]
#[command(
    after_help = "The evaluator gets {\"skill\", \"path\", \"content\"} on its standard input, \
    and prints {\"score\": 0 to 100, \"reasoning\": TEXT}.\n\nExamples:\n  \
    forge trial release --evaluator ./score.sh\n  \
    forge trial release --evaluator ./score.sh --rewriter ./rewrite.sh"
)]
pub struct Args {
    /// The skill's name or folder
    #[arg(required_unless_present = "list")]
    skill: Option<String>,
    /// The shell command that scores one version of the skill
    #[arg(long, value_name = "CMD", required_unless_present = "list")]
    evaluator: Option<String>,
    /// A shell command that edits $FORGE_SKILL. An accepted rewrite is left uncommitted
    #[arg(long, value_name = "CMD")]
    rewriter: Option<String>,
    /// How often each version is scored
    #[arg(long, default_value_t = 3, value_parser = counts(2, MAX_RUNS as u64))]
    runs: usize,
    /// How many rewrites are tried
    #[arg(long, default_value_t = MAX_ROUNDS as usize, value_parser = counts(1, MAX_ROUNDS), requires = "rewriter")]
    rounds: usize,
    /// The time limit of each command
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    timeout: u32,
    /// List the project's past trials
    #[arg(long, conflicts_with_all = ["evaluator", "rewriter"])]
    list: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn counts(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    (least..=most).into()
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let (Some(skill), Some(evaluator)) = (&args.skill, &args.evaluator) else {
        return list(args, &session.root, out);
    };
    let Some(catalogue) = session.catalogue(out)? else { return Ok(Outcome::Faulty) };
    let limit = Duration::from_secs(args.timeout.into());
    let evaluator = anchored(evaluator, &session.cwd);
    let rewriter = args.rewriter.as_ref().map(|line| anchored(line, &session.cwd));
    let trial = Trial {
        root: &session.root,
        root_in_repository: session.workspace.store().root_in_repository().unwrap_or_default(),
        skill: choose(&catalogue, skill)?,
        evaluator: Delegate { line: &evaluator, limit },
        rewriter: rewriter.as_ref().map(|line| Delegate { line, limit }),
        runs: args.runs,
        rounds: args.rounds,
    };
    let record = trial.run(&mut |round, sample| {
        let label = match (round, &rewriter) {
            (0, _) => "committed".to_owned(),
            (_, None) => "edited".to_owned(),
            (_, Some(_)) => format!("round {round}"),
        };
        if args.format == Format::Text {
            // The trial goes on and is recorded, even if nobody reads this.
            _ = writeln!(out, "{label:<10} {}", describe(sample)).and_then(|()| out.flush());
        }
    })?;
    match args.format {
        Format::Json => write_json(out, &record)?,
        Format::Text => write_verdict(out, &record, rewriter.is_some())?,
    }
    Ok(if record.accepted { Outcome::Clean } else { Outcome::Faulty })
}

fn choose<'c>(catalogue: &'c Catalogue, wanted: &str) -> Result<&'c Skill, Failure> {
    match catalogue.find(wanted)?[..] {
        [skill] if skill.is_declared() => Err(Failure::unable(
            format!("`{wanted}` is declared in {}, and a trial needs a SKILL.md", skill.path),
            "move it to a folder that `skills` names in the project",
        )),
        [skill] => Ok(skill),
        ref several => Err(Failure::unable(
            format!("{} are named `{wanted}`", words::count(several.len(), "skill")),
            format!("name {}", words::series(several.iter().map(|it| words::code(&it.path)), "or")),
        )),
    }
}

/// `./score.sh` means the user's own file, which need not be committed.
fn anchored(line: &str, cwd: &Path) -> String {
    match shlex::try_quote(&cwd.to_string_lossy()) {
        Ok(cwd) if line.starts_with("./") || line.starts_with("../") => format!("{cwd}/{line}"),
        _ => line.to_owned(),
    }
}

fn describe(sample: &Sample) -> String {
    let scores: Vec<_> = sample.scores.iter().map(f64::to_string).collect();
    format!(
        "{:6.2} in [{:.2}, {:.2}] from {}",
        sample.mean,
        sample.low,
        sample.high,
        scores.join(", ")
    )
}

fn write_verdict(out: &mut dyn Write, record: &Record, is_rewritten: bool) -> io::Result<()> {
    let is_worse = |baseline: &Sample| record.rounds.iter().all(|it| baseline.beats(&it.sample));
    let verdict = match (record.accepted, is_rewritten) {
        (true, true) => "Accepted: the rewrite scores higher, and is now in your working tree.",
        (true, false) => "Accepted: the edit scores higher. Commit it.",
        _ if record.rounds.is_empty() => "Not accepted: the rewriter changed nothing.",
        _ if record.baseline.as_ref().is_some_and(is_worse) => {
            "Not accepted: the committed skill scores higher. Your files are as they were."
        }
        _ => "Not accepted: the 95% intervals overlap, and more `--runs` would narrow them.",
    };
    writeln!(out, "\n{verdict}")
}

fn list(args: &Args, root: &Path, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let mut records = trial::history(root)?;
    records.retain(|record| args.skill.as_ref().is_none_or(|skill| *skill == record.skill));
    if args.format == Format::Json {
        write_json(out, &json!({ "trials": records }))?;
        return Ok(Outcome::Clean);
    }
    if records.is_empty() {
        writeln!(out, "No trials are on record.")?;
    }
    let rows = records.into_iter().map(|record| {
        let mean = |it: Option<&Sample>| it.map_or("-".to_owned(), |it| format!("{:.2}", it.mean));
        let before = mean(record.baseline.as_ref());
        let after = mean(record.rounds.last().map(|round| &round.sample));
        let verdict = if record.accepted { "accepted" } else { "not accepted" };
        [
            record.time,
            record.skill,
            before,
            after,
            record.error.unwrap_or_else(|| verdict.to_owned()),
        ]
    });
    write_columns(out, ["time", "skill", "before", "after", "result"], rows)?;
    Ok(Outcome::Clean)
}
