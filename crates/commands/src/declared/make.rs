//! Makefiles.

use std::collections::HashMap;

use apex_files::formats::SyntaxError;
use apex_model::limits::Budget;
use apex_model::regex;
use makefile_lossless::Makefile;

use super::manifest::{Include, MOST_SCRIPT_BYTES, Manifest};

pub fn read(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let (makefile, errors) = Makefile::from_str_relaxed(content);
    let mut variables: HashMap<String, String> = makefile
        .variable_definitions()
        .filter_map(|variable| Some((variable.name()?, variable.raw_value()?.trim().to_owned())))
        .collect();
    variables.insert("MAKE".to_owned(), "make".to_owned());
    let budget = Budget::new(MOST_SCRIPT_BYTES);
    let expand = |text: &str| {
        let known = |name: &str| variables.get(name).filter(|value| budget.spend(value.len()));
        let value = |found: &regex::Captures| known(&found[1]).map_or("${_}", String::as_str);
        regex!(r"\$[({]([A-Za-z0-9_]+)[)}]").replace_all(text, value).into_owned()
    };
    manifest.is_open = !errors.is_empty() || content.contains("$(eval") || content.contains(".DEFAULT:");
    for rule in makefile.rules() {
        let scripts: Vec<String> =
            rule.recipes().map(|line| expand(line.trim_start_matches(['@', '+', ' '])).replace("$$", "$")).collect();
        let targets = expand(&rule.targets().collect::<Vec<_>>().join(" "));
        manifest.is_open |= targets.contains('$') && !targets.contains(['/', '.']);
        let (line, needs): (usize, Vec<String>) = (rule.line() + 1, rule.prerequisites().collect());
        for target in targets.split_whitespace().filter(|target| !target.starts_with('.')) {
            manifest.declare(line, target, scripts.clone(), needs.clone());
            if manifest.is_full() {
                return Ok(());
            }
        }
    }
    for included in makefile.included_files() {
        let patterns = expand(&included).split_whitespace().map(str::to_owned).collect();
        manifest.includes.push(Include { patterns, prefix: String::new(), is_optional: included.contains(".env") });
    }
    if budget.is_spent() { Err(SyntaxError::past_limit(1)) } else { Ok(()) }
}
