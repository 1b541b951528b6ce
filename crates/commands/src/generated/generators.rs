//! The commands that write committed files, with those files.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::{File, Files, Role, is_lockfile};
use apex_model::words::{code, code_list};
use apex_model::{Evidence, Runner, path, regex, text};

use super::header::Header;
use super::inputs::Inputs;
use super::redirects::Writer;
use crate::commands::Commands;
use crate::reach::{Reach, Reached};
use crate::shell::calls;

/// More files than this are named by their folder.
const NAMED_OUTPUTS: usize = 3;

/// One command with all that it writes.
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

/// One file that nobody should edit.
pub struct Generated {
    /// What to type at the root, if the repository declares it.
    pub command: Option<String>,
    /// The program that its header names.
    pub tool: Option<String>,
    /// The file or folder to edit instead, where that is certain.
    pub source: Option<String>,
    pub inputs: Inputs,
    pub proof: Evidence,
}

/// A way to run one of the repository's tasks or programs.
struct Candidate {
    command: String,
    name: String,
    reach: Reach,
}

pub struct Generators<'a> {
    files: &'a Files,
    commands: &'a Commands,
    /// The narrowest first, since that is the one to name.
    candidates: Vec<Candidate>,
    /// The files that a generator's program plainly writes, with its place in `candidates` and the line that does.
    written: Vec<(&'a File, usize, Evidence)>,
    writers: BTreeMap<String, Writer<'a>>,
}

impl Generator<'_> {
    /// The line that a guide needs.
    pub fn warning(&self) -> String {
        let outputs = match path::common_folder(self.outputs.iter().copied()) {
            folder if self.outputs.len() > NAMED_OUTPUTS && !folder.is_empty() => {
                format!("the generated files in {}", code(&format!("{folder}/")))
            }
            _ => code_list(&self.outputs, NAMED_OUTPUTS),
        };
        // Each output may have a source of its own.
        let source = self.source.as_ref().filter(|_| self.outputs.len() == 1);
        let edit = source.map_or(String::new(), |source| format!("edit {} and ", code(source)));
        format!("Never edit {outputs} by hand: {edit}run {}.", code(&self.command))
    }
}

impl Generated {
    /// "by `make gen` from `api.proto`", with as much as is known and a space before it.
    pub fn origin(&self) -> String {
        let tool = self
            .tool
            .as_ref()
            .filter(|tool| self.source.as_deref().is_none_or(|own| !own.to_lowercase().ends_with(*tool)));
        let by = self.command.as_ref().or(tool).map(|maker| format!(" by {}", code(maker)));
        let from = self.source.as_ref().map(|source| format!(" from {}", code(source)));
        by.into_iter().chain(from).collect()
    }

    /// What to do in place of an edit, as the end of a sentence.
    pub fn remedy(&self) -> String {
        let source = self.source.as_deref().map_or("its source".to_owned(), code);
        let run = self.command.as_deref().map_or("generate it again".to_owned(), |own| format!("run {}", code(own)));
        format!("edit {source} and {run}")
    }
}

impl<'a> Generators<'a> {
    pub fn read(files: &'a Files, commands: &'a Commands) -> Self {
        let mut found =
            Self { files, commands, candidates: Vec::new(), written: Vec::new(), writers: commands.writers(files) };
        found.candidates = found.find_candidates();
        for (at, candidate) in found.candidates.iter().enumerate().filter(|(_, own)| generates(&own.name)) {
            found.written.extend(written_by(files, candidate).into_iter().map(|(file, proof)| (file, at, proof)));
        }
        found
    }

    /// Each command that is known to write one of the `wanted` files.
    pub fn of_files(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<Generator<'a>> {
        let is_wanted = |file: &&File| may_be_output(file) && !file.path.starts_with('.') && is_wanted(file);
        let marked = self.files.with_role(Role::Generated).filter(is_wanted);
        let by_header = marked.filter_map(|file| self.by_header(file, &Header::of(self.files, &file.path)?));
        let by_program = self.written.iter().filter(|(file, ..)| is_wanted(file)).map(|(file, at, proof)| {
            self.generator(&self.candidates[*at].command, &self.candidates[*at].name, file, proof.clone())
        });
        let mut found: BTreeMap<String, Generator> = BTreeMap::new();
        for generator in by_header.chain(by_program) {
            match found.get_mut(&generator.command) {
                Some(known) => known.outputs.extend(generator.outputs),
                None => _ = found.insert(generator.command.clone(), generator),
            }
        }
        found.into_values().collect()
    }

