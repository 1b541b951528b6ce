//! What CI sets up before it runs the tests.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use apex_commands::{Call, Gate, Job, Purpose, Step, program_of};
use apex_files::{Role, formats};
use apex_model::words::code;
use apex_model::{CiSetUp, Evidence, Fact, FactKind, Subject, path, redact, regex};

use crate::facts::Facts;

/// `postgis` and `redis-stack` are described by this many of their first letters.
const SERVICE_STEM: usize = 5;

pub struct SetUpStep {
    pub fact: Fact,
    /// Any of these in a doc counts as a mention.
    pub words: Vec<String>,
}

/// One thing that a job provides.
struct Provided<'a> {
    subject: Subject,
    written: &'a str,
    words: Vec<String>,
    place: (&'a str, usize),
}

pub fn steps(facts: &Facts) -> Vec<SetUpStep> {
    // Whoever runs an end-to-end suite looks up what it needs.
    let is_opt_in = |gate: &Gate| regex!(r"e2e|playwright|cypress").is_match(&gate.command);
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for tests in facts.commands.gates.iter().filter(|gate| gate.purpose == Purpose::Test && !is_opt_in(gate)) {
        let job = &facts.commands.jobs[tests.job];
        let all = services(job).chain(before_tests(facts, job, tests)).chain(variables(job, tests));
        for Provided { subject, written, words, place: (file, line) } in all.filter(|one| seen.insert(one.written)) {
            let set_up = CiSetUp {
                written: redact::name(written),
                job: redact::name(&job.name),
                tests: tests.command_subject(),
            };
            let place = Evidence::setting(
                file,
                line,
                format!("The {} job {} {}", code(&job.name), subject.set_up_verb(), code(written)),
            );
            let mut fact = Fact::new(subject, FactKind::SetUpByCi(set_up), place.about(written));
            fact.evidence.extend(facts.quote(&tests.file, tests.line, "", "It then runs these tests"));
            found.push(SetUpStep { fact, words });
        }
    }
    found
}

fn services(job: &Job) -> impl Iterator<Item = Provided<'_>> {
    let is_named = |image: &str| image.find("${").is_none_or(|at| image[..at].contains(':'));
    job.services.iter().filter(move |service| is_named(&service.image)).map(|service| {
        let written = service.image_name();
        let stem = written.chars().take(SERVICE_STEM).collect();
        let words = vec![stem, "docker compose up".to_owned(), "docker-compose up".to_owned()];
        Provided { subject: service.subject(), written, words, place: (&service.file, service.line) }
    })
}

/// The programs that are installed, and the generators that are run.
fn before_tests<'a>(facts: &Facts, job: &'a Job, tests: &Gate) -> Vec<Provided<'a>> {
    let mut found = Vec::new();
    let steps = job.steps.iter().enumerate().take(tests.step + 1);
    for (index, step) in steps.filter(|(_, step)| !step.is_conditional && !step.may_fail) {
        found.extend(installed_by(step).into_iter().map(|package| Provided {
            subject: Subject::Tool(program_of(package).to_owned()),
            written: package,
            words: vec![package.to_owned()],
            place: (&step.file, step.line),
        }));
        let earlier = step.calls.iter().take(if index == tests.step { tests.call } else { usize::MAX });
        found.extend(earlier.filter(|call| is_generator(call) && !runs_by_itself(facts, tests, call)).map(|call| {
            Provided {
                subject: Subject::Command(call.text.clone()),
                written: &call.text,
                words: generator_words(call),
                place: (&step.file, step.line + call.line),
            }
        }));
    }
    found
}

fn variables<'a>(job: &'a Job, tests: &Gate) -> impl Iterator<Item = Provided<'a>> + use<'a> {
    // One-word names such as `COLUMNS` belong to the terminal or the system.
    let is_own = |name: &str| name.contains('_') && !regex!(r"^(GITHUB|GH|CI|RUNNER)_").is_match(name);
    let all = job.variables.iter().chain(&job.steps[tests.step].variables);
    // A computed value belongs to CI's own set-up, which a contributor cannot copy.
    all.filter(move |variable| !variable.is_computed && is_own(&variable.name)).map(|variable| Provided {
        subject: Subject::Variable(variable.name.clone()),
        written: &variable.name,
        words: vec![variable.name.clone()],
        place: (&variable.file, variable.line),
    })
}

