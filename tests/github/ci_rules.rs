//! The rules about runs: a case that fires, and the nearest ones that must not.

use serde_json::{Value, json};

use crate::hub::*;
use crate::support::of_rule;

#[test]
fn a_step_that_fails_many_pull_requests_gets_its_local_command_and_its_log() {
    let findings = Hub::failing(6, "lint", "Lint").serve().scan();
    assert_eq!(titles(&findings), ["`ruff check .` failed in CI on 6 of 20 pull requests"]);
    let finding = &findings["findings"][0];
    assert_eq!(finding["action"]["example_fix"], "Before you finish, run `ruff check .`.");
    assert_eq!(finding["evidence"][0]["location"], ".github/workflows/ci.yml:13");
    assert_eq!(finding["evidence"][1]["location"], "https://github.com/acme/shop/actions/runs/1000/job/1000000");
    assert_eq!(finding["evidence"][1]["snippet"], "src/cart.py:1:8: F401 `os` imported but unused");
    assert_eq!(reasons(&findings), NOTHING);
}

#[test]
fn a_failing_check_that_no_guide_mentions_is_one_finding_from_two_sources() {
    let run = Hub::failing(6, "lint", "Lint").serve().apex(&["--format", "json"]);
    let findings: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(of_rule(&findings, "failing-check").is_empty());
    let joined = of_rule(&findings, "ci-gate-unmentioned")[0];
    assert_eq!(
        (&joined["data_sources"], &joined["impact"]["score"]),
        (&json!(["github_data", "agent_context"]), &json!(8))
    );
    assert!(joined["description"].as_str().unwrap().contains("6 of 20 pull requests"));
}

#[test]
fn the_action_depends_on_what_the_guide_says_and_on_whether_there_is_a_command() {
    let action = |job, step| Hub::failing(6, job, step).serve().scan()["findings"][0]["action"]["title"].clone();
    assert_eq!(action("test (3.12)", "Run pytest -q"), "Run `pytest -q` from a hook");
    assert_eq!(action("lint", "Spelling"), "Give `Spelling` a local command, and name it in `AGENTS.md`");
}

#[test]
fn rare_failures_roll_ups_set_up_and_removed_steps_are_no_failing_check() {
    for (failing, job, step) in
        [(2, "lint", "Lint"), (6, "done", "Decide"), (6, "lint", "Install"), (6, "lint", "Old step")]
    {
        assert_eq!(titles(&Hub::failing(failing, job, step).serve().scan()), NOTHING, "{step}");
    }
}

#[test]
fn one_pull_request_counts_once_and_automation_not_at_all() {
    let mut hub = Hub::failing(6, "lint", "Lint");
    (2..6).for_each(|at| hub.pulls[at]["user"] = json!({"login": "dependabot[bot]", "type": "Bot"}));
    (0..9).for_each(|_| _ = hub.run(1, vec![job("lint", 1, Some("Lint"))]));
    assert_eq!(titles(&hub.serve().scan()), NOTHING);
}

#[test]
fn a_failure_that_the_default_branch_had_too_is_not_the_changes() {
    let mut hub = Hub::failing(6, "lint", "Lint");
    hub.push(6, vec![job("lint", 1, Some("Lint"))]);
    assert_eq!(titles(&hub.serve().scan()), NOTHING);
}

/// Twenty pull requests, of which the first five have these jobs.
fn with_attempts(jobs: &[Value]) -> Hub {
    let mut hub = Hub::with_pulls(20);
    (1..=20).for_each(|pull| _ = hub.run(pull, if pull <= 5 { jobs.to_vec() } else { Vec::new() }));
    hub
}

#[test]
fn a_job_that_passes_on_a_later_attempt_is_flaky_and_its_roll_up_is_not() {
    let (first, second) = (job("test (3.12)", 1, Some("Run pytest -q")), job("test (3.12)", 2, None));
    let findings = with_attempts(&[first, job("done", 1, Some("Decide")), second, job("done", 2, None)]).serve().scan();
    assert_eq!(titles(&findings), ["The `test` job failed and then passed unchanged in 5 of 20 runs"]);
}

#[test]
fn an_approval_a_cancellation_and_another_leg_that_passes_are_no_flakes() {
    let mut cancelled = job("lint", 1, None);
    cancelled["conclusion"] = json!("cancelled");
    let leg = |name, attempt, fails: bool| job(name, attempt, fails.then_some("Run pytest -q"));
    for jobs in [
        vec![job("lint", 2, None)],
        vec![cancelled, job("lint", 2, None)],
        vec![leg("test (3.12)", 1, true), leg("test (3.12)", 2, true), leg("test (3.13)", 2, false)],
    ] {
        assert!(of_rule(&with_attempts(&jobs).serve().scan(), "flaky-check").is_empty());
    }
}

#[test]
fn a_second_run_of_one_commit_proves_a_flake_only_for_a_push() {
    for (event, flakes) in [("push", 1), ("pull_request", 0)] {
        let mut hub = Hub::with_pulls(4);
        for (pull, fails) in (1..=4).flat_map(|pull| [(pull, true), (pull, false)]) {
            let run = hub.run(pull, vec![job("lint", 1, fails.then_some("Lint"))]);
            (run["event"], run["head_sha"]) = (json!(event), json!(format!("abcdef{pull}")));
            run["created_at"] = json!(ago(60 * pull as i64 + 30 + i64::from(fails)));
        }
        assert_eq!(of_rule(&hub.serve().scan(), "flaky-check").len(), flakes, "{event}");
    }
}

#[test]
fn slow_ci_goes_by_the_median_and_names_the_longest_job() {
    let timed = |slow_runs: u64| {
        let mut hub = Hub::with_pulls(11);
        for pull in 1..=11 {
            let mut long = job("test (3.13)", 1, None);
            (long["started_at"], long["completed_at"]) = (json!(ago(30)), json!(ago(0)));
            let minutes = if pull <= slow_runs { 35 } else { 5 };
            hub.run(pull, vec![job("lint", 1, None), long])["updated_at"] = json!(ago(60 * pull as i64 + 40 - minutes));
        }
        hub.serve().scan()
    };
    let findings = timed(6);
    assert_eq!(titles(&findings), ["Pull requests wait 35 minutes for `ci.yml`"]);
    assert_eq!(findings["findings"][0]["action"]["title"], "Shorten the `test (3.13)` job");
    assert_eq!(titles(&timed(5)), NOTHING);
}

#[test]
fn a_default_branch_is_red_unless_it_was_repaired_or_only_deploys_fail() {
    let pushes = |file: &str, fails: fn(u64) -> bool| {
        let mut hub = Hub::default();
        for push in 1..=30 {
            hub.push(push, vec![job("lint", 1, fails(push).then_some("Lint"))])["path"] =
                json!(format!(".github/workflows/{file}"));
        }
        let stage = hub.serve();
        stage.repo.write(".github/workflows/deploy.yml", "on:\n  push: {branches: [main]}\njobs: {}\n");
        stage.scan()
    };
    assert_eq!(
        titles(&pushes("ci.yml", |push| push % 3 == 0)),
        ["`ci.yml` failed on 10 of the last 30 pushes to `main`"]
    );
    assert_eq!(titles(&pushes("ci.yml", |push| push > 20)), NOTHING);
    assert_eq!(titles(&pushes("ci.yml", |push| push % 10 == 0)), NOTHING);
    assert_eq!(titles(&pushes("deploy.yml", |push| push % 3 == 0)), NOTHING);
    assert_eq!(titles(&pushes("deleted.yml", |push| push % 3 == 0)), NOTHING);
}
