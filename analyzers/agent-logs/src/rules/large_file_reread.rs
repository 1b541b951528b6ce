use apex_files::Role;
use apex_model::words::thousands;
use apex_syntax::Language;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "large-file-reread",
    subcategory: Subcategory::ComplexCode,
    summary: "Agents read one large source file again and again.",
    why: "A file that holds many concerns is needed for most tasks, and is paged through for each of them.",
    example: "Agents read `src/hooks.go` 310 times in 65 sessions",
};

/// In bytes: about 12,000 tokens. A smaller file is read once and whole, however central it is.
const LARGE: u64 = 50_000;
/// Splitting a file is real work, and pays only where this part of all sessions opens it.
const SMALLEST_SHARE: f64 = 0.2;
/// That open the file.
const FEWEST_SESSIONS: usize = 5;
/// In a session, on average. Fewer is not paging.
const FEWEST_READS: usize = 3;
const MOST_SHOWN: usize = 2;

fn is_large(facts: &Facts, file: &str) -> bool {
    facts.files.get(file).is_some_and(|file| file.size >= LARGE && file.role == Role::Source)
}

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let reads = stretch.looks.iter().filter(|looked| !looked.look.is_search);
    let large =
        reads.filter_map(|looked| Some((looked, looked.file.as_ref().filter(|file| is_large(stretch.facts, file))?)));
    // The key is that of `oversized-file`, so that the two are one finding.
    large.map(|(looked, file)| Seen::new(format!("size:{file}"), looked.event).measuring(looked.bytes)).collect()
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let file = Some(key_name(observation)).filter(|file| is_large(facts, file) && facts.files.is_scanned(file))?;
    let text = facts.files.text(file)?;
    let mut evidence = vec![Evidence::file(file, count(text.lines().count(), "line")).about(file)];
    // A syntax tree is costly, and a file that few sessions read will hardly be reported.
    let language = Language::of(file).filter(|_| observation.sightings.len() >= FEWEST_SESSIONS);
    let definitions = language.and_then(|language| apex_syntax::parse(&text, language)).map(|found| found.definitions);
    evidence.extend(apex_syntax::longest_functions(definitions.iter().flatten()).into_iter().map(|found| {
        let detail = format!("{} takes {}", code(&found.name), count(found.last_line - found.line + 1, "line"));
        Evidence::line(file, &text, found.line, detail)
    }));
    Some(Review { evidence, ..Review::default() })
}

fn is_paged(case: &Case) -> bool {
    let sessions = case.sightings.len();
    sessions >= FEWEST_SESSIONS && case.share() >= SMALLEST_SHARE && case.measures().count() >= FEWEST_READS * sessions
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let (file, named) = (is_paged(case).then(|| case.name())?, code(case.name()));
    let (reads, size) =
        (count(case.measures().count(), "time"), thousands(case.measures().fold(0, u64::saturating_add) / 1024));
    let share = percent(case.sightings.len(), case.sessions_read);
    let start = if case.review.evidence.len() > 1 { " Start with the cited functions, its longest." } else { "" };
    let problem = INFO
        .problem("size", file, format!("Agents read {named} {reads} in {}", case.sessions()))
        .describe(format!("That is {share} of all sessions, and {size} KB of text."))
        .cite_all(case.evidence(|seen| format!("An agent read it {}", count(seen.measures.len(), "time"))))
        .impact(4, format!("Agents read it in {share} of the sessions."))
        .effort(6, "Moving code without changing it, while others work on it.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::Refactor,
            format!("Split {}", code(path::name(file))),
            format!("Move each of its separate concerns to a file of its own, whose name says what it holds.{start}"),
        );
    Some(among_worst(problem.symptom(), MOST_SHOWN, case, all, is_paged))
}
