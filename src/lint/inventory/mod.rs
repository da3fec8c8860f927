//! Which files belong to a set-up, and what each is to the hosts that load it.

mod collector;
mod imports;
mod inert;
mod locations;
mod namesakes;
mod plugins;
mod skills;

use std::hash::BuildHasher;
use std::sync::OnceLock;

use collector::Collector;
use hashbrown::HashTable;
pub use imports::imported_by;
pub use plugins::local_source;
use rustc_hash::FxBuildHasher;
pub use skills::is_note;

use crate::base::{FileId, path};
use crate::host::Host;
pub use crate::host::formats::Role;
use crate::model::Model;
use crate::workspace::{Source, Workspace};

pub const SKILL_FILE: &str = "SKILL.md";

/// How a file comes to be loaded. Of two ways, the earlier is the one recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// A host looks there in any project.
    Project,
    Plugin,
    /// `project.forge` names its folder.
    Adopted,
    /// Nothing here loads it: it waits to be copied or linked to where a host looks.
    Loose,
}

#[derive(Debug)]
pub struct File {
    /// With links followed, so that a file is here once however many lead to it.
    pub path: String,
    pub role: Role,
    pub hosts: Vec<Host>,
    /// The project or plugin folder that it belongs to.
    pub home: String,
    pub place: Place,
    /// The other paths at which hosts find it, through links.
    pub aliases: Vec<String>,
    /// Where it would have to be for its host to load it, from its home.
    pub belongs_at: Option<String>,
    /// How many imports lead to it from a file that its host looks for.
    pub hops: usize,
    /// In the workspace that it was found in.
    id: OnceLock<FileId>,
}

impl File {
    /// A file that no host loads.
    pub fn other(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            role: Role::Other,
            hosts: Vec::new(),
            home: String::new(),
            place: Place::Loose,
            aliases: Vec::new(),
            belongs_at: None,
            hops: 0,
            id: OnceLock::new(),
        }
    }

    /// Most rules ask, and finding it by its path takes a lock that every thread wants.
    pub fn source<'w>(&self, workspace: &'w Workspace) -> &'w Source {
        workspace.source(*self.id.get_or_init(|| workspace.open(&self.path).id()))
    }

    pub fn is_for(&self, host: Host) -> bool {
        self.hosts.contains(&host)
    }

    /// Every path at which it is found.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.path).chain(&self.aliases).map(String::as_str)
    }
}

pub struct Inventory {
    /// Sorted by path.
    pub files: Vec<File>,
    /// The place of each file, by the hash of its path.
    by_path: HashTable<usize>,
    namesakes: OnceLock<namesakes::Namesakes>,
}

impl Inventory {
    pub fn new(workspace: &Workspace, model: &Model) -> Self {
        let mut collector = Collector::new(workspace);
        locations::claim(&mut collector);
        plugins::claim(&mut collector);
        locations::claim_adopted(&mut collector, model);
        locations::claim_mistakes(&mut collector);
        skills::claim(&mut collector);
        imports::claim(&mut collector);
        let files = collector.finish();
        let mut by_path = HashTable::with_capacity(files.len());
        let hash_at = |&index: &usize| FxBuildHasher.hash_one(&files[index].path);
        (0..files.len())
            .for_each(|index| _ = by_path.insert_unique(hash_at(&index), index, hash_at));
        Self { files, by_path, namesakes: OnceLock::new() }
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        let like = self.by_path.iter_hash(FxBuildHasher.hash_one(path));
        like.map(|&index| &self.files[index]).find(|file| file.path == path)
    }

    /// The skill whose folder holds `path`.
    pub fn skill_of(&self, path: &str) -> Option<&File> {
        path::ancestors(path)
            .filter_map(|dir| self.get(&path::join(dir, SKILL_FILE)))
            .find(|file| file.role == Role::Skill)
    }
}
