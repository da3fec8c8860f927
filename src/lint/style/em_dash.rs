use crate::base::{Finding, path};
use crate::lint::Context;
use crate::lint::inventory::File;
use crate::parse::markdown::Extent;
use crate::rule;

rule! {
    /// Markdown prose has an em-dash (U+2014).
    ///
    /// An agent copies the punctuation of what it reads. Write a comma, a colon or two sentences.
    /// The frontmatter's `description` counts as prose. Code, comments and link destinations do not.
    ///
    /// `std/house-style` turns this on. To exempt some files, write
    /// `lint "skills/voice/**" { em-dash = off }`.
    EM_DASH = "em-dash", Warning, opt_in
}

const DASH: &str = "\u{2014}";

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    if !path::is_markdown(&file.path) {
        return;
    }
    let source = file.source(context.workspace);
    let text = source.text();
    let is_prose = |&at: &usize| match source.frontmatter().and_then(|it| it.get("description")) {
        Some(node) if node.range.contains(&at) => {
            text[node.range.start..at].matches('`').count().is_multiple_of(2)
        }
        _ => {
            let started = Extent::from(0..at + 1).select(&source.markdown().prose, |&run| run);
            started.last().is_some_and(|run| run.contains(at))
        }
    };
    findings.extend(memchr::memmem::find_iter(text.as_bytes(), DASH).filter(is_prose).map(|at| {
        let finding = EM_DASH.at(source.span(at..at + DASH.len()), "an em-dash in prose");
        finding.help("write a comma, a colon or two sentences")
    }));
}
