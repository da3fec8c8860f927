//! forge's entries in a settings file.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::json::JsonFile;
use super::toml::TomlFile;
use super::{Case, Obstacle, Revision};
use crate::base::{BOM, with_line_ends_of};
use crate::emit::manifest::{Part, Record};
use crate::emit::{Setting, Slot, text};
use crate::hook::registration::{self, Owner};

/// A settings file that keeps its comments, order and spacing as it is edited.
pub trait Document {
    fn get(&self, keys: &[String]) -> Result<Option<Json>, Obstacle>;

    /// Makes the tables that lead to it.
    fn set(&mut self, keys: &[String], value: &Json);

    fn remove(&mut self, keys: &[String]);

    fn text(&self) -> String;
}

pub fn revise(
    case: &Case<'_>,
    old: Option<&str>,
    settings: &[Setting],
) -> Result<Revision, Obstacle> {
    let file = old.unwrap_or_default();
    let source = file.trim_start_matches(BOM);
    let mut editor =
        Editor { case, settings, records: Vec::new(), needs_backup: false, changed: false };
    let mut document: Box<dyn Document> = if case.path.ends_with(".toml") {
        Box::new(TomlFile::parse(source)?)
    } else {
        let mut document = JsonFile::parse(case.path, source)?;
        editor.members(&mut document, Slot::Default)?;
        editor.lists(&mut document)?;
        Box::new(document)
    };
    editor.members(&mut *document, Slot::Member)?;

    let Editor { records, needs_backup, changed, .. } = editor;
    let text = if changed { finished(file, &*document) } else { old.map(str::to_owned) };
    Ok(Revision { text, records, needs_backup })
}

