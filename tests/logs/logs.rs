//! Writes small logs, and scans a repository with them.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{self, NOW, TestRepo};

/// Where the author of every log here has their checkout.
pub const CHECKOUT: &str = "/home/dev/shop";
/// 2025-03-03, two months after a test repository's first commit.
const START: i64 = 1_740_992_400;

/// A Claude Code session.
#[derive(Clone)]
pub struct Log {
    id: String,
    clock: i64,
    pub text: String,
}

impl Log {
    pub fn new(id: &str) -> Self {
        Self::starting(id, START)
    }

    pub fn starting(id: &str, clock: i64) -> Self {
        Self { id: id.to_owned(), clock, text: String::new() }.say("Please add a discount")
    }

    /// Each of its replies so far used 10 tokens of input and 100 of output, and read 1,000 from the cache.
    pub fn with_tokens(self) -> Self {
        let usage = r#""usage":{"input_tokens":10,"output_tokens":100,"cache_read_input_tokens":1000}"#;
        let text =
            self.text.replace(r#""role":"assistant""#, &format!(r#""role":"assistant","model":"big-1",{usage}"#));
        Self { text, ..self }
    }

    /// A new session that starts with a replay of this one.
    pub fn fork(&self, id: &str) -> Self {
        let field = |id: &str| format!(r#""sessionId":"{id}""#);
        Self { id: id.to_owned(), clock: self.clock, text: self.text.replace(&field(&self.id), &field(id)) }
    }

    fn record(mut self, role: &str, content: Value) -> Self {
        self.clock += 1;
        let record = json!({
            "type": role, "uuid": format!("{}-{}", self.id, self.clock), "sessionId": self.id, "cwd": CHECKOUT,
            "timestamp": apex_model::time::instant(self.clock), "message": { "role": role, "content": content },
        });
        self.text += &format!("{record}\n");
        self
    }

    pub fn say(self, text: &str) -> Self {
        self.record("user", json!(text))
    }

    fn timed(self, tool: &str, input: Value, is_error: bool, output: &str, seconds: i64) -> Self {
        let call = format!("call-{}", self.clock);
        let mut log =
            self.record("assistant", json!([{ "type": "tool_use", "id": call, "name": tool, "input": input }]));
        log.clock += seconds - 1;
        log.record(
            "user",
            json!([{ "type": "tool_result", "tool_use_id": call, "is_error": is_error, "content": output }]),
        )
    }

    pub fn tool(self, tool: &str, input: Value, is_error: bool, output: &str) -> Self {
        self.timed(tool, input, is_error, output, 1)
    }

    pub fn run(self, command: &str, output: &str) -> Self {
        self.tool("Bash", json!({ "command": command }), false, output)
    }

    pub fn run_for(self, command: &str, seconds: i64) -> Self {
        self.timed("Bash", json!({ "command": command }), false, "ok", seconds)
    }

    pub fn fail(self, command: &str, output: &str) -> Self {
        self.tool("Bash", json!({ "command": command }), true, &format!("Exit code 1\n{output}"))
    }

    pub fn miss(self, file: &str) -> Self {
        self.tool("Read", json!({ "file_path": format!("{CHECKOUT}/{file}") }), true, "File does not exist.")
    }

    pub fn read(self, file: &str) -> Self {
        self.tool("Read", json!({ "file_path": format!("{CHECKOUT}/{file}") }), false, "text")
    }

    pub fn edit(self, file: &str) -> Self {
        self.tool("Edit", json!({ "file_path": format!("{CHECKOUT}/{file}") }), false, "Done")
    }
}

pub fn shop() -> TestRepo {
    TestRepo::with(&[
        ("CLAUDE.md", "# Shop\n\nA web shop.\n"),
        ("Makefile", "test:\n\tpytest\n\nlint:\n\truff check\n\ndeploy:\n\t./ship\n"),
        ("src/cart/cart.py", ""),
        ("src/mail/mail.py", ""),
        ("docs/intro.md", ""),
        (".gitignore", "build/\n"),
    ])
}

/// A folder outside any repository, which can be written like one.
pub fn folder() -> TestRepo {
    TestRepo::without_git()
}

pub fn folder_of(logs: &[Log]) -> TestRepo {
    let folder = folder();
    logs.iter().for_each(|log| _ = folder.write(&format!("{}.jsonl", log.id), &log.text));
    folder
}

/// Three sessions with one story.
pub fn thrice(story: impl Fn(Log) -> Log) -> Vec<Log> {
    ["a", "b", "c"].map(|id| story(Log::new(id))).into()
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub fn scan_folder(repo: &TestRepo, logs: &Path, flags: &[&str]) -> Value {
    support::scan(repo.path(), &[&["--only", "agent-logs", "--logs", text(logs)], flags].concat())
}

pub fn scan(repo: &TestRepo, logs: &[Log]) -> Value {
    scan_folder(repo, folder_of(logs).path(), &[])
}

/// Scans with `variables` added to an otherwise empty environment.
pub fn scan_with(folder: &Path, variables: &[(&str, &Path)]) -> Value {
    let mut command = support::command(folder, &["scan", "--only", "agent-logs", "--now", NOW, "--format", "json"]);
    let run = support::Run::from(command.envs(variables.iter().copied()).output().unwrap());
    support::findings_of(&run)
}

/// Each finding as `rule key`, sorted.
pub fn found(findings: &Value) -> Vec<String> {
    let line =
        |finding: &Value| format!("{} {}", finding["rule"].as_str().unwrap(), finding["keys"][0].as_str().unwrap());
    let mut lines: Vec<String> = findings["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

pub fn report(repo: &TestRepo, contributor: &str) -> Value {
    serde_json::from_str(&repo.read(&format!(".apex/reports/agent-logs/{contributor}.json"))).unwrap()
}

/// One field of each item of a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().filter_map(|item| item[field].as_str()).collect()
}

pub fn sessions(findings: &Value) -> u64 {
    findings["summary"]["sessions_with_frustration_signals"]["total"].as_u64().unwrap()
}

pub fn gaps(findings: &Value) -> String {
    let gaps = findings["metadata"]["data_sources_unavailable"].as_array().unwrap();
    gaps.iter()
        .filter(|gap| gap["source"] == "agent_logs")
        .map(|gap| format!("{}: {}\n", gap["reason"], gap["detail"]))
        .collect()
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/logs").join(name)).unwrap()
}
