//! Paging, the cap on runs, the cache and the budget of requests.

use serde_json::{Value, json};

use crate::hub::*;
use crate::server::Response;

/// 1,000 pull requests with 2,500 comments, and 5,000 runs of which 1,000 failed.
fn busy() -> Hub {
    let mut hub = Hub::with_pulls(1000);
    for pull in 1..=1000 {
        (0..5).for_each(|run| _ = hub.run(pull, vec![job("lint", 1, (run == 0).then_some("Lint"))]));
        (0..1 + pull % 2).for_each(|_| _ = hub.comment(pull, "Why?"));
        hub.say(pull, "Thanks");
    }
    hub
}

/// A 304 is free.
fn counted(stage: &Stage) -> usize {
    stage.server.take_requests().iter().filter(|request| request.status != 304).count()
}

fn covered(findings: &Value, what: &str) -> Value {
    let spans = findings["metadata"]["data_sources_used"][0]["covered"].as_array().unwrap();
    spans.iter().find(|span| span["what"] == what).map_or(Value::Null, |span| span["from"].clone())
}

#[test]
fn a_busy_repository_stays_within_the_budget_and_the_next_scans_are_cheap() {
    let stage = busy().serve();
    let first = stage.scan();
    let cold = counted(&stage);
    assert_eq!(
        [stage.metric("pull_requests"), stage.metric("runs"), stage.metric("review_comments")],
        [Some(1000), Some(5000), Some(1500)]
    );
    assert_eq!(reasons(&first), ["request_budget"]);
    assert_eq!([covered(&first, "pull requests"), covered(&first, "CI runs")], ["2024-12-01", "2025-04-20"]);
    assert!(covered(&first, "failed CI jobs").as_str().unwrap() > "2025-05-20");
    let read = stage.metric("runs_with_jobs_read").unwrap();
    assert_eq!(titles(&first), [format!("`ruff check .` failed in CI on {read} of {read} pull requests")]);

    assert_eq!(stage.scan(), first);
    let warm = counted(&stage);

    // A workflow's token is new in every run, which voids all ETags, and new work shifts every page.
    {
        let mut hub = stage.hub.lock().unwrap();
        (0..5).for_each(|_| _ = hub.run(0, vec![job("lint", 1, Some("Lint"))]));
        hub.pulls[700]["updated_at"] = json!(ago(1));
        hub.comment(0, "Why?");
    }
    let later = stage.scan_as(|command| _ = command.env("GITHUB_TOKEN", "another-made-up-token"));
    let moved = counted(&stage);
    assert_eq!(later, stage.scan_as(|command| _ = command.arg("--no-cache")));
    println!("requests: {cold} cold, {warm} unchanged, {moved} with new work and a new token");
    assert!(cold <= 300 && warm == 0 && moved <= 30, "{cold}, {warm}, {moved}");
    assert!(counted(&stage) > 200);
}

#[test]
fn a_list_that_is_cut_says_how_far_back_it_goes() {
    let findings = Hub::with_pulls(1700).serve().scan();
    assert_eq!(covered(&findings, "pull requests"), ago(1500 * 60)[..10]);
    assert_eq!(covered(&findings, "CI runs"), Value::Null);
    assert!(findings["metadata"].to_string().contains("the newest 1,500 pull requests were read"));
}

#[test]
fn reading_stops_at_the_window_and_a_wider_one_reads_on() {
    let stage = Hub::with_pulls(400).serve();
    stage.scan_as(|command| _ = command.args(["--since", "2d"]));
    assert_eq!(stage.metric("pull_requests"), Some(48));
    assert_eq!(stage.server.take_requests().iter().filter(|request| request.path.ends_with("/pulls")).count(), 1);
    stage.scan();
    assert_eq!(stage.metric("pull_requests"), Some(400));
}

#[test]
fn a_run_that_was_repeated_since_the_last_scan_is_read_again() {
    let stage = Hub::failing(6, "lint", "Lint").serve();
    assert_eq!(stage.scan()["findings"][0]["rule"], "failing-check");
    for at in 0..6 {
        let mut hub = stage.hub.lock().unwrap();
        (hub.runs[at]["run_attempt"], hub.runs[at]["conclusion"]) = (json!(2), json!("success"));
        let mut passed = job("lint", 2, None);
        passed["id"] = json!(at);
        hub.jobs.get_mut(&(1000 + at as u64)).unwrap().push(passed);
    }
    assert_eq!(titles(&stage.scan()), ["The `lint` job failed and then passed unchanged in 6 of 20 runs"]);
}

#[test]
fn a_damaged_or_unwritable_cache_changes_nothing() {
    let stage = Hub::failing(6, "lint", "Lint").serve();
    let first = stage.scan();
    let file = stage.home.path().join(".cache/apex/github").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(&file, "{\"schema_version\": 1, \"entr").unwrap();
    assert_eq!(stage.scan(), first);
    assert_eq!(stage.scan_as(|command| _ = command.env("XDG_CACHE_HOME", &file)), first);
}

#[test]
fn a_page_that_takes_github_too_long_is_asked_for_in_halves() {
    let too_much = |request: &crate::server::Request| {
        request.query.get("page").is_some_and(|page| page == "2") && request.query["per_page"] == "100"
    };
    let stage = Hub::with_pulls(260).serve_with(move |request| too_much(request).then(|| Response::new(502, "")));
    stage.scan();
    assert_eq!(stage.metric("pull_requests"), Some(260));
}
