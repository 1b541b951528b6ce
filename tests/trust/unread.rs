//! What is out of view is never fixed, absent or a reason for a good verdict.

use std::fs;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::logs::{self, thrice};
use crate::seeded;
use crate::support::*;

const WORKFLOW: &str = ".github/workflows/ci.yml";
const SETTINGS: &str = ".claude/settings.json";
const FILES: [&str; 8] =
    ["AGENTS.md", "CLAUDE.md", "web/AGENTS.md", "Makefile", WORKFLOW, SETTINGS, "shop/tax.py", "tests/test_tax.py"];

/// It has problems of most sources, and some that only its guide and its tasks keep from being one.
fn shop() -> TestRepo {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "# Shop\n\n- Routes are in `shop/routes.py`.\n- Run `make test`, `make lint` and `make docs`.\n"),
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("web/AGENTS.md", "# Web\n\nThe server's routes are in `shop/routes.py`.\n"),
        ("web/app.js", "let a\n"),
        ("Makefile", "test:\n\tpytest\nlint:\n\truff check .\n"),
        (WORKFLOW, "on: pull_request\njobs:\n  t:\n    steps:\n      - run: ruff check .\n      - run: mypy shop\n"),
        (SETTINGS, r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"scripts/format.sh"}]}]}}"#),
        ("shop/routes.py", "ROUTES = ['/cart']\n"),
        ("shop/tax.py", "import os\nKEY = os.environ['TAX_REGION']\n"),
        ("tests/test_tax.py", "def test_tax(): pass\n"),
        ("apex.toml", "rules.fix-hotspot.enabled = true\n"),
    ]);
    for _ in 0..7 {
        for part in ["shop/cart.py", "shop/search.py", "shop/account.py"] {
            repo.touch(&[part]).commit("Extend").wait_days(2);
        }
    }
    for _ in 0..5 {
        repo.touch(&["shop/tax.py"])
            .commit("Fix the tax\n\nCo-Authored-By: Claude <noreply@anthropic.com>")
            .wait_days(8);
    }
    repo.rename("shop/routes.py", "shop/urls.py").commit("Rename the routes");
    repo
}

