//! Each rule, with the case that fires and the nearest that must not.

use serde_json::json;

use crate::logs::*;
use crate::support::{self, TestRepo};

const NOTHING: [&str; 0] = [];
const NO_PYTEST: &str = "zsh: command not found: pytest";

fn outcome(repo: &TestRepo, story: impl Fn(Log) -> Log) -> Vec<String> {
    found(&scan(repo, &thrice(story)))
}

fn with_guide(guide: &str) -> TestRepo {
    let repo = shop();
    repo.write("CLAUDE.md", guide).commit("Write the guide");
    repo
}

/// Changes a file after all the sessions.
fn later<'a>(repo: &'a TestRepo, file: &str, content: &str) -> &'a TestRepo {
    repo.wait_days(90).write(file, content).commit("Fix it")
}

#[test]
fn guesses_inside_one_missing_folder_are_one_phantom_path() {
    let logs = [
        Log::new("a").miss("src/orders/api.py"),
        Log::new("b").fail("cd src && cat orders/db.py", "cat: orders/db.py: No such file or directory"),
        Log::new("c").tool("Grep", json!({ "path": "src/orders" }), true, "Path does not exist: src/orders"),
    ];
    assert_eq!(found(&scan(&shop(), &logs)), ["phantom-path path:src/orders"]);
    assert_eq!(found(&scan(&shop(), &logs[..2])), NOTHING);
}

#[test]
fn expected_misses_are_no_phantom_paths() {
    let story = |log: Log| {
        (log.miss("build/out.js").miss("docs/intro.md").miss("../other/a.md").miss("src/AGENTS.md"))
            .miss("src/new.py")
            .edit("src/new.py")
            .fail("ls a.md b.md", "ls: a.md: No such file or directory")
            .run("cat old.log | tail", "cat: docs/gone.md: No such file or directory")
    };
    assert_eq!(outcome(&shop(), story), NOTHING);
}

#[test]
fn forks_that_replay_a_miss_do_not_repeat_it() {
    let first = Log::new("a").miss("docs/setup.md");
    let findings =
        scan(&shop(), &[first.fork("b").say("Try again"), first.fork("c").say("Or so"), first.fork("d"), first]);
    assert_eq!((found(&findings).len(), sessions(&findings)), (0, 3));
}

#[test]
fn a_phantom_path_merges_with_the_instruction_that_caused_it() {
    let (repo, logs) = (support::repo_with_renamed_file(), folder_of(&thrice(|log| log.miss("src/routes.py"))));
    let findings = support::scan(repo.path(), &["--only", "agent-context,agent-logs", "--logs", text(logs.path())]);
    let finding = support::of_rule(&findings, "stale-path")[0];
    assert_eq!(finding["data_sources"], json!(["agent_logs", "agent_context"]));
    let cited = column(&finding["evidence"], "location");
    assert!(
        cited.iter().filter(|place| **place == "AGENTS.md:3").count() == 1 && cited.contains(&"b.jsonl:2"),
        "{cited:?}"
    );
    assert!(support::of_rule(&findings, "phantom-path").is_empty());
}

#[test]
fn a_phantom_path_is_gone_once_its_instruction_is_corrected() {
    let repo = with_guide("Read `docs/intro.rst` first.\n");
    let findings = scan(&repo, &thrice(|log| log.miss("docs/intro.rst")));
    assert_eq!(findings["findings"][0]["evidence"][0]["location"], "CLAUDE.md:1");
    assert!(findings["findings"][0]["description"].as_str().unwrap().contains("wanted `docs/intro.md`"));
    assert_eq!(outcome(later(&repo, "CLAUDE.md", "Read the docs first.\n"), |log| log.miss("docs/intro.rst")), NOTHING);
}

#[test]
fn set_up_errors_are_grouped_by_what_is_missing_even_behind_a_pipe() {
    let story = |log: Log| {
        (log.run("make test 2>&1 | tail -5", "E   KeyError: 'DATABASE_URL'\n1 failed"))
            .fail("npm test", "Error: connect ECONNREFUSED 127.0.0.1:5432")
            .fail("make lint", "make: ruff: No such file or directory")
            .fail("make e2e", "make: *** No rule to make target 'e2e'.  Stop.")
            .fail("pytest", "ModuleNotFoundError: No module named 'yaml'")
    };
    let keys = ["command:e2e", "module:yaml", "service:5432", "tool:ruff", "variable:DATABASE_URL"];
    assert_eq!(outcome(&shop(), story), keys.map(|key| format!("recurring-setup-error {key}")));
}

