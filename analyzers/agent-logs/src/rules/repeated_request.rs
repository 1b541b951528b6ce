use apex_guides::Category;
use apex_model::digest::sha256_hex;

use super::prelude::*;
use crate::pushback::pushback;

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-request",
    subcategory: Subcategory::TribalKnowledge,
    summary: "People type the same request in several sessions.",
    why: "A job that is asked for again and again is done a little differently each time, unless its steps are written down.",
    example: "People typed the same request in 6 sessions: `review the branch for missing migrations`",
};

/// Fewer words are an answer, or as quick to type as a command: "yes", "commit and push".
const FEWEST_WORDS: usize = 7;
const MOST_SHOWN: usize = 3;
const HASH_LENGTH: usize = 12;
const TITLE_LENGTH: usize = 60;
/// What the harnesses' own commands and buttons send in a person's name.
const BUILT_IN: [&str; 10] = [
    "review the current code changes",
    "review the code changes against",
    "review the code changes introduced by",
    "generate a file named agents md",
    "please analyze this codebase and create",
    "continue from where you left off",
    "implement the plan",
    "please implement this plan",
    "a previous agent produced the plan",
    "the following is the codex agent history",
];

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let request = |event: &Event| {
        let Kind::Prompt(prompt) = &event.kind else { return None };
        // Numbers and addresses are what differs from one time to the next.
        let words = prompt
            .split_whitespace()
            .filter(|word| !word.contains("://"))
            .flat_map(|word| word.split(|c: char| !c.is_alphabetic()));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let text = (words.len() >= FEWEST_WORDS).then(|| words.join(" ").to_lowercase())?;
        let is_own = !prompt.starts_with(['/', '$', '<', '[']) && !BUILT_IN.iter().any(|start| text.starts_with(start));
        let key = format!("request:{}", &sha256_hex(text)[..HASH_LENGTH]);
        (is_own && pushback(prompt).is_none()).then(|| Seen::new(key, event).quoting(opening(prompt)))
    };
    stretch.session.events.iter().filter_map(request).collect()
}

/// Whole words, since half a credential is no longer recognised as one.
fn opening(prompt: &str) -> &str {
    let room = prompt.floor_char_boundary(2 * apex_model::quote::LONGEST_QUOTE);
    if room == prompt.len() { prompt } else { prompt[..room].rsplit_once(char::is_whitespace).map_or("", |cut| cut.0) }
}

/// What was typed in only one session is nobody else's business, and is not stored.
pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let [first, _, ..] = &observation.sightings[..] else { return None };
    let typed = first.snippet.as_deref()?.trim_end_matches('…').to_lowercase();
    let mut skills =
        facts.context.instructions().filter(|file| matches!(file.category, Category::Skill | Category::Command));
    (!skills.any(|file| file.lower_case().contains(&typed))).then(Review::default)
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let typed = case.recurring()?.snippet()?;
    let start = code(&apex_model::words::clip(typed, TITLE_LENGTH));
    let problem = INFO
        .problem("request", case.name(), format!("The same request was sent in {}: {start}", case.sessions()))
        .describe(format!("Apart from numbers and addresses, its words were the same in {}.", case.spread()))
        .cite_all(case.evidence(|_| "The request was sent".to_owned()))
        .impact(by_spread(case, 2), format!("It was spelled out in {}.", case.sessions()))
        .effort(2, "A short skill file.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddSkill,
            "Make a skill of this request",
            "Copy its full text from a cited session, and add the steps that worked there. If a tool of yours sends it, accept this finding.",
        );
    Some(among_worst(problem, MOST_SHOWN, case, all, |case| case.recurring().is_some()))
}
