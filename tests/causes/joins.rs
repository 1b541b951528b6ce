//! Each kind of subject joins across sources, and only with itself.

use crate::logs::{Log, thrice};
use crate::shop::{outline, places, scan, scan_with_logs, shop, workflow};
use crate::support::{self, TestRepo};

const CI: &str = ".github/workflows/ci.yml";
const REFUSED: &str = "Error: connect ECONNREFUSED 127.0.0.1:";

fn after_failures(repo: &TestRepo, command: &str, output: &str) -> Vec<String> {
    outline(&scan_with_logs(repo, &thrice(|log| log.fail(command, output)), &[]))
}

#[test]
fn a_service_joins_the_sessions_that_found_its_port_closed() {
    for (ports, port) in [("", 6379), ("        ports: ['7000:6379']\n", 7000)] {
        let services = format!("    services:\n      cache:\n        image: valkey/valkey:8\n{ports}");
        let repo = shop(&[(CI, &workflow(&services, &["make test"]))]);
        assert_eq!(
            after_failures(&repo, "make test", &format!("{REFUSED}{port}")),
            [format!(
                "hidden-prerequisite | prerequisite:valkey service:{port} | source_code agent_logs agent_context"
            )]
        );
        assert_eq!(after_failures(&repo, "make test", &format!("{REFUSED}5432")).len(), 2);
    }
}

#[test]
fn a_variable_joins_the_sessions_that_failed_on_it() {
    let repo = shop(&[("src/db.py", "import os\nURL = os.environ['DATABASE_URL']\n")]);
    assert_eq!(
        after_failures(&repo, "pytest", "E   KeyError: 'DATABASE_URL'"),
        ["undocumented-env-var | prerequisite:DATABASE_URL variable:DATABASE_URL | source_code agent_logs"]
    );
    assert_eq!(after_failures(&repo, "pytest", "E   KeyError: 'QUEUE_URL'").len(), 2);
}

#[test]
fn a_tool_joins_by_its_program_and_failed_sessions_prove_that_it_is_needed() {
    let repo = shop(&[(CI, &workflow("", &["sudo apt-get install -y protobuf-compiler", "make test"]))]);
    assert_eq!(outline(&scan(&repo)), [""; 0]);
    assert_eq!(
        after_failures(&repo, "make test", "/bin/sh: 1: protoc: not found"),
        ["hidden-prerequisite | prerequisite:protobuf-compiler tool:protoc | source_code agent_logs agent_context"]
    );
}

#[test]
fn a_check_joins_the_commits_that_only_satisfy_it() {
    let repo = shop(&[(CI, &workflow("", &["make lint"])), ("Makefile", "test:\n\tpytest\nlint:\n\truff check\n")]);
    (0..4).for_each(|_| _ = repo.touch(&["src/a.py"]).commit("Fix lint"));
    assert_eq!(outline(&scan(&repo)), ["ci-gate-unmentioned | check:ruff check | git_history agent_context"]);

    // Both rules ask the same question, so a task that runs the check silences both.
    repo.write("Makefile", "test: lint\n\tpytest\nlint:\n\truff check\n");
    assert_eq!(outline(&scan(&repo)), [""; 0]);
}

#[test]
fn a_task_joins_only_the_failures_of_its_own_runner_and_folder() {
    let repo = shop(&[
        ("AGENTS.md", "Run `make test`, and `make lint` before you commit.\n"),
        ("package.json", r#"{"scripts": {"build": "tsc"}}"#),
        ("web/Makefile", "all:\n\ttrue\n"),
    ]);
    let no_target = "make: *** No rule to make target 'lint'.  Stop.";
    assert_eq!(
        after_failures(&repo, "make lint", no_target),
        ["stale-command | command:lint | agent_logs agent_context"]
    );
    let apart = ["recurring-setup-error | command:lint | agent_logs", "stale-command | command:lint | agent_context"];
    assert_eq!(after_failures(&repo, "npm run lint", r#"npm error Missing script: "lint""#), apart);
    assert_eq!(after_failures(&repo, "make -C web lint", no_target), apart);
}

#[test]
fn a_path_joins_its_sessions_however_few_they_are() {
    let repo = shop(&[("AGENTS.md", "Run `make test`. Rates are in `src/rates.py`.\n"), ("src/rates.py", "")]);
    repo.remove("src").commit("Remove the rates");
    let joined = ["stale-path | path:src/rates.py | agent_logs agent_context"];
    assert_eq!(outline(&scan_with_logs(&repo, &thrice(|log| log.miss("src/rates.py")), &[])), joined);

    let findings = scan_with_logs(&repo, &[Log::new("a").miss("src/rates.py")], &[]);
    assert_eq!(outline(&findings), joined);
    assert_eq!(places(&findings["findings"][0]), ["AGENTS.md:1", "a.jsonl:2"]);
    let merged = support::json(&support::apex(repo.path(), &["merge", "--format", "json"]));
    assert_eq!(merged["findings"], findings["findings"]);
}

#[test]
fn an_accepted_key_covers_what_it_did_and_no_other_key_of_its_subject() {
    let repo = shop(&[("src/db.py", "import os\nURL = os.environ['DATABASE_URL']\n")]);
    for (accepted, open) in [
        ("variable", "undocumented-env-var | prerequisite:DATABASE_URL | source_code"),
        ("prerequisite", "recurring-setup-error | variable:DATABASE_URL | agent_logs"),
    ] {
        repo.write("apex.toml", format!("[[accept]]\nkey = '{accepted}:DATABASE_URL'\nreason = 'known'\n"));
        assert_eq!(after_failures(&repo, "pytest", "E   KeyError: 'DATABASE_URL'"), [open]);
    }
}

#[test]
fn a_task_that_only_another_package_declares_still_fails_where_sessions_ran_it() {
    let repo = shop(&[("package.json", "{}"), ("web/package.json", r#"{"scripts": {"lint": "eslint ."}}"#)]);
    let findings =
        scan_with_logs(&repo, &thrice(|log| log.fail("npm run lint", "npm error Missing script: \"lint\"")), &[]);
    let found = support::of_rule(&findings, "recurring-setup-error");
    assert!(found[0]["evidence"].to_string().contains("`cd web && npm run lint` works"), "{}", found[0]);
}
