//! The command line: a file for each subcommand.

mod build;
mod check;
mod columns;
mod completions;
mod context;
mod doctor;
mod eject;
mod eval;
mod explain;
mod findings;
mod flag;
mod fmt;
mod hook;
mod init;
mod learn;
mod lint;
mod lsp;
mod replay;
mod route;
mod score;
mod session;
mod test;
mod trace;
mod trial;
mod try_line;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
pub use hook::exit_if_hook;
use miette::Diagnostic;

use crate::base::Failure;

/// A rules compiler and linter for coding-agent set-ups
#[derive(Parser)]
#[command(name = "forge", version)]
#[command(after_help = "Examples:\n  forge lint\n  forge init && forge build && forge check")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find what would make a host load the wrong thing, or send an agent to something that is not there
    Lint(lint::Args),
    /// Write every target's files and the decision table
    Build(build::Args),
    /// Run the `test` blocks through the compiled guards, as each target would call them
    Test(test::Args),
    /// The gate for CI: lint, `build --check` and test in one pass
    Check(check::Args),
    /// Adopt the set-up that is here, or start one. It writes project.forge and changes nothing else
    Init(init::Args),
    /// Answer a host's hook, from the payload on standard input
    Hook(hook::Args),
    /// Say what a shell line would do, which guards match it, and why
    Try(try_line::Args),
    /// Say where files route
    Route(route::Args),
    /// Show what each host loads at the start, and what it costs
    Context(context::Args),
    /// Say what a rule finds, why it matters and how to fix it, or list the rules
    Explain(explain::Args),
    /// Give .forge files the one style
    Fmt(fmt::Args),
    /// Serve an editor over the standard streams, with the Language Server Protocol
    Lsp(lsp::Args),
    /// Check that the hosts on this machine will load the set-up and call its guards
    Doctor(doctor::Args),
    /// Remove forge's hooks, markers and records, and keep the text
    Eject(eject::Args),
    /// Set a switch that guards read with `flag("name")`, for you and this project only
    Flag(flag::Args),
    /// Look after the failures that `use std/learning` records, and their remedies
    Learn(learn::Args),
    /// Show what the guards would have stopped in past conversations
    Replay(replay::Args),
    /// Summarise past conversations: tools, failures, tokens, checks, skills and agents
    Trace(trace::Args),
    /// Score each skill's structure, and say what would raise it
    Score(score::Args),
    /// Score a skill's edit against the committed skill, and accept it only if it is clearly better
    Trial(trial::Args),
    /// Check that prompts reach the right skills, by asking a judge that sees only their descriptions
    Eval(eval::Args),
    /// Print a script that completes forge's commands and options in a shell
    Completions(completions::Args),
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Clean,
    /// It found errors, or refused.
    Faulty,
}

/// For reports that are not findings.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn main() -> ExitCode {
    exit_if_hook();
    let command = match Cli::parse().command {
        Command::Hook(args) => return hook::run(args).into(),
        other => other,
    };
    let mut out = BufWriter::new(anstream::stdout().lock());
    let outcome = run(command, &mut out);
    let flushed = out.flush().map_err(Failure::Output);
    match outcome.and_then(|outcome| flushed.map(|()| outcome)) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Faulty) => ExitCode::FAILURE,
        // The reader has seen all it wants, but a gate must not take that for a pass.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::from(2)
        }
        Err(failure) => {
            _ = report(&failure, &mut io::stderr());
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, out: &mut dyn Write) -> Result<Outcome, Failure> {
    match command {
        Command::Lint(args) => lint::run(&args, out),
        Command::Build(args) => build::run(&args, out),
        Command::Test(args) => test::run(&args, out),
        Command::Check(args) => check::run(&args, out),
        Command::Init(args) => init::run(&args, out),
        Command::Hook(_) => unreachable!("the hook has its host's exit codes"),
        Command::Try(args) => try_line::run(&args, out),
        Command::Route(args) => route::run(&args, out),
        Command::Context(args) => context::run(&args, out),
        Command::Explain(args) => explain::run(&args, out),
        Command::Fmt(args) => fmt::run(&args, out),
        Command::Lsp(_) => lsp::run(),
        Command::Doctor(args) => doctor::run(&args, out),
        Command::Eject(args) => eject::run(&args, out),
        Command::Flag(args) => flag::run(&args, out),
        Command::Learn(args) => learn::run(&args, out),
        Command::Replay(args) => replay::run(&args, out),
        Command::Trace(args) => trace::run(&args, out),
        Command::Score(args) => score::run(&args, out),
        Command::Trial(args) => trial::run(&args, out),
        Command::Eval(args) => eval::run(&args, out),
        Command::Completions(args) => completions::run(&args, out),
    }
}

fn report(failure: &dyn Diagnostic, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "error: {failure}")?;
    for cause in std::iter::successors(failure.source(), |cause| cause.source()) {
        write!(out, ": {cause}")?;
    }
    writeln!(out)?;
    failure.help().map_or(Ok(()), |help| writeln!(out, "help: {help}"))
}

fn write_json(out: &mut dyn Write, report: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}
