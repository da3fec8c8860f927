#![expect(clippy::disallowed_methods, reason = "the edge that finds where a build goes")]

use std::collections::BTreeSet;
use std::env;
use std::path::{Component, Path, PathBuf};

use super::summary::shelf;
use crate::base::{Failure, path, words};
use crate::cli::session::Session;
use crate::emit::update::Update;
use crate::emit::{self, Plan, manifest};
use crate::git;
use crate::hook::registration::{self, Scope};
use crate::host::Host;
use crate::model::Model;
use crate::workspace::Workspace;
use crate::write::Folder;

/// As many paths as fit in any command line.
const MOST_ASKED: usize = 200;

pub struct Destination {
    pub folder: Folder,
    pub scope: Scope,
    /// What stands before a path when it is shown.
    prefix: String,
}

impl Destination {
    pub fn project(session: &Session) -> Self {
        Self { folder: Folder::new(&session.root), scope: Scope::Project, prefix: String::new() }
    }

    pub fn new(session: &Session, user: bool, plugin: Option<&Path>) -> Result<Self, Failure> {
        let (root, scope, prefix) = match plugin {
            Some(dir) => {
                let shown = dir.display().to_string().trim_end_matches('/').to_owned();
                (session.cwd.join(dir), Scope::Plugin, shown)
            }
            None if user => {
                let unknown = || Failure::unable("the home folder is not known", "set HOME");
                (
                    env::home_dir().filter(|home| home.is_absolute()).ok_or_else(unknown)?,
                    Scope::User,
                    "~".into(),
                )
            }
            None => return Ok(Self::project(session)),
        };
        let root = without_links(&root);
        if root == session.root {
            let message =
                format!("{} is the project itself, which has output of its own", root.display());
            return Err(Failure::unable(
                message,
                "keep the source and this output in different folders",
            ));
        }
        Ok(Self { folder: Folder::new(&root), scope, prefix })
    }

    pub fn show(&self, path: &str) -> String {
        path::join(&self.prefix, path)
    }

    pub fn plan(&self, workspace: &Workspace, model: &Model) -> Plan {
        emit::plan(workspace, model, &self.folder, self.scope)
    }

    /// What could keep a finished build from having its effect.
    pub fn caveats(&self, update: &Update) -> Vec<String> {
        let mut caveats = Vec::new();
        let codex_hooks = registration::file(Host::Codex, Scope::Project);
        if update.changes.iter().any(|change| change.path == codex_hooks && change.new.is_some()) {
            caveats.push(
                "Codex runs a new or changed hook only once you approve it in `/hooks`.".to_owned(),
            );
        }
        let moved = Host::ALL.iter().filter_map(|host| host.movable_folder());
        let moved = moved.filter(|_| self.scope == Scope::User);
        caveats.extend(moved.filter_map(|(folder, variable)| {
            let moved = without_links(Path::new(&env::var_os(variable)?));
            (moved != without_links(&self.folder.root().join(folder)))
                .then(|| format!("{variable} is set, so its host will not look in ~/{folder}."))
        }));
        caveats
    }

    /// Asks git about one file of each kind in each folder, which finds any pattern but the oddest.
    pub fn ignored<'a>(&self, plan: &'a Plan) -> Option<String> {
        let mut folders = self.folder.root().ancestors().filter(|_| self.scope == Scope::Project);
        folders.find(|dir| dir.join(".git").exists())?;
        let paths = plan.outputs.keys().map(String::as_str).chain([manifest::PATH]);
        let mut kinds = BTreeSet::new();
        let is_new = |path: &&'a str| kinds.insert((shelf(path), Path::new(*path).extension()));
        let mut args = vec!["-c", "core.quotePath=false", "check-ignore", "--"];
        args.extend(paths.filter(is_new).take(MOST_ASKED));
        // It fails when nothing is ignored.
        let listed = git::output(self.folder.root(), &args).ok()?;
        let listed = String::from_utf8_lossy(&listed);
        let places = BTreeSet::from_iter(listed.lines().map(|path| shelf(path).to_owned()));
        let places = words::series(places, "and");
        Some(format!(
            "git ignores output in {places}. Other clones will lack it until it is committed."
        ))
    }
}

/// `path`, which need not exist yet, with its links followed.
fn without_links(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut real, component| {
        match component {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        dunce::canonicalize(&real).unwrap_or(real)
    })
}
