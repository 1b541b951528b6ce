//! `apex mcp`, and its audit log.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::depot::*;
use crate::support::TestRepo;
use crate::tools;

fn with_skills() -> TestRepo {
    let repo = depot();
    for (name, description) in [("migrate", "Write a database migration"), ("seed", "Fill the database with samples")] {
        let skill = format!("---\nname: {name}\ndescription: {description}\n---\nStep one of {name}.\n");
        repo.write(&format!(".agents/skills/{name}/SKILL.md"), skill);
    }
    with_companions(repo.commit("Add skills"));
    repo
}

/// The replies to `lines`, which follow the handshake.
fn exchange(repo: &TestRepo, home: &TestRepo, lines: &[String]) -> Vec<Value> {
    let client =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client});
    let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let run = feed(repo.path(), home.path(), &["mcp"], format!("{ready}\n{hello}\n{ready}\n{}\n", lines.join("\n")));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|reply| reply["id"] != 0)
        .collect()
}

fn request(id: u32, tool: &str, arguments: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
        .to_string()
}

fn call(repo: &TestRepo, home: &TestRepo, tool: &str, arguments: Value) -> Value {
    exchange(repo, home, &[request(1, tool, arguments)])[0]["result"]["structuredContent"].clone()
}

fn skills(repo: &TestRepo, home: &TestRepo, arguments: &[&str]) -> Value {
    crate::support::json(&feed(repo.path(), home.path(), &[&["skills"], arguments, &["--json"]].concat(), ""))
}

