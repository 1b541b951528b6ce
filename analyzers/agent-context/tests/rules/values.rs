use super::*;

#[test]
fn a_librarys_version_is_wrong_only_in_the_part_that_breaks_things() {
    let files = [
        ("package.json", r#"{"dependencies": {"react": "^19.1.0", "next": "15.2.0"}}"#),
        ("Gemfile.lock", "    rails (8.1.0)\n"),
    ];
    let wrong = |guide| with_guide(&files, guide, "version-mismatch");
    assert_eq!(
        wrong("- React 18\n- **Next.js** 14\n- Rails 8.0"),
        ["Next.js in AGENTS.md", "Rails in AGENTS.md", "React in AGENTS.md"]
    );
    for guide in [
        "React 19.0",
        "React 18+",
        "Rails 8",
        "Hooks were added in React 16.",
        "Do the next 3 steps.",
        "## Key Changes From React 17",
    ] {
        assert_eq!(wrong(guide), NONE, "{guide}");
    }
}

#[test]
fn a_style_is_judged_by_the_formatter_of_its_language() {
    let files = [(".prettierrc", r#"{"singleQuote": false, "tabWidth": 2}"#), ("src/app.ts", "let a")];
    let wrong = |guide| with_guide(&files, guide, "wrong-style");
    assert_eq!(
        wrong("Use single quotes.\n\nIndent with 4 spaces."),
        ["indentation in AGENTS.md", "quotes in AGENTS.md"]
    );
    let template = [("tools/starter/.prettierrc", r#"{"singleQuote": false}"#), files[1]];
    assert_eq!(with_guide(&template, "Use single quotes.", "wrong-style"), NONE);
    for guide in ["Use double quotes.", "Never use single quotes.", "## Python\n\nIndent with 4 spaces."] {
        assert_eq!(wrong(guide), NONE, "{guide}");
    }
}

#[test]
fn a_branch_is_wrong_outside_a_release() {
    let docs = [("CONTRIBUTING.md", "Pull requests must target `next`.\n")];
    assert_eq!(with_guide(&docs, "Review `git diff main...HEAD`.", "wrong-branch"), ["main"]);
    assert_eq!(with_guide(&docs, "## Releasing\n\nRun `git checkout main`.", "wrong-branch"), NONE);
    assert_eq!(with_guide(&[], "Review `git diff main...HEAD`.", "wrong-branch"), NONE);
    let ci = [(CI, "on:\n  pull_request:\n    branches: [master]\n")];
    assert_eq!(with_guide(&ci, "Open pull requests against `main`.", "wrong-branch"), ["main"]);
    assert_eq!(with_guide(&ci, "Open pull requests against `dev`.", "wrong-branch"), NONE);
}

#[test]
fn a_port_is_wrong_where_the_server_is_given_another() {
    let wrong = |script: &str, guide| {
        with_guide(&[("package.json", &format!(r#"{{"scripts": {{"dev": "{script}"}}}}"#))], guide, "wrong-address")
    };
    assert_eq!(wrong("next dev --port 3100", "Open http://localhost:3000."), ["3000"]);
    assert_eq!(wrong("next dev --port 3100", "Open http://localhost:3100."), NONE);
    assert_eq!(wrong("next dev", "Open http://localhost:3000."), NONE);
    assert_eq!(wrong("next dev --port 3100", "Postgres is on port 5432."), NONE);
}

#[test]
fn a_route_is_dead_unless_a_router_adds_its_start() {
    let after = |code| {
        let repo = TestRepo::with(&[
            ("AGENTS.md", "Try `POST /test/message`."),
            ("app.js", "app.post('/test/message', send)\n"),
        ]);
        subjects(repo.write("app.js", code).commit("Rework the routes"), "wrong-address")
    };
    assert_eq!(after("app.post('/chat', send)\n"), ["/test/message"]);
    assert_eq!(after("app.use('/test', router)\nrouter.post('/message', send)\n"), NONE);
    let routes = [("config/routes.rb", "mount Lookbook::Engine, at: \"/design\"\n"), ("Gemfile", "gem 'lookbook'\n")];
    assert_eq!(with_guide(&routes, "Components are at `/lookbook`.", "wrong-address"), ["/lookbook"]);
}

#[test]
fn a_default_is_wrong_only_against_one_plain_literal() {
    let wrong = |code, guide| with_guide(&[("agent.py", code)], guide, "wrong-default");
    let guide = "- `max_failures` (default: `3`)";
    assert_eq!(wrong("def run(max_failures: int = 5): pass\n", guide), ["max_failures"]);
    assert_eq!(
        wrong("N = os.getenv('MAX_ROWS', '20')\n", "| Name | Default |\n|---|---|\n| `MAX_ROWS` | 10 |\n"),
        ["MAX_ROWS"]
    );
    for code in [
        "def run(max_failures: int = 3): pass\n",
        "def run(max_failures: int = 5 * N): pass\n",
        "run(max_failures=5)\n",
    ] {
        assert_eq!(wrong(code, guide), NONE, "{code}");
    }
    assert_eq!(wrong("FEE_SHARE = 0.08\n", "`FEE_SHARE = 0.08`"), NONE);
    assert_eq!(wrong("WAIT_TIME = 30000\n", "`WAIT_TIME` defaults to 30 seconds."), NONE);
}

#[test]
fn versions_that_mark_when_features_came_are_no_claim() {
    let wrong = |guide| with_guide(&[("go.mod", "go 1.25\n")], guide, "version-mismatch").len();
    assert_eq!(["Go 1.22", "Range over integers (Go 1.22+)", "- Go 1.21: min\n- Go 1.22: loops"].map(wrong), [1, 0, 0]);
}
