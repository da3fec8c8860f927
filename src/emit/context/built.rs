use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use crate::base::{normalised, path};
use crate::check::files_in;
use crate::emit::update::{Policy, update};
use crate::emit::{Found, Site, plan};
use crate::hook::registration::Scope;
use crate::model::Model;
use crate::workspace::Workspace;

/// The project's files as a build would leave them.
pub struct Built<'a> {
    workspace: &'a Workspace,
    changes: BTreeMap<String, Option<Arc<[u8]>>>,
}

impl<'a> Built<'a> {
    pub fn new(workspace: &'a Workspace, model: &Model) -> Self {
        let mut changes = BTreeMap::new();
        if model.project.is_some() {
            let plan = plan(workspace, model, workspace, Scope::Project);
            let update = update(&plan, workspace, Policy { force: true, skip_links: true });
            changes.extend(update.changes.into_iter().map(|change| (change.path, change.new)));
        }
        Self { workspace, changes }
    }

    /// Where `path` leads. One that leads out of the project stands for itself.
    pub fn real(&self, path: &str) -> String {
        self.workspace.resolve_links(path).unwrap_or_else(|| path.to_owned())
    }

    pub fn read(&self, path: &str) -> Option<String> {
        let real = self.real(path);
        let text = match self.changes.get(&real) {
            Some(new) => str::from_utf8(new.as_deref()?).ok()?,
            None => Some(self.workspace.open(&real)).filter(|it| it.fault().is_none())?.text(),
        };
        Some(normalised(text))
    }

    /// The paths below `folder` that end with `ending`. A build may have removed some.
    pub fn list(&self, folder: &str, ending: &str) -> Vec<String> {
        let real = self.real(folder);
        let mut files = BTreeSet::from_iter(files_in(self.workspace, &real));
        files.extend(self.changes.keys().filter(|it| path::below(it, &real).is_some()).cloned());
        let within = files.iter().filter_map(|file| path::below(file, &real));
        within.filter(|it| it.ends_with(ending)).map(|it| path::join(folder, it)).collect()
    }
}

/// Enough of a site to work out a build from an editor's buffers or git's index. It has only text.
impl Site for Workspace {
    fn look(&self, path: &str) -> io::Result<Found> {
        Ok(match self.open(path) {
            _ if self.tree().crosses_link(path) => Found::Link(path.to_owned()),
            file if file.fault().is_some() => Found::Nothing,
            file => Found::File { bytes: file.text().into(), executable: None },
        })
    }

    fn resolve_links(&self, path: &str) -> Option<String> {
        if !self.tree().crosses_link(path) {
            return Some(path.to_owned());
        }
        let mut places = std::iter::once(path).chain(path::ancestors(path));
        let present = places.find(|place| self.store().kind(place).is_some())?;
        let rest = path::below(path, present).unwrap_or_default();
        path::resolve(&self.store().real_path(present)?, rest)
    }
}
