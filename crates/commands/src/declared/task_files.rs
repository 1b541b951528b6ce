//! justfiles, Taskfiles, mise's tasks and pre-commit's hooks.

use apex_files::Files;
use apex_files::formats::{self, SyntaxError, entries, items, strings};
use apex_model::{Runner, path, regex, text};
use serde_json::Value;

use super::manifest::{Include, Manifest, owned};
use crate::runner::runners_of;
use crate::shell::in_folder;

pub fn just(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    for alias in regex!(r"(?m)^alias +(\S+) *:= *(\S+)").captures_iter(content) {
        manifest.declare(text::line_at(content, alias.get_match().start()), &alias[1], Vec::new(), owned([&alias[2]]));
    }
    let recipes = regex!(
        r#"(?m)^@?([A-Za-z_][A-Za-z0-9_-]*)(?:"[^"\n]*"|'[^'\n]*'|[^:\n"'])*:([^=\n].*)?$((?:\n(?:[ \t].*)?$)*)"#
    );
    for recipe in recipes.captures_iter(content) {
        let after_colon = recipe.get(2).map_or("", |rest| rest.as_str().split('#').next().unwrap_or(""));
        let needs = regex!(r"[A-Za-z_][A-Za-z0-9_:-]*").find_iter(after_colon).map(|name| name.as_str());
        let script = recipe[3].lines().map(|line| line.trim().trim_start_matches('@')).collect::<Vec<_>>().join("\n");
        manifest.declare(text::line_at(content, recipe.get_match().start()), &recipe[1], vec![script], owned(needs));
    }
    for found in regex!(r#"(?m)^(import|mod)(\??) +([A-Za-z0-9_-]*) *(?:['"]([^'"]+)['"])?"#).captures_iter(content) {
        let (name, given) = (&found[3], found.get(4).map(|file| file.as_str()));
        let base = given.unwrap_or(name);
        let patterns =
            ["", ".just", "/mod.just", "/justfile", "/.justfile"].map(|ending| format!("{base}{ending}")).to_vec();
        let prefix = if &found[1] == "mod" { format!("{name}::") } else { String::new() };
        manifest.includes.push(Include { patterns, prefix, is_optional: !found[2].is_empty() });
    }
    Ok(())
}

pub fn taskfile(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::yaml(content)?;
    for (name, task) in entries(&data["tasks"]) {
        let steps =
            if task.is_object() { [items(&task["cmds"]), items(&task["cmd"])].concat() } else { items(task).to_vec() };
        let scripts = steps.iter().filter_map(|step| step.as_str().or(step["cmd"].as_str()));
        let called = steps.iter().chain(items(&task["deps"])).filter_map(|step| step["task"].as_str());
        let folder = task["dir"].as_str().unwrap_or("");
        let scripts = scripts.map(|script| in_folder(folder, script)).collect();
        manifest.declare(data.line(task), name, scripts, owned(called.chain(strings(&task["deps"]))));
        declare_aliases(manifest, data.line(&task["aliases"]), name, &task["aliases"]);
    }
    for (namespace, include) in entries(&data["includes"]) {
        let base = include.as_str().or(include["taskfile"].as_str()).unwrap_or("");
        let patterns =
            ["", "/Taskfile.yml", "/Taskfile.yaml", "/taskfile.yml"].map(|ending| format!("{base}{ending}")).to_vec();
        for namespace in std::iter::once(namespace).chain(strings(&include["aliases"])) {
            let prefix = if include["flatten"] == true { String::new() } else { format!("{namespace}:") };
            manifest.includes.push(Include { patterns: patterns.clone(), prefix, is_optional: false });
        }
    }
    Ok(())
}

pub fn mise(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::toml(content)?;
    manifest.depend_on_keys(&data, &["tools"]);
    for included in strings(&data["task_config"]["includes"]) {
        // A folder of scripts, or a file from elsewhere, is not read.
        manifest.is_open |= !included.ends_with(".toml");
        manifest.includes.push(Include { patterns: owned([included]), prefix: String::new(), is_optional: false });
    }
    // An included file has its tasks at the top.
    let is_included = runners_of(&manifest.file).is_empty();
    for (name, task) in entries(if is_included { &data } else { &data["tasks"] }) {
        let scripts = strings(task).chain(strings(&task["run"])).chain(strings(&task["file"]));
        let called = items(&task["run"]).iter().flat_map(|step| strings(&step["task"]).chain(strings(&step["tasks"])));
        let needs = strings(&task["depends"])
            .chain(strings(&task["depends_post"]))
            .chain(called)
            .filter_map(|need| need.split(' ').next());
        manifest.declare(data.line(task), name, owned(scripts), owned(needs));
        declare_aliases(manifest, data.line(&task["alias"]), name, &task["alias"]);
    }
    Ok(())
}

/// mise also takes each script in its task folders as a task, named by its path.
pub fn mise_scripts(files: &Files) -> Vec<Manifest> {
    let task_script = regex!(r"^(.*?/)??(?:\.?mise-tasks|(?:\.|\.config/)?mise/tasks)/(.+)$");
    let read = |file: &str| {
        let found = task_script.captures(file)?;
        let content = files.text(file)?;
        let mut manifest = Manifest::empty(Runner::Mise, file);
        manifest.folder = found.get(1).map_or("", |folder| folder.as_str().trim_end_matches('/')).to_owned();
        let name = path::without_extension(&found[2]).trim_end_matches("/_default").replace('/', ":");
        let header: String = regex!(r"(?m)^(?:#|//) ?\[?MISE\]? (.*\n)")
            .captures_iter(&content)
            .map(|line| line[1].to_owned())
            .collect();
        let header = formats::toml(&header).unwrap_or_default();
        manifest.declare(
            1,
            &name,
            vec![format!("./{}", path::relative(file, &manifest.folder))],
            owned(strings(&header["depends"])),
        );
        declare_aliases(&mut manifest, 1, &name, &header["alias"]);
        Some(manifest)
    };
    files.all().iter().filter(|file| file.path.contains("mise")).filter_map(|file| read(&file.path)).collect()
}

/// Each hook is a task. One from another repository is taken to run the tool of its name.
pub fn pre_commit(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    manifest.is_open = true;
    let data = formats::yaml(content)?;
    for hook in items(&data["repos"]).iter().flat_map(|source| items(&source["hooks"])) {
        let Some(id) = hook["id"].as_str() else { continue };
        let script = match (hook["entry"].as_str(), id) {
            (Some(entry), _) => entry.to_owned(),
            (_, "biome-check" | "biome-ci") => "biome check".to_owned(),
            (_, "black-jupyter") => "black".to_owned(),
            (_, "ruff" | "ruff-check") => "ruff check".to_owned(),
            (_, "fmt" | "clippy") => format!("cargo {id}"),
            (_, "ruff-format" | "go-fmt" | "go-vet" | "cargo-fmt" | "cargo-clippy") => id.replace('-', " "),
            _ => id.to_owned(),
        };
        manifest.declare(data.line(&hook["id"]), id, vec![script], Vec::new());
    }
    Ok(())
}

fn declare_aliases(manifest: &mut Manifest, line: usize, name: &str, aliases: &Value) {
    for alias in strings(aliases) {
        manifest.declare(line, alias, Vec::new(), owned([name]));
    }
}
