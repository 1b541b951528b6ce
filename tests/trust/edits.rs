//! `apex fix` makes no edit that is wrong for the tree as it is now.

use proptest::prelude::*;
use serde_json::json;

use crate::seeded;
use crate::support::*;

/// A line of a guide, and what it must be after the fix.
const LINES: [(&str, &str); 13] = [
    ("Routes are in `src/routes.py`.", "Routes are in `app/urls.py`."),
    ("Café: `src/routes.py:12`, and `src/routes.py`.", "Café: `app/urls.py:12`, and `app/urls.py`."),
    ("See [routes.py](src/routes.py).", "See [urls.py](app/urls.py)."),
    ("See [`src/routes.py`](./src/routes.py#L1).", "See [`app/urls.py`](./app/urls.py#L1)."),
    ("See [src/routes.py](src/routes.py).", "See [app/urls.py](app/urls.py)."),
    ("See [the routes](src/routes.py).", "See [the routes](app/urls.py)."),
    ("Start `python src/routes.py` first.", "Start `python app/urls.py` first."),
    ("`src/routes.py` → `app/urls.py`", "`src/routes.py` → `app/urls.py`"),
    ("Their types are in `src/routes.pyi`.", "Their types are in `src/routes.pyi`."),
    ("Run `npm run check` to check.", "Run `npm run typecheck` to check."),
    ("Run `npm run check -w web`, then `npm run check`.", "Run `npm run check -w web`, then `npm run typecheck`."),
    ("Run `npm run check -w web && npm run check`.", "Run `npm run check -w web && npm run typecheck`."),
    ("`npm run check` → `npm run typecheck`", "`npm run check` → `npm run typecheck`"),
];

fn after_renames(guide: &str) -> TestRepo {
    let manifest = |name: &str| json!({"workspaces": ["web"], "scripts": {"test": "vitest", name: "tsc"}}).to_string();
    let repo = TestRepo::with(&[
        ("AGENTS.md", guide),
        ("package.json", &manifest("check")),
        ("web/package.json", r#"{"name": "web", "scripts": {"check": "tsc -p ."}}"#),
        ("src/routes.py", "ROUTES = []\n"),
        ("src/main.py", "print()\n"),
        ("src/routes.pyi", "PAGES: dict\n"),
    ]);
    repo.rename("src/routes.py", "app/urls.py").write("package.json", manifest("typecheck")).commit("Rename");
    repo
}

proptest! {
    #![proptest_config(seeded::cases(10))]

    #[test]
    fn after_a_fix_a_rescan_has_nothing_new(
        lines in prop::sample::subsequence(&LINES[..], 3..=9).prop_shuffle(),
        newline in "\r?\n",
    ) {
        let sections: String = lines.iter().map(|(line, _)| format!("\n## Notes\n\n{line}\n")).collect();
        let repo = after_renames(&format!("# Shop\n\nRun `npm test`.\n{sections}").replace('\n', &newline));
        scan(repo.path(), &[]);
        for _ in 0..2 {
            let run = apex(repo.path(), &["fix", "--apply"]);
            prop_assert_eq!(run.code, 0, "{}", run.stderr);
        }
        let guide = repo.read("AGENTS.md");
        let written: Vec<&str> = guide.split(&newline).skip(6).step_by(4).collect();
        prop_assert_eq!(written.len(), lines.len());
        for (written, (before, after)) in written.into_iter().zip(lines) {
            // Beside the name of a package, a command may be taken for that package's, and left alone.
            prop_assert!(written == after || written == before && before.contains("-w web"), "{written}");
        }
        prop_assert_eq!(&scan(repo.path(), &["--baseline", ".apex"])["baseline"]["new"], &json!([]));
    }
}

fn assert_refused(repo: &TestRepo, why: &str) {
    let run = apex(repo.path(), &["fix", "--apply"]);
    assert!(run.code == 1 && run.stderr.contains(why), "{}", run.stderr);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn an_edit_for_another_commit_is_refused() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    repo.git(&["checkout", "-q", "HEAD~"]);
    assert_refused(&repo, "does not fit the tree as it is now");
}

#[test]
fn an_edit_that_would_have_no_effect_is_refused() {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "# Guide\n\nKeep handlers thin.\nMoney is in cents.\nDates are UTC.\n"),
        ("CLAUDE.md", "Answer briefly.\n```sh\nls\n"),
    ]);
    scan(repo.path(), &[]);
    assert_refused(&repo, "the problem would still be there");
}

#[test]
fn a_forged_edit_is_refused() {
    let repo = repo_with_renamed_file();
    let mut findings = scan(repo.path(), &[]);
    findings["findings"][0]["edits"] = json!([{"path": "conftest.py", "operation": "create", "text": "x"}]);
    assert_refused(repo.write(".apex/findings.json", findings.to_string()), "does not fit");
}

#[test]
fn an_edit_that_the_first_release_stored_is_still_made() {
    let repo = repo_with_renamed_file();
    let mut findings = scan(repo.path(), &[]);
    findings["findings"][0]["edits"][0].as_object_mut().unwrap().remove("at").unwrap();
    apex(repo.write(".apex/findings.json", findings.to_string()).path(), &["fix", "--apply"]);
    assert!(repo.read("AGENTS.md").contains("`src/urls.py`"));
}

#[cfg(unix)]
#[test]
fn the_owner_and_the_mode_are_kept() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let repo = repo_with_renamed_file();
    let guide = repo.path().join("AGENTS.md");
    std::fs::set_permissions(&guide, PermissionsExt::from_mode(0o664)).unwrap();
    // Only root can give a file away; for anyone else the owner is their own.
    _ = chown(&guide, Some(4242), Some(4242));
    let marks = || guide.metadata().map(|found| (found.uid(), found.gid(), found.mode())).unwrap();
    let before = marks();
    scan(repo.path(), &[]);
    assert_eq!(apex(repo.path(), &["fix", "--apply"]).stdout, "Edited AGENTS.md\n");
    assert_eq!(marks(), before);
}
