use super::*;

const GUIDE: &str = "Keep handlers thin.\nMoney is in cents.\n";

#[test]
fn an_entry_is_shadowed_unless_it_is_imported_or_repeated() {
    let beside = |claude| found(&[("AGENTS.md", GUIDE), ("CLAUDE.md", claude)], "shadowed-entry");
    assert_eq!(beside("See [the guide](AGENTS.md)."), ["AGENTS.md"]);
    assert_eq!(beside("@AGENTS.md"), NONE);
    assert_eq!(beside(GUIDE), NONE);
    assert_eq!(found(&[("AGENTS.md", "Read CLAUDE.md."), ("CLAUDE.md", GUIDE)], "shadowed-entry"), NONE);
    assert_eq!(
        found(&[("CLAUDE.md", "Hello."), ("skills/a/SKILL.md", ""), ("skills/a/AGENTS.md", GUIDE)], "shadowed-entry"),
        NONE
    );
}

#[test]
fn the_first_line_past_codexs_budget_is_named() {
    let lines = |count: usize| format!("{}\n", "x".repeat(1023)).repeat(count);
    let repo = TestRepo::with(&[("AGENTS.md", &lines(30)), ("api/AGENTS.md", &lines(5)), ("web/AGENTS.md", &lines(2))]);
    let cuts = repo.problems(&ContextInventory, "truncated-chain");
    assert_eq!(cuts.iter().map(|cut| cut.evidence[0].location.as_str()).collect::<Vec<_>>(), ["api/AGENTS.md:3"]);
    assert_eq!(
        repo.write(".codex/config.toml", "project_doc_max_bytes = 65536")
            .subjects(&ContextInventory, "truncated-chain"),
        NONE
    );
}

#[test]
fn an_import_is_broken_but_a_handle_or_package_is_not() {
    let guide = "@docs/gone.md, @kim, @acme/team, @types/node, kim@example.com, @~/mine.md and `@quoted.md`";
    assert_eq!(found(&[("CLAUDE.md", guide)], "broken-import"), ["docs/gone.md"]);
    assert_eq!(
        found(&[(".claude/CLAUDE.md", "@AGENTS.md"), ("AGENTS.md", GUIDE)], "broken-import"),
        [".claude/AGENTS.md"]
    );
}

