use std::io::{self, Write};

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::Failure;
use crate::emit::context::{Context, Loaded, Size, measure};
use crate::model::Model;
use crate::report::printable;
use crate::workspace::PROJECT_FILE;

#[derive(clap::Args)]
#[command(
    after_help = "It measures the project as `forge build` would leave it, and needs no project.forge.\n\nExample:\n  forge context --format json"
)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let model = match session.workspace.store().kind(PROJECT_FILE) {
        Some(_) => session.compile(out)?,
        None => Some(Model::default()),
    };
    let Some(model) = model else { return Ok(Outcome::Faulty) };
    let contexts = measure(&session.workspace, &model);
    if args.format == Format::Json {
        let hosts = contexts.iter().map(
            |it| json!({ "host": it.host, "total": it.total(), "sources": it.sources, "cuts": it.cuts }),
        );
        write_json(out, &json!({ "hosts": Vec::from_iter(hosts) }))?;
    } else if contexts.is_empty() {
        writeln!(out, "No host finds anything to load here.")?;
    } else {
        contexts.iter().try_for_each(|context| write_table(context, out))?;
        writeln!(out, "Tokens are estimates: for English, usually within 6% of o200k_base.")?;
    }
    Ok(Outcome::Clean)
}

fn write_table(context: &Context, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n   lines   tokens", context.host.title())?;
    let mut row = |size: Size, name: &str| {
        writeln!(out, "{:>8} {:>8}  {}", size.lines, size.tokens, printable(name))
    };
    for Loaded { source, imported_by, size } in &context.sources {
        match imported_by {
            Some(importer) => row(*size, &format!("{source}, imported by {importer}"))?,
            None => row(*size, source)?,
        }
    }
    row(context.total(), "in all")?;
    context.cuts.iter().try_for_each(|cut| writeln!(out, "  {}", printable(cut)))?;
    writeln!(out)
}
