use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::git;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  forge route review db/001.sql src/main.rs")]
pub struct Args {
    /// The route to consult
    name: String,
    /// The files to route
    #[arg(required_unless_present = "staged")]
    paths: Vec<PathBuf>,
    /// Route the files that are staged in git
    #[arg(long, conflicts_with = "paths")]
    staged: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let session = Session::open()?;
    let Some(model) = session.compile(out)? else { return Ok(Outcome::Faulty) };
    let Some(route) = model.routes.iter().find(|route| route.name == args.name) else {
        let known = words::series(model.routes.iter().map(|route| words::code(&route.name)), "and");
        let help = format!("the project has {}", if known.is_empty() { "none" } else { &known });
        return Err(Failure::unable(format!("there is no route `{}`", args.name), help));
    };
    let paths: Vec<String> = if args.staged {
        // A file that moves away concerns the reviewers of its old place too.
        let staged = ["diff", "--cached", "--name-only", "--relative", "--no-renames", "-z"];
        git::paths(&session.root, &staged)?
    } else {
        args.paths.iter().map(|path| session.locate(path)).collect::<Result<_, _>>()?
    };

    let routing = route.routing();
    let routed = paths.iter().map(|path| {
        (path, routing.targets(path).iter().map(|target| &*target.name).collect::<Vec<_>>())
    });
    if args.format == Format::Json {
        let files = routed.map(|(path, targets)| json!({ "path": path, "targets": targets }));
        write_json(out, &json!({ "route": route.name, "files": files.collect::<Vec<_>>() }))?;
    } else {
        for (path, targets) in routed {
            let targets =
                if targets.is_empty() { "(nothing)".to_owned() } else { targets.join(", ") };
            writeln!(out, "{path} -> {targets}")?;
        }
    }
    Ok(Outcome::Clean)
}
