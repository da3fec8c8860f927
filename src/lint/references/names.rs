//! The names of skills and agents.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Plugins, names};
use super::page::{MAX_NEIGHBOURS, Page, Series};
use super::wording::{is_placeholder, kind_named_by};
use super::{Kind, Reference, Target};
use crate::base::{path, words};
use crate::host::Host;
use crate::lint::inventory::{Role, SKILL_FILE};

/// The parameter by which an agent is started.
const CALL: &str = "subagent_type";

/// The most bytes of a heading that says what its section lists.
const MAX_HEADING: usize = 120;

/// How sure it is that some text is a name in this repository.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    /// A host looks it up.
    Called,
    /// It has the prefix of a plugin that is here, or is listed among names that are.
    Ours,
    /// The text calls it a skill or an agent, but it may be installed from elsewhere.
    Said,
}

pub fn collect(page: &Page<'_>, found: &mut Vec<Reference>) {
    looked_up(page, found);
    with_prefix(page, found);
    in_code_spans(page, found);
}

/// The names that a host looks up. The page is parsed only if one of them is unknown.
fn looked_up(page: &Page<'_>, found: &mut Vec<Reference>) {
    in_frontmatter(page, found);
    for at in memmem::find_iter(page.text.as_bytes(), CALL) {
        let rest = page.text[at + CALL.len()..].trim_start_matches(['"', '\'', '`', '*', ' ']);
        let Some(value) = rest.strip_prefix([':', '=']) else { continue };
        // In code, a bare word that could be an identifier is a variable.
        let bare = leading_name(value.trim_start()).filter(|it| !it.contains(['-', ':']));
        if bare.is_some() && rest.starts_with('=') {
            continue;
        }
        if let Some(name) = leading_name(value.trim_start_matches(['"', '\'', '`', '*', ' '])) {
            found.extend(resolve(page, name, page.range_of(name), Kind::Agent, Claim::Called));
        }
    }
}

/// False only if [`collect`] would find nothing stale. For most pages it reads the raw text alone.
pub fn may_be_stale(page: &Page<'_>) -> bool {
    let text = page.text;
    let lists_unknown = || {
        let signs = memmem::find_iter(text.as_bytes(), "# ");
        let headings: Vec<_> = signs.filter_map(|at| Some((at, topic(&text[at..])?))).collect();
        [Kind::Skill, Kind::Agent].into_iter().any(|kind| {
            let is_unknown = |name: &str| {
                name.contains('-')
                    && leading_name(name) == Some(name)
                    && Catalog::of(page.context, kind).get(name).is_empty()
            };
            let first = headings.iter().find(|&&(_, topic)| topic == kind);
            first.is_some_and(|&(at, _)| text[at..].split('`').map(str::trim).any(is_unknown))
        })
    };
    let is_known = |name| {
        let (plugin, name) = unqualified(name);
        let mut named = [Kind::Skill, Kind::Agent]
            .into_iter()
            .flat_map(|kind| Catalog::of(page.context, kind).get(name));
        named.any(|it| it.plugin.as_deref() == plugin)
    };
    let mut called = Vec::new();
    looked_up(page, &mut called);
    called.iter().any(|it| matches!(it.target, Target::Stale(_)))
        || !prefixed(page).all(is_known)
        || lists_unknown()
}

fn in_frontmatter(page: &Page<'_>, found: &mut Vec<Reference>) -> Option<()> {
    let (key, kind) = match page.file.role {
        Role::Agent => ("skills", Kind::Skill),
        Role::Skill | Role::Command => ("agent", Kind::Agent),
        _ => return None,
    };
    let frontmatter = page.source.frontmatter().filter(|_| page.file.is_for(Host::Claude))?;
    let node = frontmatter.get(key)?;
    for name in frontmatter.names(key).into_iter().filter(|it| leading_name(it) == Some(it)) {
        found.extend(resolve(page, name, node.range_of(name, page.text), kind, Claim::Called));
    }
    Some(())
}

/// Each `plugin:name` of a plugin that is here.
fn prefixed<'a>(page: &Page<'a>) -> impl Iterator<Item = &'a str> {
    let text = page.text;
    memchr::memchr_iter(b':', text.as_bytes()).filter_map(move |colon| {
        text.as_bytes().get(colon + 1).filter(|next| next.is_ascii_lowercase())?;
        let before = text[..colon].trim_end_matches(is_name_part);
        let is_ours = before.trim_end_matches('/').ends_with([' ', '`', '*', '('])
            && Plugins::of(page.context).has(&text[before.len()..colon]);
        is_ours.then(|| leading_name(&text[before.len()..]))?
    })
}

fn with_prefix(page: &Page<'_>, found: &mut Vec<Reference>) {
    for name in prefixed(page) {
        let (range, markdown) = (page.range_of(name), page.markdown());
        if !markdown.body.contains(range.start) || markdown.is_in_code_block(range.start) {
            continue;
        }
        let is_agent = !Catalog::of(page.context, Kind::Agent).get(unqualified(name).1).is_empty();
        let as_kind = |kind| resolve(page, name, range.clone(), kind, Claim::Ours);
        let skill = as_kind(Kind::Skill).filter(|it| !is_agent || it.location().is_some());
        found.extend(skill.or_else(|| as_kind(Kind::Agent)));
    }
}

