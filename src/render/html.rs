//! What the report and the rollup page share: the look, the escaping and the security policy.

use apex_model::words::{self, slug};
use apex_model::{Agent, Source, Subcategory, digest};
use base64::Engine;
use minijinja::value::Serde;
use minijinja::{Environment, HtmlEscape, UndefinedBehavior, Value};
use serde_json::Map;

use super::detail::short_place;
use super::visible;

pub const STYLE: &str = include_str!("../../templates/report.css");

pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment
        .add_template("head.html", include_str!("../../templates/head.html"))
        .expect("a valid built-in template");
    environment.add_filter("prose", prose);
    environment.add_filter("thousands", |number: Value| {
        u64::try_from(number).map_or_else(|_| "unavailable".to_owned(), words::thousands)
    });
    environment.add_filter("rounded", |number: u64| words::rounded(number));
    environment.add_filter("counted", |number: usize, noun: &str| words::count(number, noun));
    environment.add_filter("short_place", |location: &str| short_place(location).to_owned());
    environment
}

/// The words for each code in the findings.
pub fn labels() -> Value {
    let labels: Map<String, serde_json::Value> =
        (Subcategory::ALL.iter().map(|code| (slug(code), code.label().into())))
            .chain(Agent::ALL.iter().map(|agent| (slug(agent), agent.label().into())))
            .chain(Source::ALL.iter().map(|source| (slug(source), source.label().into())))
            .collect();
    Value::from(Serde(labels))
}

/// Allows exactly our own style and script, and no request.
pub fn policy(script: Option<&str>) -> String {
    let allow = |inline: &str| {
        format!(
            "'sha256-{}'",
            base64::engine::general_purpose::STANDARD.encode(digest::sha256(visible(inline).as_bytes()))
        )
    };
    let script = script.map_or("'none'".to_owned(), allow);
    format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src {}; script-src {script}",
        allow(STYLE)
    )
}

/// Escapes `text`, and sets what is between backticks as code.
fn prose(text: &str) -> Value {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        1 => format!("<code>{}</code>", HtmlEscape(piece)),
        _ => HtmlEscape(piece).to_string(),
    };
    Value::from_safe_string(text.split('`').enumerate().map(piece).collect())
}
