use apex_workspace::testing::TestRepo;

fn gates(files: &[(&str, &str)]) -> Vec<String> {
    let view = TestRepo::with(files).open();
    let gates = view.commands().unwrap().gates.iter();
    gates
        .map(|gate| {
            format!("{} at {}:{}", gate.tool.map_or(gate.command.as_str(), |tool| tool.command), gate.file, gate.line)
        })
        .collect()
}

#[test]
fn gates_are_followed_through_reusable_workflows_actions_and_tasks() {
    let found = gates(&[
        (".github/workflows/ci.yml", "on: [pull_request]\njobs:\n  all:\n    uses: ./.github/workflows/checks.yml\n"),
        (
            ".github/workflows/checks.yml",
            "on: workflow_call\njobs:\n  lint:\n    steps:\n      - uses: ./.github/actions/lint\n",
        ),
        (".github/actions/lint/action.yml", "runs:\n  using: composite\n  steps:\n    - run: make lint\n"),
        ("Makefile", "lint:\n\tnpm run check\n"),
        ("package.json", r#"{"scripts": {"check": "pre-commit run -a"}}"#),
        (".pre-commit-config.yaml", "repos:\n  - hooks:\n      - id: mypy\n"),
    ]);
    assert_eq!(
        found,
        ["pre-commit run at .github/actions/lint/action.yml:4", "mypy at .github/actions/lint/action.yml:4"]
    );
}

#[test]
fn the_test_command_is_none_from_windows_and_has_no_flags_for_ci() {
    let command = |runner: &str| {
        let workflow = format!(
            "on: push\njobs:\n  a:\n    runs-on: {runner}\n    steps:\n      - run: rspec --format Github::Formatter spec\n"
        );
        let view = TestRepo::with(&[(".github/workflows/a.yml", &workflow)]).open();
        view.commands().unwrap().test_command(&view.files)
    };
    assert_eq!([command("ubuntu-latest").as_deref(), command("windows-2022").as_deref()], [Some("rspec spec"), None]);
}

#[test]
fn what_cannot_fail_a_change_is_no_gate() {
    let steps =
        "jobs:\n  a:\n    steps:\n      - run: mypy || true\n      - run: eslint .\n        continue-on-error: true\n";
    let nightly = "on:\n  schedule: []\n  push: {tags: [v1]}\njobs:\n  a:\n    steps:\n      - run: pytest\n";
    let found = gates(&[
        (".github/workflows/a.yml", &format!("on: pull_request\n{steps}")),
        (".github/workflows/b.yml", nightly),
    ]);
    assert_eq!(found, [""; 0]);
}

#[test]
fn gitlab_jobs_come_through_includes_and_extends() {
    let found = gates(&[
        (".gitlab-ci.yml", "include:\n  - local: /ci/jobs.yml\nslow:\n  when: manual\n  script: pytest\n"),
        (
            "ci/jobs.yml",
            ".base:\n  script:\n    - go generate ./...\n    - git diff --exit-code\nfresh:\n  extends: .base\n",
        ),
    ]);
    assert_eq!(found, ["go generate ./... at ci/jobs.yml:3"]);
}
