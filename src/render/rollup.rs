//! A rollup as a page, as terminal text and as Markdown.

use std::cmp::Reverse;

use anyhow::Result;
use apex_model::Confidence;
use apex_model::words::{self, count, slug};
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::markup::{code, prose};
use super::style::{BOLD, severity_style};
use super::{html, one_line, visible};
use crate::rollup::{Listed, Repository, Rollup, Shared};

/// The page has them all.
const MOST_REPOSITORIES: usize = 100;
const MOST_SHARED: usize = 10;
const NAMED_REPOSITORIES: usize = 4;

pub fn page(rollup: &Rollup) -> Result<String> {
    let mut environment = html::environment();
    environment.add_template("rollup.html", include_str!("../../templates/rollup.html"))?;
    let page = environment.get_template("rollup.html")?.render(context! {
        doc => Value::from(Serde(rollup)),
        shared => Value::from(Serde(Vec::from_iter(rollup.shared.iter().map(|problem| (problem, rows(rollup, problem)))))),
        headline => headline(rollup),
        labels => html::labels(),
        style => Value::from_safe_string(html::STYLE.to_owned()),
        policy => html::policy(None),
    })?;
    Ok(visible(&page).into_owned())
}

/// Every finding of a shared problem, worst first, each with its repository's rank and name.
fn rows<'a>(rollup: &'a Rollup, problem: &Shared) -> Vec<(usize, &'a str, &'a Listed)> {
    let mut rows = Vec::new();
    for (rank, repository) in (1..).zip(&rollup.repositories) {
        let is_of_it = |finding: &&Listed| finding.rule == problem.rule && finding.confidence != Confidence::Low;
        rows.extend(repository.findings.iter().filter(is_of_it).map(|finding| (rank, &*repository.name, finding)));
    }
    rows.sort_by_key(|(.., finding)| Reverse(finding.level));
    rows
}

pub fn text(rollup: &Rollup, page: &str) -> String {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}\n", headline(rollup))];
    for repository in rollup.repositories.iter().take(MOST_REPOSITORIES) {
        lines.push(format!("{:12} {}: {}", level(repository), one_line(&repository.name), counts(repository)));
    }
    lines.extend((!rollup.shared.is_empty()).then(|| format!("\n{BOLD}Shared problems{BOLD:#}")));
    for problem in rollup.shared.iter().take(MOST_SHARED) {
        let style = severity_style(problem.level);
        lines.push(format!(
            "{style}{:12}{style:#} {}",
            slug(problem.level),
            one_line(&format!("{} in {}", problem.rule, names(problem)))
        ));
    }
    lines.push(format!("\nReport: {}\n", one_line(page)));
    lines.join("\n")
}

pub fn markdown(rollup: &Rollup) -> String {
    let mut lines = vec![format!("## apex: {}\n", headline(rollup))];
    for repository in rollup.repositories.iter().take(MOST_REPOSITORIES) {
        lines.push(format!("- {} is **{}**: {}", code(&repository.name), level(repository), counts(repository)));
    }
    lines.extend((!rollup.shared.is_empty()).then(|| "\n### Shared problems\n".to_owned()));
    for problem in rollup.shared.iter().take(MOST_SHARED) {
        lines.push(format!(
            "- {} in {}",
            code(&problem.rule),
            prose(&format!("{}: {}", names(problem), problem.summary))
        ));
    }
    lines.extend((!rollup.unreadable.is_empty()).then(|| "\n### Not read\n".to_owned()));
    lines.extend(rollup.unreadable.iter().take(MOST_REPOSITORIES).map(|problem| format!("- {}", prose(problem))));
    lines.join("\n") + "\n"
}

fn headline(rollup: &Rollup) -> String {
    let repositories = match rollup.repositories.len() {
        1 => "1 repository".to_owned(),
        many => format!("{many} repositories"),
    };
    format!("{repositories}, {}", count(rollup.shared.len(), "shared problem"))
}

fn level(repository: &Repository) -> String {
    repository.level.map_or("unavailable".to_owned(), slug)
}

fn counts(repository: &Repository) -> String {
    let limit = if repository.is_verdict_partial { " in what was read" } else { "" };
    let found = count(repository.total_findings, "finding") + limit;
    match repository.by_severity.critical + repository.by_severity.high {
        _ if repository.level.is_none() => "nothing could be read".to_owned(),
        0 => found,
        severe => format!("{found}, {severe} high or critical"),
    }
}

fn names(problem: &Shared) -> String {
    words::list(problem.repositories.iter().map(|occurrence| &occurrence.name), NAMED_REPOSITORIES)
}
