use std::io::Write;

use serde_json::{Value, json};

use super::{Outcome, write_json};
use crate::base::{Failure, RuleInfo};
use crate::lint::{all_rules, rule_named};
use crate::report::manual;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  forge explain stale-ref")]
pub struct Args {
    /// The name in brackets in a finding
    rule: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    let mut rules: Vec<_> = all_rules().collect();
    rules.sort_by_key(|rule| rule.name);
    rules.dedup();
    match (args.rule.as_deref().map(rule_named).transpose()?, args.format) {
        (Some(rule), Format::Text | Format::Markdown) => manual::page(out, rule),
        (Some(rule), Format::Json) => write_json(out, &describe(rule)),
        (None, Format::Text) => manual::list(out, &rules),
        (None, Format::Markdown) => manual::reference(out, &rules),
        (None, Format::Json) => {
            write_json(out, &rules.into_iter().map(describe).collect::<Value>())
        }
    }?;
    Ok(Outcome::Clean)
}

fn describe(rule: &RuleInfo) -> Value {
    json!({
        "name": rule.name,
        "severity": rule.severity,
        "opt_in": rule.opt_in,
        "summary": rule.summary(),
        "docs": rule.docs(),
    })
}
