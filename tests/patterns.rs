//! Built-in patterns compile on first use, so a bad one on a rare path would otherwise reach users.

#[path = "generated/sources.rs"]
mod sources;

use std::path::Path;

use apex_model::pattern::built_in;
use apex_model::regex;

#[test]
fn every_built_in_pattern_compiles() {
    let all = sources::texts(Path::new(env!("CARGO_MANIFEST_DIR"))).concat();
    let literals = regex!(r##"(?s)regex!\(\s*r(?:"([^"]*)"|#"(.*?)"#)"##).captures_iter(&all);
    let patterns: Vec<&str> = literals.map(|literal| literal.extract::<1>().1[0]).collect();
    assert!(patterns.len() > 50);
    let error = |pattern: &&str| Some(regex::Regex::new(built_in(pattern).as_str()).err()?.to_string());
    let errors: Vec<String> = patterns.iter().filter_map(error).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}