#[test]
fn the_official_python_client_uses_every_tool() {
    let has_client =
        |python: &_| Command::new(python).args(["-c", "from mcp import Client"]).output().unwrap().status.success();
    let Some(python) = tools::find("python3").filter(|python: &std::path::PathBuf| has_client(python.as_os_str()))
    else {
        return tools::skip("the test with the MCP client: it needs `pip install mcp`");
    };
    let (repo, home) = (with_skills(), TestRepo::without_git());
    let mut client = Command::new(python);
    client.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agents/client.py")).arg(env!("CARGO_BIN_EXE_apex"));
    let output = client.args([repo.path(), home.path()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // It connects twice: with a handshake, and without.
    let report = skills(&repo, &home, &["report"]);
    assert_eq!([&report["total_requests"], &report["acceptance"]["observed_mrr"]], [&json!(2), &json!(0.5)]);
}

#[test]
fn a_bad_request_gets_a_protocol_error_and_the_server_lives_on() {
    let (repo, home) = (depot(), TestRepo::without_git());
    let lines = [
        "{not json".to_owned(),
        "[1, 2]".to_owned(),
        format!("\"{}\"", "x".repeat(5 << 20)),
        request(1, "no_such_tool", json!({})),
        request(2, "guidance_for_path", json!({"path": 3})),
        request(3, "check_change", json!({})),
    ];
    let replies = exchange(&repo, &home, &lines);
    let mut codes = Vec::from_iter(replies.iter().filter_map(|reply| reply["error"]["code"].as_i64()));
    codes.sort_unstable();
    assert_eq!(codes, [-32700, -32602, -32602, -32600, -32600]);
    assert!(replies.iter().any(|reply| reply["result"]["structuredContent"]["changed_files"] == 0));
}

#[cfg(unix)]
#[test]
fn paths_outside_the_repository_are_refused() {
    let (repo, home) = (depot(), depot());
    repo.link("away", home.path().to_str().unwrap());
    let outside = home.path().join(CLIENT);
    let mut lines = vec![request(1, "fetch_skill", json!({"skill_id": "../../api"}))];
    for (id, path) in (2..).step_by(2).zip(["../x", "new/../../x", "away/api/client.py", outside.to_str().unwrap()]) {
        lines.extend([
            request(id, "guidance_for_path", json!({"path": path})),
            request(id + 1, "findings", json!({"path": path})),
        ]);
    }
    let replies = exchange(&repo, &home, &lines);
    assert!(
        replies.len() == lines.len() && replies.iter().all(|reply| reply["result"]["isError"] == true),
        "{replies:?}"
    );
}

#[test]
fn a_review_is_stored_for_later_scans_and_a_refusal_says_why() {
    let (repo, home) = (depot(), TestRepo::without_git());
    let item = |key: &str, line: u8| json!({
        "rule": "outdated-steps", "subcategory": "CAS-1", "key": key, "title": "No route is listed where the guide says",
        "description": "The list is empty.", "impact": {"score": 5, "reasoning": "Always loaded."},
        "effort": {"score": 1, "reasoning": "One line."}, "confidence": "high",
        "action": {"title": "Correct it", "description": "Name the real place.", "type": "add_docs"},
        "evidence": [
            {"type": "code_snippet", "location": format!("AGENTS.md:{line}"), "snippet": "Routes are in `app/routes.py`.", "detail": "The claim"},
            {"type": "code_snippet", "location": "app/routes.py:1", "snippet": "ROUTES = []", "detail": "It is empty"},
        ],
    });
    let outcome = call(&repo, &home, "submit_review", json!({"insights": [item("review:a", 3), item("review:b", 1)]}));
    assert!(outcome["kept"][0]["item"] == 1 && outcome["refused"][0]["reasons"].to_string().contains("line 3"), "{outcome}");
    let listed = call(&repo, &home, "findings", json!({}));
    assert!(listed["findings"].as_array().unwrap().iter().any(|finding| finding["is_model_judgement"] == true), "{listed}");
    assert_eq!(exchange(&repo, &home, &[request(1, "submit_review", json!({"insights": 3}))])[0]["result"]["isError"], true);
}

#[test]
fn a_long_skill_is_cut_and_holds_no_secret() {
    let (repo, home) = (with_skills(), TestRepo::without_git());
    append(&repo, ".agents/skills/seed/SKILL.md", &format!("DB_PASS=hunter2Zx8kQ2\n{}", "word\n\n".repeat(9000)));
    let skill = call(&repo, &home, "fetch_skill", json!({"skill_id": "seed"}));
    let content = skill["content"].as_str().unwrap();
    assert!(
        skill["is_cut"] == true
            && content.len() < 25_000
            && content.contains("Step one")
            && !content.contains("hunter2")
    );
}

#[test]
fn the_audit_log_is_pruned_by_its_retention_or_on_request() {
    let (repo, home) = (with_skills(), TestRepo::without_git());
    let resolve = |query: &str| call(&repo, &home, "resolve_skill", json!({"query": query}))["request_id"].clone();
    let old = resolve("a database migration, with DB_PASS=hunter2Zx8kQ2");
    let file = home.path().join(".local/state/apex/skills").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("hunter2"));
    let database = rusqlite::Connection::open(&file).unwrap();
    database.execute("UPDATE audit SET ts = '2020-01-01T00:00:00.000Z'", []).unwrap();
    assert_eq!(skills(&repo, &home, &["report", "--since", "2019-01-01"])["total_requests"], 1);

    resolve("nothing of the kind");
    call(&repo, &home, "fetch_skill", json!({"skill_id": "migrate", "request_id": old}));
    let report = skills(&repo, &home, &["report", "--since", "2019-01-01"]);
    assert_eq!(
        [
            &report["total_requests"],
            &report["empty_shortlist_count"],
            &report["acceptance"]["uncorrelated_fetch_count"]
        ],
        [1, 1, 1]
    );
    let pruned = skills(&repo, &home, &["prune", "--older-than", "1d", "--now", "2999-01-01"]);
    assert_eq!([&pruned["requests"], &pruned["fetches"]], [1, 1]);

    database.pragma_update(None, "user_version", 2).unwrap();
    let reply = call(&repo, &home, "resolve_skill", json!({"query": "migration"}));
    assert!(
        reply["candidates"][0]["skill_id"] == "migrate" && reply["warning"].as_str().unwrap().contains("newer apex"),
        "{reply}"
    );
}
