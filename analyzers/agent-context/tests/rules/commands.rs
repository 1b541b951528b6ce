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
