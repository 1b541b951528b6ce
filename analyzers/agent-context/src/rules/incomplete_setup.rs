use std::collections::BTreeSet;

use apex_commands::{Call, Gate, Purpose, Step};
use apex_guides::ContextFile;
use apex_guides::references::Guide;
use apex_guides::references::mentions::CallMention;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "incomplete-setup",
    subcategory: Subcategory::MissingCommands,
    summary: "Before a check that a guide gives, CI always installs extras, builds something or prepares a database, and no guide does.",
    why: "The check fails or skips its work on a fresh checkout, and an agent blames its own change.",
    example: "CI runs `script/build-ui` before `go test ./...`, and no guide says to",
};

/// A build before one job's check may be a check of its own. Before those of several jobs, they need it.
const FEWEST_JOBS: usize = 2;

/// A command that CI runs before a gate.
struct Earlier<'a> {
    step: &'a Step,
    call: &'a Call,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_documented = |gate: &&Gate| {
        gate.tool.is_some() && gate.purpose != Purpose::Format && facts.told.is_reached(gate, &facts.told.reach)
    };
    let gates: Vec<&Gate> = facts.commands.gates.iter().filter(is_documented).collect();
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for gate in gates.iter().filter(|_| facts.context.is_complete()) {
        // What some job does without is not needed.
        let in_every_job = |is_it: &dyn Fn(&Call) -> bool| {
            gates
                .iter()
                .filter(|other| other.tool == gate.tool)
                .all(|other| before(facts, other).any(|earlier| is_it(earlier.call)))
        };
        for earlier in before(facts, gate) {
            let is_same = |call: &Call| call.text == earlier.call.text;
            let jobs = || {
                gates
                    .iter()
                    .filter(|other| before(facts, other).any(|own| is_same(own.call)))
                    .map(|other| other.job)
                    .collect::<BTreeSet<_>>()
                    .len()
            };
            let problem = match extras(earlier.call) {
                Some(flags) if in_every_job(&|call| extras(call).is_some()) => {
                    without_extras(facts, gate, &earlier, &flags)
                }
                None if prepares(earlier.call)
                    && in_every_job(&is_same)
                    && (jobs() >= FEWEST_JOBS || is_for_database(earlier.call)) =>
                {
                    unmentioned(facts, gate, &earlier)
                }
                _ => None,
            };
            found.extend(problem.filter(|problem| seen.insert(problem.key.clone())));
        }
    }
    found
}

fn before<'a>(facts: &Facts<'a>, gate: &'a Gate) -> impl Iterator<Item = Earlier<'a>> {
    let steps =
        facts.commands.jobs[gate.job].steps.iter().enumerate().take(gate.step + 1).filter(|(_, step)| !step.may_fail);
    steps.flat_map(move |(index, step)| {
        step.calls
            .iter()
            .take(if index == gate.step { gate.call } else { usize::MAX })
            .map(move |call| Earlier { step, call })
    })
}

/// The flags by which a Python install takes more than it does by default.
fn extras(call: &Call) -> Option<String> {
    let installs = regex!(r"^(uv sync|poetry install|pdm install)\b").is_match(&call.text) && !call.text.contains('$');
    let flags = regex!(r"--(all-extras|all-groups|all-packages|(extras?|group|with)[ =][\w,-]+)")
        .find_iter(&call.text)
        .map(|flag| flag.as_str());
    Some(flags.filter(|flag| installs && !regex!(r"group[ =]dev$").is_match(flag)).collect::<Vec<_>>().join(" "))
        .filter(|flags| !flags.is_empty())
}

fn is_for_database(call: &Call) -> bool {
    regex!(r"\bdb[:_-](create|setup|prepare|schema|migrate|push)|prisma (migrate|db push)|alembic upgrade")
        .is_match(&call.text)
}

