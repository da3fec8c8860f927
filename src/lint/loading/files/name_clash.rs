use rustc_hash::FxHashMap;

use crate::base::{Finding, path};
use crate::host::Host;
use crate::lint::Context;
use crate::lint::inventory::{File, Place, Role};
use crate::lint::loading::document::Document;
use crate::rule;

rule! {
    /// Two agents, a skill and a command, or two plugins of a marketplace have one name.
    ///
    /// The host keeps one and drops the other without a word. An agent's name is its `name` key,
    /// not its file's name, so this often follows from copying a file. Rename or remove one.
    NAME_CLASH = "name-clash", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    match file.role {
        Role::Agent => findings.extend(agent(context, file)),
        Role::Command => findings.extend(command(context, file)),
        Role::Marketplace => Document::check_each(context, file, findings, plugins),
        _ => {}
    }
}

fn agent(context: &Context<'_>, file: &File) -> Option<Finding> {
    let first = context.inventory.earlier_namesake(context.workspace, file)?;
    let (document, other) =
        (Document::all(context, file).next()?, Document::all(context, first).next()?);
    let (name, others) = (document.get("name")?, other.get("name")?);
    let fault = format!("`{}` is also the name in `{}`", name.as_str()?, first.path);
    let finding =
        NAME_CLASH.at(document.span(&name.range), document.so(fault, "loads only one of them"));
    Some(finding.note(other.span(&others.range), "the other agent").help("rename or remove one"))
}

fn command(context: &Context<'_>, file: &File) -> Option<Finding> {
    if file.place != Place::Project || !file.is_for(Host::Claude) {
        return None;
    }
    let dir = path::join(&file.home, ".claude");
    let name = path::below(&file.path, &dir)?.strip_prefix("commands/")?.strip_suffix(".md")?;
    let skill = context.workspace.find(&format!("{dir}/skills/{name}/SKILL.md"))?;
    // Such a skill is not in the menu, and the command is there to stand in for it.
    let keys = context.workspace.open(&skill).frontmatter();
    if keys.and_then(|it| it.get("user-invocable")?.as_bool()) == Some(false) || name.contains('/')
    {
        return None;
    }
    let message =
        format!("`/{name}` runs the skill `{skill}`, so Claude Code never uses this command");
    let start = file.source(context.workspace).span(0..0);
    Some(NAME_CLASH.at(start, message).help("rename or remove one"))
}

fn plugins(document: Document<'_>, findings: &mut Vec<Finding>) {
    let mut seen = FxHashMap::default();
    for node in document.items_of("plugins").iter().filter_map(|entry| entry.get("name")) {
        let Some(name) = node.as_str() else { continue };
        if let Some(first) = seen.insert(name, &node.range) {
            let message =
                document.so(format!("`{name}` is listed twice"), "installs only one of them");
            let finding = NAME_CLASH.at(document.span(&node.range), message);
            findings
                .push(finding.note(document.span(first), "also here").help("rename or remove one"));
        }
    }
}
