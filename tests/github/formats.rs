//! SARIF, Markdown and annotations, with hostile text in them.

use apex_model::regex;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::baseline::with_dead_path;
use crate::hub::*;
use crate::support::{self, TestRepo};

const HOSTILE: &str = "@octocat ##[error]boom <img src=x> [click](https://example.com) ``` #12 100%0A\u{1b}[2J";

/// The text reaches a title, a quoted comment and a quoted log.
fn hostile() -> Stage {
    let mut hub = Hub::failing(6, "lint", "Lint");
    hub.log = Some(format!("::error::forged\n```\n{}", HOSTILE.replace("##[error]", "##[warning]")));
    (1..=3).for_each(|pull| _ = hub.comment(pull, &format!("Please {HOSTILE}\n::set-output name=level::productive")));
    hub.serve()
}

#[test]
fn no_format_lets_a_comment_or_a_log_issue_a_workflow_command() {
    let stage = hostile();
    let scans =
        ["text", "json", "sarif", "markdown", "github"].map(|format| (format, stage.apex(&["--format", format])));
    let shown = ["1", "2", "3"].map(|id| ("show", support::apex(stage.repo.path(), &["show", id])));
    assert!(scans.iter().all(|(_, run)| run.stdout.contains("octocat")));
    assert!(shown.iter().any(|(_, run)| run.stdout.contains("forged")));
    for (format, run) in scans.iter().chain(&shown) {
        let is_own = |line: &&str| {
            *format == "github" && regex!(r"^::(error|warning|notice) [^:]*title=[^:,]*::").is_match(line)
        };
        let forged = run.stdout.lines().filter(|line| !is_own(line)).find(|line| line.trim_start().starts_with("::"));
        assert!(
            forged.is_none() && !run.stdout.contains(['\u{1b}', '\r']) && !run.stdout.contains("##["),
            "{format}: {}",
            run.stdout
        );
    }
    assert!(!stage.repo.read(".apex/report.html").contains("<img"));
}

#[test]
fn markdown_holds_no_mention_link_or_tag_but_its_own() {
    let markdown = hostile().apex(&["--format", "markdown"]).stdout;
    assert!(markdown.contains("forged") && markdown.contains("Covered: CI runs from 2025-05-31 to 2025-06-01"));
    let mut is_in_block = false;
    for event in Parser::new(&markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_in_block = !is_in_block,
            Event::Text(text) if !is_in_block => assert!(!regex!(r"@\w|#[0-9]|://").is_match(&text), "{text}"),
            Event::Html(tag) | Event::InlineHtml(tag) => {
                assert!(regex!(r"^(<details><summary>Evidence</summary>|</details>)\n$").is_match(&tag))
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert!(dest_url.starts_with("https://github.com/acme/shop/actions/runs/"));
            }
            _ => {}
        }
    }
}

#[test]
fn markdown_fits_an_issue_however_many_findings_there_are() {
    let repo = with_dead_path();
    let mut findings = support::scan(repo.path(), &["--only", "agent-context"]);
    findings["findings"] = json!(vec![findings["findings"][0].clone(); 500]);
    repo.write("many.json", findings.to_string());
    let markdown = support::apex(repo.path(), &["diff", ".apex", "many.json", "--format", "markdown"]).stdout;
    assert!((40_000..60_000).contains(&markdown.len()) && markdown.contains("more findings"));
}

fn with_odd_folder() -> TestRepo {
    let repo = with_dead_path();
    repo.write("src/forms.py", "").write("a, b%/AGENTS.md", "See `src/forms.py`.\n").commit("Add the forms");
    repo.remove("src/forms.py").commit("Remove the forms");
    repo
}

#[test]
fn an_annotation_escapes_its_properties() {
    let run = support::apex(with_odd_folder().path(), &["scan", "--offline", "--format", "github"]);
    assert!(run.stdout.contains(" file=a%2C b%25/AGENTS.md,line=1,title="), "{}", run.stdout);
}

/// With `SARIF_SAMPLES` set to a folder, the logs are left there to be checked against the schema.
#[test]
fn sarif_has_all_that_code_scanning_requires() {
    let stage = hostile();
    let sarif = |repo: &TestRepo| support::apex(repo.path(), &["scan", "--offline", "--format", "sarif"]).stdout;
    let samples = [
        ("hostile", stage.apex(&["--format", "sarif"]).stdout, "AGENTS.md"),
        ("baseline", stage.apex(&["--format", "sarif", "--baseline", ".apex"]).stdout, ".github/workflows/ci.yml"),
        ("odd", sarif(&with_odd_folder()), "a%2C%20b%25/AGENTS.md"),
        ("empty", sarif(&TestRepo::new()), ""),
    ];
    for (name, text, expected_file) in samples {
        if let Some(folder) = std::env::var_os("SARIF_SAMPLES") {
            std::fs::write(std::path::Path::new(&folder).join(format!("{name}.sarif")), &text).unwrap();
        }
        let run = serde_json::from_str::<Value>(&text).unwrap()["runs"][0].take();
        let (rules, results) = (run["tool"]["driver"]["rules"].as_array().unwrap(), run["results"].as_array().unwrap());
        let is_text = |value: &Value| value.as_str().is_some_and(|text| (1..=1024).contains(&text.len()));
        assert!(rules.iter().all(|rule| {
            ["shortDescription", "fullDescription", "help"].iter().all(|field| is_text(&rule[field]["text"]))
        }));
        for result in results {
            assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]));
            assert!(is_text(&result["partialFingerprints"]["primaryLocationLineHash"]));
            assert_eq!(result["locations"][0]["physicalLocation"]["region"].as_object().unwrap().len(), 4);
            assert_eq!(result["baselineState"] == "unchanged", name == "baseline");
            assert!(!result["message"]["text"].as_str().unwrap().contains("[click]("));
        }
        let is_expected =
            |result: &Value| result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == expected_file;
        assert_eq!(results.iter().any(is_expected), name != "empty", "{name}");
    }
}