fn prepares(call: &Call) -> bool {
    let builds = regex!(r"(?i)[ :/_-](build|compile|precompile)\b").is_match(&call.text)
        && !regex!(r"^(go|cargo|docker|dotnet|swift|echo|cd|mkdir|cp|rm) ").is_match(&call.text);
    !call.text.contains('$') && (builds || is_for_database(call))
}

fn without_extras(facts: &Facts, gate: &Gate, earlier: &Earlier, flags: &str) -> Option<Problem> {
    let is_install = |mention: &&CallMention| {
        mention.call.words.get(..2) == earlier.call.words.get(..2) && mention.place.is_statement()
    };
    // Another guide may say it to another agent, so each must give it or lead to it.
    let says_it = |file: &ContextFile| {
        regex!(r"--(all-extras|all-groups|all-packages|extras?|group|with)\b").is_match(file.text())
    };
    let is_told = |guide: &&Guide| {
        says_it(guide.file) || guide.file.links.iter().filter_map(|link| facts.context.get(link)).any(says_it)
    };
    let (guide, install) = facts
        .eager_guides()
        .filter(|guide| !is_told(guide))
        .find_map(|guide| Some((guide, guide.calls.iter().find(is_install)?)))?;
    let (given, full) = (code(&install.call.text), format!("{} {flags}", install.call.text));
    let check = code(&gate.command);
    // A task that the guide gives may install them itself.
    let reach =
        facts.commands.reach(facts.files, guide.calls.iter().map(|mention| (mention.call.clone(), String::new())));
    (!reach.calls.iter().any(|call| extras(call).is_some() || call.values(&["--extra", "--group"]).next().is_some()))
        .then(|| {
            INFO.problem(
                "set-up",
                &install.call.text,
                format!("{} sets up with {given}, and CI needs {} for {check}", code(guide.name()), code(flags)),
            )
            .cite(guide.file.quote(install.place.line(), "", "This installs less than CI does"))
            .cite(facts.quote(
                &earlier.step.file,
                earlier.step.line + earlier.call.line,
                format!("Every job that runs {check} installs more first"),
            ))
            .impact(6, "It stands between a fresh checkout and a passing check.")
            .effort(1, "One line.")
            .action(ActionType::AddDocs, format!("Change {given} to {}", code(&full)), "Install what CI installs.")
            .example_fix(format!("{} → {full}", install.call.text))
        })
}

fn unmentioned(facts: &Facts, gate: &Gate, Earlier { step, call }: &Earlier) -> Option<Problem> {
    let reach = facts.commands.reach(facts.files, [((*call).clone(), step.folder.clone())]);
    let names = call.words.iter().filter(|word| word.contains([':', '/', '-']) && !word.starts_with('-'));
    let is_told = !reach.through.is_disjoint(&facts.told.reach.through)
        || facts.told.gives(&call.text)
        || names.map(|word| path::name(word)).any(|name| facts.told.gives(name))
        || is_for_database(call)
            && (facts.told.reach.calls.iter().any(is_for_database) || facts.told.says(regex!(r"migrat|bin/setup|db:")));
    let is_own = !reach.through.is_empty() || is_for_database(call);
    let (typed, check) = (apex_commands::in_folder(&step.folder, &call.text), code(&gate.local_command()));
    let (command, guide) = (code(&typed), code(facts.context.guide_for(&gate.area)));
    (is_own && !is_told).then(|| {
        INFO.problem("prerequisite", &call.text, format!("CI runs {command} before {check}, and no guide says to"))
            .about(Subject::Command(call.text.clone()))
            .cite(facts.quote(&step.file, step.line + call.line, "CI runs this first"))
            .cite(facts.quote(&gate.file, gate.line, "It then runs a check that the guides give too"))
            .cite(Evidence::file(facts.context.guide_for(&gate.area), "This has no word of the step"))
            .impact(5, "Without it, a local run does not check what CI checks.")
            .effort(1, "One line.")
            .action(
                ActionType::AddDocs,
                format!("Add {command} to the set-up in {guide}"),
                "Put it before the checks that need it.",
            )
            .example_fix(format!("Run {command} before {check}."))
    })
}
