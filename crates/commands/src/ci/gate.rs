//! One check on which CI fails a change.

use std::sync::Arc;

use apex_files::Files;
use apex_model::{Subject, path, redact, regex};

use crate::reach::Reach;
use crate::shell::in_folder;
use crate::tools::{Purpose, Tool};

/// One check on which CI fails a change.
#[derive(Clone, Debug)]
pub struct Gate {
    pub purpose: Purpose,
    pub tool: Option<&'static Tool>,
    /// As CI writes it.
    pub command: String,
    pub folder: String,
    pub file: String,
    pub line: usize,
    /// Its place in [`Commands::jobs`].
    pub job: usize,
    /// Its place in that job's steps, and in the step's calls.
    pub step: usize,
    pub call: usize,
    /// The folder that it checks: the deepest one in which all runs of its tool, or all of its tasks, lie.
    pub area: String,
    pub(crate) is_on_windows: bool,
    /// All that its command runs.
    pub reach: Arc<Reach>,
}

impl Gate {
    /// Its tool, or else its command.
    pub fn subject(&self) -> Subject {
        Subject::Check(self.tool.map_or_else(|| redact::name(&self.local_command()), |tool| tool.command.to_owned()))
    }

    pub fn command_subject(&self) -> Subject {
        Subject::Command(redact::name(&self.local_command()))
    }

    /// Through the same tasks, if it has any: two suites may share a test runner.
    pub fn is_run_alike_by(&self, commands: &Reach) -> bool {
        commands.runs(&self.reach, self.tool.filter(|_| self.reach.through.is_empty()))
    }

    pub fn is_run_by(&self, commands: &Reach) -> bool {
        commands.runs(&self.reach, self.tool)
    }

    /// Whether the command means the same outside CI.
    pub fn is_portable(&self) -> bool {
        !self.is_on_windows && !self.local_command().contains('$') && self.local_command().len() < 120
    }

    /// A check of what an earlier step built cannot be run by itself.
    pub fn has_its_inputs(&self, files: &Files) -> bool {
        let is_path = regex!(r"^\./[\w-]+$|/.*\.(tgz|txt|json|whl|zip|log|xml)$");
        let arguments = self.reach.calls.first().into_iter().flat_map(|call| call.arguments());
        let mut paths = arguments.filter(|word| is_path.is_match(word) && !word.starts_with('-'));
        paths.all(|word| word.contains("**") || path::join(&self.folder, word).is_some_and(|file| files.exists(&file)))
    }

    /// What to type at the root.
    pub fn local_command(&self) -> String {
        in_folder(&self.folder, &self.command_in_folder())
    }

    /// What to type in its folder.
    pub fn command_in_folder(&self) -> String {
        let for_ci_only = regex!(
            r#" --(?:output-)?(?:format|reporter|logger)[ =]\S*(?i-u:github|junit)\S*|^(?:\w+=(?:"[^"]*\$[^"]*"|\S*\$\S*) )+| --(?:shard|splits|group|junit-?xml|since|base)[ =]\S*\$\S*"#
        );
        for_ci_only.replace_all(&self.command, "").into_owned()
    }
}
