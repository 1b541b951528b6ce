use apex_files::formats::items;
use apex_guides::{ContextFile, Load, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "dead-glob",
    subcategory: Subcategory::UnreachableContext,
    summary: "A rule loads only for files that match its globs, and no file does.",
    why: "The rule never loads, though it looks as if it were in force.",
    example: "`.claude/rules/api.md` loads only for `server/**/*.ts`, which matches no file",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_dead =
        |load: &Load| load.trigger == Trigger::Glob && !load.globs.iter().any(|glob| can_match(facts, load, glob));
    let dead = facts.written_here().filter(|file| {
        facts.is_reached(file) && file.loads.iter().all(|load| !facts.is_in_use(load.agent) || is_dead(load))
    });
    dead.filter_map(|file| Some(problem(file, &file.loads.iter().find(|load| facts.is_in_use(load.agent))?.globs)))
        .collect()
}

fn can_match(facts: &Facts, load: &Load, glob: &str) -> bool {
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    let fixed = glob.trim_start_matches("**/").split(['*', '{', '[', '?']).next().unwrap_or("");
    if !fixed.is_empty() && facts.files.is_ignored(&path::child(&load.folder, fixed.trim_end_matches('/')))
        || glob.starts_with('!')
        || glob.contains('(')
    {
        return true;
    }
    // Only Claude Code is known to tie a glob to the root, and only one with a `/` inside it.
    let is_anchored = load.agent == Agent::ClaudeCode && glob.trim_end_matches(['*', '/']).contains('/');
    let anywhere = if is_anchored { "" } else { "**/" };
    // Some agents match without regard to case.
    let Some(matcher) = path::glob(&format!("{anywhere}{}", glob.trim_end_matches('/')).to_lowercase()) else {
        return load.agent != Agent::ClaudeCode;
    };
    let mut inside = facts.files.under(&load.folder).iter().filter_map(|file| path::below(&file.path, &load.folder));
    inside.any(|file| {
        let file = &file.to_lowercase();
        matcher.is_match(file) || !glob.contains('*') && path::ancestors(file).any(|folder| matcher.is_match(folder))
    })
}

fn problem(file: &ContextFile, globs: &[String]) -> Problem {
    let (name, listed) = (code(&file.path), code_list(globs, 3));
    let header = &file.front.fields;
    let holds_it = |entry: &&Value| entry.as_str().is_some_and(|text| text.contains(&globs[0]));
    let mut entries = ["paths", "globs", "applyTo"].iter().flat_map(|field| items(&header[field]));
    let line = entries.find(holds_it).map_or(1, |entry| header.lines(entry).value);
    INFO.problem("unloaded", &file.path, format!("{name} loads only for {listed}, and no file matches"))
        .gather(
            "rules",
            "{count} rules load only for globs that match no file",
            "They are {subjects}.",
            "Point the globs of the {count} rules at files that exist",
        )
        .cite(file.quote(line, &globs[0], "No file in the repository matches"))
        .impact(5, "All of it is lost.")
        .effort(1, "One line.")
        .action(
            ActionType::AddRule,
            format!("Point the globs of {name} at files that exist"),
            "If what it covered is gone, delete the rule.",
        )
}
