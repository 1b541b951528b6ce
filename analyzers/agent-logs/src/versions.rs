//! When the repository last changed what a file says, to tell a fixed problem from a live one.

use apex_workspace::Workspace;

/// Logs are kept for weeks or months, and a fix after them is among a file's latest changes.
const MOST_VERSIONS: usize = 60;

pub struct Versions {
    pub file: String,
    current: String,
    /// Newest first: the time of each change, and the text before it.
    earlier: Vec<(i64, String)>,
}

impl Versions {
    /// A change that is not committed yet counts as made `now`.
    pub fn read(workspace: &Workspace, file: &str, now: i64) -> Self {
        let current = workspace.files.text(file).unwrap_or_default();
        let mut earlier = Vec::new();
        if let Ok(history) = workspace.history() {
            let reader = history.reader();
            let text = |id: Option<_>| id.map_or(Some(String::new()), |id| reader.text(id));
            let committed = text(history.versions(file).next().and_then(|(_, change)| change.new));
            earlier.extend(committed.filter(|text| *text != current).map(|text| (now, text)));
            for (position, change) in history.versions(file).take(MOST_VERSIONS) {
                let commit = &history.all()[position];
                // A first commit, which may be the edge of a shallow clone, does not say when its files were written.
                earlier
                    .extend(text(change.old).filter(|_| commit.first_parent.is_some()).map(|text| (commit.time, text)));
            }
        }
        Self { file: file.to_owned(), current, earlier }
    }

    /// When the file last gained a line of which `holds` is true, and that it still has.
    pub fn gained_line(&self, holds: impl Fn(&str) -> bool) -> Option<i64> {
        let lines: Vec<&str> = self.current.lines().filter(|line| holds(line)).map(str::trim).collect();
        self.since(|text| lines.iter().all(|line| text.contains(line)))
    }

    /// When `holds` became true of the file. `None` if it is not true today, or always was.
    pub fn since(&self, holds: impl Fn(&str) -> bool) -> Option<i64> {
        holds(&self.current).then(|| self.earlier.iter().find(|(_, text)| !holds(text)))?.map(|(time, _)| *time)
    }
}
