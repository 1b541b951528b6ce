//! Reads the manifests and the CI files, and finds the gates.

use apex_files::Files;

use crate::ci::policies;
use crate::ci::{gates, github, gitlab};
use crate::commands::Commands;
use crate::declared;
use crate::hooks;

impl Commands {
    pub fn read(files: &Files) -> Self {
        let mut commands = Self::default();
        commands.manifests = declared::read_all(files, &mut commands.skipped);
        commands.workflows = github::workflows(files, &mut commands.skipped);
        commands.jobs = github::jobs(files, &commands.workflows, &mut commands.skipped);
        commands.jobs.extend(gitlab::jobs(files, &mut commands.skipped));
        let mut skipped = Vec::new();
        commands.gates = gates::find(&commands, files, &mut skipped);
        commands.skipped.extend(skipped);
        commands.policies = policies::find(&commands.workflows);
        commands.hooks = commands.reach(files, hooks::calls(files));
        commands
    }
}
