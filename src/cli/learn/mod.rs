mod change;
mod promote;
mod view;

use std::io::Write;

use serde_json::json;

use super::{Format, Outcome, write_json};
use crate::base::Failure;
use crate::learn::{Store, fingerprint};

#[derive(clap::Args)]
#[command(
    after_help = "The store is in $CRUCIBLE_HOME, or else ~/.claude/crucible. The start of a \
    fingerprint will do for all of it.\n\nExamples:\n  forge learn list\n  \
    forge learn remedy df53 'Push a branch and open a pull request.' --command 'git push'"
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the failures, the most frequent first, and the golden cases
    #[command(after_help = "Example:\n  forge learn list --format json")]
    List,
    /// Show a failure with its latest occurrences, or a golden case
    #[command(after_help = "Example:\n  forge learn show df53a88d1096")]
    Show {
        id: String,
    },
    Add(change::Add),
    Remedy(change::Remedy),
    Ack(change::Ack),
    Hit(change::Hit),
    Golden(change::Golden),
    Promote(promote::Args),
    /// Check every file of the store
    #[command(after_help = "Example:\n  forge learn validate")]
    Validate,
    /// Print the fingerprint of a kind of error from a tool
    #[command(after_help = "Example:\n  forge learn fingerprint 'permission denied' Bash")]
    Fingerprint {
        kind: String,
        tool: String,
    },
}

/// What a command did to a file of the store.
struct Done {
    id: String,
    message: String,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let (store, format) = (&Store::open()?, args.format);
    let Done { id, message } = match args.command.as_ref().unwrap_or(&Command::List) {
        Command::List => return view::list(store, format, out),
        Command::Show { id } => return view::show(store, id, format, out),
        Command::Validate => return view::validate(store, format, out),
        Command::Promote(args) => return promote::run(store, args, format, out),
        Command::Add(change) => change.apply(store)?,
        Command::Remedy(change) => change.apply(store)?,
        Command::Ack(change) => change.apply(store)?,
        Command::Hit(change) => change.apply(store)?,
        Command::Golden(change) => change.apply(store)?,
        Command::Fingerprint { kind, tool } => {
            Done { id: fingerprint(kind, tool), message: fingerprint(kind, tool) }
        }
    };
    match format {
        Format::Json => write_json(out, &json!({ "id": id, "message": message }))?,
        Format::Text => writeln!(out, "{message}")?,
    }
    Ok(Outcome::Clean)
}
