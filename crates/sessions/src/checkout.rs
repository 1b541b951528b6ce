//! Turns the paths in a log into repository paths. Each person's checkout lies somewhere else.

use std::collections::BTreeMap;

use apex_commands::Call;
use apex_files::Files;
use apex_model::{path, regex};

use crate::session::{Action, Outcome, Run, Session, ToolUse};

/// Enough paths to tell the root; the rest would only agree.
const MOST_VOTES: usize = 50;

pub struct Checkout {
    /// `None` when the log gives no clue; only relative paths can be placed then.
    root: Option<String>,
    /// Where the agent was started, from the root.
    start: String,
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

/// With `/` between names, no `.` or `..`, and no leading `/`.
fn normal(absolute: &str) -> String {
    let mut normal = path::join("", &absolute.replace('\\', "/")).unwrap_or_default();
    if let Some(drive) = normal.get_mut(..2).filter(|start| start.ends_with(':')) {
        drive.make_ascii_lowercase();
    }
    normal
}

impl Checkout {
    /// `known` are the work trees on this machine, deepest first.
    pub fn of(session: &Session, known: &[String], files: &Files) -> Self {
        let folder = session.folder.as_deref().map(normal);
        let holds = |root: &String| {
            folder.as_ref().and_then(|folder| path::below(folder, root)).is_some_and(|rest| files.is_folder(rest))
        };
        let root = known
            .iter()
            .map(|root| normal(root))
            .find(holds)
            .or_else(|| likely_root(session, folder.as_deref(), files));
        let start = folder.as_deref().zip(root.as_deref()).and_then(|(folder, root)| path::below(folder, root));
        Self { start: start.unwrap_or("").to_owned(), root }
    }

    /// `written` as a repository path, for a tool that was given it. `None` when it lies outside.
    pub fn place(&self, tool: &ToolUse, written: &str) -> Option<String> {
        match is_absolute(written) {
            true => self.inside(written),
            false => self.resolve(&self.folder_of(tool)?, written),
        }
    }

    pub fn folder_of(&self, tool: &ToolUse) -> Option<String> {
        self.resolve(&self.start, tool.folder.as_deref().unwrap_or(""))
    }

    /// Where one call of a command ran, after the `cd`s before it. `None` outside the repository.
    pub fn folder_of_call(&self, run: &Run, call: &Call) -> Option<String> {
        let start = self.folder_of(run.tool);
        if let Some(moved) = &call.folder {
            return path::join(&start?, moved);
        }
        let before = run.script.calls().iter().take_while(|earlier| !std::ptr::eq(*earlier, call));
        before.filter(|earlier| matches!(earlier.program(), "cd" | "pushd")).fold(start, |folder, moved| {
            let target = moved.arguments().first().filter(|target| *target != "-")?;
            if is_absolute(target) { self.inside(target) } else { self.resolve(&folder?, target) }
        })
    }

    pub fn resolve(&self, folder: &str, written: &str) -> Option<String> {
        match is_absolute(written) {
            true => self.inside(written),
            false if written.starts_with('~') || written.contains('$') => None,
            false => path::join(folder, &written.replace('\\', "/")),
        }
    }

    fn inside(&self, absolute: &str) -> Option<String> {
        let absolute = normal(absolute);
        let below = path::below(&absolute, self.root.as_ref()?)?;
        Some(regex!(r"^(?:\.claude/|\.)worktrees/[^/]+/?").replace(below, "").into_owned())
    }

    /// `text` with the checkout's own path taken out.
    pub fn shorten(&self, text: &str) -> String {
        let Some(root) = self.root.as_ref().filter(|root| root.contains('/')) else { return text.to_owned() };
        text.replace(&format!("/{root}/"), "./").replace(&format!("/{root}"), ".")
    }
}

/// The folder below which most of the files that the agent used are files of this repository.
fn likely_root(session: &Session, folder: Option<&str>, files: &Files) -> Option<String> {
    let used = session.tools().filter(|(_, tool)| tool.outcome != Outcome::NotFound).flat_map(|(_, tool)| match &tool
        .action
    {
        Action::Read(file) | Action::Search(file) => std::slice::from_ref(file),
        Action::Edit(edited) => edited,
        _ => &[],
    });
    let used: Vec<String> = used.filter(|file| is_absolute(file)).take(MOST_VOTES).map(|file| normal(file)).collect();
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for file in &used {
        let fits = |root: &&str| path::below(file, root).is_some_and(|rest| files.exists(rest));
        path::ancestors(file).filter(fits).for_each(|root| *votes.entry(root).or_default() += 1);
    }
    let Some(folder) = folder else {
        return votes.into_iter().rev().max_by_key(|(_, votes)| *votes).map(|(root, _)| root.to_owned());
    };
    // Without votes, a last name such as `app` may as well be the checkout's own; two names that fit are no accident.
    let candidates = path::upwards(folder).filter_map(|root| {
        let rest = path::below(folder, root).filter(|rest| files.is_folder(rest))?;
        Some((votes.get(root).copied().unwrap_or(0), rest.contains('/'), root.len(), root))
    });
    candidates.max().map(|(.., root)| root.to_owned())
}
