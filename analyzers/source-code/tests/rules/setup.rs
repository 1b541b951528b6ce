use super::*;

#[test]
fn a_project_needs_tests_and_a_script_does_not() {
    let code = functions(10);
    assert_eq!(found(&[("app.py", &code)], "no-test-loop"), ["none"]);
    assert_eq!(found(&[("app.py", &code), ("test_app.py", "")], "no-test-loop"), NONE);
    assert_eq!(found(&[("app.py", &code), ("lib.rs", "#[test]\nfn t() {}")], "no-test-loop"), NONE);
    assert_eq!(found(&[("app.py", &functions(2))], "no-test-loop"), NONE);
    let placeholder = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    assert_eq!(found(&[("app.py", &code), ("a.test.js", ""), ("package.json", placeholder)], "no-test-loop"), ["none"]);
}

#[test]
fn only_an_uncompiled_language_needs_a_static_check() {
    let code = functions(10);
    assert_eq!(found(&[("app.py", &code)], "no-static-check"), ["none"]);
    assert_eq!(found(&[("app.py", &code), ("pyproject.toml", "[tool.ruff]")], "no-static-check"), NONE);
    assert_eq!(found(&[("lib.rs", &"fn f() {}\n".repeat(10))], "no-static-check"), NONE);
}

#[test]
fn a_busy_folder_is_untested_until_a_test_names_something_in_it() {
    let repo = TestRepo::with(&[
        ("export/csv.py", &functions(5)),
        ("quiet/a.py", &functions(5)),
        ("cli/run.py", &functions(5)),
        ("tests/test_other.py", ""),
    ]);
    (0..10).for_each(|_| _ = repo.touch(&["export/csv.py", "cli/run.py"]).commit("Extend"));
    assert_eq!(subjects(&repo, "untested-area"), ["export"]);
    assert_eq!(subjects(repo.write("tests/test_other.py", "operation_3(1)"), "untested-area"), NONE);
}

#[test]
fn an_application_needs_a_lockfile_and_a_library_does_not() {
    let app = r#"{"private": true, "scripts": {"start": "node ."}, "dependencies": {"koa": "*"}}"#;
    assert_eq!(found(&[("package.json", app)], "unpinned-environment"), ["package.json"]);
    assert_eq!(found(&[("package.json", app), ("yarn.lock", "")], "unpinned-environment"), NONE);
    assert_eq!(
        found(
            &[("package.json", &app.replace(r#""private": true"#, r#""exports": "./a.js""#))],
            "unpinned-environment"
        ),
        NONE
    );
}

#[test]
fn set_up_steps_are_checked_and_advice_to_users_is_not() {
    let readme =
        "# Shop\n## Usage\nEdit `config/shop.yml`.\n## Development\nRun `./scripts/setup.sh` and `make seed`.\n";
    let repo = TestRepo::with(&[
        ("README.md", readme),
        ("scripts/setup.sh", "x"),
        ("config/shop.yml", "y"),
        ("Makefile", "seed:\n"),
    ]);
    repo.remove("scripts").remove("config").write("Makefile", "all:\n").commit("Tidy");
    assert_eq!(subjects(&repo, "stale-contributor-docs"), ["./scripts/setup.sh", "seed"]);
}

#[test]
fn a_test_runners_settings_say_where_the_tests_are() {
    let (python, script) = ("def test_rate():\n    pass\n", "it('rates', () => {});\n");
    let code = functions(10);
    let has_tests = |settings, test| found(&[("app.py", &code), settings, test], "no-test-loop").is_empty();
    for (settings, test) in [
        (("pytest.ini", "[pytest]\ntestpaths = qa\npython_files =\n  check_*.py\n"), ("qa/deep/check_a.py", python)),
        (
            ("web/package.json", r#"{"jest": {"testMatch": ["<rootDir>/qa/*.+(check|try).[jt]s?(x)"]}}"#),
            ("web/qa/a.try.ts", script),
        ),
        (("vitest.config.ts", "x({ test: { env: { a: 1 }, include: ['qa/**/*.{ts,js}'] } })"), ("qa/a.ts", script)),
        ((".mocharc.yml", "spec:\n  - qa/*.js\n"), ("qa/a.js", script)),
        ((".rspec", "--default-path qa\n"), ("qa/a.rb", "describe Cart do\nend\n")),
    ] {
        assert!(has_tests(settings, test) && !has_tests(("notes.txt", ""), test), "{settings:?}");
    }
    assert!(!has_tests(
        ("vitest.config.ts", "x({ test: { coverage: { include: ['qa/*.ts'] } } })"),
        ("qa/a.ts", script)
    ));
    assert!(!has_tests(("pytest.ini", "[pytest]\npython_files = *.py\n"), ("more.py", "x = 1\n")));
}

#[test]
fn data_and_what_ci_validates_are_not_untested() {
    let untested = |content: &str, other: (&str, &str)| {
        let repo = TestRepo::with(&[("site/data/list.ts", content), ("tests/a.test.ts", ""), other]);
        (0..10).for_each(|_| _ = repo.touch(&["site/data/list.ts"]).commit("Extend"));
        subjects(&repo, "untested-area").len()
    };
    let declared = |form: &str| String::from_iter((0..5).map(|at| form.replace('N', &format!("entry{at}"))));
    let (code, nothing) = (declared("export function N() {}\n"), ("notes.txt", ""));
    assert_eq!(untested(&code, nothing), 1);
    assert_eq!(untested(&declared("export const N = [];\n"), nothing), 0);
    assert_eq!(untested(&code, ("site/scripts/lint-list.ts", "import { entry0 } from '../data/list';\n")), 0);
    assert_eq!(
        untested(&code, (".github/workflows/a.yml", "on:\n  pull_request:\n    paths: [site/data/list.ts]\n")),
        0
    );
}
