//! `report.html`: one file that loads nothing from anywhere.

use anyhow::Result;
use apex_core::context::Agent;
use apex_core::model::{Subcategory, slug};
use apex_core::{digest, words};
use base64::Engine;
use minijinja::value::Serde;
use minijinja::{Environment, HtmlEscape, UndefinedBehavior, Value, context};
use serde::Serialize;
use serde_json::Map;

use super::{prompt, visible};
use crate::findings::Findings;

pub(super) const STYLE: &str = include_str!("../../templates/report.css");
const SCRIPT: &str = include_str!("../../templates/report.js");
const TEMPLATES: [(&str, &str); 3] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("finding.html", include_str!("../../templates/finding.html")),
    ("inventory.html", include_str!("../../templates/inventory.html")),
];
const START_HERE: usize = 5;
/// Deeper folders share one level of the tree, which bounds the template's recursion.
const DEEPEST_FOLDER: usize = 12;

/// A folder of the inventory's tree.
#[derive(Default, Serialize)]
struct Folder<'a> {
    name: &'a str,
    folders: Vec<Folder<'a>>,
    files: Vec<(&'a str, &'a serde_json::Value)>,
}

pub fn page(findings: &Findings) -> Result<String> {
    let mut environment = environment();
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    let page = environment.get_template("report.html")?.render(context! {
        doc => Value::from(Serde(findings)),
        start_here => Value::from(Serde(findings.start_here(START_HERE))),
        prompts => Value::from(Serde(findings.findings.iter().map(prompt::task).collect::<Vec<_>>())),
        tree => Value::from(Serde(tree(findings))),
        labels => labels(),
        permalinks => permalinks(findings),
        style => Value::from_safe_string(STYLE.to_owned()),
        script => Value::from_safe_string(SCRIPT.to_owned()),
        policy => format!("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src {}; script-src {}", allow(STYLE), allow(SCRIPT)),
    })?;
    Ok(visible(&page).into_owned())
}

pub(super) fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.add_filter("prose", prose);
    environment.add_filter("thousands", |number: Value| {
        u64::try_from(number).map_or_else(|_| "unavailable".to_owned(), words::thousands)
    });
    environment
}

/// The words for each code in the findings.
pub(super) fn labels() -> Value {
    let labels: Map<String, serde_json::Value> =
        (Subcategory::ALL.iter().map(|code| (slug(code), code.label().into())))
            .chain(Agent::ALL.iter().map(|agent| (slug(agent), agent.label().into())))
            .chain(apex_core::model::Source::ALL.iter().map(|source| (slug(source), source.label().into())))
            .collect();
    Value::from(Serde(labels))
}

/// A content security policy's name for exactly this inline text.
pub(super) fn allow(inline: &str) -> String {
    format!("'sha256-{}'", base64::engine::general_purpose::STANDARD.encode(digest::sha256(visible(inline).as_bytes())))
}

/// The remote's address, where its links are known to have GitHub's shape.
fn permalinks(findings: &Findings) -> Option<String> {
    let scan = &findings.metadata.scan;
    scan.remote.clone().filter(|remote| {
        scan.commit.is_some() && apex_core::regex!(r"^https://(github|gitlab)\.com/[\w./-]+$").is_match(remote)
    })
}

/// Escapes `text`, and sets what is between backticks as code.
fn prose(text: &str) -> Value {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        1 => format!("<code>{}</code>", HtmlEscape(piece)),
        _ => HtmlEscape(piece).to_string(),
    };
    Value::from_safe_string(text.split('`').enumerate().map(piece).collect())
}

fn tree(findings: &Findings) -> Folder<'_> {
    let mut root = Folder::default();
    for file in findings.context_inventory.iter().flat_map(|inventory| inventory["files"].as_array()).flatten() {
        let mut segments: Vec<&str> = file["path"].as_str().unwrap_or("").splitn(DEEPEST_FOLDER, '/').collect();
        let name = segments.pop().unwrap_or("");
        let mut folder = &mut root;
        for name in segments {
            let at = folder.folders.iter().rposition(|child| child.name == name).unwrap_or_else(|| {
                folder.folders.push(Folder { name, ..Folder::default() });
                folder.folders.len() - 1
            });
            folder = &mut folder.folders[at];
        }
        folder.files.push((name, file));
    }
    root
}
