//! Builds tiny repositories for tests. It needs the `git` program; apex itself does not.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::Command;

use apex_files::Location;
use apex_model::{Analysis, Problem};

use crate::analyzer::{Analyzer, Scan};
use crate::workspace::{Needs, OpenOptions, Workspace};

/// 2025-01-01. Each commit comes an hour after the last.
const FIRST_COMMIT: i64 = 1_735_689_600;

pub struct TestRepo {
    folder: tempfile::TempDir,
    clock: Cell<i64>,
}

impl Default for TestRepo {
    fn default() -> Self {
        Self::new()
    }
}

impl TestRepo {
    pub fn new() -> Self {
        let repo = Self::without_git();
        repo.git(&["init", "-q", "-b", "main"]);
        repo
    }

    pub fn without_git() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), clock: Cell::new(FIRST_COMMIT) }
    }

    /// A repository whose first commit holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::new();
        for (path, content) in files {
            repo.write(path, content);
        }
        repo.commit("Start");
        repo
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let file = self.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap()
    }

    /// Adds a blank line to each file, creating it if need be.
    pub fn touch(&self, paths: &[&str]) -> &Self {
        for path in paths {
            self.write(path, fs::read_to_string(self.path().join(path)).unwrap_or_default() + "\n");
        }
        self
    }

    pub fn remove(&self, path: &str) -> &Self {
        self.git(&["rm", "-rq", path]);
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path().join(to).parent().unwrap()).unwrap();
        self.git(&["mv", from, to]);
        self
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        let link = self.path().join(path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
        self
    }

    pub fn commit(&self, message: &str) -> &Self {
        self.commit_as("Dev", message)
    }

    pub fn commit_as(&self, author: &str, message: &str) -> &Self {
        self.clock.set(self.clock.get() + 3600);
        self.git(&["add", "-A"]);
        self.git(&[
            "commit",
            "-q",
            "--allow-empty",
            "-m",
            message,
            &format!("--author={author} <{author}@example.com>"),
        ]);
        self
    }

    /// Commits that each touch one of a few unrelated files, to give rates a base.
    pub fn background(&self, commits: usize) -> &Self {
        for index in 0..commits {
            self.touch(&[&format!("misc/part{}.py", index % 8)]).commit("Extend a part");
        }
        self
    }

    pub fn wait_days(&self, days: i64) -> &Self {
        self.clock.set(self.clock.get() + days * apex_model::time::DAY);
        self
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let date = format!("@{} +0000", self.clock.get());
        let output = Command::new("git")
            .args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "protocol.file.allow=always"])
            .args(["-c", "maintenance.auto=false", "-c", "core.fsync=none"])
            .args(arguments)
            .current_dir(self.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_AUTHOR_DATE", &date), ("GIT_COMMITTER_DATE", &date)])
            .output()
            .expect("the tests need git");
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn open(&self) -> Workspace {
        self.open_for(Needs::ALL)
    }

    fn open_for(&self, needs: Needs) -> Workspace {
        Workspace::open(Location::find(self.path()).unwrap(), &OpenOptions::default(), needs).unwrap()
    }

    pub fn analyze(&self, analyzer: &dyn Analyzer) -> Analysis {
        let scan = Scan {
            workspace: &self.open_for(analyzer.needs()),
            now: apex_model::time::instant(self.clock.get()),
            offline: true,
        };
        analyzer.prepare(&scan).run().unwrap().pop().unwrap().analysis
    }

    pub fn problems(&self, analyzer: &dyn Analyzer, rule: &str) -> Vec<Problem> {
        assert!(analyzer.rules().iter().any(|known| known.id == rule), "no rule is named {rule}");
        self.analyze(analyzer).problems.into_iter().filter(|problem| problem.rule == rule).collect()
    }

    /// What a rule's problems are about, sorted.
    pub fn subjects(&self, analyzer: &dyn Analyzer, rule: &str) -> Vec<String> {
        let mut subjects: Vec<String> =
            self.problems(analyzer, rule).iter().map(|found| found.name().to_owned()).collect();
        subjects.sort();
        subjects
    }
}
