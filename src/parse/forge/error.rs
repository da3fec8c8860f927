//! Says in words why a piece of source does not parse.

use pest::Parser as _;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Grammar, MAX_DEPTH, Rule};
use crate::base::{FileId, Finding, Span, words};
use crate::rule;

rule! {
    /// A `.forge` file does not follow the grammar.
    ///
    /// Parsing resumes at the next declaration, so the rest of the file is still checked.
    SYNTAX = "syntax", Error
}

rule! {
    /// An expression or a chain of `use` goes past one of forge's limits.
    ///
    /// Brackets, `let`s and `use`s nest at most 64 deep, and one declaration expands to at most
    /// 100,000 terms.
    TOO_COMPLEX = "too-complex", Error
}

/// What pest expected, most telling first. Each row is said if any of its rules was.
const EXPECTED: &[(&[Rule], &str)] = &[
    (&[Rule::close_string], "a closing `\"`"),
    (&[Rule::close_long_string], "a closing `\"\"\"`"),
    (&[Rule::close_regex], "a closing `/`"),
    (&[Rule::close_interpolation], "`}}`"),
    (&[Rule::close_list], "`,` or `]`"),
    (&[Rule::close_group], "`)`"),
    (&[Rule::then_keyword], "`then`"),
    (&[Rule::else_keyword], "`else`"),
    (&[Rule::line_end, Rule::entry_end], "the end of the line"),
    (&[Rule::expr, Rule::call, Rule::not], "a value"),
    (&[Rule::ruleset_name], "a ruleset or a quoted path"),
    (&[Rule::type_name], "a type"),
    (&[Rule::binding], "a declaration"),
];

/// Habits from other languages, and how this one says the same.
const HABITS: &[(&str, &str)] = &[
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("!", "write `not`"),
    ("'", "strings take double quotes"),
    ("//", "a comment starts with `#`"),
    (":", "a field is written `name = value`"),
    (";", "an entry ends at a comma or the end of its line"),
];

/// Parses a broken entry again with no recovery, to learn where and why it fails.
pub fn explain(intended: Rule, text: &str, broken: Span) -> Finding {
    match Grammar::parse(intended, &text[broken.range()]) {
        Err(failure) => describe(broken.file, text, broken.start, &failure),
        Ok(_) => SYNTAX.at(broken, "this cannot be read"),
    }
}

/// `failure` comes from parsing `text` from `offset` on.
pub fn describe(file: FileId, text: &str, offset: usize, failure: &Error<Rule>) -> Finding {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
    let rest = text[offset + at..].trim_start_matches([' ', '\t']);
    let start = text.len() - rest.len();
    let token = first_token(rest);
    let span = file.span(start..start + token.len());
    let wanted: &[Rule] = match &failure.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => &[],
    };
    if wanted.contains(&Rule::shallow) {
        return too_deep(span);
    }
    let expected = EXPECTED.iter().find(|(rules, _)| rules.iter().any(|r| wanted.contains(r)));
    let expected = expected.map_or("a name", |(_, words)| words);
    let found = match token {
        "" if rest.is_empty() => "the end of the file".to_owned(),
        "" => "the end of the line".to_owned(),
        token if token.starts_with(|c: char| c.is_whitespace() || c.is_control()) => {
            let code = token.chars().next().map_or(0, u32::from);
            let message =
                format!("expected {expected}, found the invisible character U+{code:04X}");
            return SYNTAX.at(span, message).help("delete it, or type an ordinary space");
        }
        token => words::code(token),
    };
    let finding = SYNTAX.at(span, format!("expected {expected}, found {found}"));
    let line_so_far = text[..start].rsplit('\n').next().unwrap_or_default();
    match HABITS.iter().find(|(habit, _)| rest.starts_with(habit)) {
        _ if line_so_far.rfind("{{") > line_so_far.rfind("}}") => {
            finding.help(r"`{{` starts an interpolation; write `\{{` for the braces themselves")
        }
        Some((_, help)) => finding.help(*help),
        None => finding,
    }
}

pub fn too_deep(span: Span) -> Finding {
    TOO_COMPLEX
        .at(span, format!("this nests more than {MAX_DEPTH} deep"))
        .help("write it as several smaller conditions")
}

/// A whole word, or one sign. Nothing at the end of a line.
fn first_token(text: &str) -> &str {
    let end = match text.chars().next() {
        None | Some('\n' | '\r') => 0,
        Some(first) if first.is_alphanumeric() => {
            text.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(text.len())
        }
        Some(sign @ ('&' | '|')) => text.find(|c| c != sign).unwrap_or(text.len()),
        Some(sign) => sign.len_utf8(),
    };
    &text[..end]
}
