use super::*;

#[test]
fn fixes_cluster_in_a_file_but_not_where_they_are_usual_or_cosmetic() {
    let repo = TestRepo::with(&[("src/pay.py", ""), ("src/text.py", "")]);
    repeat(
        repeat(repo.wait_days(8).background(16), 6, &["src/pay.py"], "Fix rounding"),
        6,
        &["src/text.py"],
        "Fix typo",
    );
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
        subjects(repeat(repeat(&repo, 40, &["ui.py"], "Fix it"), 6, &["big.py"], "Fix it"), "fix-hotspot"),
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
fn fixes_in_one_burst_are_the_rounds_of_one_review() {
    let repo = TestRepo::new();
    (0..24).for_each(|_| _ = repo.wait_days(7).background(1));
    (0..6).for_each(|_| _ = repo.touch(&["src/pay.py"]).commit("Fix rounding"));
    assert_eq!(subjects(&repo, "fix-hotspot"), NONE);
}

#[test]
fn a_file_whose_version_number_each_fix_raises_is_not_what_breaks() {
    let fixed_by = |line: &str| {
        let repo = TestRepo::new();
        repo.background(24);
        (0..8)
            .for_each(|at| _ = repo.wait_days(7).write("src/db.py", format!("{line} = {at}\n")).commit("Fix parsing"));
        subjects(&repo, "fix-hotspot").len()
    };
    assert_eq!([fixed_by("CONNECTION_LIMIT"), fixed_by("STORED_DATA_VERSION")], [1, 0]);
}

#[test]
fn the_review_of_a_new_file_is_no_cluster_and_a_refactoring_ends_one() {
    let repo = TestRepo::new();
    repeat(repo.background(30), 6, &["src/pay.py"], "Fix rounding");
    assert_eq!(subjects(&repo, "fix-hotspot"), NONE);
    assert_eq!(speaks(repeat(repo.wait_days(7), 5, &["src/pay.py"], "Fix rounding"), "fix-hotspot"), [false]);
    assert_eq!(
        subjects(repeat(repo.wait_days(30), 1, &["src/pay.py"], "Rewrite payments in cents"), "fix-hotspot"),
        NONE
    );
}

#[test]
fn follow_ups_are_a_finding_only_with_a_command_to_give() {
    let repo = TestRepo::new();
    assert_eq!(speaks(repeat(&repo, 4, &["a.rs"], "fix clippy warnings"), "fixup-chain"), [false]);
    repo.write(".github/workflows/ci.yml", "on: push\njobs:\n  a:\n    steps:\n      - run: cargo clippy\n");
    assert_eq!(speaks(&repo, "fixup-chain"), [true]);
}
