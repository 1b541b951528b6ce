use apex_guides::references::Guide;
use apex_guides::references::mentions::CallMention;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "forbidden-command",
    subcategory: Subcategory::Contradictions,
    summary: "One guide gives a command that another forbids.",
    why: "The agent follows whichever it read last, and does the very thing that the ban was written to stop.",
    example: "`.claude/commands/validate.md` runs `bun test`, which `AGENTS.md` forbids",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for (forbidding, ban) in facts
        .eager_guides()
        .flat_map(|guide| guide.calls.iter().filter(|mention| is_ban(mention)).map(move |ban| (guide, ban)))
    {
        let others =
            facts.guides.iter().filter(|guide| guide.original != forbidding.original && !guide.is_linked_doc());
        for guide in
            others.filter(|guide| !guide.calls.iter().any(|own| own.call.words == ban.call.words && is_ban(own)))
        {
            let is_same = |mention: &&CallMention| {
                (&mention.call.words, &mention.call.wrappers) == (&ban.call.words, &ban.call.wrappers)
                    && mention.folder().as_deref() == Some(forbidding.file.folder())
            };
            let given = guide
                .calls
                .iter()
                .filter(|mention| mention.call.words == ban.call.words && is_order(mention))
                .filter(is_same);
            found.extend(given.map(|mention| problem((guide, mention), (forbidding, ban))));
        }
    }
    found
}

/// A ban with no exception, of a command of the project's. What git may do is up to the person.
fn is_ban(mention: &CallMention) -> bool {
    let (place, call) = (&mention.place, &mention.call);
    let sentence = place.document.sentence(place.block, place.offset);
    let before = &place.document.text[sentence.start..place.offset.max(sentence.start)];
    let forbids = regex!(r"(?i)\b(never|do not|don['’]t|must not)\** (run|use|call|invoke)( bare| plain)?[* ]*$")
        .is_match(before);
    let has_exception = regex!(r"(?i)\b(unless|without|until|except|if|when|while|before|after|during|for)\b")
        .is_match(place.sentence().split(['—', ';']).next().unwrap_or(""));
    forbids
        && !has_exception
        && !place.is_in_code()
        && call.words.len() + call.wrappers.len() > 1
        && !matches!(call.program(), "git" | "gh" | "rm" | "cd")
}

fn is_order(mention: &CallMention) -> bool {
    let place = &mention.place;
    let is_told = place.is_in_code()
        || regex!(r"(?i)(\b(run|use|with)|[:|])[ *]*$")
            .is_match(&place.document.text[place.block.range.start..place.offset]);
    is_told && place.is_statement()
}

fn problem((guide, given): (&Guide, &CallMention), (forbidding, ban): (&Guide, &CallMention)) -> Problem {
    let (command, rule) = (code(&given.call.text), code(forbidding.name()));
    INFO.problem("forbidden", &ban.call.text, format!("{} runs {command}, which {rule} forbids", code(guide.name())))
        .cite(guide.file.quote(given.place.line(), &given.call.text, "This gives the command"))
        .cite(forbidding.file.quote(ban.place.line(), &ban.call.text, "This forbids it"))
        .impact(guide.impact() + 1, guide.file.when_loaded())
        .effort(1, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            format!("Replace {command} with what {rule} asks for"),
            format!("Or drop the ban from {rule}, if it no longer holds."),
        )
}
