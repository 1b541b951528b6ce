//! Compares what a command does with what the guide says that it is for.

use apex_commands::{Call, Purpose, Reach, TOOLS, Task, Tool, program_file};
use apex_guides::markdown::is_shell;
use apex_guides::references::mentions::CallMention;
use apex_model::words::{code, list};
use apex_model::{Evidence, Runner, path, regex, text};

use super::arguments;
use super::tools::AMBIGUOUS;
use crate::model::Model;
use crate::suites;

#[derive(Clone, PartialEq, Eq)]
pub enum Surprise {
    OpensWindow,
    NeverExits,
    OnlyChecks,
    /// It runs once, though the guide says that it follows changes.
    RunsOnce,
    /// It does not run this, though the guide says so.
    LeavesOut(String),
    /// It skips every test unless this is added.
    SkipsTests(String),
    FindsNoTest,
    CannotStart,
}

struct Run<'r> {
    model: &'r Model<'r>,
    mention: &'r CallMention<'r>,
    label: String,
    reach: Reach,
}

/// The evidence says what the command really does.
pub fn surprise(model: &Model, mention: &CallMention, start: &str) -> Option<(Surprise, Evidence)> {
    let reach = model.commands.reach(model.files, [(mention.call.clone(), start.to_owned())]);
    let first = reach.calls.first()?;
    let folder = first.words[0].strip_prefix("./").and_then(|program| path::join(first.folder.as_deref()?, program));
    if let Some(folder) = folder.filter(|folder| {
        !first.arguments().is_empty()
            && model.files.is_folder(folder)
            && !model.files.is_ignored(folder)
            && is_shell(mention.place.block)
    }) {
        return Some((
            Surprise::CannotStart,
            Evidence::file(&folder, format!("{} is a folder, and no program", code(&folder))),
        ));
    }
    if reach.through.is_empty() && reach.tools().next().is_none() {
        return None;
    }
    let run = Run { model, mention, label: mention.place.label(), reach };
    run.cannot_start()
        .or_else(|| run.waits())
        .or_else(|| run.runs_once())
        .or_else(|| run.skips_tests())
        .or_else(|| run.only_checks())
        .or_else(|| run.leaves_out())
        .or_else(|| run.lacks_hook())
}

