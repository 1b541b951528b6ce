//! `report.html`: one file that loads nothing from anywhere. Each part of the page has its view here.

mod card;
mod citations;
mod inventory;
mod permalinks;
mod scatter;
mod sources;
mod treemap;
mod trend;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use apex_model::{Confidence, EffortSize, Finding, Findings, Severity, State};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::{html, prompt, visible};
use citations::citations;

const SCRIPT: &str = concat!(
    include_str!("../../../templates/state.js"),
    include_str!("../../../templates/findings.js"),
    include_str!("../../../templates/inventory.js"),
    include_str!("../../../templates/start.js"),
);
const TEMPLATES: [(&str, &str); 8] = [
    ("trend.html", include_str!("../../../templates/trend.html")),
    ("evidence.html", include_str!("../../../templates/evidence.html")),
    ("sessions.html", include_str!("../../../templates/sessions.html")),
    ("report.html", include_str!("../../../templates/report.html")),
    ("overview.html", include_str!("../../../templates/overview.html")),
    ("pictures.html", include_str!("../../../templates/pictures.html")),
    ("findings.html", include_str!("../../../templates/findings.html")),
    ("inventory.html", include_str!("../../../templates/inventory.html")),
];
/// In each column of "Start here".
const START_HERE: usize = 3;

pub fn render(findings: &Findings) -> Result<String> {
    let mut environment = html::environment();
    for (name, source) in TEMPLATES {
        // Indentation would double the nodes that a browser must build for a thousand findings.
        environment.add_template_owned(
            name,
            apex_model::regex!(r"([>}])\n\s*([<{])").replace_all(source, "$1$2").into_owned(),
        )?;
    }
    let citations = citations(findings);
    let inventory = inventory::Inventory::new(findings, &citations);
    let (severe, quick) = start_here(findings);
    let prompts: BTreeMap<&str, String> =
        findings.findings.iter().map(|finding| (finding.id.as_str(), prompt::task(finding))).collect();
    let page = environment.get_template("report.html")?.render(context! {
        doc => value(findings),
        severe => value(severe),
        quick => value(quick),
        sources => value(sources::all(findings)),
        source_ids => value(apex_model::Source::ALL),
        cards => value(card::all(findings, &inventory)),
        bubbles => value(scatter::bubbles(&findings.findings)),
        tiles => value(treemap::tiles(&findings.code_map, &findings.marks, &citations)),
        agents => value(inventory.bars(&citations)),
        columns => value(trend::columns(&findings.trend)),
        trend_summary => super::history::summary(&findings.trend),
        labels => html::labels(),
        prompts => script_data(&prompts)?,
        inventory_data => script_data(&inventory.data())?,
        style => Value::from_safe_string(html::STYLE.to_owned()),
        script => Value::from_safe_string(SCRIPT.to_owned()),
        policy => html::policy(Some(SCRIPT)),
    })?;
    Ok(visible(&page).into_owned())
}

fn value(view: impl Serialize) -> Value {
    Value::from(Serde(view))
}

/// JSON with no `<`, so that nothing in it can close its element.
fn script_data(data: &impl Serialize) -> Result<Value> {
    Ok(Value::from_safe_string(serde_json::to_string(data)?.replace('<', "\\u003c")))
}

/// The most severe findings, and the quickest wins among the rest.
fn start_here(findings: &Findings) -> (Vec<&Finding>, Vec<&Finding>) {
    let by_priority = || findings.findings.iter().filter(|finding| finding.confidence != Confidence::Low);
    let mut severe: Vec<&Finding> = by_priority().filter(|finding| finding.impact.level > Severity::Low).collect();
    severe.sort_by_key(|finding| (Reverse(finding.impact.score), finding.baseline_state != Some(State::New)));
    severe.truncate(START_HERE);
    let is_quick = |finding: &&Finding| {
        finding.action.effort_size == EffortSize::Pebble && severe.iter().all(|other| other.id != finding.id)
    };
    let quick = by_priority().filter(is_quick).take(START_HERE).collect();
    (severe, quick)
}
