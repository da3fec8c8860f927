use std::cell::OnceCell;

use serde::de::DeserializeOwned;
use thiserror::Error;

use super::gate::cut;
use super::{END, Gate, TITLE, VERSION, checksum};
use crate::base::BOM;
use crate::facts::Programs;
use crate::host::Host;
use crate::model::{Builtin, Event, Guard, Mark, Program, Trigger};

/// Why a table cannot be used. Each completes "the decision table …".
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Damage {
    #[error("is cut short")]
    Truncated,
    #[error("is not text")]
    NotText,
    #[error("holds a merge conflict")]
    Conflict,
    #[error("was written by a newer forge")]
    Newer,
    #[error("is damaged at `{0}`")]
    Garbled(String),
}

impl Damage {
    /// `text` starts where the damage was noticed.
    fn at(text: &str) -> Self {
        let first = cut(text, b'\n').0.chars().filter(|c| !c.is_control());
        Self::Garbled(first.take(40).collect())
    }

    /// What is better said of the whole table.
    fn explained(self, table: &str) -> Self {
        match self {
            Self::Newer => self,
            _ if table.lines().any(|line| line.starts_with("<<<<<<<")) => Self::Conflict,
            _ if !table.lines().any(|line| line == END) => Self::Truncated,
            _ => self,
        }
    }
}

pub struct Table<'t> {
    targets: &'t str,
    pub guards: Vec<Row<'t, Guard>>,
    pub marks: Vec<Row<'t, Mark>>,
    programs: Vec<Row<'t, Program>>,
    /// Damage that was met in a program, where it could not be reported.
    hidden: OnceCell<Damage>,
}

pub struct Row<'t, T> {
    pub name: &'t str,
    pub gate: Gate<'t>,
    /// A [`bit`] for each trigger.
    triggers: u16,
    body: &'t str,
    decoded: OnceCell<Box<T>>,
}

impl<'t> Table<'t> {
    /// Checks that every entry is intact, and decodes none.
    pub fn parse(text: &'t str) -> Result<Self, Damage> {
        Self::entries(text.trim_start_matches(BOM)).map_err(|damage| damage.explained(text))
    }

    fn entries(text: &'t str) -> Result<Self, Damage> {
        let (title, mut rest) = cut(text, b'\n');
        let mut table = Self {
            targets: targets(title.trim_ascii_end())?,
            guards: Vec::new(),
            marks: Vec::new(),
            programs: Vec::new(),
            hidden: OnceCell::new(),
        };
        let closing = memchr::memmem::Finder::new("\n}");
        loop {
            rest = rest.trim_ascii_start();
            let Some(end) = closing.find(rest.as_bytes()) else {
                return if rest.trim_ascii_end() == END {
                    Ok(table)
                } else {
                    Err(Damage::at(rest))
                };
            };
            let (entry, after) = rest.split_at(end + 2);
            let (sum, next) = after.split_at_checked(" 5d0c1e7a".len()).unwrap_or_default();
            table.add(entry).filter(|()| is_intact(entry, sum)).ok_or_else(|| Damage::at(rest))?;
            rest = next;
        }
    }

    fn add(&mut self, entry: &'t str) -> Option<()> {
        let head = cut(entry, b'\n').0.trim_ascii_end().strip_suffix(" {")?;
        let body = &entry[head.len()..];
        if let Some(name) = head.strip_prefix("program ") {
            let decoded = OnceCell::new();
            self.programs.push(Row { name, gate: Gate(""), triggers: 0, body, decoded });
        } else if let Some(head) = head.strip_prefix("guard ") {
            self.guards.push(Row::triggered(head, body)?);
        } else {
            self.marks.push(Row::triggered(head.strip_prefix("mark ")?, body)?);
        }
        Some(())
    }

    pub fn is_for(&self, host: Host) -> bool {
        self.targets.split(' ').any(|target| target.parse() == Ok(host))
    }

    /// Whether a guard or a mark calls `builtin`. It decodes none.
    pub fn calls(&self, builtin: Builtin) -> bool {
        let call = format!("[\"{builtin}\"");
        let guards = self.guards.iter().map(|row| row.body);
        guards.chain(self.marks.iter().map(|row| row.body)).any(|body| body.contains(&call))
    }

    /// Fails if a program that was looked up could not be decoded.
    pub fn soundness(&self) -> Result<(), Damage> {
        self.hidden.get().cloned().map_or(Ok(()), Err)
    }

    /// Decodes every entry.
    pub fn verify(&self) -> Result<(), Damage> {
        self.guards.iter().try_for_each(|row| row.get().map(drop))?;
        self.marks.iter().try_for_each(|row| row.get().map(drop))?;
        self.programs.iter().try_for_each(|row| row.get().map(drop))
    }
}

impl Programs for Table<'_> {
    fn program(&self, name: &str) -> Option<&Program> {
        let row = self.programs.iter().find(|row| row.name == name)?;
        let program = row.decode(|program| name.clone_into(&mut program.name));
        program.map_err(|damage| self.hidden.set(damage)).ok()
    }
}

fn targets(title: &str) -> Result<&str, Damage> {
    let parts = title.strip_prefix(TITLE).map(|rest| rest.split_once(' ').unwrap_or((rest, "")));
    match parts.map(|(version, targets)| (version.parse::<u32>(), targets)) {
        Some((Ok(VERSION), targets)) => Ok(targets),
        Some((Ok(version), _)) if version > VERSION => Err(Damage::Newer),
        _ => Err(Damage::at(title)),
    }
}

fn is_intact(entry: &str, sum: &str) -> bool {
    // git may have checked the table out with CRLF.
    u64::from_str_radix(sum.trim_ascii_start(), 16)
        .is_ok_and(|sum| sum == checksum(entry) || sum == checksum(&entry.replace("\r\n", "\n")))
}

fn bit(trigger: Trigger) -> u16 {
    1 << (2 * trigger.event as u16 + u16::from(trigger.after))
}

impl<'t, T> Row<'t, T> {
    /// Reads `NAME on read on write: GATE`.
    fn triggered(head: &'t str, body: &'t str) -> Option<Self> {
        let (name, rest) = cut(head, b' ');
        let (mut events, gate) = cut(rest, b':');
        let mut triggers = 0;
        while !events.is_empty() {
            let before = events.strip_prefix("on ");
            let rest = before.or_else(|| events.strip_prefix("after "))?;
            let event;
            (event, events) = cut(rest, b' ');
            triggers |=
                bit(Trigger { event: event.parse::<Event>().ok()?, after: before.is_none() });
        }
        (triggers != 0).then(|| Self {
            name,
            gate: Gate(gate),
            triggers,
            body,
            decoded: OnceCell::new(),
        })
    }

    pub fn has(&self, trigger: Trigger) -> bool {
        self.triggers & bit(trigger) != 0
    }
}

impl<T: DeserializeOwned> Row<'_, T> {
    /// The entry, without the name and triggers that the row has.
    pub fn get(&self) -> Result<&T, Damage> {
        self.decode(|_| {})
    }

    fn decode(&self, finish: impl FnOnce(&mut T)) -> Result<&T, Damage> {
        if let Some(decoded) = self.decoded.get() {
            return Ok(decoded);
        }
        let mut json = serde_json::Deserializer::from_str(self.body);
        // The checker has limited the depth, and its limit is higher.
        json.disable_recursion_limit();
        let mut decoded = Box::new(T::deserialize(&mut json).map_err(|_| Damage::at(self.name))?);
        finish(&mut decoded);
        Ok(self.decoded.get_or_init(|| decoded))
    }
}
