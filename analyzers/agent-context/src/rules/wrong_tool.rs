use apex_commands::{LOCKFILES, TOOLS, Tool};
use apex_guides::markdown::SpanKind;
use apex_guides::references::Guide;
use apex_guides::references::mentions::{CallMention, Place};
use apex_model::rule::prelude::*;
use apex_model::{Runner, text};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "wrong-tool",
    subcategory: Subcategory::CompetingTools,
    summary: "An instruction uses another package manager, test runner or linter than the repository does.",
    why: "An agent follows the instruction, and leaves a second lockfile or code that the real tool rejects.",
    example: "`CLAUDE.md` tells agents to use npm, and the repository uses pnpm",
};

/// Names that are also plain words, or that a rival is built on. Only a command counts for these.
const AMBIGUOUS: [&str; 8] = ["standard", "black", "ava", "xo", "ty", "phpunit", "pest", "jasmine"];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for guide in facts.eager_guides() {
        found.extend(guide.calls.iter().filter_map(|mention| package_manager(facts, guide, mention)));
        found.extend(TOOLS.iter().filter(|tool| !tool.job.is_empty()).filter_map(|tool| checker(facts, guide, tool)));
    }
    found
}

fn is_advice(place: &Place) -> bool {
    !place.is_negated() && !place.is_elsewhere() && !place.is_example()
}

fn package_manager(facts: &Facts, guide: &Guide, mention: &CallMention) -> Option<Problem> {
    let told = mention.call.launcher();
    let (_, _, runner) = LOCKFILES.iter().find(|(_, manager, _)| *manager == told)?;
    // Installing a named package may be advice for the project's users, or for a global tool.
    let on_this_project =
        regex!(r"^(\S+=\S+ )*\w+( (install|i|ci|sync)( --?[a-fh-z][\w-]*)*| (add|run) .*| test\b.*)$");
    let folder = path::join(guide.file.folder(), mention.call.folder.as_deref()?)?;
    let (lockfile, actual) = path::upwards(&folder).find_map(|folder| {
        let of_ecosystem = LOCKFILES.iter().filter(|(.., own)| own == runner);
        of_ecosystem
            .map(|(name, manager, _)| (path::child(folder, name), *manager))
            .find(|(file, _)| facts.files.exists(file))
    })?;
    if actual == told {
        return None;
    }
    let has_own_lockfile =
        LOCKFILES.iter().any(|(name, manager, _)| *manager == told && !facts.files.named(name).is_empty());
    let in_ci = facts
        .commands
        .jobs
        .iter()
        .flat_map(|job| &job.steps)
        .flat_map(|step| &step.calls)
        .any(|call| call.launcher() == told && on_this_project.is_match(&call.text));
    let is_pinned =
        facts.files.data("package.json")["packageManager"].as_str().is_some_and(|pinned| pinned.starts_with(told));
    let offers_both = text::has_word(mention.place.document.source(mention.place.block), actual);
    let is_wrong = on_this_project.is_match(&mention.call.text)
        && !mention.call.text.contains("--global")
        && !has_own_lockfile
        && !in_ci
        && !is_pinned
        && !offers_both;
    // Any Node package manager can start a script, so only installing does harm.
    let is_harmless = *runner == Runner::Node && regex!(r" (run|test)\b").is_match(&mention.call.text);
    // Prose also describes what the product itself runs.
    let before = mention.place.document.text[mention.place.block.range.start..mention.place.offset].to_lowercase();
    let is_told = mention.place.is_in_code()
        || regex!(r"(^|[:|—–-]|\b(run|use|with|using|then|first))[\s*(]*$").is_match(&before);
    (is_wrong && is_told && is_advice(&mention.place) && facts.files.is_folder(&folder)).then(|| {
        let proof = Evidence::file(&lockfile, format!("The lockfile is {actual}'s, and there is none of {told}'s"));
        problem(guide, &mention.place, (told, actual), proof)
            .impact(if is_harmless { 3 } else { guide.impact() }, guide.file.when_loaded())
    })
}

fn checker(facts: &Facts, guide: &Guide, tool: &Tool) -> Option<Problem> {
    let (told, document) = (tool.name(), &guide.file.document);
    let by_command = guide
        .calls
        .iter()
        .filter(|mention| {
            Tool::of(&mention.call) == Some(tool) && mention.call.words.len() + mention.call.wrappers.len() > 1
        })
        .map(|mention| mention.place);
    let prose = document.spans().filter(|(_, span)| span.kind == SpanKind::Text && !AMBIGUOUS.contains(&told));
    let in_prose = prose.filter_map(|(block, span)| {
        let lower = span.text.to_ascii_lowercase();
        let at = text::find_word(&lower, told).find(|&at| {
            regex!(r"(\b(uses?|using|with|via)|:) *$|^ *$").is_match(&lower[..at])
                && !lower[at + told.len()..].starts_with(['-', '\''])
        })?;
        Some(Place { document, block, offset: span.range.start + at })
    });
    let place = by_command.chain(in_prose).find(is_advice)?;

    let declaring = |name: &str| {
        let mut declared = facts.commands.own().flat_map(|manifest| &manifest.dependencies);
        declared.find(|own| own.name.split(['/', '@']).any(|part| part == name))
    };
    let rivals = TOOLS.iter().filter(|rival| rival.job == tool.job && rival.name() != told);
    let (actual, dependency) = rivals.filter_map(|rival| Some((rival.name(), declaring(rival.name())?))).next()?;
    let set_up = facts
        .commands
        .manifests
        .iter()
        .map(|manifest| &manifest.file)
        .chain(facts.commands.jobs.iter().map(|job| &job.file));
    let is_in_use = facts.files.all().iter().any(|file| file.path.to_lowercase().contains(told))
        || set_up.filter_map(|file| facts.files.text(file)).any(|content| text::has_word(&content, told));
    let offers_both = text::has_word(&document.source(place.block).to_lowercase(), actual);
    (!is_in_use && !offers_both && told != "phpunit").then(|| {
        let proof = Evidence::setting(
            &dependency.file,
            dependency.line,
            format!("The {} here is {actual}; no manifest or workflow names {told}", tool.job),
        );
        problem(guide, &place, (told, actual), proof).impact(guide.impact(), guide.file.when_loaded())
    })
}

fn problem(guide: &Guide, place: &Place, (told, actual): (&str, &str), proof: Evidence) -> Problem {
    let name = code(guide.name());
    INFO.problem(
        "tool",
        &format!("{told} in {}", guide.original),
        format!("{name} tells agents to use {told}, and the repository uses {actual}"),
    )
    .cite(guide.file.quote(place.line(), told, format!("Names {told}")))
    .cite(proof)
    .effort(1, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        format!("Replace {told} with {actual} in {name}"),
        format!("Give the {actual} form of each cited instruction."),
    )
}
