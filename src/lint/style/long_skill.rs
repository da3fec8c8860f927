use crate::base::Finding;
use crate::emit::context::Size;
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::rule;

rule! {
    /// A SKILL.md is longer than the Agent Skills specification advises: 500 lines or 5,000 tokens.
    ///
    /// All of it is loaded each time that the skill is used. Move detail into files under
    /// `references/`, and say when to read each. For a limit of your own, declare a `budget`.
    LONG_SKILL = "long-skill", Warning, opt_in
}

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    if file.role != Role::Skill {
        return;
    }
    let source = file.source(context.workspace);
    let message = match Size::of(source.text()) {
        Size { lines, .. } if lines > MAX_LINES => {
            format!("this skill has {lines} lines, and the specification advises under {MAX_LINES}")
        }
        Size { tokens, .. } if tokens > MAX_TOKENS => format!(
            "this skill has about {tokens} tokens, and the specification advises under {MAX_TOKENS}"
        ),
        _ => return,
    };
    let help = "move detail into files under `references/`, which are read only when needed";
    findings.push(LONG_SKILL.at(source.span(0..0), message).help(help));
}
