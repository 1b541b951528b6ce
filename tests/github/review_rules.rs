//! The rules about pull requests and reviews: a case that fires, and the nearest ones that must not.

use serde_json::{Value, json};

use crate::hub::*;
use crate::support::of_rule;

/// One comment on each of the first pull requests.
fn told(comments: &[&str]) -> Hub {
    let mut hub = Hub::with_pulls(10);
    comments.iter().zip(1..).for_each(|(body, pull)| _ = hub.comment(pull, body));
    hub
}

const CHANGELOG: [&str; 3] =
    ["Nice. Please add a changelog entry.", "This needs a CHANGELOG line", "Can you update the release notes?"];

#[test]
fn a_request_counts_on_a_line_in_the_conversation_and_in_a_review() {
    let mut hub = told(&CHANGELOG[..1]);
    hub.say(2, CHANGELOG[1]);
    hub.say(77, CHANGELOG[1]);
    let review = json!({"id": 8, "user": {"login": "sam"}, "body": CHANGELOG[2], "state": "CHANGES_REQUESTED", "submitted_at": ago(185)});
    hub.reviews.insert(3, vec![review]);
    let findings = hub.serve().scan();
    assert_eq!(titles(&findings), ["Reviewers asked for a changelog entry on 3 pull requests"]);
    let evidence = findings["findings"][0]["evidence"].as_array().unwrap();
    let pages = ["1#discussion_r5000", "2#issuecomment-9000", "3#pullrequestreview-8"];
    assert!(
        evidence
            .iter()
            .zip(pages)
            .all(|(item, page)| item["location"] == format!("https://github.com/acme/shop/pull/{page}"))
    );
    assert_eq!(evidence[0]["snippet"], "Please add a changelog entry.");
}

#[test]
fn a_projects_own_conventions_are_found_by_name_and_by_wording() {
    let named = [
        "Use `money.round_half_even` here.",
        "nit: should be money.round_half_even",
        "Could you call `money.round_half_even` instead of `round`?",
    ];
    assert_eq!(
        titles(&told(&named).serve().scan()),
        ["Reviewers asked authors to use `money.round_half_even` on 3 pull requests"]
    );
    let worded = [
        "Please store prices in cents.",
        "Prices should be stored as integer cents",
        "We always store a price in cents!",
    ];
    assert_eq!(told(&worded).serve().scan()["findings"][0]["keys"], json!(["review:cent pric stor"]));
}

#[test]
fn what_a_guide_says_is_not_reported_and_what_only_people_are_told_is() {
    let stage = told(&CHANGELOG).serve();
    stage.repo.write("CONTRIBUTING.md", "# Rules\n\nEvery change gets a changelog entry.\n");
    assert_eq!(stage.scan()["findings"][0]["evidence"][3]["location"], "CONTRIBUTING.md:3");
    stage.repo.write("AGENTS.md", "# Shop\n\nNote each change in the changelog.\n");
    assert_eq!(titles(&stage.scan()), NOTHING);
}

#[test]
fn bots_authors_replies_one_long_review_and_old_comments_make_no_theme() {
    for (field, value) in [
        ("user", json!({"login": "Copilot", "type": "Bot"})),
        ("user", json!({"login": "kim"})),
        ("in_reply_to_id", json!(1)),
        ("pull_request_url", json!("pulls/2")),
        ("created_at", json!("2020-01-01T00:00:00Z")),
    ] {
        let mut hub = told(&CHANGELOG);
        hub.review_comments[0][field] = value;
        assert_eq!(titles(&hub.serve().scan()), NOTHING, "{field}");
    }
}

#[test]
fn small_talk_labels_praise_and_scripts_make_no_theme() {
    let chatter = [
        "Needs a rebase, please.",
        "Thanks for adding a test!",
        "Dropping \"needs-changelog\".",
        "If you are still interested, please leave a comment.",
        "<!-- marker -->\nPlease add a test.",
    ];
    let mut hub = Hub::with_pulls(5);
    (1..=5).for_each(|pull| chatter.iter().for_each(|body| _ = hub.comment(pull, body)));
    assert_eq!(titles(&hub.serve().scan()), NOTHING);
}

/// Forty pull requests, of which the first `by_agents` are on an agent's branches.
fn with_agents(by_agents: usize, is_rejected: fn(usize) -> bool) -> Hub {
    let mut hub = Hub::with_pulls(40);
    (0..by_agents).for_each(|at| hub.pulls[at]["head"]["ref"] = json!(format!("codex/task-{at}")));
    (0..40).filter(|&at| is_rejected(at)).for_each(|at| hub.pulls[at]["merged_at"] = Value::Null);
    hub
}

#[test]
fn a_gap_in_merges_needs_enough_pull_requests_and_a_clear_lead() {
    let findings = with_agents(20, |at| !(10..38).contains(&at)).serve().scan();
    assert_eq!(titles(&findings), ["Agents' pull requests are merged 50% of the time, against 90% for the rest"]);
    assert_eq!(titles(&with_agents(5, |at| at < 5).serve().scan()), NOTHING);
    assert_eq!(titles(&with_agents(20, |at| !(8..35).contains(&at)).serve().scan()), NOTHING);
}

#[test]
fn a_round_of_review_is_a_commit_that_drew_requests() {
    let reviewed = |second_commit: &str| {
        let mut hub = with_agents(20, |_| false);
        for pull in 1..=10 {
            hub.comment(pull, "Please fix this.");
            hub.comment(pull, "Please fix this.")["original_commit_id"] = json!(second_commit);
        }
        hub.serve().scan()
    };
    assert_eq!(
        titles(&reviewed("c2")),
        ["50% of agents' pull requests need several rounds of review, against 0% of the rest"]
    );
    assert_eq!(titles(&reviewed("c1")), NOTHING);
}

#[test]
fn a_folder_is_a_hotspot_against_its_share_of_commits_until_it_has_a_guide() {
    let mut hub = Hub::with_pulls(10);
    (1..=8).for_each(|pull| hub.comment(pull, "Please fix this.")["path"] = json!("billing/tax.py"));
    (9..=10).for_each(|pull| hub.comment(pull, "Please fix this.")["path"] = json!("misc/part1.py"));
    let stage = hub.serve();
    stage.repo.background(22).touch(&["billing/tax.py"]).commit("Add tax");
    let findings = stage.scan();
    assert_eq!(of_rule(&findings, "review-hotspot")[0]["keys"], json!(["review-area:billing"]));
    assert_eq!(titles(&findings).len(), 1);
    assert!(stage.repo.read(".apex/reports/github-data.json").contains("\"review_comments\": 8"));

    stage.repo.write("billing/AGENTS.md", "Round half to even.\n");
    assert_eq!(titles(&stage.scan()), NOTHING);
    std::fs::remove_file(stage.repo.path().join("billing/AGENTS.md")).unwrap();
    (0..20).for_each(|_| _ = stage.repo.touch(&["billing/tax.py"]).commit("Extend tax"));
    assert_eq!(titles(&stage.scan()), NOTHING);
}
