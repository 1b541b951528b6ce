//! `apex check`

use serde_json::json;

use crate::depot::*;
use crate::support::{Run, TestRepo, apex, command};

const NONE: [&str; 0] = [];

#[test]
fn three_planted_mistakes_are_found_together_and_fail_the_gate() {
    let repo = depot();
    with_companions(&repo).rename("app/routes.py", "app/urls.py");
    append(append(&repo, CLIENT, "RETRIES = 3\n"), "app/orders.py", "tip = 1\n");
    let result = check(&repo, &[]);
    assert_eq!(
        problems(&result),
        ["companion-left-out app/orders.py", "generated-edited api/client.py:1", "stale-path AGENTS.md:3"]
    );
    assert!(result.to_string().contains("edit `api/spec.yaml` and run `make generate`"));
    for format in ["text", "markdown", "github", "sarif"] {
        let run = apex(repo.path(), &["check", "--fail-on", "high", "--format", format]);
        assert!(run.code == 1 && run.stdout.contains("app/urls.py"), "{format}: {}{}", run.stdout, run.stderr);
    }
    assert!(!repo.path().join(".apex").exists());
}

#[test]
fn a_removed_symbol_task_or_hook_script_makes_its_line_false() {
    let repo = depot();
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash tools/done.sh"}]}]}}"#;
    repo.write(".claude/settings.json", hook).write("tools/done.sh", "true\n").commit("Add a hook");
    repo.write("app/money.py", "def to_cents(amount):\n    return amount\n").remove("tools/done.sh");
    repo.write("Makefile", repo.read("Makefile").replace("test:", "check:"));
    let expected = ["broken-hook .claude/settings.json:1", "stale-command AGENTS.md:5", "stale-symbol AGENTS.md:3"];
    assert_eq!(problems(&check(&repo, &[])), expected);
}

#[test]
fn a_task_goes_with_the_file_that_declared_it() {
    let repo = depot();
    let checked = check(repo.remove("Makefile"), &[]);
    assert_eq!(problems(&checked), ["stale-command AGENTS.md:5"]);
    assert!(checked.to_string().contains("`Makefile` declared `test`, and was removed in this change"), "{checked}");
}

#[test]
fn a_removed_folder_is_found_by_the_end_of_its_path() {
    let repo = depot();
    repo.write("app/storage/memory/store.py", "x = 1\n").write("app/storage/disk.py", "x = 1\n");
    append(&repo, "AGENTS.md", "\nThe test backend is in `storage/memory/`.\n").commit("Add storage");
    assert_eq!(problems(&check(repo.remove("app/storage/memory"), &[])), ["stale-path AGENTS.md:7"]);
}

#[test]
fn an_old_problem_is_never_blamed_however_its_line_is_moved_or_reworded() {
    let repo = depot();
    append(&repo, "AGENTS.md", "\nLint with `make lint`.\n").remove("app/routes.py").commit("Break the guide");
    repo.write("docs/notes.md", "Routes are in `app/routes.py`, which is short.\n").commit("Add notes");
    let guide = repo.read("AGENTS.md");
    let edits: [&dyn Fn(); 5] = [
        &|| _ = append(&repo, "app/money.py", "x = 1\n"),
        &|| {
            _ = repo.write(
                "AGENTS.md",
                format!("Hello.\n\n{}", guide.replace("Routes are", "All routes are").replace("Lint with", "Then run")),
            )
        },
        &|| _ = repo.rename("AGENTS.md", "CLAUDE.md"),
        &|| _ = repo.write("CLAUDE.md", &guide),
        &|| _ = append(&repo, "AGENTS.md", "\nRead [the notes](docs/notes.md).\n"),
    ];
    for (number, edit) in edits.iter().enumerate() {
        edit();
        // The second run takes the earlier commit from the cache.
        assert_eq!([problems(&check(&repo, &[])), problems(&check(&repo, &[]))], [NONE; 2], "edit {number}");
        repo.git(&["add", "-A"]);
        repo.git(&["reset", "-q", "--hard"]);
    }
    append(&repo, "AGENTS.md", "\nFormat with `make format`.\n");
    assert_eq!(problems(&check(&repo, &[])), ["stale-command AGENTS.md:9"]);
}

