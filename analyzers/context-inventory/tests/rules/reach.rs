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
        ("AGENTS.md", "Read `.claude/skills/flat.md`."),
    ];
    assert_eq!(found(&files, "never-loaded"), [".cursor/rules/style.md"]);
}

#[test]
fn a_glob_is_dead_by_its_own_agents_reading() {
    let rule = |file, header: &str| {
        found(&[(file, &format!("---\n{header}\n---\nRule.")), ("src/a.ts", ""), (".gitignore", "out/")], "dead-glob")
    };
    assert_eq!(rule(".claude/rules/a.md", "paths: \"*.ts\""), [".claude/rules/a.md"]);
    assert_eq!(rule(".cursor/rules/a.mdc", "globs: *.ts"), NONE);
    assert_eq!(rule(".claude/rules/a.md", "paths: lib/**, src/*.{js,ts}"), NONE);
    assert_eq!(rule(".claude/rules/a.md", "paths: out/**"), NONE);
}

#[test]
fn a_header_is_bad_only_where_its_agent_rejects_it() {
    let bad = |file, text| found(&[(file, text)], "bad-front-matter").len();
    assert_eq!(bad(".claude/agents/a.md", "---\nname: a\n---\nReview."), 1);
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
