//! Generated projects. The same size always gives the same files.

use std::path::Path;

use crate::job::write;

pub const PROJECT: &str = "project shop { targets = [claude, codex], skills = \"skills\" }\n";
pub const SAFETY: &str = "use std/git-safety\nuse std/filesystem\nuse std/secrets\n";

/// Only data: nothing runs them.
pub const COMMANDS: [&str; 8] = [
    "git status --short",
    "cd src && cargo test 2>&1 | tail -n 20",
    "grep -rn 'invoice_total' src --include='*.rs' | head -n 40",
    "git add -A && git commit -m 'Repair the ledger'",
    "ls -la docs",
    "git push origin main",
    "rm -rf target/tmp",
    "kubectl delete pod web",
];

const NOUNS: [&str; 11] = [
    "invoice", "refund", "ledger", "cart", "coupon", "parcel", "review", "search", "login",
    "export", "webhook",
];

fn noun(n: usize) -> &'static str {
    NOUNS[n % NOUNS.len()]
}

/// A skill with `steps` sections of prose, links, lists and code, each about 330 bytes.
pub fn skill(n: usize, steps: usize) -> String {
    let (topic, other) = (noun(n), noun(n / 11));
    let mut text = format!(
        "---\nname: skill-{n}\ndescription: Repairs the {topic} of a {other}, case {n}. \
         Use when a {topic} fails.\n---\n# Repair a {topic}\n\nSee [the notes](references/notes.md).\n"
    );
    text.extend((0..steps).map(|step| {
        let topic = noun(n + step);
        format!(
            "\n## Step {step}\n\nCompare the {topic} with its **last good state** before you change \
             it, since `{topic}_total` is cached. Then go [back](#step-0) if the two differ.\n\n\
             - Read `references/notes.md` for the usual causes.\n- Keep each change small enough to \
             undo.\n\n```sh\nshop {topic} inspect --step {step} | head -n 20\n```\n"
        )
    }));
    text
}

/// Skills of about 3 KB, each with a second file.
pub fn skills(dir: &Path, count: usize) {
    for n in 0..count {
        write(dir, &format!("skill-{n}/SKILL.md"), skill(n, 4 + n % 11));
        write(dir, &format!("skill-{n}/references/notes.md"), format!("# Notes\n\nCause {n}.\n"));
    }
}

/// Empty source files, fifty to a folder.
pub fn sources(dir: &Path, count: usize) {
    for n in 0..count {
        write(dir, &format!("src/area-{}/part-{}/{}_{n}.rs", n / 2500, n / 50, noun(n)), "");
    }
}

/// Guards of five kinds, a fifth of them on git.
pub fn guards(count: usize) -> String {
    let guard = |n: usize| {
        let topic = noun(n);
        let (event, condition) = match n % 5 {
            0 => ("command", format!("cmd is \"git push\" and git.branch == \"{topic}-{n}\"")),
            1 => ("command", format!("cmd is \"{topic}ctl drop-{n}\" and cmd.has(\"--all\")")),
            2 => ("write", format!("file.path matches \"services/{topic}-{n}/**/*.lock\"")),
            3 => (
                "write",
                format!("file.path under \"{topic}-{n}\" and file.added matches /v{n}\\.\\d+/"),
            ),
            _ => ("tool", format!("tool.name matches \"mcp__{topic}{n}__delete_*\"")),
        };
        let action = if n.is_multiple_of(3) { "ask" } else { "deny" };
        format!(
            "guard g{n} on {event} {{\n  when {condition}\n  {action} \"Ask the {topic} team.\"\n}}\n"
        )
    };
    (0..count).map(guard).collect()
}

/// A store of failures, each with a remedy.
pub fn records(store: &Path, count: usize) {
    for n in 0..count {
        let record = format!(
            "fingerprint: {n:012x}\nerror_kind: error {n}\ntool_name: Bash\n\
             trigger: \"Bash failed on {} in service {n}\"\n\
             sample_snippet: \"Exit code 1: the server refused request {n}, and gave no reason\"\n\
             status: active\ncontent: \"It is refused.\"\ncorrect_action: \"Ask owner {n}.\"\n",
            COMMANDS[n % COMMANDS.len()]
        );
        write(store, &format!("failed-directions/{n:012x}.yaml"), record);
    }
}
