use crate::base::Finding;
use crate::host::codex::formats::DECISIONS;
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::lint::loading::names::{choices, meant};
use crate::rule;

rule! {
    /// A rule in `.codex/rules` has a decision that Codex does not know.
    ///
    /// The decisions are `allow`, `prompt` and `forbidden`. With any other, Codex applies none of
    /// the project's rules.
    ///
    /// ```python
    /// prefix_rule(pattern = ["git", "push"], decision = "deny")
    /// ```
    INVALID_DECISION = "invalid-decision", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    if file.role != Role::Policy {
        return;
    }
    let source = file.source(context.workspace);
    let text = source.text();
    let mut at = 0;
    // Strings and comments are stepped over whole, so that nothing in them is taken for code.
    while let Some(start) = text[at..].find(['"', '\'', '#']).map(|it| at + it) {
        let (code, opener) = (&text[at..start], text.as_bytes()[start]);
        let end = closing(text, start + 1, if opener == b'#' { b'\n' } else { opener });
        let is_decision =
            code.trim_end().strip_suffix('=').is_some_and(|it| it.trim_end().ends_with("decision"));
        let value = &text[start + 1..end];
        if is_decision && opener != b'#' && !DECISIONS.contains(&value) {
            let instead = match value {
                "deny" | "block" | "forbid" | "reject" => Some("forbidden"),
                "ask" => Some("prompt"),
                _ => meant(value, DECISIONS.iter().copied()),
            };
            let message =
                format!("there is no decision `{value}`, so Codex applies none of these rules");
            let finding = INVALID_DECISION.at(source.span(start + 1..end), message);
            findings.push(
                finding
                    .help(format!("write {}", choices(DECISIONS.iter().copied())))
                    .suggest(instead),
            );
        }
        at = text.len().min(end + 1);
    }
}

fn closing(text: &str, from: usize, closer: u8) -> usize {
    let mut is_escaped = false;
    let length = text.as_bytes()[from..].iter().position(|&byte| {
        let closes = byte == closer && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    length.map_or(text.len(), |it| from + it)
}
