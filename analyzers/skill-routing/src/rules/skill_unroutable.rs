use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::skill::Skill;
use crate::terms::{is_specific, is_vague, stem_set};

pub const INFO: RuleInfo = RuleInfo {
    id: "skill-unroutable",
    subcategory: Subcategory::UnreachableContext,
    summary: "A skill loads, and its description gives no request anything to match.",
    why: "An agent sees only a skill's name and description before it chooses, so this one is passed over or picked by chance.",
    example: "The description of the skill `helper` does not say what it is for",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let judged = |copies: &[Skill]| {
        let faulty = copies.iter().filter_map(|skill| Some((skill, fault(skill)?)));
        let faulty: Vec<_> = faulty.filter(|(skill, _)| facts.is_chosen_by_description(skill)).collect();
        let (skill, fault) = faulty.first()?;
        Some(problem(skill, fault).cite_all(faulty.iter().map(|(copy, fault)| copy.cite(*fault))))
    };
    facts.skills.chunk_by(|a, b| a.id == b.id).filter_map(judged).collect()
}

fn fault(skill: &Skill) -> Option<&'static str> {
    let placeholder = regex!(
        r"(?i)^\W*((todo|tbd|fixme|wip)(\W*$|: )|(xxx|n/a|none|placeholder)\W*$|lorem ipsum|(your |skill )?description (goes )?here|replace (this )?with (a )?description|(a )?(brief|short|clear) description of (what )?(the|this|your) skill)"
    );
    if skill.description.is_empty() {
        // A description that YAML reads as something other than text is still there for a model to see.
        return (!skill.file.front.has("description")).then_some("Its header has no description");
    }
    if placeholder.is_match(&skill.description) {
        return Some("Its description is a placeholder");
    }
    // "Run all checks" is brief and still says something; so does a telling name.
    let (stems, name) = (stem_set(&skill.description), stem_set(skill.id));
    let is_empty_talk = stems.iter().all(|stem| is_vague(stem))
        || regex!(r"(?i)\b(general|generic|various|misc\w*|stuff|things|anything)\b").is_match(&skill.description);
    let names_subject = stems.iter().any(|stem| is_specific(stem) || name.contains(stem) && !is_vague(stem));
    (is_empty_talk && !names_subject).then_some("Its description has only words that would fit any skill")
}

fn problem(skill: &Skill, fault: &str) -> Problem {
    let name = code(skill.id);
    let title = match skill.description.is_empty() {
        true => format!("The skill {name} has no description to be found by"),
        false => format!("The description of the skill {name} does not say what it is for"),
    };
    INFO.problem("skill-description", skill.id, title)
        .gather("skills", "{count} skills do not say what they are for", "They are {subjects}.", "Describe the {count} skills")
        .describe(format!("{fault}."))
        .impact(4, "The skill is used only when somebody names it.")
        .effort(1, "One sentence.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddSkill,
            format!("Say in the description of {name} what it does and when to use it"),
            "Use the words that a request would, and try one with `apex skills route`. If only people should call it, set `disable-model-invocation: true`.",
        )
}
