//! The demo repository shows what the README says that it shows.

use std::process::Command;

use crate::support::*;

#[test]
fn the_demo_has_a_finding_from_each_kind_of_evidence() {
    let demo = TestRepo::without_git();
    let built =
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/demo.sh")).arg(demo.path()).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let findings = scan(demo.path(), &["--logs", "agent-logs"]);
    let joined = crate::support::of_rule(&findings, "hidden-prerequisite")[0]["evidence"].to_string();
    for place in ["AGENTS.md:5", ".github/workflows/ci.yml:7", "session-1.jsonl:2"] {
        assert!(joined.contains(place), "{joined}");
    }
    assert_eq!(findings["marks"][0]["key"], "fixes:shop/tax.py");
    let mut rules: Vec<&str> =
        findings["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap()).collect();
    rules.sort_unstable();
    assert_eq!(
        rules,
        ["broken-hook", "ci-gate-unmentioned", "hidden-coupling", "hidden-prerequisite", "stale-path", "stale-symbol"]
    );
}
