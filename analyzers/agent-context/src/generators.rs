//! The commands that write committed files, with those files.

use std::collections::{BTreeMap, BTreeSet};

use apex_commands::{Reach, Reached, calls};
use apex_files::{File, Role, is_lockfile};
use apex_model::words::code;
use apex_model::{Evidence, path, regex, text};

use crate::model::Model;

/// Generators put their notice in the first few lines.
const HEADER_LINES: usize = 25;

pub struct Generator<'a> {
    /// What to type at the root.
    pub command: String,
    pub reach: Reach,
    /// What a guide could call it: its task, its program, its tool.
    pub names: Vec<String>,
    pub outputs: BTreeSet<&'a str>,
    /// The file to edit instead, where a header names it.
    pub source: Option<String>,
    /// What ties the command to its first output.
    pub proof: Evidence,
}

/// A way to run one of the repository's tasks or programs.
struct Candidate {
    command: String,
    name: String,
    reach: Reach,
}

/// Only for outputs that changed in the window.
pub fn find<'a>(model: &Model<'a>) -> Vec<Generator<'a>> {
    let is_live = |file: &&File| {
        let is_changed = model
            .history
            .is_none_or(|history| history.last_change(&file.path).is_some_and(|commit| commit.time >= history.start));
        file.is_tracked
            && file.role.is_own()
            && is_changed
            && !is_lockfile(&file.path)
            && !regex!(r"^\.|(^|/)(dist/|CHANGELOG|README|package\.json)").is_match(&file.path)
    };
    let candidates = candidates(model);
    let mut found: BTreeMap<String, Generator> = BTreeMap::new();
    let mut add = |generator: Generator<'a>| match found.get_mut(&generator.command) {
        Some(known) => known.outputs.extend(generator.outputs),
        None => _ = found.insert(generator.command.clone(), generator),
    };
    model
        .files
        .with_role(Role::Generated)
        .filter(is_live)
        .filter_map(|file| by_header(model, &candidates, file))
        .for_each(&mut add);
    for candidate in candidates.iter().filter(|candidate| generates(&candidate.name)) {
        let outputs = written_by(model, candidate)
            .into_iter()
            .filter_map(|(file, proof)| Some((model.files.get(&file).filter(is_live)?, proof)));
        outputs
            .map(|(file, proof)| generator(model, &candidate.command, &candidate.name, file, proof))
            .for_each(&mut add);
    }
    found.into_values().collect()
}

fn generates(name: &str) -> bool {
    regex!(r"(?i)(^|[:_./-])(gen|generate|codegen|regen\w*|typegen)([:_./-]|$)").is_match(name)
        && !regex!(r"check|verify|test").is_match(name)
}

fn reach_of(model: &Model, command: &str) -> Reach {
    model.commands.reach(model.files, calls(command).into_iter().map(|call| (call, String::new())))
}

fn generator<'a>(model: &Model, command: &str, name: &str, output: &'a File, proof: Evidence) -> Generator<'a> {
    let reach = reach_of(model, command);
    let names = reach.through.iter().map(Reached::name).chain([name]).map(str::to_owned).collect();
    Generator {
        command: command.to_owned(),
        reach,
        names,
        outputs: BTreeSet::from([output.path.as_str()]),
        source: None,
        proof,
    }
}

