//! Codex's code mode, in which a call is a script that calls the tools and prints what it likes of their results.

use apex_model::regex;
use serde_json::{Value, json};

use super::json::{self, Loose};

/// The tool that a script comes down to, with its arguments. Several commands become one.
pub fn call(source: &str) -> (&'static str, Value) {
    let field = |name: &str| -> Vec<String> {
        let fields = regex!(r#"(?-u:\b)(cmd|workdir)"?\s*:\s*("(?:[^"\\]|\\.)*")"#).captures_iter(source);
        fields.filter(|found| &found[1] == name).filter_map(|found| serde_json::from_str(&found[2]).ok()).collect()
    };
    if source.contains("tools.apply_patch(") {
        return ("apply_patch", json!(source.replace("\\n", "\n")));
    }
    let is_escalated = source.contains("require_escalated");
    let (commands, folders) = (field("cmd").join("\n"), field("workdir"));
    ("shell", json!({ "cmd": commands, "workdir": folders.first(), "with_escalated_permissions": is_escalated }))
}

/// The process that a script only asks about.
pub fn polled(source: &str) -> Option<&str> {
    let found = regex!(r#"tools\.write_stdin\(\{\s*"?session_id"?\s*:\s*([0-9]+)"#).captures(source)?;
    found.get(1).map(|process| process.as_str()).filter(|_| !source.contains("tools.exec_command("))
}

/// What a script printed.
#[derive(Default)]
pub struct Printed {
    pub output: String,
    /// The worst exit code, if it printed whole results.
    pub exit_code: Option<i64>,
    /// The process that is still running.
    pub process: Option<String>,
}

pub fn printed(output: &str) -> Printed {
    let mut printed = Printed::default();
    let mut results = serde_json::Deserializer::from_str(output).into_iter::<&serde_json::value::RawValue>();
    let mut end = 0;
    while let Some(result) = results.next().and_then(|raw| json::record(raw.ok()?.get().as_bytes())) {
        let Some(text) = result["output"].as_str() else { break };
        printed.output += text;
        printed.exit_code = printed.exit_code.max(result["exit_code"].integer().map(i64::saturating_abs));
        printed.process = result["session_id"].integer().map(|process| process.to_string());
        end = results.byte_offset();
    }
    printed.output += &output[end..];
    printed
}
