use crate::base::{Finding, path};
use crate::host::Host;
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::rule;
use crate::workspace::EntryKind;

rule! {
    /// A file has a name or a place at which its host does not look.
    ///
    /// The host says nothing, and the skill, agent, rule or hook is simply absent. These are the
    /// usual slips:
    ///
    /// | Written | Read |
    /// |---|---|
    /// | `.claude/skills/notes/skill.md`, `.claude/skills/notes.md` | `.claude/skills/notes/SKILL.md` |
    /// | `.claude/skills/team/notes/SKILL.md` | `.claude/skills/notes/SKILL.md` |
    /// | `.claude/hooks.json` | `.claude/settings.json` |
    /// | `.claude-plugin/agents/a.md` | `agents/a.md` |
    /// | `.cursor/rules/a.md` | `.cursor/rules/a.mdc` |
    /// | `.github/instructions/a.md` | `.github/instructions/a.instructions.md` |
    ///
    /// Codex also passes over a `SKILL.md` that is a symbolic link. Link the skill's folder instead.
    MISPLACED_FILE = "misplaced-file", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let at =
        |message: String| MISPLACED_FILE.at(file.source(context.workspace).span(0..0), message);
    if let (Some(proper), Some(host)) = (&file.belongs_at, file.hosts.first()) {
        let name = path::file_name(&file.path);
        let proper = match name.split_once('.') {
            Some((stem, _)) if !stem.eq_ignore_ascii_case("skill") => {
                proper.replace("<name>", stem)
            }
            _ => proper.clone(),
        };
        let message =
            format!("{} does not look for a file at this path, so it never loads", host.title());
        findings
            .push(at(message).help(format!("it belongs in `{}`", path::join(&file.home, &proper))));
    }
    if file.role == Role::Skill && file.is_for(Host::Codex) {
        let is_codexs =
            |alias: &str| alias.contains(".agents/skills/") || alias.contains(".codex/skills/");
        let is_link = |alias: &str| context.workspace.tree().kind(alias) == Some(EntryKind::Link);
        for link in file.aliases.iter().filter(|it| is_codexs(it) && is_link(it)) {
            let message =
                format!("`{link}` is a symbolic link to this file, so Codex skips the skill");
            let help = format!("make the folder `{}` the link instead", path::parent(link));
            findings.push(at(message).help(help));
        }
    }
}
