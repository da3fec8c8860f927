//! Skills with their files, and commands, which are manual skills on a host that has no commands.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::links::Move;
use super::planner::{Draft, Inputs};
use super::{Content, Slot};
use crate::base::{normalised, path};
use crate::hook::registration::Scope;
use crate::host::Host;
use crate::host::claude::output::MANUAL_KEY;
use crate::host::codex::output::{SKILL_POLICY, is_manual_policy, manual_policy};
use crate::host::gemini::output::{HIDDEN_SKILLS, SETTINGS};
use crate::host::markup::{Page, tidy};
use crate::host::output::Command;
use crate::host::startup::is_on;
use crate::model::Skill;
use crate::workspace::Source;

const ENTRY: &str = "SKILL.md";

pub(super) fn plan(inputs: &Inputs<'_>, draft: &mut Draft) {
    let model = inputs.model;
    let shelves = inputs.targets.iter().map(|&host| inputs.layout(host).skills[0]);
    let folders = Vec::from_iter(shelves.chain(inputs.project.skills.iter().map(String::as_str)));
    folders.par_iter().for_each(|folder| inputs.site.expect_visits(folder));
    let skills = model.skills.par_iter().map(|skill| (skill, false));
    let all = skills.chain(model.commands.par_iter().map(|command| (command, true)));
    let names: FxHashSet<&str> = model.skills.iter().map(|skill| &*skill.name).collect();
    let parts = all.fold(Draft::default, |mut part, (skill, is_command)| {
        Placement::new(inputs, skill, is_command).place(&names, &mut part);
        part
    });
    for part in parts.collect::<Vec<_>>() {
        draft.absorb(part);
    }
}

struct Placement<'a> {
    inputs: &'a Inputs<'a>,
    skill: &'a Skill,
    is_command: bool,
    /// Its name as a skill. A command's may have folders.
    name: String,
    /// The text of its own policy file for Codex.
    policy: &'a str,
    manual: bool,
}

/// A folder that holds the skill, and the targets that find it there.
struct Copy {
    folder: String,
    readers: Vec<Host>,
}

impl<'a> Placement<'a> {
    fn new(inputs: &'a Inputs<'a>, skill: &'a Skill, is_command: bool) -> Self {
        let policy = skill.files.iter().find(|(within, _)| within == SKILL_POLICY);
        let policy = policy.map_or("", |(_, file)| inputs.workspace.open(file).text());
        let manual = is_command || skill.manual || !policy.is_empty() && is_manual_policy(policy);
        Self {
            inputs,
            skill,
            is_command,
            name: skill.name.replace(['/', ':'], "-"),
            policy,
            manual,
        }
    }

    fn place(&self, skill_names: &FxHashSet<&str>, draft: &mut Draft) {
        let original = self.original();
        let mut served = original.map_or_else(Vec::new, |file| self.readers_of(path::parent(file)));
        self.check_original(&served, draft);
        let twins = self.skill.twins.iter().filter(|_| original.is_some());
        served.extend(twins.flat_map(|folder| self.readers_of(folder)));

        let mut copies = Vec::new();
        for &host in &self.inputs.targets {
            draft.lose_own_limits(host, self.adopted());
            if host == Host::Gemini && self.manual {
                if self.skill.files.iter().any(|(within, _)| within != SKILL_POLICY) {
                    draft.lose(self.skill.origin.span(), host, "take the files of a manual skill");
                }
                self.as_command(host, draft);
            } else if served.contains(&host) {
            } else if self.is_command && self.inputs.layout(host).commands.is_some() {
                self.as_command(host, draft);
            } else if self.is_command && skill_names.contains(&*self.name) {
                draft.lose(
                    self.skill.origin.span(),
                    host,
                    "have a command with the name of a skill",
                );
            } else {
                let folder = self.folder_for(host);
                let readers = self.readers_of(&folder);
                served.extend(&readers);
                copies.push(Copy { folder, readers });
            }
        }
        if self.manual && served.contains(&Host::Gemini) {
            let source = self.skill.origin.span();
            draft.set(SETTINGS, source, &HIDDEN_SKILLS, Slot::Item, self.name.clone().into());
        }
        self.write(&copies, draft);
    }

