use std::fs;

use super::{DENIED, Learner, PUSH_RECORD};

const PUSH: &str = "git push origin main";

#[test]
fn a_crucible_record_denies_with_its_remedy() {
    let denial = Learner::with_push_record().denial(PUSH).unwrap();
    for part in
        ["refuses direct pushes", "Push a branch.\nThen reset", "Solo", "learn ack df53a88d1096"]
    {
        assert!(denial.contains(part), "{denial}");
    }
}

#[test]
fn try_consults_the_store_and_test_blocks_do_not() {
    let learner = Learner::with_push_record();
    learner.forge(&["try", PUSH]).expect_text("Push a branch.");
    let test = format!("test \"push\" {{\n  run \"{PUSH}\"\n  expect pass\n}}\n");
    learner.write("project.forge", learner.read("project.forge") + &test);
    learner.forge(&["test"]).expect_code(0);
}

#[test]
fn every_spelling_of_the_push_is_denied() {
    let learner = Learner::with_push_record();
    let late = format!("echo {}; {PUSH}", "x".repeat(300));
    for line in [
        "git push",
        "git push origin HEAD:main",
        "git -C . push origin main",
        "sudo git push origin main",
        " git push origin main",
        "git push origin main --follow-tags",
        "git push origin release/1.2",
        &late,
    ] {
        assert!(learner.denial(line).is_some(), "{line}");
    }
}

#[test]
fn a_push_remedy_answers_nothing_else() {
    let learner = Learner::with_push_record();
    for line in [
        "git reset --hard main",
        "git push origin feature",
        "git push origin --tags",
        "git push origin refs/tags/v1",
        "git push --dry-run origin main",
        "git commit -m 'git push origin main'",
        "cat <<EOF\ngit push origin main\nEOF",
        "rm -rf main git push",
    ] {
        assert_eq!(learner.denial(line), None, "{line}");
    }
}

#[test]
fn a_listed_command_answers_only_with_its_operands() {
    let learner = Learner::new();
    learner.send("claude", &learner.failure("1", "cd app && rm -rf build", "permission denied"));
    learner.learn(&["remedy", DENIED, "Use make clean."]).expect_code(0);
    assert!(learner.denial("rm -rf dist ./build/").is_some());
    assert_eq!(learner.denial("rm -rf node_modules"), None);
    learner.learn(&["remedy", DENIED, "Use make clean.", "--command", "rm -rf"]).expect_code(0);
    assert!(learner.denial("rm -rf node_modules").is_some());
}

#[test]
fn each_high_risk_command_gets_its_own_remedy() {
    let learner = Learner::new();
    let risks = [
        ("git push", "git push -f origin feature", "git push origin feature"),
        ("git reset", "git reset --hard", "git reset --soft HEAD~"),
        ("git rebase", "git rebase --force main", "git rebase main"),
        ("rm", "rm -r -f build", "rm build"),
        ("chmod", "chmod -R 777 .", "chmod +x run"),
        ("chown", "chown -R me .", "chown me run"),
        ("psql", "psql -c 'DROP TABLE users'", "psql -c 'select 1'"),
        ("mysql", "mysql -e 'drop table users'", "mysql -e 'select 1'"),
        ("terraform destroy", "terraform -chdir=infra destroy", "terraform plan"),
        ("kubectl delete", "kubectl -n shop delete pod web", "kubectl get pod web"),
    ];
    for (name, ..) in risks {
        let id = learner.learn(&["add", name]).expect_code(0).stdout;
        learner
            .learn(&["remedy", id.trim(), &format!("Not {name}."), "--command", name])
            .expect_code(0);
    }
    for (name, risky, safe) in risks {
        assert!(
            learner.denial(risky).is_some_and(|it| it.contains(&format!("Not {name}."))),
            "{risky}"
        );
        assert_eq!(learner.denial(safe), None, "{safe}");
    }
}

#[test]
fn a_recorded_failure_denies_once_it_has_a_remedy_until_it_is_acknowledged() {
    let learner = Learner::new();
    let error = "permission denied; try git reset --hard";
    learner.send("claude", &learner.failure("1", PUSH, error));
    assert_eq!(learner.denial(PUSH), None);
    learner
        .learn(&["remedy", "df53", "Open a pull request."])
        .expect_text("a high-risk `git push`");
    assert!(learner.denial(PUSH).unwrap().contains("Open a pull request."));
    assert_eq!(learner.denial("git reset --hard"), None);

    learner.learn(&["ack", DENIED]).expect_code(0);
    assert_eq!(fs::read_to_string(learner.store().join(".acks")).unwrap(), format!("{DENIED}\n"));
    assert_eq!(learner.denial(PUSH), None);
    learner.learn(&["ack", DENIED, "--undo"]).expect_code(0);
    assert!(learner.denial(PUSH).is_some());
}

#[test]
fn only_active_records_deny_and_an_edit_in_place_counts_at_once() {
    let learner = Learner::new();
    for status in ["archived", "active", "deprecated", "conflict", "catchall", "active"] {
        learner.save(DENIED, &PUSH_RECORD.replace("status: active", &format!("status: {status}")));
        assert_eq!(learner.denial(PUSH).is_some(), status == "active", "{status}");
    }
}

#[test]
fn a_trigger_edited_in_place_counts_at_once() {
    let learner = Learner::new();
    learner.save(DENIED, &PUSH_RECORD.replace("git push", "an upload"));
    assert_eq!(learner.denial(PUSH), None);
    learner.save(DENIED, PUSH_RECORD);
    assert!(learner.denial(PUSH).is_some());
}

#[test]
fn in_a_large_store_it_counts_from_the_next_prompt() {
    for event in ["UserPromptSubmit", "SessionStart"] {
        let learner = Learner::new();
        assert!(learner.read(".claude/settings.json").contains(event));
        (0..150).for_each(|n| learner.save(&format!("{n:012}"), "trigger: a timeout\n"));
        learner.save(DENIED, &PUSH_RECORD.replace("git push", "an upload"));
        assert_eq!(learner.denial(PUSH), None);
        learner.save(DENIED, PUSH_RECORD);
        let payload = serde_json::json!({ "hook_event_name": event, "prompt": "Go on." });
        learner.send("claude", &payload);
        assert!(learner.denial(PUSH).is_some(), "{event}");
    }
}

#[test]
fn the_closest_record_wins_however_its_file_was_saved() {
    let learner = Learner::with_push_record();
    let closer = "\u{feff}trigger: git push to release/2\r\nsample_snippet: \"C:\\Users\"\r\n\
                  correct_action: Ask the release manager.\r\n";
    learner.save("ffffffffffff", closer);
    learner.save("000000000000", "\0: [");
    assert!(
        learner.denial("git push origin release/2").unwrap().contains("Ask the release manager.")
    );
    assert!(learner.denial(PUSH).unwrap().contains("Push a branch."));
}

#[test]
fn a_store_of_a_newer_version_is_not_read_or_written() {
    let learner = Learner::with_push_record();
    fs::write(learner.store().join("forge-version"), "2\n").unwrap();
    learner.learn(&["hit", DENIED]).expect_code(2).expect_text("has version 2");
    learner.send("claude", &learner.failure("1", "make", "failed"));
    assert_eq!(fs::read_dir(learner.failures("")).unwrap().count(), 1);
    learner.send("claude", &learner.payload("PreToolUse", "2", PUSH)).expect_text("\"ask\"");
    assert_eq!(learner.denial("ls"), None);
}
