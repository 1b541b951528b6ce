//! The cache saves time, and never changes a result.

use std::fs;

use crate::support::*;

fn output(repo: &TestRepo, home: &TestRepo, flags: &[&str]) -> std::collections::BTreeMap<String, Vec<u8>> {
    let out = TestRepo::without_git();
    let arguments =
        [&["scan", "--offline", "--quiet", "--now", NOW, "--out", out.path().to_str().unwrap()], flags].concat();
    let run = Run::from(command(repo.path(), &arguments).env("HOME", home.path()).output().unwrap());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    contents(out.path())
}

#[test]
fn a_cache_that_is_filled_outdated_damaged_or_unwritable_gives_the_bytes_of_none() {
    let (repo, home) = (repo_with_renamed_file(), TestRepo::without_git());
    let check = |step: &str| assert!(output(&repo, &home, &[]) == output(&repo, &home, &["--no-cache"]), "{step}");
    output(&repo, &home, &["--no-cache"]);
    assert!(contents(home.path()).is_empty());
    check("empty");
    check("filled");
    repo.write("AGENTS.md", "Call `load_routes()` in `src/routes.py`, then run `make lint`.\n");
    repo.write("src/urls.py", "def load_routes():\n    pass\n")
        .write("Makefile", "lint:\n\truff check\n")
        .commit("Add a loader");
    check("after a commit");
    repo.write("src/urls.py", "def read_routes():\n    pass\n").write("Makefile", "vet:\n\truff check\n");
    check("after an edit of the same length");
    repo.write(".mailmap", "Bot[bot] <Dev@example.com>\n").commit("Rename both");
    check("after the authors were renamed");

    let file = home.path().join(contents(home.path()).into_keys().next().unwrap());
    let whole = fs::read(&file).unwrap();
    let flipped: Vec<u8> = whole.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at % 500 == 499)).collect();
    for damaged in [&flipped[..], &whole[..whole.len() / 2], b""] {
        fs::write(&file, damaged).unwrap();
        check("damaged");
    }
    fs::remove_dir_all(home.path().join(".cache")).unwrap();
    home.write(".cache", "a file");
    check("unwritable");
}

#[test]
fn what_a_shallow_clone_lacked_is_found_once_it_is_fetched() {
    let (source, repo, home) = (repo_with_renamed_file(), TestRepo::without_git(), TestRepo::without_git());
    repo.git(&["clone", "-q", "--depth=1", &format!("file://{}", source.path().display()), "."]);
    let has_proof = || String::from_utf8_lossy(&output(&repo, &home, &[])["findings.json"]).contains("was moved in");
    assert!(!has_proof());
    repo.git(&["fetch", "-q", "--unshallow"]);
    assert!(has_proof());
}
