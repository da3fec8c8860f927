//! What must hold of an event for an entry to be worth decoding.
//!
//! A gate is a series of clauses, such as `cmd is git push | git commit; cmd has --force`. The
//! entry's condition is false, and not just unknown, whenever no key of some clause fits.

use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind};
use strum::{Display, EnumString};

use crate::model::{Builtin, Cost, Expr, Operator, Quantifier};

/// The subject of [`Test::Is`] and [`Test::Has`]. Any other is an expression, as JSON.
const COMMAND: &str = "cmd";
const LONGEST_SUBJECT: usize = 80;
const KEYS_PER_REGEX: usize = 16;

/// How a key is compared with the subject, or with any item of a subject that is a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Test {
    Is,
    Has,
    Matches,
    Under,
    Contains,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate<'t>(pub(super) &'t str);

impl<'t> Gate<'t> {
    /// Whether each clause has a key for which `may_fit(subject, test, key)` holds.
    pub fn admits(self, mut may_fit: impl FnMut(&'t str, Test, &'t str) -> bool) -> bool {
        let mut rest = self.0.trim_ascii_start();
        while !rest.is_empty() {
            let Some((subject, test, mut keys)) = opening(rest) else { return true };
            loop {
                let end = memchr::memchr2(b'|', b';', keys.as_bytes()).unwrap_or(keys.len());
                let (key, after) = keys.split_at(end);
                if may_fit(subject, test, key.trim_ascii()) {
                    rest = cut(after, b';').1.trim_ascii_start();
                    break;
                }
                let Some(others) = after.strip_prefix('|') else { return false };
                keys = others;
            }
        }
        true
    }
}

/// A clause's subject and test, and all that follows them.
fn opening(clause: &str) -> Option<(&str, Test, &str)> {
    // Most clauses start so, and a large table has thousands to be read for each call.
    if let Some(keys) = clause.strip_prefix("cmd is ") {
        return Some((COMMAND, Test::Is, keys));
    }
    let (subject, rest) = cut(clause, b' ');
    let (test, keys) = cut(rest, b' ');
    Some((subject, test.parse().ok()?, keys))
}

/// `str::split_once`, which takes several times as long on text this short.
pub(super) fn cut(text: &str, separator: u8) -> (&str, &str) {
    let found = memchr::memchr(separator, text.as_bytes());
    found.map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// The gate of a condition, as it is written in the table.
pub(super) fn of(when: &Expr) -> String {
    let mut clauses = clauses(when);
    // The command rules out the most.
    clauses.sort_by_key(|clause| clause.test != Test::Is);
    clauses.into_iter().filter_map(Clause::written).collect::<Vec<_>>().join("; ")
}

struct Clause<'e> {
    subject: Option<&'e Expr>,
    test: Test,
    keys: Vec<String>,
}

impl Clause<'_> {
    fn written(mut self) -> Option<String> {
        let subject = match self.subject {
            None => COMMAND.to_owned(),
            Some(subject) => serde_json::to_string(subject).ok().filter(|json| {
                is_steady(subject) && json.len() <= LONGEST_SUBJECT && !json.contains(' ')
            })?,
        };
        if self.test == Test::Contains {
            // Text that holds a key holds each part of it.
            for key in &mut self.keys {
                let parts = key.split(is_reserved).map(str::trim);
                *key = parts.max_by_key(|part| part.len()).unwrap_or_default().to_owned();
            }
        }
        self.keys.sort();
        self.keys.dedup();
        let is_plain =
            |key: &String| !key.is_empty() && key.trim() == key && !key.contains(is_reserved);
        (!self.keys.is_empty() && self.keys.iter().chain([&subject]).all(is_plain))
            .then(|| format!("{subject} {} {}", self.test, self.keys.join(" | ")))
    }
}

fn is_reserved(character: char) -> bool {
    character.is_control() || matches!(character, '|' | ';')
}

/// Whether it can be worked out once for an event, by itself, and without starting a process.
fn is_steady(subject: &Expr) -> bool {
    let varies = |part: &Expr| match part {
        Expr::Call(builtin, _) => builtin.is_remembered(),
        other => matches!(other, Expr::Item(_)),
    };
    subject.cost() < Cost::Process && !subject.any(&varies)
}

