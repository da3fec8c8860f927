//! The entries that make a host call forge, and a project's own scripts.
//!
//! An entry for guards depends only on its host, event and scope and on `missing`. Codex skips a
//! hook that has changed until it is approved again, so no guard may leave a trace in one.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::base::{Span, path};
use crate::host::Host;
use crate::host::protocol::{Handler, Phase, Protocol};
use crate::model::{Builtin, Expr, Guard, Missing, Model, Once, Script, Trigger};

pub const INSTALL_COMMAND: &str = "cargo install forge-rules --locked";

/// Claude Code and Codex both look here in a plugin.
const PLUGIN_FILE: &str = "hooks/hooks.json";

/// Ends a script's command, as a shell comment, followed by its name.
const SCRIPT_TAG: &str = " # forge:";

/// Long enough for `succeeds`. Some hosts let a call through when its hook times out.
pub(super) const TIMEOUT_SECONDS: i64 = 600;

/// Where a set-up is installed. Paths are below the project, the home folder or the plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Project,
    User,
    Plugin,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Guards,
    Script(String),
}

/// An item of the list at `hooks.<event>` in [`file`]. No two share an event and an owner.
#[derive(Debug, PartialEq)]
pub struct Registration {
    pub event: &'static str,
    pub owner: Owner,
    pub entry: Json,
}

pub fn file(host: Host, scope: Scope) -> &'static str {
    match scope {
        Scope::Project => host.protocol().file(),
        Scope::User => host.protocol().user_file(),
        Scope::Plugin => PLUGIN_FILE,
    }
}

/// Where the registered command expects a script. Outside a project it must be copied there.
pub fn script_path(script: &Script, scope: Scope) -> String {
    match scope {
        Scope::Project => script.path.clone(),
        Scope::User | Scope::Plugin => {
            format!(".agents/forge/scripts/{}/{}", script.name, path::file_name(&script.path))
        }
    }
}

pub fn registrations(model: &Model, host: Host, scope: Scope) -> Vec<Registration> {
    // A plugin has one file for both hosts, and the hook tells them apart.
    let host = if scope == Scope::Plugin { Host::Claude } else { host };
    let protocol = host.protocol();
    let missing = model.project.as_ref().map(|project| project.missing).unwrap_or_default();
    let phases = phases(model);
    let used = protocol.events().iter().filter(|event| phases.contains(&event.phase));
    let guards = used.map(|event| {
        let matcher = event.matcher.map(str::to_owned);
        let handler = Handler { matcher, ..guard_handler(host, scope, event.phase, missing) };
        Registration { event: event.name, owner: Owner::Guards, entry: protocol.entry(handler) }
    });
    let scripts = model.scripts.iter().flat_map(|script| for_script(script, protocol, scope));
    guards.chain(scripts).collect()
}

/// Whose an item of an event's list is, if it is forge's.
pub fn owner(entry: &Json) -> Option<Owner> {
    let command = command(entry)?;
    if let Some((_, name)) = command.rsplit_once(SCRIPT_TAG) {
        return Some(Owner::Script(name.to_owned()));
    }
    let first = |command: &str| command.starts_with("forge hook ");
    (first(command) || command.starts_with(IF_INSTALLED) && command.split("; ").any(first))
        .then_some(Owner::Guards)
}

/// Whether `command` is, to the letter, one that forge registers for its guards.
pub fn is_for_guards(command: &str, host: Host, scope: Scope, phase: Phase) -> bool {
    let handlers = [Missing::Block, Missing::Warn].map(|it| guard_handler(host, scope, phase, it));
    handlers.iter().any(|handler| handler.command == command)
}

/// The shell command of an entry that has just one.
pub fn command(entry: &Json) -> Option<&str> {
    let handler = match entry["hooks"].as_array().map(Vec::as_slice) {
        Some([handler]) => handler,
        Some(_) => return None,
        None => entry,
    };
    handler["command"].as_str().or(handler["bash"].as_str())
}

