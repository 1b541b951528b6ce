//! A repository whose guide has an outdated step, and an answer that says so.

use serde_json::{Value, json};

use crate::support::{self, Run, TestRepo, apex};

pub const STEP: &str = "2. Add the handler to the `ROUTES` list.";
pub const GUIDE: &str =
    "# Shop\n\n## Adding a route\n\n1. Write a handler in `src/cart.py`.\n2. Add the handler to the `ROUTES` list.\n";
pub const APP: &str = "import registry\n\nROUTES = registry.discover()\nserve(ROUTES)\n";
pub const CART: &str = "@route('/cart')\ndef cart():\n    return in_cents(total)\n\n@route('/tax')\ndef tax():\n    return in_cents(total)\n";
pub const RULE: &str = "review/outdated-recipe";

pub fn shop() -> TestRepo {
    TestRepo::with(&[("AGENTS.md", GUIDE), ("src/app.py", APP), ("src/cart.py", CART)])
}

pub fn quote(location: &str, snippet: &str) -> Value {
    json!({"type": "code_snippet", "location": location, "snippet": snippet, "detail": "It says so"})
}

pub fn item_with(evidence: &[Value]) -> Value {
    json!({
        "rule": "outdated-recipe",
        "subcategory": "CAS-1",
        "key": "review:routes",
        "title": "AGENTS.md says to list routes by hand",
        "description": "They are discovered.",
        "evidence": evidence,
        "impact": {"score": 7, "reasoning": "Always loaded."},
        "effort": {"score": 1, "reasoning": "One line."},
        "confidence": "medium",
        "action": {"type": "add_docs", "title": "Replace step 2", "description": "Name the decorator."},
    })
}

pub fn item() -> Value {
    item_with(&[quote("AGENTS.md:6", STEP), quote("src/app.py:3", "ROUTES = registry.discover()")])
}

/// `item` with other values for some fields.
pub fn with(mut item: Value, fields: Value) -> Value {
    item.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    item
}

pub fn answer(items: &[Value]) -> Value {
    json!({"schema_version": 1, "metadata": {"data_source": "agent_context"}, "insights": items})
}

pub fn send(repo: &TestRepo, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let outside = TestRepo::without_git();
    let file = outside.write("answer.json", bytes).path().join("answer.json");
    apex(repo.path(), &[&["review", "submit", file.to_str().unwrap()], flags].concat())
}

/// Every item must be kept.
#[track_caller]
pub fn submit(repo: &TestRepo, items: &[Value]) {
    let run = send(repo, answer(items).to_string(), &[]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

pub fn scan(repo: &TestRepo, flags: &[&str]) -> Value {
    support::scan(repo.path(), &[&["--only", "agent-context"], flags].concat())
}

/// The places of each finding that is a judgement.
pub fn judged(findings: &Value) -> Vec<String> {
    let all = findings["findings"].as_array().unwrap().iter().filter(|finding| finding["is_model_judgement"] == true);
    let places = |finding: &Value| {
        Vec::from_iter(finding["evidence"].as_array().unwrap().iter().map(|quote| quote["location"].as_str().unwrap()))
            .join(" ")
    };
    all.map(places).collect()
}
