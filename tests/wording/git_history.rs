use serde_json::Value;

use crate::shop::workflow;
use crate::snapshot::{scan_aloud, snapshot};
use crate::support::TestRepo;

fn scan(repo: &TestRepo) -> Value {
    scan_aloud(repo, "git-history")
}

/// One commit a day that touches `files`.
fn repeat<'a>(repo: &'a TestRepo, times: usize, files: &[&str], message: &str) -> &'a TestRepo {
    (0..times).fold(repo, |repo, _| repo.wait_days(1).touch(files).commit(message))
}

#[test]
fn hidden_coupling() {
    let repo = TestRepo::new();
    repeat(repo.background(24), 7, &["api/schema.py", "jobs/export.py"], "Add a field");
    snapshot("hidden-coupling", &[scan(&repo)]);
}

#[test]
fn forgotten_companion() {
    let repo = TestRepo::with(&[("Makefile", "record:\n\trm -r agent/testdata\n"), ("agent/testdata/a.yaml", "")]);
    for _ in 0..3 {
        repo.background(3).touch(&["agent/prompts/main.md"]).commit("Reword");
        repo.touch(&["agent/testdata/a.yaml"]).commit("Re-record cassettes");
    }
    snapshot("forgotten-companion", &[scan(&repo)]);
}

#[test]
fn fix_hotspot() {
    let repo = TestRepo::with(&[("src/pay.py", "")]);
    snapshot("fix-hotspot", &[scan(repeat(repo.wait_days(8).background(22), 6, &["src/pay.py"], "Fix rounding"))]);
}

#[test]
fn revert_cluster() {
    let repo = TestRepo::new();
    repeat(repo.background(12), 3, &["sync/cache.py"], "Revert \"Cache it\"");
    snapshot("revert-cluster", &[scan(&repo)]);
}

#[test]
fn fixup_chain() {
    let repo = TestRepo::with(&[(".github/workflows/ci.yml", &workflow("", &["cargo clippy"]))]);
    snapshot("fixup-chain", &[scan(repeat(&repo, 4, &["lib.rs"], "Fix clippy warnings"))]);
}

#[test]
fn knowledge_silo() {
    let repo = TestRepo::new();
    repeat(&repo, 15, &["billing/pay.py"], "Extend");
    for author in ["Kim", "Lee"].repeat(5) {
        repo.touch(&["web/app.py"]).commit_as(author, "Extend");
    }
    snapshot("knowledge-silo", &[scan(&repo)]);
}

#[test]
fn stalled_migration() {
    let repo = TestRepo::new();
    repo.commit("Migrate from requests to httpx");
    for (index, library) in ["httpx", "requests"].repeat(3).into_iter().enumerate() {
        repo.write(&format!("client{index}.py"), format!("import {library}\n")).commit("Add a client");
    }
    snapshot("stalled-migration", &[scan(&repo)]);
}

#[test]
fn unwritten_convention() {
    snapshot("unwritten-convention", &[scan(repeat(&TestRepo::new(), 20, &["app.py", "CHANGELOG.md"], "Extend"))]);
}
