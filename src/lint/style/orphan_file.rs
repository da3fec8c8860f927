use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Finding, path};
use crate::lint::inventory::{File, Role};
use crate::lint::{Context, references};
use crate::rule;
use crate::workspace::EntryKind;

rule! {
    /// A file in a skill's folder is never mentioned, so the agent does not know that it is there.
    ///
    /// A host loads only the SKILL.md. A file is in use when that names it or a folder that holds
    /// it, when a file in use does, or when another part of the set-up refers to it. A script may
    /// name a module without its extension. Say when to read or run the file, or delete it.
    ///
    /// Hidden files, READMEs, licences, package manifests, tests and `agents/openai.yaml` pass.
    ORPHAN_FILE = "orphan-file", Warning, opt_in
}

/// What is there for people and for other programs, by the start of a name in any letter case.
const NOT_FOR_THE_AGENT: &[&str] = &[
    ".",
    "_",
    "changelog",
    "eval",
    "licence",
    "license",
    "notice",
    "openai.yaml",
    "package",
    "pyproject",
    "readme",
    "requirements",
    "test",
];

/// The files and folders in skills that something outside each skill refers to.
pub type Borrowed = FxHashSet<String>;

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let dir = path::parent(&file.path);
    // A repository that is one skill has much else in it.
    if file.role != Role::Skill || dir.is_empty() {
        return;
    }
    let own = (context.workspace.tree().below(dir).iter())
        .filter(|entry| entry.kind == EntryKind::File && *entry.path != *file.path)
        .filter(|entry| {
            context.inventory.skill_of(&entry.path).is_some_and(|it| it.path == file.path)
        });
    let own: Vec<&str> = own.filter_map(|entry| path::below(&entry.path, dir)).collect();
    let source = file.source(context.workspace);
    for rest in unreached(context, &file.path, &own) {
        let is_exempt = rest
            .to_lowercase()
            .split('/')
            .any(|name| NOT_FOR_THE_AGENT.iter().any(|start| name.starts_with(start)));
        if !is_exempt && !is_borrowed(context, &path::join(dir, rest)) {
            let message = format!("nothing leads from this skill to `{rest}`, so it is never used");
            let help = "say when to read or run it, or delete it";
            findings.push(ORPHAN_FILE.at(source.span(0..0), message).help(help));
        }
    }
}

/// Those of a skill's `files` to which no chain of mentions leads.
fn unreached<'a>(context: &Context<'_>, skill: &str, files: &[&'a str]) -> Vec<&'a str> {
    let mut by_name = FxHashMap::<&str, Vec<&str>>::default();
    for &file in files {
        let name = path::file_name(file);
        let stem = name.rsplit_once('.').filter(|_| !path::is_markdown(name)).map(|it| it.0);
        // A name with spaces is known by its last word.
        for name in file.split('/').chain(stem).filter_map(|it| it.rsplit(is_separator).next()) {
            by_name.entry(name).or_default().push(file);
        }
    }
    let (mut reached, mut unread) = (FxHashSet::default(), vec![skill.to_owned()]);
    while let Some(reader) = unread.pop().filter(|_| reached.len() < files.len()) {
        for name in mentions(context.workspace.open(&reader).text(), path::is_markdown(&reader)) {
            let named = by_name.remove(name).into_iter().flatten();
            let new = named.filter(|&file| reached.insert(file));
            unread.extend(new.map(|file| path::join(path::parent(skill), file)));
        }
    }
    files.iter().copied().filter(|file| !reached.contains(file)).collect()
}

fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !"._-/".contains(c)
}

/// The last name in each path. In prose, a bare word is no path. In code, it may be a module.
fn mentions(text: &str, is_prose: bool) -> impl Iterator<Item = &str> {
    let words = text.split(is_separator).map(|word| word.trim_end_matches('.'));
    words.filter(move |word| !is_prose || word.contains(['/', '.'])).flat_map(|word| {
        let name = path::file_name(word.trim_end_matches('/'));
        [name, name.rsplit('.').next().unwrap_or(name)]
    })
}

fn is_borrowed(context: &Context<'_>, path: &str) -> bool {
    let inventory = context.inventory;
    let skill_of = |path: &str| inventory.skill_of(path).map(|skill| &skill.path);
    let borrowed = context.survey.style.borrowed.get_or_init(|| {
        let targets = inventory.files.iter().flat_map(|file| {
            let found = references::of(context, file).into_iter();
            let targets = found.filter_map(|reference| Some(reference.location()?.path.clone()));
            targets.filter(|to| skill_of(to).is_some_and(|it| Some(it) != skill_of(&file.path)))
        });
        targets.collect()
    });
    std::iter::once(path).chain(path::ancestors(path)).any(|place| borrowed.contains(place))
}