/// The edited file, saved as `file` was. `None` if it says nothing any more.
pub fn finished(file: &str, document: &dyn Document) -> Option<String> {
    let text = document.text();
    let said: String = text.chars().filter(|c| !c.is_whitespace()).take(20).collect();
    let mark = &file[..file.len() - file.trim_start_matches(BOM).len()];
    (!["", "{}", r#"{"version":1}"#].contains(&&*said))
        .then(|| format!("{mark}{}", with_line_ends_of(file, &text)))
}

/// Removes what is at `keys`, and each table that this leaves empty.
pub fn prune(document: &mut dyn Document, keys: &[String]) -> Result<(), Obstacle> {
    document.remove(keys);
    for depth in (1..keys.len()).rev() {
        if document.get(&keys[..depth])?.is_some_and(|it| it == serde_json::json!({})) {
            document.remove(&keys[..depth]);
        }
    }
    Ok(())
}

struct Editor<'a> {
    case: &'a Case<'a>,
    settings: &'a [Setting],
    records: Vec<Record>,
    needs_backup: bool,
    changed: bool,
}

impl<'a> Editor<'a> {
    fn members(&mut self, document: &mut dyn Document, slot: Slot) -> Result<(), Obstacle> {
        for keys in self.places(slot) {
            let part = Part::Member(keys.to_vec());
            let wanted = self.wanted(slot, keys).next();
            let found = document.get(keys)?;
            let is_known = self.knows(&part);
            let is_ours = found.as_ref().is_some_and(|found| self.wrote(&part, found));
            // One that the user had first stays the user's.
            if let Some(wanted) = wanted
                .filter(|&it| slot == Slot::Member && (found.as_ref() != Some(it) || is_known))
            {
                self.records.push(self.case.record(part, digest(wanted)));
            }
            if found.as_ref() == wanted || slot == Slot::Default && found.is_some() {
                continue;
            }
            if found.is_some() && !is_ours {
                let obstacle =
                    if is_known { Obstacle::EditedSetting } else { Obstacle::OwnSetting };
                self.needs_backup = self.case.overrule(obstacle(keys.join(".")))?;
            }
            self.changed = true;
            match wanted {
                Some(wanted) => document.set(keys, wanted),
                None => prune(document, keys)?,
            }
        }
        Ok(())
    }

    fn lists(&mut self, document: &mut JsonFile) -> Result<(), Obstacle> {
        for keys in self.places(Slot::Item) {
            let part = Part::Item(keys.to_vec());
            let mut missing: Vec<&Json> = self.wanted(Slot::Item, keys).collect();
            let items = document.items(keys)?.into_iter();
            let (found, added): (Vec<_>, Vec<_>) =
                items.map(|item| parted(item, |handler| owner(handler).is_some())).unzip();
            for &item in &missing {
                if !found.contains(item) || self.wrote(&part, item) || owner(item).is_some() {
                    self.records.push(self.case.record(part.clone(), digest(item)));
                }
            }
            let mut take = |fits: &dyn Fn(&Json) -> bool| {
                missing.iter().position(|item| fits(item)).map(|index| missing.remove(index))
            };
            let outdated: Vec<_> = found
                .iter()
                .enumerate()
                .filter(|(_, item)| take(&|it| it == *item).is_none())
                .collect();
            let (mut removed, mut displaced) = (0, Vec::new());
            for &(index, item) in outdated.iter().rev() {
                // A hook stays in its place, since Codex knows an approved one by its index.
                let successor =
                    owner(item).and_then(|old| take(&|it| owner(it).as_ref() == Some(&old)));
                if !self.wrote(&part, item) {
                    if successor.is_none() && !(owner(item).is_some() && self.knows(&part)) {
                        continue;
                    }
                    self.needs_backup =
                        self.case.overrule(Obstacle::EditedSetting(keys.join(".")))?;
                }
                let kept = added[index].as_ref().or(successor);
                displaced.extend(successor.filter(|_| added[index].is_some()));
                document.replace_item(keys, index, kept);
                removed += usize::from(kept.is_none());
                self.changed = true;
            }
            if removed > 0 && removed == found.len() && missing.is_empty() {
                prune(document, keys)?;
            }
            for item in missing.into_iter().chain(displaced) {
                document.push_item(keys, item);
                self.changed = true;
            }
        }
        Ok(())
    }

    /// The keys that the plan or the manifest has in this slot, the plan's first and in its order.
    fn places(&self, slot: Slot) -> Vec<&'a [String]> {
        let planned = self.settings.iter().filter(|it| it.slot == slot).map(|it| &*it.keys);
        let recorded = self.case.records.iter().filter_map(|record| match (&record.part, slot) {
            (Part::Member(keys), Slot::Member) | (Part::Item(keys), Slot::Item) => Some(&**keys),
            _ => None,
        });
        let mut seen = BTreeSet::new();
        planned.chain(recorded).filter(|keys| !keys.is_empty() && seen.insert(*keys)).collect()
    }

    fn wanted(&self, slot: Slot, keys: &'a [String]) -> impl Iterator<Item = &'a Json> + use<'a> {
        self.settings
            .iter()
            .filter(move |it| it.slot == slot && it.keys == keys)
            .map(|it| &it.value)
    }

    fn knows(&self, part: &Part) -> bool {
        self.case.records.iter().any(|record| record.part == *part)
    }

    fn wrote(&self, part: &Part, value: &Json) -> bool {
        let digest = digest(value);
        self.case.records.iter().any(|record| record.part == *part && record.digest == digest)
    }
}

/// A group of hooks with forge's handlers alone, and with those that the user added to it, if any.
pub fn parted(mut entry: Json, is_ours: impl Fn(&Json) -> bool) -> (Json, Option<Json>) {
    let handlers = entry["hooks"].as_array().into_iter().flatten().cloned();
    let (ours, added): (Vec<_>, Vec<_>) = handlers.partition(is_ours);
    if ours.is_empty() || added.is_empty() {
        return (entry, None);
    }
    let mut rest = entry.clone();
    (entry["hooks"], rest["hooks"]) = (ours.into(), added.into());
    (entry, Some(rest))
}

/// Whose a hook entry is, even if another of forge's handlers has been moved to its group.
fn owner(entry: &Json) -> Option<Owner> {
    registration::owner(entry)
        .or_else(|| entry.get("hooks")?.as_array()?.iter().find_map(registration::owner))
}

/// A host that saves its settings may put their keys in another order.
fn digest(value: &Json) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    text::digest(sorted.to_string().as_bytes())
}
