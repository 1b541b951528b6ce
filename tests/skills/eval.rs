use serde_json::{Value, json};

use crate::shop::{json_of, shop};
use crate::support::apex;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/skills/cases.json");

#[test]
fn each_case_has_a_rank_and_unjudged_ones_leave_the_means() {
    let result = json_of(&shop(), &["eval", CASES]);
    let ranks =
        Value::from_iter(result["cases"].as_array().unwrap().iter().map(|case| json!([case["rank"], case["outcome"]])));
    assert_eq!(ranks, json!([[1, "first"], [2, "listed"], [null, "missed"], [null, "unjudged"]]));
    assert_eq!([&result["mrr"], &result["top1"]], [0.5, 1.0 / 3.0]);
}

#[test]
fn a_threshold_sets_the_exit_code_and_no_cases_never_meet_one() {
    let repo = shop();
    repo.write("none.json", "[]");
    for (arguments, code) in [
        (&[CASES, "--min-mrr", "0.5"][..], 0),
        (&[CASES, "--min-mrr", "0.51"], 1),
        (&[CASES, "--min-top1", "0.5"], 1),
        (&[CASES, "--min-top1", "0.5", "--split", "dev"], 0),
        (&[CASES, "--min-mrr", "80"], 2),
        (&[CASES, "--split", "typo"], 2),
        (&["none.json", "--min-mrr", "0"], 1),
    ] {
        assert_eq!(apex(repo.path(), &[&["skills", "eval"], arguments].concat()).code, code, "{arguments:?}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let repo = shop();
    for (content, cause) in [
        ("", "is empty"),
        ("{}", "not a JSON array"),
        ("[{\"query\": \"a\"}]", "`relevant_skill_ids` at line 1"),
        ("[{\"query\": \" \", \"relevant_skill_ids\": []}]", "case 1"),
    ] {
        repo.write("cases.json", content);
        let run = apex(repo.path(), &["skills", "eval", "cases.json"]);
        assert!(run.code == 2 && run.stderr.contains("cases.json") && run.stderr.contains(cause), "{}", run.stderr);
    }
}