    /// The files for which [`Self::of`] may have an answer, apart from docs.
    pub fn outputs(&self) -> BTreeSet<&str> {
        let marked = self.files.with_role(Role::Generated).chain(self.written.iter().map(|(file, ..)| *file));
        marked.map(|file| file.path.as_str()).chain(self.writers.keys().map(String::as_str)).collect()
    }

    /// `None` unless an edit to the file would be lost.
    pub fn of(&self, file: &str) -> Option<Generated> {
        let file = self.files.get(file).filter(|file| may_be_output(file))?;
        let header = Header::of(self.files, &file.path);
        let is_marked = header.as_ref().is_some_and(|own| own.forbids_edits || file.role == Role::Generated);
        let header = header.filter(|_| is_marked);
        let by_task = || {
            let Writer { command, task } = self.writers.get(&file.path)?;
            let (content, detail) = (self.files.text(&task.file)?, format!("This task writes {}", code(&file.path)));
            Some(self.generator(command, &task.name, file, Evidence::line(&task.file, &content, task.line, detail)))
        };
        // A program that writes to a doc mostly fills in one part of it.
        let by_program = || {
            let (_, at, proof) =
                self.written.iter().find(|(own, ..)| own.path == file.path && own.role != Role::Doc)?;
            Some(self.generator(&self.candidates[*at].command, &self.candidates[*at].name, file, proof.clone()))
        };
        let by_header = header.as_ref().and_then(|header| self.by_header(file, header));
        let generator =
            by_header.or_else(by_task).or_else(by_program).or_else(|| self.by_directive(file, header.as_ref()?));
        let header = header.filter(|header| header.forbids_edits || generator.is_some());
        let proof = header.as_ref().map(|own| &own.proof).or(generator.as_ref().map(|own| &own.proof))?.clone();
        let (command, reach) = generator.map(|own| (own.command, own.reach)).unzip();
        let (text, tool, named) = header.map(|own| (own.text, own.tool, own.source)).unwrap_or_default();
        let inputs = Inputs::of(self.files, &file.path, named.as_deref(), &text, &reach.unwrap_or_default());
        let only_data = inputs.data.first().filter(|data| inputs.data.len() == 1 && !is_settings(data)).cloned();
        Some(Generated { command, tool, source: named.or(only_data), inputs, proof })
    }

    fn reach_of(&self, command: &str) -> Reach {
        self.commands.reach(self.files, calls(command).into_iter().map(|call| (call, String::new())))
    }

