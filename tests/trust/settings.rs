//! What has no effect gets a warning, and what is the user's stays.

use crate::support::*;

#[test]
fn a_settings_file_that_is_passed_over_is_named() {
    let repo = repo_with_renamed_file();
    repo.write("src/apex.toml", "").write("tests/fixtures/a/apex.toml", "");
    for folder in [".", "src"] {
        let said = apex(repo.path(), &["scan", "--offline", folder]).stderr;
        assert!(said.contains("`src/apex.toml` was ignored") && !said.contains("fixtures"), "{said}");
    }
}

#[test]
fn an_acceptance_that_matches_nothing_is_named_unless_its_source_was_not_read() {
    let repo = repo_with_renamed_file();
    let accept = |what: &str| format!("[[accept]]\n{what}\nreason = 'Known'\n");
    let all = ["key = 'path:src/routes.py'", "key = 'path:src/rotues.py'", "rule = 'dead-glob'", "rule = 'slow-ci'"];
    repo.write("apex.toml", all.map(accept).concat());
    let said = apex(repo.path(), &["scan", "--offline"]).stderr;
    assert!(said.lines().count() == 2 && said.contains("rotues") && said.contains("dead-glob"), "{said}");
    assert_eq!(apex(repo.path(), &["scan", "--only", "git-history"]).stderr, "");
}

#[test]
fn a_file_of_the_users_in_the_output_folder_is_not_overwritten() {
    let repo = repo_with_renamed_file();
    for file in ["report.html", "findings.json", "reports/source-code.json", "reports/external/mine.json"] {
        let out = TestRepo::without_git();
        let scan = || apex(repo.path(), &["scan", "--offline", "--out", out.path().to_str().unwrap()]);
        assert_eq!([scan().code, scan().code], [0, 0]);
        out.write(file, r#"{"mine": true}"#);
        let run = scan();
        assert!(run.code == 2 && run.stderr.contains(file), "{}", run.stderr);
        assert_eq!(out.read(file), r#"{"mine": true}"#);
    }
}
