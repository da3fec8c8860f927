//! Which files and rules a run covers, and when it fails.

use super::{NONE, found};
use crate::sandbox::{Run, Sandbox};

fn shop() -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", "See [a](a.md) — now.\n"),
        ("api/CLAUDE.md", "See [b](b.md).\n"),
        ("README.md", "See [c](c.md).\n"),
    ])
}

#[test]
fn paths_narrow_the_report_from_any_folder() {
    let sandbox = shop();
    assert_eq!(found(&sandbox, &["api"]), ["api/CLAUDE.md:1 stale-ref"]);
    let mut lint = sandbox.command("forge");
    lint.current_dir(sandbox.root.join("api")).args(["lint", "--format=concise", "../CLAUDE.md"]);
    Run::of(&mut lint, "").expect_text("CLAUDE.md:1:9").expect_text("Checked 1 file");
}

#[test]
fn markdown_that_no_host_loads_is_checked_when_named() {
    assert_eq!(found(&shop(), &["README.md"]), ["README.md:1 stale-ref"]);
}

#[test]
fn a_path_may_be_another_repository() {
    let (here, there) = (Sandbox::new(), shop());
    assert_eq!(found(&here, &[there.root.to_str().unwrap()]).len(), 2);
}

#[test]
fn a_missing_path_or_rule_is_a_failure() {
    let sandbox = shop();
    sandbox.forge(&["lint", "apo"]).expect_code(2).expect_text("cannot find apo");
    sandbox.forge(&["lint", "--select", "stale"]).expect_code(2).expect_text("no rule `stale`");
}

#[test]
fn select_replaces_or_adds_to_the_usual_rules() {
    let sandbox = shop();
    assert_eq!(found(&sandbox, &["--select", "em-dash"]), ["CLAUDE.md:1 em-dash"]);
    assert_eq!(found(&sandbox, &["--select", "default,em-dash"]).len(), 3);
}

#[test]
fn strict_fails_on_a_warning() {
    let sandbox = shop();
    sandbox.forge(&["lint", "--select", "em-dash"]).expect_code(0);
    sandbox.forge(&["lint", "--select", "em-dash", "--strict"]).expect_code(1);
}

#[test]
fn checking_nothing_is_never_silent() {
    let sandbox = Sandbox::with(&[("main.go", "")]);
    for format in ["text", "json", "sarif"] {
        sandbox
            .forge(&["lint", "--format", format])
            .expect_code(0)
            .expect_text("nothing was checked");
    }
    sandbox.forge(&["lint", "--strict"]).expect_code(1);
    sandbox.write("CLAUDE.md", "Be brief.\n");
    sandbox.forge(&["lint", "CLAUDE.md", "main.go"]).expect_text("main.go was not checked");
}

#[test]
fn exclude_covers_a_folder() {
    let sandbox = shop();
    sandbox.write(
        "project.forge",
        "project shop { targets = [claude] }\nlint { exclude = [\"api\"] }\n",
    );
    assert_eq!(found(&sandbox, &["api"]), NONE);
    assert_eq!(found(&sandbox, &[]), ["CLAUDE.md:1 stale-ref"]);
}

#[test]
fn a_long_skill_is_reported_past_either_limit() {
    for (body, count) in
        [("Step.\n".repeat(500), 0), ("Step.\n".repeat(501), 1), ("a b ".repeat(9000), 1)]
    {
        let sandbox = Sandbox::with(&[(".claude/skills/a/SKILL.md", &body)]);
        assert_eq!(found(&sandbox, &["--select", "long-skill"]).len(), count);
    }
}

#[test]
fn the_folder_of_another_project_is_not_passed_over() {
    let project = "project p { targets = [claude] }\n";
    let sandbox = Sandbox::with(&[("project.forge", project), ("b/project.forge", project)]);
    sandbox.forge(&["lint", ".", "b"]).expect_code(2).expect_text("one project at a time");
}

#[cfg(unix)]
#[test]
fn paths_with_a_link_in_them_lead_to_the_real_file() {
    use std::os::unix::fs::symlink;
    let project = "project p { targets = [claude] }\n";
    let sandbox = Sandbox::with(&[("project.forge", project), ("CLAUDE.md", "[a](a.md)\n")]);
    let door = sandbox.home().join("door");
    symlink(&sandbox.root, &door).unwrap();
    sandbox.forge(&["fmt", door.join("project.forge").to_str().unwrap()]).expect_code(0);

    sandbox.write("shared.json", "");
    symlink("shared.json", sandbox.root.join("known.json")).unwrap();
    sandbox.forge(&["lint", "--baseline", "known.json", "--update-baseline"]).expect_code(0);
    assert!(sandbox.read("shared.json").contains("stale-ref"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_text_is_named() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::with(&[("CLAUDE.md", "Hello.\n")]);
    std::fs::create_dir(sandbox.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    sandbox.forge(&["lint", "--strict"]).expect_code(1).expect_text("its name is not UTF-8");
}
