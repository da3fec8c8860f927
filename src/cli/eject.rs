use std::io::Write;

use super::build::{Destination, Summary};
use super::session::Session;
use super::{Format, Outcome};
use crate::base::Failure;
use crate::emit::update::eject;
use crate::workspace::PROJECT_FILE;
use crate::write;

#[derive(clap::Args)]
#[command(
    after_help = "Skills, agents, rules and your own hook scripts stay as ordinary files.\n\nExample:\n  forge eject"
)]
pub struct Args {
    /// Eject what `forge build --user` installed
    #[arg(long)]
    user: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let destination = Destination::new(&session, args.user, None)?;
    let _lock = destination.folder.lock()?;
    let update = eject(&destination.folder, destination.scope);
    if args.format == Format::Text && update.changes.is_empty() && update.refusals.is_empty() {
        writeln!(out, "There is nothing of forge's here to remove.")?;
        return Ok(Outcome::Clean);
    }
    let mut summary = Summary::new(&session.workspace, &destination, &update, &[]);
    if !summary.is_blocked() {
        write::apply(&destination.folder, &update)?;
        summary.is_written = true;
        if !args.user && session.workspace.store().kind(PROJECT_FILE).is_some() {
            summary.notes.push(format!("No guard runs now. {PROJECT_FILE} is yours to delete."));
        }
    }
    summary.write(args.format, false, out)?;
    Ok(if summary.is_blocked() { Outcome::Faulty } else { Outcome::Clean })
}
