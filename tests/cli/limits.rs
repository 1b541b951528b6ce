//! Input past a limit is refused by name, under a cap on memory and processor time, and the rest is still scanned.

use std::process::Command;

use crate::support::*;

const WORKFLOW: &str = "on: pull_request\njobs:\n  a:\n    steps:\n";

fn numbered(times: usize, line: impl Fn(usize) -> String) -> String {
    (0..times).map(line).collect()
}

/// The files that a scan names as past a limit.
fn refused(repo: &TestRepo) -> Vec<String> {
    let mut scan = Command::new("/bin/sh");
    let capped = "ulimit -t 60 && ulimit -v 4000000 && exec \"$0\" scan --offline --no-cache --format json";
    scan.args(["-c", capped, env!("CARGO_BIN_EXE_apex")])
        .current_dir(repo.path())
        .env_clear()
        .env("RAYON_NUM_THREADS", "2");
    let findings = json(&scan.output().unwrap().into());
    assert_eq!(of_rule(&findings, "stale-path").len(), 1);
    assert!(
        findings["findings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|finding| !finding["rule"].as_str().unwrap().starts_with("broken"))
    );
    let groups = findings["metadata"]["files_skipped"].as_array().unwrap().iter();
    let past_limit = groups.filter(|group| group["reason"] == "too_large" || group["reason"] == "too_deep");
    past_limit
        .flat_map(|group| group["examples"].as_array().unwrap())
        .map(|file| file.as_str().unwrap().to_owned())
        .collect()
}

fn assert_refused(files: &[(&str, String)]) {
    let repo = repo_with_renamed_file();
    files.iter().for_each(|(file, content)| _ = repo.write(file, content));
    assert_eq!(refused(&repo), [files[0].0]);
}

#[test]
fn yaml_bombs() {
    let aliases = "a0: &a0 [x,x,x,x,x,x,x,x,x]\n".to_owned()
        + &numbered(14, |at| format!("a{0}: &a{0} [{1}]\n", at + 1, format!("*a{at},").repeat(9)));
    let anchors = format!("a: {}{}{}", numbered(100, |at| format!("&a{at} [")), "x,".repeat(50_000), "]".repeat(100));
    for bomb in [aliases, anchors, format!("a: {}", "[".repeat(100_000))] {
        assert_refused(&[(".github/workflows/a.yml", bomb)]);
    }
}

#[test]
fn steps_that_multiply() {
    let action = format!("runs:\n  steps:\n{}", "    - uses: ./a\n".repeat(100));
    assert_refused(&[
        (".github/workflows/a.yml", WORKFLOW.to_owned() + &"      - uses: ./a\n".repeat(100)),
        ("a/action.yml", action),
    ]);
    let jobs = numbered(1000, |at| format!("j{at}: {{script: a}}\n"));
    assert_refused(&[(".gitlab-ci.yml", format!("before_script:\n{}{jobs}", "  - echo\n".repeat(1000)))]);
}

#[test]
fn manifests_that_multiply_or_nest() {
    assert_refused(&[("Makefile", format!("A={}\nt:\n\t{}\n", "x".repeat(200_000), "$(A)".repeat(20_000)))]);
    assert_refused(&[(
        "tox.ini",
        format!("[tox]\nenvlist = {}\n", "{a,b,c}{a,b,c}{a,b,c}{a,b,c}{a,b,c},".repeat(5000)),
    )]);
    assert_refused(&[(".mcp.json", "[".repeat(100_000))]);
    assert_refused(&[("Cargo.toml", format!("a={}", "[".repeat(100_000)))]);
}

#[test]
fn guides_that_are_too_long_or_import_too_much() {
    assert_refused(&[("docs/AGENTS.md", numbered(5000, |at| format!("See `src/a{at}.py` or `make t{at}`. ")))]);
    let (names, everything): (Vec<String>, _) =
        ((0..250).map(|at| format!("docs/{at}.md")).collect(), numbered(250, |at| format!("@{at}.md\n")));
    let files = std::iter::once("docs/CLAUDE.md").chain(names.iter().map(String::as_str));
    assert_refused(&files.map(|file| (file, everything.clone())).collect::<Vec<_>>());
}

#[test]
fn patterns_and_source() {
    assert_refused(&[(".gitignore", numbered(20_000, |at| format!("**/a*{at}*b\n")))]);
    assert_refused(&[("a.rs", format!("use a::{{\n{}}};", "b,\n".repeat(30_000)))]);
}

#[test]
fn a_tree_that_holds_itself_a_billion_times() {
    let repo = repo_with_renamed_file();
    let script = "t=$(git rev-parse HEAD^{tree}); for level in 1 2 3 4 5 6 7 8 9; do \
        t=$(for name in 0 1 2 3 4 5 6 7 8 9; do printf '040000 tree %s\\t%s\\n' $t $name; done | git mktree); done; echo $t";
    let tree =
        Run::from(Command::new("/bin/sh").args(["-c", script]).current_dir(repo.path()).output().unwrap()).stdout;
    let run =
        apex(repo.path(), &["scan", "--offline", "--rev", &repo.git(&["commit-tree", "-m", "Bomb", tree.trim()])]);
    assert!(run.code == 2 && run.stderr.contains("its tree has over 1,000,000 files"), "{}", run.stderr);
}
