//! The texts from which a newcomer learns what to set up.

use apex_files::Role;
use apex_files::cache::hash_of;
use apex_model::{Evidence, Fact, FactKind, Subject, regex, text};

use crate::facts::Facts;

/// What a version manager or a dev container provides needs no mention.
const PROVIDERS: [&str; 6] =
    ["mise.toml", ".mise.toml", ".tool-versions", "flake.nix", "Brewfile", ".devcontainer/devcontainer.json"];

/// A subject, and the other words that would tell of it.
pub type Need<'a> = (&'a Subject, &'a [String]);

/// For each need, the first file that has its subject's name as a word, or any of its words anywhere.
pub fn naming(facts: &Facts, needs: &[Need]) -> Vec<Option<Fact>> {
    let in_lower_case = |(subject, words): &Need| {
        (subject.name().to_ascii_lowercase(), Vec::from_iter(words.iter().map(|word| word.to_ascii_lowercase())))
    };
    let wanted = Vec::from_iter(needs.iter().map(in_lower_case));
    let named_in = |content: &str| {
        let content = content.to_ascii_lowercase();
        let is_named = |(name, words): &(String, Vec<String>)| {
            words.iter().any(|word| content.contains(word)) || text::has_word(&content, name)
        };
        Vec::from_iter(wanted.iter().map(is_named))
    };
    let (key, mut found) = (("needs named", hash_of(&wanted)), vec![None; needs.len()]);
    for file in docs(facts) {
        for (number, is_named) in facts.files.ask(file, key, named_in).into_iter().flatten().enumerate() {
            if is_named && found[number].is_none() {
                let evidence = Evidence::file(file, "This names it");
                found[number] = Some(Fact::new(needs[number].0.clone(), FactKind::Documented, evidence));
            }
        }
        if found.iter().all(Option::is_some) {
            break;
        }
    }
    found
}

/// The guides, docs and sample settings. A changelog documents nothing.
fn docs<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a str> {
    let sample = regex!(r"(?i)(^|/)(\.env[^/]*|[^/]*\.(example|sample|template|dist|txt)|readme|install|hacking)$");
    let record = regex!(r"(?i)change(log|s)|history|release|requirements");
    let docs = (facts.files.all().iter())
        .filter(|file| file.role == Role::Doc || file.role.is_own() && sample.is_match(&file.path))
        .map(|file| file.path.as_str())
        .filter(|file| !record.is_match(file));
    facts.context.instructions().map(|guide| guide.path.as_str()).chain(PROVIDERS).chain(docs)
}
