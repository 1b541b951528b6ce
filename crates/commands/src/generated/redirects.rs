//! The files that a task's own command line overwrites.

use std::collections::BTreeMap;

use apex_files::Files;
use apex_model::{path, regex};

use crate::commands::Commands;
use crate::declared::manifest::Task;

pub struct Writer<'a> {
    /// What to type at the root.
    pub command: String,
    pub task: &'a Task,
}

impl Commands {
    /// By the file that each writes.
    pub fn writers(&self, files: &Files) -> BTreeMap<String, Writer<'_>> {
        let is_plain = regex!(r"(^|&&)\s*(echo|printf|cat|sed|jq|curl|cd) ");
        let output = regex!(r"(?:[^>0-9=-]>|\s-o|\s--output[ =])\s*([\w./-]+\.\w+)");
        let mut writers = BTreeMap::new();
        for (manifest, task) in self.own().flat_map(|manifest| manifest.tasks.iter().map(move |task| (manifest, task)))
        {
            let lines = task.scripts.iter().flat_map(|script| script.lines()).filter(|line| !is_plain.is_match(line));
            let written = lines.flat_map(|line| output.captures_iter(line));
            for file in written.filter_map(|found| path::join(&manifest.folder, &found[1])) {
                let writer = || Writer { command: self.command_for(files, manifest, &task.name), task };
                writers.entry(file).or_insert_with(writer);
            }
        }
        writers
    }
}
