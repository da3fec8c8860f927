//! The commands in these payloads and transcripts are data. Nothing runs them.

use std::path::Path;

use serde_json::{Value, json};

use crate::hook::{self, ROUNDS};
use crate::inputs::{self, COMMANDS, SAFETY};
use crate::job::{Bench, race, write};
use crate::table::{Unit, compare, comparisons};

const RECORDS: usize = 1_000;
const TRANSCRIPTS: usize = 200;
const TRANSCRIPT_BYTES: usize = 5_000_000;

pub fn run(bench: &Bench) {
    comparisons();
    preflight(bench);
    transcripts(bench);
}

fn preflight(bench: &Bench) {
    let dir = hook::project(bench, "preflight", "use std/learning\n");
    inputs::records(&bench.home().join(".claude/crucible"), RECORDS);
    let beside_cat = |case: &str, payload: &Path, target| {
        let forge = bench.forge(&dir, &["hook", "claude"]).reading(payload);
        let cat = bench.peer("cat", &dir, &[]).map(|cat| cat.reading(payload));
        let [time, cat] = race(ROUNDS, [Some(&forge), cat.as_ref()]);
        compare(&format!("1,000 records: {case}"), Unit::Seconds, time, ("cat", cat), target);
        forge.run()
    };
    for (case, line, is_denied) in [
        ("an ordinary command", "git status", false),
        ("high-risk, no remedy", "git reset --hard", false),
        ("high-risk, denied", "git push origin main", true),
    ] {
        let payload = hook::payload(&dir, "Bash", &json!({ "command": line }));
        assert_eq!(
            beside_cat(case, &payload, Some(2.0)).contains("Ask owner"),
            is_denied,
            "{case}"
        );
    }
    let prompt =
        json!({ "session_id": "bench", "hook_event_name": "UserPromptSubmit", "prompt": "Go." });
    let prompt = write(&dir, "prompt.json", prompt.to_string());
    beside_cat("a prompt, which looks for edits", &prompt, None);
}

fn transcripts(bench: &Bench) {
    let dir = hook::project(bench, "replay", SAFETY);
    let text = transcript(&dir);
    let names: Vec<_> = (0..TRANSCRIPTS).map(|n| format!("past/{n}.jsonl")).collect();
    names.iter().for_each(|name| _ = write(&dir, name, &text));

    let (replay, trace) =
        (bench.forge(&dir, &["replay", "past"]), bench.forge(&dir, &["trace", "past"]));
    assert!(replay.run().contains("no-push-to-protected would deny"));
    let args: Vec<_> =
        ["-c", ".type"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let jq = bench.peer("jq", &dir, &args);
    let [replaying, tracing, jq] = race(3, [Some(&replay), Some(&trace), jq.as_ref()]);
    compare("`replay` on 1 GB", Unit::Seconds, replaying, ("jq", jq), Some(0.2));
    compare("`trace` on 1 GB", Unit::Seconds, tracing, ("jq", jq), None);
    let tenth = [&["replay"], &args[2..2 + TRANSCRIPTS / 10]].concat();
    let tenth = ("on 100 MB", Some(bench.forge(&dir, &tenth).memory()));
    compare("`replay` on 1 GB, memory", Unit::Megabytes, Some(replay.memory()), tenth, None);
}

/// Claude Code's lines. Half of the calls are to the shell, and a result is there twice.
fn transcript(dir: &Path) -> String {
    let line = |role: &str, n: usize, content: Value, result: Value| {
        let usage = json!({ "input_tokens": 4, "cache_read_input_tokens": n, "output_tokens": 90 });
        let line = json!({
            "parentUuid": format!("{n:036}"), "isSidechain": false, "userType": "external",
            "cwd": dir, "sessionId": "5f2c", "version": "2.1.0", "gitBranch": "feature",
            "type": role, "uuid": format!("{:036}", n + 1), "timestamp": "2026-08-01T10:00:00.000Z",
            "message": { "id": format!("msg_{n}"), "role": role, "content": content, "usage": usage },
            "toolUseResult": result,
        });
        format!("{line}\n")
    };
    let mut text = String::new();
    for n in 0.. {
        if text.len() >= TRANSCRIPT_BYTES {
            break;
        }
        if n % 12 == 0 {
            text += &line("user", n, "Repair the ledger.".into(), Value::Null);
        }
        let (id, path) = (format!("toolu_{n}"), dir.join(format!("src/part_{n}.rs")));
        let (tool, input, steps) = match n % 4 {
            0 => ("Read", json!({ "file_path": path }), n % 50),
            1 => (
                "Edit",
                json!({ "file_path": path, "old_string": "a", "new_string": inputs::skill(n, 1) }),
                1,
            ),
            _ => ("Bash", json!({ "command": COMMANDS[n / 4 % COMMANDS.len()] }), n % 7),
        };
        let (thought, output) = (inputs::skill(n, 1), inputs::skill(n, steps));
        text += &line(
            "assistant",
            n,
            json!([{ "type": "thinking", "thinking": thought }]),
            Value::Null,
        );
        let call = json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]);
        text += &line("assistant", n, call, Value::Null);
        let result = json!([{ "type": "tool_result", "tool_use_id": id, "content": output }]);
        text += &line("user", n, result, json!({ "stdout": output, "interrupted": false }));
    }
    text
}
