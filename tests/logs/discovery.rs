use std::path::Path;

use serde_json::json;

use crate::formats::{cursor_database, opencode_database};
use crate::logs::*;
use crate::support::TestRepo;

fn dashed(folder: &Path) -> String {
    text(folder).replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

fn claude_log(home: &TestRepo, folder: &Path, id: &str) {
    home.write(
        &format!(".claude/projects/{}/{id}.jsonl", dashed(folder)),
        Log::new(id).text.replace(CHECKOUT, text(folder)),
    );
}

fn session_ids(repo: &TestRepo, contributor: &str) -> String {
    column(&report(repo, contributor)["sessions"], "id").join(" ")
}

#[test]
fn work_trees_and_subfolders_count_and_other_repositories_do_not() {
    let (repo, home, elsewhere) = (shop(), folder(), folder());
    let root = repo.path().canonicalize().unwrap();
    let tree = elsewhere.path().canonicalize().unwrap().join("feature");
    repo.git(&["worktree", "add", "-q", text(&tree)]);
    repo.git(&["init", "-q", "vendor/other"]);
    claude_log(&home, &root, "root");
    claude_log(&home, &root.join("src"), "subfolder");
    claude_log(&home, &tree, "tree");
    // Its project folder has the very name of the subfolder's.
    claude_log(&home, Path::new(&format!("{}-src", text(&root))), "neighbour");
    claude_log(&home, &root.join("vendor/other"), "nested");
    claude_log(&home, root.parent().unwrap(), "above");

    scan_with(&root, &[("HOME", home.path())]);
    assert_eq!(session_ids(&repo, "local"), "root subfolder tree");
    assert_eq!(sessions(&scan_with(&tree, &[("HOME", home.path())])), 3);
}

#[test]
fn every_harness_is_found_in_its_own_place() {
    let (repo, home) = (shop(), folder());
    let root = repo.path().canonicalize().unwrap();
    for (folder, id) in [(root.as_path(), "own"), (Path::new("/srv/other"), "foreign")] {
        let log = |name: &str, old_id: &str| {
            fixture(name).replace(CHECKOUT, text(folder)).replace(old_id, &old_id.replace('1', id))
        };
        let (slug, hash) = (dashed(folder), apex_model::digest::sha256_hex(text(folder)));
        home.write(&format!(".codex/sessions/2025/03/03/rollout-{id}.jsonl"), log("codex.jsonl", "codex-1"))
            .write(&format!(".copilot/session-state/{id}/events.jsonl"), log("copilot-cli.jsonl", "copilot-1"))
            .write(&format!(".gemini/tmp/{hash}/chats/session.json"), log("gemini-cli.json", "gemini-1"))
            .write(&format!(".gemini/tmp/{id}/.project_root"), text(folder))
            .write(
                &format!(".gemini/tmp/{id}/chats/session.jsonl"),
                fixture("gemini-cli.jsonl").replace("gemini-1", &format!("slug-{id}")),
            )
            .write(
                &format!(".cursor/projects/{}/agent-transcripts/x/cursor-{id}.jsonl", &slug[1..]),
                fixture("cursor.jsonl"),
            );
        claude_log(&home, folder, &format!("claude-{id}"));
    }
    let database = opencode_database(&home.path().join(".local/share/opencode/opencode.db"), text(&root));
    let foreign = r#"INSERT INTO session VALUES ('foreign', NULL, '/srv/other');
        INSERT INTO message VALUES ('m9', 'foreign', '{"role": "user", "text": "Go", "time": {"created": 1740992400000}}')"#;
    database.execute_batch(foreign).unwrap();

    scan_with(&root, &[("HOME", home.path())]);
    assert_eq!(
        session_ids(&repo, "local"),
        "claude-own codex-own copilot-own cursor-own gemini-own opencode-1 slug-own"
    );
    let tools = json!(["claude_code", "codex", "copilot", "cursor", "gemini_cli", "opencode"]);
    assert_eq!(report(&repo, "local")["metadata"]["tools"], tools);
}

#[test]
fn the_cursor_editor_gives_only_this_workspace() {
    let (repo, home) = (shop(), folder());
    let user =
        if cfg!(target_os = "macos") { "Library/Application Support/Cursor/User" } else { ".config/Cursor/User" };
    cursor_database(&home.path().join(user).join("globalStorage/state.vscdb"), &["own", "foreign"]);
    for (id, folder) in [("own", text(repo.path())), ("foreign", "/srv/other")] {
        home.write(
            &format!("{user}/workspaceStorage/{id}/workspace.json"),
            json!({ "folder": format!("file://{folder}") }).to_string(),
        );
        let database =
            rusqlite::Connection::open(home.path().join(format!("{user}/workspaceStorage/{id}/state.vscdb"))).unwrap();
        let listed = json!({ "allComposers": [{ "composerId": id }] });
        database
            .execute_batch(&format!(
                "CREATE TABLE ItemTable(key, value); INSERT INTO ItemTable VALUES ('composer.composerData', '{listed}')"
            ))
            .unwrap();
    }
    scan_with(repo.path(), &[("HOME", home.path())]);
    assert_eq!(session_ids(&repo, "local"), "own");
}

#[test]
fn a_harness_variable_moves_its_place_and_the_remote_finds_another_clone() {
    let (repo, codex) = (shop(), folder());
    repo.git(&["remote", "add", "origin", "https://example.com/acme/shop.git"]);
    let remote = r#""git":{"repository_url":"git@example.com:acme/shop.git"},"source""#;
    codex.write("archived_sessions/rollout.jsonl", fixture("codex.jsonl").replace(r#""source""#, remote));
    assert_eq!(sessions(&scan_with(repo.path(), &[("CODEX_HOME", codex.path())])), 1);
}

#[test]
fn checkpoints_in_git_are_read_with_one_copy_of_each_session() {
    let repo = shop();
    repo.git(&["switch", "-q", "--orphan", "entire/checkpoints/v1"]);
    for (log, id) in thrice(|log| log.miss("docs/setup.md")).iter().zip(["a", "b", "c"]) {
        let (first, rest) = log.text.split_once('\n').unwrap();
        for (folder, chunks) in [(format!("{id}0/early/0"), &[first][..]), (format!("{id}1/late/0"), &[first, rest])] {
            repo.write(&format!("{folder}/metadata.json"), json!({ "session_id": id }).to_string());
            chunks
                .iter()
                .zip(["", ".001"])
                .for_each(|(chunk, end)| _ = repo.write(&format!("{folder}/full.jsonl{end}"), chunk));
        }
    }
    repo.commit("Checkpoints").git(&["switch", "-q", "main"]);

    let findings = scan_with(repo.path(), &[]);
    assert_eq!(found(&findings), ["phantom-path path:docs/setup.md"]);
    assert_eq!(findings["findings"][0]["evidence"][0]["location"], "entire/checkpoints/v1:a1/late/0/full.jsonl:2");
    assert_eq!(report(&repo, "entire-checkpoints")["scope"]["metrics"]["logs_read"], 3);
}

#[test]
fn no_logs_means_unavailable_with_the_places_that_were_tried() {
    let findings = scan_with(shop().path(), &[]);
    for part in [
        "no_logs",
        "~/.claude/projects",
        "~/.codex/sessions",
        "~/.cursor/projects",
        "~/.gemini/tmp",
        "~/.copilot/",
        "opencode",
        "Entire",
    ] {
        assert!(gaps(&findings).contains(part), "{part}: {}", gaps(&findings));
    }
    assert_eq!(findings["metadata"]["data_sources_used"], json!([]));
}

#[test]
fn sessions_before_the_window_are_left_out() {
    let findings = scan_folder(&shop(), folder_of(&[Log::new("a")]).path(), &["--since", "2025-04-01"]);
    assert!(gaps(&findings).contains("since 2025-04-01"), "{}", gaps(&findings));
}
