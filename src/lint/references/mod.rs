//! What a file refers to, and whether that is there.
//!
//! A link or an import says that it is a reference. A path or a name in the text does not, so it
//! is judged stale only where the tree shows that it was meant to be found (`evidence`), and
//! neither the words around it (`wording`) nor the rest of the page (`surroundings`) make it an example
//! or an output.

mod catalog;
mod commands;
mod evidence;
mod index_drift;
mod links;
mod manifests;
mod mentions;
mod names;
mod page;
mod paths;
mod reference;
mod removals;
mod screen;
mod stale_ref;
mod stale_symbol;
mod surroundings;
mod tasks;
mod wording;

use std::sync::OnceLock;

pub use catalog::names;
use page::Page;
pub use reference::{Fault, Kind, Location, Reference, Target};
use rustc_hash::FxHashSet;

pub use stale_symbol::STALE_SYMBOL;

use super::inventory::{File, Place, Role};
use super::{Context, Lint};
use crate::base::path;
pub use crate::base::path::relative;

pub static LINTS: &[Lint] = &[
    Lint { rule: &stale_ref::STALE_REF, check: stale_ref::check },
    Lint { rule: &stale_symbol::STALE_SYMBOL, check: stale_symbol::check },
    Lint { rule: &index_drift::INDEX_DRIFT, check: index_drift::check },
];

/// What the rules learn about the tree, each part when first needed.
#[derive(Default)]
pub struct Index {
    plugins: OnceLock<catalog::Plugins>,
    skills: OnceLock<catalog::Catalog>,
    agents: OnceLock<catalog::Catalog>,
    manifests: OnceLock<manifests::Manifests>,
    /// The paths that one of the project's own files tells an agent to create.
    outputs: OnceLock<FxHashSet<String>>,
    /// Set by [`consult_history`], and only where there is a history.
    absent_symbols: OnceLock<FxHashSet<String>>,
}

/// Parses what the [`Index`] will need of `file`, so that its first user need not do it all alone.
pub fn parse_ahead(context: &Context<'_>, file: &File) {
    if matches!(file.role, Role::Skill | Role::Agent | Role::Command) {
        file.source(context.workspace).frontmatter();
    }
    if file.place == Place::Project && path::is_markdown(&file.path) {
        file.source(context.workspace).markdown();
    }
}

/// Asks git about the names in all of `files` at once.
pub fn consult_history(context: &Context<'_>, files: &[&File]) {
    if context.history.is_some() {
        _ = context.references.absent_symbols.set(stale_symbol::absent(context, files));
    }
}

/// The references in a Markdown file, in the order of the text.
pub fn of(context: &Context<'_>, file: &File) -> Vec<Reference> {
    Page::new(context, file).map(|page| on(&page)).unwrap_or_default()
}

fn on(page: &Page<'_>) -> Vec<Reference> {
    let mut found = Vec::new();
    let commands = commands::find(page);
    paths::collect(page, mentions::find(page, &commands), &mut found);
    tasks::collect(page, &commands, &mut found);
    surroundings::excuse_generic_advice(page, &mut found);
    links::collect(page, &mut found);
    names::collect(page, &mut found);
    found.sort_by_key(|reference| (reference.range.start, reference.kind == Kind::Path));
    found.dedup_by_key(|reference| reference.range.start);
    found
}
