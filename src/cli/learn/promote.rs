use std::io::Write;

use serde_json::json;

use crate::base::Failure;
use crate::check::check;
use crate::cli::session::Session;
use crate::cli::{Format, Outcome, write_json};
use crate::hook::testing;
use crate::learn::promote::{Promotion, example};
use crate::learn::{Shelf, Store};
use crate::workspace::PROJECT_FILE;
use crate::{report, write};

/// Add a record to project.forge as a guard with its test, so that the whole team has it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  forge learn promote df53 --name no-direct-push --example 'git push origin main'"
)]
pub struct Args {
    fingerprint: String,
    /// The guard's name [default: learned-FINGERPRINT]
    #[arg(long)]
    name: Option<String>,
    /// A shell line to stop [default: the first that failed]
    #[arg(long, value_name = "LINE")]
    example: Option<String>,
    /// The guard's condition [default: the example's program, operands and options]
    #[arg(long, value_name = "CONDITION")]
    when: Option<String>,
    /// Print the guard, and change nothing
    #[arg(long)]
    print: bool,
}

pub fn run(
    store: &Store,
    args: &Args,
    format: Format,
    out: &mut dyn Write,
) -> Result<Outcome, Failure> {
    let mut session = Session::open()?;
    let Some(before) = session.compile(out)? else { return Ok(Outcome::Faulty) };
    let id = store.resolve(Shelf::Failures, &args.fingerprint)?;
    let record = &store.record(&id)?;
    let recorded = || example(record, store.occurrences(&id));
    let example = args.example.clone().or_else(recorded).ok_or_else(|| {
        Failure::unable(
            format!("{id} has no command on record in full"),
            "give one with `--example`",
        )
    })?;
    let name = args.name.clone().unwrap_or_else(|| format!("learned-{id}"));
    let when = args.when.as_deref();
    let source = Promotion { record, name: &name, example: &example, when }.source()?;

    let old = session.workspace.open(PROJECT_FILE).text();
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let text = old.trim_end().to_owned() + &format!("\n\n{source}").replace('\n', line_end);
    session.workspace.overlay(PROJECT_FILE, Some(text.clone()));
    let checked = check(&session.workspace);
    let mut faults: Vec<_> = checked.findings.iter().filter(|it| it.is_error()).cloned().collect();
    if faults.is_empty() {
        let added = checked.model.tests.iter().skip(before.tests.len());
        faults.extend(testing::run(&checked.model, added).into_iter().filter_map(|it| it.failure));
    }
    if !faults.is_empty() {
        report::text::write(out, &session.workspace, &faults)?;
        writeln!(out, "{PROJECT_FILE} is unchanged.")?;
        return Ok(Outcome::Faulty);
    }

    if !args.print {
        write::edit(&session.root.join(PROJECT_FILE), text.as_bytes())?;
    }
    match format {
        Format::Json => {
            write_json(out, &json!({ "guard": name, "source": source, "written": !args.print }))?
        }
        Format::Text if args.print => write!(out, "{source}")?,
        Format::Text => {
            writeln!(out, "{source}\nAdded to {PROJECT_FILE}. Run `forge build` to turn it on.")?
        }
    }
    Ok(Outcome::Clean)
}