/// What a section lists, by the last word of the `#` heading that `text` starts with.
fn topic(text: &str) -> Option<Kind> {
    let end = memchr::memchr(b'\n', &text.as_bytes()[..text.len().min(MAX_HEADING)])?;
    let line = Some(&text[..end]).filter(|line| line.trim_start_matches('#').starts_with(' '))?;
    kind_named_by(line.trim_end_matches(|c: char| !c.is_alphabetic()).rsplit([' ', '*']).next()?)
}

/// A name that the next word, or the heading over its list, says is a skill or an agent.
fn in_code_spans(page: &Page<'_>, found: &mut Vec<Reference>) {
    let mut listed = FxHashMap::<(Series, bool), Vec<&str>>::default();
    for span in &page.markdown().code_spans {
        let name = span.content.of(page.text);
        if name.contains(':') || leading_name(name) != Some(name) {
            continue;
        }
        let after = page.text[span.extent.end()..].trim_start_matches('*').strip_prefix(' ');
        let next = after.and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
        let heading = page.markdown().heading_over(span.extent.start());
        let topic = heading.and_then(|it| topic(&page.text[it.extent.start()..]));
        if let Some((kind, series)) =
            topic.and_then(|it| Some((it, page.series_led_by(span.extent.start())?)))
        {
            listed.entry((series, kind == Kind::Agent)).or_default().push(name);
        } else if let Some(kind) = next.and_then(kind_named_by) {
            found.extend(resolve(page, name, span.content.range(), kind, Claim::Said));
        }
    }
    for ((_, is_agent), names) in listed {
        let kind = if is_agent { Kind::Agent } else { Kind::Skill };
        if names.iter().any(|name| !Catalog::of(page.context, kind).get(name).is_empty()) {
            let resolve = |name| resolve(page, name, page.range_of(name), kind, Claim::Ours);
            found.extend(names.into_iter().filter_map(resolve));
        }
    }
}

fn resolve(
    page: &Page<'_>,
    written: &str,
    range: Range<usize>,
    kind: Kind,
    claim: Claim,
) -> Option<Reference> {
    let catalog = Catalog::of(page.context, kind);
    let (plugin, name) = unqualified(written);
    let range = range.end.saturating_sub(name.len()).max(range.start)..range.end;
    let known = catalog.get(name).iter().filter(|it| {
        (plugin.is_none() || it.plugin.as_deref() == plugin)
            && (it.is_callable || claim != Claim::Called)
    });
    let own = known.clone().find(|it| path::below(&it.location.path, &page.file.home).is_some());
    let nearest = own.or_else(|| known.clone().next());
    if let Some(named) = nearest {
        return Some(Reference { range, kind, target: Target::Found(named.location.clone()) });
    }
    let is_ours = match (plugin, claim) {
        (Some(plugin), _) => Plugins::of(page.context).has(plugin),
        // With none of its own, a repository can only mean those that its users have installed.
        _ if catalog.is_empty() => false,
        (None, Claim::Called) => true,
        (None, Claim::Ours) => name.contains('-'),
        (None, Claim::Said) => name.contains('-') && page.is_local && page.is_call(&range),
    };
    if !is_ours || Host::ALL.iter().any(|host| host.built_in_names().contains(&name)) {
        return None;
    }
    let other = if kind == Kind::Agent { Kind::Skill } else { Kind::Agent };
    let is_declared = range.start < page.markdown().body.start();
    let is_shown = || {
        is_placeholder(name)
            || page.is_sample()
            || page.is_illustration(range.start)
            || page.is_hedged_command(range.start)
            || claim != Claim::Called
                && plugin.is_none()
                && !Catalog::of(page.context, other).get(name).is_empty()
    };
    let target = if !is_declared && is_shown() || is_private(page, kind, name) {
        Target::Unknown
    } else {
        let known = || names(page.context, kind).map(|(name, _)| name).take(MAX_NEIGHBOURS);
        let longer =
            || known().find(|it| it.strip_suffix(name).is_some_and(|it| it.ends_with('-')));
        Target::missing(
            None,
            words::nearest(name, known().filter(|it| *it != name)).or_else(longer),
        )
    };
    Some(Reference { range, kind, target })
}

/// Whether one of this name would be kept out of the repository, or come from a submodule.
fn is_private(page: &Page<'_>, kind: Kind, name: &str) -> bool {
    let own = match kind {
        Kind::Agent => format!("agents/{name}.md"),
        _ => format!("skills/{name}/{SKILL_FILE}"),
    };
    let places =
        ["", ".claude/", ".agents/"].map(|dir| path::join(&page.file.home, &format!("{dir}{own}")));
    places.iter().any(|place| page.workspace.is_beyond_tree(place))
}

fn unqualified(written: &str) -> (Option<&str>, &str) {
    let name = written.rsplit(':').next().unwrap_or(written);
    (written.split_once(':').map(|(plugin, _)| plugin), name)
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// The name that `text` starts with, unless what follows shows it to be a pattern or an expression.
fn leading_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c| is_name_part(c) || c == ':');
    let name = text[..text.len() - rest.len()].trim_end_matches(':');
    let is_part = rest.starts_with(['{', '[', '<', '$', '(', '/'])
        || rest.strip_prefix('.').is_some_and(|it| it.starts_with(is_name_part));
    (name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.ends_with('-') && !is_part)
        .then_some(name)
}
