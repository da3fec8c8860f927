//! Input past a limit of docs/limits.md is refused, under a cap on memory and on processor time.

#![cfg(target_os = "linux")]

use std::fs::File;

use serde_json::json;

use crate::hook::hosts::{Agent, built_for};
use crate::sandbox::{Run, Sandbox};

const PROJECT: &str = "project p { targets = [claude, codex], skills = \"skills\" }\n";
const GUARD: &str = "guard g on command { when cmd is \"deploy\", deny \"No.\" }\n";
const SKILL: &str = "skills/a/SKILL.md";

fn capped(sandbox: &Sandbox, args: &str, stdin: &str) -> Run {
    let line = format!("ulimit -v 524288 -t 20 && exec forge {args}");
    let mut shell = sandbox.command("bash");
    // The cap is on addresses, of which each thread reserves many that it never uses.
    shell.env("MALLOC_ARENA_MAX", "1").env("RAYON_NUM_THREADS", "2");
    Run::of(shell.args(["-c", &line]), stdin)
}

fn skill(yaml: &str) -> String {
    format!("---\nname: a\ndescription: Tidies. Use when asked to.\n{yaml}\n---\nTidy.\n")
}

fn project(source: &str) -> Sandbox {
    Sandbox::with(&[("project.forge", &format!("{PROJECT}{source}")), (SKILL, &skill(""))])
}

#[track_caller]
fn lint_refuses(sandbox: &Sandbox, cause: &str) {
    capped(sandbox, "lint --format concise", "").expect_code(1).expect_text(cause);
}

fn nested(open: &str, inner: &str, close: &str) -> String {
    [&open.repeat(10_000), inner, &close.repeat(10_000)].concat()
}

#[test]
fn a_huge_file_is_not_read() {
    for (path, command, code, cause) in [
        ("CLAUDE.md", "lint", 1, "larger than 16 MiB"),
        (".claude/settings.json", "check", 1, "larger than 16 MiB"),
        ("project.forge", "build", 1, "larger than 16 MiB"),
        ("project.forge", "fmt", 2, "larger than 16 MiB"),
        (".gitignore", "lint", 2, "larger than 1 MiB"),
        ("skills/a/.gitignore", "build", 1, "larger than 1 MiB"),
        ("skills/a/data.bin", "build", 1, "up to 64 MiB"),
        (".claude/settings.json", "build", 1, "larger than 64 MiB"),
    ] {
        let sandbox = project(GUARD);
        sandbox.write(path, "");
        File::create(sandbox.root.join(path)).unwrap().set_len(2 << 30).unwrap();
        capped(&sandbox, command, "").expect_code(code).expect_text(cause).expect_text(path);
    }
}

#[test]
fn source_that_nests_or_expands_too_far() {
    let guard = |when: &str| format!("guard g on write {{ when {when}, deny \"No.\" }}");
    let globbed = |glob: String| guard(&format!("file.path matches \"{glob}\""));
    let doubling: String = (0..60).map(|n| format!("let a{n} = a{0} + a{0}\n", n + 1)).collect();
    for (source, cause) in [
        (format!("let a = {}", nested("[", "1", "]")), "more than 64 deep"),
        (format!("let a = {}", nested("1 + ", "1", "")), "more than 64 deep"),
        (format!("let a = {}", nested("\"{{ ", "1", " }}\"")), "more than 64 deep"),
        (format!("let a = {}", nested("if true then 1 else ", "1", "")), "more than 64 deep"),
        (guard(&format!("{}true{}", "any(a in [1]: ".repeat(4), ")".repeat(4))), "at most 3 deep"),
        (doubling + "let a60 = \"x\"", "too-complex"),
        (globbed("{a,b}".repeat(11)), "10 groups"),
        (globbed("{?,?,?,?,?,?,?,?,?}".repeat(9)), "more than 10000 patterns"),
        (guard("file.content matches /((a{999}){999}){999}/"), "too large to compile"),
    ] {
        lint_refuses(&project(&source), cause);
    }
}

#[test]
fn files_that_bring_each_other_in() {
    let chain = |source: &str, extension: &str, link: fn(usize) -> String| {
        let sandbox = project(source);
        for n in 0..100 {
            sandbox.write(&format!("{n}.{extension}"), link(n + 1));
        }
        sandbox
    };
    let uses = chain("use \"0.forge\"", "forge", |next| format!("use \"{next}.forge\""));
    lint_refuses(&uses, "`use` nests more than 64 deep");

    let rule = "rule a { title = \"A\", text = template(\"70.md\") }";
    let templates =
        chain(rule, "md", |next| format!("{{{{ template(\"{next}.md\") }}}}").repeat(2));
    templates.write("100.md", "End.");
    lint_refuses(&templates, "more than 100000 terms");

    let imports = chain("", "md", |next| format!("@{next}.md @{next}.md @0.md\n"));
    imports.write("CLAUDE.md", "@0.md\n");
    lint_refuses(&imports, "follows only 4 imports");
}

