use super::*;

const PACKAGE: (&str, &str) =
    ("package.json", r#"{"name": "shop", "scripts": {"lint:js": "eslint"}, "devDependencies": {"vitest": "1"}}"#);

#[test]
fn each_runner_is_checked_against_its_own_file() {
    for (file, guide, expected) in [
        (PACKAGE, "`npm run lint:js`, `npm run build` and `pnpm test:unit`", &["build", "test:unit"][..]),
        (PACKAGE, "`pnpm --filter shop lint:js` and `pnpm --filter web lint:js`", &["web"]),
        (("deno.json", r#"{"tasks": {"dev": "x"}}"#), "`deno task dev`, `deno task serve`", &["serve"]),
        (("Makefile", "lint:\n\tx\ndoc-%:\n\tx\n"), "`make lint doc-api check`", &["check"]),
        (("justfile", "lint:\n  x\n"), "`just lint file`, `just check`", &["check"]),
        (("Taskfile.yml", "tasks:\n  lint: x\n"), "`task lint`, `task check`", &["check"]),
        (
            ("mise-tasks/lint/go", "#!/bin/sh\n"),
            "`mise run lint:go`, `mise run lint:full`, `mise install`",
            &["lint:full"],
        ),
        (
            ("Cargo.toml", "[package]\nname = 'db'\n"),
            "`cargo test -p db`, `cargo run -p web --bin serve`",
            &["serve", "web"],
        ),
        (
            ("pyproject.toml", "[project]\nname = 'a_b'\n"),
            "`uv run --package a-b pytest`, `uv sync --package web`",
            &["web"],
        ),
        (("tox.ini", "[testenv:docs]\n"), "`tox -e py313,docs,style`", &["style"]),
        (("noxfile.py", "@nox.session\ndef tests(s):\n    pass\n"), "`nox -s tests-3.12`, `nox -s docs`", &["docs"]),
        (("settings.gradle", "include ':core'\n"), "`./gradlew :core:test check :web:test`", &[":web:test"]),
        (("pom.xml", "<project><artifactId>core</artifactId></project>"), "`mvn -pl :core,web test`", &["web"]),
        (("Rakefile", "task :seed do\nend\n"), "`rake seed`, `rake reset`", &["reset"]),
        (
            ("composer.json", r#"{"scripts": {"stan": "x"}}"#),
            "`composer run stan`, `composer run dev`, `composer install`",
            &["dev"],
        ),
    ] {
        assert_eq!(with_guide(&[file], guide, "stale-command"), expected, "{guide}");
    }
}

#[test]
fn programs_placeholders_prose_and_other_folders_are_not_stale() {
    let files = [PACKAGE, ("web/package.json", r#"{"scripts": {"dev": "vite"}}"#), ("Makefile", "all:\n")];
    let guide = "`pnpm vitest`, `pnpm run <script>`, `npm run dev`. Never run `npm run deploy`.\n\n```\nmake sure it builds\n```\n";
    assert_eq!(with_guide(&files, guide, "stale-command"), NONE);
}

#[test]
fn a_file_that_may_declare_more_proves_nothing_but_its_history_does() {
    assert_eq!(with_guide(&[("Makefile", "include $(TOOLS)/rules.mk\n")], "`make check`", "stale-command"), NONE);
    assert_eq!(with_guide(&[("package.json", "{ broken")], "`npm run check`", "stale-command"), NONE);
    let repo =
        TestRepo::with(&[("AGENTS.md", "`uv run seed`"), ("pyproject.toml", "[project.scripts]\nseed = 'a:b'\n")]);
    repo.write("pyproject.toml", "[project]\n").commit("Drop the script");
    assert_eq!(repo.problems(&AgentContext, "stale-command")[0].evidence[1].location, repo.head());
}

#[test]
fn another_package_manager_is_wrong_only_as_an_instruction() {
    let wrong = |guide| with_guide(&[PACKAGE, ("pnpm-lock.yaml", "")], guide, "wrong-tool");
    assert_eq!(wrong("Run `npm install` first."), ["npm in AGENTS.md"]);
    for guide in [
        "Never run `npm install`.",
        "Run `npm install -g shop`.",
        "The CLI fetches it via `npm install`.",
        "Run `pnpm install`.",
    ] {
        assert_eq!(wrong(guide), NONE, "{guide}");
    }
}

#[test]
fn another_test_runner_is_wrong_unless_the_repository_has_it_too() {
    assert_eq!(with_guide(&[PACKAGE], "Write tests with Jest.", "wrong-tool"), ["jest in AGENTS.md"]);
    assert_eq!(with_guide(&[PACKAGE, ("old/jest.config.js", "")], "Write tests with Jest.", "wrong-tool"), NONE);
    assert_eq!(with_guide(&[PACKAGE], "Use Jest-style matchers.", "wrong-tool"), NONE);
}

#[test]
fn a_task_that_moved_into_other_build_code_is_not_stale() {
    let task = "tasks.register(\"bundle\") {}\n";
    let repo = TestRepo::with(&[("AGENTS.md", "`./gradlew bundle`"), ("build.gradle.kts", task)]);
    assert_eq!(subjects(repo.write("build.gradle.kts", "").commit("Drop the task"), "stale-command"), ["bundle"]);
    assert_eq!(subjects(repo.write("build-logic/src/bundle.gradle.kts", task), "stale-command"), NONE);
}

#[test]
fn a_task_of_another_package_fails_where_the_guide_runs_it() {
    let files = [PACKAGE, ("web/package.json", r#"{"name": "web", "scripts": {"dev": "vite"}}"#)];
    for guide in ["From the repository root, run `npm run dev`.", "```sh\nnpm run lint:js\nnpm run dev\n```"] {
        assert_eq!(with_guide(&files, guide, "stale-command"), ["dev"], "{guide}");
    }
    for guide in [
        "In `web/`, run `npm run dev`.",
        "```sh\nnpm run lint:js\ncd web\nnpm run dev\n```",
        "```sh\nnpm run lint:js\nnpm run dev -w web\n```",
        "## Frontend\n```sh\nnpm run lint:js\nnpm run dev\n```",
    ] {
        assert_eq!(with_guide(&files, guide, "stale-command"), NONE, "{guide}");
    }
}

#[test]
fn tasks_of_a_file_that_mise_includes_are_declared() {
    let files =
        [("mise.toml", "[task_config]\nincludes = ['tasks.toml']\n"), ("tasks.toml", "[check]\nrun = 'pytest'\n")];
    assert_eq!(with_guide(&files, "`mise run check`, `mise run seed`", "stale-command"), ["seed"]);
}

#[test]
fn arguments_are_checked_too() {
    let files = [
        ("compose.yml", "services:\n  db: {}\n"),
        ("shop/__init__.py", ""),
        ("shop/serve.py", ""),
        ("tests/test_cart.py", "def test_total(): pass\n"),
        ("pyproject.toml", "[project]\nname = 'shop'\n[project.optional-dependencies]\nmail = []\n"),
        ("run.sh", "case $1 in\n  --fast) x=1 ;;\nesac\n"),
    ];
    for (right, wrong, name) in [
        ("docker compose up -d db", "docker compose up -d cache", "cache"),
        ("docker compose -f compose.yml up", "docker compose -f compose.dev.yml up", "compose.dev.yml"),
        ("python -m shop.serve", "python -m shop.worker", "shop.worker"),
        ("pytest tests/test_cart.py::test_total", "pytest tests/test_cart.py::test_tax", "test_tax"),
        ("uv sync --extra mail", "uv sync --extra docs", "docs"),
        ("./run.sh --fast", "./run.sh --slow", "--slow"),
    ] {
        assert_eq!(with_guide(&files, &format!("Run `{right}`."), "stale-command"), NONE, "{right}");
        assert_eq!(with_guide(&files, &format!("Run `{wrong}`."), "stale-command"), [name], "{wrong}");
    }
}

#[test]
fn the_only_test_command_weighs_more_than_another() {
    let impact = |guide| {
        TestRepo::with(&[PACKAGE, ("AGENTS.md", guide)]).problems(&AgentContext, "stale-command")[0].impact.score.get()
    };
    assert_eq!([impact("Run `npm test`."), impact("Run `npm run seed`.")], [8, 6]);
}

#[test]
fn a_tool_is_judged_in_the_folder_that_the_guide_is_about() {
    let files = [
        ("api/package.json", r#"{"devDependencies": {"jest": "1"}}"#),
        ("web/package.json", r#"{"devDependencies": {"vitest": "1"}, "dependencies": {"zustand": "4"}}"#),
        ("web/AGENTS.md", "Write tests with Jest. State lives in Redux."),
    ];
    assert_eq!(
        with_guide(&files, "Write tests with Jest. We may move to Redux in the future.", "wrong-tool"),
        ["Redux in web/AGENTS.md", "jest in web/AGENTS.md"]
    );
}

#[test]
fn a_library_that_left_is_wrong_unless_the_code_still_has_it() {
    let repo = TestRepo::with(&[
        ("AGENTS.md", "Mock with `go-mocker`."),
        ("go.mod", "require (\n\tgithub.com/a/go-mocker v1.0.0\n)\n"),
    ]);
    assert_eq!(subjects(&repo, "wrong-tool"), NONE);
    assert_eq!(
        subjects(repo.write("go.mod", "module shop\n").commit("Drop it"), "wrong-tool"),
        ["go-mocker in AGENTS.md"]
    );
    assert_eq!(subjects(repo.write("Makefile", "mocks:\n\tgo-mocker\n"), "wrong-tool"), NONE);
}

#[test]
fn the_repositorys_own_program_has_only_the_words_that_its_code_has() {
    let files =
        [("pyproject.toml", "[project.scripts]\nshop = 'cli:main'\n"), ("cli.py", "def sync_all(dry_run): pass\n")];
    let guide = "`shop list`, `shop sync-all --dry-run`, `shop set-key`, `shop list --all-users`, `shop add red-shoes`, `git log --first-parent`";
    assert_eq!(with_guide(&files, guide, "stale-command"), ["--all-users", "set-key"]);
}

#[test]
fn a_family_of_packages_that_left_is_known_by_its_name_in_prose() {
    let files = [
        ("AGENTS.md", "Reuse the Radix primitives."),
        ("package.json", r#"{"dependencies": {"@radix-ui/react-tabs": "1"}}"#),
    ];
    let repo = TestRepo::with(&files);
    repo.write("package.json", "{}").write("src/tabs.ts", "// Radix did this for us.\n").commit("Write our own");
    assert_eq!(subjects(&repo, "wrong-tool"), ["Radix in AGENTS.md"]);
}

#[test]
fn a_subagent_in_toml_is_a_guide_too() {
    let agent = "name = 'qa'\ndeveloper_instructions = 'Run `npm run lint-js` first.'\n";
    assert_eq!(with_guide(&[PACKAGE, (".codex/agents/qa.toml", agent)], "Be brief.", "stale-command"), ["lint-js"]);
}
