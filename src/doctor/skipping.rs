//! What makes a host pass over hooks that are registered.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Check, HookFile, Places, Problem};
use crate::base::{Finding, path, words};
use crate::git;
use crate::hook::registration::Scope;
use crate::host::Host;
use crate::host::codex::trust;
use crate::parse::data::Node;
use crate::parse::json::Json;
use crate::parse::toml::Toml;
use crate::workspace::Workspace;

/// `findings` are the linter's, which knows what each host refuses to load.
pub fn skipping(
    places: Places<'_>,
    files: &[HookFile],
    workspace: &Workspace,
    findings: &[Finding],
) -> Check {
    let ours: Vec<_> = files.iter().filter(|file| file.entries().next().is_some()).collect();
    let hosts: BTreeSet<Host> = ours.iter().map(|file| file.host).collect();
    let mut problems: Vec<_> = hosts.iter().filter_map(|&it| switched_off(places, it)).collect();
    for file in ours {
        match (file.host, file.scope) {
            (Host::Codex, _) => problems.extend(distrust(places, file)),
            (Host::Claude, Scope::Project) if places.cwd != places.root => {
                problems.push(Problem::warning(
                    "subfolder",
                    "Claude Code loads none of the project's hooks if it is started in this folder",
                    format!("start it in {}", places.root.display()),
                ));
            }
            _ => {}
        }
    }
    let refused = findings.iter().filter(|finding| {
        let path = workspace.source(finding.span.file).path();
        finding.is_error() && Host::ALL.iter().any(|host| host.protocol().file() == path)
    });
    problems.extend(refused.map(|finding| Problem::of(workspace, finding)));
    Check::new("hosts", "nothing found that makes a host skip a hook", problems)
}

fn switched_off(places: Places<'_>, host: Host) -> Option<Problem> {
    let switches = host.protocol().switches();
    let files = switches.files.iter().filter_map(|file| locate(places, file));
    let files: Vec<_> = files.filter_map(|path| Some((read(&path)?, path))).collect();
    switches.off.iter().find_map(|&(keys, off)| {
        let (value, path) = files.iter().find_map(|(settings, path)| {
            Some((keys.split('.').try_fold(settings, Node::get)?.as_bool()?, path))
        })?;
        let (host, file) = (host.title(), places.show(path));
        let message =
            format!("{host} runs none of forge's hooks, since {file} sets `{keys}` to {off}");
        (value == off).then(|| Problem::error("switched-off", message, "remove that setting"))
    })
}

/// `None` on a machine where Codex has never run.
fn distrust(places: Places<'_>, file: &HookFile) -> Option<Problem> {
    let path = locate(places, trust::CONFIG).filter(|it| it.parent().is_some_and(Path::is_dir))?;
    let config = read(&path);
    let checkouts = checkouts(places.root);
    let is_project = file.scope == Scope::Project;
    if is_project && !checkouts.iter().any(|it| trust::is_trusted(config.as_ref(), it)) {
        return Some(Problem::error(
            "untrusted",
            "Codex skips the hooks of a project that is not trusted",
            "start Codex here and trust the folder, then approve the hooks in `/hooks`",
        ));
    }
    let copies =
        checkouts.iter().filter(|_| is_project).map(|it| it.join(file.host.protocol().file()));
    let copies: Vec<_> = copies.chain([file.path.clone()]).collect();
    let skipped = file.entries().filter(|entry| {
        !copies
            .iter()
            .any(|copy| trust::is_approved(config.as_ref(), copy, entry.event, entry.index))
    });
    let events: BTreeSet<_> = skipped.map(|entry| entry.event.to_owned()).collect();
    (!events.is_empty()).then(|| {
        let (events, file) = (words::series(events, "and"), places.show(&file.path));
        let message = format!("Codex skips {events} in {file}: not approved, or switched off");
        Problem::error("unapproved", message, "start Codex here, and approve each in `/hooks`")
    })
}

/// The project, and the main checkout of its repository, whose trust extends to it.
fn checkouts(root: &Path) -> Vec<PathBuf> {
    let common = git::output(root, &["rev-parse", "--path-format=absolute", "--git-common-dir"]);
    let main = common.ok().and_then(|printed| {
        Some(Path::new(String::from_utf8_lossy(&printed).trim_end()).parent()?.to_owned())
    });
    [root.to_owned()].into_iter().chain(main).collect()
}

fn locate(places: Places<'_>, file: &str) -> Option<PathBuf> {
    let moved = Host::ALL.iter().find_map(|host| {
        let (folder, variable) = host.movable_folder()?;
        Some(
            Path::new(&env::var_os(variable)?).join(path::below(file.strip_prefix("~/")?, folder)?),
        )
    });
    moved.or_else(|| match file.strip_prefix("~/") {
        Some(below) => Some(places.home?.join(below)),
        None => Some(places.root.join(file)),
    })
}

fn read(path: &Path) -> Option<Node> {
    let text = fs::read_to_string(path).ok()?;
    if path.extension()? == "toml" { Toml::parse(&text).root.ok() } else { Json::parse(&text).root }
}
