//! What the rules know of the project as a whole. It holds while no file comes or goes.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{File, Inventory, SKILL_FILE};
use super::levels::matches_any;
use super::{document, references, style};
use crate::base::{Finding, Glob, Level, path};
use crate::emit::block;
use crate::emit::manifest::Manifest;
use crate::model::Model;
use crate::workspace::{Entry, EntryKind, Source, Workspace};

pub struct Survey {
    pub(super) inventory: Inventory,
    /// Files that no host loads, and that the project or the user asks to have checked. Sorted.
    others: Vec<File>,
    manifest: Manifest,
    pub(super) references: references::Index,
    pub(super) style: style::Index,
    pub(super) documents: document::Index,
}

impl Survey {
    pub fn new(workspace: &Workspace, model: &Model) -> Self {
        Self::with_files(workspace, model, &[])
    }

    /// Takes in the Markdown files among `named`, even those that no host loads.
    pub(super) fn with_files(workspace: &Workspace, model: &Model, named: &[String]) -> Self {
        let entries = workspace.tree().entries();
        let (inventory, ()) =
            rayon::join(|| Inventory::new(workspace, model), || read_ahead(workspace, entries));
        Self {
            others: other_files(workspace, model, &inventory, named),
            inventory,
            manifest: Manifest::read(workspace),
            references: references::Index::default(),
            style: style::Index::default(),
            documents: document::Index::default(),
        }
    }

    pub fn find(&self, path: &str) -> Option<&File> {
        self.inventory.get(path).or_else(|| {
            let index = self.others.binary_search_by(|file| file.path.as_str().cmp(path));
            index.ok().map(|index| &self.others[index])
        })
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &File> {
        self.inventory.files.iter().chain(&self.others)
    }

    pub fn is_generated(&self, path: &str) -> bool {
        self.manifest.generates(path)
    }

    fn generated_part(&self, source: &Source) -> Option<Range<usize>> {
        let whole = self.is_generated(source.path()).then_some(0..usize::MAX);
        whole.or_else(|| block::find(source.text()))
    }

    /// An edit to what forge wrote would stop the next build, so its findings point to the source.
    pub(super) fn withhold_fixes(&self, source: &Source, findings: &mut [Finding]) {
        if findings.is_empty() {
            return;
        }
        let Some(generated) = self.generated_part(source) else { return };
        for finding in findings.iter_mut().filter(|it| generated.contains(&it.span.start)) {
            let help = finding.help.take().map(|help| help + "; ").unwrap_or_default();
            finding.help = Some(help + "`forge build` wrote this text, so change its source");
            finding.fix = None;
        }
    }

    /// Drops the findings that generated text has only because it copies a faulty source. Where the
    /// source is not linted, one copy speaks for all.
    pub fn drop_copies(&self, workspace: &Workspace, findings: &mut Vec<Finding>) {
        if self.manifest.records().is_empty() {
            return;
        }
        let files: FxHashSet<_> = findings.iter().map(|it| it.span.file).collect();
        let part = |file| Some((file, self.generated_part(workspace.source(file))?));
        let parts: FxHashMap<_, _> = files.into_iter().filter_map(part).collect();
        let is_generated = |it: &Finding| {
            parts.get(&it.span.file).is_some_and(|part| part.contains(&it.span.start))
        };
        let identity = |it: &Finding| {
            let source = workspace.source(it.span.file);
            let line = source.lines().range(source.lines().line_of(it.span.start));
            (it.rule.name, it.message.clone(), source.text()[line].trim())
        };
        let originals = findings.iter().filter(|it| !is_generated(it));
        let mut firsts: FxHashMap<_, _> = originals.map(|it| (identity(it), None)).collect();
        findings.retain(|it| {
            let file = Some(it.span.file);
            !is_generated(it) || *firsts.entry(identity(it)).or_insert(file) == file
        });
    }
}

/// The inventory is taken on one core. The others parse the files that are sure to be in it.
fn read_ahead(workspace: &Workspace, entries: &[Entry]) {
    let named = |name| {
        entries
            .par_iter()
            .filter(move |it| it.kind == EntryKind::File && path::file_name(&it.path) == name)
    };
    // From the end, so as not to wait for the same file as the inventory.
    let manifests: Vec<_> = named("plugin.json").collect();
    manifests.par_iter().rev().for_each(|it| _ = workspace.open(&it.path).json());
    named(SKILL_FILE).for_each(|it| _ = workspace.open(&it.path).frontmatter());
}

fn other_files(
    workspace: &Workspace,
    model: &Model,
    inventory: &Inventory,
    named: &[String],
) -> Vec<File> {
    let widening = (model.lints.iter())
        .filter(|block| block.levels.iter().any(|&(_, level)| level != Level::Off))
        .flat_map(|block| &block.paths);
    let budgeted = model.budgets.iter().flat_map(|budget| budget.paths.iter().flatten());
    let globs: Vec<Glob> = widening.chain(budgeted).cloned().collect();
    if globs.is_empty() && model.documents.is_empty() && named.is_empty() {
        return Vec::new();
    }
    let named: FxHashSet<&str> = named.iter().map(String::as_str).collect();
    let is_wanted = |path: &str| {
        matches_any(&globs, path)
            || model.documents.iter().any(|document| document.covers(path))
            || named.contains(path) && path::is_markdown(path)
    };
    (workspace.tree().entries().par_iter())
        .filter(|entry| entry.kind == EntryKind::File && is_wanted(&entry.path))
        .filter(|entry| inventory.get(&entry.path).is_none())
        .map(|entry| File::other(&entry.path))
        .collect()
}
