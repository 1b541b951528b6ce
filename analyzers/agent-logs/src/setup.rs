//! Errors that come from the set-up and not from the code: a missing tool, flag, service or variable.

use std::sync::LazyLock;

use apex_commands::{Call, Commands, Tool, invocations};
use apex_model::pattern::ascii;
use apex_model::words::code;
use apex_model::{Observation, Regex, Runner, Subject, TaskId, path, regex};
use apex_sessions::checkout::Checkout;
use apex_sessions::session::Run;

/// The kind of key that each error has, and its patterns. The first group is what is missing.
const ERRORS: &[(&str, &[&str])] = &[
    (
        "tool",
        &[
            r"^\S+ (?:line \d+: )?command not found: ([\w.+-]+)$",
            r"^(?:\S*sh|\S+\.sh|\(eval\)|make(?:\[\d+\])?): (?:eval: )?(?:line \d+: |\d+: )?([\w.+-]+): (?:command )?not found$",
            r"^(?:make(?:\[\d+\])?|(?:/usr/bin/)?env): '?([\w+-]+)'?: (?:No such file or directory|Command not found)$",
            r"'([\w.+-]+)' is not recognized as (?:an internal|the name|a name)",
            r#"exec: "([\w.+-]+)": executable file not found"#,
            r"^error: (?:no such (?:sub)?command|Failed to spawn): `([\w.+-]+)`",
        ],
    ),
    (
        "command",
        &[
            r#"(?:npm (?:ERR!|error)|ERR_PNPM_NO_SCRIPT)\s+Missing script: "?([\w:.-]+)"#,
            r"^make: \*\*\* No rule to make target [`']([\w:-]+)'\.",
            r"^mise ERROR no task ([\w:.-]+) found",
            r"^error: Justfile does not contain recipes? `([\w:-]+)`",
            r#"^task: Task "([\w:.-]+)" does not exist"#,
        ],
    ),
    (
        "module",
        &[
            r"^(?:E +)?(?:ModuleNotFoundError|ImportError|\S*python[\d.]*): No module named '?(\w+)",
            r"Error(?: \[\w+\])?: Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)",
            r"cannot load such file -- (\w[\w-]*)",
            r"Could not find gem '([\w-]+)",
        ],
    ),
    (
        "variable",
        &[
            r#"(?i:env(?:ironment)? var(?:iable)?s?)(?: not found)?:? [`'"$]?([A-Z][A-Z0-9]*_[A-Z0-9_]+)[`'"]?(?:\.?$| (?:is |was )?(?:not|required|missing|must))"#,
            r#"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)[`'"]?:? (?:env(?:ironment)? var(?:iable)? )?(?:is not set|not set|must be set|is required|unbound variable)"#,
            r"^(?:E +)?KeyError: '([A-Z][A-Z0-9]*_[A-Z0-9_]+)'$",
        ],
    ),
    (
        "service",
        &[
            r"Cannot connect to the (Docker) daemon",
            r"ECONNREFUSED (?:127\.0\.0\.1|localhost|::1):(\d{2,5})\b",
            r"(?:localhost|127\.0\.0\.1|::1)\b.{0,30}?(?::|port )(\d{2,5})\b.{0,40}[Cc]onnection refused",
        ],
    ),
    ("build-tag", &[r"build constraints exclude all Go files in (\S+)"]),
    ("feature", &[r"^error: target `[\w-]+` in package `[\w-]+` requires the features: `([\w-]+)`"]),
    (
        "flag",
        &[
            r"^(?:[\w.-]+: )?(?i:error): (?:unknown flag:|unrecognized arguments:|unexpected argument|unknown option) '?(--[\w-]+)",
        ],
    ),
    ("trust", &[r"^(mise) ERROR Config files? .* not trusted", r"^(direnv): error .* is blocked"]),
    (
        "version",
        &[
            r"^go: go\.mod requires (go) >=",
            r#"The engine "(node)" is incompatible"#,
            r"^Your (Ruby) version is .*, but your Gemfile",
            r"^error: (rustc) [\d.]+ is not supported",
            r"requires a different (Python):",
            r"has been compiled by a more recent version of the (Java) Runtime",
            r"^(?:> )?(?:Gradle|Android Gradle plugin|Dependency) requires (?:at least )?(JVM|Java) ",
            r"ERR_PNPM_UNSUPPORTED_ENGINE.*\((?:bad )?(pnpm)",
        ],
    ),
];

