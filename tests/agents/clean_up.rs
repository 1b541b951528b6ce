//! Clearing all findings in one pass: `show --all --prompt`, `fix` and `accept`.

use serde_json::json;

use crate::depot::*;
use crate::support::{apex, of_rule, scan};

#[test]
fn the_task_ends_in_a_check_that_passes_after_its_own_steps() {
    let repo = depot();
    repo.remove("app/routes.py").commit("Drop the routes");
    let findings = scan(repo.path(), &[]);
    let task = apex(repo.path(), &["show", "--all", "--prompt"]).stdout;
    let mut all = findings["findings"].as_array().unwrap().iter();
    assert!(
        all.all(|finding| task.contains(finding["fingerprint"].as_str().unwrap())) && task.contains("apex fix --apply"),
        "{task}"
    );
    let last = task.split("Run `apex ").last().unwrap().split('`').next().unwrap();
    let final_check = || apex(repo.path(), &Vec::from_iter(last.split(' '))).code;
    assert_eq!(final_check(), 1);

    assert_eq!(apex(repo.path(), &["fix", "--apply"]).code, 0);
    let added = "\n## Checks that CI enforces\n\n- After a change in `web`, run `cd web && npm run lint`.\n- Before you finish, run `ruff check .`.\n";
    assert_eq!(repo.read("AGENTS.md"), format!("{GUIDE}{added}"));
    let left = scan(repo.path(), &[]);
    assert!(of_rule(&left, "ci-gate-unmentioned").is_empty());
    for finding in left["findings"].as_array().unwrap() {
        apex(repo.path(), &["accept", finding["fingerprint"].as_str().unwrap(), "--reason", "Comes back soon"]);
    }
    assert_eq!(final_check(), 0);
}

#[test]
fn an_acceptance_is_valid_in_any_settings_file_and_covers_no_later_guide() {
    let reason = "It \"returns\" \\ soon\n[[accept]]";
    for settings in [
        "",
        "# Ours\r\n[history]\r\nretention_days = 7",
        "\u{feff}accept = [{ rule = \"stale-symbol\", reason = \"Old\" }]\n",
    ] {
        let repo = depot();
        repo.remove("app/routes.py").write("apex.toml", settings).commit("Drop the routes");
        let id = of_rule(&scan(repo.path(), &[]), "stale-path")[0]["id"].as_str().unwrap().to_owned();
        let accept = || (apex(repo.path(), &["accept", &id, "--reason", reason]).code, repo.read("apex.toml"));
        let first = accept();
        assert!(
            first.0 == 0 && first == accept() && first.1.starts_with(settings.trim_end_matches("]\n")),
            "{first:?}"
        );
        assert_eq!(scan(repo.path(), &[])["accepted"][0]["reason"], json!(reason));
        repo.write("app/AGENTS.md", "See `app/routes.py`.\n");
        assert_eq!(of_rule(&scan(repo.path(), &[]), "stale-path").len(), 1);
    }
}

#[test]
fn an_unknown_id_an_empty_reason_or_broken_settings_change_nothing() {
    let repo = depot();
    scan(repo.path(), &[]);
    repo.write("apex.toml", "since = [");
    for (id, reason, cause) in
        [("F-099", "Why", "no finding F-099"), ("F-001", " ", "reason is empty"), ("F-001", "Why", "apex.toml:1")]
    {
        let run = apex(repo.path(), &["accept", id, "--reason", reason, "--out", ".apex"]);
        assert!(run.code == 2 && run.stderr.contains(cause) && repo.read("apex.toml") == "since = [", "{}", run.stderr);
    }
}
