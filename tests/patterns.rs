//! Built-in patterns compile on first use, so a bad one on a rare path would otherwise reach users.

use std::path::Path;

use apex_model::regex;

fn patterns_in(path: &Path, found: &mut Vec<String>) {
    if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| patterns_in(&entry.unwrap().path(), found));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let source = std::fs::read_to_string(path).unwrap();
        let literals = regex!(r##"(?s)regex!\(\s*r(?:"([^"]*)"|#"(.*?)"#)"##).captures_iter(&source);
        found.extend(literals.map(|literal| literal.extract::<1>().1[0].to_owned()));
    }
}

#[test]
fn every_built_in_pattern_compiles() {
    let mut patterns = Vec::new();
    for folder in ["src", "crates", "analyzers"] {
        patterns_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut patterns);
    }
    assert!(patterns.len() > 50);
    let errors: Vec<String> = patterns
        .iter()
        .filter_map(|pattern| {
            Some(regex::Regex::new(apex_model::pattern::built_in(pattern).as_str()).err()?.to_string())
        })
        .collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}
