//! `apex scan`, `apex show` and `apex rules` on good input.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::*;

/// Every file that a scan wrote, by name.
pub fn written(out: &Path) -> BTreeMap<String, String> {
    let reports = fs::read_dir(out.join("reports"))
        .unwrap()
        .map(|entry| format!("reports/{}", entry.unwrap().file_name().display()));
    let names = reports.chain(["findings.json", "report.html", "scan.json"].map(String::from));
    names.map(|name| (name.clone(), fs::read_to_string(out.join(name)).unwrap())).collect()
}

#[test]
fn a_scan_prints_one_screen_and_leaves_the_work_tree_clean() {
    let repo = repo_with_renamed_file();
    let run = apex(repo.path(), &["scan", ".", "--offline", "--skip", "source-code"]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    for expected in [
        "is productive",
        "F-001",
        "AGENTS.md:3",
        "→ Change `src/routes.py` to `src/urls.py`",
        "Not read",
        "Next: apex show F-001",
    ] {
        assert!(run.stdout.contains(expected), "{expected} is not in:\n{}", run.stdout);
    }
    assert!(run.stdout.lines().count() <= 24 && !run.stdout.contains('\x1b'));
    assert!(repo.read(".apex/report.html").contains("id=\"F-001\""));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn with_a_fixed_clock_the_bytes_are_equal_at_any_thread_count_and_in_any_folder() {
    let repo = repo_with_renamed_file();
    repo.background(12).git(&["remote", "add", "origin", "https://example.com/acme/shop"]);
    let outputs = ["1", "2", "8"].map(|threads| {
        let out = tempfile::tempdir().unwrap();
        let mut scan =
            command(repo.path(), &["scan", "--offline", "--now", NOW, "--out", out.path().to_str().unwrap()]);
        assert!(scan.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        written(out.path())
    });
    assert!(outputs[0] == outputs[1] && outputs[1] == outputs[2]);
    assert!(outputs[0].values().all(|content| !content.contains(repo.path().to_str().unwrap())));
}

#[test]
fn a_narrower_scan_removes_the_reports_that_it_did_not_make() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    repo.write(".apex/notes.txt", "mine");
    let findings = scan(repo.path(), &["--only", "git-history"]);
    assert_eq!(written(&repo.path().join(".apex")).keys().filter(|name| name.starts_with("reports/")).count(), 1);
    assert_eq!(reasons(&findings, "agent_context"), ["not_run"]);
    assert!(findings.get("context_inventory").is_none());
    assert_eq!(repo.read(".apex/notes.txt"), "mine");
}

#[test]
fn the_window_counts_back_from_the_last_commit() {
    let repo = TestRepo::with(&[("a.py", "")]);
    repo.wait_days(40).touch(&["a.py"]).commit_as("Kim", "Extend");
    let authors =
        |since| scan(repo.path(), &["--since", since])["summary"]["commit_authors_impacted"]["total"].as_u64();
    assert_eq!([authors("30d"), authors("2m")], [Some(1), Some(2)]);
}

#[test]
fn show_gives_the_evidence_and_a_task_that_can_be_checked() {
    let repo = repo_with_renamed_file();
    let findings = scan(repo.path(), &[]);
    let shown = apex(&repo.path().join("src"), &["show", "f-1"]).stdout;
    assert!(shown.contains("Routes are in `src/routes.py`.") && shown.contains(&repo.head()[..10]), "{shown}");
    let prompt = apex(repo.path(), &["show", "F-001", "--prompt"]).stdout;
    assert!(
        prompt.contains("AGENTS.md:3") && prompt.contains(findings["findings"][0]["fingerprint"].as_str().unwrap())
    );
    let missing = apex(repo.path(), &["show", "F-099"]);
    assert!(missing.code == 2 && missing.stderr.contains("F-099"));
}

#[test]
fn show_lists_all_findings_in_the_order_of_the_summary() {
    let repo = repo_with_renamed_file();
    repo.write("AGENTS.md", "Routes are in `src/routes.py`. Keys are in `/home/kim/keys`.\n");
    let mut findings = scan(repo.path(), &[]);
    let last = findings["findings"].as_array_mut().unwrap().last_mut().unwrap();
    last["impact"]["score"] = 10.into();
    let title = last["title"].as_str().unwrap().to_owned();
    repo.write(".apex/findings.json", findings.to_string());
    for flags in [&["show", "--all"][..], &["show", "--all", "--prompt"]] {
        let shown = apex(repo.path(), flags).stdout;
        let first = findings["findings"][0]["title"].as_str().unwrap();
        assert!(shown.find(&title).unwrap() < shown.find(first).unwrap(), "{shown}");
    }
}

#[test]
fn a_fingerprint_survives_moved_lines() {
    let repo = repo_with_renamed_file();
    let fingerprint = || of_rule(&scan(repo.path(), &[]), "stale-path")[0]["fingerprint"].clone();
    let before = fingerprint();
    repo.write("AGENTS.md", format!("Intro.\n\n{}", repo.read("AGENTS.md"))).commit("Add an intro");
    assert_eq!(fingerprint(), before);
}

#[test]
fn rules_are_listed_and_explained() {
    let here = Path::new(".");
    assert!(apex(here, &["rules"]).stdout.contains("hidden-coupling"));
    assert!(apex(here, &["rules", "stale-path"]).stdout.contains("Why it matters"));
    let typo = apex(here, &["rules", "stale-pth"]);
    assert!(typo.code == 2 && typo.stderr.contains("did you mean `stale-path`"));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = apex(TestRepo::without_git().path(), &["completions", shell]);
        assert!(run.code == 0 && run.stdout.contains("fail-on") && run.stdout.contains("prune"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_page_to_the_desktop_and_a_machine_without_one_only_warns() {
    let (repo, programs) = (repo_with_renamed_file(), TestRepo::without_git());
    let open = || {
        Run::from(
            command(repo.path(), &["scan", "--offline", "--quiet", "--open"])
                .env("PATH", programs.path())
                .output()
                .unwrap(),
        )
    };
    let run = open();
    assert!(run.code == 0 && run.stdout.is_empty() && run.stderr.contains("no browser"), "{}", run.stderr);
    programs.link("xdg-open", "/bin/true");
    assert_eq!(open().stderr, "");
}
