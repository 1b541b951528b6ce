//! `apex claims`, and the counts and the verdict that rest on the guides.

use serde_json::json;

use crate::support::{TestRepo, apex, json, scan};

const GUIDE: &str = "# Guide\n\nRoutes are in `src/routes.py`.\n\nIn `web/`:\n\n```sh\nnpm run lint  # Check the style\n\nnpm run seed\njq . data\n```\n";

fn repo() -> TestRepo {
    TestRepo::with(&[
        ("AGENTS.md", GUIDE),
        ("notes.md", "See `src/routes.py`.\n"),
        ("src/routes.py", ""),
        ("web/package.json", r#"{"scripts": {"lint": "eslint ."}}"#),
    ])
}

#[test]
fn each_claim_has_a_verdict_and_the_summary_counts_them() {
    let repo = repo();
    let listed = json(&apex(repo.path(), &["claims", "--format", "json"]));
    let claims = listed["claims"].as_array().unwrap();
    let outline: Vec<String> = claims
        .iter()
        .map(|claim| format!("{} {} {}", claim["line"], claim["kind"], claim["verdict"]).replace('"', ""))
        .collect();
    assert_eq!(
        outline,
        ["3 path true", "5 path true", "8 command true", "10 command false", "11 command not_checkable"]
    );
    assert_eq!((&claims[2]["folder"], &claims[2]["purpose"]), (&json!("web"), &json!("check the style")));
    assert_eq!(listed["counts"], json!({"true": 3, "false": 1, "not_checkable": 1}));
    assert_eq!(scan(repo.path(), &[])["summary"]["claims"], listed["counts"]);
    assert!(scan(repo.path(), &["--skip", "agent-context"])["summary"]["claims"].is_null());
    assert!(apex(repo.path(), &["claims"]).stdout.ends_with("5 claims: 3 true, 1 false, 1 not checkable\n"));
}

#[test]
fn a_named_file_is_read_from_any_folder_and_need_not_be_a_guide() {
    let repo = repo();
    let listed = json(&apex(&repo.path().join("web"), &["claims", "../notes.md", "--format", "json"]));
    assert_eq!((&listed["claims"][0]["file"], listed["claims"].as_array().unwrap().len()), (&json!("notes.md"), 1));
    let missing = apex(repo.path(), &["claims", "lost.md"]);
    assert!(missing.code == 2 && missing.stderr.contains("cannot read lost.md"), "{}", missing.stderr);
}

#[test]
fn a_heavy_guide_constrains_and_the_verdict_says_what_was_not_read() {
    let verdict = |lines| {
        scan(TestRepo::with(&[("CLAUDE.md", &"Keep it simple.\n\n".repeat(lines))]).path(), &[])["overall_score"]
            .clone()
    };
    let (light, heavy) = (verdict(10), verdict(7000));
    assert_eq!((&light["level"], &heavy["level"]), (&json!("productive"), &json!("constrained")));
    assert!(light["reasoning"].as_str().unwrap().ends_with("Not read: GitHub data and agent logs."), "{light}");
}
