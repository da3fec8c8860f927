//! What an agent reads: skills, commands, subagents and rules.

use super::project::hosts;
use super::{boolean, globs, text};
use crate::base::{Spanned, path};
use crate::check::Checker;
use crate::check::body::{Body, Line};
use crate::check::errors::MISSING_FIELD;
use crate::check::shape::{Field, Form, Shape, Tail};
use crate::host::Host;
use crate::model::{Agent, Kind, Name, Origin, Pin, Prose, Rule, Skill, Tier, Type};
use crate::workspace::EntryKind;

pub static TIER: Form = Form::new(
    "tier",
    &["NAME"],
    Tail::Block(&Shape::new(
        &[
            Field::record("claude", &CLAUDE_PIN, "The model and effort in Claude Code."),
            Field::record("codex", &CODEX_PIN, "The model and effort in Codex."),
            Field::record("cursor", &MODEL_PIN, "The model in Cursor."),
            Field::record("copilot", &MODEL_PIN, "The model in GitHub Copilot."),
            Field::record("gemini", &MODEL_PIN, "The model in Gemini CLI."),
        ],
        &[],
    )),
    "A model and effort for each host, which agents share.",
);

const MODEL: Field = Field::new("model", text, "The model, as the host names it.");
const EFFORTS: [&str; 6] = ["low", "medium", "high", "xhigh", "max", "ultra"];

const fn effort(ty: fn() -> Type) -> Field {
    Field::new("effort", ty, "How much the model reasons.")
}

static MODEL_PIN: Shape = Shape::new(&[MODEL], &[]);
static CLAUDE_PIN: Shape = Shape::new(&[MODEL, effort(|| Type::one_of(&EFFORTS[..5]))], &[]);
static CODEX_PIN: Shape = Shape::new(&[MODEL, effort(|| Type::one_of(&EFFORTS))], &[]);

const DESCRIPTION: Field =
    Field::required("description", text, "What it does, and when to use it.");
const BODY: Field = Field::required("body", text, "The instructions.");
const ARGUMENT_HINT: Field = Field::new("argument-hint", text, "What to type after its name.");

pub static SKILL: Form = Form::new(
    "skill",
    &["NAME"],
    Tail::Block(&Shape::new(
        &[
            DESCRIPTION,
            BODY,
            ARGUMENT_HINT,
            Field::new("manual", boolean, "Whether only the user may invoke it."),
            Field::new("files", text, "A folder of scripts and references that go with it."),
        ],
        &[],
    )),
    "Instructions that the agent loads when a task calls for them.",
);

pub static COMMAND: Form = Form::new(
    "command",
    &["NAME"],
    Tail::Block(&Shape::new(&[DESCRIPTION, BODY, ARGUMENT_HINT], &[])),
    "A prompt that the user invokes by name.",
);

pub static AGENT: Form = Form::new(
    "agent",
    &["NAME"],
    Tail::Block(&Shape::new(
        &[
            DESCRIPTION,
            BODY,
            Field::new("tier", || Type::reference(Kind::Tier), "Its model and effort."),
            Field::new("tools", tools, "The only tools that it may use. The default is all."),
            Field::new("denied-tools", tools, "Tools that it may not use."),
            Field::new(
                "skills",
                || Type::list(Type::reference(Kind::Skill)),
                "The skills that it starts with.",
            ),
        ],
        &[],
    )),
    "A subagent that work can be handed to.",
);

pub static RULE: Form = Form::new(
    "rule",
    &["NAME"],
    Tail::Block(&Shape::new(
        &[
            Field::new("title", text, "Its heading."),
            Field::required("text", text, "What it says. A rule with empty text is left out."),
            Field::new("paths", globs, "Load it only for these files, where the host can."),
            Field::new("dir", text, "The folder whose own instruction file holds it."),
            Field::new("targets", hosts, "The hosts that get it. The default is all."),
            Field::new(
                "enforced-by",
                || Type::list(Type::reference(Kind::Guard)),
                "The guards that enforce it, which its text then mentions.",
            ),
        ],
        &[],
    )),
    "Text for the instruction files.",
);

