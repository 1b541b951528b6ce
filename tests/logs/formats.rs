//! Every fixture tells one story, in its harness's format: a missing file, a command that needs `uv run`, a correction.

use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::logs::*;

const STORY: [&str; 5] =
    ["tool:pytest", "path:docs/setup.md", "tool:pytest", "correction:not use npm", "correction:use pnpm"];

/// Codex's fixture has one more call, which waits for a slow command.
fn assert_story(logs: &Path, tool: &str, keys: &[&str]) {
    assert_story_of(if tool == "codex" { 4 } else { 3 }, logs, tool, keys);
}

fn assert_story_of(calls: u64, logs: &Path, tool: &str, keys: &[&str]) {
    let repo = shop();
    let findings = scan_folder(&repo, logs, &[]);
    assert_eq!(gaps(&findings), "", "{tool}");
    let report = report(&repo, "local");
    assert_eq!(report["metadata"]["tools"], json!([tool]));
    assert_eq!(column(&report["observations"], "key"), keys, "{tool}");
    let metrics = ["sessions_parsed", "sessions_with_frustration_signals", "prompts", "tool_calls", "records_unknown"];
    assert_eq!(metrics.map(|name| report["scope"]["metrics"][name].clone()), [1, 1, 2, calls, 0], "{tool}");
    assert!(report["observations"][0]["sightings"][0]["time"].as_str().unwrap().starts_with("2025-03-03"));
}

#[test]
fn each_format_is_told_from_its_content() {
    for (name, tool, keys) in [
        ("claude-code.jsonl", "claude_code", &STORY[..]),
        ("codex.jsonl", "codex", &STORY),
        ("gemini-cli.json", "gemini_cli", &STORY),
        ("gemini-cli.jsonl", "gemini_cli", &STORY),
        ("copilot-cli.jsonl", "copilot", &STORY),
        ("opencode.json", "opencode", &STORY),
        // Its transcripts hold no results.
        ("cursor.jsonl", "cursor", &STORY[3..]),
    ] {
        assert_story(folder().write("export.log", fixture(name)).path(), tool, keys);
    }
}

#[test]
fn a_document_may_stand_on_one_line() {
    for (name, tool) in [("gemini-cli.json", "gemini_cli"), ("opencode.json", "opencode")] {
        let compact = serde_json::from_str::<Value>(&fixture(name)).unwrap().to_string();
        assert_story(folder().write("export.log", compact).path(), tool, &STORY);
    }
}

#[test]
fn a_compressed_log_and_its_plain_twin_are_one_session() {
    let (logs, plain) = (folder(), fixture("codex.jsonl"));
    logs.write("rollout.jsonl.zst", zstd::encode_all(plain.as_bytes(), 1).unwrap());
    assert_story(logs.path(), "codex", &STORY);
    assert_story(logs.write("rollout.jsonl", plain).path(), "codex", &STORY);
}

#[test]
fn a_codex_fork_under_new_times_adds_nothing() {
    let parent = fixture("codex.jsonl");
    let header =
        json!({ "type": "session_meta", "payload": { "id": "codex-2", "forked_from_id": "codex-1", "cwd": CHECKOUT } });
    let logs = folder();
    logs.write("fork.jsonl", format!("{header}\n{}", parent.replace("T09:", "T11:"))).write("parent.jsonl", parent);
    assert_story(logs.path(), "codex", &STORY);
}

