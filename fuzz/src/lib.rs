//! One target for each parser that apex has of its own. A panic, a hang or a burst of memory is a bug.
//!
//! Where a parser is chosen by a file's name, the first line of the input is that name.

use std::path::Path;

use apex::settings::External;
use apex::{render, store};
use apex_agent_logs::{AgentLogs, Options};
use apex_commands::runners_of;
use apex_files::cache::Cache;
use apex_files::{Location, encoding, formats, git};
use apex_guides::references::{Checker, Guide};
use apex_guides::{Category, ContextFile};
use apex_model::time::Window;
use apex_model::{Findings, Reason, redact};
use apex_syntax::Language;
use apex_workspace::testing::TestRepo;
use apex_workspace::{Analyzer, Needs, OpenOptions, Scan, Workspace};
use gix::objs::{Kind, Write};
use jiff::Timestamp;

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 20] = [
    ("agent-log", agent_log),
    ("cache", cache),
    ("claims", claims),
    ("configuration", configuration),
    ("external-report", external_report),
    ("findings", findings),
    ("git-hooks", git_hooks),
    ("git-tree", git_tree),
    ("github-text", github_text),
    ("guide", guide),
    ("hook-event", hook_event),
    ("libraries", libraries),
    ("manifest", manifest),
    ("review-answer", review_answer),
    ("run-record", run_record),
    ("settings", settings),
    ("shell", shell),
    ("skill-cases", skill_cases),
    ("source", source_file),
    ("text", plain_text),
];

