use apex_workspace::testing::TestRepo;

#[test]
fn every_ecosystem_gives_its_tasks_through_includes_and_task_files() {
    let repo = TestRepo::with(&[
        ("Makefile", "include mk/*.mk\nall: lint\n\tgo build\n"),
        ("mk/lint.mk", "ifdef CI\nlint:\n\tgo vet\nendif\n"),
        ("justfile", "set shell := ['sh']\nmod db\nalias t := test\n@test filter='a:b': build\n  pytest\n"),
        ("db/mod.just", "reset:\n  dropdb\n"),
        ("Taskfile.yml", "includes:\n  web: ./web\ntasks:\n  gen: {aliases: [g], cmds: [buf generate]}\n"),
        ("web/Taskfile.yml", "tasks:\n  dev: vite\n"),
        (".config/mise.toml", "[tasks.fmt]\nrun = 'gofmt'\n"),
        ("mise-tasks/test/ci.sh", "#!/bin/sh\ngo test\n"),
        ("package.json", r#"{"scripts": {"check": "tsc"}}"#),
        ("deno.jsonc", "// tasks\n{\"tasks\": {\"serve\": {\"command\": \"deno run a.ts\"}}}"),
        ("composer.json", r#"{"scripts": {"stan": ["phpstan"]}}"#),
        ("pyproject.toml", "[project.scripts]\nshop = 'shop:main'\n[tool.poe.tasks]\ntypes = 'mypy'\n"),
        ("tox.ini", "[tox]\nenvlist = py3{11,12}\n[testenv:docs]\ncommands = sphinx-build\n"),
        ("noxfile.py", "@nox.session(name='e2e')\ndef end_to_end(s):\n    pass\n"),
        ("Rakefile", "namespace :db do\n  task :seed do\n  end\nend\ntask default: :spec\n"),
        (".cargo/config.toml", "[alias]\nxtask = 'run -p xtask --'\n"),
        ("build.gradle.kts", "tasks.register<Zip>(\"bundle\") {}\n"),
        ("pom.xml", "<project><profiles><profile><id>fast</id></profile></profiles></project>"),
    ]);
    let view = repo.open();
    let at_root = view.commands().unwrap().own().filter(|manifest| manifest.folder.is_empty());
    let names: Vec<&str> = at_root.flat_map(|manifest| &manifest.tasks).map(|task| task.name.as_str()).collect();
    assert_eq!(
        names.join(" "),
        "all lint t test db::reset gen g web:dev fmt test:ci check serve stan db:seed default py311 py312 docs e2e shop types xtask bundle fast"
    );
}
