//! Whatever GitHub answers, the scan exits 0 in bounded time and says what it could not read.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::hub::*;
use crate::server::{Manner, Response};

const FOUND: [&str; 1] = ["`ruff check .` failed in CI on 6 of 20 pull requests"];

/// A repository with a failing check, whose paths that end in `tail` get `response`.
fn answering(tail: &'static str, response: Response) -> Stage {
    Hub::failing(6, "lint", "Lint").serve_with(move |request| request.path.ends_with(tail).then(|| response.clone()))
}

fn is_partial(findings: &Value) -> bool {
    findings["metadata"]["data_sources_used"][0]["source"] == "github_data"
}

fn refusal(status: u16, message: &str) -> Response {
    Response::new(status, json!({"message": format!("{message} (words of the server)")}))
}

fn faults() -> Vec<(Response, &'static str, usize)> {
    vec![
        (refusal(401, "Bad credentials"), "bad_token", 1),
        (refusal(403, "Resource not accessible by integration"), "no_permission", 1),
        (refusal(404, "Not Found"), "not_found", 1),
        (
            refusal(403, "API rate limit exceeded")
                .header("x-ratelimit-remaining", "0")
                .header("x-ratelimit-reset", "4000000000"),
            "rate_limited",
            1,
        ),
        (refusal(403, "You have exceeded a secondary rate limit"), "rate_limited", 1),
        (refusal(429, "Slow down").header("retry-after", "60"), "rate_limited", 1),
        (refusal(503, "Unavailable"), "server_error", 3),
        (Response::new(200, json!([1, 2, 3])).manner(Manner::CutOff), "protocol_error", 3),
        (Response::new(200, "{\"workflow_runs\": [{\"id\":"), "protocol_error", 1),
        (Response::new(200, "<html>Sign in</html>"), "protocol_error", 1),
    ]
}

#[test]
fn a_fault_at_the_first_request_makes_the_source_unavailable() {
    for (response, reason, requests) in faults() {
        let stage = answering("", response);
        let findings = stage.scan();
        assert_eq!((reasons(&findings), is_partial(&findings)), (vec![reason], false));
        assert_eq!(stage.server.take_requests().len(), requests, "{reason}");
        assert!(!findings.to_string().contains("words of the server"));
    }
}

#[test]
fn a_fault_at_the_runs_keeps_the_pull_requests_and_measures_no_runs() {
    for (response, reason, _) in faults() {
        let stage = answering("/runs", response);
        let findings = stage.scan();
        assert_eq!((reasons(&findings), is_partial(&findings)), (vec![reason], true));
        assert_eq!((stage.metric("pull_requests"), stage.metric("runs")), (Some(20), None));
    }
}

#[test]
fn a_missing_permission_is_named_and_the_rest_is_read() {
    let findings = answering("/pulls", refusal(403, "Resource not accessible")).scan();
    assert!(findings["metadata"].to_string().contains("needs `pull-requests: read`"));
    assert_eq!(titles(&findings), FOUND);
}

#[test]
fn nothing_is_asked_after_a_rate_limit_or_when_only_the_reserve_is_left() {
    let nearly_spent =
        Response::new(200, "[]").header("x-ratelimit-limit", "1000").header("x-ratelimit-remaining", "50");
    for response in [refusal(429, "Slow down"), nearly_spent] {
        let stage = answering("/pulls/comments", response);
        assert_eq!(reasons(&stage.scan()), ["rate_limited"]);
        assert!(stage.server.take_requests().last().unwrap().path.ends_with("/pulls/comments"));
    }
}

#[test]
fn a_short_pause_and_a_passing_server_error_cost_nothing() {
    for response in [refusal(403, "secondary rate limit").header("retry-after", "1"), refusal(500, "Oops")] {
        let is_first = AtomicBool::new(true);
        let once = move |_: &_| is_first.swap(false, Ordering::Relaxed).then(|| response.clone());
        let findings = Hub::failing(6, "lint", "Lint").serve_with(once).scan();
        assert_eq!((titles(&findings), reasons(&findings)), (FOUND.to_vec(), vec![]));
    }
}

