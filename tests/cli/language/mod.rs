//! What the language's constructs come to in the emitted text. Its errors are in `corpus/lint`.

use crate::sandbox::Sandbox;

/// The instructions that `source` gives Claude Code.
#[track_caller]
fn emitted(source: &str, files: &[(&str, &str)]) -> String {
    let sandbox = Sandbox::with(files);
    sandbox.write("project.forge", format!("project shop {{ targets = [claude] }}\n{source}"));
    sandbox.forge(&["build"]).expect_code(0);
    sandbox.read("CLAUDE.md")
}

#[track_caller]
fn assert_emits(source: &str, files: &[(&str, &str)], text: &str) {
    let emitted = emitted(source, files);
    assert!(emitted.contains(text), "no {text:?} in:\n{emitted}");
}

#[test]
fn long_strings_are_dedented_whatever_the_line_ends() {
    let source = "rule a {\n  text = \"\"\"\n    Steps:\n\n      - one \\n\n    \"\"\"\n}\n";
    assert_emits(source, &[], "\nSteps:\n\n  - one \\n\n");
    assert_eq!(emitted(&source.replace('\n', "\r\n"), &[]), emitted(source, &[]));
}

#[test]
fn values_interpolate_as_a_person_would_write_them() {
    let source = r#"
        rule a { text = "Keep {{ dirs }} to {{ 2 + limit }} files, then run {{ ship }}. \{{ x }}" }
        let dirs = ["a/**", "b/**", "c/**"]
        let limit = 8
        skill ship { description = "Ships a version.", body = "Text." }
    "#;
    let text = "Keep `a/**`, `b/**` and `c/**` to 10 files, then run `/ship`. {{ x }}";
    assert_emits(source, &[], text);
}

#[test]
fn a_file_is_verbatim_and_a_template_is_not() {
    let files = [
        ("team/rules.forge", r#"rule a { text = file("a.md") + template("a.md") }"#),
        ("team/a.md", "At most {{ limit }}.\n"),
    ];
    let source = "use \"team/rules.forge\"\nlet limit = 3\n";
    assert_emits(source, &files, "At most {{ limit }}.\nAt most 3.\n");
}

#[test]
fn a_use_sets_parameters_and_drops_declarations() {
    let ruleset = r#"
        param language: en | zh = en
        rule greeting { text = if language == zh then "你好" else "Hello" }
        rule farewell { text = "Goodbye" }
    "#;
    let source = "use \"a.forge\" { language = zh, except = [farewell] }\nuse \"a.forge\"\n";
    let emitted = emitted(source, &[("a.forge", ruleset)]);
    assert_eq!(emitted.matches("你好").count(), 1, "{emitted}");
    assert!(!emitted.contains("Goodbye"), "{emitted}");
}

#[test]
fn rules_keep_the_order_of_declaration() {
    let source = "rule z { text = \"One.\" }\nuse \"m.forge\"\nrule a { text = \"Three.\" }\n";
    let emitted = emitted(source, &[("m.forge", "rule m { text = \"Two.\" }")]);
    let places = ["One.", "Two.", "Three."].map(|text| emitted.find(text).unwrap());
    assert!(places.is_sorted(), "{emitted}");
}

#[test]
fn texts_are_joined_before_they_stand_for_a_list() {
    let source = r#"
        let names: [string] = (if true then "a" else "b") + "x"
        rule a { text = "Only {{ names }}." }
    "#;
    assert_emits(source, &[], "Only `ax`.");
}

#[test]
fn a_space_that_only_looks_like_one_is_named() {
    let sandbox = Sandbox::with(&[("project.forge", "project p { targets =\u{a0}[claude] }\n")]);
    sandbox.forge(&["build"]).expect_code(1).expect_text("the invisible character U+00A0");
}
