//! The pieces of a string: escapes, interpolations and indentation.

use super::Rule;
use super::SYNTAX;
use super::ast::Part;
use super::build::{Builder, Pair};

impl<'t> Builder<'t> {
    pub fn parts(&mut self, pair: Pair<'t>) -> Vec<Part> {
        let is_long = pair.as_rule() == Rule::long_string;
        let mut parts = Vec::new();
        for piece in pair.into_inner() {
            let text = match piece.as_rule() {
                Rule::short_text => piece.as_str().to_owned(),
                Rule::long_text | Rule::template_text => piece.as_str().replace("\r\n", "\n"),
                Rule::literal_mark => piece.as_str()[1..].to_owned(),
                Rule::escape => self.escape(&piece),
                Rule::interpolation => {
                    let inner = piece.into_inner().find(|part| part.as_rule() == Rule::expr);
                    parts.extend(inner.map(|expr| Part::Expr(self.expr(expr))));
                    continue;
                }
                _ => continue,
            };
            match parts.last_mut() {
                Some(Part::Text(last)) => last.push_str(&text),
                _ => parts.push(Part::Text(text)),
            }
        }
        if is_long {
            dedent(&mut parts);
        }
        parts
    }

    fn escape(&mut self, pair: &Pair<'_>) -> String {
        let escaped = match &pair.as_str()[1..] {
            same @ ("\"" | "\\" | "{{") => return same.to_owned(),
            "n" => Some('\n'),
            "r" => Some('\r'),
            "t" => Some('\t'),
            other => (other.strip_prefix("u{").and_then(|rest| rest.strip_suffix('}')))
                .and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)),
        };
        if escaped.is_none() {
            let fault = SYNTAX.at(self.span(pair), format!("`{}` is not an escape", pair.as_str()));
            self.errors.push(fault.help(r"write `\\` for a backslash"));
        }
        escaped.map(String::from).unwrap_or_default()
    }
}

/// Drops the blank first and last lines, and the indentation that all others share.
fn dedent(parts: &mut [Part]) {
    let is_space = |c: char| c == ' ' || c == '\t';
    if let Some(Part::Text(last)) = parts.last_mut()
        && let Some(kept) = last.trim_end_matches(is_space).strip_suffix('\n')
    {
        last.truncate(kept.len());
    }
    let mut indent = usize::MAX;
    for (index, part) in parts.iter().enumerate() {
        let Part::Text(text) = part else { continue };
        let mut lines = text.split('\n').skip(1).peekable();
        while let Some(line) = lines.next() {
            let rest = line.trim_start_matches(is_space);
            let leads_to_interpolation = lines.peek().is_none() && index + 1 < parts.len();
            if !rest.is_empty() || leads_to_interpolation {
                indent = indent.min(line.len() - rest.len());
            }
        }
    }
    for (index, part) in parts.iter_mut().enumerate() {
        let Part::Text(text) = part else { continue };
        let Some((first, rest)) = text.split_once('\n') else { continue };
        let opens_blank = index == 0 && first.chars().all(is_space);
        let lines = rest.split('\n').map(|line| line.get(indent..).unwrap_or_default());
        let lines: Vec<&str> = (!opens_blank).then_some(first).into_iter().chain(lines).collect();
        *text = lines.join("\n");
    }
}