#[test]
fn quoted_improvised_and_foreign_errors_are_not_the_set_up() {
    let story = |log: Log| {
        (log.run("cat ci.log | tail", NO_PYTEST))
            .run("make test | tail", "warn: REDIS_URL is not set\n4 passed")
            .fail("python3 -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'")
            .fail("cd /tmp/demo && pytest", NO_PYTEST)
            .fail("pytest --version", NO_PYTEST)
            .run("git commit -m \"Use `pytest`\" | tail", NO_PYTEST)
            .fail("make test", "dial tcp 127.0.0.1:54321: connect: connection refused")
    };
    assert_eq!(outcome(&shop(), story), NOTHING);
}

#[test]
fn the_variant_that_worked_is_the_example_fix() {
    let (repo, story) = (shop(), |log: Log| {
        (log.fail("pytest tests", NO_PYTEST).run("which pytest | head", ""))
            .run("python -m pytest tests | tail", "FAILED tests/a.py")
            .run("uv run pytest tests 2>&1 | tail", "4 passed")
    });
    let findings = scan(&repo, &thrice(story));
    assert_eq!(found(&findings), ["failed-then-working-command tool:pytest"]);
    assert_eq!(findings["findings"][0]["action"]["example_fix"], "uv run pytest tests");
    assert_eq!(findings["findings"][0]["evidence"].as_array().unwrap().len(), 3);
    assert_eq!(outcome(later(&repo, "CLAUDE.md", "Test with `uv run pytest`.\n"), story), NOTHING);
    let told_before = scan(&with_guide("Test with `uv run pytest`.\n"), &thrice(story));
    assert!(told_before["findings"][0]["action"]["title"].as_str().unwrap().starts_with("Say at `CLAUDE.md:1`"));
}

#[test]
fn a_preparing_step_is_a_remedy_and_another_job_is_not() {
    let refused = "Error: connect ECONNREFUSED 127.0.0.1:5432";
    let logs = thrice(|log| log.fail("make test", refused).run("docker compose up -d", "").run("make test", "ok"));
    assert_eq!(scan(&shop(), &logs)["findings"][0]["action"]["example_fix"], "docker compose up -d && make test");
    let other_job = |log: Log| log.fail("make test", refused).run("make lint", "ok");
    assert_eq!(outcome(&shop(), other_job), ["recurring-setup-error service:5432"]);
    assert_eq!(outcome(&shop(), |log| log.fail("pytest -k a", "1 failed").run("pytest -k a -x", "ok")), NOTHING);
}

#[test]
fn one_correction_in_different_words_is_one_finding() {
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nstop using npm, we use pnpm";
    let logs = [
        Log::new("a").run("npm i", "").say("No, use pnpm, not npm"),
        Log::new("b").run("npm i", "").say("Don't run npm. Use pnpm!"),
        Log::new("c").tool("Bash", json!({ "command": "npm i" }), true, refusal),
    ];
    let repo = shop();
    assert_eq!(found(&scan(&repo, &logs)), ["repeated-correction correction:use pnpm"]);
    assert_eq!(found(&scan(later(&repo, "CLAUDE.md", "Use pnpm, not npm.\n"), &logs)), NOTHING);
    assert_eq!(outcome(&shop(), |log| log.say("Good. Now use pnpm there too").say("No, don't change that")), NOTHING);
}

#[test]
fn frustration_marks_an_area_only_against_the_base_rate() {
    let upset = |id: &str, file: &str| Log::new(id).edit(file).say("I already told you, leave the totals alone");
    let mut logs: Vec<Log> = ["a", "b", "c"].map(|id| upset(id, "src/cart/cart.py")).into();
    logs.push(Log::new("d").edit("src/mail/mail.py").say("Thanks"));
    let findings = scan(&shop(), &logs);
    assert_eq!(found(&findings), ["frustration-area area:src/cart"]);
    assert_eq!(findings["summary"]["sessions_with_frustration_signals"], json!({ "value": 3, "total": 4 }));
    logs.extend(["e", "f", "g"].map(|id| upset(id, "src/mail/mail.py")));
    assert_eq!(found(&scan(&shop(), &logs)), NOTHING);
}

#[test]
fn a_forbidden_command_that_keeps_being_run_cites_its_ban() {
    let repo = with_guide(
        "# Rules\n\n- **Never** run `npm install` or `git push --force`.\n- Use `uv run pytest`, not `pytest`.\n",
    );
    let story =
        |log: Log| log.run("cd src && npm install left-pad", "").run("git push origin", "").run("uv run pytest", "");
    let findings = scan(&repo, &thrice(story));
    assert_eq!(found(&findings), ["instruction-ignored forbidden:npm install"]);
    assert_eq!(findings["findings"][0]["evidence"][0]["location"], "CLAUDE.md:3");
    assert_eq!(outcome(&repo, |log| log.run("pytest -x", "")), ["instruction-ignored forbidden:pytest"]);
    assert_eq!(outcome(&repo, |log| log.say("Just run npm install").run("npm install", "")), NOTHING);
    let deny = r#"{"permissions": {"deny": ["Bash(npm install:*)"]}}"#;
    assert_eq!(outcome(later(&repo, ".claude/settings.json", deny), story), NOTHING);
}

