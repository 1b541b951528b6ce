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
