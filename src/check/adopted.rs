//! Skills, commands, agents and rules that are written in Markdown, as the model has them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Checker;
use super::errors::MISSING_FILE;
use crate::base::{Glob, Span, Spanned, normalised, path};
use crate::emit::manifest::Manifest;
use crate::host::Host;
use crate::host::claude::output::MANUAL_KEY;
use crate::host::startup::is_on;
use crate::model::{Agent, Kind, Origin, Pin, Project, Prose, Rule, Skill};
use crate::workspace::{Entry, EntryKind, Source, Workspace};

const SKILL_FILE: &str = "SKILL.md";
const AGENT_FILE: &str = "AGENT.md";

impl<'a> Checker<'a> {
    pub(super) fn adopt(&mut self, project: &Project) {
        let workspace = self.workspace;
        let manifest = Manifest::read(workspace);
        let shelf = Shelf { workspace, manifest: &manifest, gaps: Gaps::new() };

        let skills = project.skills.iter().flat_map(|folder| shelf.skills(folder));
        let skills = shelf.with_twins(skills);
        self.model.skills = self.admit(Kind::Skill, skills, |it| (&it.name, it.origin));
        let commands = shelf.read(&project.commands, |source, file| {
            Some(Skill {
                manual: true,
                ..skill(source, file.strip_suffix(".md")?.into(), Vec::new())
            })
        });
        self.model.commands = self.admit(Kind::Command, commands, |it| (&it.name, it.origin));
        let agents = shelf.read(&project.agents, agent);
        self.model.agents = self.admit(Kind::Agent, agents, |it| (&it.name, it.origin));
        let rules = shelf.read(&project.rules, rule);
        self.model.rules = self.admit(Kind::Rule, rules, |it| (&it.name, it.origin));
        self.report_gaps(shelf.gaps, project.span);
    }

    /// The files in `folder` as those of the skill that is declared at `span`.
    pub(super) fn skill_files(&mut self, folder: &str, span: Span) -> Vec<(String, String)> {
        let gaps = Gaps::new();
        let files = skill_files(folder, &list_files(self.workspace, folder, &gaps));
        self.report_gaps(gaps, span);
        files
    }

    /// A build would take what it cannot read for deleted, and remove its output.
    fn report_gaps(&mut self, gaps: Gaps, span: Span) {
        self.findings.extend(gaps.into_iter().map(|gap| MISSING_FILE.at(span, gap)));
    }

    /// Of two files with one name the first counts, as it does for a host. The linter says so.
    /// Where a declaration's output belongs, a file of its name is taken for that output, whose
    /// record may be lost. If it is something else, the build refuses.
    fn admit<T>(
        &mut self,
        kind: Kind,
        mut items: Vec<T>,
        of: fn(&T) -> (&String, Origin),
    ) -> Vec<T> {
        items.retain(|item| {
            let (name, origin) = of(item);
            let span = origin.span();
            self.model.inputs.push(span.file);
            let earlier = self.names.find(kind, name).map(|at| self.symbols.definitions[at].extent);
            let may_be_output = || is_in_a_hosts_folder(self.workspace.source(span.file).path());
            earlier.is_none_or(|extent| extent.start != extent.end && !may_be_output())
                && self.declare(kind, &Spanned::new(name.clone(), span), span)
        });
        items
    }
}

fn is_in_a_hosts_folder(file: &str) -> bool {
    Host::ALL
        .iter()
        .flat_map(|host| host.output().project().folders())
        .any(|it| path::below(file, it).is_some())
}

/// A sentence for each file or folder that could not be read.
type Gaps = boxcar::Vec<String>;

/// The project's source folders, less what forge itself wrote there.
struct Shelf<'w> {
    workspace: &'w Workspace,
    manifest: &'w Manifest,
    gaps: Gaps,
}

impl Shelf<'_> {
    fn skills(&self, folder: &str) -> Vec<Skill> {
        let files = list_files(self.workspace, folder, &self.gaps);
        let is_skill = |dir: &str| files.binary_search(&path::join(dir, SKILL_FILE)).is_ok();
        let skills = files.par_iter().filter(|file| path::file_name(file) == SKILL_FILE);
        let skills = skills.filter_map(|file| {
            let dir = path::parent(file);
            if dir.is_empty() || path::ancestors(dir).any(is_skill) {
                return None;
            }
            let prefix = format!("{dir}/");
            let below = &files[files.partition_point(|other| *other < prefix)..];
            let below = &below[..below.partition_point(|other| other.starts_with(&prefix))];
            Some(skill(self.open(file)?, path::file_name(dir).to_owned(), skill_files(dir, below)))
        });
        skills.collect()
    }

    /// The first skill of each name. A later one that says the same is only its copy.
    fn with_twins(&self, skills: impl Iterator<Item = Skill>) -> Vec<Skill> {
        let source = |skill: &Skill| self.workspace.source(skill.origin.span().file);
        let (mut firsts, mut places) = (Vec::<Skill>::new(), FxHashMap::default());
        for skill in skills {
            let place = *places.entry(skill.name.clone()).or_insert(firsts.len());
            match firsts.get_mut(place) {
                None => firsts.push(skill),
                Some(first) if source(first).text() == source(&skill).text() => {}
                Some(first) => first.twins.push(path::parent(source(&skill).path()).to_owned()),
            }
        }
        firsts
    }

    /// Reads each Markdown file in `folders`. `item` gets its path there, with `-` for `/`.
    fn read<T: Send>(
        &self,
        folders: &[String],
        item: impl Fn(&Source, String) -> Option<T> + Sync,
    ) -> Vec<T> {
        let in_folder = |folder: &String| -> Vec<T> {
            let files = list_files(self.workspace, folder, &self.gaps).into_par_iter();
            let items = files.filter_map(|file| {
                let name = path::below(&file, folder)
                    .filter(|it| it.ends_with(".md") || it.ends_with(".mdc"))?;
                item(self.open(&file)?, name.replace('/', "-"))
            });
            items.collect()
        };
        folders.iter().flat_map(in_folder).collect()
    }

    fn open(&self, path: &str) -> Option<&Source> {
        let source = (!self.manifest.generates(path)).then(|| self.workspace.open(path))?;
        let Some(fault) = source.fault() else { return Some(source) };
        self.gaps.push(format!("`{path}` {fault}, so it cannot be built"));
        None
    }
}

