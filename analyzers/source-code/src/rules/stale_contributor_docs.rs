use apex_guides::references::mentions::Place;
use apex_guides::references::resolve::{self, Proof};
use apex_guides::references::{Checker, Guide};
use apex_guides::{Category, ContextFile};
use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::time;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-contributor-docs",
    subcategory: Subcategory::StaleDocs,
    summary: "The set-up steps in the README or CONTRIBUTING name a file or command that is gone.",
    why: "Agents, like new colleagues, turn to those steps when the guide is silent.",
    example: "`CONTRIBUTING.md` names `scripts/setup.sh`, which no longer exists",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_for_contributors = |file: &&str| {
        regex!(r"(?i)^(readme|(\.github/|docs/)?(contributing|development|developing|hacking))\.md$").is_match(file)
    };
    let docs = facts.files.all().iter().map(|file| file.path.as_str()).filter(is_for_contributors);
    // One that an agent loads is checked as a guide.
    let unloaded = docs.filter(|file| facts.context.get(file).is_none_or(|known| known.loads.is_empty()));
    unloaded
        .filter_map(|file| {
            Some(in_doc(facts, &ContextFile::new(file, Category::LinkedDoc, facts.files.read(file).ok()?, facts.files)))
        })
        .flatten()
        .collect()
}

fn in_doc(facts: &Facts, file: &ContextFile) -> Vec<Problem> {
    let checker = Checker { files: facts.files, commands: facts.commands, history: facts.history };
    let guide = Guide::read(file, &checker);
    // The rest of a README tells users about their own projects.
    let is_step = |place: &Place| {
        let mut headings = place.document.lead_ins(place.block).filter(|block| block.is_heading());
        !file.path.to_lowercase().starts_with("readme")
            || headings.any(|heading| {
                regex!(r"(?i)contribut|develop|hacking|\btest|\bbuild|from source|set ?up|getting started")
                    .is_match(&heading.words())
            })
    };
    let mut found = Vec::new();
    for (mention, proof) in checker.dead_paths(&guide).into_iter().filter(|(mention, _)| is_step(&mention.place)) {
        if let Proof::Removed { removal, .. } = proof {
            let detail = format!(
                "{} was removed in {} on {}",
                code(&removal.path),
                removal.commit.short_id(),
                time::date(removal.commit.time)
            );
            let reference = DeadReference {
                commit: Some(removal.commit.id.to_string()),
                successor: facts.history.and_then(|history| resolve::successor(&removal, history, facts.files)),
            };
            let problem = problem(file, (mention.place.line(), &mention.written), detail, Some(removal.commit));
            found.push(problem.dead_reference(Subject::Path(removal.path), reference));
        }
    }
    for dead in checker.dead_commands(&guide).into_iter().filter(|dead| is_step(&dead.mention.place)) {
        found.push(
            problem(
                file,
                (dead.line(), &dead.wanted.name),
                dead.proof(),
                dead.removal.as_ref().and_then(|removed| removed.commit()),
            )
            .dead_reference(Subject::Task(dead.task.clone()), dead.reference()),
        );
    }
    found
}

fn problem(file: &ContextFile, (line, named): (usize, &str), detail: String, removal: Option<&Commit>) -> Problem {
    let doc = code(&file.path);
    INFO.problem("doc-reference", named, format!("{doc} names {}, which no longer exists", code(named)))
        .gather(
            &file.path,
            format!("{doc} names {{count}} paths or commands that no longer exist"),
            "They are {subjects}.",
            format!("Correct the {{count}} references in {doc}"),
        )
        .cite(file.quote(line, named, detail))
        .cite_all(removal.map(|commit| commit.cite(format!("{} went", code(named)))))
        .impact(4, "It is where a newcomer looks first.")
        .effort(2, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            format!("Correct line {line} of {doc}"),
            "Name what does this job now, or delete the step.",
        )
}