/// The words by which each runner's complaint about a missing task is known.
const RUNNERS: [(&str, Runner); 5] = [
    ("Missing script", Runner::Node),
    ("No rule to make", Runner::Make),
    ("mise ERROR", Runner::Mise),
    ("Justfile", Runner::Just),
    ("task: Task", Runner::Task),
];

/// Systems hand out ports from here up at random, so none of them is a service's own.
const FIRST_RANDOM_PORT: u32 = 32768;

pub struct SetupError<'a> {
    pub key: String,
    /// For a task that does not exist.
    pub task: Option<TaskId>,
    /// The line of output that says so.
    pub line: &'a str,
    /// The call that met it.
    pub call: &'a Call,
}

pub fn setup_error<'a>(run: &Run<'a>, checkout: &Checkout, commands: &Commands) -> Option<SetupError<'a>> {
    // Most outputs hold none of these, and a search for plain words is many times faster than the patterns.
    let hint = regex!(
        r"not found|No such file|not recognized|no such (?:sub)?command|Failed to spawn|Missing script|No rule to make|ERROR no task|contain recipe|does not exist|No module named|Cannot find|cannot load such|find gem|[Ee]nv(?:ironment)? var|not set|must be set|is required|unbound var|KeyError|Docker daemon|ECONNREFUSED|onnection refused|build constraints|requires |unknown (?:flag|option)|unrecognized arg|unexpected arg|not trusted|is blocked|is incompatible|Ruby version|Java Runtime|UNSUPPORTED_ENGINE|is not supported"
    );
    static PATTERNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
        ERRORS.iter().flat_map(|(kind, patterns)| patterns.iter().map(move |pattern| (*kind, ascii(pattern)))).collect()
    });
    let output = &run.tool.output;
    if !run.may_have_failed() || !hint.is_match(output) {
        return None;
    }
    output.lines().map(str::trim).filter(|line| hint.is_match(line)).find_map(|line| {
        let (kind, subject) =
            PATTERNS.iter().find_map(|(kind, pattern)| Some((*kind, pattern.captures(line)?.get(1)?)))?;
        let (subject, call) = confirmed(kind, subject.as_str(), run, checkout)?;
        let task = complaining_runner(line).filter(|_| kind == "command").and_then(|runner| {
            let folder = checkout.folder_of_call(run, call)?;
            let wanted = invocations(call).into_iter().find(|wanted| wanted.runner == runner && wanted.name == subject);
            Some(wanted.map_or_else(
                || commands.task_id(runner, &folder, &subject),
                |wanted| commands.task_asked_for(&wanted, &folder),
            ))
        });
        Some(SetupError { task, key: format!("{kind}:{subject}"), line, call })
    })
}

/// Checks that the error is this command's own, and not a line that it printed on its way.
fn confirmed<'a>(kind: &str, subject: &str, run: &Run<'a>, checkout: &Checkout) -> Option<(String, &'a Call)> {
    let names_it = |call: &&Call| {
        call.launcher() == subject || call.words.iter().any(|word| word.split('=').next() == Some(subject))
    };
    let started_it = run.script.calls().iter().find(|call| kind == "tool" && call.launcher() == subject);
    let call = started_it.or_else(|| run.work().find(names_it)).or_else(|| run.work().last())?;
    // A script of the moment says nothing about the project's set-up.
    let is_improvised =
        call.arguments().iter().any(|word| word == "-c" || word == "-e" || word == "-") || call.arguments().is_empty();
    let is_improvised = is_improvised && regex!(r"^(?:python[0-9.]*|node|ruby)$").is_match(call.program());
    let is_probe = call.arguments().iter().any(|word| word == "--version" || word == "--help");
    let is_elsewhere = checkout.folder_of_call(run, call).is_none();
    let subject = match kind {
        _ if is_probe || is_elsewhere => None,
        // Markdown in a commit message, which the shell took for a command.
        "tool" if run.script.text.contains(&format!("`{subject}")) => None,
        "module" | "variable" if is_improvised => None,
        "module" | "variable" | "service" if !run.failed() => None,
        "service" if subject.parse().is_ok_and(|port: u32| port >= FIRST_RANDOM_PORT) => None,
        "build-tag" => checkout.place(run.tool, subject).filter(|folder| !folder.is_empty()),
        "flag" => Tool::of(call).map(|tool| format!("{} {subject}", tool.command)),
        _ => Some(subject.to_owned()),
    };
    Some((subject?, call))
}

