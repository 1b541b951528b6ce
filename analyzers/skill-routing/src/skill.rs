//! The skills of a repository: its own, and those that it publishes.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::formats;
use apex_guides::{Catalogue, Category, ContextFile, Origin};
use apex_model::{Evidence, path, regex, text};

pub struct Skill<'a> {
    /// The name of its folder, as routers know it.
    pub id: &'a str,
    pub description: String,
    pub file: &'a ContextFile,
}

/// Copies for several agents each have an entry. A skill's first entry is the repository's own, if it has one.
pub fn all(context: &Catalogue) -> Vec<Skill<'_>> {
    let is_skill = |file: &&ContextFile| {
        file.category == Category::Skill && file.origin != Origin::Fixture && path::name(&file.path) == "SKILL.md"
    };
    let mut skills: Vec<Skill> = context.files.iter().filter(is_skill).map(Skill::new).collect();
    skills.sort_by_key(|skill| (skill.id, skill.file.origin != Origin::Own));
    skills
}

pub fn ids<'a>(skills: &[Skill<'a>]) -> BTreeSet<&'a str> {
    skills.iter().map(|skill| skill.id).collect()
}

/// Each skill's id, by that id and by the name in its header.
pub fn ids_by_name<'a>(skills: &[Skill<'a>]) -> BTreeMap<&'a str, &'a str> {
    let by_name = skills.iter().map(|skill| (skill.name(), skill.id));
    by_name.chain(skills.iter().map(|skill| (skill.id, skill.id))).collect()
}

impl<'a> Skill<'a> {
    fn new(file: &'a ContextFile) -> Self {
        // Through a link, a skill has the name of the link.
        let seen = file
            .loads
            .iter()
            .find_map(|load| load.via.as_deref())
            .filter(|_| file.loads.iter().all(|load| load.via.is_some()));
        let seen = seen.filter(|via| path::name(via) == "SKILL.md").unwrap_or(&file.path);
        let id = match path::name(path::parent(seen)) {
            "" => file.front.text("name").unwrap_or("SKILL"),
            folder => folder,
        };
        let parts =
            ["description", "when_to_use"].into_iter().flat_map(|field| formats::strings(&file.front.fields[field]));
        Self { id, description: parts.collect::<Vec<_>>().join(" ").trim().to_owned(), file }
    }

    /// The name in its header, which need not be its folder's.
    pub fn name(&self) -> &'a str {
        self.file.front.text("name").unwrap_or(self.id)
    }

    pub(crate) fn cite(&self, detail: impl Into<String>) -> Evidence {
        let field = regex!(r"(?m)^description:(\s*[|>][+-]?)?\s*").find(self.file.text());
        let line = field
            .filter(|_| !self.description.is_empty())
            .map_or(1, |field| text::line_at(self.file.text(), field.end()));
        self.file.quote(line, "", detail)
    }
}