#[test]
fn data_that_nests_or_expands_too_far() {
    let aliases: String = (0..60).map(|n| format!("a{0}: &a{0} [*a{n}, *a{n}]\n", n + 1)).collect();
    for (path, text, cause) in [
        (SKILL, skill(&format!("a: {}", "b".repeat(64 << 10))), "limit of 64 KiB"),
        (SKILL, skill(&format!("a:\n  {}", nested("[", "", "]"))), "limit of 2000 brackets"),
        (SKILL, skill(&format!("a:\n{}", nested("- ", "b", ""))), "recursion limit"),
        (SKILL, skill(&format!("a0: &a0 b\n{aliases}")), "repetition limit"),
        (".claude/settings.json", nested("[", "", "]"), "nesting depth"),
        (".codex/config.toml", format!("a = {}", nested("[", "", "]")), "recursion depth"),
    ] {
        let sandbox = project("");
        sandbox.write(path, text);
        lint_refuses(&sandbox, cause);
    }
}

#[test]
fn markdown_may_nest_without_limit() {
    for text in [nested("> ", "a", ""), nested("- ", "a", ""), nested("![", "a", "](#)")] {
        let sandbox = Sandbox::with(&[("CLAUDE.md", &format!("{text}\n\n[a](gone.md)\n"))]);
        lint_refuses(&sandbox, "`gone.md` does not exist");
    }
}

#[test]
fn a_rules_glob_that_expands_too_far_is_taken_to_match() {
    let glob = format!("{{{}?}}", "?,".repeat(60)).repeat(6);
    let rule = format!("---\npaths: [\"{glob}z\"]\n---\nBe brief.\n");
    let sandbox = Sandbox::with(&[(".claude/rules/a.md", &rule), ("a-long-name-z", "")]);
    capped(&sandbox, "lint", "").expect_code(0).expect_text("no faults");
}

#[test]
fn a_payload_past_a_limit_stops_the_call() {
    let sandbox = built_for("claude", GUARD);
    capped(&sandbox, "hook claude < /dev/zero", "").expect_code(2).expect_text("than 64 MiB");
    let deep = format!("{{\"tool_input\": {}}}", nested("[", "", "]"));
    capped(&sandbox, "hook claude", &deep).expect_code(2).expect_text("recursion limit");
}

#[test]
fn a_shell_line_past_a_limit_asks() {
    let sandbox = built_for("claude", GUARD);
    for (line, cause) in [
        ("a".repeat(5 << 20), "longer than 4 MiB"),
        (format!("{}a{}", "echo $(".repeat(17), ")".repeat(17)), "too deep"),
        (nested("( ", "a", " )"), "the line"),
        (format!("echo {}", "{a,b}".repeat(40)), "too many"),
        (format!("a=b; {}", "a=$a$a; ".repeat(40)), "too many"),
        (format!("{}a{}", "for i in {1..99}; do ".repeat(9), "; done".repeat(9)), "too many"),
    ] {
        let input = json!({ "command": line });
        let call =
            json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": input });
        let run = capped(&sandbox, "hook claude", &call.to_string());
        run.expect_code(0).expect_text("\"ask\"").expect_text(cause);
    }
}

#[test]
fn what_a_line_has_too_many_of_is_unknown() {
    let guard = "guard g on command { when cmd is \"deploy 7\", deny \"No.\" }\n";
    let sandbox = built_for("claude", guard);
    let agent = Agent::new(&sandbox, "claude");
    let ways = |count: usize| {
        let arms: String = (1..=count).map(|n| format!("{n}) a={n};; ")).collect();
        format!("a=1; case $x in {arms}esac; deploy $a")
    };
    for (within, past) in [
        (
            "for n in {1..256}; do deploy $n; done".to_owned(),
            "for n in {1..258}; do deploy $n; done".to_owned(),
        ),
        (ways(12), ways(13)),
    ] {
        agent.run(&within).denies("No.");
        agent.run(&past).asks("No.");
    }
}

#[test]
fn a_glob_of_too_many_files_asks() {
    let guard = "guard g on write { when file.path == \"logs/7.log\", deny \"No.\" }\n";
    let sandbox = built_for("claude", guard);
    let agent = Agent::new(&sandbox, "claude");
    (0..10_000).for_each(|n| sandbox.write(&format!("logs/{n}.log"), ""));
    agent.run("touch logs/*").denies("No.");
    sandbox.write("logs/more.log", "");
    agent.run("touch logs/*").asks("more than 10000 files");
}

#[test]
fn broken_blocks_are_read_once() {
    let source = format!("{}{}", "a {\n".repeat(50), "} b\n".repeat(50));
    lint_refuses(&project(&source), "expected the end of the line after this block");
    lint_refuses(&project(&format!("{}}} b", "a b{{[c] }\n".repeat(50))), "error[syntax]");
}

#[test]
fn an_ignore_file_with_too_many_patterns_is_refused() {
    let sandbox = project("");
    sandbox.write(".gitignore", "*?[a]*\n".repeat(10_001));
    capped(&sandbox, "lint", "").expect_code(2).expect_text("more than 10000 patterns");
}
