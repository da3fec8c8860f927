//! `forge build`, `check`, `context`, `init` and `eject`.

mod context;
mod first_week;
#[cfg(unix)]
mod gaps;
mod hosts;
mod init;
#[cfg(unix)]
mod interruptions;
mod limits;
#[cfg(unix)]
mod links;
mod modes;
mod ownership;
mod scopes;
mod text;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::sandbox::{Run, Sandbox};

const TWO: &str = "claude, codex";
const FIVE: &str = "claude, codex, cursor, copilot, gemini";

const RULE: &str = "rule small { text = \"Keep diffs small.\" }\n";
const SKILL: &str = "skill ship { description = \"Ships a version.\", body = \"Tag it.\" }\n";
const GUARD: &str = "guard frozen on write {\n  when file.path matches \"gen/**\"\n  deny \"It is generated.\"\n}\n";

/// `fields` are the project's, after its targets.
fn source(targets: &str, fields: &str, declarations: &str) -> String {
    format!("project shop {{\n  targets = [{targets}]\n  {fields}\n}}\n\n{declarations}")
}

fn project(targets: &str, declarations: &str) -> Sandbox {
    Sandbox::with(&[("project.forge", &source(targets, "", declarations))])
}

fn skill_file(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name}. Use when asked to.\n---\n\n{body}\n")
}

/// A copy of the project that has one of everything.
fn everything() -> Sandbox {
    let (sandbox, from) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/hosts"));
    for path in files_below(&from).keys() {
        sandbox.write(path, "");
        fs::copy(from.join(path), sandbox.root.join(path)).unwrap();
    }
    sandbox
}

/// The text of each file, or the target of each link, outside `.git`.
fn files_below(root: &Path) -> BTreeMap<String, String> {
    let mut walk = ignore::WalkBuilder::new(root);
    let entries = walk.standard_filters(false).filter_entry(|it| it.file_name() != ".git").build();
    let files = entries.map(Result::unwrap).filter(|it| !it.file_type().unwrap().is_dir());
    let read = |path: &Path| match fs::read_link(path) {
        Ok(target) => format!("-> {}", target.display()),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), read(file.path()))).collect()
}

impl Sandbox {
    fn snapshot(&self) -> BTreeMap<String, String> {
        files_below(&self.root)
    }

    /// Builds, and sees that this leaves nothing to do.
    #[track_caller]
    fn builds(&self) -> Run {
        let run = self.forge(&["build"]).expect_code(0);
        self.forge(&["build", "--check"]).expect_code(0);
        run
    }

    #[track_caller]
    fn refuses(&self, reason: &str) -> Run {
        let before = self.snapshot();
        let run = self.forge(&["build"]).expect_code(1).expect_text(reason);
        assert_eq!(self.snapshot(), before);
        run
    }

    fn holds(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    fn add_to(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    fn substitute(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    fn shows(&self, path: &str, part: &str) {
        let text = self.read(path);
        assert!(text.contains(part), "no {part:?} in {path}:\n{text}");
    }

    /// The data in a JSON or TOML file, or in a Markdown file's frontmatter.
    #[track_caller]
    fn data(&self, path: &str) -> Json {
        let text = self.read(path);
        match path.rsplit('.').next() {
            Some("json") => serde_json::from_str(&text).unwrap(),
            Some("toml") => from_toml(text.parse::<toml_edit::DocumentMut>().unwrap().into_item()),
            _ => serde_yaml::from_str(text.split("---").nth(1).unwrap()).unwrap(),
        }
    }

    fn backups(&self) -> Vec<String> {
        let mut files = files_below(&self.root.join(".agents/forge/backup"));
        files.remove(".gitignore");
        files.into_values().collect()
    }
}

fn from_toml(item: toml_edit::Item) -> Json {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, from_toml(item.clone()))).collect();
    }
    match item.as_array() {
        Some(items) => items.iter().map(|value| from_toml(value.clone().into())).collect(),
        None => item.as_str().unwrap().into(),
    }
}
