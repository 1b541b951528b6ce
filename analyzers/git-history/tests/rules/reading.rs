use apex_workspace::{Analyzer, Scan};

use super::*;

#[test]
fn activity_follows_renames_and_leaves_out_merges_bots_sweeps_and_lockfiles() {
    let code = "def one(): pass\ndef two(): pass\ndef three(): pass\n";
    let repo = TestRepo::with(&[("old.py", code), ("uv.lock", "")]);
    repo.rename("old.py", "new.py").write("new.py", format!("{code}def four(): pass\n")).commit("Fix and rename");
    repo.touch(&["new.py"]).commit_as("renovate[bot]", "Update");
    repo.touch(&["new.py"]).commit("chore: auto-update files");
    (0..31).fold(repo.touch(&["new.py"]), |repo, index| repo.touch(&[&format!("sweep/{index}.py")])).commit("Reformat");
    repo.git(&["checkout", "-q", "-b", "side"]);
    repo.touch(&["new.py"]).commit("Extend").git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "side", "-m", "Merge the fix"]);
    let activity = repo.analyze(&GitHistory).activity;
    assert_eq!(
        activity.iter().map(|(file, seen)| (file.as_str(), seen.commits, seen.fixes)).collect::<Vec<_>>(),
        [("new.py", 3, 1)]
    );
}

#[test]
fn the_mailmap_joins_authors_and_only_cited_ones_are_impacted() {
    let repo = TestRepo::with(&[
        (".mailmap", "Kim <Kim@example.com> <Alias@example.com>\n"),
        (".github/workflows/ci.yml", "on: push\njobs:\n  a:\n    steps:\n      - run: ruff check\n"),
    ]);
    repo.background(30);
    for author in ["Kim", "Alias", "Lee", "Kim", "Lee"] {
        repo.touch(&["src/pay.py"]).commit_as(author, "Fix lint errors");
    }
    let mut analysis = repo.analyze(&GitHistory);
    let cited = analysis.problems.iter().flat_map(|problem| &problem.evidence).map(|item| item.location.clone());
    let cited = cited.collect();
    GitHistory.measure_cited(
        &mut analysis,
        &cited,
        &Scan { workspace: &repo.open(), now: Default::default(), offline: true },
    );
    assert_eq!(
        ["commit_authors_impacted", "authors_seen"].map(|metric| analysis.scope.metric(metric)),
        [Some(2), Some(3)]
    );
}

#[test]
fn hotspots_rank_busy_code_above_large_idle_code_and_leave_out_tests() {
    let repo = TestRepo::with(&[
        ("idle.py", &"x = 1\n".repeat(200)),
        ("busy.py", &"x = 1\n".repeat(100)),
        ("test_busy.py", ""),
    ]);
    let hotspots = repeat(&repo, 5, &["busy.py", "test_busy.py"], "Fix it").analyze(&GitHistory).hotspots;
    assert_eq!(hotspots.iter().map(|spot| spot.path.as_str()).collect::<Vec<_>>(), ["busy.py", "idle.py"]);
    assert!(hotspots[0].reasons.contains(&"5 bug fixes".to_owned()));
}
