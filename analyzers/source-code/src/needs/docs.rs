//! The texts from which a newcomer learns what to set up.

use apex_files::Role;
use apex_model::{Evidence, Fact, FactKind, Subject, regex, text};

use crate::facts::Facts;

/// What a version manager or a dev container provides needs no mention.
const PROVIDERS: [&str; 6] =
    ["mise.toml", ".mise.toml", ".tool-versions", "flake.nix", "Brewfile", ".devcontainer/devcontainer.json"];

/// Each file, with its text in lower case.
pub struct Docs<'a>(Vec<(&'a str, String)>);

impl<'a> Docs<'a> {
    /// The guides, docs and sample settings. A changelog documents nothing.
    pub fn read(facts: &Facts<'a>) -> Self {
        let sample = regex!(r"(?i)(^|/)(\.env[^/]*|[^/]*\.(example|sample|template|dist|txt)|readme|install|hacking)$");
        let record = regex!(r"(?i)change(log|s)|history|release|requirements");
        let docs = (facts.files.all().iter())
            .filter(|file| file.role == Role::Doc || file.role.is_own() && sample.is_match(&file.path))
            .map(|file| file.path.as_str())
            .filter(|file| !record.is_match(file));
        let guides = facts.context.instructions().map(|guide| guide.path.as_str());
        let read = |file: &'a str| Some((file, facts.files.text(file)?.to_ascii_lowercase()));
        Self(guides.chain(PROVIDERS).chain(docs).filter_map(read).collect())
    }

    /// The first file that has the subject's name as a word, or any of `words` anywhere.
    pub fn naming(&self, subject: &Subject, words: &[String]) -> Option<Fact> {
        let name = subject.name().to_ascii_lowercase();
        let words: Vec<String> = words.iter().map(|word| word.to_ascii_lowercase()).collect();
        let names_it =
            |content: &str| words.iter().any(|word| content.contains(word)) || text::has_word(content, &name);
        let (file, _) = self.0.iter().find(|(_, content)| names_it(content))?;
        Some(Fact::new(subject.clone(), FactKind::Documented, Evidence::file(file, "This names it")))
    }
}
