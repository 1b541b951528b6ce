//! Odd repositories give a valid report that says what was left out.

use std::fs;

use serde_json::Value;

use crate::support::*;

fn skipped<'a>(findings: &'a Value, reason: &str) -> Vec<&'a str> {
    let groups =
        findings["metadata"]["files_skipped"].as_array().unwrap().iter().filter(|group| group["reason"] == reason);
    groups.flat_map(|group| group["examples"].as_array().unwrap()).map(|path| path.as_str().unwrap()).collect()
}

fn clone(source: &TestRepo, flag: &str) -> TestRepo {
    let copy = TestRepo::without_git();
    source.git(&["config", "uploadpack.allowFilter", "true"]);
    copy.git(&["clone", "-q", flag, &format!("file://{}", source.path().display()), "."]);
    copy
}

#[test]
fn a_missing_path_exits_2_and_is_named() {
    let run = apex(TestRepo::without_git().path(), &["scan", "no/such/place"]);
    assert!(run.code == 2 && run.stderr.contains("no/such/place"), "{}", run.stderr);
}

#[test]
fn without_git_or_commits_history_is_unavailable_and_the_rest_is_read() {
    for (repo, reason) in [(TestRepo::without_git(), "no_git"), (TestRepo::new(), "no_commits")] {
        repo.write("AGENTS.md", "See `ci/lint.yml`.\n").write("ci/lint.yaml", "");
        let findings = scan(repo.path(), &[]);
        assert_eq!(reasons(&findings, "git_history"), [reason]);
        assert_eq!(of_rule(&findings, "stale-path").len(), 1);
        assert!(repo.read(".apex/report.html").contains("<b>git history</b>, so apex cannot see"));
    }
}

#[test]
fn shallow_and_partial_clones_say_what_is_missing_and_fetch_nothing() {
    let source = repo_with_renamed_file();
    source.touch(&["src/urls.py"]).commit("Extend the routes");
    for (flag, reason) in [("--depth=1", "shallow_clone"), ("--filter=blob:none", "partial_clone")] {
        let copy = clone(&source, flag);
        let objects = copy.git(&["count-objects", "-v"]);
        assert_eq!(reasons(&scan(copy.path(), &[]), "git_history"), [reason]);
        assert_eq!(copy.git(&["count-objects", "-v"]), objects);
    }
}

#[test]
fn a_linked_worktree_has_its_history() {
    let (repo, elsewhere) = (repo_with_renamed_file(), TestRepo::without_git());
    let linked = elsewhere.path().join("linked");
    repo.git(&["worktree", "add", "-q", linked.to_str().unwrap()]);
    assert_eq!(of_rule(&scan(&linked, &[]), "stale-path")[0]["evidence"][1]["location"], repo.head());
}

#[test]
fn a_subfolder_gets_its_own_findings_with_paths_from_the_git_root() {
    let guide = "See `lint.yml`.\n";
    let repo = TestRepo::with(&[
        ("api/AGENTS.md", guide),
        ("api/lint.yaml", ""),
        ("web/AGENTS.md", "Read `lint.yml`.\n"),
        ("web/lint.yaml", ""),
    ]);
    let findings = scan(&repo.path().join("api"), &[]);
    let places: Vec<_> =
        of_rule(&findings, "stale-path").iter().map(|finding| &finding["evidence"][0]["location"]).collect();
    assert_eq!(places, ["api/AGENTS.md:1"]);
}

#[test]
fn a_submodule_is_skipped_and_paths_into_it_are_not_stale() {
    let library = TestRepo::with(&[("lib.py", "")]);
    let repo = TestRepo::with(&[("AGENTS.md", "See `deps/lib/util.py`.\n"), ("deps/lib/util.py", "")]);
    repo.remove("deps").git(&["submodule", "add", "-q", library.path().to_str().unwrap(), "deps/lib"]);
    let findings = scan(repo.commit("Use a submodule").path(), &[]);
    assert_eq!(skipped(&findings, "submodule"), ["deps/lib"]);
    assert_eq!(of_rule(&findings, "stale-path").len(), 0);
}

