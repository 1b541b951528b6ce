use apex_guides::Category;
use apex_model::text;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "unknown-skill",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "Agents keep calling a skill that does not exist.",
    why: "Each session loses a call, and must then find the skill under another name or do without.",
    example: "Agents called the skill `commit` in 3 sessions, and there is none",
};

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let unknown = stretch.session.tools().filter_map(|(event, tool)| match &tool.action {
        Action::Skill(name) if tool.outcome == Outcome::NotFound => Some((event, name.trim_start_matches('/'))),
        _ => None,
    });
    let named = unknown.filter(|(_, name)| regex!(r"^[A-Za-z0-9_:.-]{1,80}$").is_match(name));
    let seen = |(event, name): (&Event, &str)| {
        // A plugin's skill has the plugin's name in front.
        let full_name = stretch.after(event).filter_map(Event::tool).find_map(|tool| match &tool.action {
            Action::Skill(full) if tool.outcome == Outcome::Succeeded && full.ends_with(&format!(":{name}")) => {
                Some(full.clone())
            }
            _ => None,
        });
        Seen::new(format!("skill:{name}"), event).mended_by(full_name)
    };
    named.map(seen).collect()
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    observation.subject = Some(Subject::Skill(key_name(observation).to_owned()));
    let name = key_name(observation);
    let exists = facts.context.instructions().any(|file| match file.category {
        Category::Skill => path::name(path::parent(&file.path)) == name || file.front.text("name") == Some(name),
        Category::Command => path::stem(&file.path) == name,
        _ => false,
    });
    let spellings = [format!("`/{name}`"), format!("`{name}` skill"), format!("skill `{name}`")];
    let names_it = |text: &str| {
        spellings.iter().any(|spelling| text.contains(spelling)) || text::has_word(text, &format!(" /{name}"))
    };
    let evidence: Vec<_> = facts.instruction(names_it, name, "Names the skill").into_iter().collect();
    let removed = facts
        .guides
        .iter()
        .filter_map(|guide| guide.since(|text| !names_it(text)))
        .max()
        .filter(|_| evidence.is_empty());
    (!exists).then(|| Review { evidence, ..addressed(removed) })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (name, named) = (case.recurring()?.name(), code(case.name()));
    let is_instructed = !case.review.evidence.is_empty();
    let problem = INFO
        .problem("skill", name, format!("Agents called the skill {named} in {}, and there is none", case.sessions()))
        .describe(format!("The call failed in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("An agent called {named} and was told that it is unknown")))
        .impact(by_spread(case, if is_instructed { 6 } else { 3 }), format!("A call was wasted in {}.", case.sessions()))
        .effort(2, "A short skill file.")
        .action(
            ActionType::AddSkill,
            format!("Add a skill named {named}"),
            "Write down how the team does this job. If the skill comes from a plugin, enable that in the repository's settings; if it is not wanted, remove what names it.",
        );
    let Some(full_name) = case.best_remedy().map(code) else { return Some(problem) };
    let problem = problem.effort(1, "One line in the guide.").action(
        ActionType::AddDocs,
        format!("Name the skill {full_name} in {}", case.guide()),
        format!(
            "That is the name that then worked. If not everyone has its plugin, add a skill named {named} instead."
        ),
    );
    Some(problem.example_fix(format!("- The {named} skill is called {full_name}.")))
}
