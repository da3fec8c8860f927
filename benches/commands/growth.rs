//! Each command on a usual input, and on ten times as much.

use std::fs;
use std::path::{Path, PathBuf};

use crate::build::clean;
use crate::inputs::{self, PROJECT, SAFETY};
use crate::job::{Bench, race_after, write};
use crate::table::{Unit, header, row};

const REST: &str = r#"
route review { files ["src/**"] -> skill-0 }
test "a force push is denied" {
  run "git push --force"
  expect deny by no-force-push
}
"#;

const JUDGE: &str = "cat > /dev/null; echo none";
const EVALUATOR: &str = r#"cat > /dev/null; echo '{"score": 50}'"#;

/// Runs before each turn, in the project.
type Prepare = fn(&Bench, &Path);

const KEEP: Prepare = |_, _| {};

/// In order, since some leave what the next needs.
const COMMANDS: &[(&str, &[&str], Prepare)] = &[
    ("`build`, from clean", &["build"], |_, dir| clean(dir)),
    ("`build`, nothing changed", &["build"], KEEP),
    ("`lint`", &["lint"], KEEP),
    ("`lint --staged`", &["lint", "--staged"], KEEP),
    ("`check`", &["check"], KEEP),
    ("`test`", &["test"], KEEP),
    ("`try`", &["try", "git push"], KEEP),
    ("`route`", &["route", "review", "src/a.rs"], KEEP),
    ("`context`", &["context"], KEEP),
    ("`fmt --check`", &["fmt", "--check"], KEEP),
    ("`doctor`", &["doctor"], KEEP),
    ("`score`", &["score"], KEEP),
    ("`eval`, 20 cases", &["eval", "cases.jsonl", "--judge", JUDGE], KEEP),
    ("`trial`", &["trial", "skill-0", "--evaluator", EVALUATOR], KEEP),
    ("`explain`", &["explain", "stale-ref"], KEEP),
    ("`completions`", &["completions", "bash"], KEEP),
    ("`flag`", &["flag", "freeze", "src"], KEEP),
    ("`learn list`", &["learn", "list"], KEEP),
    ("`learn show`", &["learn", "show", RECORD], KEEP),
    ("`learn validate`", &["learn", "validate"], KEEP),
    ("`learn remedy`", &["learn", "remedy", RECORD, "Ask."], KEEP),
    ("`learn promote`", &["learn", "promote", RECORD, "--example", "deploy", "--print"], KEEP),
    ("`eject`", &["eject"], |bench, dir| _ = bench.forge(dir, &["build", "--force"]).run()),
    ("`init`", &["init"], |_, dir| _ = fs::remove_file(dir.join("project.forge"))),
];

const RECORD: &str = "000000000000";

pub fn run(bench: &Bench) {
    let dirs = [1, 10].map(|scale| project(bench, scale));
    header(&["Command", "Usual", "Ten times", "Time grows", "Memory grows"]);
    for (case, args, prepare) in COMMANDS {
        let job = |dir: &PathBuf| bench.forge(dir, args).storing_in(&store(dir)).exiting(&[0, 1]);
        let jobs = dirs.each_ref().map(job);
        let times = race_after(5, jobs.each_ref().map(Some), |index| prepare(bench, &dirs[index]));
        let times = times.map(Option::unwrap);
        let memories = [0, 1].map(|index| {
            prepare(bench, &dirs[index]);
            jobs[index].memory()
        });
        let [usual, large] = [0, 1].map(|index| {
            format!(
                "{}, {}",
                Unit::Seconds.show(times[index]),
                Unit::Megabytes.show(memories[index])
            )
        });
        let growth = |[usual, large]: [f64; 2]| format!("{:.1}x", large / usual);
        row(&[case, &usual, &large, &growth(times), &growth(memories)]);
    }
}

fn store(project: &Path) -> PathBuf {
    project.with_extension("store")
}

fn project(bench: &Bench, scale: usize) -> PathBuf {
    let dir = bench.repository(&format!("growth-{scale}"));
    inputs::skills(&dir.join("skills"), 1_000 * scale);
    inputs::sources(&dir, 20_000 * scale);
    write(&dir, "project.forge", [PROJECT, SAFETY, REST, &inputs::guards(100 * scale)].concat());
    let case = |n| format!("{{\"id\": {n}, \"prompt\": \"Hello\", \"expected\": \"none\"}}\n");
    write(&dir, "cases.jsonl", (0..20).map(case).collect::<String>());
    bench.git(&dir, &["add", "-A"]);
    bench.git(&dir, &["-c", "gc.auto=0", "commit", "-qm", "Add everything"]);
    write(&dir, "skills/skill-0/SKILL.md", inputs::skill(0, 5));
    inputs::records(&store(&dir), 100 * scale);
    dir
}
