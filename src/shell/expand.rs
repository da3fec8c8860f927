//! From words as they are written to the words that a command gets.
//!
//! A word first becomes a pattern: its text with a backslash before each special character that
//! quotes have disarmed. Braces, `~` and globs are then expanded in that.

use super::state::{Scope, State};
use super::syntax::{Part, Word};
use super::walk::{Context, Walker};
use super::{Gap, braces, glob};
use crate::base::partial::HOLE;

/// How much text one line may expand to.
const MOST_BYTES: usize = 32 << 20;

/// What a word costs on top of its text.
const WORD_BYTES: usize = 64;

/// In a pattern, where one word ends and the next begins.
const BREAK: char = '\u{fdd2}';

/// In a pattern, where quotes stood. They make a word even if it is empty.
const QUOTES: char = '\u{fdd3}';

const SPECIAL: [char; 9] = ['\\', '{', '}', ',', '~', '*', '?', '[', ']'];

/// Those that stay live in the value of an unquoted expansion.
const GLOBBING: [char; 4] = ['*', '?', '[', ']'];

/// Stands for the shell's process id.
const PROCESS_ID: &str = "99999";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// One text comes of it, as in an assignment.
    Text,
    Unquoted,
    Quoted,
}

impl Walker<'_> {
    /// Counts text against the limit, and says whether the line is still within it.
    pub(super) fn afford(&mut self, bytes: usize) -> bool {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MOST_BYTES {
            self.gap.get_or_insert(Gap::Large);
        }
        self.bytes <= MOST_BYTES
    }

    pub(super) fn fields(
        &mut self,
        words: &[Word],
        state: &mut State,
        context: &Context,
    ) -> Vec<String> {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            if let [Part::Bare(text)] = word.as_slice()
                && !text.contains(SPECIAL)
            {
                self.afford(text.len() + WORD_BYTES);
                fields.push(text.clone());
                continue;
            }
            let mut pattern = String::new();
            self.push_word(word, Mode::Unquoted, &mut pattern, state, &context.unchecked());
            let Some(patterns) = braces::expand(pattern) else {
                self.afford(usize::MAX);
                continue;
            };
            for field in patterns.iter().flat_map(|it| it.split(BREAK)).filter(|it| !it.is_empty())
            {
                let field = self.with_home(field, true, &state.scope).replace(QUOTES, "");
                let paths = glob::expand(&field, &state.scope.dir, self.system);
                let paths = paths.unwrap_or_else(|| {
                    self.gap.get_or_insert(Gap::Crowded);
                    vec![HOLE.to_owned()]
                });
                if self.afford(paths.iter().map(|path| path.len() + WORD_BYTES).sum()) {
                    fields.extend(paths);
                }
            }
        }
        fields
    }

    pub(super) fn text(&mut self, word: &Word, state: &mut State, context: &Context) -> String {
        self.checked(word, state, &context.unchecked())
    }

    /// As [`Self::text`], where the failure of a substitution is the command's.
    pub(super) fn checked(&mut self, word: &Word, state: &mut State, context: &Context) -> String {
        let mut text = String::new();
        self.push_word(word, Mode::Text, &mut text, state, context);
        text
    }

    fn push_word(
        &mut self,
        word: &Word,
        mode: Mode,
        out: &mut String,
        state: &mut State,
        context: &Context,
    ) {
        for (index, part) in word.iter().enumerate() {
            match part {
                // Unquoted text is within quotes only as the value in `export name=value`.
                Part::Bare(text) if mode != Mode::Unquoted && index == 0 => {
                    push_literal(&self.with_home(text, false, &state.scope), mode, out);
                }
                Part::Bare(text) if mode == Mode::Unquoted => out.push_str(text),
                Part::Bare(text) | Part::Literal(text) => push_literal(text, mode, out),
                Part::Quoted(inner) => {
                    let mode = if mode == Mode::Text { mode } else { Mode::Quoted };
                    if inner.is_empty() {
                        push_literal("", mode, out);
                    }
                    self.push_word(inner, mode, out, state, context);
                }
                Part::Variable { name, fallback } => {
                    let mut values = self.variable(name, &state.scope);
                    self.ran.extend(
                        state
                            .scope
                            .variables
                            .get(name)
                            .into_iter()
                            .flat_map(|it| it.sources.clone()),
                    );
                    if let Some(fallback) =
                        fallback.as_ref().map(|it| self.text(it, state, context))
                        && values.iter().all(String::is_empty)
                    {
                        values = vec![fallback];
                    }
                    self.push_values(&values, mode, out, &state.scope);
                }
                Part::Output(body) => {
                    let printed = self.capture(
                        body,
                        state,
                        &Context { heeds_errexit: false, ..context.clone() },
                    );
                    self.push_values(&[printed.trim_end_matches('\n')], mode, out, &state.scope);
                }
                Part::Process { body, is_input } => {
                    let input = if *is_input { context.input.clone() } else { HOLE.into() };
                    self.capture(body, state, &Context { input, ..context.unchecked() });
                    out.push_str("/dev/fd/63");
                }
                Part::Unknown(inner) => {
                    self.text(inner, state, context);
                    out.push_str(HOLE);
                }
            }
        }
    }

    fn push_values(
        &mut self,
        values: &[impl AsRef<str>],
        mode: Mode,
        out: &mut String,
        scope: &Scope,
    ) {
        let separators = scope.text("IFS").unwrap_or(" \t\n");
        for (index, value) in values.iter().map(AsRef::as_ref).enumerate() {
            if !self.afford(value.len() + 1) {
                return;
            }
            if index > 0 {
                out.push(if mode == Mode::Text { ' ' } else { BREAK });
            }
            if mode != Mode::Unquoted {
                push_literal(value, mode, out);
                continue;
            }
            for character in value.chars() {
                match character {
                    _ if separators.contains(character) && separators != HOLE => out.push(BREAK),
                    _ if GLOBBING.contains(&character) => out.push(character),
                    _ => push_escaped(character, out),
                }
            }
        }
    }

    /// One value, unless it is all of an array or of the arguments.
    pub(super) fn variable(&self, name: &str, scope: &Scope) -> Vec<String> {
        let unknown = || vec![HOLE.to_owned()];
        if let Some(array) = name.strip_suffix("[@]") {
            return scope.variables.get(array).map_or_else(unknown, |it| it.values.clone());
        }
        let value = match (name, name.parse::<usize>()) {
            ("@" | "*" | "0", _) | (_, Ok(_)) if scope.arguments.is_empty() => None,
            ("@", _) => return scope.arguments[1..].to_vec(),
            ("*", _) => Some(scope.arguments[1..].join(" ")),
            (_, Ok(position)) => Some(scope.arguments.get(position).cloned().unwrap_or_default()),
            ("$", _) => Some(PROCESS_ID.to_owned()),
            _ if scope.variables.contains_key(name) => scope.text(name).map(str::to_owned),
            ("PWD", _) => Some(scope.dir.to_string()),
            ("HOME", _) => self.system.var(name),
            ("TMPDIR", _) => {
                self.system.var(name).filter(|dir| !dir.is_empty()).or(Some("/tmp".to_owned()))
            }
            _ => None,
        };
        value.map_or_else(unknown, |value| vec![value])
    }

    /// Expands a `~` at the start, or after the `=` of a word that looks like an assignment.
    fn with_home(&self, text: &str, is_pattern: bool, scope: &Scope) -> String {
        let value = super::command::assignment(text).map_or(text, |(_, value)| value);
        let Some(rest) = value.strip_prefix('~') else { return text.to_owned() };
        let (user, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let folder = match user {
            "" => self.variable("HOME", scope).concat(),
            "+" => scope.dir.to_string(),
            _ => HOLE.to_owned(),
        };
        let mut expanded = text[..text.len() - value.len()].to_owned();
        push_literal(&folder, if is_pattern { Mode::Quoted } else { Mode::Text }, &mut expanded);
        expanded + rest
    }
}

fn push_literal(text: &str, mode: Mode, out: &mut String) {
    if mode == Mode::Text {
        return out.push_str(text);
    }
    out.push(QUOTES);
    text.chars().for_each(|character| push_escaped(character, out));
}

fn push_escaped(character: char, out: &mut String) {
    if SPECIAL.contains(&character) {
        out.push('\\');
    }
    out.push(character);
}
