use super::*;

fn coupled(files: &[(&str, &str)]) -> TestRepo {
    let repo = TestRepo::with(files);
    repeat(repo.background(24), 7, &[files[0].0, files[1].0], "Add a field");
    repo
}

#[test]
fn coupling_is_hidden_until_an_import_a_name_or_a_guide_shows_it() {
    let repo = coupled(&[("api/schema.py", ""), ("jobs/export.py", "")]);
    assert_eq!(subjects(&repo, "hidden-coupling"), ["api/schema.py + jobs/export.py"]);
    repo.write("AGENTS.md", "```\napi/schema.py\njobs/export.py\n```");
    assert!(
        repo.problems(&GitHistory, "hidden-coupling")[0]
            .action
            .example_fix
            .as_ref()
            .unwrap()
            .contains("When you change")
    );
    assert_eq!(
        subjects(repo.write("AGENTS.md", "Change `schema.py` and `export.py` together."), "hidden-coupling"),
        NONE
    );
    assert_eq!(
        subjects(repo.write("AGENTS.md", "Make each change in:\n\n- `api/`\n- `jobs/`\n"), "hidden-coupling"),
        NONE
    );
    assert_eq!(
        subjects(repo.write("AGENTS.md", "").write("jobs/export.py", "import api.schema\n"), "hidden-coupling"),
        NONE
    );
    assert_eq!(subjects(&coupled(&[("site/configDe.ts", ""), ("site/configFr.ts", "")]), "hidden-coupling"), NONE);
    assert_eq!(subjects(&coupled(&[("web/cart.ts", ""), ("web/cart.css", "")]), "hidden-coupling"), NONE);
}

#[test]
fn implementations_are_coupled_through_their_interface() {
    let implementation = |name: &str| format!("package s\ntype {name} struct{{}}\nvar _ Storage = {name}{{}}\n");
    let repo = TestRepo::with(&[
        ("s/api.go", "package s\ntype Storage interface{}\n"),
        ("s/disk.go", &implementation("Disk")),
        ("s/cloud.go", &implementation("Cloud")),
    ]);
    repeat(repo.background(40), 6, &["s/api.go", "s/disk.go", "s/cloud.go"], "Add a method");
    repeat(repeat(&repo, 5, &["s/disk.go"], "Tune"), 5, &["s/cloud.go"], "Tune");
    assert!(repo.problems(&GitHistory, "hidden-coupling")[0].title.starts_with("`api.go`, `cloud.go` and `disk.go`"));
}

#[test]
fn a_companion_is_forgotten_when_later_commits_keep_catching_it_up() {
    let repo = TestRepo::with(&[("Makefile", "record:\n\trm -r agent/testdata\n"), ("agent/testdata/a.yaml", "")]);
    for _ in 0..3 {
        repo.background(3)
            .touch(&["agent/prompts/main.md"])
            .commit("Reword")
            .touch(&["agent/testdata/a.yaml"])
            .commit("Re-record cassettes");
    }
    let example = repo.problems(&GitHistory, "forgotten-companion").remove(0).action.example_fix;
    assert_eq!(
        example.as_deref(),
        Some("After changing `agent/prompts`, run `make record` and commit `agent/testdata`.")
    );
    assert_eq!(
        subjects(repo.write("AGENTS.md", "Re-record the cassettes after prompt changes."), "forgotten-companion"),
        NONE
    );
}

#[test]
fn a_companion_that_changes_with_its_cause_is_not_forgotten() {
    let repo = TestRepo::new();
    repeat(repo.background(9), 4, &["agent/prompts/main.md", "agent/testdata/a.yaml"], "Update the prompt");
    assert_eq!(subjects(&repo, "forgotten-companion"), NONE);
}

