//! The checks of CI that some files meet, in words.

use apex_commands::{Check, in_folder};
use apex_model::redact;
use apex_model::words::code;
use apex_workspace::Workspace;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct ToRun {
    pub command: String,
    /// Where to run it, from the git root, which is `.`.
    pub folder: String,
    pub why: String,
}

#[derive(Default)]
pub struct Plan {
    pub run: Vec<ToRun>,
    /// The checks that have no form outside CI.
    pub only_in_ci: Vec<String>,
}

impl ToRun {
    /// What to type at the root.
    pub fn typed(&self) -> String {
        in_folder(if self.folder == "." { "" } else { &self.folder }, &self.command)
    }
}

pub fn plan(workspace: &Workspace, files: &[&str]) -> Plan {
    let (mut plan, Ok(commands)) = (Plan::default(), workspace.commands()) else { return Plan::default() };
    for Check { gate, local, file } in commands.checks_met_by(&workspace.files, files) {
        let (job, place) = (code(&commands.jobs[gate.job].name), code(&format!("{}:{}", gate.file, gate.line)));
        let kind = if commands.is_slow(gate) { "long test run" } else { gate.purpose.noun() };
        let check = format!("the {kind} of CI's {job} job ({place})");
        match local {
            Some((command, folder)) => plan.run.push(ToRun {
                command: redact::prose(&command),
                folder: if folder.is_empty() { ".".to_owned() } else { redact::name(folder) },
                why: format!("{} meets {check}", code(file)),
            }),
            None => plan.only_in_ci.push(format!("{check}, whose command works only there")),
        }
    }
    plan.only_in_ci.dedup();
    plan
}