#[test]
fn missing_objects_and_files_are_named() {
    let repo = repo_with_renamed_file();
    for object in ["HEAD:src/urls.py", "HEAD~1:src"].map(|name| repo.git(&["rev-parse", name])) {
        fs::remove_file(repo.path().join(format!(".git/objects/{}/{}", &object[..2], &object[2..]))).unwrap();
    }
    fs::remove_file(repo.path().join("src/urls.py")).unwrap();
    let findings = scan(repo.path(), &[]);
    assert_eq!(reasons(&findings, "git_history"), ["missing_objects"]);
    assert_eq!(skipped(&findings, "missing_file"), ["src/urls.py"]);
}

#[test]
fn a_bad_source_file_costs_only_itself() {
    let repo = TestRepo::new();
    repo.write("good.py", "def f():\n    pass\n")
        .write("latin.py", b"# caf\xe9\n")
        .write("binary.py", b"\0\x01")
        .write("broken.py", "def (:\n");
    repo.write("bundle.js", "var a=1;".repeat(9000)).write("deep.js", "[\n".repeat(10_000) + &"]\n".repeat(10_000));
    fs::File::create(repo.path().join("huge.go")).unwrap().set_len(100 << 20).unwrap();
    let findings = scan(repo.path(), &[]);
    for (reason, file) in [
        ("binary", "binary.py"),
        ("syntax_error", "broken.py"),
        ("minified", "bundle.js"),
        ("too_deep", "deep.js"),
        ("too_large", "huge.go"),
    ] {
        assert_eq!(skipped(&findings, reason), [file]);
    }
    let report: Value = serde_json::from_str(&repo.read(".apex/reports/source-code.json")).unwrap();
    assert_eq!(report["scope"]["metrics"]["files_parsed"], 2);
}

#[cfg(unix)]
#[test]
fn links_that_break_loop_or_leave_are_not_followed() {
    let outside = TestRepo::without_git();
    outside.write("private.md", "# Outside words\n");
    let repo = TestRepo::new();
    repo.link("gone.py", "nowhere").link("a", "b").link("b", "a").link(".claude/skills/up", "../..");
    repo.link("CLAUDE.md", outside.path().join("private.md").to_str().unwrap()).commit("Add links");
    let findings = scan(repo.path(), &[]);
    assert_eq!(skipped(&findings, "broken_link"), ["a", "b", "gone.py"]);
    assert_eq!(skipped(&findings, "outside_link"), ["CLAUDE.md"]);
    assert!(!findings.to_string().contains("Outside words"));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_odd_dates_and_octopus_merges_are_read() {
    use std::os::unix::ffi::OsStrExt;
    let repo = TestRepo::with(&[("a.py", "")]);
    for branch in ["one", "two"] {
        repo.git(&["checkout", "-q", "-b", branch, "main"]);
        repo.touch(&[&format!("{branch}.py")]).commit_as(branch, "Add a file");
    }
    repo.git(&["checkout", "-q", "main"]);
    fs::write(repo.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), "").unwrap();
    repo.commit("Add an odd name").git(&["merge", "-q", "one", "two", "-m", "Merge both"]);
    let (tree, parent) = (repo.git(&["rev-parse", "HEAD^{tree}"]), repo.head());
    repo.write(".git/odd", format!("tree {tree}\nparent {parent}\nauthor Odd <o@example.com> -5 +9999\ncommitter Odd <o@example.com> 99999999999999999 +0000\n\nOdd\n"));
    let odd = repo.git(&["hash-object", "-w", "-t", "commit", "--literally", ".git/odd"]);
    repo.git(&["update-ref", "HEAD", &odd]);
    let findings = scan(repo.commit("Go on").path(), &[]);
    assert_eq!(skipped(&findings, "non_utf8_name"), ["caf\u{FFFD}.py"]);
    assert_eq!(findings["summary"]["commit_authors_impacted"]["total"], 4);
    assert_eq!(reasons(&findings, "git_history"), [""; 0]);
}
