//! Runs the real binary with a scratch home folder and no tokens.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

pub use apex_workspace::testing::TestRepo;

pub const NOW: &str = "2025-06-01T00:00:00Z";

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_apex"));
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("empty-home");
    command.args(arguments).current_dir(folder).env_clear().env("HOME", home);
    command
}

pub fn apex(folder: &Path, arguments: &[&str]) -> Run {
    command(folder, arguments).output().unwrap().into()
}

/// Scans `folder` into its default output folder, and returns the findings.
pub fn scan(folder: &Path, flags: &[&str]) -> Value {
    let run = apex(folder, &[&["scan", ".", "--offline", "--now", NOW, "--format", "json"], flags].concat());
    findings_of(&run)
}

/// The findings that a scan printed. Its exit code must be 0, or 2 if it read nothing.
pub fn findings_of(run: &Run) -> Value {
    let findings = json(run);
    let has_read = findings["metadata"]["data_sources_used"][0].is_object();
    assert_eq!(run.code, if has_read { 0 } else { 2 }, "{}", run.stderr);
    findings
}

pub fn of_rule<'a>(findings: &'a Value, rule: &str) -> Vec<&'a Value> {
    findings["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule).collect()
}

/// The reason codes that `source` is listed with.
pub fn reasons<'a>(findings: &'a Value, source: &str) -> Vec<&'a str> {
    let gaps = findings["metadata"]["data_sources_unavailable"].as_array().unwrap();
    gaps.iter().filter(|gap| gap["source"] == source).map(|gap| gap["reason"].as_str().unwrap()).collect()
}

/// A guide that names a file which the last commit renamed.
pub fn repo_with_renamed_file() -> TestRepo {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "# Guide\n\nRoutes are in `src/routes.py`.\n"),
        ("src/routes.py", "ROUTES = []\n"),
    ]);
    repo.rename("src/routes.py", "src/urls.py").commit("Rename the routes");
    repo
}

pub fn json(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {}{}", run.stdout, run.stderr))
}

pub fn stored(repo: &TestRepo, file: &str) -> Value {
    serde_json::from_str(&repo.read(file)).unwrap()
}

/// Every file below `folder`, with its bytes.
pub fn contents(folder: &Path) -> std::collections::BTreeMap<String, Vec<u8>> {
    let mut found = std::collections::BTreeMap::new();
    for entry in folder.read_dir().unwrap().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.file_type().unwrap() {
            kind if kind.is_dir() => {
                found.extend(contents(&entry.path()).into_iter().map(|(file, bytes)| (format!("{name}/{file}"), bytes)))
            }
            kind if kind.is_file() => _ = found.insert(name, std::fs::read(entry.path()).unwrap()),
            _ => {}
        }
    }
    found
}

pub fn clone_of(repo: &TestRepo, flags: &[&str]) -> TestRepo {
    let clone = TestRepo::without_git();
    clone.git(&[&["clone", "-q"], flags, &[repo.path().to_str().unwrap(), "."]].concat());
    clone
}
