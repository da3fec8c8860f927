//! The way out: forge's hooks, markers and records go, and the text stays.

use std::collections::BTreeSet;

use super::entries::{Document, finished, parted, prune};
use super::json::JsonFile;
use super::{Change, Obstacle, Refusal, Update, blocker, is_writable};
use crate::base::{BOM, with_line_ends_of};
use crate::emit::manifest::{self, Manifest, Part};
use crate::emit::{Found, RECORDS, Site, block};
use crate::hook::registration::{self, Owner, Scope};
use crate::host::Host;
use crate::table;

/// Needs no model, and no manifest either for the usual files, so a broken project can leave too.
pub fn eject(site: &dyn Site, scope: Scope) -> Update {
    let manifest = Manifest::parse(&site.text(manifest::PATH).unwrap_or_default());
    let layout = |host: &Host| {
        if scope == Scope::User { host.output().user() } else { host.output().project() }
    };
    let usual = Host::ALL.iter().filter_map(|host| site.resolve_links(layout(host).instructions?));
    let recorded =
        manifest.records().iter().filter(|record| matches!(record.part, Part::Section(_)));
    let instructions: BTreeSet<String> =
        usual.chain(recorded.map(|record| record.path.clone())).collect();

    let mut update = Update::default();
    let mut edit = |path: &str, edit: &dyn Fn(&str) -> Result<Option<String>, Obstacle>| {
        let bytes = match site.look(path) {
            Ok(Found::File { bytes, .. }) => bytes,
            // Hooks that were left without their table would stop every tool call.
            other => {
                let has_ours = manifest.records().iter().any(|record| record.path == path);
                return update.refusals.extend(blocker(path, other, None).filter(|_| has_ours));
            }
        };
        let old = String::from_utf8_lossy(&bytes);
        match edit(&old) {
            Ok(new) if new.as_deref() == Some(&old) => {}
            Ok(_) if old.as_bytes() != bytes => {
                let obstacle = Obstacle::Malformed("is not UTF-8".to_owned());
                update.refusals.push(Refusal { path: path.to_owned(), obstacle, source: None })
            }
            Ok(new) => update.changes.push(Change::new(path, Some(bytes), new)),
            Err(obstacle) => {
                update.refusals.push(Refusal { path: path.to_owned(), obstacle, source: None })
            }
        }
    };
    for path in instructions.iter().filter(|path| is_writable(path)) {
        edit(path, &|text| Ok(Some(block::without_strays(without_markers(text)))));
    }
    for &host in Host::ALL {
        let path = registration::file(host, scope);
        edit(path, &|text| without_guards(path, text));
    }
    for path in [table::PATH, &format!("{RECORDS}/.gitattributes"), manifest::PATH] {
        if let Ok(Found::File { bytes, .. }) = site.look(path) {
            update.changes.push(Change::new(path, Some(bytes), None));
        }
    }
    update
}

fn without_markers(file: &str) -> String {
    let Some(range) = block::find(file) else { return file.to_owned() };
    let inside = block::inside(&file[range.clone()]).trim_end();
    let after = &file[range.end..];
    let is_set_off = after.is_empty() || after.starts_with(['\r', '\n']);
    let end = with_line_ends_of(file, if is_set_off { "\n" } else { "\n\n" });
    format!("{}{inside}{end}{after}", &file[..range.start])
}

/// A project's own hook scripts run without forge, so they stay.
fn without_guards(path: &str, file: &str) -> Result<Option<String>, Obstacle> {
    if !file.contains("forge hook ") {
        return Ok(Some(file.to_owned()));
    }
    let mut document = JsonFile::parse(path, file.trim_start_matches(BOM))?;
    let hooks = document.get(&["hooks".to_owned()])?.unwrap_or_default();
    let is_guard = |entry: &serde_json::Value| registration::owner(entry) == Some(Owner::Guards);
    for event in hooks.as_object().into_iter().flat_map(|events| events.keys()) {
        let keys = ["hooks".to_owned(), event.clone()];
        let entries = document.items(&keys)?;
        if !entries.is_empty() && entries.iter().all(is_guard) {
            prune(&mut document, &keys)?;
            continue;
        }
        for (index, entry) in entries.into_iter().enumerate().rev() {
            let (ours, added) = parted(entry, is_guard);
            if is_guard(&ours) || added.is_some() {
                document.replace_item(&keys, index, added.as_ref());
            }
        }
    }
    Ok(finished(file, &document))
}
