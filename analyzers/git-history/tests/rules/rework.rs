use super::*;

#[test]
fn fixes_cluster_in_a_file_but_not_where_they_are_usual_or_cosmetic() {
    let repo = TestRepo::new();
    repeat(repeat(repo.background(16), 6, &["src/pay.py"], "Fix rounding"), 6, &["src/text.py"], "Fix typo");
    assert_eq!(subjects(&repo, "fix-hotspot"), ["src/pay.py"]);
    let all_fixes = TestRepo::new();
    assert_eq!(
        subjects(repeat(repeat(&all_fixes, 6, &["a.py"], "Fix it"), 6, &["b.py"], "Fix it"), "fix-hotspot"),
        NONE
    );
}

#[test]
fn the_file_with_the_most_fixes_is_named_even_at_the_usual_rate() {
    let repo = TestRepo::with(&[("big.py", &"x = 1\n".repeat(100))]);
    assert_eq!(
        subjects(repeat(repeat(&repo, 30, &["ui.py"], "Fix it"), 6, &["big.py"], "Fix it"), "fix-hotspot"),
        ["ui.py"]
    );
}

#[test]
fn reverts_must_recur_in_one_folder() {
    let repo = TestRepo::new();
    assert_eq!(subjects(repeat(repo.background(12), 2, &["sync/a.py"], "Revert \"Cache it\""), "revert-cluster"), NONE);
    assert_eq!(subjects(repeat(&repo, 1, &["sync/a.py"], "Revert \"Batch it\""), "revert-cluster"), ["sync"]);
}

#[test]
fn follow_ups_for_one_check_are_a_chain_until_a_guide_gives_the_command() {
    let repo = TestRepo::with(&[(
        ".github/workflows/ci.yml",
        "on: push\njobs:\n  a:\n    steps:\n      - run: cargo clippy\n",
    )]);
    assert_eq!(subjects(repeat(&repo, 4, &["a.rs"], "fix clippy warnings"), "fixup-chain"), ["cargo clippy"]);
    assert_eq!(subjects(repo.write("AGENTS.md", "Run `cargo clippy`."), "fixup-chain"), NONE);
}

#[test]
fn rework_is_the_agents_only_if_others_fare_better_there() {
    let history = |after_people: &str, fix_is_related: bool| {
        let repo = TestRepo::new();
        let write = |file: &str, version: String| repo.write(file, format!("CURRENT_VERSION = '{version}'\n"));
        for round in 0..10 {
            write("sync/a.py", format!("draft {round}"))
                .commit("Extend\n\nCo-authored-by: Claude <noreply@anthropic.com>");
            if fix_is_related { write("sync/a.py", format!("final {round}")) } else { repo.touch(&["sync/a.py"]) }
                .commit("Fix it");
            write("sync/b.py", format!("draft {round}")).commit("Extend");
            write("sync/b.py", format!("final {round}")).commit(after_people).wait_days(8);
        }
        subjects(&repo, "agent-rework")
    };
    assert_eq!(history("Extend", true), ["sync"]);
    assert_eq!(history("Extend", false), NONE);
    assert_eq!(history("Fix it", true), NONE);
}

#[test]
fn fixes_in_one_burst_are_the_rounds_of_one_review() {
    let repo = TestRepo::new();
    (0..24).for_each(|_| _ = repo.wait_days(7).background(1));
    (0..6).for_each(|_| _ = repo.touch(&["src/pay.py"]).commit("Fix rounding"));
    assert_eq!(subjects(&repo, "fix-hotspot"), NONE);
}