#[test]
fn a_broken_import_of_a_rule_that_loads_anyway_loses_nothing() {
    let files = [(".claude/rules/a.md", "See @.claude/rules/b.md"), (".claude/rules/b.md", GUIDE)];
    assert_eq!(found(&files, "broken-import"), NONE);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_matters_only_in_an_agents_place() {
    let repo = TestRepo::new();
    repo.link("CLAUDE.md", "GONE.md").link("latest", "gone").commit("Start");
    assert_eq!(repo.subjects(&ContextInventory, "broken-import"), ["CLAUDE.md"]);
}

#[test]
fn a_misplaced_file_is_never_loaded_unless_a_guide_points_to_it() {
    let files = [
        (".cursor/rules/style.md", GUIDE),
        (".cursor/rules/README.md", GUIDE),
        (".claude/skills/flat.md", GUIDE),
        (".claude/skills/notes.md", GUIDE),
        ("AGENTS.md", "Read `.claude/skills/flat.md` and notes.md."),
    ];
    assert_eq!(found(&files, "never-loaded"), [".cursor/rules/style.md"]);
}

#[test]
fn a_glob_is_dead_by_its_own_agents_reading() {
    let rule = |file, header: &str| {
        found(&[(file, &format!("---\n{header}\n---\nRule.")), ("src/a.ts", ""), (".gitignore", "out/")], "dead-glob")
    };
    assert_eq!(rule(".claude/rules/a.md", "paths: lib/*.ts"), [".claude/rules/a.md"]);
    assert_eq!(rule(".claude/rules/a.md", "paths: \"*.ts\""), NONE);
    assert_eq!(rule(".cursor/rules/a.mdc", "globs: *.ts"), NONE);
    assert_eq!(rule(".claude/rules/a.md", "paths: lib/**, src/*.{js,ts}"), NONE);
    assert_eq!(rule(".claude/rules/a.md", "paths: out/**"), NONE);
    assert_eq!(rule(".claude/rules/a.md", "paths: \"**/out/**\""), NONE);
}

#[test]
fn a_header_is_bad_only_where_its_agent_rejects_it() {
    let bad = |file, text| found(&[(file, text)], "bad-front-matter").len();
    assert_eq!(bad(".claude/agents/a.md", "---\nname: a\n---\nReview."), 1);
    assert_eq!(bad(".claude/agents/a.md", "---\nname: a\ndescription: b\nReview."), 1);
    assert_eq!(bad(".agents/skills/a/SKILL.md", "No header."), 1);
    assert_eq!(bad(".cursor/rules/a.mdc", "No header."), 1);
    assert_eq!(bad(".claude/skills/a/SKILL.md", "---\ndescription: \"open\n---\n"), 1);
    assert_eq!(bad(".claude/skills/a/SKILL.md", "No header."), 0);
    assert_eq!(bad(".claude/agents/notes.md", "No header."), 0);
    assert_eq!(bad(".claude/agents/a.md", "\u{FEFF}---\r\nname: a\r\ndescription: Use when: asked\r\n---\r\n"), 0);
}

#[cfg(unix)]
#[test]
fn docs_in_a_folder_that_is_linked_as_rules_are_not_misplaced() {
    let repo = TestRepo::with(&[("docs/design.md", GUIDE)]);
    assert_eq!(repo.link(".cursor/rules", "../docs").subjects(&ContextInventory, "never-loaded"), NONE);
}

#[cfg(unix)]
#[test]
fn a_link_to_skills_that_an_installer_fetches_is_not_broken() {
    let repo = TestRepo::new();
    assert_eq!(repo.link(".claude/skills", "../.agents/skills").subjects(&ContextInventory, "broken-import").len(), 1);
    assert_eq!(repo.write("agents.toml", "[[skills]]\n").subjects(&ContextInventory, "broken-import"), NONE);
}

const SKILL: &str = "---\nname: ship\ndescription: Ships it\n---\nSteps.\n";

fn full_guide() -> String {
    (0..20).map(|number| format!("Run `make check-{number}` when that part changes.\n")).collect()
}

#[test]
fn beside_a_full_guide_only_sections_that_it_lacks_are_a_loss() {
    let beside = |agents: &str| {
        TestRepo::with(&[("AGENTS.md", agents), ("CLAUDE.md", &full_guide())])
            .problems(&ContextInventory, "shadowed-entry")
    };
    let section =
        |stem: &str| format!("## Checks\n\n{}", (0..6).map(|n| format!("- Use `{stem}-{n}`.\n")).collect::<String>());
    assert_eq!(beside(&section("make check")), []);
    let lost = beside(&section("bin/seed"));
    assert!(
        lost[0].evidence[0].detail.contains("`Checks`") && lost[0].edits.is_empty() && lost[0].effort.score.get() > 1
    );
    assert_eq!(beside(&(section("bin/seed") + &"The product has many options.\n".repeat(1000))), []);
}

#[test]
fn a_large_guide_is_pointed_to_and_never_imported() {
    let repo = TestRepo::with(&[("AGENTS.md", &GUIDE.repeat(500)), ("CLAUDE.md", "Be brief.")]);
    let found = repo.problems(&ContextInventory, "shadowed-entry");
    assert!(found[0].action.title.starts_with("Point to") && found[0].edits.is_empty());
    assert_eq!(repo.write("CLAUDE.md", "Read AGENTS.md.").subjects(&ContextInventory, "shadowed-entry"), NONE);
}

#[test]
fn a_cut_weighs_as_much_as_it_loses() {
    let cut = |kilobytes: usize| {
        let repo = TestRepo::with(&[("AGENTS.md", &format!("{}\n", "x".repeat(1023)).repeat(kilobytes))]);
        let problem = repo.problems(&ContextInventory, "truncated-chain").remove(0);
        (problem.impact.score.get(), problem.action.example_fix)
    };
    let raise = Some("project_doc_max_bytes = 40960".to_owned());
    assert_eq!([cut(33), cut(38), cut(90)], [(3, raise.clone()), (5, raise), (7, None)]);
}

#[test]
fn a_skill_is_too_deep_unless_a_skill_or_plugin_brings_it() {
    let deep = |path: &str, beside: &str| found(&[(path, SKILL), (beside, "{}")], "never-loaded").len();
    assert_eq!(deep(".claude/skills/ops/ship/SKILL.md", "a.json"), 1);
    assert_eq!(deep(".claude/skills/ops/ship/SKILL.md", ".cursor/mcp.json"), 1);
    assert_eq!(deep(".claude/skills/ops/ship/SKILL.md", ".claude/skills/ops/SKILL.md"), 0);
    assert_eq!(deep(".claude/skills/_archived/ship/SKILL.md", "a.json"), 0);
    let in_plugin = ".claude/skills/ops/skills/ship/SKILL.md";
    assert_eq!(deep(in_plugin, ".claude/skills/ops/.claude-plugin/plugin.json"), 0);
    let problems = TestRepo::with(&[(in_plugin, SKILL)]).problems(&ContextInventory, "never-loaded");
    assert_eq!(problems[0].action.kind, apex_model::ActionType::CreatePlugin);
}

#[test]
fn a_misplaced_copy_of_a_loaded_file_is_no_loss() {
    assert_eq!(
        found(&[(".claude/skills/ship.md", GUIDE), (".claude/skills/ship/SKILL.md", SKILL)], "never-loaded"),
        NONE
    );
}

#[test]
fn a_missing_field_is_all_that_the_action_adds() {
    let repo = TestRepo::with(&[(".claude/agents/tester.md", "---\ndescription: Tests\n---\nTest.")]);
    let problem = repo.problems(&ContextInventory, "bad-front-matter").remove(0);
    assert_eq!(problem.action.example_fix.as_deref(), Some("name: tester"));
}

#[test]
fn a_header_key_is_foreign_where_its_agents_own_is_missing() {
    for (file, header, expected) in [
        (".claude/rules/a.md", "globs: src/**", 1),
        (".claude/rules/a.md", "globs: src/**\npaths: src/**", 0),
        (".claude/rules/a.md", "globs: src/**\nalwaysApply: true", 0),
        (".claude/rules/a.md", "applyTo: \"**\"", 0),
        (".cursor/rules/a.mdc", "paths: src/**", 1),
        (".cursor/rules/a.mdc", "paths: src/**\nalwaysApply: true", 0),
        (".github/instructions/a.instructions.md", "globs: src/**", 1),
        (".claude/agents/a.md", "name: a\ndescription: b\nallowed-tools: Read", 1),
        (".claude/commands/a.md", "allowed-tools: Read", 0),
    ] {
        let files = [(file, &*format!("---\n{header}\n---\nRule.")), ("src/a.ts", "")];
        assert_eq!(found(&files, "foreign-header").len(), expected, "{file}: {header}");
        assert_eq!(found(&files, "unattached-rule"), NONE, "{file}: {header}");
    }
}

#[test]
fn a_rule_is_unattached_unless_something_leads_to_it() {
    let rule = "---\ndescription:\nglobs:\nalwaysApply: false\n---\nMoney is in cents.";
    let unattached = |file, guide| found(&[(file, rule), ("AGENTS.md", guide)], "unattached-rule").len();
    assert_eq!(unattached(".cursor/rules/billing.mdc", GUIDE), 1);
    assert_eq!(unattached(".github/instructions/billing.instructions.md", GUIDE), 1);
    assert_eq!(unattached(".cursor/rules/billing.mdc", "For invoices, see billing.mdc."), 0);
    assert_eq!(unattached(".cursor/rules/create-prd.mdc", GUIDE), 0);
}

#[cfg(unix)]
#[test]
fn a_shared_skill_needs_a_link_for_a_team_that_uses_claude_code() {
    let repo = TestRepo::with(&[(".agents/skills/ship/SKILL.md", SKILL), ("CLAUDE.md", GUIDE)]);
    let unshared = |repo: &TestRepo| repo.subjects(&ContextInventory, "unshared-skill");
    assert_eq!(unshared(&repo), NONE);
    assert_eq!(unshared(repo.write(".claude/settings.json", "{}")), [".agents/skills/ship"]);
    assert_eq!(unshared(repo.link(".claude/skills/ship", "../../.agents/skills/ship")), NONE);
}
