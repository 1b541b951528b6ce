//! `package.json`, `deno.json`, `composer.json` and `Cargo.toml`.

use apex_files::formats::{self, SyntaxError, entries, items, strings};

use super::manifest::{Manifest, owned};

pub fn node(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::jsonc(content)?;
    manifest.package = data["name"].as_str().map(str::to_owned);
    manifest.depend_on_keys(&data, &["dependencies", "devDependencies", "optionalDependencies"]);
    manifest.targets = owned(entries(&data["bin"]).map(|(name, _)| name));
    for (name, target) in entries(&data["nx"]["targets"]) {
        let commands = [&target["command"], &target["options"]["command"], &target["options"]["commands"]];
        manifest.declare(data.line(target), name, owned(commands.into_iter().flat_map(strings)), Vec::new());
    }
    for (name, script) in entries(&data["scripts"]) {
        manifest.declare(
            data.line(script),
            name,
            owned(strings(script)),
            vec![format!("pre{name}"), format!("post{name}")],
        );
    }
    Ok(())
}

pub fn deno(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::jsonc(content)?;
    for (name, task) in entries(&data["tasks"]) {
        manifest.declare(
            data.line(task),
            name,
            owned(strings(task).chain(strings(&task["command"]))),
            owned(strings(&task["dependencies"])),
        );
    }
    Ok(())
}

pub fn composer(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::jsonc(content)?;
    manifest.package = data["name"].as_str().map(str::to_owned);
    manifest.depend_on_keys(&data, &["require", "require-dev"]);
    for (name, steps) in entries(&data["scripts"]) {
        let needs = strings(steps).filter_map(|step| step.strip_prefix('@')?.split(' ').next());
        manifest.declare(
            data.line(steps),
            name,
            owned(strings(steps).map(|step| step.trim_start_matches('@'))),
            owned(needs),
        );
    }
    Ok(())
}

/// Reads `Cargo.toml` and `.cargo/config.toml` alike.
pub fn cargo(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let data = formats::toml(content)?;
    manifest.package = data["package"]["name"].as_str().map(str::to_owned);
    manifest.depend_on_keys(&data, &["dependencies", "dev-dependencies", "build-dependencies"]);
    let targets = ["bin", "test", "example", "bench"].into_iter().flat_map(|kind| items(&data[kind]));
    manifest.targets = owned(targets.filter_map(|target| target["name"].as_str()));
    for (name, words) in entries(&data["alias"]) {
        manifest.declare(
            data.line(words),
            name,
            vec![format!("cargo {}", owned(strings(words)).join(" "))],
            Vec::new(),
        );
    }
    Ok(())
}