fn complaining_runner(line: &str) -> Option<Runner> {
    RUNNERS.iter().find(|(words, _)| line.contains(words)).map(|(_, runner)| *runner)
}

/// What an observed error is about, as other sources name it.
pub fn subject(observation: &Observation, commands: &Commands) -> Option<Subject> {
    let (kind, name) = observation.key.split_once(':')?;
    match kind {
        "tool" => Some(Subject::Tool(name.to_owned())),
        "variable" => Some(Subject::Variable(name.to_owned())),
        "service" => {
            Some(name.parse().map_or_else(|_| Subject::Service(name.to_lowercase()), |port| commands.service_on(port)))
        }
        // A report of version 1 names no task, but its quotes show the runner.
        "command" => observation.subject.clone().or_else(|| {
            let mut runners = observation.sightings.iter().map(|seen| complaining_runner(seen.snippet.as_deref()?));
            let runner = runners.next()??;
            runners.all(|other| other == Some(runner)).then(|| Subject::Task(commands.task_id(runner, "", name)))
        }),
        _ => None,
    }
}

pub fn is_kind(kind: &str) -> bool {
    ERRORS.iter().any(|(own, _)| *own == kind)
}

/// The word by which a guide that deals with the error would name it.
pub fn term(key: &str) -> &str {
    match key.split_once(':').unwrap_or(("", key)) {
        ("build-tag", _) => "-tags",
        ("trust", "direnv") => "direnv allow",
        ("trust", _) => "mise trust",
        ("flag", subject) => subject.rsplit(' ').next().unwrap_or(subject),
        (_, subject) => subject,
    }
}

/// What is wrong, as a clause; and what a guide should say about it.
pub fn explain(key: &str) -> (String, String) {
    let (kind, subject) = key.split_once(':').unwrap_or(("", key));
    let named = code(subject);
    match kind {
        "tool" => {
            (format!("{named} is not on the path"), format!("how to get or start {named}, or what to run in its place"))
        }
        "command" => (
            format!("there is no task {named} where they ran"),
            format!("where to run {named}, or which task to run in its place"),
        ),
        "module" => (
            format!("the package {named} is not installed"),
            format!("how to install {named}, and how to run commands so that they find it"),
        ),
        "variable" => {
            (format!("{named} is not set"), format!("that {named} is needed, and where its value comes from"))
        }
        "service" if subject == "Docker" => {
            ("Docker is not running".to_owned(), "which commands need Docker, and what to run without it".to_owned())
        }
        "service" => {
            (format!("nothing listens on port {subject}"), format!("how to start the service on port {subject}"))
        }
        "build-tag" => (
            format!("{} needs a build tag", code(path::name(subject))),
            format!("how to run one test in {named}, with the `-tags` that it needs"),
        ),
        "feature" => (format!("the feature {named} is off"), format!("which targets need the feature {named}")),
        "flag" => (format!("{named} is not accepted"), format!("which version is in use, and what replaces {named}")),
        "trust" => {
            (format!("{named} does not trust the checkout"), format!("that a new checkout needs {}", code(term(key))))
        }
        _ => (
            format!("the wrong version of {named} is active"),
            format!("how to activate the pinned version of {named}"),
        ),
    }
}
