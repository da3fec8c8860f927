//! Words and heredocs.
//!
//! The parser is trusted only for where each part starts and ends. It reports success on a
//! substitution that is malformed, in escaped backticks or deep in `${…}`, so each is parsed again
//! from its own text.

use shuck_ast::{
    self as ast, HeredocBodyPart, PatternPart, RedirectTarget, WordPart, WordPartNode,
    is_shell_variable_name,
};

use super::{Parsed, Source, each, unsupported};
use crate::shell::syntax::{Part, Word};

/// What a backslash escapes in a heredoc or in backticks, and in double quotes.
const ESCAPED: &str = "$`\\\n";
const ESCAPED_IN_QUOTES: &str = "$`\\\n\"";

impl Source<'_> {
    pub(super) fn word(self, word: &ast::Word) -> Parsed<Word> {
        self.parts(&word.parts, false)
    }

    fn parts(self, nodes: &[WordPartNode], is_quoted: bool) -> Parsed<Word> {
        let mut word = Vec::with_capacity(nodes.len());
        for node in nodes {
            match &node.kind {
                WordPart::Literal(text) => {
                    let text = text.syntax_str(self.text, node.span);
                    if has_substitution(text) {
                        word.push(self.unknown(text)?);
                    } else if is_quoted {
                        word.push(Part::Literal(unescape(text, ESCAPED_IN_QUOTES)));
                    } else {
                        push_unquoted(&mut word, text);
                    }
                }
                WordPart::SingleQuoted { value, .. } => {
                    word.push(Part::Literal(value.slice(self.text).to_owned()));
                }
                WordPart::DoubleQuoted { parts, .. } => {
                    word.push(Part::Quoted(self.parts(parts, true)?))
                }
                WordPart::Variable(name) => word.push(variable(name, None)),
                _ => word.push(self.expansion(self.at(node.span)?, is_quoted)?),
            }
        }
        Ok(word)
    }

    fn expansion(self, text: &str, is_quoted: bool) -> Parsed<Part> {
        let inside = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);
        let script = |text: &str| self.inner(text).script();
        Ok(if let Some(sum) = inside("$((", "))").or_else(|| inside("$[", "]")) {
            self.unknown(sum)?
        } else if let Some(body) = inside("$(", ")") {
            Part::Output(script(body)?)
        } else if let Some(body) = inside("`", "`") {
            Part::Output(script(&unescape(
                body,
                if is_quoted { ESCAPED_IN_QUOTES } else { ESCAPED },
            ))?)
        } else if let Some(body) = inside("<(", ")").or_else(|| inside(">(", ")")) {
            Part::Process { body: script(body)?, is_input: text.starts_with('<') }
        } else {
            self.parameter(inside("${", "}").ok_or_else(unsupported)?)?
        })
    }

    fn parameter(self, body: &str) -> Parsed<Part> {
        // Bash runs `${ command; }`.
        if let Some(command) = body.strip_prefix([' ', '\t', '\n', '|']) {
            return Ok(Part::Output(self.inner(command).script()?));
        }
        let is_name = |name: &str| {
            is_shell_variable_name(name.strip_suffix("[@]").unwrap_or(name))
                || matches!(name, "@" | "*" | "$")
                || name.parse::<u8>().is_ok()
        };
        let (name, operation) = body.split_at(body.find([':', '?']).unwrap_or(body.len()));
        Ok(match operation.strip_prefix(":-") {
            _ if !is_name(name) => self.unknown(body)?,
            Some(text) if !text.contains(['"', '\'']) => {
                variable(name, Some(self.expanding(text)?))
            }
            Some(text) => variable(name, Some(vec![self.unknown(text)?])),
            None if operation.is_empty() => variable(name, None),
            None if operation.trim_start_matches(':').starts_with('?') => {
                variable(name, Some(vec![self.unknown(operation)?]))
            }
            None => self.unknown(body)?,
        })
    }

    /// Text whose value is not followed, though the commands in it are.
    pub(super) fn unknown(self, text: &str) -> Parsed<Part> {
        Ok(Part::Unknown(if has_substitution(text) { self.expanding(text)? } else { Vec::new() }))
    }

    pub(super) fn pattern(self, pattern: &ast::Pattern) -> Parsed<Word> {
        each(&pattern.parts, |part| match &part.kind {
            PatternPart::Word(word) => self.word(word).map(Part::Unknown),
            PatternPart::Group { .. } | PatternPart::CharClass(_) => {
                self.unknown(self.at(part.span)?)
            }
            _ => Ok(Part::Unknown(Vec::new())),
        })
    }

    pub(super) fn heredoc(self, heredoc: &ast::Heredoc) -> Parsed<Word> {
        let mut body = self.at(heredoc.body.span)?.to_owned();
        if heredoc.delimiter.strip_tabs {
            body = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect();
        }
        // In a substitution, bash ends the text at such a line and runs what follows it.
        let may_end =
            |line: &str| line.starts_with(&*heredoc.delimiter.cooked) && line.contains(')');
        if self.depth > 0 && body.lines().any(may_end) {
            return Err(unsupported());
        }
        if heredoc.delimiter.expands_body {
            self.expanding(&body)
        } else {
            Ok(vec![Part::Literal(body)])
        }
    }

    /// Text in which expansions count and quotes do not, which is to say a heredoc's.
    fn expanding(self, text: &str) -> Parsed<Word> {
        const END: &str = "\u{fdef}";
        if !text.contains(['$', '`']) {
            return Ok(vec![Part::Literal(unescape(text, ESCAPED))]);
        }
        // The first mark keeps the text's end apart from the newline that has to follow it.
        let line = format!(": <<{END}\n{text} {END}\n{END}\n");
        let source = self.inner(&line);
        let tree = source.tree()?;
        let target = tree.first().and_then(|it| it.redirects.first()).map(|it| &it.target);
        let Some(RedirectTarget::Heredoc(heredoc)) = target else { return Err(unsupported()) };
        let mut word =
            each(&heredoc.body.parts, |part| match (&part.kind, source.at(part.span)?) {
                (HeredocBodyPart::Literal(_), text) if has_substitution(text) => Err(unsupported()),
                (HeredocBodyPart::Literal(_), text) => Ok(Part::Literal(unescape(text, ESCAPED))),
                (HeredocBodyPart::Variable(name), _) => Ok(variable(name, None)),
                (_, text) => source.expansion(text, false),
            })?;
        let Some(Part::Literal(last)) = word.last_mut() else { return Err(unsupported()) };
        last.truncate(last.rfind(END).ok_or_else(unsupported)?.saturating_sub(1));
        Ok(word)
    }
}

fn variable(name: &str, fallback: Option<Word>) -> Part {
    Part::Variable { name: name.to_owned(), fallback }
}

fn has_substitution(text: &str) -> bool {
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'`' => return true,
            b'$' if bytes.peek() == Some(&b'(') => return true,
            _ => {}
        }
    }
    false
}

fn unescape(text: &str, escaped: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        rest = after;
        match after.chars().next().filter(|&next| escaped.contains(next)) {
            Some(next) => {
                plain.extend((next != '\n').then_some(next));
                rest = &after[1..];
            }
            None => plain.push('\\'),
        }
    }
    plain + rest
}

fn push_unquoted(word: &mut Word, text: &str) {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, word.last_mut()) {
            ('\\', _) => {
                let escaped = characters.next().filter(|&next| next != '\n');
                word.extend(escaped.map(|next| Part::Literal(next.into())));
            }
            (_, Some(Part::Bare(bare))) => bare.push(character),
            _ => word.push(Part::Bare(character.into())),
        }
    }
}
