//! The skills and agents that a repository has, by name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Location};
use crate::base::path;
use crate::lint::Context;
use crate::lint::inventory::{File, Place, Role};
use crate::model::Origin;

pub struct Catalog {
    /// Sorted by name.
    entries: Vec<Named>,
}

pub struct Named {
    pub name: String,
    pub plugin: Option<String>,
    pub location: Location,
    /// False for an agent's file name, which people use and hosts do not.
    pub is_callable: bool,
}

/// Every skill and command, or every agent.
pub fn names<'a>(
    context: &Context<'a>,
    kind: Kind,
) -> impl Iterator<Item = (&'a str, &'a Location)> + use<'a> {
    let entries = Catalog::of(context, kind).entries.iter();
    entries.filter(|it| it.is_callable).map(|it| (it.name.as_str(), &it.location))
}

impl Catalog {
    pub fn of<'a>(context: &Context<'a>, kind: Kind) -> &'a Self {
        let index = context.references;
        let known = if kind == Kind::Agent { &index.agents } else { &index.skills };
        known.get_or_init(|| Self::new(context, kind))
    }

    fn new(context: &Context<'_>, kind: Kind) -> Self {
        let roles: &[Role] =
            if kind == Kind::Agent { &[Role::Agent] } else { &[Role::Skill, Role::Command] };
        let plugins = &Plugins::of(context).by_folder;
        let mut entries = declared(context, kind);
        for file in context.inventory.files.iter().filter(|file| roles.contains(&file.role)) {
            let plugin = plugins.get(&file.home).map(String::as_str);
            let plugin =
                plugin.or((file.place == Place::Plugin).then(|| path::file_name(&file.home)));
            entries.extend(named(context, file, plugin));
        }
        // Stable, so that a declaration comes before what is generated from it.
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, name: &str) -> &[Named] {
        let rest = &self.entries[self.entries.partition_point(|it| *it.name < *name)..];
        &rest[..rest.partition_point(|it| it.name == name)]
    }
}

/// The names of the repository's plugins.
pub struct Plugins {
    by_folder: FxHashMap<String, String>,
    names: FxHashSet<String>,
}

impl Plugins {
    pub fn of<'a>(context: &Context<'a>) -> &'a Self {
        context.references.plugins.get_or_init(|| {
            let manifests = context.inventory.files.iter().filter(|file| file.role == Role::Plugin);
            let named = manifests.filter_map(|file| {
                let name = file.source(context.workspace).json().root.as_ref()?.text("name")?;
                Some((file.home.clone(), name.to_owned()))
            });
            let by_folder: FxHashMap<_, _> = named.collect();
            Self { names: by_folder.values().cloned().collect(), by_folder }
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

fn declared(context: &Context<'_>, kind: Kind) -> Vec<Named> {
    let model = context.model;
    let origins: Vec<_> = if kind == Kind::Agent {
        model.agents.iter().map(|it| (&it.name, it.origin)).collect()
    } else {
        model.skills.iter().chain(&model.commands).map(|it| (&it.name, it.origin)).collect()
    };
    let entry = |(name, origin): (&String, Origin)| {
        let span = origin.span();
        let path = context.workspace.source(span.file).path().to_owned();
        let location = Location { path, range: span.range() };
        Named { name: name.clone(), plugin: None, location, is_callable: true }
    };
    origins.into_iter().map(entry).collect()
}

/// The name that a file gives itself, and those that its paths give it.
fn named(context: &Context<'_>, file: &File, plugin: Option<&str>) -> Vec<Named> {
    let source = file.source(context.workspace);
    let fields = if file.path.ends_with(".toml") {
        source.toml().root.as_ref().ok()
    } else {
        source.frontmatter().and_then(|frontmatter| frontmatter.root.as_ref())
    };
    let own = fields
        .and_then(|fields| fields.get("name"))
        .and_then(|node| node.as_str().map(|name| (name, node.range_of(name, source.text()))));
    let entry = |name: &str, range, is_callable| Named {
        name: name.to_owned(),
        plugin: plugin.map(str::to_owned),
        location: Location { path: file.path.clone(), range },
        is_callable,
    };
    let own_name = own.as_ref().map(|&(name, _)| name);
    let by_path = file.paths().map(name_by_path).filter(|&name| Some(name) != own_name);
    let by_path = by_path.map(|name| entry(name, 0..0, file.role != Role::Agent || own.is_none()));
    own.clone().map(|(name, range)| entry(name, range, true)).into_iter().chain(by_path).collect()
}

fn name_by_path(path: &str) -> &str {
    match path::file_name(path) {
        "SKILL.md" | "AGENT.md" => path::file_name(path::parent(path)),
        name => name.split('.').next().unwrap_or(name),
    }
}
