//! Each harness counts tokens in its own way, and apex gives them all in one.

use serde_json::{Value, json};

use crate::formats::cursor_database;
use crate::logs::{CHECKOUT, folder, gaps, report, scan_folder, shop};
use crate::support::TestRepo;

const TIME: &str = "2025-03-03T09:00:00Z";

fn lines(records: &[Value]) -> TestRepo {
    let logs = folder();
    logs.write("log.jsonl", String::from_iter(records.iter().map(|record| format!("{record}\n"))));
    logs
}

/// The usage of the only session, and the report's metrics.
fn read(logs: &TestRepo) -> (Value, Value) {
    let repo = shop();
    assert_eq!(gaps(&scan_folder(&repo, logs.path(), &[])), "");
    let report = report(&repo, "local");
    (report["sessions"][0]["usage"].clone(), report["scope"]["metrics"].clone())
}

fn tokens(input: u64, output: u64, cache_read: u64, cache_write: u64) -> Value {
    json!({"big-1": {"input": input, "output": output, "cache_read": cache_read, "cache_write": cache_write}})
}

fn copilot(events: &[(&str, Value)]) -> TestRepo {
    let start = [
        ("session.start", json!({"sessionId": "one", "context": {"cwd": CHECKOUT}})),
        ("user.message", json!({"content": "Go"})),
    ];
    let record = |((kind, data), id): (&(&str, Value), u32)| json!({"type": kind, "id": id.to_string(), "timestamp": TIME, "data": data});
    lines(&Vec::from_iter(start.iter().chain(events).zip(0..).map(record)))
}

#[test]
fn copilots_count_may_go_on_or_start_again_when_a_session_is_resumed() {
    let shutdown = |times: u64| {
        let usage = json!({"inputTokens": 1000 * times, "outputTokens": 50 * times, "cacheReadTokens": 600 * times, "cacheWriteTokens": 300 * times, "reasoningTokens": 20});
        ("session.shutdown", json!({"modelMetrics": {"big-1": {"usage": usage}}}))
    };
    assert_eq!(read(&copilot(&[shutdown(1), shutdown(3)])).0["tokens"], tokens(300, 150, 1800, 900));
    assert_eq!(read(&copilot(&[shutdown(2), shutdown(1)])).0["tokens"], tokens(300, 150, 1800, 900));
}

#[test]
fn a_refusal_in_copilot_may_hold_a_correction_and_a_credit_limit_is_no_interrupt() {
    let refusal = json!({"kind": "denied-interactively-by-user", "feedback": "No, use pnpm"});
    let (usage, metrics) = read(&copilot(&[
        ("tool.execution_start", json!({"toolCallId": "c", "toolName": "bash", "arguments": {"command": "npm i"}})),
        ("permission.completed", json!({"toolCallId": "c", "result": refusal})),
        ("tool_search.activated", json!({})),
        ("abort", json!({"reason": "autopilot_credit_limit"})),
    ]));
    assert_eq!([&usage["stopped_calls"], &metrics["prompts_with_frustration_signals"]], [1, 1]);
    assert_eq!([&metrics["interrupts"], &metrics["records_unknown"]], [0, 0]);
}

#[test]
fn a_gemini_message_that_is_written_again_counts_once_and_its_wrapped_result_is_read() {
    let used = json!({"input": 1000, "output": 50, "cached": 600, "thoughts": 20, "tool": 5, "total": 1075});
    let reply = |calls: Value| json!({"id": "2", "timestamp": TIME, "type": "gemini", "model": "big-1", "tokens": used, "toolCalls": calls});
    let output = "<untrusted_context>\nCommand was cancelled by user before it could complete.\n</untrusted_context>";
    let call = json!({"id": "c", "name": "run_shell_command", "args": {"command": "make test"}, "status": "success",
        "result": [{"functionResponse": {"response": {"output": output}}}]});
    let (usage, metrics) = read(&lines(&[
        json!({"sessionId": "one", "projectHash": "0", "startTime": TIME}),
        json!({"id": "1", "timestamp": TIME, "type": "user", "content": "Go"}),
        reply(json!([])),
        reply(json!([call])),
        json!({"id": "3", "timestamp": TIME, "type": "user", "displayContent": "/review", "content": "Review it"}),
    ]));
    assert_eq!(usage["tokens"], tokens(405, 70, 600, 0));
    assert_eq!([&usage["stopped_calls"], &metrics["prompts"]], [1, 1]);
}

fn opencode(mut reply: Value, parts: Value) -> TestRepo {
    let time = json!({"created": 1_740_992_400_000_i64});
    (reply["id"], reply["role"], reply["time"]) = (json!("2"), json!("assistant"), time.clone());
    let prompt = json!({"info": {"id": "1", "role": "user", "time": time}, "parts": [{"type": "text", "text": "Go"}]});
    lines(&[
        json!({"info": {"id": "one", "directory": CHECKOUT}, "messages": [prompt, {"info": reply, "parts": parts}]}),
    ])
}

#[test]
fn opencodes_reasoning_is_added_unless_its_total_shows_that_the_output_holds_it() {
    for (total, output) in [(json!(1070), 70), (Value::Null, 70), (json!(1050), 50)] {
        let used =
            json!({"total": total, "input": 100, "output": 50, "reasoning": 20, "cache": {"read": 600, "write": 300}});
        let (usage, _) = read(&opencode(json!({"modelID": "big-1", "tokens": used}), json!([])));
        assert_eq!(usage["tokens"], tokens(100, output, 600, 300), "{total}");
    }
}

#[test]
fn opencodes_typed_errors_tell_a_stopped_call_from_a_failed_one() {
    let call = |kind: &str| json!({"type": "tool", "id": kind, "name": "shell", "state": {"status": "error", "error": {"type": kind, "message": "No"}}});
    let parts = json!(["aborted", "permission.rejected", "tool.execution"].map(call));
    let (usage, metrics) = read(&opencode(json!({"error": {"type": "aborted"}}), parts));
    assert_eq!([&usage["failed_calls"], &usage["stopped_calls"], &metrics["interrupts"]], [3, 2, 1]);
}

#[test]
fn cursor_names_the_model_with_the_prompt_and_has_two_names_for_an_exit_code() {
    let logs = folder();
    let file = logs.path().join("state.vscdb");
    cursor_database(&file, &["one"]);
    let changes = r#"UPDATE cursorDiskKV SET value = replace(value, 'exitCode', 'exitCodeV2');
        UPDATE cursorDiskKV SET value = json_set(value, '$.modelInfo.modelName', 'big-1') WHERE key = 'bubbleId:one:0';
        UPDATE cursorDiskKV SET value = json_set(value, '$.tokenCount.inputTokens', 100, '$.tokenCount.outputTokens', 50)
            WHERE key IN ('bubbleId:one:2', 'bubbleId:one:3')"#;
    rusqlite::Connection::open(file).unwrap().execute_batch(changes).unwrap();
    let (usage, _) = read(&logs);
    assert_eq!((&usage["tokens"], &usage["failed_calls"]), (&tokens(200, 100, 0, 0), &json!(2)));
}
