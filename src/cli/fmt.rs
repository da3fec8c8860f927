use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::format::format;
use crate::workspace::EntryKind;
use crate::{report, write};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  forge fmt --check team/")]
pub struct Args {
    /// Format these files and folders only
    paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let paths = sources(&session, &args.paths)?;
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for path in &paths {
        let source = session.workspace.open(path);
        if let Some(fault) = source.fault() {
            return Err(Failure::unable(format!("{path} {fault}"), "no file was changed"));
        }
        let formatted = format(source);
        if formatted.errors.is_empty() && formatted.text != source.text() {
            changes.push((path, formatted.text));
        }
        errors.extend(formatted.errors);
    }
    if !args.check {
        for (path, text) in &changes {
            write::edit(&session.root.join(path), text.as_bytes())?;
        }
    }
    let changed: Vec<_> = changes.iter().map(|(path, _)| path).collect();
    if args.format == Format::Json {
        let errors = report::json::diagnostics(&session.workspace, &errors);
        write_json(out, &json!({"files": paths.len(), "changed": changed, "diagnostics": errors}))?;
    } else {
        report::text::write(out, &session.workspace, &errors)?;
        let verb = if args.check { "Would format" } else { "Formatted" };
        for path in &changed {
            writeln!(out, "{verb} {path}")?;
        }
        if changed.is_empty() && errors.is_empty() {
            writeln!(out, "{} already formatted", words::count(paths.len(), "file"))?;
        }
    }
    let passes = errors.is_empty() && (changed.is_empty() || !args.check);
    Ok(if passes { Outcome::Clean } else { Outcome::Faulty })
}

/// The `.forge` files at or below `arguments`, with links followed.
fn sources(session: &Session, arguments: &[PathBuf]) -> Result<Vec<String>, Failure> {
    let workspace = &session.workspace;
    let mut asked: Vec<_> =
        arguments.iter().map(|it| session.locate(it)).collect::<Result<_, _>>()?;
    if asked.is_empty() {
        asked.push(String::new());
    }
    let mut found = Vec::new();
    for path in asked {
        let help = "name a .forge file or a folder";
        match workspace.store().kind(&path) {
            None => return Err(Failure::unable(format!("{path} does not exist"), help)),
            Some(EntryKind::Dir) => {
                found.extend(workspace.list(&path).into_iter().map(|it| it.path.into_string()));
            }
            Some(_) if path.ends_with(".forge") => found.push(path),
            Some(_) => return Err(Failure::unable(format!("{path} is not forge source"), help)),
        }
    }
    let store = workspace.store();
    found.retain(|path| path.ends_with(".forge") && store.kind(path) == Some(EntryKind::File));
    let mut found: Vec<_> = found.iter().filter_map(|path| store.real_path(path)).collect();
    found.sort_unstable();
    found.dedup();
    Ok(found)
}
