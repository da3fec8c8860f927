//! The hook as a process, which fails closed.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::panic;
use std::time::Duration;

use serde_json::Value as Json;

use super::installation::{Found, Installation};
use super::registration::{INSTALL_COMMAND, TIMEOUT_SECONDS};
use super::state::{self, Stored};
use super::{Judge, Recall, probe, repair};
use crate::base::path::slashed;
use crate::facts::{Act, Real};
use crate::host::Host;
use crate::host::protocol::{MAX_PAYLOAD_BYTES, Phase, Request, Unreadable, merge};
use crate::learn;
use crate::model::{Action, Builtin};
use crate::table::{self, Damage, Table};

/// The hook must answer before its host gives up on it.
const TIME_FOR_COMMANDS: Duration = Duration::from_secs(TIMEOUT_SECONDS.unsigned_abs() - 10);

/// Answers the payload on standard input. The exit code is 0 whenever there is a reply to give.
pub fn serve(host: Host, installation: &Installation) -> u8 {
    let mut payload = Vec::with_capacity(2048);
    let read = io::stdin().lock().take(MAX_PAYLOAD_BYTES + 1).read_to_end(&mut payload);
    let request = read.map_err(Unreadable::from).and_then(|_| {
        panic::catch_unwind(|| Request::decode(host, &payload)).unwrap_or(Err(Unreadable::Crash))
    });
    let request = match request {
        Ok(request) => request,
        Err(cause) => return give_up(host, &payload, &cause),
    };
    let sender = request.as_ref().map_or(host, |request| request.host);
    let reply = request.filter(|request| request.is_final != Some(true)).and_then(|request| {
        Hook { registered_for: host, installation, request }.survive(Hook::reply)
    });
    let text = reply.map(|reply| reply.to_string()).or(sender.protocol().silence().map(Into::into));
    match text.map(|text| io::stdout().write_all((text + "\n").as_bytes())) {
        Some(Err(_)) => 2,
        _ => 0,
    }
}

/// With no event to go by, only the exit code is left. 2 blocks, which at the end of a turn would loop.
fn give_up(host: Host, payload: &[u8], cause: &Unreadable) -> u8 {
    _ = writeln!(
        io::stderr(),
        "forge cannot read what {} sent: {cause}. If this goes on, the user can run `forge doctor` \
         or update forge: {INSTALL_COMMAND}",
        host.title()
    );
    let has = |key: &&str| memchr::memmem::find(payload, key.as_bytes()).is_some();
    let is_stop = ["\"Stop\"", "\"stop_hook_active\"", "\"loop_count\"", "\"stopReason\""];
    if is_stop.iter().any(has) && !has(&"\"tool") { 1 } else { 2 }
}

enum Fault {
    Unreadable(io::Error),
    Damaged(Damage),
    Crash,
}

impl From<Damage> for Fault {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

struct Hook<'a> {
    registered_for: Host,
    installation: &'a Installation,
    request: Request,
}

