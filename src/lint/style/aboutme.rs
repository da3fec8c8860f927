use crate::base::{BOM, Finding, path};
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::rule;

rule! {
    /// A file does not open with two `ABOUTME:` lines that say what it is for.
    ///
    /// With them, one `grep ABOUTME` maps the project. In a SKILL.md they go after the frontmatter,
    /// because a host reads frontmatter only on the first line:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Writes release notes.
    /// ---
    /// # ABOUTME: Turns the commit log into release notes
    /// # ABOUTME: One line for each change that users can see
    /// ```
    ///
    /// `std/house-style` turns this on for skills. A `lint` block with a glob widens it to the files
    /// that match: `lint "scripts/**" { aboutme = error }`. There the lines are comments, after any
    /// `#!` line. Other Markdown may use `<!-- ABOUTME: … -->`. Empty files, and types in which forge
    /// knows no line comment, are passed over.
    ABOUTME = "aboutme", Warning, opt_in
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let is_skill = file.role == Role::Skill;
    if !is_skill && !context.levels.is_widened_to(&ABOUTME, &file.path) {
        return;
    }
    let is_markdown = path::is_markdown(&file.path);
    let Some(leader) = path::comment_leader(&file.path).or(is_markdown.then_some("#")) else {
        return;
    };
    let source = file.source(context.workspace);
    if source.text().trim().is_empty() {
        return;
    }
    let frontmatter = source.frontmatter().filter(|_| is_markdown);
    let body = source.text()[frontmatter.map_or(0, |it| it.body_start)..].trim_start_matches(BOM);
    let is_header = |line: &&str| {
        let html = line.strip_prefix("<!--").filter(|_| is_markdown && !is_skill);
        let comment = html.map(|it| it.trim_end_matches("-->")).or(line.strip_prefix(leader));
        let about = comment.and_then(|comment| comment.trim().strip_prefix("ABOUTME:"));
        about.is_some_and(|about| !about.is_empty())
    };
    let lines = body.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("#!"));
    let message = match lines.take(2).take_while(is_header).count() {
        0 => "this file does not open with two ABOUTME lines",
        1 => "this file opens with one ABOUTME line, and needs two",
        _ => return,
    };
    let place = if frontmatter.is_some() { "after the frontmatter" } else { "at the top" };
    let help = format!("say what it is for in two lines that start `{leader} ABOUTME:`, {place}");
    findings.push(ABOUTME.at(source.span(0..0), message).help(help));
}
