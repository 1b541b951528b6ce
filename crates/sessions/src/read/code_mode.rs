//! Codex's code mode, in which a call is a script that calls the tools and prints what it likes of their results.

use std::borrow::Cow;

use apex_model::regex;

use super::json::Json;

/// The tool that a script comes down to, with its arguments. Several commands become one.
pub fn call(source: &str) -> (&'static str, Json<'static>) {
    if source.contains("tools.apply_patch(") {
        return ("apply_patch", Json::Text(source.replace("\\n", "\n").into()));
    }
    let (mut commands, mut folders) = (Vec::new(), Vec::new());
    for field in regex!(r#"(?-u:\b)(?:cmd|workdir)"?\s*:\s*"(?:[^"\\]|\\.)*""#).find_iter(source) {
        let Some((name, value)) = field.as_str().split_once(':') else { continue };
        let values = if name.starts_with("cmd") { &mut commands } else { &mut folders };
        values.extend(serde_json::from_str::<String>(value));
    }
    let arguments = Json::object([
        ("cmd", Json::Text(commands.join("\n").into())),
        ("workdir", Json::Text(folders.into_iter().next().unwrap_or_default().into())),
        ("with_escalated_permissions", Json::Bool(source.contains("require_escalated"))),
    ]);
    ("shell", arguments)
}

/// The process that a script only asks about.
pub fn polled(source: &str) -> Option<&str> {
    let found = regex!(r#"tools\.write_stdin\(\{\s*"?session_id"?\s*:\s*([0-9]+)"#).captures(source)?;
    found.get(1).map(|process| process.as_str()).filter(|_| !source.contains("tools.exec_command("))
}

/// What a script printed.
#[derive(Default)]
pub struct Printed<'a> {
    pub output: Cow<'a, str>,
    /// The worst exit code, if it printed whole results.
    pub exit_code: Option<i64>,
    /// The process that is still running.
    pub process: Option<String>,
}

pub fn printed(output: &str) -> Printed<'_> {
    let mut printed = Printed::default();
    let mut results = serde_json::Deserializer::from_str(output).into_iter::<Json>();
    let mut end = 0;
    while let Some(Ok(result)) = results.next() {
        let Some(text) = result["output"].as_str() else { break };
        printed.output.to_mut().push_str(text);
        printed.exit_code = printed.exit_code.max(result["exit_code"].integer().map(i64::saturating_abs));
        printed.process = result["session_id"].integer().map(|process| process.to_string());
        end = results.byte_offset();
    }
    printed.output += &output[end..];
    printed
}
