use std::cell::{RefCell, RefMut};
use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::Failure;
use crate::base::path::slashed;
use crate::eval::{Facts, Value};
use crate::facts::{Act, Call, Phase, Real};
use crate::hook::state::Flags;
use crate::hook::{Effect, Judge, Memory, Reasoning, Recall, Verdict};
use crate::model::{Builtin, Event};
use crate::report::printable;
use crate::table::{self, Damage, Table};

#[derive(clap::Args)]
#[command(after_help = "The line is never run, and neither is a guard's `succeeds`.\n\n\
    Example:\n  forge try 'git add -A && git commit -nm wip'")]
pub struct Args {
    /// The line, in quotes
    command: String,
    /// Also show why the other guards do not match
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let Some(model) = session.compile(out)? else { return Ok(Outcome::Faulty) };
    if !table::is_needed(&model) {
        let help = "add a `guard`, or `use std/git-safety`, to project.forge";
        return Err(Failure::unable("the project has no guards to try", help));
    }
    let call = Call {
        cwd: slashed(&session.cwd),
        tool: "Bash".to_owned(),
        input: json!({ "command": args.command }),
        act: Act::Shell(args.command.clone()),
        phase: Phase::Before,
    };
    let recall = &DryRun { flags: Flags::read(&session.root)?, memory: RefCell::default() };
    let text = table::render(&model);
    let judge = || -> Result<_, Damage> {
        let (table, root) = (&Table::parse(&text)?, &slashed(&session.root));
        let machine = &Real::within(Duration::ZERO);
        let judge = Judge { table, machine, root, host: None, recall };
        Ok((judge.explain(&call)?, judge.reasons(&call)?))
    };
    let (verdict, mut effects) = judge().map_err(|damage| Failure::Unable {
        message: format!("the decision table {damage}"),
        help: None,
    })?;

    for effect in &mut effects {
        effect.guards.retain(|guard| args.all || guard.matches != Some(false));
    }

    if args.format == Format::Json {
        let decision = verdict.action().map_or_else(|| "pass".to_owned(), |it| it.to_string());
        let report =
            json!({ "decision": decision, "matches": verdict.matches, "effects": effects });
        write_json(out, &report)?;
    } else {
        write_text(out, &effects, &verdict)?;
    }
    Ok(Outcome::Clean)
}

/// The user's real flags, in a conversation that has just begun.
struct DryRun {
    flags: Flags,
    memory: RefCell<Memory>,
}

impl Recall for DryRun {
    fn memory(&self) -> Option<RefMut<'_, Memory>> {
        self.memory.memory()
    }

    fn answer(
        &self,
        builtin: Builtin,
        args: &[Value<'_>],
        _: &dyn Facts,
    ) -> Option<Value<'static>> {
        match builtin {
            Builtin::Flag => self.flags.answer(args),
            Builtin::Remedy => {
                crate::learn::refresh();
                Some(crate::learn::remedy(args))
            }
            Builtin::Succeeds => Some(Value::Unknown),
            _ => None,
        }
    }
}

fn write_text(out: &mut dyn Write, effects: &[Effect], verdict: &Verdict) -> io::Result<()> {
    for effect in effects {
        if effect.event == Event::Tool && effect.guards.is_empty() {
            continue;
        }
        writeln!(out, "{}", printable(&effect.description))?;
        for Reasoning { guard, matches, facts } in &effect.guards {
            let result = match matches {
                Some(true) => "matches",
                Some(false) => "does not match",
                None => "is unsure",
            };
            writeln!(out, "  {guard} {result}")?;
            for fact in facts {
                writeln!(out, "    {}: {}", fact.question, fact.answer)?;
            }
        }
    }
    let Some(action) = verdict.action() else { return writeln!(out, "\npass") };
    writeln!(out, "\n{action}")?;
    verdict.text().lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))
}
