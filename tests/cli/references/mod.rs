//! What the cases in `corpus/lint/references` cannot state: git's history, and odd trees.

mod history;
mod screen;
mod trees;

use crate::sandbox::Run;

/// Each finding of a JSON report, as `path:line: message`.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let line = |it: &serde_json::Value| {
        let text = |key: &str| it[key].as_str().unwrap();
        format!("{}:{}: {}", text("path"), it["line"], text("message"))
    };
    report["diagnostics"].as_array().unwrap().iter().map(line).collect()
}
