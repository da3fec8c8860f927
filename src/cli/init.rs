use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use strum::VariantNames;

use super::build::Destination;
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::adopt::{self, presets};
use crate::base::Failure;
use crate::host::Host;
use crate::workspace::PROJECT_FILE;
use crate::write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  forge init --targets claude,codex,cursor && forge build")]
pub struct Args {
    /// Start from a bundled project, with its rules and guards
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(presets::names()))]
    preset: Option<String>,
    /// The hosts to build for [default: claude, codex and any other that has files here]
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Host::VARIANTS).try_map(|name| name.parse::<Host>()))]
    targets: Vec<Host>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let mut session = Session::open()?;
    let Destination { folder, .. } = Destination::project(&session);
    let _lock = folder.lock()?;
    let file = session.root.join(PROJECT_FILE);
    if file.symlink_metadata().is_ok() {
        let refusal =
            format!("{} is there already; edit it, then run `forge build`", file.display());
        match args.format {
            Format::Text => writeln!(out, "error: {refusal}")?,
            Format::Json => write_json(out, &json!({ "refusal": refusal }))?,
        }
        return Ok(Outcome::Faulty);
    }

    let name = session.root.file_name().unwrap_or_default().to_string_lossy();
    let wishes =
        adopt::Wishes { name: &name, targets: &args.targets, preset: args.preset.as_deref() };
    let adoption = adopt::adopt(&mut session.workspace, &folder, &wishes);
    write::replace(&file, adoption.text.as_bytes())?;
    if args.format == Format::Json {
        write_json(out, &adoption)?;
        return Ok(Outcome::Clean);
    }
    writeln!(out, "Wrote {PROJECT_FILE}. Nothing else was moved or changed.")?;
    for line in adoption.adopted.iter().chain(&adoption.left_alone) {
        writeln!(out, "  {line}")?;
    }
    writeln!(out, "Next, run `forge build`, then `forge check`.")?;
    if args.preset.is_none() {
        writeln!(out, "There are no guards yet. To add some, start with `use std/git-safety`.")?;
    }
    Ok(Outcome::Clean)
}
