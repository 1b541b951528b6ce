use std::cell::LazyCell;

use apex_commands::{Generator, Purpose, Reach};
use apex_guides::Section;
use apex_model::rule::prelude::*;

use crate::catch_ups;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "generator-unmentioned",
    subcategory: Subcategory::GeneratedNoise,
    summary: "People regenerate a committed file, and no guide names the command.",
    why: "An agent edits the output by hand, or changes the source and leaves the output behind.",
    example: "`openapi.json` comes from `php artisan generate:openapi`, and no guide says so",
};

/// An output that changes less often than this is nobody's daily concern.
const FEWEST_COMMITS: usize = 2;
const MOST_SHOWN: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.context.is_complete() || facts.context.main_guide().is_none() {
        return Vec::new();
    }
    let by_bots = LazyCell::new(|| {
        let steps = facts.commands.jobs.iter().filter(|job| !job.is_gate).flat_map(|job| &job.steps);
        let calls = steps.flat_map(|step| step.calls.iter().map(|call| (call.clone(), step.folder.clone())));
        facts.commands.reach(facts.files, calls)
    });
    let mut open: Vec<(usize, Generator)> =
        facts.live_generators().into_iter().map(|generator| (commits(facts, &generator), generator)).collect();
    open.retain(|(commits, generator)| {
        *commits >= FEWEST_COMMITS
            && !is_named(facts, generator)
            && ![&*by_bots, &facts.commands.hooks].iter().any(|reach| runs(reach, generator))
    });
    open.sort_by_key(|(commits, _)| std::cmp::Reverse(*commits));
    show_at_most(MOST_SHOWN, open.iter().map(|(commits, generator)| problem(facts, generator, *commits)))
}

fn commits(facts: &Facts, generator: &Generator) -> usize {
    let by_people = facts.history.into_iter().flat_map(|history| history.in_window()).filter(|commit| !commit.is_bot);
    by_people.filter(|commit| generator.outputs.iter().any(|file| commit.change(file).is_some())).count()
}

fn runs(reach: &Reach, generator: &Generator) -> bool {
    !reach.through.is_disjoint(&generator.reach.through)
        || reach.calls.iter().any(|call| call.text == generator.command)
}

fn is_named(facts: &Facts, generator: &Generator) -> bool {
    let is_distinctive =
        |name: &&String| !regex!(r"^(gen|generate|build|types|schema|index\.\w+|main\.\w+)$").is_match(name);
    let is_called_generated = |file: &&str| {
        let folder = path::below(path::parent(file), path::ancestors(file).nth(2).unwrap_or(""))
            .filter(|folder| folder.contains('/'));
        let names = [Some(path::name(file)), folder].into_iter().flatten().map(str::to_lowercase).collect::<Vec<_>>();
        facts
            .guides
            .iter()
            .flat_map(|guide| guide.file.lower_case().lines())
            .any(|line| names.iter().any(|name| line.contains(name) && line.replace(name, "").contains("generat")))
    };
    runs(&facts.told.reach, generator)
        || generator.names.iter().filter(is_distinctive).any(|name| facts.told.gives(name))
        || generator.outputs.iter().any(is_called_generated)
}

fn problem(facts: &Facts, generator: &Generator, commits: usize) -> Problem {
    let outputs: Vec<&str> = generator.outputs.iter().copied().collect();
    let (named, command) = (code_list(&outputs, 2), code(&generator.command));
    let guide_path = facts.context.guide_for(path::common_folder(outputs.iter().copied()));
    let guide = code(guide_path);
    let gate =
        facts.commands.gates.iter().find(|gate| gate.purpose == Purpose::Freshness && runs(&gate.reach, generator));
    let catch_ups = facts.history.map(|history| catch_ups::of_outputs(history, &outputs)).unwrap_or_default();
    let base = if gate.is_some() {
        (6, "CI fails when the output is out of date.")
    } else {
        (4, "Nothing tells an agent that it went wrong.")
    };
    let (impact, why) = catch_ups::raise(base, &catch_ups, facts.history);
    let (verb, pronoun) = if outputs.len() == 1 { ("comes", "it") } else { ("come", "them") };
    let sentence = generator.warning();
    INFO.problem("generated", outputs[0], format!("{named} {verb} from {command}, and no guide says so"))
        .having_searched(&[Input::Guides, Input::Tasks])
        .resting_on_commit_at(outputs.iter().filter_map(|file| Some(facts.history?.last_change(file)?.time)).max())
        .about(gate.map(|gate| gate.subject()))
        .gather(
            "guide",
            "No guide names the generators of {count} sets of committed files",
            "They write {subjects}.",
            format!("Name the {{count}} generators in {guide}"),
        )
        .describe(format!(
            "{} changed {pronoun} {}.",
            count(commits, "commit"),
            facts.history.map_or(String::new(), |history| history.since())
        ))
        .cite(generator.proof.clone())
        .cite_all(gate.map(|gate| facts.quote(&gate.file, gate.line, "CI checks that it is fresh")))
        .cite_all(catch_ups::cite(&catch_ups))
        .impact(impact.min(7), why)
        .effort(1, "One sentence for each generator.")
        .action(
            ActionType::AddRule,
            format!("Say in {guide} that {command} writes {named}"),
            "Name the source to edit, and the command to run.",
        )
        .edit(facts.context.add_line(facts.files, guide_path, Section::Generated, &sentence))
        .example_fix(sentence)
}