#[test]
fn the_change_is_the_work_tree_the_index_a_branch_or_a_commit() {
    let repo = depot();
    repo.git(&["switch", "-qc", "topic"]);
    repo.rename("app/routes.py", "app/urls.py");
    repo.write("AGENTS.md", GUIDE.replace("routes.py", "urls.py"));
    let dead = ["stale-path AGENTS.md:3"];
    assert_eq!(problems(&check(&repo, &[])), NONE);
    assert_eq!(problems(&check(&repo, &["--staged"])), dead);

    repo.git(&["commit", "-qm", "Rename"]);
    repo.git(&["checkout", "-q", "AGENTS.md"]);
    repo.git(&["switch", "-q", "main"]);
    append(&repo, CLIENT, "RETRIES = 3\n").commit("Somebody else's mistake");
    repo.git(&["switch", "-q", "topic"]);
    assert_eq!(check(&repo, &[])["changed_files"], 0);
    assert_eq!(problems(&check(&repo, &["--base", "main"])), dead);
    assert_eq!(problems(&check(&repo, &["--rev", "main"])), ["generated-edited api/client.py:1"]);

    repo.git(&["merge", "-q", "--no-commit", "--no-ff", "main"]);
    let merging = check(&repo, &["--staged"]);
    assert!(
        problems(&merging).is_empty() && merging["not_checked"][0].as_str().unwrap().contains("a merge is under way")
    );
}

#[cfg(unix)]
#[test]
fn as_a_git_hook_it_stops_the_bad_commit_even_of_commit_dash_a() {
    use std::os::unix::fs::PermissionsExt;
    let repo = depot();
    let script = format!(
        "#!/bin/sh\nexec '{}' check --staged --offline --skip=agent-logs --fail-on=medium\n",
        env!("CARGO_BIN_EXE_apex")
    );
    let hook = repo.write(".git/hooks/pre-commit", script).path().join(".git/hooks/pre-commit");
    std::fs::set_permissions(hook, PermissionsExt::from_mode(0o755)).unwrap();
    let commit = || {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qam", "Work"])
            .current_dir(repo.path());
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", repo.path().join(".git/home"));
        git.output().unwrap().status.success()
    };
    std::fs::remove_file(repo.path().join("app/routes.py")).unwrap();
    assert!(!commit());
    repo.write("AGENTS.md", GUIDE.replace("Routes are in `app/routes.py`. ", ""));
    assert!(commit());
}

#[test]
fn a_generated_file_may_change_with_its_source_after_it_or_with_its_generator() {
    for (other, text) in
        [("api/spec.yaml", "retries: 3\n"), ("tools/write_client.py", "print(2)\n"), ("uv.lock", "x\n")]
    {
        let repo = depot();
        assert_eq!(problems(&check(append(append(&repo, CLIENT, "LIMIT = 3\n"), other, text), &[])), NONE, "{other}");
    }
    let repo = depot();
    append(&repo, "api/spec.yaml", "retries: 3\n");
    assert_eq!(problems(&check(&repo, &[])), ["generator-not-run api/spec.yaml"]);
    assert_eq!(problems(&check(append(repo.commit("Retry"), CLIENT, "RETRIES = 3\n"), &[])), NONE);
    assert_eq!(problems(&check(append(repo.commit("Generate"), "api/spec.yaml", "# A remark\n"), &[])), NONE);
}

#[test]
fn a_tasks_output_is_generated_and_a_scaffold_is_not() {
    let repo = TestRepo::with(&[
        ("Makefile", "schema:\n\tpython main.py schema > schema.json\n"),
        ("main.py", ""),
        ("app/config.py", "FIELDS = []\n"),
        ("schema.json", "[]\n"),
        ("spec/spec_helper.rb", "# This file was generated by the `rspec --init` command.\n"),
    ]);
    append(&repo, "spec/spec_helper.rb", "require 'app'\n").write("schema.json", "[\"timeout\"]\n");
    assert_eq!(problems(&check(&repo, &[])), ["generated-edited schema.json"]);
    assert_eq!(problems(&check(repo.write("app/config.py", "FIELDS = ['timeout']\n"), &[])), NONE);
    // The source alone is committed, and the output catches up later.
    repo.write("schema.json", "[]\n").commit("Add a field").background(5);
    assert_eq!(problems(&check(repo.write("schema.json", "[\"timeout\"]\n"), &[])), NONE);
    assert_eq!(problems(&check(repo.write("schema.json", "[\"retries\"]\n"), &[])), ["generated-edited schema.json"]);
}

