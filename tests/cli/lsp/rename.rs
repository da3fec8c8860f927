use serde_json::{Value, json};

use super::{Editor, NOTES, PROJECT, shop};

const SKILL: &str = "skills/notes/SKILL.md";

fn ask(editor: &mut Editor, path: &str, around: &str, name: &str) -> Value {
    let mut params = editor.at(path, around);
    params["newName"] = name.into();
    editor.try_request("textDocument/rename", params)
}

/// Renames, and holds that the project is still sound.
#[track_caller]
fn rename(editor: &mut Editor, path: &str, around: &str, name: &str) {
    let response = ask(editor, path, around, name);
    editor.apply(response.get("result").unwrap_or_else(|| panic!("{response}")));
    editor.sandbox.forge(&["lint", "--strict"]).expect_code(0);
}

#[test]
fn renames_a_skill_from_any_mention() {
    for (path, around) in [
        ("project.forge", "-> no$0tes"),
        (SKILL, "name: $0notes"),
        ("CLAUDE.md", "/notes$0"),
        ("skills/_INDEX.md", "`no$0tes"),
    ] {
        let mut editor = shop();
        let prepared = editor.request("textDocument/prepareRename", editor.at(path, around));
        assert_eq!(prepared["placeholder"], "notes");
        rename(&mut editor, path, around, "news");
        assert_eq!(editor.text("project.forge"), PROJECT.replace("notes", "news"));
        assert_eq!(editor.text("skills/news/SKILL.md"), NOTES.replace("name: notes", "name: news"));
        assert!(editor.text("skills/_INDEX.md").ends_with("| `news/` | Release notes |\n"));
        assert_eq!(
            editor.text("CLAUDE.md"),
            "😀 Run /news, or read `skills/news/SKILL.md`. Keep notes.\n"
        );
        assert_eq!(editor.text("README.md"), "See [news](./skills/news/SKILL.md).\n");
    }
}

#[test]
fn edits_unsaved_text_before_it_moves() {
    let mut editor = shop();
    editor.open(SKILL);
    editor.replace(SKILL, "name:", "# Unsaved.\nname:");
    rename(&mut editor, SKILL, "name: no$0tes", "news");
    assert!(editor.text("skills/news/SKILL.md").contains("# Unsaved.\nname: news\n"));
}

#[test]
fn leaves_generated_text_to_the_next_build() {
    let mut editor = shop();
    editor.sandbox.forge(&["build"]).expect_code(0);
    editor.touch(&[".claude", ".agents", "CLAUDE.md"]);
    let response = ask(&mut editor, "project.forge", "-> no$0tes", "news");
    editor.apply(&response["result"]);
    editor.sandbox.forge(&["build"]).expect_code(0);
    assert!(!editor.sandbox.root.join(".claude/skills/notes").exists());
    assert!(editor.text(".claude/skills/news/SKILL.md").contains("name: news"));
}

#[test]
fn tells_a_name_from_a_word_a_path_and_a_namesake() {
    let text = "See `.claude/skills/NAME/*.md`. Use **NAME**, the NAME skill or (/NAME).\n\n```\n/NAME now\nls /tmp/lint-fix\n```\n\n\
        Not the `lint-fix` agent, a lint-fix commit, \"lint-fix.log\" or <https://example.com/lint-fix>.\n";
    let page = "---\nname: lint-fix\ndescription: Fixes lint.\n---\nFix.\n";
    let mut editor = Editor::start(&[
        (".claude/skills/lint-fix/SKILL.md", page),
        (".claude/agents/lint-fix.md", page),
        ("README.md", &text.replace("NAME", "lint-fix")),
    ]);
    rename(&mut editor, "README.md", "(/lint$0", "tidy-up");
    assert_eq!(editor.text("README.md"), text.replace("NAME", "tidy-up"));
}

#[test]
fn renames_in_the_language() {
    for (around, old, new) in
        [("let gen$0erated", "generated", "made"), ("by no$0-edits", "no-edits", "hands-off")]
    {
        let mut editor = shop();
        rename(&mut editor, "project.forge", around, new);
        assert_eq!(editor.text("project.forge"), PROJECT.replace(old, new));
    }
}

#[test]
fn renames_an_agent_and_its_file_without_a_project() {
    let mut editor = Editor::start(&[
        (
            ".claude/agents/critic.md",
            "---\r\nname: critic\r\ndescription: Finds faults.\r\n---\r\nLook.\r\n",
        ),
        (
            ".claude/skills/a/SKILL.md",
            "---\ndescription: Does a.\ncontext: fork\nagent: critic\n---\nGo.\n",
        ),
    ]);
    rename(&mut editor, ".claude/skills/a/SKILL.md", "cri$0tic", "judge");
    assert!(editor.text(".claude/agents/judge.md").contains("name: judge\r\n"));
    assert!(editor.text(".claude/skills/a/SKILL.md").contains("agent: judge\n"));
}

#[test]
fn renames_a_heading_and_a_file() {
    let mut editor = shop();
    rename(&mut editor, "docs/my guide.md", "Fir$0st", "Setting out");
    rename(&mut editor, SKILL, "docs/$0my", "手册 (new).md");
    assert!(editor.text("docs/手册 (new).md").contains("\n## Setting out\n"));
    assert!(editor.text(SKILL).contains("(../../docs/手册%20%28new%29.md#setting-out)"));
}

