use super::*;

#[test]
fn a_symbol_is_stale_once_its_definition_and_every_use_are_gone() {
    let guide = "Call `load_config()`, `parse_flags` or `json_loads`.\n\n```go\nconfig.UseFakeClock = true\n```\n\n`old_helper` was removed.";
    let code = "def load_config(): pass\ndef parse_flags(): json_loads()\ndef old_helper(): pass\n";
    let repo = TestRepo::with(&[
        ("AGENTS.md", guide),
        ("a.py", code),
        ("config.go", "package config\nvar UseFakeClock = false\n"),
    ]);
    repo.write("b.py", "def load_config(): pass\ndef parse_flags(): pass\n").remove("a.py").commit("Move the code");
    repo.write("b.py", "def parse_flags(): pass\n").remove("config.go").commit("Simplify");
    let found = repo.problems(&AgentContext, "stale-symbol");
    assert_eq!(found.iter().map(|problem| problem.name()).collect::<Vec<_>>(), ["UseFakeClock", "load_config"]);
    assert!(found.iter().all(|problem| problem.evidence[1].location == repo.head()));
}

#[test]
fn a_version_below_the_pinned_minimum_is_a_mismatch() {
    let stated = |guide| with_guide(&[("go.mod", "module x\ngo 1.24.1\n")], guide, "version-mismatch");
    assert_eq!(stated("- **Language**: Go 1.21+"), ["Go in AGENTS.md"]);
    for guide in ["Go 1.24", "Go 1.25", "Loop variables are per iteration since Go 1.22."] {
        assert_eq!(stated(guide), NONE, "{guide}");
    }
    assert_eq!(with_guide(&[(".nvmrc", "22\n")], "Use Node 18.", "version-mismatch"), ["Node in AGENTS.md"]);
    assert_eq!(with_guide(&[(".nvmrc", "22\n")], "Node 18+", "version-mismatch"), NONE);
}

#[test]
fn instructions_conflict_only_when_they_load_together_and_cover_the_same_thing() {
    let conflict = |file, rule| with_guide(&[(file, rule)], "Use tabs for indentation.", "conflicting-instructions");
    assert_eq!(conflict(".claude/rules/style.md", "Indent with 2 spaces."), ["indentation"]);
    assert_eq!(conflict(".claude/rules/style.md", "In YAML, indent with 2 spaces."), NONE);
    assert_eq!(conflict("web/AGENTS.md", "Indent with 2 spaces."), NONE);
}

#[test]
fn copies_have_drifted_when_more_than_the_agents_name_differs() {
    let guide = |agent: &str, last: &str| {
        format!(
            "# {agent}\n\nThis file guides {agent}.\nKeep handlers thin.\nMoney is in cents.\nDates are UTC.\n{last}\n"
        )
    };
    let drifted = |last| {
        subjects(
            &TestRepo::with(&[
                ("CLAUDE.md", &guide("Claude Code", "Use tabs.")),
                ("GEMINI.md", &guide("Gemini CLI", last)),
            ]),
            "drifted-copies",
        )
    };
    assert_eq!(drifted("Use spaces."), ["CLAUDE.md"]);
    assert_eq!(drifted("Use tabs."), NONE);
}

#[test]
fn one_persons_home_is_a_machine_path_and_a_stand_in_is_not() {
    assert_eq!(with_guide(&[], "Read `/Users/kim/notes/design.md` first.", "machine-path"), ["AGENTS.md"]);
    for guide in [
        "Clone to `/home/user/shop`.",
        "Paths look like `/Users/kim/shop`.",
        "```json\n{\"cwd\": \"/home/kim/x\"}\n```",
    ] {
        assert_eq!(with_guide(&[], guide, "machine-path"), NONE, "{guide}");
    }
}

#[test]
fn the_version_of_something_named_after_a_language_is_not_the_languages() {
    let pinned = [("pyproject.toml", "[project]\nrequires-python = \">=3.11\"\n")];
    assert_eq!(with_guide(&pinned, "Requires Python 3.9.", "version-mismatch").len(), 1);
    assert_eq!(with_guide(&pinned, "Requires modern-python 3.9.", "version-mismatch"), NONE);
}

#[test]
fn a_definition_in_toml_is_no_copy_of_one_in_markdown() {
    let body = "Search the history first.\nQuote what you find.\nNever guess a name.\nStop after ten results.\n";
    let repo = TestRepo::with(&[
        (".claude/agents/search.md", &format!("---\nname: search\ndescription: Finds things\n---\n{body}")),
        (".codex/agents/search.toml", &format!("name = 'search'\ndeveloper_instructions = \'\'\'\n{body}\'\'\'\n")),
    ]);
    assert_eq!(subjects(&repo, "drifted-copies"), NONE);
}

#[test]
fn an_account_on_a_server_is_nobodys_home_folder() {
    assert_eq!(with_guide(&[], "The notes are in `/home/kim/notes`.", "machine-path"), ["AGENTS.md"]);
    assert_eq!(with_guide(&[], "Check it against `~/src/upstream-api`.", "machine-path"), ["AGENTS.md"]);
    assert_eq!(
        with_guide(&[], "On the server it is `/home/kim/shop`.\n\nLogs are in `/home/kim/logs`.", "machine-path"),
        NONE
    );
}
