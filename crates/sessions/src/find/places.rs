//! Looks in each harness's own place. Folder names are lossy, so paths are encoded to match them, never decoded.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use apex_files::Files;
use apex_model::{digest, path, regex};
use serde_json::Value;

use super::found::{Found, Log, Store};
use super::homes::Homes;
use super::work_trees::WorkTrees;
use crate::read::{cursor_store, tools};

/// Past this length Claude Code cuts a project folder's name, and appends a hash.
const LONGEST_CLAUDE_NAME: usize = 200;

struct Search<'a> {
    homes: &'a Homes,
    trees: &'a WorkTrees,
    files: &'a Files,
    found: Found,
}

pub fn discover(homes: &Homes, trees: &WorkTrees, files: &Files) -> Found {
    let mut search = Search { homes, trees, files, found: Found::default() };
    let mut look = |home: &Option<PathBuf>, below: &str, how: fn(&mut Search, &Path)| {
        if let Some(place) = home.as_ref().map(|home| home.join(below).components().collect::<PathBuf>()) {
            search.found.tried.push(homes.shown(&place));
            how(&mut search, &place);
        }
    };
    look(&homes.claude, "projects", claude);
    look(&homes.codex, "sessions", all_by_recorded_folder);
    look(&homes.codex, "archived_sessions", all_by_recorded_folder);
    look(&homes.cursor, "projects", cursor);
    look(&homes.cursor_editor, "", cursor_editor);
    look(&homes.gemini, "tmp", gemini);
    look(&homes.copilot, "session-state", all_by_recorded_folder);
    look(&homes.opencode, "", opencode);
    search.found
}

fn is_jsonl(file: &Path) -> bool {
    regex!(r"\.jsonl(\.zst)?$").is_match(&file.to_string_lossy())
}

fn is_json_or_jsonl(file: &Path) -> bool {
    is_jsonl(file) || file.extension().is_some_and(|extension| extension == "json")
}

/// Each entry of a folder, with its name.
fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())).collect();
    entries.sort();
    entries
}

fn json_file(file: &Path) -> Value {
    fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// As JavaScript does it, one dash for each UTF-16 unit.
fn dashed(folder: &Path) -> String {
    let plain = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    folder.to_string_lossy().encode_utf16().map(plain).collect()
}

fn all_by_recorded_folder(search: &mut Search, place: &Path) {
    search.found.add_below(place, true, is_jsonl);
}

fn claude(search: &mut Search, projects: &Path) {
    let starts: Vec<String> =
        search.trees.roots.iter().map(|root| dashed(root).chars().take(LONGEST_CLAUDE_NAME).collect()).collect();
    for (name, project) in entries(projects) {
        let is_renamed = search.homes.claude_project.as_ref().is_some_and(|own| *own == *name);
        // `app` is also the start of `app-old`; the folder that each session records tells them apart.
        if is_renamed || starts.iter().any(|start| name.starts_with(start)) {
            search.found.add_below(&project, true, |file| is_jsonl(file) && !file.ends_with("journal.jsonl"));
        }
    }
}

/// Every folder of the repository, in every work tree.
fn folders(search: &Search) -> Vec<PathBuf> {
    let own: HashSet<&str> =
        search.files.all().iter().flat_map(|file| path::ancestors(&file.path)).chain([""]).collect();
    let in_tree =
        |root: &PathBuf| own.iter().map(|folder| root.join(folder).components().collect()).collect::<Vec<_>>();
    search.trees.roots.iter().flat_map(in_tree).collect()
}

/// The folder's name is a transcript's only tie to a repository, so a name that fits a neighbour too is left out.
fn cursor(search: &mut Search, projects: &Path) {
    let projects = entries(projects);
    if projects.is_empty() {
        return;
    }
    let slug = |folder: &Path| regex!(r"-+").replace_all(dashed(folder).trim_matches('-'), "-").to_lowercase();
    let own: HashSet<String> = folders(search).iter().map(|folder| slug(folder)).collect();
    let rivals = |root: &PathBuf| {
        let neighbours = entries(root.parent().unwrap_or(root)).into_iter().map(|(_, neighbour)| neighbour);
        let foreign = neighbours.filter(|neighbour| neighbour.is_dir() && !search.trees.hold(neighbour));
        foreign.map(|neighbour| slug(&neighbour)).filter(|rival| rival.starts_with(&slug(root))).collect::<Vec<_>>()
    };
    let rivals: Vec<String> = search.trees.roots.iter().flat_map(rivals).collect();
    for (name, project) in projects {
        let name = slug(Path::new(&name));
        if own.contains(&name) && !rivals.iter().any(|rival| format!("{name}-").starts_with(&format!("{rival}-"))) {
            search.found.add_below(&project.join("agent-transcripts"), false, |_| true);
        }
    }
}

fn cursor_editor(search: &mut Search, user: &Path) {
    let (mut wanted, file) = (Vec::new(), user.join("globalStorage/state.vscdb"));
    for (_, workspace) in entries(&user.join("workspaceStorage")) {
        let described = json_file(&workspace.join("workspace.json"));
        let Some(folder) = described["folder"].as_str().filter(|folder| folder.starts_with("file://")) else {
            continue;
        };
        let folder = tools::local_path(folder);
        if search.trees.hold(Path::new(&folder)) {
            let conversations = cursor_store::conversations_of(&workspace, &file);
            wanted.extend(conversations.into_iter().map(|id| (id, folder.to_string())));
        }
    }
    if !wanted.is_empty() {
        let log = Log::file(&file, "state.vscdb".to_owned(), false);
        search.found.logs.push(Log { store: Store::CursorConversations(file, wanted), ..log });
    }
}

fn gemini(search: &mut Search, tmp: &Path) {
    let projects = entries(tmp);
    if projects.is_empty() {
        return;
    }
    let mut own: HashSet<String> =
        folders(search).iter().map(|folder| digest::sha256_hex(folder.to_string_lossy().as_bytes())).collect();
    let registry = json_file(&tmp.with_file_name("projects.json"));
    let registered = registry["projects"].as_object().into_iter().flatten();
    own.extend(
        registered
            .filter(|(folder, _)| search.trees.hold(Path::new(folder)))
            .filter_map(|(_, name)| Some(name.as_str()?.to_owned())),
    );
    for (name, project) in projects {
        let stated = fs::read_to_string(project.join(".project_root"));
        if stated.map_or_else(|_| own.contains(&name), |folder| search.trees.hold(Path::new(folder.trim()))) {
            search.found.add_below(&project.join("chats"), false, is_json_or_jsonl);
        }
    }
}

fn opencode(search: &mut Search, data: &Path) {
    let usual = entries(data).into_iter().filter(|(name, _)| regex!(r"^opencode(-.+)?\.db$").is_match(name));
    let databases: Vec<PathBuf> = match &search.homes.opencode_database {
        Some(chosen) => vec![chosen.clone()],
        None => usual.map(|(_, file)| file).collect(),
    };
    databases.iter().for_each(|database| search.found.add_below(database, true, |_| true));
    search.found.add_below(&data.join("storage/session"), true, is_json_or_jsonl);
}
