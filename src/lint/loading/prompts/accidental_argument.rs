use super::prompt::{Placeholder, Prompt};
use crate::base::{Edit, Finding, Fix};
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::parse::markdown::Extent;
use crate::rule;

rule! {
    /// A price or a piece of code has a `$1` that Claude Code replaces with an argument.
    ///
    /// In a skill or a command, `$0` to `$9` stand for the words that it was invoked with, in code
    /// blocks too. Invoked with `release notes`, this tells the agent to write `WHERE id = notes`:
    ///
    /// ```sql
    /// SELECT * FROM orders WHERE id = $1
    /// ```
    ///
    /// Write `\$1`, or move the code to a file beside the skill. forge reports prices, awk's fields,
    /// the parameters of shell functions, and code in a skill that shows no sign of taking
    /// arguments. Declare `argument-hint` where they are meant.
    ///
    /// A placeholder past the last word stays as it is. Claude Code 2.1.358 also spares `$1.50`,
    /// `$1,000` and `{print $1}`, which 2.1.240 replaces: for those, the message says so.
    ACCIDENTAL_ARGUMENT = "accidental-argument", Warning
}

const SHELLS: &[&str] = &["bash", "sh", "shell", "zsh", "console"];

/// Blocks in these languages hold text, in which a placeholder is as likely to be meant as in prose.
const PROSE: &[&str] = &["", "markdown", "md", "text", "txt"];

/// How far back the signs of an awk program or a shell function are looked for.
const REACH: usize = 2000;

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let Some(prompt) = Prompt::of(context, file) else { return };
    let (accidents, _) = sort(&prompt);
    let text = prompt.source.text();
    for line in accidents.chunk_by(|a, b| !text[a.range.end..b.range.start].contains('\n')) {
        let written = &text[line[0].range.clone()];
        let host = match line.iter().all(|it| is_spared_lately(text, it)) {
            true => "older releases of Claude Code replace",
            false => "Claude Code replaces",
        };
        let message =
            format!("{host} `{written}` with an argument, so the agent reads something else here");
        let escape = |it: &Placeholder| Edit {
            range: it.range.start..it.range.start,
            text: "\\".to_owned(),
        };
        // Other hosts would show the backslash, and the placeholder may be meant after all.
        let fix = Fix {
            title: "Escape the `$`".to_owned(),
            edits: line.iter().map(escape).collect(),
            safe: false,
        };
        let finding = ACCIDENTAL_ARGUMENT.at(prompt.source.span(line[0].range.clone()), message);
        findings.push(finding.help(format!("write `\\{written}`")).fix(fix));
    }
}

/// Whether Claude Code 2.1.358 leaves it as it is. 2.1.240 does not.
fn is_spared_lately(text: &str, placeholder: &Placeholder) -> bool {
    let (before, after) = (&text[..placeholder.range.start], &text[placeholder.range.end..]);
    matches!(after.as_bytes(), [b'.' | b',', b'0'..=b'9', ..])
        || before.ends_with("{print ") && after.starts_with('}')
}

/// The placeholders that are accidents, and those that are meant.
pub(super) fn sort(prompt: &Prompt<'_>) -> (Vec<Placeholder>, Vec<Placeholder>) {
    let text = prompt.source.text();
    let declares = |key| prompt.source.frontmatter().is_some_and(|it| it.get(key).is_some());
    let is_declared = declares("argument-hint") || declares("arguments");
    let mut is_used = [false; 10];
    prompt.placeholders().for_each(|it| is_used[it.index] = true);
    let is_prose = |it: &Placeholder| {
        prompt.code_block_at(it.range.start).is_none() && !is_in_snippet(prompt, it)
    };
    // Nobody takes a fifth argument and no fourth.
    let is_amount = |it: &Placeholder| {
        is_price(text, it) || !is_declared && it.index > 1 && !is_used[it.index - 1] && is_prose(it)
    };
    let (mut accidents, rest): (Vec<_>, Vec<_>) =
        prompt.placeholders().partition(|it| is_amount(it) || is_awk_field(text, it));
    if rest.is_empty() {
        return (accidents, rest);
    }
    let takes_arguments = is_declared || rest.iter().any(is_prose);
    let takes_none = prompt.role == Role::Skill && !takes_arguments && !text.contains("$ARGUMENTS");
    let (code, meant): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| {
        let Some(block) = prompt.code_block_at(it.range.start) else {
            return takes_none && !is_prose(it);
        };
        let (language, above) = (block.language.of(text), before(text, it, block.content.start()));
        if SHELLS.contains(&language) {
            let is_script = !takes_arguments && block.content.of(text).starts_with("#!");
            takes_none || is_script || is_in_function(above)
        } else {
            !takes_arguments && !PROSE.contains(&language)
        }
    });
    accidents.extend(code);
    accidents.sort_by_key(|it| it.range.start);
    (accidents, meant)
}

/// Whether it is in a skill's code span that is no command to run and has `(`, `=` or quotes in it.
fn is_in_snippet(prompt: &Prompt<'_>, placeholder: &Placeholder) -> bool {
    let text = prompt.source.text();
    let is_snippet = |span: Extent| {
        !text[..span.start()].ends_with('!')
            && before(text, placeholder, span.start()).contains(['(', '=', '\''])
    };
    prompt.role == Role::Skill
        && prompt.code_span_at(placeholder.range.start).is_some_and(is_snippet)
}

/// The text that leads up to a placeholder, from no earlier than `floor`.
fn before<'a>(text: &'a str, placeholder: &Placeholder, floor: usize) -> &'a str {
    let end = placeholder.range.start;
    &text[text.ceil_char_boundary(end.saturating_sub(REACH).max(floor).min(end))..end]
}

fn is_price(text: &str, placeholder: &Placeholder) -> bool {
    let after = &text[placeholder.range.end..];
    let continues = after
        .strip_prefix(['.', ',', '-', '–'])
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let rates = [
        "/mo", "/yr", "/year", "/hour", "/hr", "/day", "/user", "/seat", " per ", " a month",
        " million", " billion",
    ];
    let is_rate = |rate: &&str| {
        after.strip_prefix(rate).is_some_and(|rest| {
            let rest = rest.trim_start_matches("nth");
            rate.ends_with(' ')
                || !rest.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c))
        })
    };
    let lead = &text[..placeholder.range.start];
    !lead.ends_with('/') && (continues || lead.ends_with("costs ") || rates.iter().any(is_rate))
}

/// Whether it is inside the single quotes that follow `awk`, and not in a pattern or string there.
fn is_awk_field(text: &str, placeholder: &Placeholder) -> bool {
    let lead = before(text, placeholder, 0);
    let Some(awk) = memchr::memmem::find_iter(lead.as_bytes(), "awk ").last() else { return false };
    let program = &lead[awk + "awk ".len()..];
    let is_odd = |text: &str, sign| text.matches(sign).count() % 2 == 1;
    let quoted = program.rsplit('\'').next().unwrap_or_default();
    is_odd(program, '\'')
        && !is_odd(quoted, '"')
        && !quoted.ends_with('/')
        && !program.contains('`')
}

fn is_in_function(above: &str) -> bool {
    let body = above.rsplit_once("() {").or_else(|| above.rsplit_once("(){"));
    body.is_some_and(|(_, body)| body.matches('{').count() >= body.matches('}').count())
}
