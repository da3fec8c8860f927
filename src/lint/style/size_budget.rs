use crate::base::Finding;
use crate::emit::context::{Size, measure};
use crate::lint::Context;
use crate::lint::inventory::File;
use crate::lint::levels::matches_any;
use crate::model::Limits;
use crate::rule;
use crate::workspace::ReadFault;

rule! {
    /// A file, or all that a host loads at the start, is larger than a `budget` allows.
    ///
    /// ```forge
    /// budget "skills/*/SKILL.md" { lines = 150 }
    /// budget context { tokens = 4000 }
    /// ```
    ///
    /// Every budget that matches a file applies. Tokens are an estimate, and a line end counts as
    /// one byte however the file was saved. `forge context` shows what `budget context` counts.
    SIZE_BUDGET = "size-budget", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    for budget in &context.model.budgets {
        let globs = budget.paths.as_deref().unwrap_or_default();
        if !file.paths().any(|path| matches_any(globs, path)) {
            continue;
        }
        let source = file.source(context.workspace);
        let mut report = |message: String| {
            let finding = SIZE_BUDGET.at(source.span(0..0), message);
            let help = "shorten it, or move detail to a file that is read only when needed";
            findings.push(finding.help(help).note(budget.span, "the budget is set here"));
        };
        if let Some(fault @ (ReadFault::TooLarge | ReadFault::Io(_))) = source.fault() {
            report(format!("this file {fault}, so it cannot be held to its budget"));
        }
        let text = source.text()[source.lines().range(0).start..].replace("\r\n", "\n");
        for excess in excesses(Size::of(&text), budget.limits) {
            report(format!("this file has {excess}"));
        }
    }
}

/// Reports in the project's own file, since no one file is at fault.
pub fn check_context(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(project) = &context.model.project else { return };
    let mut starts = None;
    for budget in context.model.budgets.iter().filter(|budget| budget.paths.is_none()) {
        let span = if budget.span.file == project.span.file { budget.span } else { project.span };
        for start in &*starts.get_or_insert_with(|| measure(context.workspace, context.model)) {
            findings.extend(excesses(start.total(), budget.limits).map(|excess| {
                SIZE_BUDGET
                    .at(span, format!("{} starts with {excess}", start.host.title()))
                    .help("`forge context` shows what it loads")
            }));
        }
    }
}

fn excesses(size: Size, limits: Limits) -> impl Iterator<Item = String> {
    let measures = [
        (size.lines, limits.lines, "lines"),
        (size.bytes, limits.bytes, "bytes"),
        (size.tokens, limits.tokens, "tokens"),
    ];
    measures.into_iter().filter_map(|(size, limit, unit)| {
        let limit = limit.filter(|&limit| size > limit)?;
        Some(format!("{size} {unit}, over the budget of {limit}"))
    })
}