/// The programs that a step installs by name.
fn installed_by(step: &Step) -> Vec<&str> {
    let installs = regex!(r"^(sudo )?(apt(-get)?|brew|apk|dnf|cargo|go|pipx|uv tool) .*\b(install|add|binstall) ");
    let named = step.calls.iter().filter(|call| installs.is_match(&call.text)).flat_map(|call| {
        call.arguments().iter().skip_while(|word| !word.contains("install") && *word != "add").skip(1)
    });
    let by_action = formats::strings(&step.inputs["tool"])
        .filter(|_| step.action.as_deref().is_some_and(|action| action.contains("install-action")))
        .flat_map(|tools| tools.split(','));
    let names = named
        .map(String::as_str)
        .chain(by_action)
        .map(|word| path::name(word.trim().split(['@', '=']).next().unwrap_or(word)));
    names
        .filter(|name| {
            regex!(r"^[a-z][a-z0-9+-]+$").is_match(name)
                && !regex!(r"^(git|curl|wget|make|bash|gcc|tar|unzip|python3?|sudo|v[0-9]+)$").is_match(name)
        })
        .collect()
}

fn is_generator(call: &Call) -> bool {
    let generates = regex!(r"(?i)(^|[ :/_-])(generate|codegen)([ :._-]|$)|^protoc ");
    generates.is_match(&call.text)
        && !call.text.contains('$')
        && !matches!(call.program(), "echo" | "git")
        && !regex!(r"matrix|report|coverage|key").is_match(&call.text)
}

fn generator_words(call: &Call) -> Vec<String> {
    let spelled = |word: &String| {
        if word.contains(['/', ':', '-']) { path::name(word).to_owned() } else { format!("{} {word}", call.program()) }
    };
    call.words
        .iter()
        .filter(|word| regex!(r"gen|install").is_match(word))
        .map(spelled)
        .chain([call.text.clone()])
        .collect()
}

/// Whether the test command or the install does it anyway, or CI does it only to check that nothing changes.
fn runs_by_itself(facts: &Facts, tests: &Gate, call: &Call) -> bool {
    let mut on_install = facts.commands.own().filter_map(|manifest| manifest.task("postinstall"));
    on_install.any(|task| task.scripts.concat().contains(call.program()))
        || tests.reach.runs(&facts.commands.reach(facts.files, [(call.clone(), tests.folder.clone())]), None)
        || facts.commands.gates.iter().any(|other| other.purpose == Purpose::Freshness && other.command == call.text)
}

/// The file in which the tests start a program, or in which the code needs a variable.
pub fn use_by_tests(facts: &Facts, subject: &Subject) -> Option<Fact> {
    let file = match subject {
        Subject::Tool(name) => {
            let call =
                r#"(Command(::new)?|Context|run|Popen|output|spawn\w*|exec\w*|which|LookPath|system)\((ctx, )?\[?["']"#;
            let starts_it = LazyCell::new(|| regex::Regex::new(&format!(r#"{call}{}["' ]"#, regex::escape(name))));
            let read = |content: &str| starts_it.as_ref().is_ok_and(|pattern| pattern.is_match(content));
            let mut tests = facts.files.with_role(Role::Test).map(|file| &file.path);
            tests.find(|file| facts.files.ask(file, ("starts", name), read) == Some(true))
        }
        Subject::Variable(name) => {
            let mut product = facts.product();
            let requiring =
                product.find(|source| source.required_variables(facts.files).iter().any(|(own, _)| own == name));
            requiring.map(|source| &source.path)
        }
        _ => None,
    };
    Some(Fact::new(subject.clone(), FactKind::UsedByTests, Evidence::file(file?, "This uses it")))
}
