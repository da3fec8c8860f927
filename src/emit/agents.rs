use super::Content;
use super::planner::{Draft, Inputs};
use crate::base::normalised;
use crate::hook::registration::Scope;
use crate::host::Host;
use crate::host::markup::Page;
use crate::host::output::Subagent;
use crate::host::startup::is_on;
use crate::model::Agent;
use crate::workspace::Source;

pub(super) fn plan(inputs: &Inputs<'_>, draft: &mut Draft) {
    for agent in &inputs.model.agents {
        for &host in &inputs.targets {
            if inputs.scope == Scope::Plugin && host == Host::Codex {
                draft.lose(agent.origin.span(), host, "take an agent from a plugin");
            } else {
                place(inputs, agent, host, draft);
            }
        }
    }
}

fn place(inputs: &Inputs<'_>, agent: &Agent, host: Host, draft: &mut Draft) {
    let shelf = inputs.layout(host).agents;
    let output = shelf.path(&agent.name);
    let is_loaded = |file: &str| file.ends_with(shelf.1) && inputs.is_in(file, shelf.0);
    if inputs.path_in_site(agent.origin).is_some_and(is_loaded)
        || inputs.leads_to(&output, agent.origin)
    {
        return;
    }
    let (adopted, source) = (inputs.adopted(agent.origin), agent.origin.span());
    let frontmatter = adopted.and_then(Source::frontmatter);
    let says = |key: &str| frontmatter.is_some_and(|it| it.get(key).is_some());
    let is_read_only = is_on(frontmatter, "readonly");
    let plans_only =
        is_read_only || frontmatter.and_then(|it| it.text("permissionMode")) == Some("plan");
    let among_servers = !inputs.model.servers.is_empty();
    let subagent = Subagent { agent, host, plans_only, among_servers };
    let text = match adopted {
        // Adopted agents are in Claude Code's form, which has more keys than the model. It needs a
        // name, and does not know Cursor's `readonly`.
        Some(file) if host == Host::Claude && (says("name") || says("description")) => {
            let denied = agent.denied_tools.iter().map(String::as_str).chain(subagent.withheld());
            let denied = is_read_only.then(|| Vec::from_iter(denied).join(", "));
            Page::default()
                .text("name", (!says("name")).then_some(&*agent.name))
                .text("disallowedTools", denied.as_deref())
                .over(normalised(file.text()))
        }
        // Frontmatter that cannot be read may hold limits, and the agent must not run without them.
        Some(_) if !says("description") => {
            return draft.lose(source, host, "load an agent without a readable `description`");
        }
        _ => {
            draft.lose_own_limits(host, adopted);
            draft.accept(source, host, host.output().agent(&subagent))
        }
    };
    let from = inputs.path_in_site(agent.origin).filter(|_| output.ends_with(".md"));
    let text = inputs.moved(&text, from, &output);
    draft.add(output, source, Content::text(text));
}