fn tools() -> Type {
    Type::list(Type::Tool)
}

impl<'a> Checker<'a> {
    pub(super) fn tier(&mut self, line: &Line<'a>) -> Option<()> {
        let body = self.body(line);
        let pins = Host::ALL.iter().filter_map(|&host| {
            let pin = self.record(&body, host.into())?;
            Some(Pin { host, model: self.get(&pin, "model"), effort: self.get(&pin, "effort") })
        });
        let pins = pins.collect();
        let name = self.name_of(line)?.value.clone();
        self.model.tiers.push(Tier { name, pins });
        Some(())
    }

    pub(super) fn skill(&mut self, line: &Line<'a>) -> Option<()> {
        let (name, body) = (self.name_of(line)?, self.body(line));
        let is_command = line.form.keyword == "command";
        let folder = self.spanned::<String>(&body, "files");
        let folder = folder.and_then(|folder| self.locate(&folder, EntryKind::Dir));
        let skill = Skill {
            name: name.value.clone(),
            origin: Origin::Declared(name.span),
            description: self.description(&body),
            body: self.get_or_default(&body, "body"),
            manual: is_command || self.get_or_default(&body, "manual"),
            argument_hint: self.get(&body, "argument-hint"),
            files: folder.map(|folder| self.skill_files(&folder, name.span)).unwrap_or_default(),
            twins: Vec::new(),
        };
        if is_command { &mut self.model.commands } else { &mut self.model.skills }.push(skill);
        Some(())
    }

    pub(super) fn agent(&mut self, line: &Line<'a>) -> Option<()> {
        let (name, body) = (self.name_of(line)?, self.body(line));
        let tier = self.get::<Name>(&body, "tier");
        let tier = tier.and_then(|tier| self.model.tiers.iter().find(|it| it.name == tier.name));
        let agent = Agent {
            name: name.value.clone(),
            origin: Origin::Declared(name.span),
            pins: tier.map(|tier| tier.pins.clone()).unwrap_or_default(),
            description: self.description(&body),
            body: self.get_or_default(&body, "body"),
            tools: self.get(&body, "tools"),
            denied_tools: self.get_or_default(&body, "denied-tools"),
            skills: self.get_or_default(&body, "skills"),
        };
        self.model.agents.push(agent);
        Some(())
    }

    pub(super) fn rule(&mut self, line: &Line<'a>, position: usize) -> Option<()> {
        let (name, body) = (self.name_of(line)?, self.body(line));
        let dir: Option<Spanned<String>> = self.spanned(&body, "dir");
        let rule = Rule {
            name: name.value.clone(),
            origin: Origin::Declared(name.span),
            position,
            title: self.get(&body, "title"),
            text: self.get_or_default(&body, "text"),
            paths: self.get_or_default(&body, "paths"),
            dir: dir.and_then(|dir| self.project_folder(&dir)).filter(|dir| !dir.is_empty()),
            targets: self.targets(&body),
            enforced_by: self.get_or_default(&body, "enforced-by"),
        };
        if !rule.text.neutral.trim().is_empty() {
            self.model.rules.push(rule);
        }
        Some(())
    }

    /// Like a glob, a rule's folder starts from the project.
    fn project_folder(&mut self, dir: &Spanned<String>) -> Option<String> {
        let resolved = path::resolve("", &dir.value);
        self.existing(resolved, dir, EntryKind::Dir)
    }

    fn description(&mut self, body: &Body<'a>) -> Prose {
        let description: Option<Prose> = self.get(body, "description");
        if let (Some(text), Some(value)) = (&description, body.value("description"))
            && text.neutral.trim().is_empty()
        {
            let empty = MISSING_FIELD.at(value.span, "the description is empty");
            self.report(
                empty.help("say what it does and when to use it, so that a host can pick it"),
            );
        }
        description.unwrap_or_default()
    }
}