    /// An adopted skill's SKILL.md, if that is in the site.
    fn original(&self) -> Option<&'a str> {
        self.inputs.path_in_site(self.skill.origin).filter(|_| !self.is_command)
    }

    /// The host's own folder for this skill, or another target's that it is a link to.
    fn folder_for(&self, host: Host) -> String {
        let own = |host: Host| path::join(self.inputs.layout(host).skills[0], &self.name);
        let folder = own(host);
        let real = self.inputs.real(&folder);
        let is_a_hosts = || Host::ALL.iter().any(|&other| own(other) == real);
        if real != folder && is_a_hosts() { real } else { folder }
    }

    /// The targets that load the skill in `folder`, directly or through a link.
    fn readers_of(&self, folder: &str) -> Vec<Host> {
        let real = self.inputs.real(folder);
        let finds_it = |root: &&str| {
            path::parent(folder) == *root
                || [&self.name, path::file_name(folder)]
                    .iter()
                    .any(|name| self.inputs.real(&path::join(root, name)) == real)
        };
        let targets = self.inputs.targets.iter().copied();
        targets.filter(|&host| self.inputs.layout(host).skills.iter().any(finds_it)).collect()
    }

    /// forge does not change an adopted file, so it must say for itself that it is manual.
    fn check_original(&self, readers: &[Host], draft: &mut Draft) {
        for &host in readers.iter().filter(|_| self.manual) {
            let what = match host {
                Host::Codex if !is_manual_policy(self.policy) => format!(
                    "tell that this is manual until its {SKILL_POLICY} sets `policy.allow_implicit_invocation` to false"
                ),
                Host::Claude | Host::Cursor | Host::Copilot if !self.says_manual() => {
                    format!("tell that this is manual until it sets `{MANUAL_KEY}: true`")
                }
                _ => continue,
            };
            draft.lose(self.skill.origin.span(), host, what);
        }
    }

    fn write(&self, copies: &[Copy], draft: &mut Draft) {
        let source = self.skill.origin.span();
        let needs_policy = |copy: &Copy| {
            self.manual && copy.readers.contains(&Host::Codex) && !is_manual_policy(self.policy)
        };
        let reader = |copy: &Copy| if let [host] = copy.readers[..] { Some(host) } else { None };
        let is_alike = self.adopted().is_some() && !self.manual;
        let shared = copies.first().filter(|_| is_alike).map(|_| Content::text(self.entry(None)));
        for copy in copies {
            let entry = shared.clone().unwrap_or_else(|| Content::text(self.entry(reader(copy))));
            let to = path::join(&copy.folder, ENTRY);
            let entry = self.relinked(entry, self.inputs.path_in_site(self.skill.origin), &to);
            draft.add(to, source, entry);
            if needs_policy(copy) {
                let policy = Content::text(manual_policy(self.policy));
                draft.add(path::join(&copy.folder, SKILL_POLICY), source, policy);
            }
        }
        for (within, file) in self.skill.files.iter().filter(|_| !copies.is_empty()) {
            let Some(content) = self.inputs.copy(file, source, draft) else { continue };
            for copy in copies.iter().filter(|copy| within != SKILL_POLICY || !needs_policy(copy)) {
                let to = path::join(&copy.folder, within);
                let from = self.original().map(|_| &**file);
                let content = self.relinked(content.clone(), from, &to);
                draft.add(to, source, content);
            }
        }
    }

    /// Links that leave the skills' folder must still lead where they did.
    fn relinked(&self, content: Content, from: Option<&str>, to: &str) -> Content {
        let (Content::File { bytes, executable }, Some(from)) = (&content, from) else {
            return content;
        };
        let Some(text) = to.ends_with(".md").then(|| str::from_utf8(bytes).ok()).flatten() else {
            return content;
        };
        let along = self.original().map(|file| path::parent(path::parent(file)));
        match (Move { from, to, along }).apply(text, self.inputs.workspace) {
            Cow::Borrowed(_) => content,
            Cow::Owned(text) => {
                Content::File { bytes: text.into_bytes().into(), executable: *executable }
            }
        }
    }

    fn adopted(&self) -> Option<&'a Source> {
        self.inputs.adopted(self.skill.origin)
    }

    fn says_manual(&self) -> bool {
        is_on(self.adopted().and_then(Source::frontmatter), MANUAL_KEY)
    }

    /// The text of SKILL.md.
    fn entry(&self, reader: Option<Host>) -> String {
        let has_flag = self.manual && reader != Some(Host::Codex);
        let verbatim = self.adopted().filter(|file| {
            let described = file
                .frontmatter()
                .is_some_and(|it| it.root.is_none() || it.get("description").is_some());
            described && (!self.is_command || self.inputs.scope == Scope::Plugin)
        });
        if let Some(file) = verbatim {
            let flagged = Page::default().flag(MANUAL_KEY, has_flag && !self.says_manual());
            return flagged.over(normalised(file.text()));
        }
        Page::default()
            .text("name", &*self.name)
            .text("description", &*self.description(reader))
            .text(
                "argument-hint",
                self.skill.argument_hint.as_deref().filter(|_| reader != Some(Host::Codex)),
            )
            .flag(MANUAL_KEY, has_flag)
            .body(self.skill.body.for_host(reader))
    }

    /// Claude Code falls back on the opening line, and the other hosts need to be told it.
    fn description(&self, reader: Option<Host>) -> String {
        let body = tidy(self.skill.body.for_host(reader));
        let opening = body.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
        let candidates = [self.skill.description.for_host(reader), opening, &self.name];
        candidates.into_iter().find(|it| !it.trim().is_empty()).unwrap_or_default().to_owned()
    }

    fn as_command(&self, host: Host, draft: &mut Draft) {
        let Some(shelf) = self.inputs.layout(host).commands else { return };
        let (origin, output) = (self.skill.origin, shelf.path(&self.skill.name.replace(':', "/")));
        let in_place = self.inputs.path_in_site(origin).is_some_and(|file| shelf.holds(file));
        if in_place || self.inputs.leads_to(&output, origin) {
            return;
        }
        let text = match self.adopted().filter(|_| host == Host::Claude) {
            Some(file) => normalised(file.text()),
            None => {
                let command = Command {
                    description: &self.description(Some(host)),
                    argument_hint: self.skill.argument_hint.as_deref(),
                    body: self.skill.body.for_host(Some(host)),
                };
                draft.accept(origin.span(), host, host.output().command(&command))
            }
        };
        let text = self.relinked(Content::text(text), self.inputs.path_in_site(origin), &output);
        draft.add(output, origin.span(), text);
    }
}
