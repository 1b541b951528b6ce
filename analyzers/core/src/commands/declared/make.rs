//! Makefiles.

use std::collections::HashMap;

use makefile_lossless::Makefile;

use super::{Include, Manifest};
use crate::formats::SyntaxError;
use crate::regex;

pub fn read(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let (makefile, errors) = Makefile::from_str_relaxed(content);
    let mut variables: HashMap<String, String> = makefile
        .variable_definitions()
        .filter_map(|variable| Some((variable.name()?, variable.raw_value()?.trim().to_owned())))
        .collect();
    variables.insert("MAKE".to_owned(), "make".to_owned());
    let expand = |text: &str| {
        let value = |found: &regex::Captures| variables.get(&found[1]).map_or_else(|| "${_}".to_owned(), String::clone);
        regex!(r"\$[({]([A-Za-z0-9_]+)[)}]").replace_all(text, value).into_owned()
    };
    manifest.is_open = !errors.is_empty() || content.contains("$(eval") || content.contains(".DEFAULT:");
    for rule in makefile.rules() {
        let scripts: Vec<String> =
            rule.recipes().map(|line| expand(line.trim_start_matches(['@', '+', ' ']))).collect();
        let targets = expand(&rule.targets().collect::<Vec<_>>().join(" "));
        manifest.is_open |= targets.contains('$') && !targets.contains(['/', '.']);
        for target in targets.split_whitespace().filter(|target| !target.starts_with('.')) {
            manifest.declare_at(rule.line() + 1, target, scripts.clone(), rule.prerequisites().collect());
        }
    }
    for included in makefile.included_files() {
        let patterns = expand(&included).split_whitespace().map(str::to_owned).collect();
        manifest.includes.push(Include { patterns, prefix: String::new(), is_optional: included.contains(".env") });
    }
    Ok(())
}
