use std::collections::{BTreeSet, HashMap, HashSet};

use apex_guides::{Load, Origin};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;
use crate::skill::Skill;
use crate::terms::{self, is_common_verb, is_specific, is_vague, stem_set};

pub const INFO: RuleInfo = RuleInfo {
    id: "skill-collision",
    subcategory: Subcategory::LookAlikes,
    summary: "Two skills are offered together, and their descriptions do not say which is for what.",
    why: "An agent chooses by the description, so which procedure it follows is left to chance.",
    example: "The skills `db-migrate` and `db-schema` answer the same requests",
};

/// Of the longer description's specific words, the share that the shorter has too.
const SMALLEST_OVERLAP: f64 = 0.75;
/// The specific words of the shorter description.
const FEWEST_SHARED: usize = 2;
/// A skill is compared with the last few that share one of its rarest words, which keeps the cost linear.
const RAREST_WORDS: usize = 6;
const NEIGHBOURS: usize = 8;

struct Profile<'a> {
    skill: &'a Skill<'a>,
    subjects: BTreeSet<String>,
    verbs: BTreeSet<String>,
}

fn profile<'a>(skill: &'a Skill<'a>) -> Profile<'a> {
    let stems = stem_set(&skill.description).into_iter().filter(|stem| !is_vague(stem));
    let (verbs, subjects) = stems.partition(|stem| is_common_verb(stem));
    Profile { skill, subjects, verbs }
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let profiles: Vec<Profile> =
        facts.skills.iter().filter(|skill| facts.is_chosen_by_description(skill)).map(profile).collect();
    let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, profile) in profiles.iter().enumerate() {
        profile.subjects.iter().for_each(|stem| holders.entry(stem).or_default().push(at));
    }
    // Each skill is reported once, and joins the finding of the first skill that is like it.
    let (mut found, mut first_like) = (Vec::new(), HashMap::<&str, &str>::new());
    let mut reported = HashSet::new();
    for (at, own) in profiles.iter().enumerate() {
        let mut shared: Vec<&Vec<usize>> =
            own.subjects.iter().map(|stem| &holders[stem.as_str()]).filter(|all| all[0] < at).collect();
        shared.sort_by_key(|all| all.len());
        let before = shared.iter().take(RAREST_WORDS).map(|all| &all[..all.partition_point(|other| *other < at)]);
        let near: BTreeSet<usize> = before.flat_map(|all| all.iter().rev().take(NEIGHBOURS).copied()).collect();
        let twin = near.into_iter().map(|other| &profiles[other]).find(|other| {
            are_alike(other, own) && compete(facts, other.skill, own.skill) && !are_told_apart(other, own)
        });
        if let Some(twin) = twin.filter(|_| reported.insert(own.skill.id)) {
            let first = first_like.get(twin.skill.id).copied().unwrap_or(twin.skill.id);
            first_like.insert(own.skill.id, first);
            found.push(problem(twin, own, first));
        }
    }
    found
}

/// One says nothing that the other does not. Siblings from one template each have a word of their own.
fn are_alike(a: &Profile, b: &Profile) -> bool {
    let (short, long) = if a.subjects.len() <= b.subjects.len() { (a, b) } else { (b, a) };
    short.subjects.len() >= FEWEST_SHARED
        && short.subjects.len() as f64 >= SMALLEST_OVERLAP * long.subjects.len() as f64
        && short.subjects.is_subset(&long.subjects)
        && (a.verbs == b.verbs || !a.verbs.is_disjoint(&b.verbs))
}

/// Whether they are two skills, rather than copies of one, that somebody is offered side by side.
fn compete<'a>(facts: &Facts<'a>, a: &Skill<'a>, b: &Skill<'a>) -> bool {
    let team_reports = |skill: &Skill<'a>| path::parent(path::parent(&skill.file.path));
    let together = |one: &Load, other: &Load| {
        let overlap = path::is_within(&one.folder, &other.folder) || path::is_within(&other.folder, &one.folder);
        one.agent == other.agent && one.globs == other.globs && overlap
    };
    let is_copy =
        a.id == b.id || team_reports(a) != team_reports(b) && (a.name() == b.name() || a.description == b.description);
    !is_copy
        && match (a.file.origin, b.file.origin) {
            (Origin::Published, Origin::Published) => team_reports(a) == team_reports(b),
            _ => facts.listings(a).any(|one| facts.listings(b).any(|other| together(one, other))),
        }
}

fn are_told_apart(a: &Profile, b: &Profile) -> bool {
    let defers = |one: &Profile, other: &Profile| {
        let (own, name) = (&one.skill.description, other.skill.id);
        let is_special_case = || {
            let has_marker = |word: &str| {
                regex!(r"^(not|never|only|instead|except|unless|without|before|after|alias|deprecated)$").is_match(word)
            };
            let in_name = stem_set(one.skill.id);
            terms::terms(own)
                .filter(|term| is_specific(&term.stem) && !other.subjects.contains(&term.stem))
                .any(|term| has_marker(&term.word) || in_name.contains(&term.stem))
        };
        *own != other.skill.description && name.contains('-') && text::has_word(own, name) || is_special_case()
    };
    // "JSON to YAML" and "YAML to JSON" have the same words.
    let directions = |one: &Profile| -> Vec<String> {
        let found = regex!(r"(?i)\b(?:(?:in)?to|from|not(?: for)?|before|after) (?:(?:the|an?) )?\w+")
            .find_iter(&one.skill.description);
        found.map(|phrase| phrase.as_str().to_lowercase()).collect()
    };
    let ways = [a, b].map(directions);
    defers(a, b) || defers(b, a) || ways.iter().all(|way| !way.is_empty()) && ways[0] != ways[1]
}

fn problem(a: &Profile, b: &Profile, first: &str) -> Problem {
    let (one, other) = (code(a.skill.id), code(b.skill.id));
    let mut seen = HashSet::new();
    let shared = terms::terms(&a.skill.description)
        .filter(|term| b.subjects.contains(&term.stem) && seen.insert(term.stem.clone()));
    let shared = code_list(shared.map(|term| term.word), 5);
    let is_same = a.skill.description == b.skill.description;
    INFO.problem(
        "skill-pair",
        &format!("{}+{}", a.skill.id, b.skill.id),
        format!("The skills {one} and {other} answer the same requests"),
    )
    .gather(
        first,
        format!("{{count}} skills answer the same requests as {}", code(first)),
        "They are {subjects}.",
        "Merge them, or say in each description what it is for",
    )
    .listed_as(b.skill.id)
    .describe(if is_same {
        "They have the same description.".to_owned()
    } else {
        format!("Both descriptions come down to {shared}.")
    })
    .cite_all([a, b].map(|profile| profile.skill.cite(format!("The description of {}", code(profile.skill.id)))))
    .impact(4, "Either skill may be picked for the other's job.")
    .effort(2, "Two descriptions.")
    .confidence(if is_same { Confidence::High } else { Confidence::Medium })
    .action(
        ActionType::AddSkill,
        format!("Merge {one} and {other}, or say in each description when to use the other"),
        "If they do different jobs, name in each description what only that skill handles.",
    )
}
