//! What the two rules about the repository's own tasks share.

use super::prelude::*;

/// Cites the task, and notes when its definition last changed: runs before that say nothing about it now.
pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let command = key_name(observation);
    let (manifest, task) = facts.task_named(command)?;
    let content = facts.files.text(&task.file)?;
    let is_as_today = |text: &str| match apex_commands::read_manifest(manifest.runner, &task.file, text) {
        Ok(old) if task.file == manifest.file => {
            old.task(&task.name).is_some_and(|old| old.scripts == task.scripts && old.needs == task.needs)
        }
        _ => text == content,
    };
    let changed = match facts.task_files.iter().find(|versions| versions.file == task.file) {
        Some(versions) => versions.since(is_as_today),
        None => crate::versions::Versions::read(facts.workspace, &task.file, facts.now).since(is_as_today),
    };
    let evidence = vec![Evidence::line_about(&task.file, &content, task.line.max(1), &task.name, "Declares the task")];
    Some(Review { evidence, ..addressed(changed) })
}
