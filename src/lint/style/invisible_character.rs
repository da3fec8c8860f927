use crate::base::{BOM, Edit, Finding, Fix, words};
use crate::lint::Context;
use crate::lint::inventory::File;
use crate::rule;

rule! {
    /// A file holds characters that a model reads and a reviewer cannot see.
    ///
    /// They can carry hidden instructions, or make a name differ from its twin. This finds
    /// zero-width characters, soft hyphens, control codes, text-direction overrides, Unicode tags and
    /// runs of variation selectors. A byte-order mark at the start passes. So do the joiners,
    /// selectors and direction marks that emoji and other scripts need, and the tags in a flag.
    ///
    /// An editor offers to remove them. `--fix` does not, because someone should ask how they got there.
    INVISIBLE_CHARACTER = "invisible-character", Error, opt_in
}

/// The tags of a flag such as Scotland's spell a region's code, which is never longer.
const MAX_FLAG_TAGS: usize = 7;

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let source = file.source(context.workspace);
    let text = source.text();
    let mut rest = text.strip_prefix(BOM).unwrap_or(text);
    while let Some(start) = rest.find(is_invisible) {
        let length = rest[start..].find(|c| !is_invisible(c)).unwrap_or(rest.len() - start);
        let (run, before) = (&rest[start..start + length], rest[..start].chars().next_back());
        rest = &rest[start + length..];
        if is_needed(run, before, rest.chars().next()) {
            continue;
        }
        let (range, count) = (words::range_in(text, run), run.chars().count());
        let first = run.chars().next().map_or(0, u32::from);
        let message = match count {
            1 => format!("the invisible character U+{first:04X} is here"),
            _ => format!("{count} invisible characters are here, starting with U+{first:04X}"),
        };
        let edits = vec![Edit { range: range.clone(), text: String::new() }];
        let fix = Fix { title: "Remove the invisible text".to_owned(), edits, safe: false };
        let finding = INVISIBLE_CHARACTER.at(source.span(range), message);
        findings.push(finding.help("a model reads what a reviewer cannot; remove it").fix(fix));
    }
}

fn is_invisible(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r')
        || is_tag(c)
        || is_shaping(c)
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | BOM)
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Joiners, direction marks and variation selectors.
fn is_shaping(c: char) -> bool {
    matches!(c, '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_needed(run: &str, before: Option<char>, after: Option<char>) -> bool {
    let is_beside_script = before.into_iter().chain(after).any(|c| !c.is_ascii());
    let is_one_shape = run.chars().count() == 1 && run.starts_with(is_shaping);
    let is_flag = before == Some('🏴') && run.chars().all(is_tag) && run.ends_with('\u{e007f}');
    is_beside_script && (is_one_shape || run == "\u{fe0f}\u{200d}")
        || is_flag && run.chars().count() <= MAX_FLAG_TAGS
}
