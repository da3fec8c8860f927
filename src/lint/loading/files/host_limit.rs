use crate::base::{Finding, path, words};
use crate::host::formats::Limit;
use crate::host::{Host, claude, codex};
use crate::lint::Context;
use crate::lint::inventory::{File, Role, imported_by};
use crate::lint::loading::document::Document;
use crate::rule;

rule! {
    /// Text is past a limit that a host enforces, so the host cuts it short or drops it.
    ///
    /// | Host | Text | Limit |
    /// |---|---|---|
    /// | Codex | Every `AGENTS.md` from the root to the working folder, together | 32 KiB, or `project_doc_max_bytes` |
    /// | Codex, GitHub Copilot | A skill's `description` | 1,024 characters |
    /// | Codex | A skill's `name` | 64 characters |
    /// | Claude Code | A skill's `description` and `when_to_use`, together | 1,536 characters |
    /// | Claude Code | An instruction file | 4 MiB |
    /// | Claude Code, Gemini CLI | `@path` imports in a row | 4, and 5 |
    /// | GitHub Copilot | An agent's body | 30,000 characters |
    ///
    /// For instructions, the finding points at the place where Codex stops reading.
    HOST_LIMIT = "host-limit", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    if file.role == Role::Instructions {
        findings.extend(cut_by_codex(context, file).or_else(|| skipped_by_claude(context, file)));
        imports_too_deep(context, file, findings);
    }
    Document::check_each(context, file, findings, |document, findings| {
        findings.extend(document.format.limits.iter().filter_map(|it| exceeded(document, it)));
    });
}

fn exceeded(document: Document<'_>, limit: &Limit) -> Option<Finding> {
    let (range, length) = if limit.keys.is_empty() {
        let start = document.source.frontmatter()?.body_start;
        (start..start, document.source.text()[start..].trim().chars().count())
    } else {
        let entries = || limit.keys.iter().filter_map(|key| document.root()?.entry(key));
        let texts = entries().filter_map(|entry| entry.node.as_str());
        (entries().next()?.key_range.clone(), texts.map(|it| it.trim().chars().count()).sum())
    };
    let excess = length.checked_sub(limit.characters).filter(|&it| it > 0)?;
    let present = limit.keys.iter().filter(|key| document.get(key).is_some());
    let subject = match words::series(present.map(|key| words::code(key)), "with") {
        keys if keys.is_empty() => "the body".to_owned(),
        keys => keys,
    };
    let fault = format!("{subject} has {length} characters and the limit is {}", limit.characters);
    let finding = HOST_LIMIT.at(document.span(&range), document.so(fault, limit.outcome));
    Some(finding.help(format!("shorten it by {}", words::count(excess, "character"))))
}

fn cut_by_codex(context: &Context<'_>, file: &File) -> Option<Finding> {
    let workspace = context.workspace;
    let loaded_in = |dir: &str| {
        let names = [codex::formats::OVERRIDE_FILE, "AGENTS.md"];
        names.iter().find_map(|name| workspace.find(&path::join(dir, name)))
    };
    if !file.is_for(Host::Codex) || loaded_in(&file.home)? != file.path {
        return None;
    }
    let config = workspace.find(".codex/config.toml").map(|it| workspace.open(&it).toml());
    let setting = config.and_then(|it| it.root.as_ref().ok()?.get(codex::formats::MAX_BYTES_KEY));
    let limit = setting.and_then(|it| it.as_number());
    let limit = limit.map_or(codex::formats::MAX_INSTRUCTION_BYTES, |it| it as usize);
    let above = path::ancestors(&file.home).filter_map(loaded_in);
    let spent: usize = above.map(|it| workspace.open(&it).text().len()).sum();
    let (source, left) = (workspace.open(&file.path), limit.checked_sub(spent)?);
    let excess = source.text().trim_end().len().checked_sub(left).filter(|&it| it > 0)?;
    let cut = source.text().floor_char_boundary(left);
    let shared = if spent > 0 { ", with the instruction files above this one" } else { "" };
    let message = format!(
        "Codex stops reading here, at {} KiB{shared}, so it never sees the last {}",
        limit as f64 / 1024.0,
        words::count(excess, "byte"),
    );
    Some(HOST_LIMIT.at(source.span(cut..cut), message).help(format!(
        "move detail into skills or linked files, or raise `{}` in `.codex/config.toml`",
        codex::formats::MAX_BYTES_KEY
    )))
}

fn skipped_by_claude(context: &Context<'_>, file: &File) -> Option<Finding> {
    let (source, limit) = (file.source(context.workspace), claude::formats::MAX_INSTRUCTION_BYTES);
    (file.is_for(Host::Claude) && source.text().len() > limit).then(|| {
        let message = format!("this file is over {} MiB, so Claude Code skips it", limit >> 20);
        HOST_LIMIT.at(source.span(0..0), message).help("move detail into skills or linked files")
    })
}

fn imports_too_deep(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let is_last = |host: &&Host| file.hops > 0 && file.hops == host.layout().import_hops;
    let Some(&host) = file.hosts.iter().find(is_last) else { return };
    for (import, target) in imported_by(context.workspace, &file.path) {
        if !context.inventory.get(&target).is_some_and(|it| it.is_for(host)) {
            let message = format!(
                "{} follows only {} imports in a row, so it never loads `{target}`",
                host.title(),
                file.hops
            );
            let span = file.source(context.workspace).span(import.extent.range());
            findings.push(HOST_LIMIT.at(span, message).help("import it from an earlier file"));
        }
    }
}
