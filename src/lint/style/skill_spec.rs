use crate::base::{Finding, path};
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::parse::data::{Entry, Value};
use crate::rule;

rule! {
    /// A skill's frontmatter does not follow the Agent Skills specification.
    ///
    /// Hosts load such a skill, but a catalogue or an upload to claude.ai can refuse it. Turn this
    /// on for skills that you publish.
    ///
    /// | Key | Must be |
    /// |---|---|
    /// | `name` | Present, the folder's name, and 1 to 64 of `a-z`, `0-9` and single inner hyphens |
    /// | `description` | Present, and 1 to 1,024 characters |
    /// | `compatibility` | 1 to 500 characters |
    /// | `metadata` | A map from strings to strings |
    /// | `license`, `allowed-tools` | A string |
    ///
    /// The specification has no other key.
    SKILL_SPEC = "skill-spec", Warning, opt_in
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    if file.role != Role::Skill {
        return;
    }
    let source = file.source(context.workspace);
    let frontmatter = source.frontmatter();
    if source.fault().is_some() || frontmatter.is_some_and(|it| it.root.is_none()) {
        return;
    }
    for key in ["name", "description"] {
        if frontmatter.and_then(|it| it.get(key)).is_none() {
            let message = format!("the specification requires a `{key}`");
            findings
                .push(SKILL_SPEC.at(source.span(0..0), message).help("add it to the frontmatter"));
        }
    }
    let folder = path::file_name(path::parent(&file.path));
    findings.extend(frontmatter.into_iter().flat_map(|it| it.entries()).filter_map(|entry| {
        let (message, help) = fault(entry, folder)?;
        Some(SKILL_SPEC.at(source.span(entry.key_range.clone()), message).help(help))
    }));
}

/// The message and the help.
fn fault(Entry { key, node, .. }: &Entry, folder: &str) -> Option<(String, &'static str)> {
    let limit = match key.as_str() {
        "name" => 64,
        "description" => 1024,
        "compatibility" => 500,
        "license" | "allowed-tools" => usize::MAX,
        "metadata" => {
            let is_sound =
                node.is_map() && node.entries().iter().all(|it| it.node.as_str().is_some());
            let message = "`metadata` must map strings to strings".to_owned();
            return (!is_sound).then_some((message, "put quotes around numbers and booleans"));
        }
        _ => {
            let message = format!("the specification has no key `{key}`");
            return Some((message, "remove it, or move it under `metadata`"));
        }
    };
    let Value::Text(text) = &node.value else {
        return Some((format!("`{key}` is {}", node.value.kind()), "write it as one string"));
    };
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    Some(match text.trim().chars().count() {
        0 => (format!("`{key}` is empty"), "give it a value"),
        length if length > limit => {
            (format!("`{key}` has {length} characters, over the limit of {limit}"), "shorten it")
        }
        _ if key != "name" => return None,
        _ if !text.split('-').all(is_word) => (
            format!("`{text}` is not a valid skill name"),
            "use lower-case letters and digits, with single hyphens between them",
        ),
        _ if text != folder && !folder.is_empty() => (
            format!("the name `{text}` is not the folder's, `{folder}`"),
            "rename one to match the other",
        ),
        _ => return None,
    })
}
