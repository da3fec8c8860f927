use serde_json::{Value, json};

use super::Editor;
use super::editor::items;

fn actions(editor: &mut Editor, path: &str, around: &str, only: &Value) -> Vec<Value> {
    let mut params = editor.at(path, around);
    params["range"] = json!({ "start": params["position"], "end": params["position"] });
    params["context"] = json!({ "diagnostics": [], "only": only });
    items(&editor.request("textDocument/codeAction", params)).to_vec()
}

fn miscased() -> Editor {
    let text = "😀 [a](Docs/a.md)\r\n\r\n[b](docs/B.md)\r\n";
    let mut editor = Editor::start(&[("CLAUDE.md", text), ("docs/a.md", ""), ("docs/b.md", "")]);
    editor.open("CLAUDE.md");
    editor
}

#[test]
fn fixes_one_finding() {
    let mut editor = miscased();
    let offered = actions(&mut editor, "CLAUDE.md", "Do$0cs", &json!(null));
    let titles: Vec<_> = offered.iter().map(|it| &it["title"]).collect();
    assert_eq!(
        titles,
        ["Change to `docs/a.md`", "Allow `stale-ref` here", "Fix 2 findings in this file"]
    );
    editor.apply(&offered[0]["edit"]);
    editor.expect("CLAUDE.md", &["stale-ref docs/B.md"]);
}

#[test]
fn fixes_all_on_saving() {
    let mut editor = miscased();
    let offered = actions(&mut editor, "CLAUDE.md", "$0😀", &json!(["source.fixAll"]));
    assert_eq!(offered.len(), 1);
    editor.apply(&offered[0]["edit"]);
    assert_eq!(editor.text("CLAUDE.md"), "😀 [a](docs/a.md)\r\n\r\n[b](docs/b.md)\r\n");
}

#[test]
fn suppresses_one_finding() {
    let mut editor = miscased();
    let offered = actions(&mut editor, "CLAUDE.md", "docs/$0B", &json!(["quickfix"]));
    editor.apply(&offered.last().unwrap()["edit"]);
    editor.expect("CLAUDE.md", &["stale-ref Docs/a.md"]);
    assert!(!editor.text("CLAUDE.md").replace("\r\n", "").contains('\n'));
}

#[test]
fn formats_around_a_syntax_error() {
    let mut editor = Editor::start(&[]);
    editor.set("a.forge", "let  a=\"😀\"\r\nrule b {  text = }\r\nlet c=[1,2]");
    let mut params = editor.document("a.forge");
    params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
    let edits = editor.request("textDocument/formatting", params);
    editor.apply_to("a.forge", &edits);
    assert_eq!(
        editor.text("a.forge"),
        "let a = \"😀\"\r\nrule b {  text = }\r\nlet c = [1, 2]\r\n"
    );
}

#[test]
fn a_buffer_past_the_limit_gets_no_edits_meant_for_the_saved_file() {
    let mut editor = Editor::start(&[("project.forge", "let   a = 1\n")]);
    editor.set("project.forge", &format!("# Keep me.\n#{}\n", "a".repeat(17 << 20)));
    let mut params = editor.document("project.forge");
    params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
    assert!(editor.request("textDocument/formatting", params).is_null());
}
