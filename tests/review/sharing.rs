use serde_json::json;

use crate::shop::*;
use crate::support::{TestRepo, apex, of_rule, reasons, stored};

const KIM: &str = ".apex/reports/review/kim.json";

fn reviewed_by_kim() -> TestRepo {
    let repo = shop();
    assert_eq!(send(&repo, answer(&[item()]).to_string(), &["--contributor", "kim"]).code, 0);
    repo
}

#[test]
fn a_teammates_review_is_included_from_a_file_a_folder_or_an_output_folder_and_stays() {
    let kim = reviewed_by_kim();
    scan(&kim, &[]);
    for given in [KIM, ".apex/reports/review", ".apex"] {
        let repo = shop();
        let findings = scan(&repo, &["--include", kim.path().join(given).to_str().unwrap()]);
        assert_eq!(judged(&findings), ["AGENTS.md:6 src/app.py:3"], "{given}");
        assert_eq!(reasons(&findings, "agent_logs"), ["not_run"]);
        assert_eq!(judged(&scan(&repo, &[])).len(), 1);
    }
}

#[test]
fn an_older_review_does_not_replace_a_newer_one() {
    let (repo, shared) = (reviewed_by_kim(), TestRepo::without_git());
    let older = with(stored(&repo, KIM), json!({"submitted_at": "2020-01-01T00:00:00Z", "items": []}));
    let folder = shared.write("kim.json", older.to_string()).path().to_str().unwrap();
    assert_eq!(judged(&scan(&repo, &["--include", folder])).len(), 1);
    assert_eq!(stored(&repo, KIM)["items"][0]["key"], "review:routes");
}

#[test]
fn two_reviews_of_one_problem_give_one_finding() {
    let repo = reviewed_by_kim();
    submit(&repo, &[with(item(), json!({"key": "review:another-name"}))]);
    assert_eq!(judged(&scan(&repo, &[])).len(), 1);
}

#[test]
fn the_items_of_a_missing_review_are_not_called_fixed() {
    let repo = reviewed_by_kim();
    let cents = [quote("src/cart.py:3", "in_cents(total)"), quote("src/cart.py:7", "in_cents(total)")];
    submit(&repo, &[with(item_with(&cents), json!({"key": "review:cents"}))]);
    scan(&repo, &[]);
    std::fs::remove_file(repo.path().join(KIM)).unwrap();
    let baseline = &scan(&repo, &["--baseline", ".apex"])["baseline"];
    assert_eq!((&baseline["fixed"], &baseline["unchecked"][0]["keys"]), (&json!([]), &json!(["review:routes"])));
}

#[test]
fn a_stored_file_is_held_to_the_limits_of_an_answer() {
    let repo = reviewed_by_kim();
    let mut review = stored(&repo, KIM);
    review["items"][0]["confidence"] = json!("high");
    repo.write(KIM, review.to_string());
    assert_eq!(of_rule(&scan(&repo, &[]), RULE)[0]["confidence"], "medium");

    review["items"][0]["quotes"][1]["snippet"] = json!("an invented line");
    repo.write(KIM, review.to_string());
    assert_eq!(judged(&scan(&repo, &[])).len(), 0);

    review["items"][0]["quotes"].as_array_mut().unwrap().pop();
    repo.write(KIM, review.to_string());
    let findings = scan(&repo, &[]);
    assert_eq!((judged(&findings).len(), reasons(&findings, "agent_context")), (0, vec!["invalid_report"]));
}

#[test]
fn a_damaged_foreign_or_newer_review_is_named_and_left_alone() {
    let repo = reviewed_by_kim();
    repo.git(&["remote", "add", "origin", "https://example.com/acme/shop"]);
    submit(&repo, &[item()]);
    let changed = |fields| with(stored(&repo, KIM), fields).to_string();
    for content in ["{".to_owned(), changed(json!({"schema_version": 2})), changed(json!({"repository": "acme/other"}))]
    {
        repo.write(KIM, &content);
        let findings = scan(&repo, &[]);
        assert_eq!((judged(&findings).len(), reasons(&findings, "agent_context")), (1, vec!["invalid_report"]));
        assert_eq!(send(&repo, answer(&[item()]).to_string(), &["--contributor", "kim"]).code, 2);
        assert_eq!((apex(repo.path(), &["merge"]).code, repo.read(KIM)), (0, content));
    }
}
