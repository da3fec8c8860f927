//! The forge language, from text to a tree. Every input gives a tree, beside its syntax errors.

pub mod ast;
mod build;
mod error;
mod strings;

pub use error::{SYNTAX, TOO_COMPLEX};
use pest::Parser as _;

use crate::base::{FileId, Finding, Span};
use build::Builder;
pub use error::too_deep;

/// How deep brackets, operators, `let`s and `use`s may nest.
pub const MAX_DEPTH: usize = 64;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/forge.pest"]
struct Grammar;

#[derive(Debug, Default)]
pub struct Parsed<T> {
    pub tree: T,
    pub comments: Vec<Span>,
    pub errors: Vec<Finding>,
}

pub fn parse(file: FileId, text: &str) -> Parsed<Vec<ast::Entry>> {
    parse_as(Rule::file, file, text, Builder::entries)
}

/// Parses a file that `template("…")` includes.
pub fn parse_template(file: FileId, text: &str) -> Parsed<Vec<ast::Part>> {
    parse_as(Rule::template, file, text, Builder::parts)
}

fn parse_as<'t, T: Default>(
    rule: Rule,
    file: FileId,
    text: &'t str,
    build: impl FnOnce(&mut Builder<'t>, build::Pair<'t>) -> T,
) -> Parsed<T> {
    let mut builder = Builder { file, text, errors: Vec::new() };
    let mut pairs = match Grammar::parse(rule, text) {
        Ok(pairs) => pairs,
        Err(failure) => {
            let errors = vec![error::describe(file, text, 0, &failure)];
            return Parsed { errors, ..Parsed::default() };
        }
    };
    let comments = pairs.clone().flatten().filter(|pair| pair.as_rule() == Rule::comment);
    let comments = comments.map(|pair| builder.span(&pair)).collect();
    let tree = pairs.next().map(|pair| build(&mut builder, pair)).unwrap_or_default();
    Parsed { tree, comments, errors: builder.errors }
}
