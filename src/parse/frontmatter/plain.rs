//! A shortcut for the usual frontmatter: a key on each line, with plain text, a flag or a list.

use std::ops::Range;

use super::yaml::excess;
use crate::base::words::range_in;
use crate::parse::data::{Entry, Node, Value};

/// The words that start with a letter and are not text, in any of their spellings.
const KEYWORDS: [&str; 3] = ["true", "false", "null"];

/// YAML stops looking for a key's colon after 1,024 characters.
const LONGEST_KEY: usize = 1000;

/// `None` if the YAML at `yaml` is anything more, or anything less.
pub fn read(text: &str, yaml: Range<usize>) -> Option<Node> {
    let yaml = Some(&text[yaml]).filter(|yaml| excess(yaml).is_none())?;
    let entries: Vec<_> = yaml.lines().map(|line| entry(text, line)).collect::<Option<_>>()?;
    let range = entries.first()?.key_range.start..entries.last()?.node.range.end;
    Some(Node { range, value: Value::Map(entries) })
}

fn entry(text: &str, line: &str) -> Option<Entry> {
    let is_key_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let (key, rest) = line.split_at(line.bytes().take_while(is_key_part).count());
    let written = rest.strip_prefix(": ")?.trim_matches(' ');
    let node = match written.strip_prefix('[') {
        Some(rest) => {
            let items =
                rest.strip_suffix(']').filter(|it| !it.contains(['[', ']', '{', '}', ':', '?']))?;
            let items = items.split(',').map(|item| scalar(text, item.trim_matches(' ')));
            Node {
                range: range_in(text, written),
                value: Value::List(items.collect::<Option<_>>()?),
            }
        }
        None => scalar(text, written)?,
    };
    (key.len() < LONGEST_KEY && is_bare_text(key)).then(|| Entry {
        key: key.to_owned(),
        key_range: range_in(text, key),
        node,
    })
}

fn scalar(text: &str, written: &str) -> Option<Node> {
    let plain = match written.strip_prefix('"') {
        Some(rest) => {
            rest.strip_suffix('"').filter(|it| !it.is_empty() && !it.contains(['"', '\\']))
        }
        None => Some(written).filter(|it| is_bare_text(it)),
    };
    let value = match plain.filter(|it| is_printable(it)) {
        Some(plain) => Value::Text(plain.to_owned()),
        None => Value::Bool(written.parse().ok()?),
    };
    Some(Node { range: range_in(text, written), value })
}

fn is_bare_text(written: &str) -> bool {
    let bytes = written.as_bytes();
    let is_syntax = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_none_or(|&next| next == b' '),
        _ => bytes[at - 1] == b' ',
    };
    written.starts_with(|first: char| first.is_ascii_alphabetic())
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(written))
        && !memchr::memchr2_iter(b':', b'#', bytes).any(is_syntax)
}

fn is_printable(text: &str) -> bool {
    let is_special = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    // Without an early exit, the test of the bytes is vectorised.
    text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte))
        || !text.contains(is_special)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::super::{Dialect, yaml};

    #[test]
    fn it_agrees_with_the_full_parser() {
        let key = prop_oneof![9 => "[a-c][a-c_1-]{0,3}", 1 => "(True|null|1|-a|a b|)"];
        let rare = "([ -~]|[\t\r\u{1b}\u{85}\u{a0}\u{2028}\u{feff}\u{ffff}é語😀]|: | #|inf|nan|NULL|false)";
        let pieces = prop::collection::vec(prop_oneof![2 => "[a-c] ?", 1 => rare], 0..4);
        let scalar =
            ("\"?", pieces).prop_map(|(quote, it)| format!("{quote}{}{quote}", it.concat()));
        let scalar = prop_oneof![8 => scalar, 1 => "true|false"].boxed();
        let list = (prop::collection::vec(scalar.clone(), 0..3), " ?, ?");
        let list = list.prop_map(|(items, comma)| format!("[{}]", items.join(&comma)));
        let line = (key, ":  ?", prop_oneof![scalar, list], " ?\r?\n");
        let line = line.prop_map(|(key, colon, value, end)| [key, colon, value, end].concat());
        let taken = Cell::new(0);
        let result = crate::base::seeded(10_000).run(&prop::collection::vec(line, 1..3), |lines| {
            let text = &format!("---\n{}", lines.concat());
            if let Some(node) = super::read(text, 4..text.len()) {
                taken.update(|taken| taken + 1);
                let full = yaml::read(text, &Dialect::Strict.repair(text, 4..text.len()));
                prop_assert_eq!(Ok(node), full);
            }
            Ok(())
        });
        result.unwrap();
        assert!(taken.get() > 1500, "only {taken:?} were plain");
    }
}
