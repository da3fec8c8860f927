use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::check::check;
use crate::hook::state::Flags;
use crate::model::{Builtin, Expr};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  forge flag freeze src/billing\n  forge flag freeze --off")]
pub struct Args {
    /// The flag to set. Without one, the flags that are set are listed
    name: Option<String>,
    /// Its value. A path counts from the project's root
    #[arg(default_value = "on", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    value: String,
    /// Turn the flag off
    #[arg(long, requires = "name", conflicts_with = "value")]
    off: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let flags = match &args.name {
        Some(name) => Flags::set(&session.root, name, (!args.off).then_some(&args.value))?,
        None => Flags::read(&session.root)?,
    };
    if let Some(name) = args.name.as_ref().filter(|_| !args.off) {
        warn_if_unread(&session, name)?;
    }
    match (args.format, &args.name) {
        (Format::Json, _) => write_json(out, &json!({ "flags": flags.0 }))?,
        (_, Some(name)) if args.off => writeln!(out, "{name} is off")?,
        (_, None) if flags.0.is_empty() => writeln!(out, "No flag is set.")?,
        _ => flags.0.iter().try_for_each(|(name, value)| writeln!(out, "{name} = {value}"))?,
    }
    Ok(Outcome::Clean)
}

/// Only a warning, since a guard that is installed for the user may read it.
fn warn_if_unread(session: &Session, name: &str) -> io::Result<()> {
    let checked = check(&session.workspace);
    let guards = checked.model.guards.iter().flat_map(|it| [&it.value.when, &it.value.message]);
    let mut known = BTreeSet::new();
    for expr in guards.chain(checked.model.marks.iter().map(|mark| &mark.value.when)) {
        collect_flags(expr, &mut known);
    }
    if checked.model.project.is_none() || checked.has_errors() || known.contains(name) {
        return Ok(());
    }
    let hint = words::nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
    writeln!(
        io::stderr(),
        "warning: no guard in this project reads `{name}`{}",
        hint.unwrap_or_default()
    )
}

fn collect_flags<'e>(expr: &'e Expr, names: &mut BTreeSet<&'e str>) {
    match (expr, expr.children()) {
        (Expr::Call(Builtin::Flag, _), [Expr::Text(name)]) => _ = names.insert(name),
        (_, children) => children.iter().for_each(|child| collect_flags(child, names)),
    }
}
