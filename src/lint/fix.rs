//! Applies the safe fixes, in memory.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Options, Report, lint_with};
use crate::base::{Edit, Finding, with_line_ends_of};
use crate::check::check;
use crate::workspace::Workspace;

/// One fix can uncover another, and two that touch the same text take a pass each.
const MAX_PASSES: usize = 10;

#[derive(Debug, Default)]
pub struct Fixed {
    pub count: usize,
    /// The text that each changed file had before. The workspace has its new text.
    pub originals: BTreeMap<String, String>,
}

/// Fixes until nothing is left to fix, and reports what remains.
pub fn settle(workspace: &mut Workspace, options: &Options) -> (Fixed, Report) {
    let (mut fixed, mut passes) = (Fixed::default(), 0);
    loop {
        let report = lint_with(workspace, &check(workspace), options);
        if passes == MAX_PASSES || !apply_all(workspace, &report, &mut fixed) {
            return (fixed, report);
        }
        passes += 1;
    }
}

/// Says whether anything changed.
fn apply_all(workspace: &mut Workspace, report: &Report, fixed: &mut Fixed) -> bool {
    let mut changed = false;
    for findings in report.findings.chunk_by(|a, b| a.span.file == b.span.file) {
        let source = workspace.source(findings[0].span.file);
        let (edits, count) = compatible_edits(findings);
        let text = apply(source.text(), &edits);
        if source.fault().is_none() && text != source.text() {
            let path = source.path().to_owned();
            fixed.count += count;
            fixed.originals.entry(path.clone()).or_insert_with(|| source.text().to_owned());
            workspace.overlay(&path, Some(text));
            changed = true;
        }
    }
    changed
}

/// The edits of as many safe fixes as do not overlap, in order, and how many fixes that is.
pub fn compatible_edits(findings: &[Finding]) -> (Vec<&Edit>, usize) {
    let safe = findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.safe);
    let mut fixes: Vec<_> = safe.filter_map(|fix| Some((extent(&fix.edits)?, fix))).collect();
    fixes.sort_by_key(|(extent, _)| (extent.start, extent.end));
    fixes.dedup_by(|a, b| a.1.edits == b.1.edits);
    let (mut edits, mut count, mut end) = (Vec::new(), 0, 0);
    for (extent, fix) in fixes {
        if extent.start >= end {
            edits.extend(&fix.edits);
            (count, end) = (count + 1, extent.end);
        }
    }
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    (edits, count)
}

fn extent(edits: &[Edit]) -> Option<Range<usize>> {
    edits
        .iter()
        .map(|edit| edit.range.clone())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

fn apply(text: &str, edits: &[&Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.push_str(&text[copied..edit.range.start]);
        result.push_str(&replacement(text, edit));
        copied = edit.range.end;
    }
    result + &text[copied..]
}

/// What `edit` writes into `text`, with the line ends that `text` has.
pub fn replacement(text: &str, edit: &Edit) -> String {
    with_line_ends_of(text, &edit.text)
}
