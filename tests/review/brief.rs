use crate::logs::{self, Log};
use crate::shop::*;
use crate::support::{TestRepo, apex, json, repo_with_renamed_file};

#[track_caller]
fn brief(repo: &TestRepo, flags: &[&str]) -> String {
    let run = apex(repo.path(), &[&["review", "brief", "--offline"], flags].concat());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    run.stdout
}

/// The entries of one list.
fn entries<'a>(brief: &'a str, title: &str) -> Vec<&'a str> {
    let (_, rest) = brief.split_once(&format!("\n## {title}\n")).unwrap();
    rest.split("\n## ").next().unwrap().lines().filter_map(|line| line.strip_prefix("- ")).collect()
}

const PASSAGES: &str = "Passages that apex could not check";

#[test]
fn it_holds_what_is_known_and_writes_nothing() {
    let repo = repo_with_renamed_file();
    let text = brief(&repo, &[]);
    assert!(!repo.path().join(".apex").exists() && text.contains("\n    apex review submit ANSWER.json\n"));
    assert!(
        entries(&text, "What apex has found")
            .iter()
            .any(|entry| entry.ends_with("(`AGENTS.md:3`; `path:src/routes.py`)"))
    );

    let repo = shop();
    submit(&repo, &[item()]);
    assert_eq!(
        entries(&brief(&repo, &[]), "What earlier reviews found"),
        ["`review:routes` at `AGENTS.md:6`: `AGENTS.md says to list routes by hand`"]
    );
}

#[test]
fn passages_rank_by_how_often_they_load_and_by_the_commits_since_they_were_written() {
    let passage = |name: &str| format!("## {name}\n\nAll of that logic is kept in `src/{name}.py` today.\n\n");
    let skill = format!("---\nname: pay\ndescription: Pays\n---\n{}", passage("busy"));
    let repo = TestRepo::with(&[
        ("AGENTS.md", &(passage("calm") + &passage("busy"))),
        (".claude/skills/pay/SKILL.md", &skill),
        ("src/calm.py", ""),
        ("src/busy.py", ""),
        ("src/fresh.py", ""),
    ]);
    (0..3).for_each(|_| _ = repo.touch(&["src/busy.py", "src/fresh.py"]).commit("Work"));
    repo.write("AGENTS.md", passage("fresh") + &passage("calm") + &passage("busy")).commit("Add a passage");
    let text = brief(&repo, &[]);
    let ranked = entries(&text, PASSAGES);
    assert_eq!(
        ranked[..2],
        [
            "`AGENTS.md:9-11` `busy`: 1 statement. 3 commits since in `src/busy.py`",
            "`.claude/skills/pay/SKILL.md:5-7` `busy`: 1 statement. 3 commits since in `src/busy.py`",
        ]
    );
    assert_eq!(ranked[2], "`AGENTS.md:1-3` `fresh`: 1 statement");
}

#[test]
fn it_fits_its_budget_and_counts_what_it_leaves_out() {
    let repo = shop();
    (0..150).for_each(|number| {
        _ = repo.write(&format!("p{number}/AGENTS.md"), format!("# P\n\nAlways call `f{number}()`.\n"))
    });
    let too_small = apex(repo.path(), &["review", "brief", "--offline", "--budget", "100"]);
    assert_eq!((too_small.code, too_small.stdout.as_str()), (2, ""));
    let least: usize = apex_model::regex!("[0-9]+").find(&too_small.stderr).unwrap().as_str().parse().unwrap();
    for budget in [least, least + 1000] {
        let text = brief(&repo, &["--budget", &budget.to_string()]);
        assert!((budget - 100..=budget).contains(&text.chars().count().div_ceil(4)), "{budget}");
        for title in ["The guides", PASSAGES] {
            let listed = entries(&text, title);
            assert_eq!(listed[listed.len() - 1], format!("Left out: {} more.", 151 - (listed.len() - 1)));
        }
    }
}

#[test]
fn it_leads_to_shared_modules_that_no_guide_names_and_to_large_changes() {
    let repo = TestRepo::with(&[("AGENTS.md", "Log through `lib/log`.\n"), ("lib/money.py", ""), ("lib/log.py", "")]);
    (0..5).for_each(|number| _ = repo.write(&format!("app/a{number}.py"), "import lib.money\nimport lib.log\n"));
    repo.commit("Replace floats with cents");
    let text = brief(&repo, &[]);
    assert_eq!(entries(&text, "Shared modules"), ["`lib/money.py`, imported by 5 files"]);
    assert!(entries(&text, "Large changes")[0].ends_with("5 source files in `app`: `Replace floats with cents`"));
}

#[test]
fn it_names_where_sessions_struggled_unless_a_finding_says_why() {
    let story = |id| Log::new(id).fail("make lint", "it broke").miss("src/pay.py");
    let struggles = |ids: &[&'static str]| {
        let folder = logs::folder_of(&Vec::from_iter(ids.iter().copied().map(story)));
        entries(&brief(&logs::shop(), &["--logs", logs::text(folder.path())]), "Where sessions struggled").join("\n")
    };
    let failed = |number| format!("`make lint` failed in {number} of the {number} sessions that ran it");
    assert_eq!(struggles(&["a"]), "");
    assert_eq!(struggles(&["a", "b"]), format!("{}\n2 sessions met the error `path:src/pay.py`", failed(2)));
    assert_eq!(struggles(&["a", "b", "c"]), failed(3));
}

#[test]
fn the_example_in_the_brief_is_an_answer_that_is_kept() {
    let guide = format!("{}2. Add the handler to `ROUTES`\n", "\n".repeat(30));
    let app = format!("{}ROUTES = discover(app)\napp.mount(ROUTES)\n", "\n".repeat(7));
    let repo = TestRepo::with(&[("AGENTS.md", &guide), ("src/app.py", &app)]);
    let text = brief(&repo, &[]);
    let example = text.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(json(&send(&repo, example, &["--format", "json"]))["kept"][0]["rule"], RULE);
}