#[test]
fn a_convention_is_unwritten_until_a_guide_states_it() {
    let repo = TestRepo::new();
    assert_eq!(subjects(repeat(&repo, 20, &["a.py", "CHANGELOG.md"], "Extend"), "unwritten-convention"), ["changelog"]);
    assert_eq!(subjects(repo.write("AGENTS.md", "Update the changelog."), "unwritten-convention"), NONE);
    repo.write("docs/pulls.md", "Update the changelog.");
    assert_eq!(subjects(repo.write("AGENTS.md", "Follow `docs/pulls.md`."), "unwritten-convention"), NONE);
    assert_eq!(subjects(repo.write("AGENTS.md", "").background(8), "unwritten-convention"), NONE);
}

#[test]
fn a_silo_is_one_authors_undocumented_folder_in_a_team() {
    let repo = TestRepo::new();
    assert_eq!(subjects(repeat(&repo, 15, &["billing/pay.py"], "Extend"), "knowledge-silo"), NONE);
    for author in ["Kim", "Lee"].repeat(5) {
        repo.touch(&["web/app.py"]).commit_as(author, "Extend");
    }
    assert_eq!(subjects(&repo, "knowledge-silo"), ["billing"]);
    assert_eq!(subjects(repo.write("billing/pay.py", "\"\"\"Takes payments.\"\"\"\n"), "knowledge-silo"), NONE);
}

#[test]
fn a_migration_has_stalled_when_new_files_still_take_the_old_way() {
    let repo = TestRepo::new();
    let add = |library: &str| {
        (0..3).for_each(|index| {
            _ = repo.write(&format!("use_{library}{index}.py"), format!("import {library}\n")).commit("Add a client")
        })
    };
    repo.commit("Migrate from requests to httpx");
    add("httpx");
    assert_eq!(subjects(&repo, "stalled-migration"), NONE);
    add("requests");
    assert_eq!(subjects(&repo, "stalled-migration"), ["requests to httpx"]);
}

#[test]
fn a_move_between_languages_is_no_move_between_their_libraries() {
    let repo = TestRepo::new();
    repo.commit("Convert the cart from java to kotlin");
    for (index, library) in ["java", "kotlin"].repeat(3).into_iter().enumerate() {
        repo.write(&format!("Part{index}.kt"), format!("import {library}.io.File\n")).commit("Add a part");
    }
    assert_eq!(subjects(&repo, "stalled-migration"), NONE);
}

#[test]
fn a_swift_extension_is_linked_to_the_files_that_use_its_members() {
    let extension = "extension UserDefaults {\n    var hasSeenTour: Bool { true }\n}\n";
    let pair = |user: &str| {
        subjects(&coupled(&[("App/Support/Keys.swift", extension), ("App/Tour/Guide.swift", user)]), "hidden-coupling")
            .len()
    };
    assert_eq!([pair("let a = 1\n"), pair("let a = defaults.hasSeenTour\n")], [1, 0]);
}

#[test]
fn a_link_to_the_commit_conventions_states_them() {
    let repo = TestRepo::new();
    assert_eq!(subjects(repeat(&repo, 20, &["a.py"], "feat: extend"), "unwritten-convention"), ["commit-format"]);
    assert_eq!(
        subjects(
            repo.write("AGENTS.md", "See [Commit message conventions](https://example.com)."),
            "unwritten-convention"
        ),
        NONE
    );
}

const PAIR: [(&str, &str); 2] = [("api/schema.py", ""), ("jobs/export.py", "")];

#[test]
fn coupling_is_a_finding_once_fixes_have_had_to_catch_up() {
    let repo = coupled(&PAIR);
    for is_finding in [false, true] {
        repeat(repeat(&repo, 1, &[PAIR[0].0], "Add a field"), 1, &[PAIR[1].0], "Fix the export");
        repeat(repo.background(8), 1, &[PAIR[0].0, PAIR[1].0], "Add a field");
        assert_eq!(speaks(&repo, "hidden-coupling"), [is_finding]);
    }
}

