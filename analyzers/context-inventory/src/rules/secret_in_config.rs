use std::collections::HashSet;

use apex_files::formats::entries;
use apex_guides::{Category, ContextFile};
use apex_model::rule::prelude::*;
use apex_model::{redact, text};
use serde_json::Value;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "secret-in-config",
    subcategory: Subcategory::UnsafeConfiguration,
    summary: "A credential is committed in an agent's settings or instructions.",
    why: "Anyone who can read the repository has it, and agents copy what they read into logs and requests.",
    example: "`.mcp.json` holds a credential in `GITHUB_TOKEN`",
};

/// Random tokens use many different characters; words and stand-ins use few.
const FEWEST_DISTINCT_CHARACTERS: usize = 10;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_for_agents = |file: &&ContextFile| file.category != Category::LinkedDoc || !file.loads.is_empty();
    let mut found = Vec::new();
    for file in facts.context.own().filter(is_for_agents).filter(|file| facts.is_committed(&file.path)) {
        let issued = redact::issued_token()
            .find_iter(file.text())
            .filter(|token| is_real(token.as_str()) && (!file.is_prose() || !token.as_str().starts_with("eyJ")));
        let mut secrets: Vec<(usize, bool)> = issued.map(|token| (token.start(), true)).collect();
        let mut values = Vec::new();
        if !file.is_prose() {
            named_secrets(&file.data(), "", &mut values);
        }
        secrets.extend(values.iter().filter_map(|value| Some((file.text().find(value)?, false))));
        secrets.sort_by_key(|(offset, is_issued)| (text::line_at(file.text(), *offset), !is_issued));
        secrets.dedup_by_key(|(offset, _)| text::line_at(file.text(), *offset));
        found.extend(secrets.into_iter().map(|(offset, is_issued)| problem(file, offset, is_issued)));
    }
    found
}

/// Collects the literal values of settings that are named as credentials, and passwords in addresses.
fn named_secrets(value: &Value, name: &str, found: &mut Vec<String>) {
    match value {
        Value::Object(_) => entries(value).for_each(|(name, value)| named_secrets(value, name, found)),
        Value::Array(items) => {
            let flags = std::iter::once("")
                .chain(items.iter().map(|item| item.as_str().filter(|word| word.starts_with("--")).unwrap_or("")));
            items.iter().zip(flags).for_each(|(item, flag)| named_secrets(item, flag, found));
        }
        Value::String(text) => {
            let in_address = regex!(r"://[^/\s:@]+:([^/\s@]{8,})@([\w-]+\.[\w.-]*[a-z])")
                .captures(text)
                .filter(|address| !address[2].contains("example") && !address[2].contains("local"));
            let bare = text.trim_start_matches("Bearer ").trim_start_matches("Basic ");
            let is_named = redact::is_secret_name(name)
                && !regex!(r"(?i)public|publishable|anon").is_match(name)
                && regex!(r"^[A-Za-z0-9][\w+/=.-]{15,}$").is_match(bare);
            let candidate =
                in_address.map(|address| address[1].to_owned()).or_else(|| is_named.then(|| bare.to_owned()));
            found.extend(candidate.filter(|secret| {
                is_real(secret) && !regex!(r"^[A-Z0-9_]+_[A-Z]+$|^[a-z]+([_./-][a-z]+[0-9]?)+$").is_match(secret)
            }));
        }
        _ => {}
    }
}

fn is_real(secret: &str) -> bool {
    let is_stand_in = regex!(r"(?i)example|your|xxxx|placeholder|change.?me|replace|dummy|sample|fake|insert|redacted|_test_|_here|1234567|abcdefg|[$<{]").is_match(secret);
    !is_stand_in
        && secret.contains(|c: char| c.is_ascii_digit())
        && secret.chars().collect::<HashSet<_>>().len() >= FEWEST_DISTINCT_CHARACTERS
}

fn problem(file: &ContextFile, offset: usize, is_issued: bool) -> Problem {
    let before = file.text()[..offset].rsplit('\n').next().unwrap_or("");
    let setting =
        regex!(r#"([A-Za-z_][\w-]*)["']?\s*[:=]\s*["']?(Bearer )?$"#).captures(before).map(|found| found[1].to_owned());
    let (name, place) =
        (code(&file.path), setting.as_deref().map_or(String::new(), |setting| format!(" in {}", code(setting))));
    let kind =
        if is_issued { "has the form of an issued token" } else { "is written out, and not read from the environment" };
    INFO.problem(
        "secret",
        &format!("{} {}", file.path, setting.as_deref().unwrap_or("value")),
        format!("{name} holds a credential{place}"),
    )
    .gather(
        &file.path,
        format!("{name} holds {{count}} credentials"),
        "They are committed in plain text.",
        "Revoke them, and read the new ones from the environment",
    )
    .cite(Evidence::setting(&file.path, text::line_at(file.text(), offset), format!("The value{place} {kind}")))
    .impact(9, "A committed credential stays in the history, and works until it is revoked.")
    .effort(2, "Revoking it, and setting a variable.")
    .confidence(if is_issued { Confidence::High } else { Confidence::Medium })
    .action(
        ActionType::ConfigureTools,
        "Revoke it, and read the new one from the environment",
        "Deleting the line is not enough, since the history keeps it.",
    )
    .example_fix(setting.map(|setting| format!("\"{setting}\": \"${{{}}}\"", setting.to_uppercase().replace('-', "_"))))
}
