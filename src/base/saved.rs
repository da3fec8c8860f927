//! The line ends and byte-order mark that a file was saved with.

use super::BOM;

/// A source file as every host reads it: with no byte-order mark, and plain line ends.
pub fn normalised(text: &str) -> String {
    let text = text.trim_start_matches(BOM);
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text.to_owned() }
}

/// `new` with the line ends that `file` uses.
pub fn with_line_ends_of(file: &str, new: &str) -> String {
    let is_crlf = file.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new.to_owned() }
}
