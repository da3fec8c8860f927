#![expect(clippy::disallowed_methods, reason = "the edge that reads cases and answers")]

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;

use super::columns::write_columns;
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::process::Delegate;
use crate::quality::routing::{Exam, Reply, Report};
use crate::report::printable;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
#[command(after_help = "A case is a line such as\n  \
    {\"id\": 1, \"prompt\": \"Ship 1.2\", \"expected\": \"release\", \"cluster\": \"shipping\"}\n\n\
    Example:\n  forge eval evals/routing.jsonl --judge 'claude -p'")]
pub struct Args {
    /// The cases, one JSON object on each line
    cases: PathBuf,
    /// A shell command that reads a question and prints {"choice": NAME}
    #[arg(long, value_name = "CMD", group = "source")]
    judge: Option<String>,
    /// Score a JSON list of {"id", "choice"} instead
    #[arg(long, value_name = "FILE", group = "source")]
    answers: Option<PathBuf>,
    /// Print the question for each case as a line of JSON, and ask nobody
    #[arg(long, group = "source")]
    questions: bool,
    /// How many judges run at once
    #[arg(long, default_value = "4")]
    jobs: NonZeroUsize,
    /// The time limit of each call
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let Some(catalogue) = session.catalogue(out)? else { return Ok(Outcome::Faulty) };
    let exam = read(&args.cases, |text| Exam::new(&catalogue.skills, text))?;
    let replies = match (&args.judge, &args.answers) {
        (Some(line), _) => {
            let judge = Delegate { line, limit: Duration::from_secs(args.timeout.into()) };
            ask_all(&exam, judge, &session.cwd, args.jobs.get())?
        }
        (_, Some(answers)) => read(answers, |text| exam.read_answers(text))?,
        _ => {
            for case in &exam.cases {
                writeln!(out, "{}", json!({ "id": case.id, "question": exam.question(case) }))?;
            }
            return Ok(Outcome::Clean);
        }
    };
    let report = exam.mark(replies);
    match args.format {
        Format::Json => write_json(out, &report)?,
        Format::Text => write_text(out, &report)?,
    }
    if !report.failures.is_empty() {
        let failed = words::count(report.failures.len(), "case");
        let message = format!("the judge gave no answer for {failed}, so there is no accuracy");
        return Err(Failure::Unable { message, help: None });
    }
    Ok(if report.misses.is_empty() { Outcome::Clean } else { Outcome::Faulty })
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Failure> {
    let text = std::fs::read_to_string(path).map_err(Failure::io("read", path))?;
    parse(&text).map_err(|why| Failure::Unable {
        message: format!("{}: {why}", path.display()),
        help: None,
    })
}

fn ask_all(
    exam: &Exam<'_>,
    judge: Delegate<'_>,
    dir: &Path,
    jobs: usize,
) -> Result<BTreeMap<i64, Reply>, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(exam.cases.len())).build();
    let pool =
        pool.map_err(|error| Failure::unable(error.to_string(), "ask for fewer `--jobs`"))?;
    let progress = ProgressBar::new(exam.cases.len() as u64);
    let replies = exam.cases.iter().par_bridge().map(|case| (case.id, exam.ask(judge, dir, case)));
    let replies = pool.install(|| replies.inspect(|_| progress.inc(1)).collect());
    progress.finish_and_clear();
    Ok(replies)
}

fn write_text(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    for miss in &report.misses {
        let (case, choice) = (miss.case, miss.choice.as_deref().unwrap_or("no answer"));
        let second = miss.runner_up.as_ref().map(|it| format!(", then {}", printable(it)));
        let second = second.unwrap_or_default();
        writeln!(out, "case {}: expected {}, got {choice}{second}", case.id, case.expected)?;
        writeln!(out, "  {}\n", printable(&case.prompt))?;
    }
    for failure in &report.failures {
        writeln!(out, "case {}: the judge {}\n", failure.id, printable(&failure.error))?;
    }
    let rows = report.clusters.iter().map(|(name, total)| {
        let [cases, correct, failed] =
            [total.cases, total.correct, total.failed].map(|it| it.to_string());
        [(*name).to_owned(), cases, correct, failed]
    });
    write_columns(out, ["cluster", "cases", "correct", "not judged"], rows)?;
    let Some(accuracy) = report.accuracy else { return Ok(()) };
    let (correct, cases) = (report.total.correct, report.total.cases);
    writeln!(out, "\n{correct} of {cases} correct ({:.1}%)", accuracy * 100.0)
}