/// The files below `folder`, sorted. A link counts if it stays in the project, and one to a folder
/// is followed once.
pub fn files_in(workspace: &Workspace, folder: &str) -> Vec<String> {
    list_files(workspace, folder, &Gaps::new())
}

fn list_files(workspace: &Workspace, folder: &str, gaps: &Gaps) -> Vec<String> {
    let list = |folder: &str| {
        let entries = workspace.list(folder);
        for (dir, cause) in workspace.unreadable_in(folder) {
            gaps.push(format!("`{dir}/` cannot be listed: {cause}"));
        }
        entries
    };
    let store = workspace.store();
    let kind = |entry: &Entry| match entry.kind {
        EntryKind::Link => store.real_path(&entry.path).and_then(|_| store.kind(&entry.path)),
        kind => Some(kind),
    };
    let mut entries = list(folder);
    let linked =
        entries.iter().filter(|it| it.kind == EntryKind::Link && kind(it) == Some(EntryKind::Dir));
    let is_loop = |link: &Entry| {
        let target = store.real_path(&link.path).unwrap_or_default();
        path::below(&link.path, &target).is_some()
    };
    let behind_links: Vec<Entry> =
        linked.filter(|link| !is_loop(link)).flat_map(|link| list(&link.path)).collect();
    entries.extend(behind_links);
    let files = entries.into_iter().filter(|entry| kind(entry) == Some(EntryKind::File));
    let mut files: Vec<String> = files.map(|entry| entry.path.into()).collect();
    files.sort_unstable();
    files
}

fn skill_files(dir: &str, files: &[String]) -> Vec<(String, String)> {
    let within = |file: &String| Some((path::below(file, dir)?.to_owned(), file.clone()));
    files.iter().filter_map(within).filter(|(name, _)| name != SKILL_FILE).collect()
}

fn skill(source: &Source, name: String, files: Vec<(String, String)>) -> Skill {
    Skill {
        name,
        origin: Origin::Adopted(source.id()),
        description: text(source, "description").unwrap_or_default().into(),
        body: body(source),
        manual: is_on(source.frontmatter(), MANUAL_KEY),
        argument_hint: text(source, "argument-hint").map(str::to_owned),
        files,
        twins: Vec::new(),
    }
}

/// A file without frontmatter is a README, or a reference that an agent reads.
fn agent(source: &Source, file: String) -> Option<Agent> {
    let name = file.strip_suffix(".md")?;
    source.frontmatter()?;
    let folder = path::file_name(path::parent(source.path()));
    let by_place = if path::file_name(source.path()) == AGENT_FILE { folder } else { name };
    // The name becomes a file's name.
    let stated =
        text(source, "name").filter(|name| !name.contains(['/', '\\']) && !name.is_empty());
    let [model, effort] = ["model", "effort"].map(|key| text(source, key).map(str::to_owned));
    let is_pinned = model.is_some() || effort.is_some();
    Some(Agent {
        name: stated.unwrap_or(by_place).to_owned(),
        origin: Origin::Adopted(source.id()),
        description: text(source, "description").unwrap_or_default().into(),
        body: body(source),
        pins: is_pinned.then_some(Pin { host: Host::Claude, model, effort }).into_iter().collect(),
        tools: list(source, "tools"),
        denied_tools: list(source, "disallowedTools").unwrap_or_default(),
        skills: list(source, "skills").unwrap_or_default(),
    })
}

/// It is in the form of the host whose ending it has. A rule that is loaded only on request stays
/// that host's own.
fn rule(source: &Source, file: String) -> Option<Rule> {
    let (host, name) =
        [Host::Copilot, Host::Cursor, Host::Claude].into_iter().find_map(|host| {
            Some((host.output(), file.strip_suffix(host.output().project().rules?.1)?))
        })?;
    let paths = host.rule_scope(source.frontmatter())?;
    Some(Rule {
        name: name.to_owned(),
        origin: Origin::Adopted(source.id()),
        position: 0,
        title: None,
        text: body(source),
        paths: paths.iter().filter_map(|glob| Glob::new(glob).ok()).collect(),
        dir: None,
        targets: None,
        enforced_by: Vec::new(),
    })
}

fn body(source: &Source) -> Prose {
    let start = source.frontmatter().map_or(0, |frontmatter| frontmatter.body_start);
    let neutral = normalised(&source.text()[start..]);
    Prose { neutral, by_host: Vec::new() }
}

fn text<'s>(source: &'s Source, key: &str) -> Option<&'s str> {
    source.frontmatter()?.text(key)
}

fn list(source: &Source, key: &str) -> Option<Vec<String>> {
    let frontmatter = source.frontmatter()?;
    frontmatter.get(key)?;
    Some(frontmatter.names(key).into_iter().map(str::to_owned).collect())
}