/// The phases at which the hook has work to do.
pub fn phases(model: &Model) -> BTreeSet<Phase> {
    let guards = || model.guards.iter().map(|guard| &guard.value);
    let marks = || model.marks.iter().map(|mark| &mark.value);
    let triggers = guards().map(|guard| &guard.triggers).chain(marks().map(|mark| &mark.triggers));
    let mut phases: BTreeSet<Phase> = triggers.flatten().copied().map(Phase::from).collect();

    // A prompt starts a turn, and has the hook look for edits to the store of remedies.
    let needs_prompt = |expr: &Expr| {
        matches!(expr, Expr::Call(Builtin::TurnCount | Builtin::TurnLast | Builtin::Remedy, _))
    };
    let mut exprs = guards()
        .flat_map(|guard| [&guard.when, &guard.message])
        .chain(marks().flat_map(|mark| std::iter::once(&mark.when).chain(&mark.key)));
    if guards().any(|guard| guard.once == Some(Once::Turn)) || exprs.any(|e| e.any(&needs_prompt)) {
        phases.insert(Phase::Prompt);
    }
    // The start is where a stale table or a missing forge is reported.
    if !phases.is_empty() {
        phases.insert(Phase::Start);
    }
    phases
}

/// The guards whose reply `host` takes no notice of, and why.
pub fn unheard(model: &Model, host: Host) -> Vec<(Span, String)> {
    let fault = |guard: &Guard| {
        let deaf = |on: &&Trigger| !host.protocol().listens(Phase::from(**on), guard.action);
        let trigger = guard.triggers.iter().find(deaf)?;
        Some(format!("{} has no way to `{}` {trigger}", host.title(), guard.action))
    };
    model.guards.iter().filter_map(|guard| Some((guard.span, fault(&guard.value)?))).collect()
}

const IF_INSTALLED: &str = "command -v forge >/dev/null || ";

fn guard_handler(host: Host, scope: Scope, phase: Phase, missing: Missing) -> Handler {
    let protocol = host.protocol();
    let forge = match scope {
        Scope::Project => format!("forge hook {host}"),
        Scope::User => format!("forge hook {host} --user"),
        Scope::Plugin => format!("forge hook {host} --plugin \"$CLAUDE_PLUGIN_ROOT\""),
    };
    let echo = |text: &str| format!("echo {}", quote(text));
    let silence = protocol.silence().map_or_else(|| "true".to_owned(), echo);
    let recovery = format!("If forge is not installed, the user can run: {INSTALL_COMMAND}");
    // Whatever goes wrong, only a tool call is ever stopped, so the end of a turn cannot loop.
    let command = match phase {
        Phase::Before => {
            let reason = format!("forge could not check this call. {recovery}");
            let refuse = protocol.refusal(&reason).map_or_else(
                || format!("{{ {} >&2; exit 2; }}", echo(&reason)),
                |reply| echo(&reply.to_string()),
            );
            match missing {
                Missing::Block => format!("{forge} || {refuse}"),
                Missing::Warn => format!("{IF_INSTALLED}exec {silence}; {forge} || {refuse}"),
            }
        }
        Phase::Start => {
            let notice = format!("forge did not run, so its guards check nothing. {recovery}");
            format!("{forge} 2>/dev/null || {}", echo(&protocol.notice(&notice).to_string()))
        }
        Phase::After | Phase::Prompt | Phase::Stop => format!("{forge} 2>/dev/null || {silence}"),
    };
    Handler {
        command,
        windows: Some(forge),
        matcher: None,
        timeout_seconds: Some(TIMEOUT_SECONDS),
        fail_closed: phase == Phase::Before,
    }
}

fn for_script(script: &Script, protocol: &dyn Protocol, scope: Scope) -> Vec<Registration> {
    let base = match scope {
        Scope::Project => protocol.project_dir(),
        Scope::User => "\"$HOME\"",
        Scope::Plugin => "\"$CLAUDE_PLUGIN_ROOT\"",
    };
    let path = script_path(script, scope);
    let words: Vec<_> = std::iter::once(&path).chain(&script.args).map(|w| quote(w)).collect();
    let command = format!("{base}/{}{SCRIPT_TAG}{}", words.join(" "), script.name);

    let phases: BTreeSet<Phase> = script.triggers.iter().copied().map(Phase::from).collect();
    let register = |phase: Phase| {
        let event = protocol.events().iter().find(|event| event.phase == phase)?;
        let triggers = script.triggers.iter().filter(|&&trigger| Phase::from(trigger) == phase);
        let tools: Option<BTreeSet<_>> = triggers.map(|on| protocol.tools(on.event)).collect();
        let entry = protocol.entry(Handler {
            command: command.clone(),
            matcher: tools.map(|tools| Vec::from_iter(tools).join("|")),
            timeout_seconds: script.timeout_seconds,
            ..Handler::default()
        });
        Some(Registration { event: event.name, owner: Owner::Script(script.name.clone()), entry })
    };
    phases.into_iter().filter_map(register).collect()
}

/// One shell word. Single quotes need no escapes in the JSON around them.
fn quote(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=:,+@".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
