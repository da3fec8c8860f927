use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome};
use crate::base::Failure;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  forge completions fish > ~/.config/fish/completions/forge.fish"
)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    // The generators panic where a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "forge", &mut script);
    out.write_all(&script)?;
    Ok(Outcome::Clean)
}
