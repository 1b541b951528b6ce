//! Scans of a commit, from git's objects.

use crate::support::*;

fn varied() -> TestRepo {
    let repo = repo_with_renamed_file();
    repo.write(".gitignore", "build/\n")
        .write("apex.toml", "rules.stale-path.impact = 8\n")
        .write("docs/é b.md", "# B\n");
    #[cfg(unix)]
    repo.link("CLAUDE.md", "AGENTS.md").link("outside", "/etc");
    repo.commit("Add more kinds of file");
    repo.git(&["remote", "add", "origin", "https://example.com/acme/shop"]);
    repo
}

fn output_of(repo: &TestRepo, flags: &[&str], threads: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
    let out = TestRepo::without_git();
    let arguments = [&["scan", "--offline", "--now", NOW, "--out", out.path().to_str().unwrap()], flags].concat();
    let run = Run::from(command(repo.path(), &arguments).env("RAYON_NUM_THREADS", threads).output().unwrap());
    assert_eq!(run.code, 0, "{}", run.stderr);
    contents(out.path())
}

#[test]
fn a_commit_gives_the_bytes_of_its_clean_checkout_whatever_the_work_tree_holds() {
    let repo = varied();
    let (commit, clean) = (repo.head(), output_of(&repo, &[], "1"));
    assert!(String::from_utf8_lossy(&clean["findings.json"]).contains("stale-path"));
    repo.git(&["tag", "-a", "v1", "-m", "One"]);
    repo.write("AGENTS.md", "# New\n").write("apex.toml", "not toml").commit("Move on").write("untracked.py", "");
    for (revision, threads) in [(commit.as_str(), "1"), ("v1", "3"), ("HEAD~1", "8")] {
        assert!(output_of(&repo, &["--rev", revision], threads) == clean, "{revision}");
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? untracked.py");
}

#[test]
fn a_bare_repository_is_scanned_at_its_head() {
    let repo = varied();
    let bare = clone_of(&repo, &["--bare"]);
    bare.git(&["remote", "set-url", "origin", "https://example.com/acme/shop"]);
    let clean = output_of(&repo, &[], "2");
    assert!(output_of(&bare, &[], "2") == clean && output_of(&bare, &["--rev", "main"], "2") == clean);
}

#[test]
fn a_revision_that_cannot_be_scanned_exits_2() {
    let (repo, plain) = (repo_with_renamed_file(), TestRepo::without_git());
    repo.write("later/a.py", "");
    for (folder, revision, cause) in [
        (repo.path().to_owned(), "nope", "`nope` names no commit"),
        (repo.path().to_owned(), "HEAD:src", "names no commit"),
        (repo.path().join("later"), "HEAD", "has no folder later"),
        (plain.path().to_owned(), "HEAD", "not in a git work tree"),
    ] {
        let run = apex(&folder, &["scan", "--offline", "--rev", revision]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}