#[test]
fn paginated_codex_items_are_read() {
    let item = |item: Value| json!({ "timestamp": "2025-03-03T09:00:00Z", "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
    let say = |text: &str| item(json!({ "type": "UserMessage", "content": [{ "text": text }] }));
    let run = |script: &str, code: i32, output: &str| {
        item(
            json!({ "type": "CommandExecution", "id": script, "command": ["sh", "-lc", script], "exit_code": code, "aggregated_output": output }),
        )
    };
    let records = [
        json!({ "type": "session_meta", "payload": { "id": "s", "cwd": CHECKOUT, "history_mode": "paginated" } }),
        say("Go"),
        run("cat docs/setup.md", 1, "cat: docs/setup.md: No such file or directory"),
        run("pytest", 127, "sh: 1: pytest: not found"),
        run("python -m pytest", 0, "4 passed"),
        say("No, use pnpm, not npm"),
    ];
    assert_story_of(
        3,
        folder().write("log", records.map(|record| format!("{record}\n")).concat()).path(),
        "codex",
        &STORY,
    );
}

fn opencode_messages() -> (Value, Vec<Value>) {
    let export: Value = serde_json::from_str(&fixture("opencode.json")).unwrap();
    (export["info"].clone(), export["messages"].as_array().unwrap().clone())
}

#[test]
fn opencode_files_are_read_through_their_session() {
    let (logs, (session, messages)) = (folder(), opencode_messages());
    logs.write("session/shop/one.json", format!("{session:#}"));
    for message in messages {
        let id = message["info"]["id"].as_str().unwrap();
        logs.write(&format!("message/opencode-1/{id}.json"), message["info"].to_string());
        for (at, part) in message["parts"].as_array().unwrap().iter().enumerate() {
            logs.write(&format!("part/{id}/{at}.json"), part.to_string());
        }
    }
    assert_story(logs.path(), "opencode", &STORY);
}

/// The connection stays open, so that its rows are still in the write-ahead log.
pub fn opencode_database(file: &Path, folder: &str) -> Connection {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    let database = Connection::open(file).unwrap();
    let tables = "PRAGMA journal_mode = WAL; CREATE TABLE session(id, parent_id, directory);
        CREATE TABLE message(id, session_id, data); CREATE TABLE part(id, message_id, data);
        CREATE TABLE session_v2(id, parent_id, directory); CREATE TABLE session_message(session_id, type, seq, data);";
    database.execute_batch(tables).unwrap();
    database.execute("INSERT INTO session VALUES ('opencode-1', NULL, ?1)", [folder]).unwrap();
    for message in opencode_messages().1 {
        let id = message["info"]["id"].as_str().unwrap();
        database
            .execute("INSERT INTO message VALUES (?1, 'opencode-1', ?2)", [id, &message["info"].to_string()])
            .unwrap();
        for (at, part) in message["parts"].as_array().unwrap().iter().enumerate() {
            database.execute("INSERT INTO part VALUES (?1, ?2, ?3)", [&at.to_string(), id, &part.to_string()]).unwrap();
        }
    }
    database
}

#[test]
fn a_database_is_read_with_its_write_ahead_log_and_left_as_it_was() {
    let contents = |folder: &Path| {
        let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.map(|file| (std::fs::read(&file).unwrap(), file)).collect::<std::collections::BTreeSet<_>>()
    };
    let assert_untouched = |folder: &Path| {
        let before = contents(folder);
        assert_story(folder, "opencode", &STORY);
        assert!(contents(folder) == before);
    };
    let (live, copied) = (folder(), folder());
    let database = opencode_database(&live.path().join("opencode.db"), CHECKOUT);
    assert_untouched(live.path());
    for name in ["opencode.db", "opencode.db-wal"] {
        std::fs::copy(live.path().join(name), copied.path().join(name)).unwrap();
    }
    assert_untouched(copied.path());
    drop(database);
    assert_untouched(live.path());
}

#[test]
fn the_newer_opencode_tables_replace_the_older() {
    let logs = folder();
    let database = opencode_database(&logs.path().join("opencode.db"), CHECKOUT);
    database
        .execute_batch(&format!(
            "INSERT INTO session_v2 VALUES ('new', NULL, '{CHECKOUT}'); UPDATE part SET data = 'cut'"
        ))
        .unwrap();
    for (message, position) in opencode_messages().1.iter().zip(1..) {
        let data = json!({ "time": message["info"]["time"], "content": message["parts"] }).to_string();
        let row = (message["info"]["role"].as_str(), position, data);
        database.execute("INSERT INTO session_message VALUES ('new', ?1, ?2, ?3)", row).unwrap();
    }
    assert_story(logs.path(), "opencode", &STORY);
}

pub fn cursor_database(file: &Path, conversations: &[&str]) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    let database = Connection::open(file).unwrap();
    database.execute_batch("CREATE TABLE cursorDiskKV(key TEXT PRIMARY KEY, value)").unwrap();
    let put = |key: String, value: &Value| {
        database.execute("INSERT INTO cursorDiskKV VALUES (?1, ?2)", [key, value.to_string()]).unwrap()
    };
    let tool = |name: &str, params: Value, status: &str, result: Value| json!({ "type": 2, "toolFormerData": { "name": name, "params": params.to_string(), "status": status, "result": result.to_string() } });
    let run = |command: &str, code: i32, output: &str| {
        tool(
            "run_terminal_cmd",
            json!({ "command": command }),
            "completed",
            json!({ "output": output, "exitCode": code }),
        )
    };
    let bubbles = [
        json!({ "type": 1, "text": "Go" }),
        tool("read_file", json!({ "targetFile": "docs/setup.md" }), "error", json!({ "error": "File not found" })),
        run("pytest", 127, "zsh: command not found: pytest"),
        run("uv run pytest", 0, "4 passed"),
        json!({ "type": 1, "text": "No, use pnpm, not npm" }),
    ];
    for id in conversations {
        let headers: Vec<Value> = (0..bubbles.len()).map(|at| json!({ "bubbleId": at.to_string() })).collect();
        put(
            format!("composerData:{id}"),
            &json!({ "createdAt": 1_740_992_400_000_i64, "fullConversationHeadersOnly": headers }),
        );
        bubbles.iter().enumerate().for_each(|(at, bubble)| _ = put(format!("bubbleId:{id}:{at}"), bubble));
    }
}

#[test]
fn the_cursor_editor_keeps_tool_results() {
    let logs = folder();
    cursor_database(&logs.path().join("state.vscdb"), &["one"]);
    assert_story(logs.path(), "cursor", &STORY);
}

#[test]
fn paths_from_windows_and_from_a_subfolder_are_placed_in_the_repository() {
    let claude = fixture("claude-code.jsonl");
    let windows = claude
        .replace("/home/dev/shop/docs/setup.md", r"c:\\dev\\shop\\docs\\setup.md")
        .replace(CHECKOUT, r"C:\\dev\\shop");
    let below = claude.replace(r#""cwd":"/home/dev/shop""#, r#""cwd":"/home/dev/shop/src/cart""#);
    // The checkout has the name of one of its own folders.
    for log in [windows, below, claude.replace(CHECKOUT, "/home/dev/docs")] {
        assert_story(folder().write("log", log).path(), "claude_code", &STORY);
    }
}
