use serde_json::{Value, json};

use crate::shop::*;
use crate::support::{Run, TestRepo, apex, command, contents, json, of_rule, repo_with_renamed_file};

fn reviewed() -> TestRepo {
    let repo = shop();
    submit(&repo, &[item()]);
    repo
}

/// The exit code of a scan with `--fail-on`, under these settings of the user's own.
fn gate(repo: &TestRepo, own: &str, flags: &[&str]) -> i32 {
    let home = TestRepo::without_git();
    let mut scan = command(repo.path(), &[&["scan", "--only", "agent-context", "--fail-on"], flags].concat());
    Run::from(scan.env("APEX_CONFIG", home.write("own.toml", own).path().join("own.toml")).output().unwrap()).code
}

#[test]
fn a_scan_without_a_review_says_nothing_of_one() {
    let repo = reviewed();
    let with_review = scan(&repo, &[]);
    assert_eq!(with_review["metadata"]["data_sources_used"][1]["analyzer"], "review");
    std::fs::remove_dir_all(repo.path().join(".apex/reports/review")).unwrap();
    std::fs::remove_dir_all(repo.path().join(".apex/history")).unwrap();
    scan(&repo, &[]);
    let after = contents(&repo.path().join(".apex"));
    std::fs::remove_dir_all(repo.path().join(".apex")).unwrap();
    let findings = scan(&repo, &[]).to_string();
    assert!(after == contents(&repo.path().join(".apex")));
    assert!(!findings.contains("\"review") && !findings.contains("judgement"), "{findings}");
}

#[test]
fn a_judgement_is_marked_in_every_format_and_claims_no_more_than_it_may() {
    let repo = shop();
    let edits = json!([{"path": "AGENTS.md", "change": "create", "text": "x"}]);
    submit(
        &repo,
        &[with(item(), json!({"confidence": "high", "impact": {"score": 10, "reasoning": "A"}, "edits": edits}))],
    );
    let findings = scan(&repo, &[]);
    let finding = of_rule(&findings, RULE)[0];
    assert_eq!(
        [&finding["confidence"], &finding["impact"]["level"], &finding["edits"]],
        [&json!("medium"), &json!("high"), &Value::Null]
    );
    assert_eq!(finding["is_model_judgement"], true);
    assert!(findings["executive_summary"].as_str().unwrap().contains("by hand (a model's judgement)."));

    let merged = |format| apex(repo.path(), &["merge", "--format", format]);
    assert_eq!(json(&merged("json")), findings);
    let shown =
        |flags: &[&str]| apex(repo.path(), &[&["show", finding["id"].as_str().unwrap()], flags].concat()).stdout;
    for text in [merged("text").stdout, merged("markdown").stdout, shown(&[]), repo.read(".apex/report.html")] {
        assert!(text.contains("judgement, quotes checked"), "{text}");
    }
    apex(repo.path(), &["scan", "--offline", "--only", "source-code", "--out", "earlier"]);
    apex(repo.path(), &["rollup", ".apex"]);
    let diff = |old, new, format| apex(repo.path(), &["diff", old, new, "--format", format]).stdout;
    for text in
        [diff("earlier", ".apex", "text"), diff(".apex", "earlier", "markdown"), repo.read("apex-rollup/rollup.html")]
    {
        assert!(text.contains("judgement, quotes checked"), "{text}");
    }
    for text in [merged("sarif").stdout, merged("github").stdout, shown(&["--prompt"])] {
        assert!(text.contains("This is a model's judgement; apex has checked only"), "{text}");
    }
    let sarif = json(&merged("sarif"));
    let result =
        sarif["runs"][0]["results"].as_array().unwrap().iter().find(|result| result["ruleId"] == RULE).unwrap();
    assert_eq!((&result["level"], &result["properties"]["isModelJudgement"]), (&json!("warning"), &json!(true)));
}

#[test]
fn an_item_follows_a_quote_that_only_moved() {
    let repo = reviewed();
    let fingerprint = |findings: &Value| of_rule(findings, RULE)[0]["fingerprint"].clone();
    let first = fingerprint(&scan(&repo, &[]));
    let expect = |places: &str| {
        let findings = scan(&repo, &[]);
        assert_eq!((judged(&findings), fingerprint(&findings)), (vec![places.to_owned()], first.clone()));
    };
    repo.write("AGENTS.md", format!("Hello.\n\n{}", GUIDE.replace("to the", "to\n   the")));
    expect("AGENTS.md:8-9 src/app.py:3");
    repo.remove("src/app.py").write("lib/server.py", APP);
    expect("AGENTS.md:8-9 lib/server.py:3");
    repo.write("AGENTS.md", "See ROUTING.md.\n").write("ROUTING.md", format!("{STEP}\n"));
    expect("ROUTING.md:1 lib/server.py:3");
}

#[test]
fn an_item_lapses_when_a_quote_is_gone_and_returns_with_it() {
    let repo = reviewed();
    scan(&repo, &[]);
    repo.write("AGENTS.md", GUIDE.replace(STEP, "2. Decorate it."));
    let findings = scan(&repo, &["--baseline", ".apex"]);
    assert_eq!((judged(&findings).len(), &findings["baseline"]["fixed"][0]["rule"]), (0, &json!(RULE)));
    repo.write("AGENTS.md", GUIDE);
    assert_eq!(judged(&scan(&repo, &[])).len(), 1);
}

