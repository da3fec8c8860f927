//! What marks and `once` remember of one conversation.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{Builtin, Once};

/// Past this many, the key that was recorded longest ago is forgotten.
const MAX_KEYS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// How many records there have been.
    position: i64,
    marks: BTreeMap<String, Tally>,
    /// By a digest of the mark and key, since a key can be long or private.
    keys: BTreeMap<String, Tally>,
    /// The `once` guards that have spoken.
    guards: BTreeMap<String, Tally>,
    /// Whether the last end of a turn was refused, on a host that does not keep track.
    pub(super) sent_back: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[i64; 3]", into = "[i64; 3]")]
struct Tally {
    session: i64,
    turn: i64,
    last: i64,
}

impl From<[i64; 3]> for Tally {
    fn from([session, turn, last]: [i64; 3]) -> Self {
        Self { session, turn, last }
    }
}

impl From<Tally> for [i64; 3] {
    fn from(tally: Tally) -> Self {
        [tally.session, tally.turn, tally.last]
    }
}

impl Tally {
    fn add(&mut self, position: i64) {
        *self = Self { session: self.session + 1, turn: self.turn + 1, last: position };
    }
}

impl Memory {
    pub fn begin_turn(&mut self) {
        let tallies = [&mut self.marks, &mut self.keys, &mut self.guards];
        tallies.into_iter().flat_map(BTreeMap::values_mut).for_each(|tally| tally.turn = 0);
    }

    /// `counted` has the keys of this call so far. Each counts once, so no call steps over a number.
    pub fn record(&mut self, mark: &str, keys: &[&str], counted: &mut BTreeSet<String>) {
        self.position += 1;
        self.marks.entry(mark.to_owned()).or_default().add(self.position);
        for key in keys.iter().map(|key| keyed(mark, key)) {
            let tally = self.keys.entry(key.clone()).or_default();
            if counted.insert(key) {
                tally.add(self.position);
            }
            tally.last = self.position;
        }
        while self.keys.len() > MAX_KEYS {
            let oldest = self.keys.values().map(|tally| tally.last).min();
            self.keys.retain(|_, tally| Some(tally.last) != oldest);
        }
    }

    /// Answers `turn.count` and its kin.
    pub fn recall(&self, question: Builtin, mark: &str, key: Option<&str>) -> i64 {
        let tally =
            key.map_or_else(|| self.marks.get(mark), |key| self.keys.get(&keyed(mark, key)));
        let tally = tally.copied().unwrap_or_default();
        match question {
            Builtin::TurnCount => tally.turn,
            Builtin::SessionCount => tally.session,
            Builtin::TurnLast if tally.turn == 0 => 0,
            _ => tally.last,
        }
    }

    pub fn has_spoken(&self, guard: &str, once: Once) -> bool {
        self.guards.get(guard).is_some_and(|tally| once == Once::Session || tally.turn > 0)
    }

    pub fn note_spoken(&mut self, guard: &str) {
        self.guards.entry(guard.to_owned()).or_default().add(self.position);
    }
}

fn keyed(mark: &str, key: &str) -> String {
    digest(&format!("{mark} {key}"))
}

/// A short name for any text, the same in every run.
pub(super) fn digest(text: &str) -> String {
    let mut hex = sha1_smol::Sha1::from(text).digest().to_string();
    hex.truncate(16);
    hex
}