#[test]
fn a_conditional_or_later_ban_was_not_ignored() {
    let story = |log: Log| log.run("npm install --ignore-scripts", "");
    for guide in [
        "Never run `npm install` without asking.",
        "Do not run `npm install` in the docs folder.",
        "When releasing:\n\n- never run `npm install`",
        "Never run `npm install`; run `npm install --ignore-scripts`.",
        "Don't forget to run `npm install`.",
        "Do not use `--ignore-scripts`, or `--force` to get past a prompt.",
    ] {
        assert_eq!(outcome(&with_guide(guide), story), NOTHING, "{guide}");
    }
    assert_eq!(outcome(later(&shop(), "CLAUDE.md", "Never run `npm install`.\n"), story), NOTHING);
}

#[test]
fn a_task_is_noisy_when_it_floods_as_a_rule() {
    let (repo, flood) = (shop(), "<persisted-output>\nOutput too large (91KB). Full output saved");
    let story = |log: Log| log.run("make lint 2>&1", flood).run("make lint | tail", "ok").run("git diff", flood);
    assert_eq!(outcome(&repo, story), ["noisy-command output:make lint"]);
    assert_eq!(
        outcome(&repo, |log| (0..3).fold(log.run("make test", flood), |log, _| log.run("make test", "ok"))),
        NOTHING
    );
    assert_eq!(outcome(later(&repo, "Makefile", "lint:\n\truff check\n"), story).len(), 1);
    assert_eq!(outcome(later(&repo, "Makefile", "lint:\n\truff check -q\n"), story), NOTHING);
}

#[test]
fn a_task_is_slow_by_its_median() {
    assert_eq!(outcome(&shop(), |log| log.run_for("make test", 200)), ["slow-command duration:make test"]);
    let story = |log: Log| {
        log.run_for("make test", 900)
            .run_for("make test", 5)
            .run_for("make test", 6)
            .run_for("make lint && make deploy", 300)
    };
    assert_eq!(outcome(&shop(), story), NOTHING);
}

#[test]
fn a_skill_is_unknown_until_it_is_added() {
    let (repo, story) = (shop(), |log: Log| log.tool("Skill", json!({ "skill": "ship" }), true, "Unknown skill: ship"));
    assert_eq!(outcome(&repo, story), ["unknown-skill skill:ship"]);
    repo.write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships a release\n---\n");
    assert_eq!(outcome(&repo, story), NOTHING);
}

#[test]
fn only_a_rule_that_denies_a_routine_command_is_friction() {
    let stopped = |log: Log, command: &str, how: &str| log.tool("Bash", json!({ "command": command }), true, how);
    let story = |log: Log| {
        let log = stopped(log, "make lint", "The user doesn't want to proceed with this tool use.");
        let denied = |log, command| stopped(log, command, "Permission to use Bash has been denied.");
        ["make test", "make deploy", "git push", "make lint && rm -r src"].into_iter().fold(log, denied)
    };
    assert_eq!(outcome(&shop(), story), ["permission-friction denied:make test"]);
}

#[test]
fn a_set_up_error_is_fixed_only_by_a_line_about_it() {
    let (repo, excluded) = (shop(), "build constraints exclude all Go files in /home/dev/shop/src/cart");
    let story = |log: Log| log.run("go test ./src/cart | tail", excluded);
    let unrelated = later(&repo, "CLAUDE.md", "Run `go test -tags e2e ./src/mail`.\n");
    assert_eq!(outcome(unrelated, story), ["recurring-setup-error build-tag:src/cart"]);
    assert_eq!(outcome(later(&repo, "CLAUDE.md", "Run `go test -tags db ./src/cart`.\n"), story), NOTHING);
}

#[test]
fn a_gathered_finding_still_says_what_the_logs_showed() {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "See `src/a.py` and `src/b.py`.\n"),
        ("src/a.py", "A"),
        ("src/b.py", "B"),
        ("src/c.py", ""),
    ]);
    repo.remove("src/a.py").remove("src/b.py").commit("Drop them");
    let logs = folder_of(&thrice(|log| log.miss("src/b.py")));
    let findings = support::scan(repo.path(), &["--only", "agent-context,agent-logs", "--logs", text(logs.path())]);
    let finding = support::of_rule(&findings, "stale-path")[0];
    assert_eq!(finding["keys"], json!(["path:src/a.py", "path:src/b.py"]));
    assert!(finding["description"].as_str().unwrap().contains("Agents looked for `src/b.py` in 3 sessions"));
}