#[derive(Clone, Debug)]
enum Hiding {
    Exclude(&'static str),
    Oversize(&'static str),
    Garble(&'static str),
    LeaveOut(&'static str),
    Lose(&'static str),
    ShortWindow,
    BadDate,
    ShallowClone,
    DeleteLog,
    Skip(&'static str),
}

fn hiding() -> impl Strategy<Value = Hiding> {
    use prop::sample::select;
    prop_oneof![
        2 => select(&FILES[..]).prop_map(Hiding::Exclude),
        2 => select(&FILES[..]).prop_map(Hiding::Oversize),
        1 => select(&[WORKFLOW, SETTINGS][..]).prop_map(Hiding::Garble),
        1 => select(&FILES[..]).prop_map(Hiding::LeaveOut),
        2 => select(&FILES[..]).prop_map(Hiding::Lose),
        3 => select(vec![Hiding::ShortWindow, Hiding::BadDate, Hiding::ShallowClone, Hiding::DeleteLog]),
        1 => select(&["agent-context", "git-history", "source-code", "agent-logs"][..]).prop_map(Hiding::Skip),
    ]
}

/// Gives the flags that it takes.
fn hide(how: &Hiding, repo: &TestRepo, logs: &TestRepo) -> Vec<&'static str> {
    let leave_out = |file: &str| {
        repo.git(&["update-index", "--skip-worktree", file]);
        fs::remove_file(repo.path().join(file)).unwrap();
    };
    match *how {
        Hiding::Exclude(file) => {
            _ = repo.write("apex.toml", format!("exclude = [{file:?}]\n{}", repo.read("apex.toml")))
        }
        Hiding::Oversize(file) => _ = repo.write(file, repo.read(file) + &"\n".repeat(9 << 20)),
        Hiding::Garble(file) => _ = repo.write(file, repo.read(file) + "\n\tbad: [\n"),
        Hiding::LeaveOut(file) => leave_out(file),
        Hiding::Lose(file) => {
            let blob = repo.git(&["rev-parse", &format!("HEAD:{file}")]);
            leave_out(file);
            fs::remove_file(repo.path().join(format!(".git/objects/{}/{}", &blob[..2], &blob[2..]))).unwrap();
        }
        Hiding::ShortWindow => return vec!["--since", "1d"],
        Hiding::BadDate => _ = repo.wait_days(4000).commit("Set the clock wrong"),
        Hiding::ShallowClone => _ = repo.write(".git/shallow", repo.head() + "\n"),
        Hiding::DeleteLog => fs::remove_file(logs.path().join(contents(logs.path()).keys().next().unwrap())).unwrap(),
        Hiding::Skip(analyzer) => return vec!["--skip", analyzer],
    }
    Vec::new()
}

fn listed<'a>(findings: &'a Value, list: &str) -> Vec<&'a str> {
    logs::column(&findings["baseline"][list], "rule")
}

proptest! {
    #![proptest_config(seeded::cases(12))]

    #[test]
    fn hiding_input_makes_nothing_fixed_or_new_and_no_verdict_silently_better(how in hiding()) {
        let (repo, logs) = (shop(), logs::folder_of(&thrice(|log| log.miss("shop/cart.py").say("No, use uv, not pip"))));
        let with_logs = ["--logs", logs::text(logs.path())];
        let whole = scan(repo.path(), &with_logs);
        for rule in ["stale-path", "stale-command", "ci-gate-unmentioned", "broken-hook", "fix-hotspot", "repeated-correction"] {
            prop_assert!(!of_rule(&whole, rule).is_empty(), "the shop lacks {rule}");
        }
        let flags = [&with_logs[..], &["--baseline", ".apex"], &hide(&how, &repo, &logs)].concat();
        // The second scan has the first, with its gaps, as its baseline.
        for _ in 0..2 {
            let part = scan(repo.path(), &flags);
            prop_assert_eq!(listed(&part, "fixed"), [""; 0]);
            prop_assert!(part["baseline"]["changed"].as_array().unwrap().iter().all(|changed| changed["fixed_keys"] == json!([])));
            // That a file is broken is news, and it is true.
            let is_about_the_file = |new: &&Value| matches!(how, Hiding::Garble(file) if new["location"].as_str().unwrap().starts_with(file));
            let new: Vec<_> = part["baseline"]["new"].as_array().unwrap().iter().filter(|new| !is_about_the_file(new)).collect();
            prop_assert!(new.is_empty(), "{new:#?}");
            if part["overall_score"]["level"] != whole["overall_score"]["level"] {
                let reasoning = part["overall_score"]["reasoning"].as_str().unwrap();
                let names_it = match how {
                    Hiding::Exclude(file) | Hiding::Oversize(file) | Hiding::Garble(file) | Hiding::Lose(file) => {
                        reasoning.contains(apex_model::path::upwards(file).filter(|part| !part.is_empty()).last().unwrap())
                    }
                    _ => reasoning.contains("not checked"),
                };
                prop_assert!(names_it, "{reasoning}");
            }
        }
    }
}

#[test]
fn a_workflow_that_is_too_large_to_open_is_named() {
    let repo = repo_with_renamed_file();
    let findings = scan(repo.write(WORKFLOW, "\n".repeat(9 << 20)).path(), &[]);
    assert_eq!(
        findings["metadata"]["view"]["unread"],
        json!([{"path": WORKFLOW, "reason": "too_large", "input": "ci"}])
    );
}

#[test]
fn a_problem_is_fixed_once_its_file_is_read_again_and_it_is_gone() {
    let repo = repo_with_renamed_file();
    repo.write("tools/package.json", "{");
    scan(repo.path(), &[]);
    let hidden = scan(repo.write("apex.toml", "exclude = ['AGENTS.md']").path(), &["--baseline", ".apex"]);
    assert_eq!(listed(&hidden, "unchecked"), ["stale-path"]);
    assert!(hidden["overall_score"]["reasoning"].as_str().unwrap().contains("`AGENTS.md`"));
    repo.write("apex.toml", "").write("AGENTS.md", "Routes are in `src/urls.py`.\n");
    assert_eq!(listed(&scan(repo.path(), &["--baseline", ".apex"]), "fixed"), ["stale-path"]);
}

#[test]
fn a_problem_that_left_the_window_is_let_go_in_the_end_and_never_fixed() {
    let repo = shop();
    scan(repo.path(), &[]);
    repo.wait_days(400).commit("Return");
    let on = |day| json(&apex(repo.path(), &["scan", "--offline", "--format=json", "--baseline=.apex", "--now", day]));
    assert_eq!(listed(&on("2026-03-01"), "unchecked"), ["fix-hotspot"]);
    let later = on("2026-03-02");
    assert_eq!([listed(&later, "unchecked"), listed(&later, "fixed")], [[""; 0]; 2]);
}

#[test]
fn what_is_not_checked_out_is_read_from_git() {
    let source = shop();
    let whole = scan(source.path(), &[])["findings"].clone();
    assert_eq!(scan(clone_of(&source, &["--no-checkout"]).path(), &[])["findings"], whole);
    for flag in ["--no-sparse-index", "--sparse-index"] {
        source.git(&["sparse-checkout", "set", flag, "web"]);
        let sparse = scan(source.path(), &[]);
        assert_eq!((&sparse["findings"], &sparse["metadata"]["files_skipped"]), (&whole, &json!([])));
    }
}

#[test]
fn with_nothing_read_there_is_no_good_verdict_and_the_exit_code_is_2() {
    let (empty, full) = (TestRepo::without_git(), repo_with_renamed_file());
    for (repo, flags) in [(&empty, &[][..]), (&full, &["--only", "github-data"])] {
        let run = apex(repo.path(), &[&["scan", "--offline", "--format", "markdown"], flags].concat());
        assert!(run.code == 2 && run.stdout.contains("not rated"), "{}", run.stdout);
        assert_ne!(stored(repo, ".apex/findings.json")["overall_score"]["level"], "productive");
    }
}

#[test]
fn a_folder_that_the_repository_around_it_ignores_is_scanned_by_itself() {
    let home = TestRepo::with(&[(".gitignore", "/code\n")]);
    home.write("code/shop/AGENTS.md", "See `ci/lint.yml`.\n").write("code/shop/ci/lint.yaml", "");
    let findings = scan(&home.path().join("code/shop"), &[]);
    assert_eq!((of_rule(&findings, "stale-path").len(), reasons(&findings, "git_history")), (1, vec!["no_git"]));
}

#[test]
fn a_linked_work_tree_obeys_the_clones_own_ignores() {
    let (repo, elsewhere) = (repo_with_renamed_file(), TestRepo::without_git());
    let linked = elsewhere.path().join("linked");
    repo.write(".git/info/exclude", "junk/\n").git(&["worktree", "add", "-q", logs::text(&linked)]);
    elsewhere.write("linked/junk/AGENTS.md", "See `src/routes.py`.\n");
    assert!(!scan(&linked, &[]).to_string().contains("junk/"));
}

#[test]
fn a_reftable_is_named_with_the_command_that_converts_it() {
    let repo = repo_with_renamed_file();
    // As git 2.45 leaves them, so that the test needs no such git.
    repo.write(".git/HEAD", "ref: refs/heads/.invalid\n")
        .write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n");
    let findings = scan(repo.path(), &[]);
    assert_eq!(reasons(&findings, "git_history"), ["not_supported"]);
    assert!(findings["metadata"].to_string().contains("git refs migrate --ref-format=files"));
}

#[test]
fn a_replaced_commit_hides_no_history() {
    let repo = repo_with_renamed_file();
    repo.git(&["replace", "--graft", "HEAD"]);
    scan(repo.path(), &[]);
    assert_eq!(stored(&repo, ".apex/reports/git-history.json")["scope"]["metrics"]["commits_in_window"], 2);
}
