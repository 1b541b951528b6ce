//! The lines that a guide needs: only what an agent cannot guess, and each from evidence.

use std::collections::BTreeSet;

use apex_commands::{Check, Gate, Generators, Purpose, Reach, Reached, Tool, calls, in_folder, installs, one_test};
use apex_files::{Role, is_code};
use apex_guides::{Category, ContextFile, Load, Section, Told, Trigger};
use apex_model::claim::Verdict;
use apex_model::words::{code, code_list, list};
use apex_model::{Agent, Availability, path, redact, regex};
use apex_workspace::Workspace;

use crate::claims::Claims;
use crate::model::Model;

/// With the commands and the headings, these keep a guide within 60 lines.
const MOST_CHECKS: usize = 16;
const MOST_GENERATORS: usize = 8;
const MOST_COMPANIONS: usize = 5;
const MOST_INSTALLS: usize = 4;

type Line = (Section, String);

/// Like [`draft`], without any line that apex itself would call false.
pub fn checked(workspace: &Workspace) -> Availability<String> {
    let (model, nothing) = (Model::read(workspace, None)?, Told::by(&[], workspace.commands()?, &workspace.files));
    // A first guide cannot count on skills and docs that no guide leads to.
    let model = if model.context.main_guide().is_none() { Model { told: &nothing, ..model } } else { model };
    let in_ci = model.commands.test_gate().filter(|gate| gate.is_portable()).map(Gate::local_command);
    let usual = model.commands.test_command(model.files);
    let mut sound = without_false(workspace, &model, lines(&model, usual.as_deref()))?;
    // The task named `test` may wait for changes, where CI's command ends.
    if usual.is_some_and(|usual| sound.iter().all(|(_, sentence)| !sentence.contains(&code(&usual)))) && in_ci.is_some()
    {
        sound = without_false(workspace, &model, lines(&model, in_ci.as_deref()))?;
    }
    Ok(markdown(&model, &sound))
}

/// What no guide says yet, as Markdown. Empty if there is nothing.
pub fn draft(model: &Model) -> String {
    markdown(model, &lines(model, model.commands.test_command(model.files).as_deref()))
}

fn without_false(workspace: &Workspace, model: &Model, mut lines: Vec<Line>) -> Availability<Vec<Line>> {
    let mut file = ContextFile::new("first guide.md", Category::EntryPoint, markdown(model, &lines), model.files);
    file.loads.push(Load {
        agent: Agent::Codex,
        trigger: Trigger::Always,
        via: None,
        folder: String::new(),
        globs: Vec::new(),
    });
    let with_it = Model::read(workspace, Some(&file))?;
    let claims = Claims::check(&with_it).list();
    let wrong = claims.iter().filter(|claim| claim.file == file.path && claim.verdict == Verdict::False);
    let wrong: Vec<&str> = wrong.map(|claim| apex_model::text::line(file.text(), claim.line)).collect();
    lines.retain(|(_, sentence)| !wrong.iter().any(|line| line.ends_with(sentence)));
    Ok(lines)
}

fn markdown(model: &Model, lines: &[Line]) -> String {
    let section = |lines: &[Line]| {
        let items: String = lines.iter().map(|(_, sentence)| format!("- {sentence}\n")).collect();
        format!("## {}\n\n{items}", lines[0].0.heading())
    };
    let sections: Vec<String> = lines.chunk_by(|a, b| a.0 == b.0).map(section).collect();
    let is_first = model.context.main_guide().is_none() && !lines.is_empty();
    let title = if is_first { "# AGENTS.md\n\nRun each command from the repository's root.\n\n" } else { "" };
    format!("{title}{}", sections.join("\n"))
}

fn lines(model: &Model, tests: Option<&str>) -> Vec<Line> {
    let sections = [
        (Section::Commands, commands(model, tests)),
        (Section::Checks, checks(model, tests)),
        (Section::Generated, generated(model)),
        (Section::Companions, companions(model)),
    ];
    let all =
        sections.into_iter().flat_map(|(section, sentences)| sentences.into_iter().map(move |own| (section, own)));
    all.filter(|(_, sentence)| !sentence.contains(redact::MARK)).collect()
}

fn reach_of(model: &Model, command: &str) -> Reach {
    model.commands.reach(model.files, calls(command).into_iter().map(|call| (call, String::new())))
}

fn is_given(model: &Model, command: &str) -> bool {
    model.told.gives(command) || model.told.reach.runs(&reach_of(model, command), None)
}

