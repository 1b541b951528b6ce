//! The output folder stays whole, and nothing in it is more than text.

use std::fs;

use crate::scan::written;
use crate::support::*;

#[cfg(unix)]
use rustix::process::Signal;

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

/// What a reader of the folder would see, without what a scan that died left in hidden files.
#[cfg(unix)]
fn results(repo: &TestRepo) -> std::collections::BTreeMap<String, Vec<u8>> {
    contents(&repo.path().join(".apex")).into_iter().filter(|(file, _)| !file.starts_with('.')).collect()
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_previous_results_whole() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    let before = results(&repo);
    repo.write("AGENTS.md", "# Another guide\n");
    // Past this size a write fails, as it does when no space is left.
    for blocks in [0, 2, 20] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" scan --offline");
        let mut scan = std::process::Command::new("/bin/sh");
        let run = Run::from(
            scan.args(["-c", &script, env!("CARGO_BIN_EXE_apex")])
                .current_dir(repo.path())
                .env_clear()
                .output()
                .unwrap(),
        );
        assert!(run.code == 2 && run.stderr.contains("cannot write to"), "{}", run.stderr);
        assert!(results(&repo) == before && !repo.path().join(".apex/.staging").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_checkout_is_scanned_into_another_folder() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let (repo, elsewhere) = (repo_with_renamed_file(), TestRepo::without_git());
    scan(repo.path(), &[]);
    let before = results(&repo);
    let chmod = |mode: &str| {
        assert!(std::process::Command::new("chmod").args(["-R", mode]).arg(repo.path()).status().unwrap().success())
    };
    chmod("a=rX");
    fs::set_permissions(elsewhere.path(), PermissionsExt::from_mode(0o777)).unwrap();
    // Nothing is read-only for root, and another user may have no way to the build folder.
    let program = elsewhere.path().join("apex");
    assert!(std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_apex")).arg(&program).status().unwrap().success());
    let run = |flags: &[&str]| {
        let mut scan = std::process::Command::new(&program);
        if program.metadata().unwrap().uid() == 0 {
            scan.uid(65534).gid(65534);
        }
        Run::from(scan.args(["scan", "--offline"]).args(flags).current_dir(repo.path()).env_clear().output().unwrap())
    };
    let (refused, moved) = (run(&[]), run(&["--out", elsewhere.path().join("out").to_str().unwrap()]));
    chmod("u+w");
    assert!(refused.code == 2 && refused.stderr.contains("--out"), "{}", refused.stderr);
    assert!(moved.code == 0 && moved.stdout.contains("src/routes.py"), "{}", moved.stderr);
    assert!(results(&repo) == before);
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_or_a_kill_at_any_step_the_results_are_all_of_one_scan() {
    let repo = repo_with_renamed_file();
    let out = repo.path().join(".apex");
    scan(repo.path(), &[]);
    let steps = [".lock", ".staging", ".staging/scan.json", ".staging/findings.json", ".ready"];
    for (round, (step, signal)) in steps.iter().flat_map(|step| [(step, Signal::INT), (step, Signal::KILL)]).enumerate()
    {
        let mut child = command(repo.write("notes.md", round.to_string()).path(), &["scan", "--offline", "--quiet"])
            .spawn()
            .unwrap();
        let mut has_ended = false;
        while !has_ended && !out.join(step).exists() {
            has_ended = child.try_wait().unwrap().is_some();
        }
        if !has_ended {
            rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal).unwrap();
        }
        child.wait().unwrap();
        let json_files = || results(&repo).into_iter().filter(|(file, _)| file.ends_with(".json"));
        assert!(json_files().all(|(_, bytes)| serde_json::from_slice::<serde_json::Value>(&bytes).is_ok()), "{step}");
        assert!(repo.read(".apex/report.html").trim_end().ends_with("</html>"));

        let id = json(&apex(repo.path(), &["merge", "--format", "json"]))["metadata"]["scan_id"]
            .as_str()
            .unwrap()
            .to_owned();
        let mut current = json_files().filter(|(file, _)| !file.starts_with("history"));
        assert!(current.all(|(_, bytes)| String::from_utf8_lossy(&bytes).contains(&id)), "{step}");
        let _ = fs::remove_dir_all(out.join(".staging"));
    }
}