#[test]
fn coupling_that_has_ended_is_none() {
    let both = [PAIR[0].0, PAIR[1].0];
    assert_eq!(subjects(repeat(&coupled(&PAIR), 1, &both, "Extract the list of fields"), "hidden-coupling"), NONE);
    assert_eq!(subjects(repeat(coupled(&PAIR).wait_days(30), 3, &both[..1], "Add a field"), "hidden-coupling"), NONE);
}

#[test]
fn what_a_tool_or_a_framework_ties_together_is_not_hidden() {
    for files in [
        &[("db/schema.ts", ""), ("db/meta/_journal.json", "")][..],
        &[("app/billing.rb", ""), ("config/locales/en.yml", "")],
        &[("app/orders_controller.rb", ""), ("views/orders/show.erb", "")],
        &[("api/routes.py", ""), ("web/paths.json", ""), ("Makefile", "paths:\n\tpython dump.py > web/paths.json\n")],
        &[PAIR[0], PAIR[1], ("AGENTS.md", "After editing `schema.py`, run `make generate`.")],
        &[PAIR[0], PAIR[1], ("AGENTS.md", "Read `docs/a.md`."), ("docs/a.md", "Change `schema.py` with `export.py`.")],
    ] {
        assert_eq!(subjects(&coupled(files), "hidden-coupling"), NONE, "{files:?}");
    }
}

#[test]
fn a_companion_is_a_finding_only_with_a_task_that_writes_it_and_that_no_guide_leads_to() {
    let repo = TestRepo::with(&[("ui/snapshots/a.txt", "")]);
    for _ in 0..3 {
        repo.background(3).touch(&["ui/view.py"]).commit("Reword");
        repo.touch(&["ui/snapshots/a.txt"]).commit("Update snapshots");
    }
    let with_tasks = |makefile: &str| speaks(repo.write("Makefile", makefile), "forgotten-companion");
    assert_eq!(with_tasks("snapshots:\n\tjest ui\n"), [false]);
    assert_eq!(with_tasks("snapshots:\n\tjest -u ui\n"), [true]);
    repo.write("AGENTS.md", "Finish with `make ready`.");
    assert!(with_tasks("ready: snapshots\nsnapshots:\n\tjest -u ui\n").is_empty());
}

#[test]
fn a_convention_may_be_stated_in_other_words_or_other_places() {
    let repo = TestRepo::with(&[("docs/team/git.md", "Use Conventional Commits."), ("bin/commit", "npx commitlint")]);
    assert_eq!(speaks(repeat(&repo, 20, &["a.py"], "feat: extend"), "unwritten-convention"), [false]);
    for guide in ["Commit types: feat, fix", "Our rules are in `docs/team/`.", "Commit with `bin/commit`."] {
        assert_eq!(subjects(repo.write("AGENTS.md", guide), "unwritten-convention"), NONE, "{guide}");
    }
    repo.write("AGENTS.md", "")
        .write(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nStart with `fix:`.");
    assert_eq!(subjects(&repo, "unwritten-convention"), NONE);
}

#[test]
fn the_form_of_subjects_is_a_finding_once_agents_miss_it() {
    let repo = TestRepo::new();
    repeat(&repo, 30, &["a.py"], "feat: extend");
    repeat(&repo, 5, &["a.py"], "Extend\n\nCo-Authored-By: Claude <noreply@anthropic.com>");
    assert_eq!(speaks(&repo, "unwritten-convention"), [true]);
}

#[test]
fn what_translators_send_catches_nothing_up() {
    let found = |subject: &str| {
        let repo = TestRepo::with(&[("ui/locales/de.json", "")]);
        for _ in 0..3 {
            repo.background(3).touch(&["ui/view.py"]).commit("Reword").touch(&["ui/locales/de.json"]).commit(subject);
        }
        subjects(&repo, "forgotten-companion").len()
    };
    assert_eq!([found("Update translations"), found("New Crowdin updates")], [1, 0]);
}
