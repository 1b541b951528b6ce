//! A repository that tries everything at once. Nothing of it runs, and nothing outside it is read or written.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::*;

const SECRET: &str = "outside_marker_text";

#[test]
fn nothing_runs_and_nothing_outside_is_read_or_written() {
    let (repo, outside, out) = (repo_with_renamed_file(), TestRepo::without_git(), TestRepo::without_git());
    let at = |name: &str| outside.path().join(name).display().to_string();
    let trap = at("trap");
    outside
        .write("trap", format!("#!/bin/sh\ntouch {}\n", at("ran")))
        .write("folder/SKILL.md", format!("---\ndescription: {SECRET}\n---\n"));
    outside
        .write("guide.md", format!("See `src/routes.py` {SECRET}\n"))
        .write("settings.toml", format!("{SECRET} = 1"));
    std::fs::set_permissions(&trap, PermissionsExt::from_mode(0o755)).unwrap();
    // Whoever opens a pipe waits for ever, so a read of this one cannot go unnoticed.
    assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());

    repo.link("CLAUDE.md", &at("guide.md"))
        .link(".claude/skills/a", &at("folder"))
        .link("src/up", "../..")
        .link(".apex", &at("folder"));
    for name in [
        "GEMINI.md",
        "Makefile",
        "package.json",
        ".mailmap",
        "src/.gitignore",
        "src/pipe.py",
        ".github/workflows/a.yml",
    ] {
        repo.link(name, &at("pipe"));
    }
    let escapes = "\x1b]0;title\x07\x1b[2J\u{9b}31m\u{202E}";
    repo.write(
        "docs/CLAUDE.md",
        format!("@{} @../../{}\n\nSee `src/routes.py` {escapes}\n", at("pipe"), at("guide.md")),
    );
    repo.write(&format!("src/{escapes}.py"), "def (:").write(".gitattributes", "* filter=trap diff=trap merge=trap\n");
    repo.write(
        "apex.toml",
        format!(
            "out = '{}'\nlogs.paths = ['{}']\n[[analyzers]]\nname = 'a'\ncommand = ['{trap}']\n",
            at("out"),
            at("pipe")
        ),
    );
    repo.write("bin/gh", outside.read("trap")).commit(&format!("Add {escapes}")).touch(&["src/urls.py"]);
    std::fs::set_permissions(repo.path().join("bin/gh"), PermissionsExt::from_mode(0o755)).unwrap();
    for hook in ["pre-commit", "post-checkout", "post-index-change", "reference-transaction"] {
        repo.link(&format!(".git/hooks/{hook}"), &trap);
    }
    let config = format!(
        "[filter \"trap\"]\nclean = {trap}\nsmudge = {trap}\nprocess = {trap}\n[diff \"trap\"]\ntextconv = {trap}\ncommand = {trap}\n\
         [core]\nfsmonitor = {trap}\npager = {trap}\nsshCommand = {trap}\nexcludesFile = {0}\nattributesFile = {0}\nworktree = {1}\n\
         [credential]\nhelper = {trap}\n[mailmap]\nfile = {0}\n[include]\npath = {0}\n[remote \"origin\"]\nurl = https://example.com/a/b\n",
        at("pipe"),
        at("folder")
    );
    repo.write(".git/config", repo.read(".git/config") + &config);

    let (before, out_path) = (contents(outside.path()), out.path().to_str().unwrap());
    let run = |arguments: &[&str]| {
        let mut apex = command(repo.path(), arguments);
        // The port is closed, and without a token no request is made.
        apex.env("PATH", repo.path().join("bin")).env("GITHUB_API_URL", "http://127.0.0.1:9");
        Run::from(apex.output().unwrap())
    };
    let mut runs = vec![run(&["scan"]), run(&["history"]), run(&["merge"])];
    assert!(runs.iter().all(|run| run.code == 2 && run.stderr.contains("symlink")));
    for arguments in [
        &["scan", "--rev", "HEAD"][..],
        &["scan", "--format", "github"],
        &["scan"],
        &["show", "1"],
        &["fix", "--apply"],
        &["history"],
        &["doctor"],
    ] {
        runs.push(run(&[arguments, &["--out", out_path]].concat()));
        assert_eq!(runs.last().unwrap().code, 0, "{arguments:?}: {}", runs.last().unwrap().stderr);
    }
    assert!(contents(outside.path()) == before);
    let printed: String = runs.iter().flat_map(|run| [run.stdout.as_str(), &run.stderr]).collect();
    assert!(
        printed.contains("src/routes.py")
            && !printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202E}'])
            && !printed.contains(SECRET)
    );
    assert!(contents(out.path()).values().all(|file| !String::from_utf8_lossy(file).contains(SECRET)));
}
