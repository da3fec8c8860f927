//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Place;
use crate::base::path::for_uri;
use crate::base::{Finding, Fix, RuleInfo, Span};
use crate::lint::{fingerprint, fix};
use crate::workspace::Workspace;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub fn log(workspace: &Workspace, findings: &[Finding]) -> Value {
    let rules: BTreeMap<_, _> = findings.iter().map(|it| (it.rule.name, it.rule)).collect();
    let results = (findings.iter().zip(fingerprint::all(workspace, findings)))
        .map(|(finding, fingerprint)| result(workspace, finding, &fingerprint));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "forge",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(rule).collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

fn rule(rule: &RuleInfo) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.docs(), "markdown": rule.docs() },
        "defaultConfiguration": { "level": rule.severity, "enabled": !rule.opt_in },
    })
}

fn result(workspace: &Workspace, finding: &Finding, fingerprint: &str) -> Value {
    let location = |span| json!({ "artifactLocation": artifact(workspace, span), "region": region(workspace, span) });
    let notes = finding.notes.iter().enumerate().map(|(id, note)| {
        json!({ "id": id, "physicalLocation": location(note.span), "message": message(&note.message) })
    });
    let fixes = finding.fix.iter().map(|fix| change(workspace, finding.span, fix));
    json!({
        "ruleId": finding.rule.name,
        "level": finding.severity,
        "message": message(&super::message_with_help(finding)),
        "locations": [{ "physicalLocation": location(finding.span) }],
        "relatedLocations": notes.collect::<Value>(),
        "partialFingerprints": { "forge/v1": fingerprint },
        "fixes": fixes.collect::<Value>(),
    })
}

fn change(workspace: &Workspace, span: Span, fix: &Fix) -> Value {
    let source = workspace.source(span.file);
    let replacements = fix.edits.iter().map(|edit| {
        json!({
            "deletedRegion": region(workspace, source.span(edit.range.clone())),
            "insertedContent": { "text": fix::replacement(source.text(), edit) },
        })
    });
    json!({
        "description": message(&fix.title),
        "artifactChanges": [{
            "artifactLocation": artifact(workspace, span),
            "replacements": replacements.collect::<Value>(),
        }],
    })
}

/// In SARIF, braces would be placeholders and brackets would be links.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": text.replace("](", "\\](") })
}

fn artifact(workspace: &Workspace, span: Span) -> Value {
    let path = super::from_repository(workspace, workspace.source(span.file).path());
    let uri = for_uri(&path);
    json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })
}

fn region(workspace: &Workspace, span: Span) -> Value {
    let Place { line, column, end_line, end_column, .. } = Place::new(workspace, span);
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}
