use std::collections::BTreeSet;

use apex_model::text::has_word;

use super::prelude::*;
use crate::pushback::{own_words, pushback};

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-correction",
    subcategory: Subcategory::RepeatedCorrection,
    summary: "People correct agents on the same thing in several sessions.",
    why: "A correction lasts for one session. Written into the guide, it lasts for all of them.",
    example: "People told agents to use `pnpm` in 5 sessions",
};

/// Words that stand before a verb's object.
const FILLERS: &str = "a an any the your our my these those new more another extra just ever even directly raw plain";
/// Words that name no particular thing.
const VAGUE: &str = "it that this them there here anything everything something all one ones so to for in on of and or but with \
    yet now again same other code file files change changes stuff thing things what which when if me us you up out instead please";
/// Verbs that are a topic without an object.
const GIT_VERBS: &str = "commit push amend rebase stash merge squash force-push";
/// Each line is one verb in its forms and synonyms.
const VERBS: [&str; 6] = [
    "use using run running call calling",
    "edit editing modify modifying change changing touch touching",
    "add adding write writing create creating put putting",
    "remove removing delete deleting",
    "mock mocking",
    "skip skipping disable disabling ignore ignoring",
];

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let mut seen = Vec::new();
    for event in stretch.session.events.iter().skip(1) {
        let Kind::Prompt(prompt) = &event.kind else { continue };
        if pushback(prompt).is_some() {
            let topics = topics(&own_words(prompt).to_lowercase().replace(['`', '"', '*'], ""));
            seen.extend(topics.iter().map(|topic| Seen::new(format!("correction:{topic}"), event).quoting(prompt)));
        }
    }
    seen
}

/// What a correction asks for, as `use pnpm`, `not use npm` or `not commit`.
fn topics(words: &str) -> BTreeSet<String> {
    let among = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
    let object = |rest: &str| {
        let word = rest
            .split_whitespace()
            .find(|word| !among(FILLERS, word))?
            .trim_end_matches(['.', ',', '!', '?', ';', ':', ')']);
        (regex!(r"^[a-z.][a-z0-9_./-]{1,39}$").is_match(word) && !among(VAGUE, word)).then(|| word.to_owned())
    };
    let mut topics = BTreeSet::new();
    let directive = regex!(
        r"(?:(don'?t|do not|never|stop|shouldn'?t|not to|why did you|you keep)|(forgot to|didn'?t|always|we|please|should|you to|said)|^|[,.;:!-]) *(?:ever |just )?([a-z-]+)"
    );
    let mut at = 0;
    while let Some(found) = directive.captures_at(words, at) {
        let (word, rest) = (&found[3], &words[found.get_match().end()..]);
        let verb = VERBS.iter().find(|forms| among(forms, word)).and_then(|forms| forms.split(' ').next());
        let git_verb = GIT_VERBS
            .split(' ')
            .find(|verb| word.strip_prefix(verb).is_some_and(|end| matches!(end, "" | "ing" | "ting")));
        let topic = match (found.get(1).is_some(), verb, git_verb) {
            (true, _, Some(verb)) => Some(format!("not {verb}")),
            (true, Some(verb), _) => object(rest).map(|object| format!("not {verb} {object}")),
            (false, Some(verb), _) if verb == "use" || found.get(2).is_some() => {
                object(rest).map(|object| format!("{verb} {object}"))
            }
            _ => None,
        };
        at = if verb.or(git_verb).is_some() {
            found.get_match().end()
        } else {
            words.ceil_char_boundary(found.get_match().start() + 1)
        };
        topics.extend(topic);
    }
    let rejected = regex!(r"(?-u:\b)us(?:e|ing) \S+(?: here)?,? (?:not|instead of|rather than) (.*)").captures(words);
    topics.extend(rejected.and_then(|found| object(&found[1])).map(|object| format!("not use {object}")));
    topics
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let topic = key_name(observation);
    let thing = topic.rsplit(' ').next()?;
    let negation = regex!(r"(?-u:\b)(?:no|not|never|avoid|instead|only)(?-u:\b)|n['’]t");
    let says_it = |line: &str| has_word(line, thing) && (!topic.starts_with("not ") || negation.is_match(line));
    Some(addressed(facts.last_told(|line| says_it(&line.to_lowercase()))))
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let topic = case.recurring()?.name();
    // "Use pnpm, not npm" has two topics and is one correction: the topic that more sessions share speaks for it.
    let rank = |case: &Case| (case.sightings.len(), case.key.to_owned());
    let own: BTreeSet<_> = case.sightings.iter().map(|(seen, _)| (&seen.session, &seen.location)).collect();
    let shared = |other: &Case| {
        other.sightings.iter().filter(|(seen, _)| own.contains(&(&seen.session, &seen.location))).count()
    };
    if all.iter().any(|other| rank(other) > rank(case) && 2 * shared(other) > case.sightings.len()) {
        return None;
    }
    let (to, deed) = topic.strip_prefix("not ").map_or(("to", topic), |deed| ("not to", deed));
    let deed = deed.split_once(' ').map_or(deed.to_owned(), |(verb, object)| format!("{verb} {}", code(object)));
    let problem = INFO
        .problem("correction", topic, format!("People told agents {to} {deed} in {}", case.sessions()))
        .having_searched(&[Input::Guides])
        .describe(format!("The same correction was typed in {}.", case.spread()))
        .cite_all(case.evidence(|_| "A person corrected the agent".to_owned()))
        .impact(by_spread(case, 6), format!("Somebody had to step in during {}.", case.sessions()))
        .effort(1, "One line in the guide.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddRule,
            format!("Tell agents in {} {to} {deed}", case.guide()),
            "State the rule with its reason. If the guide has it already, move it up or enforce it with a hook.",
        );
    Some(problem)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_topic_is_a_verb_and_a_particular_thing() {
        for (words, expected) in [
            ("no, use pnpm, not npm", "not use npm; use pnpm"),
            ("stop running npm! we use pnpm here", "not use npm; use pnpm"),
            ("don't modify the generated files", "not edit generated"),
            ("i told you not to commit yet", "not commit"),
            ("you forgot to run the linter", "use linter"),
            ("no, don't change that. use it as is", ""),
        ] {
            assert_eq!(Vec::from_iter(super::topics(words)).join("; "), expected, "{words}");
        }
    }
}
