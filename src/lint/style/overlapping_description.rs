use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::{Finding, Span, path};
use crate::lint::Context;
use crate::lint::inventory::{File, Role};
use crate::rule;

rule! {
    /// Two skills, or two agents, have nearly the same description.
    ///
    /// The model chooses between them by description alone, so it will often take the wrong one.
    /// Say what sets each apart, and when to use the other.
    ///
    /// Descriptions overlap when they share 70% of their words. Only those that one host offers from
    /// one project or plugin are compared, and not skills that the model cannot invoke.
    OVERLAPPING_DESCRIPTION = "overlapping-description", Warning, opt_in
}

const MIN_PERCENT: usize = 70;

struct Described<'a> {
    file: &'a File,
    name: &'a str,
    span: Span,
    words: BTreeSet<String>,
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    findings
        .extend(context.survey.style.overlaps.of(context.workspace, file, || overlaps(context)));
}

fn overlaps(context: &Context<'_>) -> Vec<Finding> {
    let all: Vec<_> = context.inventory.files.iter().filter_map(|it| read(context, it)).collect();
    let mut frequency = FxHashMap::<&str, usize>::default();
    for word in all.iter().flat_map(|described| &described.words) {
        *frequency.entry(word).or_default() += 1;
    }
    // Two sets this alike must share one of their rarest words, so few pairs need comparing.
    let mut by_rare_word = FxHashMap::<_, Vec<&Described<'_>>>::default();
    let mut findings = Vec::new();
    for own in &all {
        let mut rarest: Vec<&str> = own.words.iter().map(String::as_str).collect();
        rarest.sort_by_key(|word| frequency[word]);
        rarest.truncate(rarest.len() + 1 - (rarest.len() * MIN_PERCENT).div_ceil(100));
        let keys = rarest.into_iter().map(|word| (own.file.role, &own.file.home, word));
        let mut earlier = keys.clone().filter_map(|key| by_rare_word.get(&key)).flatten();
        if let Some(other) = earlier.find(|other| is_confusable(own, other)) {
            let message = format!("`{}` is described almost as `{}` is", own.name, other.name);
            let finding = OVERLAPPING_DESCRIPTION.at(own.span, message);
            let help = "the model chooses by description alone, so say what sets each apart";
            findings.push(finding.help(help).note(other.span, "the other description"));
        }
        keys.for_each(|key| by_rare_word.entry(key).or_default().push(own));
    }
    findings
}

fn is_confusable(a: &Described<'_>, b: &Described<'_>) -> bool {
    let shared = a.words.intersection(&b.words).count();
    shared * 100 >= (a.words.len() + b.words.len() - shared) * MIN_PERCENT
        && a.name != b.name
        && a.file.hosts.iter().any(|&host| b.file.is_for(host))
}

fn read<'a>(context: &Context<'a>, file: &'a File) -> Option<Described<'a>> {
    let fallback = match file.role {
        _ if context.survey.is_generated(&file.path) => return None,
        Role::Skill => path::file_name(path::parent(&file.path)),
        Role::Agent if path::is_markdown(&file.path) => path::file_name(&file.path),
        _ => return None,
    };
    let source = file.source(context.workspace);
    let frontmatter = source.frontmatter()?;
    if frontmatter.get("disable-model-invocation").and_then(|it| it.as_bool()) == Some(true) {
        return None;
    }
    let entry = frontmatter.entry("description")?;
    let (name, words) = (frontmatter.text("name").unwrap_or(fallback), words(entry.node.as_str()?));
    let span = source.span(entry.key_range.clone());
    (!words.is_empty()).then_some(Described { file, name, span, words })
}

/// In scripts that are written without spaces, each character counts as a word.
fn words(text: &str) -> BTreeSet<String> {
    let is_unspaced = |c: char| ('\u{2e80}'..='\u{9fff}').contains(&c) && c.is_alphanumeric();
    let spaced = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    spaced
        .chain(text.matches(is_unspaced))
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}
