//! A quiet rule makes marks on the code map, until the settings or a second source make it speak.

use serde_json::{Value, json};

use crate::shop::{new_and_fixed, shop};
use crate::support::{self, TestRepo, apex, of_rule};

fn large_file() -> TestRepo {
    let repo =
        shop(&[("src/big.py", &"value = 'long enough to fill a whole line of the file, or nearly'\n".repeat(2000))]);
    (0..3).for_each(|_| _ = repo.touch(&["src/big.py"]).commit("Work"));
    repo
}

fn scan(repo: &TestRepo, flags: &[&str]) -> Value {
    support::scan(repo.path(), &[&["--only", "source-code"], flags].concat())
}

/// How many findings, marks and acceptances there are.
fn tally(findings: &Value) -> [usize; 3] {
    ["findings", "marks", "accepted"].map(|list| findings[list].as_array().unwrap().len())
}

#[test]
fn settings_turn_a_mark_into_a_finding_or_take_it_away() {
    let repo = large_file();
    let findings = scan(&repo, &[]);
    assert_eq!((tally(&findings), &findings["marks"][0]["paths"]), ([0, 1, 0], &json!(["src/big.py"])));
    for (settings, expected) in [
        ("rules.oversized-file.enabled = true", [1, 0, 0]),
        ("rules.oversized-file.impact = 7", [1, 0, 0]),
        ("rules.oversized-file.enabled = false", [0, 0, 0]),
        ("[[accept]]\nrule = 'oversized-file'\nreason = 'a table'", [0, 0, 1]),
    ] {
        assert_eq!(tally(&scan(repo.write("apex.toml", settings), &[])), expected, "{settings}");
    }
}

#[test]
fn a_finding_that_became_a_mark_is_not_fixed() {
    let repo = large_file();
    let mut before = scan(repo.write("apex.toml", "rules.oversized-file.enabled = true"), &[]);
    // As the first release wrote it.
    before["findings"][0].as_object_mut().unwrap().remove("problems");
    before.as_object_mut().unwrap().retain(|field, _| !["marks", "left_out"].contains(&field.as_str()));
    repo.write("apex.toml", "").write(".apex/before.json", before.to_string());

    let findings = scan(&repo, &["--baseline", ".apex/before.json"]);
    assert_eq!(new_and_fixed(&findings), [0, 0]);
    assert_eq!(findings["baseline"]["marked"][0]["keys"], json!(["size:src/big.py"]));
    assert_eq!(findings["trend"][1]["since_previous"]["fixed"], json!([]));
    assert!(apex(repo.path(), &["diff", ".apex/before.json", ".apex"]).stdout.contains("1 moved to the code map"));

    let split = scan(repo.write("src/big.py", "value = 1\n"), &["--baseline", ".apex/before.json"]);
    assert_eq!(new_and_fixed(&split), [0, 1]);
}

#[test]
fn a_new_mark_fails_no_build() {
    let repo = shop(&[]);
    scan(&repo, &[]);
    repo.write("public/app.min.js", "var a=1;".repeat(70_000));
    let findings = scan(&repo, &["--baseline", ".apex", "--fail-on", "low"]);
    assert_eq!((of_rule(&findings, "search-noise").len(), &findings["marks"][0]["rule"]), (0, &json!("search-noise")));
}