    fn generator(&self, command: &str, name: &str, output: &'a File, proof: Evidence) -> Generator<'a> {
        let reach = self.reach_of(command);
        let names = reach.through.iter().map(Reached::name).chain([name]).map(str::to_owned).collect();
        let outputs = BTreeSet::from([output.path.as_str()]);
        Generator { command: command.to_owned(), reach, names, outputs, source: None, proof }
    }

    /// The tasks, and the programs named as generators that no task runs.
    fn find_candidates(&self) -> Vec<Candidate> {
        let may_generate = |name: &str| {
            regex!(r"(?i-u)gen|proto|sqlc|mock|schema|openapi|swagger|types").is_match(name)
                && !regex!(r"check|verify|test|lint|install|clean|^p(re|ost)").is_match(name)
        };
        let mut found: Vec<Candidate> = Vec::new();
        for manifest in self.commands.own().filter(|manifest| manifest.runner != Runner::PreCommit) {
            for task in manifest.tasks.iter().filter(|task| may_generate(&task.name)) {
                let command = self.commands.command_for(self.files, manifest, &task.name);
                found.push(Candidate { reach: self.reach_of(&command), command, name: task.name.clone() });
            }
        }
        let is_program = regex!(r"(?i)(^|/)(scripts?|bin|tools|hack|commands)/(.*/)?(gen(erate)?[_./-])[^/]*$");
        let programs =
            self.files.all().iter().filter(|file| file.role == Role::Source && is_program.is_match(&file.path));
        for file in programs.map(|file| file.path.as_str()) {
            let script = Reached::Script(file.to_owned());
            let signature =
                || Some(regex!(r#"\$signature = ['"]([\w:-]+)"#).captures(&self.files.text(file)?)?[1].to_owned());
            let (command, name) = match path::extension(file) {
                _ if found.iter().any(|known| known.reach.through.contains(&script)) => continue,
                "php" if let Some(name) = signature() => (format!("php artisan {name}"), name),
                "py" => (format!("python {file}"), path::name(file).to_owned()),
                "js" | "mjs" | "cjs" => (format!("node {file}"), path::name(file).to_owned()),
                "sh" => (format!("bash {file}"), path::name(file).to_owned()),
                _ => continue,
            };
            let mut reach = self.reach_of(&command);
            reach.through.insert(script);
            found.push(Candidate { command, name, reach });
        }
        found.sort_by_key(|candidate| candidate.reach.calls.len());
        found
    }

    fn by_header(&self, file: &'a File, header: &Header) -> Option<Generator<'a>> {
        let named =
            regex!(r"\b((?:npm|pnpm|yarn|bun) run|pnpm|yarn|make|just|task|mise run|cargo(?: xtask)?) ([a-z][\w:-]+)");
        let mut named = named.captures_iter(&header.text).map(|found| found.extract::<2>());
        let declared = named.find(|(command, _)| !self.reach_of(command).through.is_empty());
        let is_it = |text: &str| {
            text.contains(path::name(&file.path))
                || header.tool.as_ref().is_some_and(|tool| text.to_lowercase().contains(tool))
        };
        let runs_it = |candidate: &&Candidate| {
            let mut calls = candidate.reach.calls.iter();
            calls.any(|call| is_it(&call.text) && call.program() != "echo" && !call.text.contains("install"))
        };
        let by_task = || self.candidates.iter().find(runs_it).map(|own| (own.command.as_str(), own.name.as_str()));
        let (command, name) = declared.map(|(command, [_, name])| (command, name)).or_else(by_task)?;
        let mut found = self.generator(command, name, file, header.proof.clone());
        found.names.extend(header.tool.clone());
        Some(Generator { source: header.source.clone(), ..found })
    }

    /// A `//go:generate` line in the file's package that names it or its tool.
    fn by_directive(&self, file: &'a File, header: &Header) -> Option<Generator<'a>> {
        let folder = path::parent(&file.path);
        let names_it = |line: &str| {
            line.starts_with("//go:generate")
                && (line.contains(path::name(&file.path))
                    || header.tool.as_ref().is_some_and(|tool| line.contains(tool)))
        };
        let package = self.files.under(folder).iter().filter(|own| path::parent(&own.path) == folder);
        let mut texts = package.filter(|own| own.path.ends_with(".go")).filter_map(|own| self.files.text(&own.path));
        let module = path::upwards(folder).find(|above| self.files.exists(&path::child(above, "go.mod")))?;
        let command = crate::shell::in_folder(module, &format!("go generate ./{}", path::below(folder, module)?));
        texts
            .any(|text| text.lines().any(names_it))
            .then(|| self.generator(&command, "go generate", file, header.proof.clone()))
    }
}

/// Tools and people both change the others.
fn may_be_output(file: &File) -> bool {
    file.is_tracked
        && file.role.is_own()
        && !is_lockfile(&file.path)
        && !regex!(r"(^|/)(dist/|CHANGELOG|README|package\.json)").is_match(&file.path)
}

fn is_settings(file: &str) -> bool {
    regex!(r"(?i-u)config|rc(\.\w+)?$|ignore$|\.env").is_match(path::name(file))
}

fn generates(name: &str) -> bool {
    regex!(r"(?i-u)(^|[:_./-])(gen|generate|codegen|regen\w*|typegen)([:_./-]|$)").is_match(name)
        && !regex!(r"check|verify|test").is_match(name)
}

/// The files that its programs plainly write, each with the line that does.
fn written_by<'a>(files: &'a Files, candidate: &Candidate) -> Vec<(&'a File, Evidence)> {
    let mut found = Vec::new();
    for reached in &candidate.reach.through {
        let Reached::Script(program) = reached else { continue };
        let content = files.text(program).unwrap_or_default();
        let writes = regex!(
            r#"(?:write(?:File(?:Sync)?|_text|_file)?|WriteFile|file_put_contents|(?-u:\b(?i:out(?:put)?|dest|target)(?:_\w+|[A-Z]\w*)?) *:?=)\(?[^'"\n]*['"]((?-u:[\w./-]+\.\w+))['"]"#
        );
        for written in writes.captures_iter(&content).filter_map(|found| found.get(1)) {
            let tail = written.as_str().trim_start_matches(['.', '/']);
            // A bare name could be in any folder, so it counts only at the root.
            let is_meant = |file: &&File| (tail.contains('/') || file.path == tail) && file.role.is_own();
            let mut alike = files.ending_with(tail).filter_map(|file| files.get(file)).filter(is_meant);
            let Some(file) = alike.next().filter(|_| alike.next().is_none()) else { continue };
            let (line, detail) =
                (text::line_at(&content, written.start()), format!("This writes {}", code(&file.path)));
            found.push((file, Evidence::line(program, &content, line, detail)));
        }
    }
    found
}