impl Hook<'_> {
    fn survive(&self, work: fn(&Self) -> Result<Option<Json>, Fault>) -> Option<Json> {
        let reply = panic::catch_unwind(|| work(self)).unwrap_or(Err(Fault::Crash));
        reply.unwrap_or_else(|fault| self.fail(&fault))
    }

    fn reply(&self) -> Result<Option<Json>, Fault> {
        let request = &self.request;
        let found = self.installation.find(self.registered_for, request.host);
        // The process is about to end, which frees both at once.
        let found = ManuallyDrop::new(found.map_err(Fault::Unreadable)?);
        let table = ManuallyDrop::new(Table::parse(found.text()?)?);
        let is_plugin = matches!(self.installation, Installation::Plugin(_));
        let is_guest = matches!(request.host, Host::Cursor | Host::Copilot)
            && request.host != self.registered_for;
        if is_guest && !is_plugin && table.is_for(request.host) {
            // Its own registration gets the same event.
            return Ok(None);
        }
        if request.session == probe::SESSION {
            table.verify()?;
            return Ok(Some(probe::answer(request, &found.base)));
        }
        self.judge(&table, &found)
    }

    fn judge(&self, table: &Table<'_>, found: &Found) -> Result<Option<Json>, Fault> {
        let request = &self.request;
        let root = &slashed(&found.root);
        let mut call = std::borrow::Cow::Borrowed(&request.call);
        if call.cwd.is_empty() {
            call.to_mut().cwd.clone_from(root);
        }
        if matches!(request.event.phase, Phase::Start | Phase::Prompt)
            && table.calls(Builtin::Remedy)
        {
            learn::refresh();
        }
        let recall = &Stored::new(request, &found.base, &found.root);
        let machine = &Real::within(TIME_FOR_COMMANDS);
        let judge = Judge { table, machine, root, host: Some(request.host), recall };
        let verdict = judge.judge(&call)?;
        let reply = verdict.reply(request);

        if request.event.phase == Phase::Stop && request.is_final.is_none() {
            // Nothing else would end the loop, so without memory the agent is not sent back.
            let Some(mut memory) = recall.memory() else { return Ok(None) };
            memory.sent_back = reply.is_some() && !memory.sent_back;
            if !memory.sent_back {
                return Ok(None);
            }
        }
        state::log(request, root, &verdict);
        if request.event.phase != Phase::Start {
            return Ok(reply);
        }

        table.verify()?;
        let Some(notice) = self.installation.staleness(found) else { return Ok(reply) };
        let protocol = request.host.protocol();
        // Where the two share a key, the agent's text has both.
        let both = format!("{}\n{notice}", verdict.text());
        let to_agent = protocol.reply(request.event, Action::Advise, both.trim_start());
        Ok(Some(merge(protocol.notice(notice), to_agent)))
    }

    /// Stops a tool call and tells a new conversation. Anything else goes on, so nothing can loop.
    fn fail(&self, fault: &Fault) -> Option<Json> {
        let (request, protocol) = (&self.request, self.request.host.protocol());
        let rebuild = self.installation.remedy();
        let update = format!("The user can update forge: {INSTALL_COMMAND}");
        let table = format!("the decision table ({})", table::PATH);
        let cause = match fault {
            Fault::Crash => format!("it crashed, which is a bug in forge. {update}"),
            Fault::Damaged(newer @ Damage::Newer) => format!("{table} {newer}. {update}"),
            Fault::Damaged(damage) => format!("{table} {damage}. {rebuild}"),
            Fault::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => format!(
                "{table} is missing. {rebuild} If there are no guards any more, the user can start \
                 a new conversation."
            ),
            Fault::Unreadable(error) => format!("{table} cannot be read: {error}. {rebuild}"),
        };
        match (request.event.phase, &request.call.act) {
            (Phase::Before, Act::Shell(line)) if repair::is_repair(line) => None,
            (Phase::Before, _) => {
                let mut text = format!("forge cannot check this call: {cause}");
                if !matches!(fault, Fault::Crash) {
                    text += "\nUntil then only `forge build`, `forge doctor`, `git status` and \
                             aborting a merge or rebase go through.";
                }
                Some(protocol.reply(request.event, Action::Deny, &text))
            }
            (Phase::Start, _) => {
                Some(protocol.notice(&format!("forge will stop tool calls: {cause}")))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn after_a_panic(payload: Json) -> Option<Json> {
        let request = Request::read(Host::Claude, payload).unwrap().unwrap();
        let hook =
            Hook { registered_for: Host::Claude, installation: &Installation::Project, request };
        hook.survive(|_| panic!("a bug"))
    }

    #[test]
    fn a_panic_stops_a_tool_call_and_not_the_end_of_a_turn() {
        let reply = after_a_panic(json!({ "hook_event_name": "PreToolUse", "tool_name": "Glob" }));
        let (action, text) = Host::Claude.protocol().heard(reply.as_ref().unwrap()).unwrap();
        assert_eq!(action, Action::Deny);
        assert!(text.contains("crashed"), "{text}");
        assert_eq!(after_a_panic(json!({ "hook_event_name": "Stop" })), None);
    }
}
