//! Small repositories, and ways to read their findings.

use serde_json::Value;

use crate::logs::{self, Log};
use crate::support::{self, TestRepo};

pub const GUIDES: [&str; 3] = [".github/copilot-instructions.md", "AGENTS.md", "GEMINI.md"];

/// A repository whose guide says how to run its tests, with these files too.
pub fn shop(files: &[(&str, &str)]) -> TestRepo {
    let own =
        [("AGENTS.md", "# Shop\n\nRun `make test`.\n"), ("Makefile", "test:\n\tpytest\n"), ("tests/test_a.py", "")];
    TestRepo::with(&[&own, files].concat())
}

/// A workflow of one job, whose settings come before its steps.
pub fn workflow(settings: &str, steps: &[&str]) -> String {
    let steps: String = steps.iter().map(|step| format!("      - run: {step}\n")).collect();
    format!("on: pull_request\njobs:\n  test:\n{settings}    steps:\n{steps}")
}

pub fn scan(repo: &TestRepo) -> Value {
    support::scan(repo.path(), &[])
}

pub fn scan_with_logs(repo: &TestRepo, sessions: &[Log], flags: &[&str]) -> Value {
    let folder = logs::folder_of(sessions);
    support::scan(repo.path(), &[&["--logs", logs::text(folder.path())], flags].concat())
}

/// Each finding as its rule, its keys and its sources, sorted.
pub fn outline(findings: &Value) -> Vec<String> {
    let words =
        |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|word| word.as_str().unwrap())).join(" ");
    let line = |finding: &Value| {
        format!(
            "{} | {} | {}",
            finding["rule"].as_str().unwrap(),
            words(&finding["keys"]),
            words(&finding["data_sources"])
        )
    };
    let mut lines: Vec<String> = findings["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

pub fn places(finding: &Value) -> Vec<&str> {
    let in_files = finding["evidence"].as_array().unwrap().iter().filter(|evidence| evidence["type"] != "git_log");
    in_files.map(|evidence| evidence["location"].as_str().unwrap()).collect()
}

/// How many findings are new, and how many fixed.
pub fn new_and_fixed(findings: &Value) -> [usize; 2] {
    ["new", "fixed"].map(|list| findings["baseline"][list].as_array().unwrap().len())
}

/// Each guide names `src/rates.py`, which the last commit renamed.
pub fn renamed_in_three_guides() -> TestRepo {
    let repo = shop(&[("src/rates.py", "def rate(amount):\n    return amount * 2\n")]);
    for (guide, opening) in GUIDES.iter().zip(["Prices come from", "Rates are in", "First read"]) {
        repo.write(guide, format!("{opening} `src/rates.py`. Check with `make test`.\n"));
    }
    repo.commit("Add the guides").rename("src/rates.py", "src/tariffs.py").commit("Rename the rates");
    repo
}
