use apex_commands::{Generated, Generators};
use apex_files::{Role, is_code};
use apex_model::rule::prelude::*;
use apex_workspace::change::ChangeSet;

pub const INFO: RuleInfo = RuleInfo {
    id: "generator-not-run",
    subcategory: Subcategory::GeneratedNoise,
    summary: "A change edits the schema or other data from which a committed file is generated, and leaves that file as it was.",
    why: "The code goes on using the old output, and the difference turns up in somebody else's change.",
    example: "`api.proto` changed, and `api.pb.go` was not generated again",
};

/// Code that a generator reads has much in it that never reaches the output, so only data counts.
pub fn check(change: &ChangeSet, generators: &Generators) -> Vec<Problem> {
    let is_data = |file: &&str| !is_code(file) && change.after.files.role(file) != Some(Role::Generated);
    let sources: Vec<&str> = change.edited().filter(is_data).collect();
    if sources.is_empty() {
        return Vec::new();
    }
    let outputs = generators.outputs().into_iter().filter_map(|file| Some((file, generators.of(file)?)));
    let outputs: Vec<(&str, Generated)> = outputs.collect();
    let left_behind = |source: &str| {
        let made = || outputs.iter().filter(|(_, generated)| generated.source.as_deref() == Some(source));
        let (output, generated) = made().next()?;
        let has_run = outputs.iter().any(|(file, other)| change.files.contains_key(*file) && other.inputs.has(source));
        (!has_run && !change.words_changed(source).is_empty()).then(|| problem(source, output, generated))
    };
    sources.into_iter().filter_map(left_behind).collect()
}

fn problem(source: &str, output: &str, generated: &Generated) -> Problem {
    let (from, name) = (code(source), code(output));
    let action = match &generated.command {
        Some(command) => format!("Run {}, and add what it changes", code(command)),
        None => format!("Generate {name} again{}", generated.origin()),
    };
    INFO.problem("generated", output, format!("{from} changed, and {name} was not generated again"))
        .describe(format!("{name} is generated{}.", generated.origin()))
        .cite(Evidence::file(source, "This change edits it").about(source))
        .cite(generated.proof.clone())
        .impact(5, "The output no longer follows from its source.")
        .effort(1, "One command.")
        .confidence(Confidence::Medium)
        .action(ActionType::UpdateCode, action, "If the output then stays as it is, there is nothing to do.")
}