#[test]
fn a_server_that_hangs_before_or_within_a_reply_is_given_up() {
    std::thread::scope(|scope| {
        for (tail, manner) in [("", Manner::Silent), ("/issues/comments", Manner::Stalled)] {
            scope.spawn(move || {
                let findings = answering(tail, Response::new(200, "[    ]").manner(manner)).scan();
                assert_eq!((reasons(&findings), is_partial(&findings)), (vec!["timeout"], !tail.is_empty()));
            });
        }
    });
}

#[test]
fn jobs_that_cannot_be_read_are_given_up_after_a_few() {
    let stage = answering("/jobs", refusal(404, "Not Found"));
    let findings = stage.scan();
    assert_eq!((titles(&findings), reasons(&findings)), (vec![], vec!["not_found"]));
    assert_eq!(stage.server.take_requests().iter().filter(|request| request.path.ends_with("/jobs")).count(), 3);
}

#[test]
fn an_expired_log_costs_only_its_quote() {
    let missing = Response::new(200, "<?xml version=\"1.0\"?><Error><Code>BlobNotFound</Code></Error>");
    for (tail, response) in
        [("/logs", refusal(410, "Server Error")), ("/logs", refusal(404, "Not Found")), ("/blob", missing)]
    {
        let findings = answering(tail, response).scan();
        assert_eq!((titles(&findings), reasons(&findings)), (FOUND.to_vec(), vec!["expired"]));
        assert_eq!(findings["findings"][0]["evidence"][1]["snippet"], Value::Null);
    }
}

#[test]
fn a_renamed_repository_is_followed_and_cited_by_its_new_name() {
    let stage = answering("/repos/acme/old", Response::redirect(301, REPOSITORY));
    stage.repo.git(&["remote", "set-url", "origin", "git@github.com:acme/old.git"]);
    let findings = stage.scan();
    assert_eq!((titles(&findings), reasons(&findings)), (FOUND.to_vec(), vec![]));
    assert!(findings["findings"][0]["evidence"][1]["location"].as_str().unwrap().contains("/acme/shop/"));
}

#[test]
fn redirects_and_pages_that_loop_end() {
    assert_eq!(reasons(&answering(REPOSITORY, Response::redirect(301, REPOSITORY)).scan()), ["protocol_error"]);
    let again = Response::new(200, json!(Hub::with_pulls(1).pulls)).header("link", "<?page=2>; rel=\"next\"");
    assert_eq!(reasons(&answering("/pulls", again).scan()), ["protocol_error"]);
}

#[test]
fn deleted_accounts_and_forks_count_but_are_not_one_reviewer() {
    let mut hub = Hub::failing(6, "lint", "Lint");
    (hub.pulls[5]["user"], hub.pulls[5]["head"]["repo"]) = (Value::Null, Value::Null);
    (hub.runs[5]["head_repository"], hub.runs[6]["head_branch"], hub.runs[7]["name"]) =
        (Value::Null, Value::Null, Value::Null);
    for (pull, user) in [(1, Value::Null), (2, json!({"login": "ghost"})), (3, json!({"login": "lee"}))] {
        hub.comment(pull, "Please add a test.")["user"] = user;
    }
    hub.comment(4, "")["body"] = Value::Null;
    let findings = hub.serve().scan();
    assert_eq!(
        (titles(&findings), reasons(&findings)),
        (vec![FOUND[0], "Reviewers asked for tests on 3 pull requests"], vec![])
    );
    assert!(!findings["findings"][1]["description"].as_str().unwrap().contains("reviewers"));
}

#[test]
fn one_odd_record_costs_only_itself() {
    let mut hub = Hub::failing(6, "lint", "Lint");
    hub.pulls[9]["number"] = json!("ten");
    let stage = hub.serve();
    let findings = stage.scan();
    assert_eq!((titles(&findings), reasons(&findings)), (FOUND.to_vec(), vec!["protocol_error"]));
    assert_eq!(stage.metric("pull_requests"), Some(19));
}
