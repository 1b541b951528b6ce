use std::collections::BTreeSet;

use apex_commands::{Call, Gate, Purpose, Step};
use apex_guides::Section;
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
                Some(mut names) => {
                    names.retain(|name| {
                        in_every_job(&|call| {
                            extras(call).is_some_and(|own| own.contains(name) || own[0].starts_with("--"))
                        })
                    });
                    without_extras(facts, gate, &earlier, &names)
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

fn installs(call: &Call) -> bool {
    regex!(r"^(uv sync|poetry install|pdm install|(uv |python3? -m )?pip3? install (-e |--\S+ )*['\x22]?\.)")
        .is_match(&call.text)
}

/// What a Python install takes beyond the default: names, or a flag that takes all.
fn extras(call: &Call) -> Option<Vec<&str>> {
    let all = call
        .words
        .iter()
        .map(String::as_str)
        .filter(|word| matches!(*word, "--all-extras" | "--all-groups" | "--all-packages"));
    let in_brackets = call.words.iter().filter_map(|word| word.strip_prefix(".[")?.strip_suffix(']'));
    let named = call
        .values(&["--extra", "--extras", "--group", "--with"])
        .chain(in_brackets)
        .flat_map(|names| names.split(','));
    let found: Vec<&str> = all.chain(named).filter(|name| *name != "dev").collect();
    (installs(call) && !call.text.contains('$') && !found.is_empty()).then_some(found)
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

fn without_extras(facts: &Facts, gate: &Gate, earlier: &Earlier, names: &[&str]) -> Option<Problem> {
    let reach = |mentions: &[CallMention]| {
        facts.commands.reach(facts.files, mentions.iter().map(|mention| (mention.call.clone(), String::new())))
    };
    // Another guide may say it to another agent, so each must give it or lead to it.
    let is_told = |guide: &&Guide| {
        let linked = guide.file.links.iter().filter_map(|link| facts.context.get(link));
        let mut texts = linked
            .chain([guide.file])
            .map(|file| file.text().to_owned())
            .chain(reach(&guide.calls).calls.into_iter().map(|call| call.text));
        let gives = |line: &str| {
            line.contains("--all-") && regex!(r"--all-(extras|groups|packages)").is_match(line)
                || regex!(r"--(extras?|group|with)\b|\.\[").is_match(line)
                    && names.iter().any(|name| name.starts_with("--") || line.contains(name))
        };
        texts.any(|text| text.lines().any(gives))
    };
    let install = |mention: &CallMention| {
        reach(std::slice::from_ref(mention)).calls.into_iter().find(installs).filter(|_| mention.place.is_statement())
    };
    let mut guides =
        facts.eager_guides().filter(|guide| !names.is_empty() && guide.file.folder().is_empty() && !is_told(guide));
    let (guide, mention, install) =
        guides.find_map(|guide| guide.calls.iter().find_map(|mention| Some((guide, mention, install(mention)?))))?;
    let as_flag = |name: &&str| match earlier.call.values(&["--group", "--with"]).any(|group| group == *name) {
        _ if name.starts_with("--") => (*name).to_owned(),
        true => format!("--group {name}"),
        false => format!("--extra {name}"),
    };
    let flags = names.iter().map(as_flag).collect::<Vec<_>>().join(" ");
    let full = if install.text.starts_with("uv sync") {
        format!("{} {flags}", install.text)
    } else {
        earlier.call.text.clone()
    };
    let (given, check) = (code(&mention.call.text), code(&gate.command));
    let problem = INFO
        .problem(
            "set-up",
            &mention.call.text,
            format!(
                "{} sets up with {given}, and CI installs {} too for {check}",
                code(guide.name()),
                code_list(names, 3)
            ),
        )
        .having_searched(&[Input::Guides, Input::Tasks])
        .cite(guide.file.quote(mention.place.line(), "", "This installs less than CI does"))
        .cite(facts.quote(
            &earlier.step.file,
            earlier.step.line + earlier.call.line,
            format!("Every job that runs {check} installs this first"),
        ))
        .impact(6, "It stands between a fresh checkout and a passing check.")
        .effort(1, "One line.")
        .action(
            ActionType::AddDocs,
            format!("Change {} to {}", code(&install.text), code(&full)),
            "Install what CI installs.",
        )
        .example_fix(format!("{} → {full}", install.text));
    Some(problem)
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
    let sentence = format!("Run {command} before {check}.");
    (is_own && !is_told).then(|| {
        INFO.problem("prerequisite", &call.text, format!("CI runs {command} before {check}, and no guide says to"))
            .having_searched(&[Input::Guides, Input::Tasks])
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
            .edit(facts.context.add_line(
                facts.files,
                facts.context.guide_for(&gate.area),
                Section::Commands,
                &sentence,
            ))
            .example_fix(sentence)
    })
}
