use std::fs;

use super::findings;
use crate::sandbox::{FORGE, Run, Sandbox};

const STALE: &str = "See [the guide](gone.md).\n";
const FINDING: &str = "CLAUDE.md:1: `gone.md` does not exist";
const LINT: &[&str] = &["lint", "--format", "json"];

#[test]
fn without_git_only_the_projects_own_ignore_files_count() {
    let sandbox =
        Sandbox::with(&[("CLAUDE.md", STALE), (".gitignore", "out/\n"), ("out/CLAUDE.md", STALE)]);
    fs::remove_dir_all(sandbox.root.join(".git")).unwrap();
    sandbox.write("../.gitignore", "*\n");
    assert_eq!(findings(&sandbox.forge(LINT)), [FINDING]);
}

#[test]
fn a_worktree_is_a_project_of_its_own() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", &format!("{STALE}[a](trees/one/absent.md)\n"))]);
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "Start"]);
    sandbox.git(&["worktree", "add", "-q", "trees/one"]);
    assert_eq!(findings(&sandbox.forge(LINT)), [FINDING]);

    sandbox.write("trees/one/CLAUDE.md", format!("\n{STALE}"));
    let inside =
        Run::of(sandbox.command(FORGE).current_dir(sandbox.root.join("trees/one")).args(LINT), "");
    assert_eq!(findings(&inside), ["CLAUDE.md:2: `gone.md` does not exist"]);
}

#[test]
fn a_file_that_is_not_text_does_not_make_references_into_it_stale() {
    let text = format!("{STALE}[a](old.md#top-ten) [b](huge.md#end) [c](out/a.md) `make old`\n");
    let sandbox = Sandbox::with(&[("CLAUDE.md", &text)]);
    sandbox.write("old.md", b"# Caf\xe9\n");
    sandbox.write("Makefile", b"# Caf\xe9\nold:\n");
    sandbox.write(".gitignore", b"# Caf\xe9\nout/\n");
    fs::File::create(sandbox.root.join("huge.md")).unwrap().set_len(1 << 30).unwrap();
    assert_eq!(findings(&sandbox.forge(LINT)), [FINDING]);
}

#[cfg(unix)]
#[test]
fn named_pipes_are_never_opened() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", &format!("{STALE}[a](pipe.md#a) `make a`\n"))]);
    Run::of(
        sandbox.command("mkfifo").args(["pipe.md", "Makefile", ".gitmodules", ".gitignore"]),
        "",
    )
    .expect_code(0);
    assert_eq!(findings(&sandbox.forge(LINT)), [FINDING]);
}

/// Permissions do not stop root, so the folder is one whose path is too long to open.
#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_named() {
    let sandbox = Sandbox::with(&[("CLAUDE.md", STALE)]);
    let script = "for _ in {1..24}; do mkdir $0 && cd $0; done";
    Run::of(sandbox.command("bash").args(["-c", script, &"d".repeat(200)]), "").expect_code(0);
    let run = sandbox.forge(LINT).expect_text("ddd/` was checked");
    assert_eq!(findings(&run), [FINDING]);
}

/// Work that grew with the square of any of these would take hours.
#[test]
fn pathological_markdown_is_checked_like_any_other() {
    const TIMES: usize = 20_000;
    let bodies = [
        "> ".repeat(TIMES) + &"`src/b.rs` if ".repeat(TIMES),
        "- ".repeat(TIMES) + &"`a-b` ".repeat(TIMES),
        "[".repeat(TIMES) + &"](".repeat(TIMES),
        "<!-- <a id=".repeat(TIMES),
        "@a@ ".repeat(TIMES),
        format!("# Skills\n\n{0}|\n{1}|\n{0}|", "|`a-b`".repeat(TIMES), "|-".repeat(TIMES)),
        "# a\n[a](#a)\n".repeat(TIMES),
        "a:a/".repeat(TIMES),
    ];
    let sandbox = Sandbox::with(&[("CLAUDE.md", STALE), ("src/a.rs", "")]);
    for (number, body) in bodies.iter().enumerate() {
        sandbox.write(&format!(".claude/rules/{number}.md"), body);
    }
    let run = sandbox.forge(&["lint", "--format", "json", "--select", "stale-ref"]);
    assert!(findings(&run).contains(&FINDING.to_owned()) && !run.stdout.contains("internal-error"));
}
