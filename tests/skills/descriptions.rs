use serde_json::{Value, json};

use crate::shop::{json_of, keys, shop, skill};
use crate::support::{TestRepo, scan};

fn scanned(repo: &TestRepo) -> Value {
    scan(repo.path(), &["--only", "skill-routing,context-inventory"])
}

fn with(skills: &[(&str, &str)]) -> TestRepo {
    let repo = TestRepo::new();
    skills.iter().for_each(|(name, description)| skill(&repo, &format!(".claude/skills/{name}"), description));
    repo
}

#[test]
fn a_repository_without_skills_gets_no_report() {
    let repo = TestRepo::new();
    skill(&repo, "tests/fixtures/skills/helper", "TODO");
    scanned(&repo);
    assert!(!repo.path().join(".apex/reports/skill-routing.json").exists());
}

#[test]
fn routing_ranks_each_skill_once_and_shows_the_words() {
    let repo = shop();
    skill(&repo, ".agents/skills/refunds", "Refund an order through the payment provider");
    skill(&repo, "skills/invoice", "請求書を作成する");
    let found = json_of(&repo, &["route", "Refunding the ORDERS on a page"])["candidates"].clone();
    assert_eq!(
        [&found[0]["skill_id"], &found[1]["skill_id"], &found[2]],
        [&json!("refunds"), &json!("translate"), &Value::Null]
    );
    assert_eq!(found[0]["matched"], json!(["refunding", "orders"]));
    assert_eq!(json_of(&repo, &["route", "請求書が必要"])["candidates"][0]["skill_id"], "invoice");
    assert_eq!(json_of(&repo, &["route", "the \"OR\" *"])["candidates"], json!([]));
}

#[test]
fn skills_that_say_the_same_collide() {
    let findings = scanned(&with(&[
        ("bill", "Create and run customer invoice exports"),
        ("export", "Run an export of customer invoices"),
    ]));
    assert_eq!(keys(&findings, "skill-collision"), ["bill+export"]);
    assert!(findings["sections"]["skill-routing"].is_null());
}

#[test]
fn many_skills_with_one_description_are_one_finding_that_names_each_once() {
    let repo = TestRepo::new();
    (0..60).for_each(|number| skill(&repo, &format!("skills/s{number}"), "Export customer invoices"));
    let findings = scanned(&repo);
    assert_eq!((findings["findings"].as_array().unwrap().len(), keys(&findings, "skill-collision").len()), (1, 59));
}

#[test]
fn siblings_that_say_which_is_which_do_not_collide() {
    for pair in [
        [
            ("a", "Deploy the web service to the staging cluster"),
            ("b", "Deploy the web service to the production cluster"),
        ],
        [("a", "Convert settings from JSON to YAML"), ("b", "Convert settings from YAML to JSON")],
        [("a", "Write browser tests"), ("b", "Fix browser tests")],
        [("a", "Upgrade the code base for Python 2"), ("b", "Upgrade the code base for Python 3")],
        [("review", "Review a pull request diff"), ("review-security", "Review a pull request diff for security")],
        [("a", "Review a pull request diff"), ("b", "Review a pull request diff\ndisable-model-invocation: true")],
    ] {
        assert_eq!(keys(&scanned(&with(&pair)), "skill-collision"), [""; 0], "{pair:?}");
    }
}

#[test]
fn copies_links_fixtures_and_other_packages_do_not_collide() {
    let repo = TestRepo::new();
    let places = ".claude/skills/bill .agents/skills/bill .cursor/skills/shop-bill skills/published examples/skills/demo \
        web/.claude/skills/web-bill api/.claude/skills/api-bill";
    places.split_whitespace().for_each(|folder| skill(&repo, folder, "Export customer invoices"));
    #[cfg(unix)]
    repo.link(".claude/skills/alias", "bill");
    assert_eq!(keys(&scanned(&repo), "skill-collision"), [""; 0]);
}

#[test]
fn a_description_that_fits_anything_is_unroutable() {
    let repo = with(&[
        ("aid", "Helps with various things"),
        ("bill", "TODO"),
        ("bare", ""),
        ("check", "Run all checks"),
        ("todo", "Todo list upkeep"),
        ("manual", "TODO\ndisable-model-invocation: true"),
    ]);
    assert_eq!(keys(&scanned(&repo), "skill-unroutable"), ["aid", "bare", "bill"]);
}

#[test]
fn a_header_that_keeps_a_skill_from_loading_is_reported_once() {
    for folder in [".codex/skills/bare", ".agents/skills/bare"] {
        let repo = TestRepo::new();
        skill(&repo, folder, "");
        let findings = scanned(&repo);
        assert_eq!(
            [keys(&findings, "bad-front-matter").len(), keys(&findings, "skill-unroutable").len()],
            [1, 0],
            "{folder}"
        );
    }
}
