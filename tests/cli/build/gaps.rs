//! What forge cannot read is never taken for absent.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;

const PROJECT: &str = "project p { targets = [claude], skills = \"skills\" }\n";
const SKILL: &str = "---\nname: a\ndescription: Tidies.\n---\nTidy.\n";
const OUTPUT: &str = ".claude/skills/a/SKILL.md";

fn oversized() -> String {
    "#\n".repeat(1 << 20)
}

#[test]
fn a_source_that_is_not_text_keeps_its_output() {
    let sandbox = Sandbox::with(&[("project.forge", PROJECT), ("skills/a/SKILL.md", SKILL)]);
    sandbox.forge(&["build"]).expect_code(0);
    sandbox.write("skills/a/SKILL.md", [SKILL.as_bytes(), b"caf\xe9"].concat());
    sandbox.forge(&["build"]).expect_code(1).expect_text("`skills/a/SKILL.md` is not UTF-8");
    assert!(sandbox.read(OUTPUT).contains("Tidy."));
}

#[test]
fn a_linked_folder_that_cannot_be_listed_keeps_its_output() {
    let sandbox = Sandbox::with(&[("project.forge", PROJECT), ("vendor/a/SKILL.md", SKILL)]);
    fs::create_dir(sandbox.root.join("skills")).unwrap();
    symlink("../vendor/a", sandbox.root.join("skills/a")).unwrap();
    sandbox.forge(&["build"]).expect_code(0);
    sandbox.write("vendor/.gitignore", oversized());
    sandbox.forge(&["build"]).expect_code(1).expect_text("`vendor/a/` cannot be listed");
    assert!(sandbox.read(OUTPUT).contains("Tidy."));
}

#[test]
fn the_gate_names_a_folder_that_it_could_not_check() {
    let sandbox = Sandbox::with(&[("project.forge", PROJECT), ("skills/a/SKILL.md", SKILL)]);
    sandbox.forge(&["build"]).expect_code(0);
    sandbox.write("docs/.gitignore", oversized());
    sandbox.forge(&["check"]).expect_code(0).expect_text("nothing in `docs/` was checked");
    sandbox.forge(&["check", "--strict"]).expect_code(1);
    sandbox.write(".gitignore", oversized());
    sandbox.forge(&["check"]).expect_code(2).expect_text("cannot list the project's files");
}

#[test]
fn eject_keeps_the_table_while_it_cannot_remove_the_hooks() {
    let project = "project p { targets = [claude] }\nuse std/git-safety\n";
    let sandbox = Sandbox::with(&[("project.forge", project)]);
    sandbox.forge(&["build"]).expect_code(0);
    let settings = sandbox.root.join(".claude/settings.json");
    fs::rename(&settings, sandbox.root.join("kept.json")).unwrap();
    symlink("../kept.json", settings).unwrap();
    sandbox.forge(&["eject"]).expect_code(1).expect_text("is a link");
    assert!(sandbox.read(".agents/forge/table").contains("no-force-push"));
}