fn clauses(condition: &Expr) -> Vec<Clause<'_>> {
    let about_command = |test, keys| Clause { subject: None, test, keys };
    match condition {
        Expr::Is(commands) => {
            vec![about_command(Test::Is, commands.iter().map(|words| words.join(" ")).collect())]
        }
        Expr::Call(Builtin::CmdHas, options) => {
            Vec::from_iter(texts(options).map(|keys| about_command(Test::Has, keys)))
        }
        Expr::And(terms) => terms.iter().flat_map(clauses).collect(),
        Expr::Or(terms) => terms.iter().map(clauses).reduce(either).unwrap_or_default(),
        Expr::Each(Quantifier::Any, parts) => {
            let [list, body] = &**parts;
            let of_item = clauses(body).into_iter().filter(|it| it.subject == Some(&Expr::Item(0)));
            of_item.map(|clause| Clause { subject: Some(list), ..clause }).collect()
        }
        Expr::Binary(operator, sides) => Vec::from_iter(comparison(*operator, sides)),
        _ => Vec::new(),
    }
}

/// What holds if all of `left` does, or all of `right`.
fn either<'e>(left: Vec<Clause<'e>>, right: Vec<Clause<'e>>) -> Vec<Clause<'e>> {
    let widened = left.into_iter().filter_map(|mut clause| {
        let twin =
            right.iter().find(|it| (it.subject, it.test) == (clause.subject, clause.test))?;
        clause.keys.extend_from_slice(&twin.keys);
        Some(clause)
    });
    widened.collect()
}

fn comparison(operator: Operator, sides: &[Expr; 2]) -> Option<Clause<'_>> {
    let (subject, test, keys) = match (operator, sides) {
        (Operator::Equal | Operator::Contains, [subject, Expr::Text(text)])
        | (Operator::Equal, [Expr::Text(text), subject]) => {
            (subject, Test::Contains, vec![text.clone()])
        }
        (Operator::Contains, [Expr::List(items), subject]) => {
            (subject, Test::Contains, texts(items)?)
        }
        (Operator::Under, [subject, Expr::Text(dir)]) => (subject, Test::Under, vec![dir.clone()]),
        (Operator::Matches, [subject, Expr::List(patterns)]) => {
            let keyed = patterns.iter().map(|pattern| match pattern {
                Expr::Glob(glob) => Some((Test::Matches, vec![glob.as_str().to_owned()])),
                Expr::Regex(regex) => {
                    Some((Test::Contains, needles(&regex_syntax::parse(regex.as_str()).ok()?)?))
                }
                _ => None,
            });
            let (tests, keys): (Vec<_>, Vec<_>) = keyed.collect::<Option<_>>()?;
            let test = tests.first().filter(|first| tests.iter().all(|test| test == *first))?;
            (subject, *test, keys.concat())
        }
        _ => return None,
    };
    Some(Clause { subject: Some(subject), test, keys })
}

fn texts(exprs: &[Expr]) -> Option<Vec<String>> {
    let text = |expr: &Expr| if let Expr::Text(text) = expr { Some(text.clone()) } else { None };
    exprs.iter().map(text).collect()
}

/// Texts of which every match holds one. They spare the hook compiling the regex.
fn needles(regex: &Hir) -> Option<Vec<String>> {
    let parts = match regex.kind() {
        HirKind::Capture(group) => return needles(&group.sub),
        HirKind::Concat(parts) => parts.as_slice(),
        _ => std::slice::from_ref(regex),
    };
    let starts = (0..parts.len()).rev().filter_map(|from| {
        let rest = Hir::concat(parts[from..].to_vec());
        let found = Extractor::new().limit_total(KEYS_PER_REGEX).extract(&rest);
        let texts = found.literals()?.iter().map(|it| String::from_utf8(it.as_bytes().into()).ok());
        texts.collect::<Option<Vec<_>>>()
    });
    // A few more characters are not worth many more keys.
    starts.max_by_key(|keys| {
        let shortest = keys.iter().map(String::len).min().unwrap_or(0);
        2 * shortest * KEYS_PER_REGEX / (KEYS_PER_REGEX + keys.len())
    })
}