thread_local! {
    static SHOP: (TestRepo, Workspace) = {
        let repo = TestRepo::with(&[("src/old.py", "x = 1\n"), ("src/app.py", ""), ("Makefile", "test:\n\tpytest\n")]);
        let view = repo.rename("src/old.py", "src/new.py").commit("Rename").open();
        (repo, view)
    };
    /// It has something for each kind of claim to be checked against.
    static SITE: (TestRepo, Workspace) = {
        let repo = TestRepo::with(&[
            ("package.json", r#"{"scripts": {"test": "vitest", "dev": "vite"}, "dependencies": {"react": "^19.0.0"}}"#),
            (".nvmrc", "22\n"),
            (".prettierrc", r#"{"singleQuote": true}"#),
            ("src/old.ts", "export function roundMoney() {}\n"),
            ("src/app.ts", "export const MAX_STEPS = 5\nexport class Cart { total() {} }\napp.get('/cart', show)\napp.listen(3000)\n"),
        ]);
        let view = repo.remove("src/old.ts").commit("Drop").open();
        (repo, view)
    };
    static SCRATCH: TestRepo = TestRepo::without_git();
}

fn decoded(bytes: &[u8]) -> String {
    encoding::decode(bytes)
}

fn named(bytes: &[u8]) -> (String, String) {
    decoded(bytes).split_once('\n').map(|(name, content)| (name.to_owned(), content.to_owned())).unwrap_or_default()
}

fn source_file(bytes: &[u8]) {
    let (name, content) = named(bytes);
    let Some(language) = Language::of(&name) else { return };
    let imports = apex_syntax::outline(&content, language).map(|outline| outline.imports).unwrap_or_default();
    assert!(imports.iter().all(|import| (1..=content.lines().count()).contains(&import.line)));
    apex_syntax::parse(&content, language);
}

fn guide(bytes: &[u8]) {
    SHOP.with(|(_, repo)| {
        let file = ContextFile::new("AGENTS.md", Category::EntryPoint, decoded(bytes), &repo.files);
        let checker = Checker { files: &repo.files, commands: repo.commands().unwrap(), history: repo.history().ok() };
        let guide = Guide::read(&file, &checker);
        let places = guide.paths.iter().map(|(path, _)| path.place).chain(guide.calls.iter().map(|call| call.place));
        for place in places {
            _ = (place.is_negated(), place.is_elsewhere(), place.is_example(), place.is_to_be_made());
            file.quote(place.line(), place.sentence(), "");
        }
        _ = (checker.dead_paths(&guide), checker.dead_commands(&guide), file.front.globs("globs"));
    });
}

fn claims(bytes: &[u8]) {
    SITE.with(|(_, repo)| {
        let file = ContextFile::new("AGENTS.md", Category::EntryPoint, decoded(bytes), &repo.files);
        let lines = 1..=file.text().split('\n').count();
        assert!(apex_agent_context::claims(repo, Some(&file)).unwrap().iter().all(|claim| lines.contains(&claim.line)));
    });
}

fn libraries(bytes: &[u8]) {
    let (name, content) = named(bytes);
    let lines = 1..=content.split('\n').count();
    assert!(apex_commands::libraries(&name, &content).iter().all(|library| lines.contains(&library.line)));
}

/// Hooks are read along with the rest of the commands.
fn git_hooks(bytes: &[u8]) {
    let (name, content) = named(bytes);
    if [".husky/pre-commit", "lefthook.yml", "package.json", "lint-staged.config.js"].contains(&name.as_str()) {
        let edited = SHOP.with(|(_, repo)| repo.with_edit(&name, &content)).unwrap();
        assert!(edited.commands().is_ok() && edited.told().is_ok());
    }
}

fn shell(bytes: &[u8]) {
    for call in apex_commands::calls(&decoded(bytes)) {
        _ = (apex_commands::invocations(&call), apex_commands::Tool::of(&call));
    }
}

fn manifest(bytes: &[u8]) {
    let (name, content) = named(bytes);
    for (runner, _) in runners_of(&name) {
        _ = apex_commands::read_manifest(runner, &name, &content);
    }
}

fn plain_text(bytes: &[u8]) {
    let content = decoded(bytes);
    _ = (formats::yaml(&content), git::parse_remote(&content), content.parse::<Window>());
    _ = (redact::snippet(&content), redact::prose(&content), apex_model::quote::quote(&content));
    _ = apex_model::Evidence::line_about("a.md", &content, 1, content.rsplit(' ').next().unwrap_or(""), "");
    assert!(!render::one_line(&content).contains(['\n', '\x1b']));
}

/// Workflows, hooks and rules are read only as part of a scan.
fn configuration(bytes: &[u8]) {
    let (name, content) = named(bytes);
    let known =
        [".github/workflows/a.yml", ".gitlab-ci.yml", ".claude/settings.json", ".mcp.json", ".cursor/rules/a.mdc"];
    if !known.contains(&name.as_str()) {
        return;
    }
    let folder = TestRepo::without_git();
    let repo = folder.write(&name, content).write("AGENTS.md", "Run `make`.").open();
    assert!(repo.commands().is_ok() && repo.context().is_ok());
    for analyzer in apex::registry::analyzers() {
        _ = analyzer.prepare(&Scan { workspace: &repo, now: Timestamp::UNIX_EPOCH, offline: true }).run();
    }
}

fn agent_log(bytes: &[u8]) {
    let file = SCRATCH.with(|folder| folder.write("log", bytes).path().join("log"));
    let logs = AgentLogs::new(Options { paths: vec![file], ..Options::default() });
    let parts =
        SHOP.with(|(_, repo)| logs.prepare(&Scan { workspace: repo, now: Timestamp::UNIX_EPOCH, offline: true }).run());
    assert!(
        parts.iter().flatten().flat_map(|part| &part.analysis.scope.skipped).all(|log| log.reason != Reason::Crashed)
    );
}

fn github_text(bytes: &[u8]) {
    let content = decoded(bytes);
    _ = (apex_github_data::log_excerpt(&content), apex_github_data::review_requests(&content));
}

/// The input is a record, an approval and a delivery log, with a form feed between them.
fn run_record(bytes: &[u8]) {
    let mut parts = bytes.split(|byte| *byte == b'\x0c');
    let (record, task) =
        (parts.next().unwrap_or_default(), apex_agent_runs::Task::parse("TASK-0001", parts.next(), parts.next()));
    apex_agent_runs::verify(record, Some(&task));
}

fn skill_cases(bytes: &[u8]) {
    _ = apex_skill_routing::cases::parse(bytes);
}

fn settings(bytes: &[u8]) {
    _ = apex::settings::file::parse(bytes.to_vec(), "apex.toml", Some(&mut Vec::new()));
}

/// A baseline may come from anywhere, and is compared and rendered.
fn findings(bytes: &[u8]) {
    let Ok(mut findings) = store::parse::<Findings>(&decoded(bytes), Path::new("findings.json")) else { return };
    apex_diagnose::mark(&findings.to_baseline(), &mut findings);
    _ = (render::page::render(&findings), render::markdown::summary(&findings), render::sarif::log(&findings, &[]));
    _ = (render::annotations::commands(&findings), render::history::text(&findings.trend));
}

fn external_report(bytes: &[u8]) {
    let analyzer =
        External { name: "a".into(), command: Vec::new(), source: None, timeout_seconds: None, folder: "".into() };
    SHOP.with(|(_, repo)| {
        _ = apex::external::reply::read(bytes.to_vec(), &analyzer, &repo.files, repo.location.git.as_ref().ok())
    });
}

/// What is kept must be found again at the same lines.
fn review_answer(bytes: &[u8]) {
    SITE.with(|(_, repo)| {
        let items = apex::review::answer::read(bytes, &repo.files).into_iter().flat_map(|answer| answer.items);
        for item in items.flatten() {
            let placed = apex::review::quotes::follow(&item.quotes, &repo.files).unwrap();
            assert!(placed.iter().zip(&item.quotes).all(|(now, then)| now.lines.first == then.line));
        }
    });
}

fn cache(bytes: &[u8]) {
    SCRATCH.with(|folder| {
        let scan = || {
            let cache = Cache::open(folder.path(), Path::new("/shop"), "a");
            assert_eq!(cache.remember("key", || 7), 7);
            cache.save();
        };
        scan();
        let file = folder.path().join("repositories").read_dir().unwrap().next().unwrap().unwrap().path();
        std::fs::write(file, bytes).unwrap();
        scan();
    });
}

/// The input is the tree of a commit that follows the shop's last.
fn git_tree(bytes: &[u8]) {
    SHOP.with(|(folder, repo)| {
        let git = repo.location.git.as_ref().unwrap();
        let write = |kind, bytes: &[u8]| git.reader().objects.write_buf(kind, bytes).unwrap();
        let (tree, parent, person) =
            (write(Kind::Tree, bytes), git.head().unwrap(), "a <a@example.com> 1735700000 +0000");
        let commit = write(
            Kind::Commit,
            format!("tree {tree}\nparent {parent}\nauthor {person}\ncommitter {person}\n\nA\n").as_bytes(),
        );
        let location = Location::find(folder.path()).unwrap().at(&commit.to_string()).unwrap();
        let view = Workspace::open(location, &OpenOptions::default(), Needs { history: true, ..Needs::default() });
        assert!(view.iter().all(|view| view.history().is_ok()));
    });
}

/// The input is a hook's event, a generated file and an agent's settings, with a form feed between them.
fn hook_event(bytes: &[u8]) {
    let content = decoded(bytes);
    let mut parts = content.split('\x0c').chain(std::iter::repeat(""));
    let [event, generated, settings] = std::array::from_fn(|_| parts.next().unwrap_or(""));
    _ = apex::hook::Event::parse(event.as_bytes(), apex::hook::Host::Codex).map(|event| event.reply(Some("a")));
    SHOP.with(|(_, repo)| {
        let options = apex_files::ListOptions::default();
        let files = apex_files::with_edit(&repo.files, &repo.location, &options, "src/app.py", generated).unwrap();
        _ = apex_commands::Generators::read(&files, repo.commands().unwrap()).of("src/app.py").map(|own| own.origin());
    });
    SCRATCH.with(|folder| {
        let location = Location::find(folder.write(".claude/settings.json", settings).path()).unwrap();
        _ = apex::setup::plans(&location, apex::hook::Host::Claude).unwrap();
    });
}
