//! How findings are gathered or joined makes nothing new or fixed.

use apex_model::digest::sha256_hex;
use serde_json::{Value, json};

use crate::logs::thrice;
use crate::shop::{new_and_fixed, renamed_in_three_guides, scan, scan_with_logs, shop};
use crate::support::{self, TestRepo};

/// Writes a baseline as the first release did: one finding for each rule and group, with keys and nothing else.
fn write_old_baseline(repo: &TestRepo, mut findings: Value, old: &[(&str, &str, &str)]) {
    let model = findings["findings"][0].clone();
    let finding = |(rule, scope, key): &(&str, &str, &str)| {
        let mut finding = model.clone();
        finding.as_object_mut().unwrap().remove("problems");
        finding["fingerprint"] = json!(sha256_hex(format!("{rule}:{scope}"))[..16]);
        (finding["rule"], finding["keys"]) = (json!(rule), json!([key]));
        finding
    };
    findings["findings"] = old.iter().map(finding).collect();
    findings.as_object_mut().unwrap().remove("left_out");
    repo.write(".apex/old.json", findings.to_string());
}

#[test]
fn three_findings_of_the_first_release_match_the_one_that_gathers_them() {
    let repo = renamed_in_three_guides();
    let old = crate::shop::GUIDES.map(|guide| ("stale-path", guide, "path:src/rates.py"));
    for (known, expected) in [(3, [0, 0]), (2, [1, 0])] {
        write_old_baseline(&repo, scan(&repo), &old[..known]);
        assert_eq!(new_and_fixed(&support::scan(repo.path(), &["--baseline", ".apex/old.json"])), expected);
    }
}

#[test]
fn findings_of_the_first_release_match_when_they_are_joined_or_parted() {
    let repo = shop(&[
        ("AGENTS.md", "Run `make test`, and `make lint` before you commit.\n"),
        ("package.json", "{}"),
        ("src/db.py", "import os\nURL = os.environ['DATABASE_URL']\n"),
    ]);
    let sessions = thrice(|log| {
        log.fail("pytest", "E   KeyError: 'DATABASE_URL'").fail("npm run lint", r#"npm error Missing script: "lint""#)
    });
    let old = [
        ("undocumented-env-var", "variables", "prerequisite:DATABASE_URL"),
        ("recurring-setup-error", "variable:DATABASE_URL", "variable:DATABASE_URL"),
        ("stale-command", "AGENTS.md", "command:lint"),
    ];
    write_old_baseline(&repo, scan_with_logs(&repo, &sessions, &[]), &old);
    assert_eq!(new_and_fixed(&scan_with_logs(&repo, &sessions, &["--baseline", ".apex/old.json"])), [0, 0]);
}

#[test]
fn a_key_that_the_first_release_redacted_still_matches() {
    let repo = shop(&[("AGENTS.md", "Run `make test` and `make token:rotate-v2`.\n")]);
    write_old_baseline(&repo, scan(&repo), &[("stale-command", "AGENTS.md", "command:token:[redacted]")]);
    assert_eq!(new_and_fixed(&support::scan(repo.path(), &["--baseline", ".apex/old.json"])), [0, 0]);
}

#[test]
fn a_further_place_is_new_and_is_the_one_that_is_marked() {
    let repo = renamed_in_three_guides();
    let sessions = thrice(|log| log.miss("src/rates.py"));
    scan_with_logs(&repo, &sessions, &[]);
    repo.write("CLAUDE.md", "# Claude\n\nLook into `src/rates.py`, and run `make test`.\n");
    assert_eq!(new_and_fixed(&scan_with_logs(&repo, &sessions, &["--baseline", ".apex"])), [1, 0]);
    assert!(support::apex(repo.path(), &["merge", "--format", "github"]).stdout.contains("file=CLAUDE.md,line=3,"));

    repo.write("CLAUDE.md", "@AGENTS.md\n");
    let findings = scan_with_logs(&repo, &sessions, &["--baseline", ".apex"]);
    assert_eq!(
        (new_and_fixed(&findings), &findings["baseline"]["changed"][0]["fixed_keys"]),
        ([0, 0], &json!(["path:src/rates.py"]))
    );
}
