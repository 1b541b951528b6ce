//! The output folder stays whole, and nothing in it is more than text.

use std::fs;
use std::process::Stdio;

use crate::scan::written;
use crate::support::*;

#[test]
fn a_killed_scan_leaves_every_file_whole() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    let out = repo.path().join(".apex");
    let before = written(&out);
    for _ in 0..3 {
        let mut child =
            command(repo.path(), &["scan", "--offline", "--now", NOW]).stdout(Stdio::null()).spawn().unwrap();
        while !out.join(".staging/reports").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let _ = child.kill();
        child.wait().unwrap();
        assert_eq!(written(&out), before);
        let _ = fs::remove_dir_all(out.join(".staging"));
    }
}

#[test]
fn results_that_were_committed_but_not_moved_are_finished_by_the_next_run() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    let report = repo.read(".apex/reports/agent-context.json");
    repo.write(".apex/.ready/reports/agent-context.json", &report).write(".apex/reports/agent-context.json", "older");
    assert_eq!(apex(repo.path(), &["merge"]).code, 0);
    assert_eq!(repo.read(".apex/reports/agent-context.json"), report);
}

#[cfg(unix)]
#[test]
fn a_linked_output_folder_is_not_followed() {
    for link in [".apex", ".apex/reports"] {
        let (repo, outside) = (TestRepo::new(), TestRepo::without_git());
        let run = apex(repo.link(link, outside.path().to_str().unwrap()).path(), &["scan", "--offline"]);
        assert!(run.code == 2 && run.stderr.contains("symlink"), "{}", run.stderr);
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
    }
}

#[test]
fn results_of_a_later_apex_are_refused_and_kept() {
    let repo = TestRepo::new();
    repo.write(".apex/findings.json", r#"{"schema_version": 99}"#);
    for arguments in [&["scan", "--offline"][..], &["show", "1"]] {
        let run = apex(repo.path(), arguments);
        assert!(run.code == 2 && run.stderr.contains("findings.json has format version 99"), "{}", run.stderr);
    }
    assert_eq!(repo.read(".apex/findings.json"), r#"{"schema_version": 99}"#);
}

#[test]
fn repository_text_stays_text_and_secrets_reach_no_output() {
    let token = format!("ghp_{}", "aB3x9Qz7Lm2K".repeat(3));
    let line = format!(
        "# <script>alert(1)</script> {token}\n\nSee `src/routes.py` \x1b[31m\u{202E} ##[error] <img src=x> {token} /home/kim/x\n"
    );
    let settings = r#"{"mcpServers": {"db": {"command": "npx", "env": {"DB_PASSWORD": "plain words 4 a secret"}}}}"#;
    let repo = TestRepo::with(&[("AGENTS.md", &line), ("src/routes.py", "x = 1\n"), (".mcp.json", settings)]);
    repo.rename("src/routes.py", "src/urls.py").commit(&format!("</pre><script>{token}"));
    let id = of_rule(&scan(repo.path(), &[]), "stale-path")[0]["id"].as_str().unwrap().to_owned();
    let printed = [&["show", &id][..], &["show", &id, "--prompt"], &["merge"]]
        .map(|arguments| apex(repo.path(), arguments).stdout)
        .concat();
    assert!(printed.contains("src/routes.py") && !printed.contains(['\x1b', '\u{202E}']) && !printed.contains("##["));
    let page = repo.read(".apex/report.html");
    assert!(!page.contains("<script>alert") && !page.contains("<img") && !page.contains('\u{202E}'));
    assert!(!apex(repo.path(), &["fix"]).stdout.contains(&token));
    for output in written(&repo.path().join(".apex")).into_values().chain([printed]) {
        assert!(!output.contains(&token) && !output.contains("plain words") && !output.contains("/home/kim"));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::from(command(std::path::Path::new("."), &["rules"]).stdout(writer).output().unwrap());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}