impl Run<'_> {
    /// The task that runs `call`, or else the first on the way.
    fn place_of(&self, call: Option<&Call>, detail: String) -> Option<Evidence> {
        let task = self.tasks().min_by_key(|task| match call {
            Some(call) => !task.scripts.concat().contains(&call.text),
            None => !self.mention.call.words.contains(&task.name),
        })?;
        Some(self.model.quote(&task.file, task.line, detail))
    }

    /// What the guide's command leads to, without itself.
    fn inner(&self) -> impl Iterator<Item = &Call> {
        self.reach.calls.iter().skip(1)
    }

    /// What its tasks run themselves. A script may change its folder, or make a file first, in ways that are not followed.
    fn in_tasks(&self) -> impl Iterator<Item = &Call> {
        let scripts: String = self.tasks().flat_map(|task| &task.scripts).map(|script| text::squeeze(script)).collect();
        self.inner().filter(move |call| !call.may_fail && scripts.contains(&call.text))
    }

    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.model.commands.manifests.iter().flat_map(|manifest| self.reach.tasks_of(manifest))
    }

    fn cannot_start(&self) -> Option<(Surprise, Evidence)> {
        let files = self.model.files;
        let lost = self.in_tasks().find_map(|call| {
            let written = program_file(call)
                .filter(|word| regex!(r"^[\w./-]+\.\w+$").is_match(word) && !word.starts_with('/'))?;
            let file = path::join(call.folder.as_deref()?, written)?;
            let is_built = regex!(r"(^|/)(dist|build|out|target|node_modules|vendor|\.?venv|lib)/").is_match(&file);
            let is_lost = !is_built
                && !files.exists(&file)
                && !files.is_ignored(&file)
                && files.named(path::name(&file)).is_empty();
            is_lost.then(|| self.place_of(Some(call), format!("It runs {}, which does not exist", code(&file))))?
        });
        let is_stub = |call: &&Call| call.text.contains("Error: no test specified");
        let stub = || {
            self.inner()
                .find(is_stub)
                .filter(|_| self.reach.tools().next().is_none())
                .and_then(|call| self.place_of(Some(call), "The script only prints an error".to_owned()))
        };
        let unresolved = || self.reach.calls.iter().find_map(|call| self.unresolved_import(call));
        let argument = || {
            let mut sure = self.in_tasks().filter(|call| !call.text.contains('$'));
            sure.find_map(|call| {
                self.place_of(Some(call), arguments::missing(self.model, call, call.folder.as_deref()?)?.1.detail)
            })
        };
        lost.or_else(argument)
            .or_else(|| self.removed_input())
            .or_else(stub)
            .or_else(unresolved)
            .map(|evidence| (Surprise::CannotStart, evidence))
    }

    /// A path that a task still names, though it was removed, or the source that it was built from was.
    fn removed_input(&self) -> Option<Evidence> {
        let (files, history) = (self.model.files, self.model.history?);
        let reads = |call: &&Call| {
            regex!(r"^(node|tsx|python3?|pytest|go|docker(-compose)?|bash|sh|ruby|php)$").is_match(call.program())
        };
        self.in_tasks().filter(reads).find_map(|call| {
            let words = regex!(r"(?:^|[ '\x22(])((?:\./)?[\w.-]+(?:/[\w.-]+)+)")
                .captures_iter(&call.text)
                .filter(|_| !regex!(r" (-o|--out\S*|--ignore\S*) ").is_match(&call.text));
            words.filter_map(|word| path::join(call.folder.as_deref()?, &word[1])).find_map(|named| {
                let source = regex!(r"(^|/)dist/(.*?)(\.js)?$").replace(&named, "${1}src/${2}.ts");
                let is_gone = !files.is_ignored(&source)
                    && files.named(path::name(&source)).is_empty()
                    && !files.exists(path::without_extension(&source));
                let removal = history.removal(&source).filter(|_| is_gone)?;
                self.place_of(
                    Some(call),
                    format!("It needs {}, which was removed in {}", code(&source), removal.commit.short_id()),
                )
            })
        })
    }

    /// A package that a tool's settings import, and that nothing installs.
    fn unresolved_import(&self, call: &Call) -> Option<Evidence> {
        let (files, folder) = (self.model.files, call.folder.as_deref()?);
        let tool = Tool::of(call).filter(|_| !call.has_flag(&["-c", "--config"]))?.name();
        let settings = ["js", "mjs", "cjs", "ts", "mts"]
            .iter()
            .map(|ending| path::child(folder, &format!("{tool}.config.{ending}")))
            .find(|file| files.exists(file))?;
        let content = files.text(&settings)?;
        let lockfiles = path::upwards(folder).flat_map(|above| {
            apex_commands::LOCKFILES
                .iter()
                .filter(|(.., runner)| *runner == Runner::Node)
                .map(move |(name, ..)| path::child(above, name))
        });
        let lockfiles: Vec<String> = lockfiles.filter(|file| files.exists(file)).collect();
        // One that cannot be read may hold any package.
        let is_installed = |name: &str| {
            lockfiles.iter().any(|file| files.ask(file, ("contains", name), |text| text.contains(name)) != Some(false))
        };
        let built_in =
            regex!(r"^(fs|path|url|os|module|process|util|child_process|crypto|events|http|https|assert|stream|net)$");
        regex!(r#"(?m)^(?:import (?:[^t]|t[^y])[^'"]*from|const .*= require\() ?['"]((?:@[\w.-]+/)?[a-z][\w.-]*)['"/]"#)
            .captures_iter(&content)
            .find_map(|found| {
                let package = found.get(1)?;
                let is_known = |name: &str| {
                    built_in.is_match(name)
                        || is_installed(name)
                        || self.model.libraries_for(folder).any(|(_, library)| library.name == name)
                        || self
                            .model
                            .commands
                            .of(Runner::Node)
                            .any(|manifest| manifest.package.as_deref() == Some(name))
                };
                let detail = format!("{} imports {}, which no manifest lists", code(&settings), code(package.as_str()));
                (!is_known(package.as_str()))
                    .then(|| self.model.quote(&settings, text::line_at(&content, package.start()), detail))
            })
    }

    fn waits(&self) -> Option<(Surprise, Evidence)> {
        let is_meant_to = regex!(
            r"watch|\bui\b|debug|serve|\bdev\b|develop|interactive|open|headed|\bgui\b|start|live|browser|visual|continuous|tdd|rebuild|hot"
        );
        let said = format!("{} {}", self.label, self.mention.call.text.to_lowercase());
        let is_check = regex!(r"test|spec|e2e|lint|check|build").is_match(&said);
        if !is_check || is_meant_to.is_match(&said) || self.mention.call.text.contains(" --") {
            return None;
        }
        self.in_tasks().find_map(|call| {
let opens = regex!(r"^(cypress open|playwright test.* --(ui|headed|debug)\b|vitest.* --ui\b)").is_match(&call.words.join(" "));
            let watches = regex!(r"^((jest|vitest|tsc|mocha|ava|node|bun test|deno test)\b.* (--watch(All)?|watch)( |$)|tsc -w|react-scripts test$|cargo watch|ptw|pytest-watch)");
            let waits = watches.is_match(&call.words.join(" ")) && !call.text.contains("CI=") && !call.wrappers.iter().any(|word| word.starts_with("CI="));
            let (kind, effect) = if opens { (Surprise::OpensWindow, "opens a window") } else { (Surprise::NeverExits, "waits for changes") };
            (opens || waits).then(|| Some((kind, self.place_of(Some(call), format!("It runs {}, which {effect}", code(&call.text)))?)))?
        })
    }

    fn runs_once(&self) -> Option<(Surprise, Evidence)> {
        let is_promised = regex!(r"auto-?reload|hot[ -]reload|live[ -]reload|watch mode|with watch")
            .is_match(&self.label)
            && !regex!(r"\b(no|without|not)\b").is_match(&self.label);
        let is_once = |call: &Call| {
            regex!(r"^(tsc|node|tsx|ts-node|jest|npm|pnpm|yarn|rm|rimraf|cp|mkdir|echo)$").is_match(call.program())
                && !regex!(r"watch|-w\b|dev|serve|start").is_match(&call.text)
        };
        let last = self
            .inner()
            .last()
            .filter(|_| is_promised && self.inner().all(is_once) && !self.mention.call.text.contains(" --"))?;
        Some((
            Surprise::RunsOnce,
            self.place_of(None, format!("Nothing that it runs, such as {}, watches for changes", code(&last.text)))?,
        ))
    }

    fn skips_tests(&self) -> Option<(Surprise, Evidence)> {
        let mut runs =
            self.reach.calls.iter().filter(|call| Tool::of(call).is_some_and(|tool| tool.purpose == Purpose::Test));
        let only = runs.next().filter(|_| runs.next().is_none() && !self.reach.is_open)?;
        if let Some(evidence) = suites::lacks_tests(self.model, only).filter(|_| !self.mention.place.is_example()) {
            return Some((Surprise::FindsNoTest, evidence));
        }
        let (flag, evidence) = suites::needed_flag(self.model, only)?;
        (!self.mention.place.document.text[self.mention.place.section()].contains(&flag))
            .then_some((Surprise::SkipsTests(flag), evidence))
    }

    fn only_checks(&self) -> Option<(Surprise, Evidence)> {
        let promises =
            regex!(r"^\W*(auto-?)?(format|fix|reformat)(s|es)?\b|\b(auto-?(fix|format)|and fix|to (format|fix))");
        let is_promised = promises.is_match(&self.label)
            && !regex!(r"check|verif|valid|without|\bno\b|lint(ing)? *(\+|and|&|/)|format(ting)? *(\+|and|&|/|,)")
                .is_match(&self.label);
        let checkers: Vec<&Call> = self.reach.calls.iter().filter(|call| Tool::of(call).is_some()).collect();
        let is_read_only = |call: &&Call| {
            let writes = call.has_flag(&["--write", "-w", "--fix", "--apply", "-a", "-A", "--autocorrect", "--unsafe"])
                || call.words.iter().any(|word| word == "fix");
            let needs_flag = matches!(call.program(), "prettier" | "biome" | "eslint" | "rubocop" | "gofmt" | "oxlint")
                || call.text.contains("ruff check");
            !writes && (needs_flag || call.has_flag(&["--check", "--dry-run", "--test", "--verify-no-changes"]))
        };
        let has_own_flags =
            self.mention.call.arguments().iter().any(|word| regex!(r"^--?(fix|write|[aAw]$)").is_match(word));
        let first = checkers
            .first()
            .filter(|_| is_promised && !has_own_flags && !self.reach.is_open && checkers.iter().all(is_read_only))?;
        let evidence = self.place_of(Some(first), format!("It runs {}, which changes no file", code(&first.text)))?;
        Some((Surprise::OnlyChecks, evidence))
    }

    /// pre-commit runs only what its settings name.
    fn lacks_hook(&self) -> Option<(Surprise, Evidence)> {
        const SETTINGS: &str = ".pre-commit-config.yaml";
        let is_pre_commit = matches!(self.mention.call.program(), "pre-commit" | "prek");
        let hooks = is_pre_commit.then(|| self.model.files.text(SETTINGS))??.to_lowercase();
        let is_left_out = |name: &&str| {
            text::has_word(&self.label, name)
                && !hooks.contains(name)
                && !AMBIGUOUS.contains(name)
                && !self.reach.calls.iter().any(|call| call.text.contains(name))
        };
        let left_out = TOOLS
            .iter()
            .filter(|tool| !tool.job.is_empty() && !regex!(r"\b(no|not|except)\b").is_match(&self.label))
            .map(Tool::name)
            .find(is_left_out)?;
        Some((Surprise::LeavesOut(left_out.to_owned()), Evidence::file(SETTINGS, format!("No hook runs {left_out}"))))
    }

    fn leaves_out(&self) -> Option<(Surprise, Evidence)> {
        let tools: Vec<&Tool> = self.reach.calls.iter().filter_map(Tool::of).collect();
        // These run what their own settings name.
        let runs_others = |tool: &&Tool| {
            regex!(r"^(pre-commit|prek|tox|nox|hatch|gradle|mvn|ultracite|golangci-lint|next|rake|node)\b")
                .is_match(tool.command)
        };
        let is_hedged = regex!(r"\b(no|not|without|except|skip\w*|exclud\w+|before|after|then|or|only|unless|if|when|separate\w*|also|first)\b|n't|§.*§").is_match(&self.label);
        if self.reach.is_open
            || self.reach.through.is_empty()
            || tools.is_empty()
            || tools.iter().any(runs_others)
            || is_hedged
        {
            return None;
        }
        let everything = self.reach.calls.iter().map(|call| call.text.to_lowercase()).collect::<Vec<_>>().join("\n");
        let is_left_out =
            |name: &&str| text::has_word(&self.label, name) && !everything.contains(name) && !AMBIGUOUS.contains(name);
        let by_name =
            TOOLS.iter().filter(|tool| !tool.job.is_empty()).map(Tool::name).find(is_left_out).map(str::to_owned);
        // In a list of what it runs, a plain word is a promise too.
        let is_list = regex!(r"\b(lint|format|type[ -]?check|test|build|vet)\w* *(\+|,|&|and|, and) *(lint|format|type|test|unit|build|vet)").is_match(&self.label);
        let by_purpose = [
            (Purpose::Test, "the tests", regex!(r"(^|[+,&(:]|\band) *(unit )?tests? *($|[+,&).]|and\b)")),
            (Purpose::Types, "a type check", regex!(r"(^|[+,&(:]|\band) *type[ -]?check(s|ing)? *($|[+,&).]|and\b)")),
        ];
        let compiles = regex!(r"\b(cargo|go) ").is_match(&everything);
        let by_purpose = by_purpose.iter().find(|(purpose, _, words)| {
            is_list
                && words.is_match(&self.label)
                && tools.iter().all(|tool| tool.purpose != *purpose)
                && !(compiles && *purpose == Purpose::Types)
        });
        let left_out = by_name.or_else(|| by_purpose.map(|(_, noun, _)| (*noun).to_owned()))?;
        let names: std::collections::BTreeSet<&str> = tools.iter().map(|tool| tool.name()).collect();
        let evidence = self.place_of(None, format!("It runs {}, and not {left_out}", list(names, usize::MAX)))?;
        Some((Surprise::LeavesOut(left_out), evidence))
    }
}