/// The tasks, and the programs named as generators that no task runs.
fn candidates(model: &Model) -> Vec<Candidate> {
    let may_generate = regex!(r"(?i)gen|proto|sqlc|mock|schema|openapi|swagger|types");
    let mut found: Vec<Candidate> = Vec::new();
    for manifest in model.commands.own().filter(|manifest| manifest.runner != apex_model::Runner::PreCommit) {
        for task in manifest.tasks.iter().filter(|task| {
            may_generate.is_match(&task.name)
                && !regex!(r"check|verify|test|lint|install|clean|^p(re|ost)").is_match(&task.name)
        }) {
            let command = model.commands.command_for(model.files, manifest, &task.name);
            found.push(Candidate { reach: reach_of(model, &command), command, name: task.name.clone() });
        }
    }
    let is_program = regex!(r"(?i)(^|/)(scripts?|bin|tools|hack|commands)/(.*/)?(gen(erate)?[_./-])[^/]*$");
    for file in model
        .files
        .all()
        .iter()
        .filter(|file| file.role == Role::Source && is_program.is_match(&file.path))
        .map(|file| file.path.as_str())
    {
        let script = Reached::Script(file.to_owned());
        let signature =
            || Some(regex!(r#"\$signature = ['"]([\w:-]+)"#).captures(&model.files.text(file)?)?[1].to_owned());
        let (command, name) = match (path::extension(file), signature()) {
            _ if found.iter().any(|known| known.reach.through.contains(&script)) => continue,
            ("php", Some(name)) => (format!("php artisan {name}"), name),
            ("py", _) => (format!("python {file}"), path::name(file).to_owned()),
            ("js" | "mjs" | "cjs", _) => (format!("node {file}"), path::name(file).to_owned()),
            ("sh", _) => (format!("bash {file}"), path::name(file).to_owned()),
            _ => continue,
        };
        let mut reach = reach_of(model, &command);
        reach.through.insert(script);
        found.push(Candidate { command, name, reach });
    }
    // The narrowest task is the one to name.
    found.sort_by_key(|candidate| candidate.reach.calls.len());
    found
}

fn by_header<'a>(model: &Model, candidates: &[Candidate], file: &'a File) -> Option<Generator<'a>> {
    let content = model.files.text(&file.path)?;
    let header = content.lines().take(HEADER_LINES).take_while(|line| line.len() < 400).collect::<Vec<_>>().join("\n");
    let notice = regex!(r"(?i)generated|do not edit").find(&header)?;
    let proof =
        Evidence::line(&file.path, &content, text::line_at(&header, notice.start()), "It says that it is generated");
    let source = regex!(r"(?i)\b(?:source|from):? +`?([\w./-]+\.\w+)")
        .captures(&header)
        .map(|found| found[1].to_owned())
        .filter(|source| model.files.exists(source));
    let named =
        regex!(r"\b((?:npm|pnpm|yarn|bun) run|pnpm|yarn|make|just|task|mise run|cargo(?: xtask)?) ([a-z][\w:-]+)")
            .captures_iter(&header);
    let declared =
        named.map(|found| found.extract::<2>()).find(|(command, _)| !reach_of(model, command).through.is_empty());
    let tool = regex!(r"(?i)generated (?:by|with|using|via|from) (?:the )?[`'\x22]?([\w@./-]{2,}\w)")
        .captures(&header)
        .map(|found| path::name(&found[1]).to_lowercase());
    let tool = tool.filter(|tool| !regex!(r"^(running|script|tool|code|this|command|the|from|for)$").is_match(tool));
    let by_task = || {
        let runs_it = |candidate: &&Candidate| {
            let is_it = |text: &str| {
                text.contains(path::name(&file.path))
                    || tool.as_ref().is_some_and(|tool| text.to_lowercase().contains(tool))
            };
            candidate
                .reach
                .calls
                .iter()
                .any(|call| is_it(&call.text) && call.program() != "echo" && !call.text.contains("install"))
        };
        candidates.iter().find(runs_it).map(|candidate| (candidate.command.as_str(), candidate.name.as_str()))
    };
    let (command, name) = declared.map(|(command, [_, name])| (command, name)).or_else(by_task)?;
    let mut found = generator(model, command, name, file, proof);
    found.names.extend(tool);
    Some(Generator { source, ..found })
}

/// The files that its commands or programs plainly write, each with the line that does.
fn written_by(model: &Model, candidate: &Candidate) -> Vec<(String, Evidence)> {
    let writes = regex!(
        r#"(?:write(?:File(?:Sync)?|_text|_file)?|WriteFile|file_put_contents|\b(?i:out(?:put)?|dest|target)(?:_\w+|[A-Z]\w*)? *:?=)\(?[^'"\n]*['"]([\w./-]+\.\w+)['"]"#
    );
    let programs = candidate
        .reach
        .through
        .iter()
        .filter_map(|reached| if let Reached::Script(file) = reached { Some(file) } else { None });
    let mut found = Vec::new();
    for (program, content) in programs.filter_map(|file| Some((file, model.files.text(file)?))) {
        for written in writes.captures_iter(&content).filter_map(|found| found.get(1)) {
            let tail = written.as_str().trim_start_matches(['.', '/']);
            // A bare name could be in any folder, so it counts only at the root.
            let is_meant =
                |file: &&str| (tail.contains('/') || *file == tail) && model.files.role(file).is_some_and(Role::is_own);
            let mut alike = model.files.ending_with(tail).filter(is_meant);
            let Some(file) = alike.next().filter(|_| alike.next().is_none()) else { continue };
            found.push((
                file.to_owned(),
                Evidence::line(
                    program,
                    &content,
                    text::line_at(&content, written.start()),
                    format!("This writes {}", code(file)),
                ),
            ));
        }
    }
    found
}
