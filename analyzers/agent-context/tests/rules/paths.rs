use apex_files::encoding::encode_like;
use apex_model::Change;

use super::*;

/// The stale paths of a guide that was written while `gone` existed.
fn after_removing(gone: &str, guide: impl AsRef<[u8]>) -> Vec<String> {
    let repo = TestRepo::new();
    repo.write("AGENTS.md", guide).write("src/app.py", "app").write(gone, "gone").commit("Start");
    subjects(repo.remove(gone).commit("Remove it"), "stale-path")
}

#[test]
fn a_removed_path_is_found_in_every_form() {
    for guide in [
        "See `src/db/pool.py`.",
        "See `src/db/pool.py:12` or `src/db/pool.py::connect`.",
        "See [the pool](src/db/pool.py#L3).",
        "The pool (src/db/pool.py) is shared.",
        "The pool is in `db/pool.py`.",
        "```sh\npython \\\n  ./src/db/pool.py\n```",
        "```console\n$ cd src && python db/pool.py\n```",
        "<rules>\nSee `src/db/pool.py`.\n</rules>",
        "To avoid leaks, use `src/db/pool.py`.",
    ] {
        assert_eq!(
            after_removing("src/db/pool.py", guide).first().map(String::as_str),
            Some("src/db/pool.py"),
            "{guide}"
        );
    }
}

#[test]
fn a_dead_folder_in_a_diagram_speaks_for_its_entries() {
    for diagram in
        ["shop/\n├── src/\n│   ├── app.py\n│   └── db/\n│       └── pool.py\n", "src/\n\tapp.py\n\tdb/\n\t\tpool.py\n"]
    {
        assert_eq!(after_removing("src/db/pool.py", format!("```\n{diagram}```\n")), ["src/db"], "{diagram}");
    }
}

#[test]
fn a_diagram_in_a_table_names_paths_below_its_rows() {
    let guide = "| Path | Holds |\n|---|---|\n| `src/` | Code |\n| `├─shop/` | The shop |\n| `│ └─cli/` | Commands |\n| `tests/` | Tests |\n";
    let files = [("AGENTS.md", guide), ("src/shop/a.py", ""), ("src/shop/cli/b.py", "b"), ("tests/cli/test_b.py", "")];
    let repo = TestRepo::with(&files);
    assert_eq!(subjects(&repo, "stale-path"), NONE);
    assert_eq!(subjects(repo.remove("src/shop/cli/b.py").commit("Drop it"), "stale-path"), ["src/shop/cli"]);
}

#[test]
fn a_path_that_the_words_around_it_disown_is_not_stale() {
    for guide in [
        "Never commit `src/db/pool.py`.",
        "## Don't\n\n- Import `src/db/pool.py`",
        "`src/db/pool.py` was removed in the rewrite.",
        "Read `src/db/pool.py` if it exists.",
        "Reading `src/db/pool.py` would have shown it.",
        "| Source | Read |\n|---|---|\n| `src/db/pool.py` | 2025-01-01 |",
        "```sh\n# BAD\npython src/db/pool.py\n```",
        "Naming it by its job instead — `src/db/pool.py` — breaks discovery.",
        "Write your notes to `src/db/pool.py`.",
        "In the upstream repository, see `src/db/pool.py`.",
        "<!-- See `src/db/pool.py`. -->",
        "```python\nopen('src/db/pool.py')\n```",
    ] {
        assert_eq!(after_removing("src/db/pool.py", guide), NONE, "{guide}");
    }
}

#[test]
fn what_was_never_there_or_is_now_ignored_is_not_stale() {
    assert_eq!(
        with_guide(&[], "Use `acme/widgets`, `path/to/x.py` and `src/<name>/a.py` for read/write.", "stale-path"),
        NONE
    );
    let repo = TestRepo::with(&[("AGENTS.md", "See `out/app.js`."), ("out/app.js", "x")]);
    assert_eq!(subjects(repo.remove("out").write(".gitignore", "out/\n").commit("Stop tracking"), "stale-path"), NONE);
}

#[test]
fn a_name_that_still_has_a_namesake_is_not_stale() {
    let repo = TestRepo::with(&[("AGENTS.md", "See `pool.py`."), ("pool.py", "x = 1")]);
    assert_eq!(subjects(repo.rename("pool.py", "db/pool.py").commit("Move"), "stale-path"), NONE);
}

