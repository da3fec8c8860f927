//! Gets byte ranges out of serde_yaml. It lends keys and simple strings straight from its input, so
//! their addresses say where they are. Anything else lies just after what was read before it.

use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, IgnoredAny, VariantAccess};

use super::repair::Repair;
use crate::parse::data::{Entry, Node, SyntaxError, Value};

const MAX_BYTES: usize = 64 << 10;
/// The parser takes quadratic time over nested brackets.
const MAX_BRACKETS: usize = 2000;
/// What aliases may expand to, counted in bytes of text and in nodes.
const MAX_EXPANSION: usize = 4 * MAX_BYTES;

pub(super) fn excess(yaml: &str) -> Option<String> {
    if yaml.len() > MAX_BYTES {
        return Some(format!("it is over forge's limit of {} KiB", MAX_BYTES >> 10));
    }
    let brackets = memchr::memchr2_iter(b'[', b'{', yaml.as_bytes()).count();
    (brackets > MAX_BRACKETS)
        .then(|| format!("it is over forge's limit of {MAX_BRACKETS} brackets"))
}

pub fn is_collection(value: &str) -> bool {
    value.ends_with([']', '}'])
        && excess(value).is_none()
        && serde_yaml::from_str::<IgnoredAny>(value).is_ok()
}

pub fn read(text: &str, repair: &Repair<'_>) -> Result<Node, SyntaxError> {
    let start = repair.start;
    if let Some(message) = excess(&repair.yaml) {
        return Err(SyntaxError { range: start..start, message });
    }
    let mut reader = Reader { text, repair, cursor: start, budget: MAX_EXPANSION };
    reader.deserialize(serde_yaml::Deserializer::from_str(&repair.yaml)).map_err(|error| {
        let offset = error.location().map_or(0, |location| location.index());
        let last = text[..start + repair.yaml.len()].trim_end().len().max(start);
        let at = text.floor_char_boundary(last.min(start + offset));
        let message = error.to_string();
        // Its lines count from the fence, so they would mislead.
        let reason = [" at line ", " at position "].iter().find_map(|it| message.split_once(it));
        let message = reason.map_or(message.as_str(), |(reason, _)| reason).to_owned();
        SyntaxError { range: at..text.ceil_char_boundary(last.min(at + 1)), message }
    })
}

struct Reader<'a> {
    text: &'a str,
    repair: &'a Repair<'a>,
    /// The end of what was last read.
    cursor: usize,
    budget: usize,
}

impl Reader<'_> {
    /// The YAML from `offset` on, as it is written.
    fn rest(&self, offset: usize) -> &str {
        self.text.get(offset..self.repair.start + self.repair.yaml.len()).unwrap_or_default()
    }

    /// Where the next value starts, past the signs that lead up to it.
    fn next_start(&self) -> usize {
        let rest = self.rest(self.cursor);
        let value = rest.trim_start_matches(|c: char| c.is_whitespace() || ":,-".contains(c));
        self.cursor + rest.len() - value.len()
    }

    fn node<E: de::Error>(&mut self, range: Range<usize>, value: Value) -> Result<Node, E> {
        let cost = 1 + if let Value::Text(text) = &value { text.len() } else { 0 };
        let left = self.budget.checked_sub(cost);
        self.budget = left.ok_or_else(|| E::custom("its aliases expand past forge's limit"))?;
        // An alias points back at its anchor.
        self.cursor = self.cursor.max(range.end);
        Ok(Node { range, value })
    }

    fn word<E: de::Error>(&mut self, value: Value) -> Result<Node, E> {
        let start = self.next_start();
        let rest = self.rest(start);
        let length = rest.find(|c: char| c.is_whitespace() || ",:]}".contains(c));
        self.node(start..start + length.unwrap_or(rest.len()), value)
    }

    /// Steps over a collection's opening bracket, and says where the collection starts.
    fn open(&mut self) -> usize {
        let start = self.next_start();
        self.cursor = start + usize::from(self.rest(start).starts_with(['[', '{']));
        start
    }

    fn close<E: de::Error>(&mut self, start: usize, value: Value) -> Result<Node, E> {
        let next = self.next_start();
        let is_flow =
            self.rest(start).starts_with(['[', '{']) && self.rest(next).starts_with([']', '}']);
        self.node(start..if is_flow { next + 1 } else { self.cursor }, value)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for &mut Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(self.cursor..self.cursor, Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.word(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.word(Value::Number(value))
    }

    fn visit_borrowed_str<E: de::Error>(self, value: &'de str) -> Result<Node, E> {
        let yaml = &*self.repair.yaml;
        let offset = value.as_ptr().addr().wrapping_sub(yaml.as_ptr().addr());
        let Some(before) = yaml.get(..offset) else { return self.visit_str(value) };
        let quote = usize::from(before.ends_with(['"', '\'']));
        let start = self.repair.start + offset;
        let range = start - quote..start + value.len() + quote;
        let is_stand_in =
            self.repair.quoted.binary_search_by_key(&range.start, |it| it.start).is_ok();
        let value = if is_stand_in { &self.text[range.clone()] } else { value };
        self.node(range, Value::Text(value.to_owned()))
    }

    /// Escaped or folded text, which runs to the last line that is indented under its first.
    fn visit_str<E: de::Error>(self, value: &str) -> Result<Node, E> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let start = self.next_start();
        let outer = indent(self.text[..start].rsplit('\n').next().unwrap_or_default());
        let mut lines = self.rest(start).split_inclusive('\n');
        let first = lines.next().map_or(0, str::len);
        let below = lines.take_while(|line| line.trim().is_empty() || indent(line) > outer);
        let written = &self.rest(start)[..first + below.map(str::len).sum::<usize>()];
        self.node(start..start + written.trim_end().len(), Value::Text(value.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (start, mut items) = (self.open(), Vec::new());
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.close(start, Value::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (start, mut entries) = (self.open(), Vec::new());
        while let Some(key) = access.next_key_seed(&mut *self)? {
            let name = key.as_str().unwrap_or(&self.text[key.range.clone()]).to_owned();
            let key_range = key.range_of(&name, self.text);
            entries.push(Entry { key: name, key_range, node: access.next_value_seed(&mut *self)? });
        }
        self.close(start, Value::Map(entries))
    }

    /// A `!tag`, which hosts pass over.
    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        access.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}
