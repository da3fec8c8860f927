//! The part of a shared instruction file that forge owns.

use std::ops::Range;

use super::Section;
use crate::base::{BOM, with_line_ends_of};
use crate::parse::markdown::{BlockKind, Markdown};

pub const BEGIN: &str = "<!-- forge:begin -->";
pub const END: &str = "<!-- forge:end -->";

/// Between two sections.
pub const GAP: &str = "\n\n";

/// The bytes from the start of the opening marker to the end of the closing marker's line.
pub fn find(text: &str) -> Option<Range<usize>> {
    let start = marker(text, BEGIN, 0)?;
    Some(start..end_of_line(text, marker(text, END, start + BEGIN.len())?))
}

/// Whether there is a marker that is not part of the file's one block.
pub fn has_stray_marker(text: &str) -> bool {
    let has_any = |text: &str| any_marker(text).is_some();
    has_any(&without(text)) || find(text).is_some_and(|block| has_any(inside(&text[block])))
}

/// `text`, which has no block, without the markers that are left in it.
pub fn without_strays(mut text: String) -> String {
    while let Some(at) = any_marker(&text) {
        text.drain(at..end_of_line(&text, at));
    }
    text
}

fn any_marker(text: &str) -> Option<usize> {
    [BEGIN, END].iter().find_map(|it| marker(text, it, 0))
}

/// The lines between the markers of a block.
pub fn inside(block: &str) -> &str {
    let start = end_of_line(block, 0);
    &block[start..block.rfind(END).unwrap_or(start).max(start)]
}

/// What stands between the markers.
pub fn body(sections: &[Section]) -> String {
    sections.iter().map(|section| &*section.text).collect::<Vec<_>>().join(GAP)
}

/// The block that holds `body`, with the line ends of `file`.
pub fn render(body: &str, file: &str) -> String {
    with_line_ends_of(file, &format!("{BEGIN}\n{body}\n\n{END}\n"))
}

/// `file` with markers around `body`, if it has that text and no block, as after `forge eject`.
pub fn restored(file: &str, body: &str) -> Option<String> {
    let ejected = with_line_ends_of(file, &format!("{body}\n"));
    let starts_line = |&at: &usize| at == 0 || file[..at].ends_with('\n');
    let at = file.find(&ejected).filter(starts_line).filter(|_| find(file).is_none())?;
    Some(format!("{}{}{}", &file[..at], render(body, file), &file[at + ejected.len()..]))
}

/// The hand-written part of a file. The blank line that sets the block off goes with the block.
pub fn without(text: &str) -> String {
    let Some(block) = find(text) else { return text.to_owned() };
    let (before, after) = (&text[..block.start], &text[block.end..]);
    let blank = ["\r\n", "\n"].into_iter().find(|end| before.ends_with(&end.repeat(2)));
    let is_set_off = after.is_empty() || after.starts_with(['\r', '\n']);
    let gap = blank.filter(|_| is_set_off).map_or(0, str::len);
    format!("{}{after}", &before[..before.len() - gap])
}

/// Whether the hand-written part of a file says more than what to import.
pub fn has_prose(text: &str) -> bool {
    let is_prose = |line: &str| !line.is_empty() && !line.starts_with('@');
    without(text).trim_start_matches(BOM).lines().map(str::trim).any(is_prose)
}

/// `text` with its own copies of the markers indented, so that they mark nothing.
pub fn disarmed(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines
        .flat_map(|line| [if [BEGIN, END].contains(&line.trim_end()) { " " } else { "" }, line])
        .collect()
}

/// `text`, and the end of any code block or comment that it leaves open, which would swallow what
/// follows.
pub fn closed(text: String) -> String {
    if !has_fence(&text) && !text.contains("<!--") {
        return text;
    }
    let probe = format!("{text}\n\nprose\n");
    let markdown = Markdown::parse(&probe);
    let Some(open) = markdown.blocks_at(text.len() + 2).next() else { return text };
    let opening = open.extent.of(&probe).trim_start();
    let end = match open.kind {
        BlockKind::Code => &opening[..opening.len() - opening.trim_start_matches(['`', '~']).len()],
        BlockKind::Html if opening.starts_with("<!--") => "-->",
        _ => return text,
    };
    format!("{text}{}{end}", if text.ends_with('\n') { "" } else { "\n" })
}

/// Where the first line that is just `marker` starts. One in a code block is only an example, but
/// the first after an opening marker always closes it, whatever was edited into the block.
fn marker(text: &str, marker: &str, from: usize) -> Option<usize> {
    let mut markdown = None;
    memchr::memmem::find_iter(&text.as_bytes()[from..], marker).map(|at| from + at).find(|&at| {
        let before = text[..at].trim_start_matches(BOM);
        let is_line = (before.is_empty() || before.ends_with('\n'))
            && text[at..end_of_line(text, at)].trim_end() == marker;
        let may_be_code = || from == 0 && has_fence(before);
        is_line
            && !(may_be_code() && markdown.get_or_insert_with(|| Markdown::parse(text)).is_code(at))
    })
}

fn has_fence(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

fn end_of_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}
