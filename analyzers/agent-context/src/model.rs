//! The repository and its guides: what claims are read from, and checked against.

use std::collections::HashMap;

use apex_commands::{Commands, Generator, Generators, Library, libraries, lists_libraries};
use apex_files::Files;
use apex_guides::references::{Checker, Guide};
use apex_guides::{Catalogue, ContextFile, Told, Trigger};
use apex_history::History;
use apex_model::{Availability, Evidence, path, regex};
use apex_syntax::Sources;
use apex_workspace::Workspace;
use rayon::prelude::*;

/// A record says that it is one within this many lines.
const OPENING_LINES: usize = 8;

pub struct Model<'a> {
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    pub history: Option<&'a History>,
    pub sources: Option<&'a Sources>,
    pub told: &'a Told,
    pub guides: Vec<Guide<'a>>,
    /// Each with the file that lists it.
    pub libraries: Vec<(&'a str, Library)>,
}

impl<'a> Model<'a> {
    /// `also` is read as one more guide.
    pub fn read(workspace: &'a Workspace, also: Option<&'a ContextFile>) -> Availability<Self> {
        let (files, context, commands) = (&workspace.files, workspace.context()?, workspace.commands()?);
        let history = workspace.history().ok();
        let mut chosen: Vec<&ContextFile> =
            context.about_this_repository(files).filter(|file| is_guide(file)).collect();
        let installed = apex_guides::installed(files, context, history);
        chosen.retain(|file| file.trigger() == Some(Trigger::Always) || !installed.contains(&*file.path));
        chosen.extend(also.filter(|also| chosen.iter().all(|file| file.path != also.path)));
        let originals: HashMap<&str, &str> = chosen.iter().rev().map(|file| (file.text(), &*file.path)).collect();
        let read = |&file: &&'a ContextFile| Guide {
            original: originals[file.text()],
            ..Guide::read(file, &Checker { files, commands, history })
        };
        let lists = files.all().par_iter().filter(|file| file.role.is_own() && lists_libraries(&file.path));
        let listed = lists.flat_map_iter(|file| {
            let read = || libraries(&file.path, &files.text(&file.path).unwrap_or_default());
            let found: Vec<Library> = files.remember(file, ("libraries", path::name(&file.path)), read);
            found.into_iter().map(|library| (file.path.as_str(), library))
        });
        Ok(Self {
            files,
            context,
            commands,
            history,
            sources: workspace.sources().ok(),
            told: workspace.told()?,
            guides: chosen.par_iter().map(read).collect(),
            libraries: listed.collect(),
        })
    }

    /// Those whose outputs changed in the window.
    pub fn live_generators(&self) -> Vec<Generator<'a>> {
        Generators::read(self.files, self.commands).of_files(|file| self.is_live(&file.path))
    }

    pub fn is_live(&self, file: &str) -> bool {
        self.history.is_none_or(|history| history.last_change(file).is_some_and(|last| last.time >= history.start))
    }

    pub fn checker(&self) -> Checker<'a> {
        Checker { files: self.files, commands: self.commands, history: self.history }
    }

    pub fn eager_guides(&self) -> impl Iterator<Item = &Guide<'a>> {
        self.guides.iter().filter(|guide| guide.is_eager())
    }

    /// The guides that describe this very repository.
    pub fn own_guides(&self) -> impl Iterator<Item = &Guide<'a>> {
        self.guides.iter().filter(|guide| guide.is_about_here)
    }

    /// The libraries that code in `folder`, or below it, can use.
    pub fn libraries_for(&self, folder: &str) -> impl Iterator<Item = &(&'a str, Library)> {
        self.libraries.iter().filter(move |(file, _)| are_nested(path::parent(file), folder))
    }

    pub fn quote(&self, file: &str, line: usize, detail: impl Into<String>) -> Evidence {
        Evidence::line(file, &self.files.text(file).unwrap_or_default(), line, detail)
    }
}

/// Whether one folder holds the other.
pub fn are_nested(a: &str, b: &str) -> bool {
    path::is_within(a, b) || path::is_within(b, a)
}

/// A record tells how things were or will be. The contributor docs have a rule of their own, and the rest of a README
/// is for the project's users.
fn is_guide(file: &ContextFile) -> bool {
    let is_record = regex!(
        r"(?i)sources|lessons|post-?mortem|(^|/)(plans?|specs?|rfcs?|adrs?|proposals?|designs?|research|analysis|blog|i18n)/|archive|audit|queue|backlog|todo|status|progress|handoff|[_-]log\b|decisions|roadmap|migrat|upgrad|release-?notes|[_-]plan\b|20[0-9]{2}-[01][0-9]"
    );
    let is_for_people =
        regex!(r"(?i)^(readme|security|(\.github/|docs/)?(contributing|development|developing|hacking))\.md$");
    let is_dated = || {
        let opening = file.text().lines().take(OPENING_LINES).collect::<Vec<_>>().join("\n");
        regex!(r"(?i)superseded|historical|deprecated|archived|\b(audited|date|status|as of)\W+(20[0-9]{2}|draft|proposed|done|complete)").is_match(&opening)
    };
    let is_guide = || !is_record.is_match(&file.path) && !is_for_people.is_match(&file.path) && !is_dated();
    !file.loads.is_empty() || file.document.remember(("is guide", &file.path), is_guide)
}
