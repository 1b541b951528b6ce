use super::*;

#[test]
fn an_agent_that_the_team_left_behind_gets_no_findings() {
    let repo = TestRepo::with(&[(".cursor/rules/style.md", "Keep handlers thin."), ("CLAUDE.md", "Be brief.")]);
    assert_eq!(repo.subjects(&ContextInventory, "never-loaded").len(), 1);
    repo.wait_days(200).touch(&["CLAUDE.md"]).commit("Say more");
    assert_eq!(repo.subjects(&ContextInventory, "never-loaded"), NONE);
    repo.touch(&["app.py"]).commit("Add the app\n\nMade-with: Cursor");
    assert_eq!(repo.subjects(&ContextInventory, "never-loaded").len(), 1);
}

#[test]
fn files_that_a_tool_installed_are_not_for_the_team_to_edit() {
    let repo = TestRepo::with(&[
        (".agents/skills/a/SKILL.md", "No header."),
        ("skills-lock.json", r#"{"skills": {"a": {}}}"#),
    ]);
    for number in 0..40 {
        repo.write(&format!(".claude/agents/kit-{number}.md"), "---\ndescription: Helps\n---\nHelp.");
    }
    repo.commit("Install a kit")
        .write(".claude/agents/ours.md", "---\ndescription: Tests\n---\nTest.")
        .commit("Add ours");
    assert_eq!(repo.subjects(&ContextInventory, "bad-front-matter"), [".claude/agents/ours.md"]);
}