#[test]
fn refuses_what_would_break_something() {
    let mut editor = shop();
    editor.sandbox.write("skills/taken/notes.txt", "");
    for (around, name, why) in [
        ("-> no$0tes", "Bad Name", "lower case"),
        ("-> no$0tes", "../up", "lower case"),
        ("-> no$0tes", "reviewer", "already named"),
        ("-> no$0tes", "taken", "already exists"),
        ("let gen$0erated", "temp", "a meaning in the language"),
        ("de$0ny", "allow", "nothing to rename"),
    ] {
        let refusal =
            ask(&mut editor, "project.forge", around, name)["error"]["message"].to_string();
        assert!(refusal.contains(why), "{name}: {refusal}");
    }
}

#[cfg(unix)]
#[test]
fn refuses_to_move_what_a_link_leads_to() {
    let mut editor = shop();
    std::os::unix::fs::symlink("skills/notes", editor.sandbox.root.join("short")).unwrap();
    editor.touch(&["short"]);
    let refusal = ask(&mut editor, "project.forge", "-> no$0tes", "news");
    assert_eq!(refusal["error"]["message"], "the link `short` would break; remove it first");
}

#[test]
fn updates_paths_into_and_out_of_a_folder_that_the_editor_moves() {
    let mut editor = shop();
    let moved = json!({ "oldUri": editor.uri("skills"), "newUri": editor.uri("team/skills") });
    let edit = editor.request("workspace/willRenameFiles", json!({ "files": [moved] }));
    editor.apply(&edit);
    assert!(editor.text(SKILL).contains("(../../../docs/my%20guide.md#"));
    assert!(editor.text("skills/_INDEX.md").contains("`notes/`"));
    assert_eq!(editor.text("README.md"), "See [notes](./team/skills/notes/SKILL.md).\n");
    assert_eq!(editor.text("project.forge"), PROJECT.replace("\"skills", "\"team/skills"));
}

fn move_folder(editor: &mut Editor, from: &str, to: &str) {
    let moved = json!({ "oldUri": editor.uri(from), "newUri": editor.uri(to) });
    let edit = editor.request("workspace/willRenameFiles", json!({ "files": [moved] }));
    editor.apply(&edit);
}

#[test]
fn a_new_path_is_escaped_for_its_place() {
    let hook = |command: &str| json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } });
    let settings = hook("sh scripts/a.sh; sh \"$CLAUDE_PROJECT_DIR/scripts/b.sh\"");
    let mut editor = Editor::start(&[
        (".claude/settings.json", &settings.to_string()),
        ("CLAUDE.md", "[Run](/scripts/a.sh)\n"),
        ("scripts/a.sh", ""),
        ("scripts/b.sh", ""),
    ]);
    move_folder(&mut editor, "scripts", "my scripts");
    assert_eq!(editor.text("CLAUDE.md"), "[Run](/my%20scripts/a.sh)\n");
    let moved = hook("sh 'my scripts/a.sh'; sh \"$CLAUDE_PROJECT_DIR/my scripts/b.sh\"");
    assert_eq!(editor.text(".claude/settings.json"), moved.to_string());
}

#[test]
fn a_move_in_an_inner_project_reaches_the_outer_one() {
    let project = "project p { targets = [claude] }\n";
    let mut editor = Editor::start(&[
        ("project.forge", project),
        ("CLAUDE.md", "[a](sub/a.md)\n"),
        ("sub/project.forge", project),
        ("sub/CLAUDE.md", "[a](a.md)\n"),
        ("sub/a.md", ""),
    ]);
    move_folder(&mut editor, "sub/a.md", "sub/b.md");
    assert_eq!(editor.text("CLAUDE.md"), "[a](sub/b.md)\n");
    assert_eq!(editor.text("sub/CLAUDE.md"), "[a](b.md)\n");
}

#[test]
fn anchors_follow_the_text_of_a_title_and_its_repeats() {
    let text = "## Set up\n\n## Set up\n\n[First](#set-up), [second](#set-up-1).\n";
    let mut editor = Editor::start(&[("CLAUDE.md", text), ("api.md", "")]);
    rename(&mut editor, "CLAUDE.md", "[First](#set$0", "Call [the API](api.md)");
    assert!(editor.text("CLAUDE.md").ends_with("[First](#call-the-api), [second](#set-up).\n"));
}

#[test]
fn a_name_stands_for_the_copy_that_its_own_host_loads() {
    let page = "---\nname: deploy\ndescription: Deploys.\n---\nGo.\n";
    let mut editor = Editor::start(&[
        (".agents/skills/deploy/SKILL.md", page),
        (".claude/skills/deploy/SKILL.md", page),
        ("CLAUDE.md", "Run /deploy.\n"),
    ]);
    rename(&mut editor, "CLAUDE.md", "/dep$0loy", "ship");
    assert!(editor.text(".claude/skills/ship/SKILL.md").contains("name: ship"));
}

#[test]
fn a_lone_carriage_return_ends_a_line_for_the_editor() {
    let mut editor = Editor::start(&[("CLAUDE.md", "a\rb\n[c](c.md)\n"), ("c.md", "")]);
    let mut params = editor.document("CLAUDE.md");
    params["position"] = json!({ "line": 2, "character": 5 });
    let prepared = editor.request("textDocument/prepareRename", params.clone());
    assert_eq!(prepared["range"]["start"], json!({ "line": 2, "character": 4 }));
    params["newName"] = "c\nd.md".into();
    let refusal = editor.try_request("textDocument/rename", params);
    assert!(refusal["error"]["message"].as_str().unwrap().contains("cannot be a file's name"));
}
