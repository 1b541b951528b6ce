//! The commands that the repository's git hooks run.

use apex_files::Files;
use apex_files::formats::{entries, strings};
use apex_model::{path, regex};
use serde_json::Value;

use crate::shell::{Call, calls_in};

/// Each command, with the folder that it runs in.
pub fn calls(files: &Files) -> Vec<(Call, String)> {
    let is_hook = regex!(r"^(.*/)?(\.husky|\.?git-?hooks|\.hooks|hooks)/(pre-commit|pre-push|commit-msg)$");
    let is_staged_list = regex!(r"(^|/)(\.lintstagedrc[^/]*|lint-staged\.config\.[a-z]+|hk\.pkl)$");
    let mut scripts: Vec<(String, &str)> = Vec::new();
    for file in files.all().iter().filter(|file| file.role.is_own()).map(|file| file.path.as_str()) {
        let mut add = |script: &str| scripts.push((script.to_owned(), path::parent(file)));
        match path::name(file) {
            ".pre-commit-config.yaml" => add("pre-commit run"),
            "package.json" => {
                let data = files.data(file);
                let tables = ["lint-staged", "simple-git-hooks"].iter().flat_map(|key| entries(&data[key]));
                tables.flat_map(|(_, commands)| strings(commands)).for_each(add);
            }
            "lefthook.yml" | ".lefthook.yml" | "lefthook.yaml" => runs(&files.data(file)).into_iter().for_each(add),
            // These are programs, whose strings are the commands.
            _ if is_staged_list.is_match(file) => {
                let content = files.text(file).unwrap_or_default();
                regex!(r#"["'`]([a-z][^"'`\n]+)["'`]"#).captures_iter(&content).for_each(|quoted| add(&quoted[1]));
            }
            _ if is_hook.is_match(file) => scripts.extend(files.text(file).map(|script| (script, ""))),
            _ => {}
        }
    }
    let in_script = |(script, folder): &(String, &str)| {
        calls_in(files, script).into_iter().map(|call| (call, (*folder).to_owned())).collect::<Vec<_>>()
    };
    scripts.iter().flat_map(in_script).collect()
}

/// Every `run` in lefthook's settings.
fn runs(value: &Value) -> Vec<&str> {
    let inner = entries(value).map(|(_, inner)| inner).chain(value.as_array().into_iter().flatten());
    value["run"].as_str().into_iter().chain(inner.flat_map(runs)).collect()
}
