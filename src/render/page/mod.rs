//! `report.html`: one file that loads nothing from anywhere. Each part of the page has its view here.

mod bars;
mod card;
mod chart;
mod citations;
mod guides;
mod inventory;
mod permalinks;
mod scatter;
mod sources;
mod treemap;
mod trend;
mod weeks;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use apex_model::Findings;
use apex_model::baseline::Entry;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;
use serde_json::json;

use super::{coverage, html, prompt, visible};
use citations::citations;

const SCRIPT: &str = concat!(
    include_str!("../../../templates/state.js"),
    include_str!("../../../templates/findings.js"),
    include_str!("../../../templates/inventory.js"),
    include_str!("../../../templates/start.js"),
);
const TEMPLATES: [(&str, &str); 10] = [
    ("chart.html", include_str!("../../../templates/chart.html")),
    ("guides.html", include_str!("../../../templates/guides.html")),
    ("trend.html", include_str!("../../../templates/trend.html")),
    ("evidence.html", include_str!("../../../templates/evidence.html")),
    ("sessions.html", include_str!("../../../templates/sessions.html")),
    ("report.html", include_str!("../../../templates/report.html")),
    ("overview.html", include_str!("../../../templates/overview.html")),
    ("pictures.html", include_str!("../../../templates/pictures.html")),
    ("findings.html", include_str!("../../../templates/findings.html")),
    ("inventory.html", include_str!("../../../templates/inventory.html")),
];
/// With no more findings than this, their list is short enough to start with.
const START_HERE: usize = 3;

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = html::environment();
    for (name, source) in TEMPLATES {
        environment.add_template_owned(name, without_indentation(source)).expect("a valid built-in template");
    }
    environment.add_global("policy", html::policy(Some(SCRIPT)));
    environment.add_global("labels", html::labels());
    environment
});

/// Joins the lines that meet with tags. The space between would double the nodes that a browser must build.
fn without_indentation(template: &str) -> String {
    let mut joined = String::with_capacity(template.len());
    for line in template.split_inclusive('\n') {
        let before = joined.trim_end_matches('\n');
        if before.ends_with(['>', '}']) && line.trim_start().starts_with(['<', '{']) {
            joined.truncate(before.len());
            joined.push_str(line.trim_start());
        } else {
            joined.push_str(line);
        }
    }
    joined
}

/// Compiles the templates in the background, so that the end of a scan need not wait for them.
pub fn prepare() {
    rayon::spawn(|| _ = LazyLock::force(&ENVIRONMENT));
}

pub fn render(findings: &Findings) -> Result<String> {
    let citations = citations(findings);
    let inventory = inventory::Inventory::new(findings, &citations);
    let texts: BTreeMap<&str, _> = (findings.findings.iter())
        .map(|finding| (finding.id.as_str(), json!({"fix": prompt::fix(finding), "prompt": prompt::task(finding)})))
        .collect();
    let start = if findings.findings.len() > START_HERE { findings.start_here(START_HERE) } else { Vec::new() };
    let page = ENVIRONMENT.get_template("report.html")?.render(context! {
        doc => document(findings),
        inventory_files => findings.context_inventory.as_ref().map(|all| all["files"].as_array().map_or(0, Vec::len)),
        verdict => findings.verdict(),
        is_partial => findings.is_verdict_partial(),
        coverage => value(coverage::of(findings)),
        skip_reasons => Vec::from_iter(findings.metadata.files_skipped.iter().map(|files| files.reason.label())),
        order => findings.order(),
        start => value(start),
        gone => value(gone(findings)),
        sources => value(sources::all(findings)),
        source_ids => value(apex_model::Source::ALL),
        cards => value(card::all(findings, &inventory)),
        guides => value(guides::all(findings)),
        bubbles => value(scatter::bubbles(&findings.findings)),
        tiles => value(treemap::tiles(findings, |path| inventory.has(path))),
        agents => value(bars::all(findings, &citations)),
        weeks => value(findings.sessions.as_ref().and_then(weeks::charts)),
        scans => value(trend::columns(&findings.trend)),
        trend_summary => super::history::summary(&findings.trend),
        texts => script_data(&texts)?,
        inventory_data => script_data(&inventory.data(findings))?,
        style => Value::from_safe_string(html::STYLE.to_owned()),
        script => Value::from_safe_string(SCRIPT.to_owned()),
    })?;
    Ok(visible(&page).into_owned())
}

/// The fields that the templates read. The largest others have views of their own.
fn document(findings: &Findings) -> Value {
    context! {
        metadata => value(&findings.metadata),
        sections => value(&findings.sections),
        sessions => value(&findings.sessions),
        overall_score => value(&findings.overall_score),
        executive_summary => &findings.executive_summary,
        summary => value(&findings.summary),
        findings => value(&findings.findings),
        accepted => value(&findings.accepted),
        left_out => value(&findings.left_out),
        hotspots => value(&findings.hotspots),
        marks => value(&findings.marks),
        baseline => value(&findings.baseline),
        trend => value(&findings.trend),
    }
}

fn value(view: impl Serialize) -> Value {
    Value::from(Serde(view))
}

/// JSON with no `<`, so that nothing in it can close its element.
fn script_data(data: &impl Serialize) -> Result<Value> {
    Ok(Value::from_safe_string(serde_json::to_string(data)?.replace('<', "\\u003c")))
}

/// The titles of the baseline's findings that this scan does not have, by what became of them.
fn gone(findings: &Findings) -> Option<serde_json::Value> {
    let titles = |entries: &[Entry]| Vec::from_iter(entries.iter().map(Entry::labelled_title));
    let old = findings.baseline.as_ref()?;
    Some(json!({"fixed": titles(&old.fixed), "marked": titles(&old.marked), "unchecked": titles(&old.unchecked)}))
}
