//! A debug build parses each page that the screen lets through, and crashes if it had a fault.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::findings;
use crate::sandbox::Sandbox;

const PATH: &str = "(\\./|\\.\\./|_)?((references|Scripts|examples|agents|docs|Docs|_own)/){0,2}\
                    (a|A|gone|README|_b)(\\.md|\\.md|\\.sh|/)?";
const NAME: &str = "(shop:|other:)?(known-one|gone-one|helper)";

/// Each has `@` for a path, or `%` for a name.
const FORMS: &[&str] = &[
    "See `@`.",
    "Read @ first.",
    "See _@_.",
    "See __@__, then go on.",
    "- `@`: the notes",
    "```sh\nbash @\n```",
    "[a](@)",
    "[a](<@>)",
    "[a](@#top-part)",
    "> [a]: @",
    "1. [a\nb]: @",
    "Use `%` now.",
    "subagent_type: \"%\"",
    "## Skills\n\n- `known-one`\n- `%`",
];

#[test]
fn no_page_with_a_stale_reference_is_passed_unread() {
    let sandbox = Sandbox::with(&[(".claude-plugin/plugin.json", r#"{"name": "shop"}"#)]);
    let header = |name: &str| format!("---\nname: {name}\ndescription: Helps.\n---\n");
    sandbox.write("skills/known-one/SKILL.md", header("known-one"));
    sandbox.write("agents/helper.md", header("helper"));
    for dir in ["skills/known-one", "commands"] {
        for file in ["a.md", "docs/a.md", "_own/a.md", "scripts/a.sh"] {
            sandbox.write(&format!("{dir}/{file}"), "");
        }
    }
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(3), ..Config::default() });
    let page = (prop::sample::select(FORMS), PATH, NAME)
        .prop_map(|(form, path, name)| form.replace('@', &path).replace('%', &name) + "\n");
    for n in 0..4000 {
        let dir = ["skills/known-one", "skills/known-one/docs", "commands"][n % 3];
        sandbox.write(&format!("{dir}/page-{n}.md"), page.new_tree(&mut runner).unwrap().current());
    }
    let found = findings(&sandbox.forge(&["lint", "--select", "stale-ref", "--format", "json"]));
    let crashed = found.iter().filter(|it| it.contains("crashed"));
    let missed: Vec<_> =
        crashed.map(|it| (it, sandbox.read(it.split(':').next().unwrap()))).collect();
    assert!(missed.is_empty(), "{missed:#?}");
    assert!(found.len() > 500, "only {} pages had a fault", found.len());
}
