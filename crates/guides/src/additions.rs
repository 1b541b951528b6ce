//! Adds a line to a guide.

use apex_files::Files;
use apex_model::{Change, Edit, redact};

use crate::catalogue::Catalogue;

/// The sections of a guide that apex writes lines for, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Commands,
    Checks,
    Generated,
    Companions,
    PullRequests,
}

impl Section {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Commands => "Commands",
            Self::Checks => "Checks that CI enforces",
            Self::Generated => "Generated files",
            Self::Companions => "Files that change together",
            Self::PullRequests => "Commits and pull requests",
        }
    }
}

impl Catalogue {
    /// `None` where a tool writes the guide, it is no Markdown that was read, or the sentence is not whole.
    pub fn add_line(&self, files: &Files, guide: &str, section: Section, sentence: &str) -> Option<Edit> {
        let file = self.get(guide).filter(|file| file.generator.is_none() && !file.document.is_refused)?;
        let is_certain = file.is_prose()
            && !guide.ends_with(".toml")
            && !apex_files::has_generated_header(file.text())
            && !sentence.contains(redact::MARK);
        let change = Change::Append { under: Some(section.heading().to_owned()), text: format!("- {sentence}") };
        files.edit(guide, change).filter(|_| is_certain)
    }
}
