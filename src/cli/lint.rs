#![expect(clippy::disallowed_methods, reason = "the edge that reads paths and writes fixes")]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::Outcome;
use super::findings::{self, Tally};
use super::session::Session;
use crate::base::{Failure, words};
use crate::check::check;
use crate::git::{History, Staged};
use crate::lint::baseline::Baseline;
use crate::lint::fix::{self, Fixed};
use crate::lint::{Options, Report, Selection, lint_with};
use crate::report::{printable, summary};
use crate::workspace::{Disk, Workspace, marked_root};
use crate::write;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  forge lint --fix\n  forge lint --select default,em-dash .claude/skills"
)]
pub struct Args {
    /// Report on these files and folders only
    paths: Vec<PathBuf>,
    /// Run these rules, opt-in ones too. `default` keeps the usual ones, and `all` runs every rule
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    select: Vec<String>,
    /// Apply the safe fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// Print the safe fixes as a patch, and change nothing
    #[arg(long, conflicts_with_all = ["format", "baseline"])]
    diff: bool,
    /// Judge the tree that a commit would record now, in place of the working tree
    #[arg(long, conflicts_with = "fix")]
    staged: bool,
    /// Ask git too: follow renamed paths, and find names that the code once had
    #[arg(long)]
    history: bool,
    /// Record the present findings in the baseline, in place of what it holds
    #[arg(long, requires = "baseline", conflicts_with = "paths")]
    update_baseline: bool,
    #[command(flatten)]
    output: findings::Args,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let selection = Selection::parse(&args.select)?;
    let (mut session, paths) = open(&args.paths)?;
    let history = args.history.then(|| History::open(&session.root)).transpose()?;
    let options = Options { selection, paths, history };
    if args.staged {
        session.workspace = Workspace::new(Staged::open(&session.root)?);
    }
    let (fixed, report) = if args.fix || args.diff {
        fix::settle(&mut session.workspace, &options)
    } else {
        (Fixed::default(), lint_with(&session.workspace, &check(&session.workspace), &options))
    };
    let workspace = &session.workspace;
    report_gaps(options.history.as_ref())?;
    if args.diff {
        findings::report_unreadable(workspace)?;
        return Ok(print_patch(out, workspace, &fixed, &report)?);
    }
    save(&session, &fixed)?;
    for path in &options.paths {
        let is_checked = report.files.binary_search_by(|(checked, _)| checked.cmp(path)).is_ok();
        if !is_checked && session.root.join(path).is_file() {
            let reason = "it is ignored, excluded or no part of a set-up";
            writeln!(io::stderr(), "warning: {} was not checked: {reason}", printable(path))?;
        }
    }
    if let Some(path) = args.output.baseline.as_ref().filter(|_| args.update_baseline) {
        record(&session.cwd.join(path), &Baseline::of(workspace, &report.findings))?;
    }
    let tally = Tally { fixed: args.fix.then_some(fixed.count), ..Tally::default() };
    let outcome = args.output.print(out, workspace, report, &tally);
    // The process is about to end, which frees every parsed file at once.
    std::mem::forget(session);
    outcome
}

/// The project that `arguments` lie in, which need not be the working folder's, and their paths there.
fn open(arguments: &[PathBuf]) -> Result<(Session, Vec<String>), Failure> {
    let mut session = Session::open()?;
    let real = |path: &PathBuf| dunce::canonicalize(path).map_err(Failure::io("find", path));
    let places = arguments.iter().map(real).collect::<Result<Vec<_>, _>>()?;
    let root_of = |place: &Path| {
        let dir = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
        let usual = if place.starts_with(&session.root) { &session.root } else { dir };
        marked_root(dir).unwrap_or(usual).to_owned()
    };
    let roots: Vec<_> = places.iter().map(|place| root_of(place)).collect();
    if let Some(root) = roots.iter().min_by_key(|root| root.components().count()) {
        // A file that is left out gets a warning, but nothing would speak for a folder.
        let mut folders = places.iter().zip(&roots).filter(|(place, _)| place.is_dir());
        if let Some((folder, _)) =
            folders.find(|(it, own)| *own != root && marked_root(it).is_some())
        {
            let message =
                format!("{} is a project apart from {}", folder.display(), root.display());
            return Err(Failure::unable(message, "lint one project at a time"));
        }
        let workspace = Workspace::new(Disk::new(root));
        session = Session { workspace, root: root.clone(), ..session };
    }
    let paths = places.iter().map(|place| session.locate(place)).collect::<Result<_, _>>()?;
    Ok((session, paths))
}

fn record(path: &Path, baseline: &Baseline) -> Result<(), Failure> {
    let old = fs::read(path).unwrap_or_default();
    if !Baseline::may_replace(&String::from_utf8_lossy(&old)) {
        let message = format!("{} is not a baseline, so it is left as it is", path.display());
        return Err(Failure::unable(message, "name another file, or delete this one"));
    }
    write::edit(path, baseline.render().as_bytes())
}

fn report_gaps(history: Option<&History>) -> Result<(), Failure> {
    if history.is_some_and(|history| history.is_shallow) {
        writeln!(
            io::stderr(),
            "warning: this clone is shallow, so `--history` sees only part of the past"
        )?;
    }
    history.and_then(History::failure).map_or(Ok(()), Err)
}

fn save(session: &Session, fixed: &Fixed) -> Result<(), Failure> {
    for (path, original) in &fixed.originals {
        let file = session.root.join(path);
        if fs::read(&file).map_err(Failure::io("read", &file))? != original.as_bytes() {
            let message =
                format!("{path} changed while it was being fixed, so it is left as it is");
            return Err(Failure::unable(message, "run the command again"));
        }
        write::edit(&file, session.workspace.open(path).text().as_bytes())?;
    }
    Ok(())
}

/// The patch goes to `out` alone, so that it can be applied.
fn print_patch(
    out: &mut dyn Write,
    workspace: &Workspace,
    fixed: &Fixed,
    report: &Report,
) -> io::Result<Outcome> {
    for (path, original) in &fixed.originals {
        let diff = TextDiff::from_lines(original.as_str(), workspace.open(path).text());
        write!(out, "{}", diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")))?;
    }
    out.flush()?;
    if report.files.is_empty() {
        writeln!(io::stderr(), "warning: {}", summary::NOTHING_CHECKED)?;
    } else {
        let (fixable, left) = (words::count(fixed.count, "finding"), report.findings.len());
        writeln!(io::stderr(), "Would fix {fixable} and leave {left}.")?;
    }
    Ok(if fixed.count == 0 { Outcome::Clean } else { Outcome::Faulty })
}