#[test]
fn the_same_text_that_was_always_elsewhere_is_no_move() {
    let repo = shop();
    repo.write("GEMINI.md", GUIDE);
    let tax = with(
        item_with(&[quote("src/app.py:4", "serve(ROUTES)"), quote("src/cart.py:7", "in_cents(total)")]),
        json!({"key": "review:tax"}),
    );
    submit(&repo, &[item(), tax]);
    repo.write("AGENTS.md", "# Shop\n").write("src/cart.py", format!("\n\n\n\n{CART}"));
    assert_eq!(judged(&scan(&repo, &[])), ["src/app.py:4 src/cart.py:11"]);
    repo.write("src/cart.py", CART.replace("tax():\n    return in_cents(total)", "tax():\n    return 0"));
    assert_eq!(judged(&scan(&repo, &[])), [""; 0]);
}

#[test]
fn an_unwritten_pattern_lapses_when_a_guide_has_its_text() {
    let (repo, line) = (shop(), "Return every amount through `in_cents`.");
    let quotes = [quote("src/cart.py:3", "in_cents(total)"), quote("src/cart.py:7", "in_cents(total)")];
    let action = json!({"type": "add_docs", "title": "Add it", "description": "To AGENTS.md.", "example_fix": line});
    let pattern = [with(item_with(&quotes), json!({"subcategory": "KCG-2", "action": action}))];
    submit(&repo, &pattern);
    assert_eq!(judged(&scan(&repo, &[])).len(), 1);
    repo.write("AGENTS.md", format!("{GUIDE}\n- {line}\n"));
    assert_eq!(judged(&scan(&repo, &[])).len(), 0);
    assert!(send(&repo, answer(&pattern).to_string(), &[]).stdout.contains("a guide already has the text"));
}

#[test]
fn only_the_users_own_settings_let_a_judgement_fail_a_gate() {
    let repo = reviewed();
    assert_eq!(gate(&repo, "", &["high"]), 0);
    assert_eq!(gate(&repo, "review.gate = true", &["high"]), 1);
    repo.write("apex.toml", "review.gate = true");
    assert_eq!(gate(&repo, "", &["high"]), 0);
    repo.write(".apex/reports/review/local.json", "{");
    assert_eq!([gate(&repo, "", &["high"]), gate(&repo, "review.gate = true", &["high"])], [0, 1]);
}

#[test]
fn an_item_can_be_accepted_and_its_rule_turned_off() {
    let repo = reviewed();
    repo.write("apex.toml", "[[accept]]\nkey = 'review:routes'\nreason = 'Both ways work'\n");
    let findings = scan(&repo, &[]);
    assert_eq!((judged(&findings).len(), &findings["accepted"][0]["reason"]), (0, &json!("Both ways work")));
    let elsewhere = TestRepo::without_git();
    let without_review = apex(repo.path(), &["scan", "--offline", "--out", elsewhere.path().to_str().unwrap()]);
    assert_eq!(without_review.stderr, "");
    repo.write("apex.toml", format!("rules.'{RULE}'.enabled = false"));
    assert_eq!(judged(&scan(&repo, &[])).len(), 0);
}

fn about_the_dead_path(fields: Value) -> Value {
    with(
        item_with(&[quote("AGENTS.md:3", "Routes are in `src/routes.py`"), quote("src/urls.py:1", "ROUTES = []")]),
        fields,
    )
}

#[test]
fn a_judgement_of_the_same_cause_adds_evidence_and_changes_nothing_else() {
    for fields in [json!({"key": "path:src/routes.py"}), json!({"title": "`src/routes.py` has moved"})] {
        let (repo, baseline) = (repo_with_renamed_file(), TestRepo::without_git());
        let before = scan(&repo, &[]);
        let baseline = baseline.write("findings.json", before.to_string()).path().to_str().unwrap();
        submit(&repo, &[about_the_dead_path(fields)]);
        let after = scan(&repo, &[]);
        let (old, new) = (of_rule(&before, "stale-path")[0], of_rule(&after, "stale-path")[0]);
        for field in ["title", "fingerprint", "impact", "confidence", "action", "edits", "is_model_judgement"] {
            assert_eq!(old[field], new[field], "{field}");
        }
        assert_eq!((judged(&after).len(), &new["analyzers"]), (0, &json!(["agent-context", "review"])));
        assert_eq!(new["evidence"].as_array().unwrap().last().unwrap()["detail"], "A model's judgement: It says so");
        assert_eq!([gate(&repo, "", &["low"]), gate(&repo, "", &["low", "--baseline", baseline])], [1, 0]);

        assert_eq!(apex(repo.path(), &["fix", "--apply"]).code, 0);
        assert!(repo.read("AGENTS.md").contains("src/urls.py"));
    }
}

#[test]
fn another_problem_on_the_same_line_stays_apart_and_the_same_one_shares_its_acceptance() {
    let repo = repo_with_renamed_file();
    submit(&repo, &[about_the_dead_path(json!({"title": "There are no routes"}))]);
    assert_eq!(judged(&scan(&repo, &[])).len(), 1);
    submit(&repo, &[about_the_dead_path(json!({"title": "`src/routes.py` has moved"}))]);
    repo.write("apex.toml", "[[accept]]\nrule = 'stale-path'\nreason = 'It returns'\n");
    let findings = scan(&repo, &[]);
    assert_eq!((judged(&findings).len(), &findings["summary"]["accepted_findings"]), (0, &json!(2)));
}
