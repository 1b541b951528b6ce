//! One cause is one finding, across files and rules.

use crate::shop::{GUIDES, outline, places, renamed_in_three_guides, scan, shop};
use crate::support::apex;

#[test]
fn one_rename_in_three_guides_is_one_finding_whose_action_covers_them_all() {
    let repo = renamed_in_three_guides();
    let findings = scan(&repo);
    assert_eq!(outline(&findings), ["stale-path | path:src/rates.py | agent_context"]);
    let finding = &findings["findings"][0];
    assert_eq!(
        finding["title"],
        "`.github/copilot-instructions.md` and 2 other files name `src/rates.py`, but the path is `src/tariffs.py`"
    );
    assert_eq!(places(finding), GUIDES.map(|guide| format!("{guide}:1")));
    assert_eq!(
        finding["action"]["title"],
        "Change `src/rates.py` to `src/tariffs.py` in `.github/copilot-instructions.md`, `AGENTS.md` and `GEMINI.md`"
    );
    assert_eq!(apex(repo.path(), &["fix", "--apply"]).code, 0);
    assert_eq!(outline(&scan(&repo)), [""; 0]);
}

#[test]
fn what_one_commit_broke_is_one_finding_across_rules_and_analyzers() {
    let repo = shop(&[
        ("AGENTS.md", "Run `make test`, after `make seed`.\nRound with `round_money()`.\n"),
        ("CONTRIBUTING.md", "Read `src/money.py` first.\n"),
        ("Makefile", "test:\n\tpytest\nseed:\n\tpython seed.py\n"),
        ("src/money.py", "def round_money(amount):\n    return amount\n"),
    ]);
    repo.remove("src").write("Makefile", "test:\n\tpytest\n").commit("Drop the money");
    let findings = scan(&repo);
    assert_eq!(
        outline(&findings),
        ["stale-command | command:seed doc-reference:src/money.py symbol:round_money | source_code agent_context"]
    );
    assert_eq!(
        findings["findings"][0]["title"],
        format!(
            "`AGENTS.md` and `CONTRIBUTING.md` name 1 command, 1 path and 1 symbol that commit {} moved or removed",
            &repo.head()[..7]
        )
    );
}

#[test]
fn gathering_never_makes_more_findings_than_there_are_guides() {
    for (in_agents, in_gemini, expected) in [
        ("a b c", "", &["a b c"][..]),
        ("a", "b", &["a", "b"]),
        ("a b c", "a", &["a", "b c"]),
        ("a b", "a b", &["a b"]),
        ("a b", "a c", &["a b", "c"]),
    ] {
        let guide = |names: &str, verb: &str| {
            names
                .split_whitespace()
                .fold("Run `make test`.\n".to_owned(), |text, name| format!("{text}{verb} `src/{name}.py`.\n"))
        };
        let repo = shop(&[("AGENTS.md", &guide(in_agents, "See")), ("GEMINI.md", &guide(in_gemini, "Read"))]);
        ["a", "b", "c"].iter().for_each(|name| _ = repo.write(&format!("src/{name}.py"), name));
        repo.commit("Add the code");
        ["a", "b", "c"].iter().for_each(|name| _ = repo.remove(&format!("src/{name}.py")).commit("Remove a file"));
        let short = |line: &String| line.split(" | ").nth(1).unwrap().replace("path:src/", "").replace(".py", "");
        let mut found: Vec<String> =
            outline(&scan(&repo)).iter().filter(|line| line.starts_with("stale")).map(short).collect();
        found.sort();
        assert_eq!(found, expected, "{in_agents} and {in_gemini}");
    }
}
