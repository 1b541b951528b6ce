//! Works out what a scan could not read, whatever the reason.

use std::collections::BTreeSet;

use apex_files::{File, Kind, Role, formats, role_by_path};
use apex_model::view::{Input, Unread, View};
use apex_model::{Reason, Skipped, path};

use crate::workspace::Workspace;

impl Workspace {
    pub fn view(&self) -> View {
        let mut unread: BTreeSet<Unread> = self.out_of_view().chain(self.refused()).collect();
        // The same path may be there once more, without its kind.
        let inputs: BTreeSet<String> =
            unread.iter().filter(|unread| unread.input.is_some()).map(|unread| unread.path.clone()).collect();
        unread.retain(|unread| unread.input.is_some() || !inputs.contains(&unread.path));
        let history = self.history().ok().map(|history| history.period());
        View { unread: Vec::from_iter(unread), history, ..View::default() }
    }

    /// Whether any file of the scanned folder can be read.
    pub fn has_files(&self) -> bool {
        let scanned = self.files.under(self.files.scanned_folder());
        scanned.iter().any(|file| matches!(file.kind, Kind::Regular | Kind::Link(_)) && file.role != Role::Excluded)
    }

    /// What is excluded, or missing from the clone. A folder of which nothing is in view stands for its files.
    fn out_of_view(&self) -> impl Iterator<Item = Unread> {
        let reason = |file: &File| match file.kind {
            _ if file.role == Role::Excluded => Some(Reason::Excluded),
            Kind::Absent if !file.is_deleted => Some(Reason::MissingFile),
            _ => None,
        };
        let seen = self.files.all().iter().filter(|file| reason(file).is_none());
        let in_view = path::folders(seen.map(|file| file.path.as_str()));
        self.files.all().iter().filter_map(move |file| {
            let reason = reason(file)?;
            let top = path::upwards(&file.path).take_while(|part| !in_view.contains(part)).last()?;
            // Whoever excludes a package has said that its guides, tasks and code do not count for the rest.
            let is_for_all = !file.path.contains('/') || file.path.starts_with('.');
            let counts = |input: &Input| match reason {
                Reason::Excluded => *input == Input::Tests || is_for_all && *input != Input::Code,
                _ => true,
            };
            Some(Unread { path: top.to_owned(), reason, input: input_of(&file.path).filter(counts) })
        })
    }

    /// What is there, and what the walk or a parser gave up on.
    fn refused(&self) -> Vec<Unread> {
        let unread = |Skipped { path, reason }: &Skipped, input| Unread { path: path.clone(), reason: *reason, input };
        let mut found = Vec::new();
        for skipped in self.files.skipped().iter().filter(|skipped| skipped.reason != Reason::BrokenLink) {
            found.push(unread(skipped, input_of(&skipped.path).filter(|input| *input == Input::Guides)));
        }
        found.extend(self.sources().iter().flat_map(|sources| &sources.skipped).map(|skipped| unread(skipped, None)));
        for skipped in self.commands().iter().flat_map(|commands| &commands.skipped) {
            let is_ci = apex_commands::runners_of(&skipped.path).is_empty();
            found.push(unread(skipped, Some(if is_ci { Input::Ci } else { Input::Tasks })));
        }
        if let Ok(context) = self.context() {
            for skipped in &context.skipped {
                let is_guide = is_prose(&skipped.path) && role_by_path(&skipped.path).is_own();
                found.push(unread(skipped, is_guide.then_some(Input::Guides)));
            }
            let settings = context.own().filter(|file| is_data(&file.path));
            let broken = settings.filter(|file| formats::parse(&file.path, file.text()).is_err());
            found.extend(broken.map(|file| Unread {
                path: file.path.clone(),
                reason: Reason::SyntaxError,
                input: None,
            }));
        }
        // A file that somebody has deleted is gone, and the others are already counted.
        let is_there = |file: &File| file.kind != Kind::Absent && file.role != Role::Excluded;
        found.retain(|unread| self.files.get(&unread.path).is_none_or(is_there));
        found
    }
}

/// What a file would be to the rules, by its path alone.
fn input_of(file: &str) -> Option<Input> {
    let is_ci = [".github/workflows", ".github/actions", ".gitlab-ci.yml"].iter().any(|ci| path::is_within(file, ci));
    match role_by_path(file) {
        role if !role.is_own() => None,
        _ if is_ci => Some(Input::Ci),
        _ if is_prose(file) && apex_guides::is_in_a_place(file) => Some(Input::Guides),
        _ if !apex_commands::runners_of(file).is_empty() => Some(Input::Tasks),
        Role::Source => Some(Input::Code),
        Role::Test => Some(Input::Tests),
        _ => None,
    }
}

fn is_prose(file: &str) -> bool {
    matches!(path::extension(file), "md" | "mdc" | "mdx" | "txt" | "")
}

fn is_data(file: &str) -> bool {
    matches!(path::extension(file), "json" | "jsonc" | "toml" | "yml" | "yaml")
}