fn commands(model: &Model, tests: Option<&str>) -> Vec<String> {
    let (files, told) = (model.files, model.told);
    let mut found = Vec::new();
    let set_up = model.commands.set_up_commands(files);
    if !set_up.is_empty() && !told.reach.calls.iter().any(installs) {
        let steps: Vec<String> = set_up.iter().take(MOST_INSTALLS).map(|command| code(command)).collect();
        found.push(format!("Set up: {}", list(steps, MOST_INSTALLS)));
    }
    let builds = |command: &String| {
        !is_given(model, command) && !told.reach.calls.iter().any(|call| call.text.contains(" build"))
    };
    found
        .extend(model.commands.build_command(files).filter(builds).map(|command| format!("Build: {}", code(&command))));
    let Some(tests) = tests else { return found };
    if !told.runs_any(Purpose::Test) && !is_given(model, tests) {
        found.push(format!("Run the tests: {}", code(tests)));
    }
    let narrows = regex!(r" (-k|-run|-t|--tests|--filter|-Dtest)\b|::|(test|spec)\S*\.\w+\b|^cargo \w+ (.* )?\w+_\w+");
    let is_narrow = |call: &apex_commands::Call| call.text.contains("test") || Tool::of(call).is_some();
    let has_one = told.reach.calls.iter().any(|call| is_narrow(call) && narrows.is_match(&call.text))
        || told.says(regex!(r"\b(single|one|specific|individual) (test|spec)"));
    let in_ci = || model.commands.gates.iter().find_map(|gate| one_test(files, model.commands, &gate.reach));
    let one = || one_test(files, model.commands, &reach_of(model, tests)).or_else(in_ci);
    found
        .extend((!has_one).then(one).flatten().map(|command| format!("Run one test, for example: {}", code(&command))));
    let job = model.commands.test_gate().map(|gate| &model.commands.jobs[gate.job]);
    let services = job.iter().flat_map(|job| &job.services).map(|service| service.subject().name().to_owned());
    let services: BTreeSet<String> = services.filter(|name| !name.is_empty() && !told.names(name)).collect();
    found.extend((!services.is_empty()).then(|| format!("CI starts {} for the tests.", code_list(&services, 4))));
    found
}

/// Those that the files which people work on meet.
fn checks(model: &Model, tests: Option<&str>) -> Vec<String> {
    let own = model.files.all().iter().filter(|file| file.role.is_own() && model.is_live(&file.path));
    let mut worked: Vec<&str> = own.map(|file| file.path.as_str()).filter(|file| !file.starts_with('.')).collect();
    worked.sort_by_key(|file| !is_code(file));
    let tested = tests.map(|tests| reach_of(model, tests)).unwrap_or_default();
    let mut checks = model.commands.checks_met_by(model.files, &worked);
    checks.retain(|Check { gate, .. }| {
        // One step may run other checks beside the tests.
        let does_more =
            gate.reach.tools().any(|tool| tool.purpose != Purpose::Test && !tested.runs(&Reach::default(), Some(tool)));
        let is_the_tests = gate.purpose == Purpose::Test && gate.is_run_by(&tested) && !does_more;
        !is_the_tests && !model.commands.is_slow(gate) && !model.told.covers(gate)
    });
    // What every change meets comes first.
    checks.sort_by_key(|Check { gate, .. }| !gate.area.is_empty() || !model.commands.jobs[gate.job].paths.is_empty());
    let sentence = |Check { gate, local, .. }: Check| {
        let command = local.map(|(command, folder)| in_folder(folder, &command)).filter(|own| Some(&**own) != tests)?;
        let paths = model.commands.jobs[gate.job].paths.iter().filter(|glob| !glob.starts_with(['!', '.']));
        let when = match paths.collect::<Vec<_>>() {
            _ if !gate.area.is_empty() => format!(", after a change in {}", code(&format!("{}/", gate.area))),
            globs if (1..=3).contains(&globs.len()) => format!(", after a change to {}", code_list(globs, 3)),
            _ => String::new(),
        };
        let is_search = regex!(r"^(git )?(grep|rg) ").is_match(&command);
        let then = if gate.purpose == Purpose::Freshness && !command.contains("check") {
            "; commit what it changes"
        } else {
            ""
        };
        (!is_search).then(|| format!("{}{when}{then}", code(&command)))
    };
    checks.into_iter().filter_map(sentence).take(MOST_CHECKS).collect()
}

fn generated(model: &Model) -> Vec<String> {
    let generators = Generators::read(model.files, model.commands);
    let mut found = generators.of_files(|file| generators.of(&file.path).is_some());
    found.retain(|generator| {
        let mut names = generator.reach.through.iter().map(Reached::name).filter(|name| name.contains([':', '-', '_']));
        !is_given(model, &generator.command) && !names.any(|name| model.told.gives(name))
    });
    found.sort_by_key(|generator| !generator.outputs.iter().any(|file| model.is_live(file)));
    let mut sentences: Vec<String> = found.iter().map(|generator| generator.warning()).collect();
    // A task may also write a file by its command line alone.
    for (file, writer) in model.commands.writers(model.files) {
        let is_said = found.iter().any(|known| known.outputs.contains(&*file)) || model.told.gives(path::name(&file));
        if !is_said && generators.of(&file).is_some() && !is_given(model, &writer.command) {
            sentences.push(format!("Never edit {} by hand: run {}.", code(&file), code(&writer.command)));
        }
    }
    sentences.truncate(MOST_GENERATORS);
    sentences
}

fn companions(model: &Model) -> Vec<String> {
    let Some(history) = model.history else { return Vec::new() };
    let mut found = Vec::new();
    for file in history.worked_files() {
        let mut companions = history.companions(model.files, file);
        companions.retain(|own| {
            model.files.role(own.file) != Some(Role::Generated)
                && !model.context.relates(path::name(file), path::name(own.file))
        });
        found.extend(companions.first().map(|own| own.together.len()).map(|times| (times, file, companions)));
    }
    found.sort_by_key(|(times, ..)| std::cmp::Reverse(*times));
    let mut named = BTreeSet::new();
    found.retain(|(_, file, companions)| {
        let is_new = named.insert(*file);
        named.extend(companions.iter().map(|own| own.file));
        is_new
    });
    let sentence = |(_, file, companions): &(usize, &str, Vec<apex_history::Companion>)| {
        format!(
            "When you change {}, check {} too.",
            code(file),
            code_list(companions.iter().take(3).map(|own| own.file), 3)
        )
    };
    found.iter().take(MOST_COMPANIONS).map(sentence).collect()
}
