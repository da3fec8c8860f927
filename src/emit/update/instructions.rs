//! forge's block in an instruction file.
//!
//! Nothing in the block says where a section starts, since Codex would pay for every marker. The
//! block is forge's if it can be cut, at blank lines, into texts that forge wrote or would write.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{Case, Obstacle, Revision, conflict};
use crate::base::{BOM, normalised, with_line_ends_of};
use crate::emit::block::{self, BEGIN, END, GAP};
use crate::emit::manifest::{Part, Record};
use crate::emit::{Section, text};

pub fn revise(
    case: &Case<'_>,
    old: Option<&str>,
    sections: &[Section],
    opening: Option<&str>,
) -> Result<Revision, Obstacle> {
    let record = |it: &Section| {
        case.record(Part::Section(it.name.clone()), text::digest(it.text.as_bytes()))
    };
    let records: Vec<Record> = sections.iter().map(record).collect();
    let (file, body) = (old.or(opening).unwrap_or_default(), block::body(sections));
    let block = block::render(&body, file);
    if block::has_stray_marker(file) {
        let fault =
            format!("must have one `{BEGIN}` line and one `{END}` line after it, or neither");
        return Err(Obstacle::Malformed(fault));
    }

    let Some(range) = block::find(file) else {
        let text = match old.or(opening) {
            kept if sections.is_empty() => kept.map(str::to_owned),
            _ => Some(with_new_block(file, &body, &block)),
        };
        return Ok(Revision { text, records, needs_backup: false });
    };
    let found = normalised(block::inside(&file[range.clone()]));
    let found = found.trim_matches('\n');
    if found == body && !sections.is_empty() {
        return Ok(Revision { text: Some(file.to_owned()), records, needs_backup: false });
    }
    let needs_backup = !is_as_written(case, found, &records)
        && (conflict::is_in(found.as_bytes(), body.as_bytes()) || {
            let changed = sections.iter().find(|section| !found.contains(&section.text));
            case.overrule(Obstacle::EditedBlock(changed.map(|section| section.source)))?
        });
    let text = if sections.is_empty() {
        Some(block::without(file)).filter(|rest| !rest.trim_start_matches(BOM).trim().is_empty())
    } else {
        Some(format!("{}{block}{}", &file[..range.start], &file[range.end..]))
    };
    Ok(Revision { text, records, needs_backup })
}

fn with_new_block(file: &str, body: &str, block: &str) -> String {
    let newline = with_line_ends_of(file, "\n");
    let revised = match block::restored(file, body) {
        Some(restored) => restored,
        None if file.trim_start_matches(BOM).is_empty() => format!("{file}{block}"),
        None if file.ends_with('\n') => format!("{file}{newline}{block}"),
        None => format!("{file}{newline}{newline}{block}"),
    };
    if block::find(&revised).is_some() {
        return revised;
    }
    // The file ends within a code block, where the markers would be only an example.
    let rest = file.trim_start_matches(BOM);
    format!("{}{block}{newline}{rest}", &file[..file.len() - rest.len()])
}

fn is_as_written(case: &Case<'_>, found: &str, planned: &[Record]) -> bool {
    let known = case.records.iter().chain(planned).map(|record| (&*record.digest, &record.part));
    let Some(present) = cut(found, &known.collect()) else { return false };
    // To delete a section is to edit the block too.
    let wanted: BTreeSet<&Part> = planned.iter().map(|record| &record.part).collect();
    let present = BTreeSet::from_iter(present);
    let was_deleted = |old: &Record| !present.contains(&old.part) && wanted.contains(&old.part);
    !(case.is_settled && case.records.iter().any(was_deleted))
}

/// Cuts `found` into known sections, and says which they are.
fn cut<'a>(found: &str, known: &FxHashMap<&str, &'a Part>) -> Option<Vec<&'a Part>> {
    let paragraphs: Vec<&str> = found.split(GAP).filter(|_| !found.is_empty()).collect();
    // Each attempt is a section that has begun, and the paragraph that it may take in next.
    let mut attempts = vec![(Xxh3::new(), 0, 0)];
    let mut present = Vec::new();
    let mut tried = vec![false; paragraphs.len() + 1];
    while let Some((hash, start, next)) = attempts.last_mut() {
        if *start == paragraphs.len() {
            return Some(present);
        }
        let Some(paragraph) = paragraphs.get(*next) else {
            attempts.pop();
            present.pop();
            continue;
        };
        hash.update(if next > start { GAP.as_bytes() } else { &[] });
        hash.update(paragraph.as_bytes());
        *next += 1;
        let next = *next;
        if let Some(&part) = known.get(&*text::spell(hash.digest()))
            && !std::mem::replace(&mut tried[next], true)
        {
            present.push(part);
            attempts.push((Xxh3::new(), next, next));
        }
    }
    None
}
