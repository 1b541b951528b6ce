//! `pyproject.toml` and tox.

use apex_files::formats::{self, SyntaxError, entries, items, strings};
use apex_model::{regex, text};
use serde_json::Value;

use super::manifest::{Manifest, owned};

/// tox's braces multiply, so a crafted list is cut here.
const MOST_ENVIRONMENTS: usize = 1000;

pub fn project(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::toml(content)?;
    let (project, tool) = (&data["project"], &data["tool"]);
    manifest.package = project["name"].as_str().or(tool["poetry"]["name"].as_str()).map(str::to_owned);
    manifest.is_open = !tool["poe"]["include"].is_null();

    let groups =
        entries(&project["optional-dependencies"]).chain(entries(&data["dependency-groups"])).map(|(_, group)| group);
    let requirements = groups.chain([&project["dependencies"], &tool["uv"]["dev-dependencies"]]).flat_map(items);
    let requirements = requirements.filter_map(|entry| Some((entry.as_str()?, entry)));
    let poetry_groups = entries(&tool["poetry"]["group"]).map(|(_, group)| group).chain([&tool["poetry"]]);
    let poetry = poetry_groups.flat_map(|group| entries(&group["dependencies"]));
    for (requirement, entry) in requirements.chain(poetry) {
        if let Some(name) = regex!(r"^[A-Za-z0-9_.-]+").find(requirement) {
            manifest.depend(data.line(entry), &name.as_str().to_lowercase());
        }
    }

    for (name, script) in entries(&project["scripts"]).chain(entries(&tool["poetry"]["scripts"])) {
        manifest.declare(data.line(script), name, Vec::new(), Vec::new());
    }
    for (name, task) in entries(&tool["poe"]["tasks"]).chain(entries(&tool["pdm"]["scripts"])) {
        let scripts = owned([task, &task["cmd"], &task["shell"]].into_iter().flat_map(strings));
        manifest.declare(
            data.line(task),
            name,
            scripts,
            owned([task, &task["sequence"], &task["composite"]].into_iter().flat_map(strings)),
        );
    }
    Ok(())
}

pub fn tox(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    if !manifest.file.ends_with(".toml") {
        tox_ini(manifest, content);
        return Ok(());
    }
    let data = formats::toml(content)?;
    let tox = if manifest.file.ends_with("tox.toml") { &*data } else { &data["tool"]["tox"] };
    tox_ini(manifest, tox["legacy_tox_ini"].as_str().unwrap_or(""));
    let scripts = |environment: &Value| {
        items(&environment["commands"]).iter().map(|words| owned(strings(words)).join(" ")).collect()
    };
    for (name, environment) in entries(&tox["env"]) {
        manifest.declare(data.line(environment), name, scripts(environment), Vec::new());
    }
    for name in strings(&tox["env_list"]).filter(|name| tox["env"][name].is_null()) {
        manifest.declare(data.line(&tox["env_list"]), name, scripts(&tox["env_run_base"]), Vec::new());
    }
    Ok(())
}

fn tox_ini(manifest: &mut Manifest, content: &str) {
    let value = |section: &str, key: &apex_model::Regex| {
        key.captures(section).map_or(String::new(), |found| found[1].to_owned())
    };
    let commands = |section: &str| vec![value(section, regex!(r"(?m)^commands *=(.*(?:\n[ \t].*)*)"))];
    let sections = || regex!(r"(?m)^\[([^\]\n]+)\].*((?:\n(?:[^\[\n].*)?$)*)").captures_iter(content);
    let base =
        sections().find(|section| &section[1] == "testenv").map(|section| commands(&section[2])).unwrap_or_default();
    for section in sections() {
        let (names, scripts) = match section[1].strip_prefix("testenv:") {
            Some(names) => (names.to_owned(), commands(&section[2])),
            None => (value(&section[2], regex!(r"(?m)^env_?list *=(.*(?:\n[ \t].*)*)")), base.clone()),
        };
        let patterns = regex!(r"(?:\{[^}]*\}|[^,\s])+").find_iter(&names);
        for name in patterns.flat_map(|pattern| expand_braces(pattern.as_str())) {
            if manifest.is_full() {
                return;
            }
            manifest.declare(text::line_at(content, section.get_match().start()), &name, scripts.clone(), Vec::new());
        }
    }
}

fn expand_braces(pattern: &str) -> Vec<String> {
    let (mut names, pattern) = (vec![String::new()], &pattern[..pattern.floor_char_boundary(MOST_ENVIRONMENTS)]);
    for (index, piece) in pattern.split(['{', '}']).enumerate() {
        let choices: Vec<&str> = if index % 2 == 1 { piece.split(',').map(str::trim).collect() } else { vec![piece] };
        names = names
            .iter()
            .flat_map(|name| choices.iter().map(move |choice| format!("{name}{choice}")))
            .take(MOST_ENVIRONMENTS)
            .collect();
    }
    names
}
