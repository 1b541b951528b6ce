use apex_commands::invocations;
use apex_model::rule::prelude::*;

use crate::claims::{Command, Fault, Surprise};
use crate::facts::Facts;
use crate::harm;

pub const INFO: RuleInfo = RuleInfo {
    id: "misleading-command",
    subcategory: Subcategory::StaleDocs,
    summary: "A command does something else than its guide says: it never exits, writes nothing, runs no test or cannot start.",
    why: "An agent trusts what the guide says of it, and waits in vain or hands in work that is not done.",
    example: "`AGENTS.md` tells agents to run `npm test`, which never exits",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts.claims.commands.iter().filter_map(|command| problem(facts, command)).collect()
}

fn problem(facts: &Facts, Command { mention, claim }: &Command) -> Option<Problem> {
    let Fault::Effect(surprise, evidence) = claim.proof()? else { return None };
    let (guide, command) = (claim.guide, code(&claim.written));
    let (effect, advice) = match surprise {
        Surprise::OpensWindow => {
            ("opens a window".to_owned(), "Give a form of it that runs once, with no window".to_owned())
        }
        Surprise::NeverExits => ("never exits".to_owned(), "Give a form of it that runs once".to_owned()),
        Surprise::OnlyChecks => (
            "only checks, and fixes nothing".to_owned(),
            "Give the command that writes, or say that this one only checks".to_owned(),
        ),
        Surprise::LeavesOut(what) => (
            format!("does not run {what} as it says"),
            format!("Say what {command} really runs, or make it run {what}"),
        ),
        Surprise::RunsOnce => {
            ("does not follow changes as it says".to_owned(), format!("Say what {command} really does"))
        }
        Surprise::FindsNoTest => ("finds no test".to_owned(), format!("Point {command} at tests that exist")),
        Surprise::SkipsTests(flag) => ("skips every test".to_owned(), format!("Add {} to {command}", code(flag))),
        Surprise::CannotStart => ("cannot start".to_owned(), format!("Mend {command}, or take it out of the guide")),
    };
    let better = match surprise {
        Surprise::FindsNoTest if claim.written.starts_with("go test") => Some(format!("{} ./...", claim.written)),
        Surprise::SkipsTests(flag) => Some(format!("{} {flag}", claim.written)),
        _ => sibling(facts, mention.call, guide.file.folder(), surprise),
    };
    let (impact, why) = harm::of_command(guide, mention);
    let problem = INFO
        .problem(
            "effect",
            &claim.written,
            format!("{} tells agents to run {command}, which {effect}", code(guide.name())),
        )
        .describe(format!("{}.", evidence.detail))
        .cite(guide.file.quote(claim.line(), "", "The guide gives it here"))
        .cite(evidence.clone())
        .impact(
            if matches!(surprise, Surprise::LeavesOut(_) | Surprise::OnlyChecks | Surprise::RunsOnce) {
                guide.impact()
            } else {
                impact
            },
            why,
        )
        .effort(if *surprise == Surprise::CannotStart { 2 } else { 1 }, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            better.as_ref().map_or(advice.clone(), |better| format!("Change {command} to {}", code(better))),
            format!("{advice}."),
        )
        .example_fix(better.map(|better| format!("{} → {better}", claim.written)));
    Some(problem)
}

/// A task beside this one that does what the guide promises.
fn sibling(facts: &Facts, call: &apex_commands::Call, folder: &str, surprise: &Surprise) -> Option<String> {
    let (manifest, task) =
        invocations(call).iter().flat_map(|wanted| facts.commands.tasks_for(wanted, folder)).next()?;
    let fits = match surprise {
        Surprise::OnlyChecks => regex!(r"--(write|fix)\b"),
        Surprise::NeverExits | Surprise::OpensWindow => {
            regex!(r"(cypress|vitest) run|playwright test$|jest( --ci.*)?$|--watch(All)?=false")
        }
        _ => return None,
    };
    let tools = |task: &apex_commands::Task| {
        task.scripts
            .iter()
            .flat_map(|script| apex_commands::calls(script))
            .map(|call| call.program().to_owned())
            .collect::<Vec<_>>()
    };
    let mut alike = manifest.tasks.iter().filter(|other| {
        fits.is_match(&other.scripts.concat()) && tools(other).iter().any(|tool| tools(task).contains(tool))
    });
    alike.next().map(|other| facts.commands.command_for(facts.files, manifest, &other.name))
}
