//! Finds the record that answers a command, without opening the others.
//!
//! The index is a cache with a line for each record: its fingerprint, `+` if it had a remedy or else
//! the stamp of its file, and the words that it is found by. A record that is found is read afresh.

#![expect(clippy::disallowed_methods, reason = "the edge that caches the store")]

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memchr::memmem::Finder;
use xxhash_rust::xxh3::xxh3_64;

use super::{Record, Shelf, Store};
use crate::base::Failure;
use crate::write;
use crate::write::private;

/// The folder's name is the version of the format.
const FOLDER: &str = "failures-1";

/// An edit in place does not show on its folder. Up to this many records, each search looks at every
/// file. More would take longer than the rest of the hook, and are left to [`refresh`].
const ALWAYS_CHECKED: usize = 100;

const HAS_REMEDY: &str = "+";

/// Comes before each of a record's `commands`, which rule out a match by its prose.
const COMMAND: &str = "$";

/// The record with a remedy that is about one of `commands`, and has the most of `details`.
pub fn find(store: &Store, commands: &[&str], details: &[&str]) -> Result<Option<Record>, Failure> {
    let query = Query::new(commands, details);
    let index = load(store, ALWAYS_CHECKED)?;
    let mut candidates = Vec::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', index.as_bytes()) {
        let line = &index[std::mem::replace(&mut start, end + 1)..end];
        if let Some((name, words)) = line.split_once('\t') {
            candidates.extend(query.rank(words).map(|rank| (Reverse(rank), name)));
        }
    }
    if candidates.is_empty() {
        return Ok(None);
    }
    candidates.sort_by_key(|&(rank, _)| rank);
    let acknowledged = store.acknowledged()?;
    for (id, state) in candidates.iter().filter_map(|(_, name)| name.rsplit_once(' ')) {
        if acknowledged.iter().any(|it| it == id)
            || state != HAS_REMEDY && state == stamp(&store.path(Shelf::Failures, id))
        {
            continue;
        }
        let record = store.record(id)?;
        if record.remedy().is_some() && query.rank(&words_of(&record)).is_some() {
            return Ok(Some(record));
        }
    }
    Ok(None)
}

/// Takes in the edits of a store of any size.
pub fn refresh() {
    // The next search reports a store that cannot be read.
    _ = Store::open().and_then(|store| load(&store, usize::MAX));
}

pub fn forget(store: &Store) {
    _ = path(store).map(fs::remove_file);
}

struct Query {
    commands: Vec<Sought>,
    /// All the words of the details.
    operands: String,
    /// Those of them that say something in prose.
    details: Vec<Finder<'static>>,
}

struct Sought {
    /// Its last word: `push`, of `git push`.
    verb: Finder<'static>,
    phrase: Finder<'static>,
    listed: Finder<'static>,
}

impl Query {
    fn new(commands: &[&str], details: &[&str]) -> Self {
        let finder = |text: &str| Finder::new(text).into_owned();
        let phrases = commands.iter().map(|command| spaced(command));
        let phrases: Vec<_> = phrases.filter(|phrase| !phrase.trim().is_empty()).collect();
        let sought = phrases.iter().map(|phrase| Sought {
            verb: finder(&spaced(phrase.split_whitespace().last().unwrap_or_default())),
            phrase: finder(phrase),
            listed: finder(&format!("{COMMAND}{phrase}")),
        });
        let operands = spaced(&details.join(" "));
        let mut details: Vec<_> = operands.split_whitespace().map(spaced).collect();
        details.sort();
        details.dedup();
        details.retain(|word| word.trim().len() > 2 && phrases.iter().all(|it| !it.contains(word)));
        let details = details.iter().map(|it| finder(it)).collect();
        Self { commands: sought.collect(), operands, details }
    }

    /// Prose is about a command if it has its name, or its verb and one of the details.
    fn rank(&self, words: &str) -> Option<usize> {
        let has = |finder: &Finder<'_>| finder.find(words.as_bytes()).is_some();
        let ranks = self.commands.iter().filter(|it| has(&it.verb)).filter_map(|command| {
            let is_listing = words.starts_with(COMMAND);
            let is_named =
                if is_listing { self.is_listed(command, words) } else { has(&command.phrase) };
            let details = self.details.iter().filter(|detail| has(detail)).count();
            (is_named || !is_listing && details > 0).then_some(details + usize::from(is_named))
        });
        ranks.max()
    }

    /// `rm build` lists `rm`, but only with that operand.
    fn is_listed(&self, command: &Sought, words: &str) -> bool {
        command.listed.find_iter(words.as_bytes()).any(|start| {
            let rest = &words[start + command.listed.needle().len()..];
            let mut wanted = rest.split_whitespace().take_while(|word| !word.starts_with('.'));
            wanted.all(|word| self.operands.split(' ').any(|operand| operand == word))
        })
    }
}

/// The words of `text` in lower case, with a space on each side of each.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let spaced: String = words.flat_map(|word| [" ", word]).chain([" "]).collect();
    spaced.to_ascii_lowercase()
}

fn words_of(record: &Record) -> String {
    let commands = record.commands();
    let listed = commands.iter().map(|command| {
        // The guard has already weighed the options.
        let words: Vec<_> = command.split(' ').filter(|word| !word.starts_with('-')).collect();
        format!("{COMMAND}{}", spaced(&words.join(" ")))
    });
    let prose = ["trigger", "sample_snippet"].map(|key| spaced(&record.sheet.text(key)));
    listed.chain(prose).collect::<Vec<_>>().join(".")
}

fn path(store: &Store) -> Option<PathBuf> {
    let name = xxh3_64(store.root.as_os_str().as_encoded_bytes());
    Some(private::folder()?.join(format!("{FOLDER}/{name:016x}")))
}

/// Text that changes when the file does.
fn stamp(path: &Path) -> String {
    let Ok(file) = fs::metadata(path) else { return String::new() };
    let changed =
        file.modified().ok().and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    format!("{:x}-{:x}", changed.unwrap_or_default().as_nanos(), file.len())
}

/// Its first line has the stamp of the folder, and a digest of the stamps of the records.
fn load(store: &Store, most_to_check: usize) -> Result<String, Failure> {
    let folder = stamp(&store.folder(Shelf::Failures)) + " ";
    let path = path(store);
    let saved = path.as_ref().and_then(|it| fs::read_to_string(it).ok()).unwrap_or_default();
    if saved.starts_with(&folder) && saved.lines().skip(1).nth(most_to_check).is_some() {
        return Ok(saved);
    }

    let ids = store.ids(Shelf::Failures)?;
    let stamps: Vec<_> = ids.iter().map(|id| stamp(&store.path(Shelf::Failures, id))).collect();
    let mut index = format!("{folder}{:x}\n", xxh3_64(stamps.concat().as_bytes()));
    if saved.starts_with(&index) {
        return Ok(saved);
    }
    for (id, stamp) in ids.iter().zip(&stamps) {
        // `forge learn validate` reports a file that cannot be read.
        let Ok(record) = store.record(id) else { continue };
        let state = if record.remedy().is_some() { HAS_REMEDY } else { stamp };
        index.extend([id, " ", state, "\t", &words_of(&record), "\n"]);
    }
    // Without a cache the answer is the same, only slower.
    if let Some(path) = path
        && private::open(&path, File::options().append(true)).is_ok()
    {
        _ = write::replace(&path, index.as_bytes());
    }
    Ok(index)
}