#[test]
fn a_skill_for_any_project_may_name_common_files() {
    let skill = "---\nname: ui\ndescription: UI\n---\nRead `components.json` and `src/ui/button.tsx`.";
    let repo =
        TestRepo::with(&[(".agents/skills/ui/SKILL.md", skill), ("components.json", "{}"), ("src/ui/button.tsx", "x")]);
    repo.remove("components.json").remove("src").commit("Drop the UI");
    assert_eq!(subjects(&repo, "stale-path"), ["src/ui/button.tsx"]);
    assert_eq!(subjects(repo.write("skills-lock.json", r#"{"skills": {"ui": {}}}"#), "stale-path"), NONE);
}

#[test]
fn a_near_miss_needs_no_history() {
    let files = [(".golangci.yaml", ""), ("src/shop/tools/a.py", ""), ("docs/setup.md", "")];
    let found = with_guide(&files, "See `.golangci.yml`, `src/tools/` and `docs/SETUP.md`.", "stale-path");
    assert_eq!(found, [".golangci.yml", "docs/SETUP.md", "src/tools"]);
    assert_eq!(with_guide(&files, "It reads `.golangci.yml` or `.golangci.yaml`.", "stale-path"), NONE);
}

#[test]
fn an_edit_follows_renames_and_keeps_the_links_own_base() {
    let repo = TestRepo::with(&[("web/AGENTS.md", "See [it](../docs/a.md#top)."), ("docs/a.md", "Some words.\n")]);
    repo.rename("docs/a.md", "docs/b.md").commit("Rename").rename("docs", "manual").commit("Move");
    let problem = repo.problems(&AgentContext, "stale-path").remove(0);
    assert_eq!(
        problem.edits[0].change,
        Change::Replace { line: 1, at: Some(9), old: "../docs/a.md#top".into(), new: "../manual/b.md#top".into() }
    );
}

#[test]
fn how_the_guide_was_saved_changes_nothing() {
    let clean = "# Guide\n\n```sh\npython src/db/pool.py\n```\n";
    let indented = "# Guide\n\n\tpython\tsrc/db/pool.py\n";
    let respelled =
        [clean.replace('\n', "\r\n"), clean.replace("```", "~~~"), clean.replace("```", "````"), indented.to_owned()];
    let encoded = [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE"].map(|mark| encode_like(mark, clean));
    for guide in respelled.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(after_removing("src/db/pool.py", &guide), ["src/db/pool.py"], "{}", String::from_utf8_lossy(&guide));
    }
}

#[test]
fn a_folder_that_was_split_or_emptied_into_its_parent_has_no_certain_successor() {
    for (a, b) in [("cli/a.py", "cli/b.py"), ("one/a.py", "two/b.py")] {
        let repo = TestRepo::with(&[
            ("AGENTS.md", "See `cli/commands/`."),
            ("cli/commands/a.py", "first"),
            ("cli/commands/b.py", "second"),
        ]);
        repo.rename("cli/commands/a.py", a).rename("cli/commands/b.py", b).commit("Move");
        assert_eq!(repo.problems(&AgentContext, "stale-path")[0].edits, []);
    }
}

#[test]
fn a_bare_name_that_many_removed_files_had_is_a_kind_of_file() {
    let stale = |folders: usize| {
        let (repo, pages) = (TestRepo::new(), Vec::from_iter((0..folders).map(|at| format!("docs/{at}/index.md"))));
        pages.iter().fold(repo.write("AGENTS.md", "The overview is `index.md`."), |repo, page| repo.write(page, page));
        subjects(repo.commit("Start").remove("docs").commit("Drop the pages"), "stale-path").len()
    };
    assert_eq!([stale(1), stale(6)], [1, 0]);
}

#[test]
fn a_removal_that_is_not_committed_is_proof_too() {
    let start = || {
        TestRepo::with(&[
            ("src/rates.py", "RATE = 2\n"),
            ("src/app.py", ""),
            ("AGENTS.md", "Rates are in `src/rates.py`."),
        ])
    };
    let staged = start();
    let found = staged.rename("src/rates.py", "src/tariffs.py").problems(&AgentContext, "stale-path");
    assert_eq!(found[0].action.example_fix.as_deref(), Some("src/rates.py → src/tariffs.py"));
    let deleted = start();
    std::fs::remove_file(deleted.path().join("src/rates.py")).unwrap();
    assert_eq!(subjects(&deleted, "stale-path"), ["src/rates.py"]);
    deleted.git(&["update-index", "--skip-worktree", "src/rates.py"]);
    assert_eq!(subjects(&deleted, "stale-path"), NONE, "a sparse checkout only leaves it out");
}

#[test]
fn a_path_that_never_existed_is_dead_where_its_folder_does() {
    let files = [("src/api/cart.py", ""), ("src/app.py", "open('report.json')")];
    for guide in [
        "Orders are in `src/api/orders.py`.",
        "Orders are in /src/api/orders.py today.",
        "See [orders](src/api/orders.py).",
    ] {
        assert_eq!(with_guide(&files, guide, "stale-path"), ["src/api/orders.py"], "{guide}");
    }
    for guide in [
        "Create `src/api/orders.py` for them.",
        "One file each, e.g. `src/api/orders.py`.",
        "Results are in `src/report.json`.",
        "Call `/src/orders` for them.",
        "Orders are in `lib/orders.py`.",
        "Handlers are in `src/api/your_handler.py`.",
    ] {
        assert_eq!(with_guide(&files, guide, "stale-path"), NONE, "{guide}");
    }
}

#[test]
fn an_example_of_a_naming_pattern_is_no_reference() {
    let guide = "Example naming: `cart.test.js`\n\nTasks are in `tasks/task_001.txt`.\n";
    let repo =
        TestRepo::with(&[("AGENTS.md", guide), ("cart.test.js", "a"), ("tasks/task_001.txt", "b"), ("tasks/keep", "")]);
    assert_eq!(subjects(repo.remove("cart.test.js").remove("tasks/task_001.txt").commit("Tidy"), "stale-path"), NONE);
}

#[test]
fn a_dead_path_is_listed_in_every_place_of_every_guide() {
    let guide = "Rates are in `src/rates.py`.\n\n```python\nload('src/rates.py')\n```\n\nSee docs/money.md.\n\n`src/rates.py` was removed.\n";
    let repo = TestRepo::with(&[("AGENTS.md", guide), ("src/rates.py", "RATE = 2\n"), ("src/app.py", "")]);
    repo.remove("src/rates.py").commit("Drop the rates");
    repo.write("docs/money.md", "For example, see src/rates.py.").commit("Add a doc");
    assert_eq!(places(&repo, "stale-path"), ["AGENTS.md:1", "AGENTS.md:4", "docs/money.md:1"]);
}

#[test]
fn a_file_that_nothing_imports_is_dead_code_beside_a_live_namesake() {
    let dead = |app| {
        with_guide(
            &[("src/auth.ts", ""), ("src/auth-v2.ts", ""), ("src/index.ts", app)],
            "Sign-in is in `src/auth.ts`.",
            "dead-code-reference",
        )
    };
    assert_eq!(dead("import './auth-v2'\n"), ["src/auth.ts"]);
    assert_eq!(dead("import './auth-v2'\nimport './auth'\n"), NONE);
    assert_eq!(dead("import './auth-v2'\nload('./auth.ts')\n"), NONE);
}

#[test]
fn a_glob_is_dead_where_only_a_kindred_ending_matches() {
    let files = [("app/ui/a_view.js", ""), ("app/ui/b_view.js", "")];
    assert_eq!(with_guide(&files, "Views are `app/ui/*_view.ts`.", "stale-path"), ["app/ui/*_view.ts"]);
    assert_eq!(with_guide(&files, "Views are `app/ui/*_view.js`, and styles `app/ui/*.css`.", "stale-path"), NONE);
}

#[test]
fn a_ban_ends_where_the_sentence_turns() {
    let guide = "Do not edit `src/gen/out.ts`, instead edit `src/gen/maker.rs`.";
    assert_eq!(with_guide(&[("src/gen/main.rs", "")], guide, "stale-path"), ["src/gen/maker.rs"]);
}

#[test]
fn a_folder_of_tests_must_exist_though_a_test_file_may_be_an_example() {
    let files = [("tests/test_cart.py", ""), ("store/db.go", "")];
    assert_eq!(
        with_guide(&files, "Run `pytest tests/unit/` and `go test ./pkg/...`.", "stale-path"),
        ["pkg", "tests/unit"]
    );
    assert_eq!(with_guide(&files, "Run `pytest tests/test_orders.py`.", "stale-path"), NONE);
}

#[test]
fn a_template_is_named_without_its_ending() {
    let repo =
        TestRepo::with(&[("AGENTS.md", "Pages render `shared/_menu`."), ("app/views/shared/_menu.html.erb", "menu")]);
    assert_eq!(subjects(&repo, "stale-path"), NONE);
    assert_eq!(
        subjects(repo.remove("app/views/shared/_menu.html.erb").commit("Drop it"), "stale-path"),
        ["app/views/shared/_menu.html.erb"]
    );
}

#[test]
fn an_item_belongs_to_the_folder_of_the_item_above_it() {
    let guide = "- `src/ui/`\n  - `cart/`\n  - `menu/`\n  - `overlay/`\n";
    let with =
        |overlay| with_guide(&[("src/ui/cart/a.ts", ""), ("src/ui/menu/a.ts", ""), (overlay, "")], guide, "stale-path");
    assert_eq!(with("src/overlay/a.ts"), ["src/ui/overlay"]);
    assert_eq!(with("src/ui/overlay/a.ts"), NONE);
}

#[test]
fn words_and_names_that_make_a_removed_path_no_claim() {
    let after_removing = |file: &str, guide: &str| {
        let repo = TestRepo::with(&[("AGENTS.md", guide), (file, "old"), ("e2e/upstream.ts", "")]);
        subjects(repo.remove(file).commit("Drop it"), "stale-path")
    };
    assert_eq!(after_removing("src/old.py", "See `src/old.py`."), ["src/old.py"]);
    for (file, guide) in [
        ("src/old.py", "- `src/old.py`: not present"),
        ("src/old.py", "已被 `src/old.py` 替代"),
        ("src/old.py", "```\n[x] deleted src/old.py\n```"),
        ("web/.next/a.js", "Keep `.next/` out of git."),
        ("jobs/.env", "Put the keys into `.env`."),
        ("upstream.js", "Import from `./upstream.js`."),
    ] {
        assert_eq!(after_removing(file, guide), NONE, "{guide}");
    }
}

#[test]
fn a_dated_record_that_a_guide_links_to_is_no_guide() {
    let with = |opening: &str| {
        let repo = TestRepo::with(&[
            ("AGENTS.md", "See docs/data.md."),
            ("docs/data.md", &format!("{opening}\n\nSee `src/old.py`.")),
            ("src/old.py", "a"),
        ]);
        subjects(repo.remove("src/old.py").commit("Drop it"), "stale-path").len()
    };
    assert_eq!([with("# Data"), with("**Audited:** 2024-08-18"), with("Superseded by the wiki.")], [1, 0, 0]);
}

#[test]
fn an_imported_module_is_dead_only_if_it_was_here_or_is_elsewhere() {
    let guide = "Take `cn` from `@/lib/cn`.\n\n```ts\nimport Card from '@/ui/MadeUpCard'\nimport Page from '@/ui/SettingsPage'\n```\n\n```python\nfrom shop.jobs.Task import Task\nfrom os.path import join\n```\n";
    let files = [
        "src/lib/cn.ts",
        "src/lib/db.ts",
        "src/ui/a.ts",
        "src/pages/SettingsPage.tsx",
        "shop/__init__.py",
        "shop/jobs/task.py",
    ]
    .map(|file| (file, file));
    let repo = TestRepo::with(&[&files[..], &[("AGENTS.md", guide)]].concat());
    assert_eq!(
        subjects(repo.remove("src/lib/cn.ts").commit("Drop it"), "stale-path"),
        ["shop/jobs/Task", "src/lib/cn.ts", "ui/SettingsPage"]
    );
}

#[test]
fn the_folder_of_a_clone_is_no_path_of_the_repository() {
    let repo =
        TestRepo::with(&[("AGENTS.md", "```sh\ngit clone https://example.com/shop\ncd shop\n```"), ("shop/a.py", "a")]);
    assert_eq!(subjects(repo.remove("shop").commit("Flatten"), "stale-path"), NONE);
}