#[test]
fn a_companion_is_not_asked_for_after_a_remark_or_where_it_often_stays_behind() {
    let repo = depot();
    assert_eq!(problems(&check(append(with_companions(&repo), "app/orders.py", "# A remark\n"), &[])), NONE);
    append(&repo, "app/orders.py", "a = 1\n").commit("Forget the table");
    append(&repo, "web/table.ts", "a\n").commit("Fix the table").background(1).wait_days(9);
    assert_eq!(problems(&check(append(&repo, "app/orders.py", "c = 1\n"), &[])), ["companion-left-out app/orders.py"]);
    repo.commit("Alone");
    assert_eq!(problems(&check(append(&repo, "app/orders.py", "b = 1\n"), &[])), NONE);
}

#[test]
fn the_checks_to_run_are_those_that_the_files_meet() {
    let run_after = |repo: &TestRepo, file: &str| {
        let result = check(append(repo, file, "x\n"), &[]);
        repo.commit("Work");
        let runs = result["run"].as_array().unwrap().iter();
        Vec::from_iter(
            runs.map(|run| format!("{}: {}", run["folder"].as_str().unwrap(), run["command"].as_str().unwrap())),
        )
    };
    let repo = depot();
    assert_eq!(run_after(&repo, "app/routes.py"), [".: ruff check .", ".: make test"]);
    assert_eq!(run_after(&repo, "web/table.ts"), ["web: npm run lint"]);
    assert_eq!(run_after(&repo, "README.md"), NONE);

    let ci = "on:\n  pull_request:\n    paths-ignore: ['tools/**']\njobs:\n  all:\n    steps:\n      - run: pytest ${{ matrix.flags }}\n      - run: mypy $TARGET\n      - run: flake8\n        working-directory: ${{ matrix.folder }}\n  tidy:\n    steps:\n      - run: black .\n      - name: Commit formatted code\n        run: ./push.sh\n";
    repo.write(".github/workflows/ci.yml", ci).commit("Use a matrix");
    assert_eq!(run_after(&repo, "tools/other.py"), NONE);
    let result = check(append(&repo, "app/routes.py", "y\n"), &[]);
    let why = "`app/routes.py` meets the test run of CI's `all` job (`.github/workflows/ci.yml:7`)";
    assert_eq!(result["run"], json!([{"command": "make test", "folder": ".", "why": why}]));
    assert!(["type check", "lint check"].iter().all(|kind| result["not_checked"].to_string().contains(kind)));
}

#[test]
fn settings_apply_and_what_was_not_read_is_named() {
    let repo = depot();
    repo.write("apex.toml", "[[accept]]\nrule = \"generated-edited\"\nreason = \"Patched on purpose\"\n");
    let result = check(append(repo.write(".github/workflows/ci.yml", "jobs: [\n"), CLIENT, "A = 1\n"), &[]);
    assert!(problems(&result).is_empty() && result["accepted"][0]["reason"] == "Patched on purpose");
    assert!(result["not_checked"].to_string().contains("ci.yml"), "{result}");
}

#[test]
fn it_works_before_the_first_commit_and_refuses_what_is_no_change() {
    let repo = TestRepo::new();
    repo.write("Makefile", "test:\n\tpytest\n").write("AGENTS.md", "Run `make tests`.\n");
    assert_eq!(check(&repo, &["--staged"])["changed_files"], 0);
    assert_eq!(problems(&check(&repo, &[])), ["stale-command AGENTS.md:1"]);
    let (plain, other) = (TestRepo::without_git(), depot());
    for (folder, flags, cause) in
        [(&plain, &[][..], "not in a git work tree"), (&other, &["--base", "nowhere"], "names no commit")]
    {
        let run = Run::from(command(folder.path(), &["check"]).args(flags).output().unwrap());
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}
