//! One entry of the file list.

use crate::content::Content;
use crate::git::{Entry, ObjectId, Tracked};
use crate::roles::Role;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Regular,
    /// A symlink, with its target as written.
    Link(String),
    Submodule,
    /// Tracked, but deleted from the work tree or missing from the clone.
    Absent,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub kind: Kind,
    pub role: Role,
    pub size: u64,
    pub is_executable: bool,
    pub is_tracked: bool,
    /// It is absent because somebody deleted it, and has not staged that.
    pub is_deleted: bool,
    /// What git calls its content, committed or not.
    pub id: Option<ObjectId>,
    pub(super) content: Content,
}

impl File {
    pub(super) fn new(path: String, kind: Kind) -> Self {
        let content = Content::default();
        Self {
            path,
            kind,
            role: Role::Other,
            size: 0,
            is_executable: false,
            is_tracked: false,
            is_deleted: false,
            id: None,
            content,
        }
    }

    pub(crate) fn is_as_committed(&self, entry: &Entry) -> bool {
        let mode = match self.kind {
            Kind::Absent => return false,
            Kind::Submodule => return entry.mode == Tracked::Submodule,
            Kind::Link(_) => Tracked::Link,
            Kind::Regular if self.is_executable => Tracked::Executable,
            Kind::Regular => Tracked::File,
        };
        self.is_tracked && entry.mode == mode && self.id == Some(entry.id)
    }

    /// What stands for its content in the cache. A checkout may convert a blob, as Git LFS does, and that shows in its size.
    pub fn content_id(&self) -> Option<(&[u8], u64)> {
        Some((self.id.as_ref().filter(|_| self.kind == Kind::Regular)?.as_bytes(), self.size))
    }

    /// A line that differs whenever a rule could tell the difference.
    pub fn identity(&self) -> String {
        let content = self.id.map_or_else(|| format!("{} bytes", self.size), |id| id.to_string());
        let content = if matches!(self.kind, Kind::Regular | Kind::Link(_)) { content.as_str() } else { "" };
        format!("{:?} {:?} {content} {} {}", self.path, self.kind, self.is_executable, self.is_tracked)
    }
}
