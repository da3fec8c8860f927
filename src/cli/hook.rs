use std::path::PathBuf;

use crate::hook::{Installation, serve};
use crate::host::Host;

#[derive(clap::Args)]
#[command(after_help = "`forge build` registers this with each target.\n\nExample:\n  \
    forge hook claude < payload.json")]
pub struct Args {
    /// claude, codex, cursor, copilot or gemini
    host: Host,
    /// Use the table that `forge build --user` installed, and not the project's
    #[arg(long, conflicts_with = "plugin")]
    user: bool,
    /// Use the table of the plugin in this folder, and not the project's
    #[arg(long, value_name = "DIR")]
    plugin: Option<PathBuf>,
}

pub fn run(args: Args) -> u8 {
    let otherwise = if args.user { Installation::User } else { Installation::Project };
    serve(args.host, &args.plugin.map_or(otherwise, Installation::Plugin))
}

/// Answers a host before clap is set up, which would be a tenth of the call.
pub fn exit_if_hook() {
    if let Some(args) = as_registered() {
        std::process::exit(run(args).into());
    }
}

fn as_registered() -> Option<Args> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|command| command == "hook")?;
    let host = words.next()?.to_str()?.parse().ok()?;
    let (user, plugin) = match (words.next(), words.next(), words.next()) {
        (None, ..) => (false, None),
        (Some(option), None, _) if option == "--user" => (true, None),
        (Some(option), Some(dir), None) if option == "--plugin" => (false, Some(dir.into())),
        _ => return None,
    };
    Some(Args { host, user, plugin })
}
